# Cuts: the report names the new interface, and only the weights that are needed are copied.
encoder=$EXAMPLES/encoder.onnx
model m.onnxtxt 18 'g (float[1,4] x) => (float[1,2,2] y) <int64[3] s = {1, 2, 2}> { t = Relu(x) y = Reshape(t, s) }'
run 0 convert m.onnxtxt --outputs t -o head.onnx
says "cut to 1 of 2 nodes, with 0 bytes of 24 bytes of constants"
says "output 't': float[1,4]"
run_json 1 convert m.onnxtxt --inputs tt,x --outputs nothing -o none.onnx
holds '[.models[0].findings[].rule] == ["convert/no-such-name", "convert/no-such-name"]'
absent none.onnx

# --fix keeps a dead value that a cut asks for.
model dead.onnxtxt 18 'g (float[2] x) => (float[2] y) { d = Neg(t) t = Abs(x) y = Relu(x) }'
run 0 convert dead.onnxtxt --fix --outputs d -o out.onnx
says "cut to 2 of 3 nodes"

# --shape, in the forms that people write.
for shape in 'x=batch,4' 'x=[batch, 4]'; do
    run 0 convert m.onnxtxt --shape "$shape" -o out.onnx
    says "Reshape x1: rewritten to follow axis 0 of 'x'"
    says "output 'y': float[batch,2,2]"
done
run_json 0 inspect out.onnx
holds '.models[0].requires == []'
for any in '?' -1 None; do
    run 0 convert m.onnxtxt --shape "x=$any,4" -o out.onnx
    run_json 0 inspect out.onnx
    holds '.models[0].values[0].shape == ["dim(\"x:0\")", 4]'
done
for mistake in x x=1x4 x=1,,4 x=1,-4 x=1.5,4 =1,4 x=99999999999999999999,4; do
    run 2 convert m.onnxtxt --shape "$mistake" -o none.onnx
done
run 2 convert m.onnxtxt --shape x=1,4 --shape x=2,4 -o none.onnx
run 1 convert m.onnxtxt --shape x=1,features -o none.onnx
says "at node 1 (Reshape)"
absent none.onnx

# --embed-data undoes --external-data.
mkdir apart
run 0 convert "$encoder" --external-data -o apart/m.onnx
run 0 convert apart/m.onnx --embed-data -o whole.onnx
never_says "needs its weights"
onnxvet convert apart/m.onnx --embed-data -o - 2>err | cmp -s - whole.onnx || fail "standard output gets another file"
run 0 convert whole.onnx --external-data -o m.onnx
cmp -s m.onnx.data apart/m.onnx.data || fail "the weights changed"
run 2 convert whole.onnx --embed-data --external-data -o none.onnx

truncate -s 2200000000 huge.bin
model huge.onnxtxt 18 'g (float x) => (y) <float[550000000] w = ["location": "huge.bin"]> { y = Add(x, w) }'
run 1 convert huge.onnxtxt --embed-data -o none.onnx
says "protobuf stops at 2 GiB"
says "keep the weights outside"
absent none.onnx
