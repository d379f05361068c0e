# Findings about the whole model, which need its files or a second check.
squeezed='g (float[1,1,1,2] x) => (float[2] y) <int64[1] a = {0}> { p = Squeeze(x, a) q = Squeeze(p, a) y = Squeeze(q, a) }'
model relabelled.onnxtxt 11 "$squeezed"
run_json 1 check relabelled.onnxtxt
holds '.models[0].findings | length == 4 and .[0].rule == "opset/misstated" and (.[0].message | test("valid at opset 13"))'
model raised.onnxtxt 18 'g (float[2] x) => (float[1,1,1,2] y) { p = Unsqueeze<axes=[0]>(x) q = Unsqueeze<axes=[0]>(p) y = Unsqueeze<axes=[0]>(q) }'
run 1 check raised.onnxtxt
says "valid at opset 12"
# No opset has both forms.
model mixed.onnxtxt 11 'g (float[2] x) => (float[1,2] y) { a = HardSwish(x) b = HardSwish(a) c = HardSwish(b) y = Unsqueeze<axes=[0]>(c) }'
run_json 1 check mixed.onnxtxt
holds '[.models[0].findings[].rule] | unique == ["operator/too-new"]'
# No opset puts the nodes in order.
model unsorted.onnxtxt 11 'g (float[2] x) => (float[2] y) { b = HardSwish(a) a = HardSwish(x) y = HardSwish(b) }'
run_json 1 check unsorted.onnxtxt
holds '[.models[0].findings[].rule] | unique == ["graph/unsorted", "operator/too-new"]'
model two.onnxtxt 11 'g (float[2] x) => (float[2] y) { a = HardSwish(x) y = HardSwish(a) }'
run_json 1 check two.onnxtxt
holds '[.models[0].findings[].rule] | unique == ["operator/too-new"]'
cat >local.onnxtxt <<'END'
<ir_version: 8, opset_import: ["": 11, "local": 1]>
g (float[2] x) => (float[2] y) { a = HardSwish(x) b = HardSwish(a) y = local.F(b) }
<domain: "local", opset_import: ["": 11]>
F (a) => (b) { b = HardSwish(a) }
END
run 1 check local.onnxtxt
says "valid at opset 14"

model fixed.onnxtxt 18 'g (float["past + n"] x, float[k] z, float[3] w) => (y, u) { y = MatMul(x, w) u = MatMul(z, w) }'
run 0 check fixed.onnxtxt
says "onnxvet convert --dim 'past + n=3'"
says "onnxvet convert --dim k=3"

mkdir store snapshot
model linked.onnxtxt 18 'g (float[2] x) => (float[2] y) <float[2] w = ["location": "w.bin"]> { y = Add(x, w) }'
printf 12345678 >store/weights
cp store/weights w.bin
run 0 check --strict linked.onnxtxt
ln -f store/weights w.bin
run 1 check --strict linked.onnxtxt
says "'w.bin' is one of several hard links"
ln -sf store/weights w.bin
run 1 check --strict linked.onnxtxt
says "'w.bin' is a symbolic link"
cp linked.onnxtxt store/model
ln -s ../store/model snapshot/model.onnxtxt
ln -s ../store/weights snapshot/w.bin
run 0 check --strict snapshot/model.onnxtxt
