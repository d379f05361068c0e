cp "$EXAMPLES"/classifier.onnx .

run 0 convert classifier.onnx --precision float16 -o half.onnx
says 'nodes changed to float16'
says '2 Casts more'
[ "$(wc -c <half.onnx)" -lt "$(wc -c <classifier.onnx)" ] || fail "the model did not shrink"
run_json 0 convert half.onnx --precision float32 -o back.onnx
holds '.models[0].conversion.precision | .type == "float" and .casts_after == 0 and .bytes_after == 2 * .bytes_before'

model risky.onnxtxt 18 'g (float[n,2] x) => (float[n,2] y) <float[2,2] w = {1, 2, 3, 4}, float low = {-1e30}> {
    [layer] h = MatMul(x, w) y = Add(h, low) }'
run 0 convert risky.onnxtxt --precision float16 -o out.onnx
says '1 node kept: a constant is too large for float16'
says "Add 'y'"
run_json 0 convert risky.onnxtxt --precision float16 --keep-precision layer -o out.onnx
holds '.models[0].conversion.precision.kept | map([.reason, .locations[0].op_type])
    == [["huge-constant", "Add"], ["requested", "MatMul"]]'
run 0 convert risky.onnxtxt --precision float16 --convert-io --dim n=3 --opset 13 -o out.onnx
says "but may not fit: 'y'"
run 0 inspect out.onnx
says 'x  float16[3,2]'
says 'y  float16[3,2]'

run 1 convert risky.onnxtxt --precision float16 --keep-precision layr -o none.onnx
says "did you mean 'layer'?"
run 2 convert risky.onnxtxt --convert-io --opset 17 -o none.onnx
run 2 convert risky.onnxtxt --precision float8 -o none.onnx
model old.onnxtxt 5 'g (float[2] x) => (float[2] y) { y = Relu(x) }'
run 1 convert old.onnxtxt --precision float16 -o none.onnx
says 'add --opset 7'
absent none.onnx

# A node keeps its name for --keep-precision when its function is inlined.
cat >calls.onnxtxt <<'EOF'
<ir_version: 10, opset_import: ["": 18, "local": 1]>
g (float[2,2] x) => (float[2,2] y) { [first] h = local.Square(x) [second] y = local.Square(h) }
<domain: "local", opset_import: ["": 18]> Square (a) => (r) { [product] r = MatMul(a, a) }
EOF
run_json 0 convert calls.onnxtxt --precision float16 --inline-functions --keep-precision second -o out.onnx
holds '.models[0].conversion.precision | .converted == 1 and .kept[0].count == 1'
run_json 0 convert calls.onnxtxt --precision float16 --inline-functions --keep-precision product -o out.onnx
holds '.models[0].conversion.precision | .converted == 0 and .kept[0].count == 2'
run_json 0 convert calls.onnxtxt --precision float16 --inline-functions --keep-precision local.Square -o out.onnx
holds '.models[0].conversion.precision.converted == 0'

# Simplifying neither fuses a mask into a product, nor does away with a spared node.
run_json 0 convert risky.onnxtxt --simplify --precision float16 -o out.onnx
holds '.models[0].conversion.precision | .converted == 1 and .kept[0].locations[0].op_type == "Add"'
model scaled.onnxtxt 18 'g (float[1,1,2] x) => (float[1,1,2] y) <float[1,1,1] w = {3}, float k = {2}> {
    c = Conv(x, w) y = Mul(c, k) }'
for name in c Mul; do
    run_json 0 convert scaled.onnxtxt --simplify --precision float16 --keep-precision $name -o out.onnx
    holds '.models[0].conversion.precision.kept | any(.reason == "requested")'
done

# A device with float16 for some operators only.
cat >npu.json <<'EOF'
{"target_version": 1, "name": "npu", "operators": ["MatMul", "Cast", {"name": "Relu", "dtypes": ["float"]}]}
EOF
model layer.onnxtxt 18 'g (float[2,2] x) => (float[2,2] y) { h = MatMul(x, x) y = Relu(h) }'
run_json 0 convert layer.onnxtxt --precision float16 --target npu.json -o out.onnx
holds '.models[0].conversion.precision | .converted == 1 and (.kept | map([.reason, .locations[0].op_type])) == [["target", "Relu"]]'

# External weights stay external, and come out as inline ones do.
mkdir apart
run 0 convert classifier.onnx --external-data -o apart/model.onnx
cp apart/model.onnx.data before.data
run 0 convert apart/model.onnx --precision float16 -o apart/half.onnx
cmp -s before.data apart/model.onnx.data || fail "the input's weights changed"
[ "$(wc -c <apart/half.onnx.data)" -lt "$(wc -c <before.data)" ] || fail "the weights did not shrink"
run 0 convert apart/half.onnx --precision float32 -o apart/back.onnx
run 0 convert back.onnx --external-data -o back-apart.onnx
cmp -s apart/back.onnx.data back-apart.onnx.data || fail "external weights came out other than inline ones"
