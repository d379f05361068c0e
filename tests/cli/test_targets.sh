run_json 0 targets
holds '[.targets[].name] | first == "onnxruntime-1.15" and contains(["onnxruntime-1.31", "opencv-4.13", "openvino-2026.4"])'
holds '.targets | all(has("measured_on") != has("documented_in"))'
run 0 targets
says "documented, not measured"
run 0 targets "$EXAMPLES/classifier.onnx"
says "onnxruntime-1.18 to 1.31"
[ "$(wc -l <out)" -le 24 ] || fail "the verdicts take more than a screen"
run_json 0 targets "$EXAMPLES/classifier.onnx"
holds '[.models[0].targets[] | select(.loads) | .name][0] == "onnxruntime-1.18"'
run 0 targets "$EXAMPLES/classifier.onnx" --target "$EXAMPLES/custom/npu.json"
says "takes IR versions up to 9"
says "does not allow Gelu"
run 2 check "$EXAMPLES/classifier.onnx" --target onnxruntime-1.28
says "onnxruntime-1.27, onnxruntime-1.29"
run 2 check "$EXAMPLES/classifier.onnx" --target opnecv
says "did you mean opencv?"
run 2 check "$EXAMPLES/classifier.onnx" --target ort-1.20.1
says "did you mean onnxruntime-1.20?"
run 1 check "$EXAMPLES/encoder.onnx" --target onnxruntime-1.20 --target onnxruntime-1.20
says "failed, 1 error"

# Each finding names the way out.
run 1 check "$EXAMPLES/classifier.onnx" --target onnxruntime-1.15 --target onnxruntime-1.26
says "convert --target onnxruntime-1.15', or update to onnxruntime-1.17"
never_says "error: onnxruntime-1.26"
cat >kernels.onnxtxt <<'END'
<ir_version: 8, opset_import: ["": 17]>
g (bool[2,2] m, double[2] d, float16[2] h) => (bool[2,2] t, double[2] a, double[2] b, float16[2] s) {
    t = Trilu(m)  a = Erf(d)  b = Erf(a)  s = HardSwish(h)
}
END
run_json 1 check kernels.onnxtxt --target onnxruntime-1.15
holds '.models[0].findings | map([.location.op_type, .count]) == [["Trilu", null], ["Erf", 2]]'
holds '.models[0].findings | (.[0].help | contains("the first built-in target that has it")) and (.[1].help | contains("float in place of double"))'
model batchwise.onnxtxt 17 'g (float[1,2,3] x, float[1,4,3] w, float[1,4,4] r) => (float[1,2,1,4] y) {
    y = RNN<hidden_size = 4, layout = 1>(x, w, r)
}'
run 1 check batchwise.onnxtxt --target onnxruntime-1.26
says "with layout=1"

# 1.15 admits opset 19, and has no Shape there.
run_json 0 convert "$EXAMPLES/encoder.onnx" --target onnxruntime-1.15 -o old.onnx
holds '.models[0].conversion | .opsets == {"ai.onnx": 18} and .ir_version == 8'
run 0 check old.onnx --target onnxruntime-1.15
model mask.onnxtxt '17, "ai.onnx.ml": 5' 'g (bool[2,2] m) => (bool[2,2] t) { t = Trilu(m) }'
run 0 convert mask.onnxtxt --target onnxruntime-1.15 -o mask.onnx
run 0 check mask.onnx --target onnxruntime-1.15
run 1 convert kernels.onnxtxt --target onnxruntime-1.15 -o out.onnx
absent out.onnx

# A team's own profile.
NPU=$EXAMPLES/custom/npu.json
conforms target "$NPU"
run 1 convert "$EXAMPLES/classifier.onnx" --target "$NPU" -o npu.onnx
says "[target/dynamic-shape]"
absent npu.onnx
run 0 convert "$EXAMPLES/classifier.onnx" --target "$NPU" --dim batch=1 --dim height=32 --dim width=32 -o npu.onnx
run 0 check npu.onnx --target "$NPU"
run_json 1 check "$EXAMPLES/classifier.onnx" --target "$NPU" --dim batch=8 --dim height=32 --dim width=32
holds '[.models[0].findings[] | select(.rule == "target/budget") | .location.op_type] == ["Conv", "Conv"]'

cp "$ROOT/tests/cli/data/everything.target.json" strict.json
conforms target strict.json
model all.onnxtxt '14, "my": 1' 'g (float[n,2] x, float[2] b, float[4] v) => (float[n,2] y, int64[2,?] z, float[1,2,2] r) <int64[3] s = {1, 2, 2}> {
    a = Add(x, b)  m = Mul(a, a)  p = Relu(m)  y = my.Swirl(p)  z = NonZero(x)  r = Reshape(v, s)
}'
run_json 1 check all.onnxtxt --target strict.json
holds '[.models[0].findings[] | select(.severity == "error") | "\(.rule[7:]) \(.location | .op_type // .value)"] | sort
       == ["broadcast Add", "budget null", "dynamic-shape NonZero", "dynamic-shape x", "ir-version null", "operator Relu",
           "opset null", "rank Reshape", "type Mul", "type NonZero"]'

# A custom operator needs no definition, and a misspelt one shows where it matters.
model swirl.onnxtxt '17, "my": 2' 'g (float[2] x) => (float[2] y) { y = my.Swirl(x) }'
run 1 check swirl.onnxtxt --target onnxruntime-1.20
says "in a target file that extends onnxruntime-1.20"
echo '{"target_version": 1, "operators": ["Add"], "custom_operators": ["my.Swril"], "opsets": {"my": {"max": 1}}}' >mine.json
run 1 check swirl.onnxtxt --target mine.json
says "takes my up to opset 1"
says '"custom_operators" in mine.json, which has my.Swril'

