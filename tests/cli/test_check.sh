run 0 check "$EXAMPLES/classifier.onnx"
says "classifier.onnx: ok, no findings"

# Every fault in one run, each at its node and with its source.
run_json 1 check "$EXAMPLES/broken.onnx"
holds '.ok == false and ([.models[0].findings[] | [.rule, .location.op_type]] | sort)
       == [["operator/too-new", "Gelu"], ["shape/mismatch", "Conv"], ["type/mismatch", "Gemm"]]'
holds '.models[0].findings[] | select(.rule == "shape/mismatch") | .location
       | .module == "block.second" and (.source | startswith("examples/make_examples.py:"))'
run 1 check "$EXAMPLES/broken.onnx" "$EXAMPLES/encoder.onnx" --report report.json
says "Gelu needs opset 20 and the model imports 18"
says "2 models: 1 ok, 1 failed; 3 errors"
conforms report report.json

run 0 check - <"$EXAMPLES/encoder.onnx"
head -c 2000 "$EXAMPLES/encoder.onnx" >cut.onnx
run 1 check cut.onnx
says "[file/truncated]"
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:5e\nsize 9\n' >pointer.onnx
run 1 check pointer.onnx
says "Git LFS"
run_json 2 check absent.onnx "$EXAMPLES/encoder.onnx"
holds '[.models[].ok] == [false, true]'

model typo.onnxtxt 18 'g (float[2] x) => (float[2] y) { y = Convv(x) }'
run 1 check typo.onnxtxt
says "did you mean Conv?"
model syntax.onnxtxt 18 'g (float[2] x) => (float[2] y) { y = Relu(x }'
run 1 check syntax.onnxtxt
says "syntax.onnxtxt:2:45: error"

# Sizes.
run 0 check "$EXAMPLES/encoder.onnx" --dim sequence=64
run_json 1 check "$EXAMPLES/encoder.onnx" --dim sequence=65
holds '[.models[0].findings[] | select(.severity == "error") | .location.op_type] == ["Add"]'
for mistake in seqence=3 sequence=-1 sequence=many sequence; do
    run 2 check "$EXAMPLES/encoder.onnx" --dim "$mistake"
    says "'batch' and 'sequence'"
done
run 0 check "$EXAMPLES/encoder.onnx" "$EXAMPLES/classifier.onnx" --dim height=9
run 2 check "$EXAMPLES/encoder.onnx" "$EXAMPLES/classifier.onnx" --dim depth=9

# Colour is for terminals, unless asked for.
escape=$(printf '\033')
run 1 check "$EXAMPLES/broken.onnx"
never_says "$escape"
NO_COLOR=1 run 1 check "$EXAMPLES/broken.onnx" --color always
says "$escape[1;31merror"
