# No output takes the place of an input or of another output.
mkdir work
cd work
run 0 convert "$EXAMPLES/encoder.onnx" --external-data -o m.onnx
cp "$EXAMPLES/classifier.onnx" a.onnx
cp "$EXAMPLES/custom/ops.json" "$EXAMPLES/custom/npu.json" .
echo '{"config_version": 1}' >onnxvet.json
ln -s m.onnx.data soft
ln m.onnx.data hard.py
model outside.onnxtxt 18 'g () => (y) <float[-1] w = ["location": "../w.bin"]> { y = Neg(w) }'
echo weights >../w.bin
head -c 100 m.onnx >cut.onnx
echo weights >cut.onnx.data

contents() {
    find .. -type f ! -name out ! -name err -exec cksum {} + | sort
}

# refused WORDS ARGUMENT...: every file stays as it is, and none is added.
refused() {
    words=$1
    shift
    before=$(contents)
    run 2 "$@"
    says "$words"
    [ "$(contents)" = "$before" ] || fail "a file changed"
}

weights="which holds the weights of"
for name in m.onnx.data ../work/m.onnx.data soft hard.py; do
    refused "$weights m.onnx" check m.onnx --report "$name"
    refused "$weights m.onnx" convert m.onnx --opset 21 -o "$name" --report r.json
done
refused "$weights m.onnx" annotate m.onnx --python hard.py
refused "$weights m.onnx" targets m.onnx --report soft
refused "$weights outside.onnxtxt" inspect outside.onnxtxt --report ../w.bin
refused "$weights cut.onnx" check cut.onnx --report cut.onnx.data
refused "$weights m.onnx" check a.onnx m.onnx --report m.onnx.data --format json
holds '[.ok, .models[].ok] == [false, true, false]'
refused "the report would overwrite ./m.onnx, a model that is read" check . --report m.onnx
refused "a model that is read" check - --report a.onnx <a.onnx
refused "onnxvet.json, the configuration" check a.onnx --report onnxvet.json
refused "ops.json, a file of operators" ops --ops ops.json --report ops.json
refused "npu.json, a target file" convert a.onnx --target npu.json -o npu.json

refused "cannot both go to p.py" annotate a.onnx --python p.py -o ./p.py
refused "cannot both go to p.safetensors" annotate a.onnx --python p.py -o p.safetensors
refused "cannot both go to p.py" annotate a.onnx --python p.py --report p.py
refused "cannot both go to b.onnx" annotate a.onnx -o b.onnx --report ../work/b.onnx
refused "cannot both go to b.onnx.data" convert a.onnx --external-data -o b.onnx --report b.onnx.data
refused "cannot both go to standard output" annotate a.onnx -o /dev/stdout --report -
run 0 annotate m.onnx -o /dev/null --report /dev/null
absent /dev/null.data

# Other names for the standard streams.
run 0 annotate a.onnx -o -
mv out dashed.onnx
run 0 annotate a.onnx -o /dev/stdout
cmp out dashed.onnx
says "a.onnx: ok"
onnxvet annotate a.onnx -o /dev/fd/1 2>err | cmp - dashed.onnx
refused "cannot go to standard output" annotate m.onnx -o /dev/stdout
echo earlier >log
onnxvet check a.onnx --report /dev/stderr >out 2>>log
[ "$(head -n 1 log)" = earlier ] && grep -q report_version log || fail "the report is not added to the log"

# A report names the data files, shared or new.
run_json 0 convert m.onnx --opset 24 -o shares.onnx
holds '.models[0].data_files == ["m.onnx.data"]'
absent shares.onnx.data
run_json 0 convert m.onnx --external-data -o own.onnx
holds '.models[0].data_files == ["own.onnx.data"]'
cmp own.onnx.data m.onnx.data
for format in text github junit sarif; do
    run 0 check m.onnx --annotate ../far.onnx --format $format
    says far.onnx.data
done
holds '.runs[0].artifacts | length == 1'
run_json 0 annotate a.onnx -o inline.onnx
holds '.models[0] | has("data_files") | not'