echo '{"target_version": 1, "opsets": {"ai.onnx": {"min": 30}}}' >future.json
run 1 convert "$EXAMPLES/classifier.onnx" --target future.json -o future.onnx
says "[target/opset]"

# A name without a version is the newest.
model text.onnxtxt 20 'g (string[2] x) => (string[2] y) { y = StringConcat(x, x) }'
run 1 check text.onnxtxt --target opencv
says "opencv-5.0 does not have StringConcat"

# A condition on a symbol is a requirement, and an error at a size that breaks it.
model mirror.onnxtxt 18 'g (float[width] x) => (float[?] y) <int64[2] pads = {4, 4}> { y = Pad<mode = "reflect">(x, pads) }'
run_json 0 inspect mirror.onnxtxt --target onnxruntime-1.26
holds '[.models[0].requires[].condition] | contains(["width >= 5"])'
run 1 check mirror.onnxtxt --target onnxruntime-1.26 --dim width=3
says "[target/condition]"

# What ONNX Runtime computes wrongly is a warning. Converting mends it where it can, and else leaves it.
model same.onnxtxt 18 'g (float[1,1,8] x) => (float[1,1,8] y) {
    y = MaxPool<kernel_shape = [3], dilations = [2], auto_pad = "SAME_UPPER">(x)
}'
run 0 check same.onnxtxt --target onnxruntime-1.26
says "warning: onnxruntime-1.26 gives wrong results for MaxPool"
run 0 convert same.onnxtxt --target onnxruntime-1.26 -o same.onnx
run 0 check same.onnx --target onnxruntime-1.26 --strict
echo '{"target_version": 1, "conditions": [{"operators": ["StringConcat"], "when": "size(X) > 1", "severity": "warning"}]}' >wary.json
conforms target wary.json
run 0 convert text.onnxtxt --target wary.json -o text.onnx
says "warning: wary.json does not run StringConcat"

# A refusal keeps the target's own way out.
echo '{"target_version": 1, "conditions": [{"operators": ["StringConcat"], "when": "size(X) > 1", "help": "join them outside"}]}' >firm.json
run 1 convert text.onnxtxt --target firm.json -o firm.onnx
says "help join them outside"

# OpenCV 4 reads no external data, and takes no input that nothing reads.
model idle.onnxtxt 13 "g (float[1,300] x, float[1,2] idle) => (float[1,300] y) <float[1,300] w = {$(seq -s, 300)}> { y = Add(x, w) }"
run 0 convert idle.onnxtxt --external-data -o outside.onnx
run 0 convert outside.onnx --target opencv-4.13 -o inside.onnx
says "moved the external weights into the model"
says "gave the unread input 'idle' a reader"
run 0 check inside.onnx --target opencv-4.13
run 1 convert idle.onnxtxt --target opencv-4.13 --external-data -o never.onnx
absent never.onnx

# Each call of a function is judged with its own attributes and ranks.
model calls.onnxtxt '18, "local": 1' 'g (float[1,6,4,4] x) => (float[1,6,4,4] y) { a = local.F<k = 3>(x) y = local.F<k = 2>(a) }
<domain: "local", opset_import: ["": 18]> F <k> (p) => (q) { q = LRN<size: int = @k>(p) }'
run_json 1 check calls.onnxtxt --target onnxruntime-1.26
holds '[.models[0].findings[] | [.rule, .location.graph, .count]] == [["target/condition", "local.F()", null]]'
run 0 convert calls.onnxtxt --target onnxruntime-1.26 -o calls.onnx
says "inlined 1 local function"

# A node's readers count at every opset that is tried.
model pooled.onnxtxt 17 'g (float[n,2,5] x) => (float[n,2] y) <float[2] c = {1, 2}> {
    r = ReduceMax<axes = [2], keepdims = 0>(x)  y = Add(r, c)
}'
run 0 convert pooled.onnxtxt --target openvino-2026.4 -o pooled.onnx
says "rewritten with Unsqueeze"

# A target may prefer a simplified model, if any node needs a rewrite.
model norm.onnxtxt 17 'g (float[2,3] x) => (float[2,1] y) { a = Identity(x)  y = ReduceL2<axes = [1]>(a) }'
echo '{"target_version": 1, "forbidden_operators": ["ReduceL2"]}' >plain.json
echo '{"target_version": 1, "forbidden_operators": ["ReduceL2"], "prefers_simplified": true}' >eager.json
run 0 convert norm.onnxtxt --target plain.json -o plain.onnx
never_says "simplified the model"
run 0 convert norm.onnxtxt --target eager.json -o eager.onnx
says "simplified the model"
run 0 convert pooled.onnxtxt --target eager.json -o untouched.onnx
never_says "simplified the model"

cp "$ROOT/tests/cli/data/conditions.target.json" provider.json
conforms target provider.json
model pieces.onnxtxt 20 'g (float[4] x) => (float[4] y) { a = Add(x, x)  r = Relu(a)  y = Neg(r) }'
run_json 1 check pieces.onnxtxt --target provider.json
holds '[.models[0].findings[].rule] == ["target/wrong-result", "target/fallback"]'
says "breaks into 2 pieces"