# In place, a data file only grows, as other models may share it.
printf 'skipped.\003\0\0\0\0\0\0\0\002\0\0\0\0\0\0\0' >grown.onnx.data
cp grown.onnx.data earlier.data
model sibling.onnxtxt 18 "g (float[6] x) => (y, z) <int64[2] s = [\"location\": \"grown.onnx.data\", \"offset\": \"8\"],
    int64[200] w = {$(seq -s, 200)}> { y = Reshape(x, s)  z = Neg(w) }"
run 0 convert sibling.onnxtxt --opset 18 -o grown.onnx
refused "$weights sibling.onnxtxt" convert sibling.onnxtxt --external-data -o grown.onnx
for pass in 1 2; do
    run 0 convert grown.onnx --external-data -o grown.onnx
    [ "$(wc -c <grown.onnx.data)" -eq 1664 ] || fail "pass $pass does not leave 64 bytes and the moved weight"
done
head -c 24 grown.onnx.data | cmp - earlier.data
run_json 0 inspect grown.onnx
holds '.models[0].values[] | select(.name == "y") | .shape == [3, 2]'

# A renamed model still reads the data file of its old name.
mv own.onnx renamed.onnx
refused "$weights renamed.onnx" convert m.onnx --external-data -o own.onnx
rm renamed.onnx
run 0 convert m.onnx --external-data -o own.onnx
echo weights >cut.onnx_data
refused "$weights cut.onnx" check cut.onnx --report cut.onnx_data

# A model and its data replace links, and what these lead to stays whole.
mkdir links
linked=$(cksum own.onnx own.onnx.data)
ln -s ../own.onnx ../own.onnx.data links
run 0 convert a.onnx --external-data -o links/own.onnx
run 0 check --strict links/own.onnx
mkdir deployed
ln -s ../own.onnx deployed/net.onnx
run 0 convert deployed/net.onnx --external-data -o deployed/net.onnx
run 0 check --strict deployed/net.onnx
ln -s links/own.onnx latest.onnx
run 0 convert m.onnx --opset 24 -o latest.onnx
run 0 check links/own.onnx latest.onnx
[ "$(cksum own.onnx own.onnx.data)" = "$linked" ] || fail "a linked file changed"
# In place, weights that need not move stay, and so does the link.
ln -s ../own.onnx deployed/kept.onnx
run 0 annotate deployed/kept.onnx -o deployed/kept.onnx
run 0 check own.onnx
[ -L deployed/kept.onnx ] || fail "the link is gone"
absent deployed/kept.onnx.data

# safetensors FILE NAME...: as a program that leaves no mark writes it.
safetensors() {
    file=$1
    shift
    header=$(jq -cn '[$ARGS.positional[] | {(.): {dtype: "F32", shape: [0], data_offsets: [0, 0]}}] | add' --args "$@")
    printf '\310\0\0\0\0\0\0\0%-200s' "$header" >"$file"
}

# The module's weights replace only what onnxvet wrote.
foreign="net.safetensors, which onnxvet did not write"
model net.onnxtxt 18 'g (float[1] x) => (float[1] y) <float[1] w = {2}, float[1] b = {1}> { t = Mul(x, w)  y = Add(t, b) }'
safetensors net.safetensors w b
refused "$foreign" annotate net.onnxtxt --python net.py -o net.onnx
echo text >net.safetensors
refused "$foreign" annotate net.onnxtxt --python net.py
ln -sf not-fetched net.safetensors
refused "$foreign" annotate net.onnxtxt --python net.py
rm net.safetensors
run 0 annotate net.onnxtxt --python net.py
rm net.py
run 0 annotate net.onnxtxt --python net.py
safetensors net.safetensors w b
refused "$foreign" annotate net.onnxtxt --python net.py

# The pair of release 0.1.0 has no mark.
printf '%s\n' '"""Written by onnxvet from an ONNX model."""' 'self.w = tensors["w"]' 'self.b = tensors["b"]' >net.py
for names in "b w" "w" "w other"; do
    safetensors net.safetensors $names
    refused "$foreign" annotate net.onnxtxt --python net.py
done
safetensors net.safetensors w b
run 0 annotate net.onnxtxt --python net.py
