cp "$EXAMPLES"/custom/* "$ROOT"/tests/cli/data/* .
conforms ops ops.json
conforms ops everything.ops.json
conforms config onnxvet.json

# The configuration beside the model loads its operators.
run 0 check gated.onnxtxt
run 0 check gated.onnxtxt --no-config
says "[operator/unjudged]"
run_json 0 inspect gated.onnxtxt --dim batch=2
holds '.models[0] | .values[-1].shape == [2, 4] and .nodes[1].macs == 256 and .memory.buffers[-1].reuses == "gated"'
holds '.models[0].nodes[2].pytorch_call == "5.0 * torch.tanh(x0 / 5.0)"'
sed 's/features = 4/features = 3/' gated.onnxtxt >narrow.onnxtxt
run 1 check narrow.onnxtxt
says "needs 6 on axis 0 of W"
run 0 convert gated.onnxtxt --opset 13 -o old.onnx
run 0 check old.onnx
run_json 0 ops --capability npu_cycles
holds '[.operators[] | [.name, .columns.npu_cycles]] == [["Gelu", 3], ["GatedLinear", 12]]'
run 0 ops GatedLinear
says "speech"
rm onnxvet.json

model mine.onnxtxt '18, "my": 2' 'g (float[n,3,9] x, float[9] b) => (int64[?,2] f, int8[?,3,?] p) {
    m = my.Mix(x, b)  f = my.Gather<sizes = [1, 1]>(m, x)  p = my.Pool<to = 3>(m)
}'
run_json 0 inspect mine.onnxtxt --ops everything.ops.json
holds '[.models[0].values[2:][].shape] == [["n", 3, 9], [null, 2], ["min(4,n)", 3, 5]]'
holds '.models[0].nodes[1].pytorch_call == "f(x0, \"fast\", (0.5, ))"'
sed 's/\[1, 1\]/[1, 2]/' mine.onnxtxt >segments.onnxtxt
run 1 check segments.onnxtxt --ops everything.ops.json
says "[operator/segments]"
run_json 0 ops --ops everything.ops.json --capability teams=vision
holds '[.operators[].name] == ["Mix"]'

# A second file adds columns; replacing needs an override.
operators() {
    printf '{"ops_version": 1, "operators": [%s]}' "$1" >more.json
}
operators '{"domain": "com.example", "name": "GatedLinear", "columns": {"owner": "vision"}}'
run 2 ops --ops ops.json --ops more.json
says "more.json: operators[0].columns.owner"
says "from ops.json: operators[0].columns.owner"
operators '{"domain": "com.example", "name": "GatedLinear", "override": true, "columns": {"owner": "vision"}}'
run_json 0 ops GatedLinear --ops ops.json --ops more.json
holds '.operators[0].columns == {"owner": "vision", "npu_cycles": 12}'

mistake() {
    operators "$1"
    run 2 ops --ops ops.json --ops more.json
    says "$2"
}
NEW='"domain": "d", "name": "N", "outputs": [{"name": "Y"}]'
mistake '{"name": "Relu", "capabilities": {"pytorch_equivalent": "f"}}' "built-in registry"
mistake '{"name": "Rellu", "columns": {"a": 1}}' "did you mean Relu?"
mistake '{"name": "Relu", "colums": {}}' 'did you mean "columns"?'
mistake '{"name": "Relu", "name": "Abs"}' '"name" comes twice'
mistake '{"name": "Relu", "columns": {"npu_cycles": "few"}}' "must be a number, as at ops.json"
mistake '{"name": "Mine", "inputs": [], "outputs": [{"name": "Y"}]}' "a domain of yours"
mistake "{$NEW, \"inputs\": [{\"name\": \"X\", \"type\": \"flaot\"}]}" 'inputs[0].type: there is no type or type variable "flaot"; did you mean "float"?'
mistake "{$NEW, \"inputs\": [{\"name\": \"X\", \"shape\": [\"n / 2\"]}]}" "inputs[0].shape[0]: \"n\" is neither"
mistake "{$NEW, \"inputs\": [{\"name\": \"X\", \"shape\": [\"n\", \"(n\"]}]}" "expected ) at the end"
mistake "{$NEW, \"inputs\": [], \"traits\": [\"elementwize\"]}" 'did you mean "elementwise"?'
mistake "{$NEW, \"inputs\": [{\"name\": \"X\"}], \"traits\": [\"results_are_bool\"]}" "does not follow"
mistake "{$NEW, \"inputs\": [{\"name\": \"X\"}], \"capabilities\": {\"modifies_dtype\": true}}" "make this false"
mistake "{$NEW, \"inputs\": [], \"pytorch_call\": \"f(\$a)\"}" 'no attribute "a"'
mistake "{$NEW, \"inputs\": [{\"name\": \"X\"}], \"pytorch_call\": \"max1(x0.x2, x1)\"}" "there is no input x1;"
mistake "{$NEW, \"inputs\": [], \"type_constraints\": {\"t\": [\"int8\"]}}" "type_constraints.t: no input or output has"
mistake "{$NEW, \"inputs\": [{\"name\": \"X\", \"shape\": [-1]}]}" "for any size write a name"
mistake "{$NEW, \"inputs\": [], \"traits\": [\"view\"]}" "the operator has no input"
mistake '{"name": "FastGelu", "columns": {"a": 1}}' 'did you mean "domain": "com.microsoft"'
mistake '{"domain": "d", "name": "d.N"}' "leave the domain out"
mistake '{"domain": "d ", "name": "N"}' "domain: this starts or ends with a space"
mistake '{"name": "Relu", "since_version": 7, "columns": {"a": 1}}' "Relu has no version 7; use 1, 6, 13 or 14"
mistake '{"name": "Relu", "columns": {"a": 1e999}}' "too large"

profile() {
    printf '{"target_version": 1, %s}' "$1" >t.json
    run 2 targets --target t.json
    says "$2"
}
profile '"operators": ["FastGelu"]' 'did you mean "com.microsoft.FastGelu"?'
profile '"operators": ["ai.onnx.Mul"]' 'did you mean "Mul"?'
profile '"operators": ["my.Swirl"]' 'goes under "custom_operators"'
profile '"custom_operators": ["Swirl"]' "as DOMAIN.NAME"
profile '"operators": ["Add", {"name": "Add", "dtypes": ["int8"]}]' "Add comes twice"
profile '"dtypes": ["fp16"]' "float16, "
profile '"opsets": {"ai.onnx": 13}' "its keys are min and max"
profile '"extends": "onnxruntime-1.15", "opsets": {"ai.onnx": {"max": 21}}' "extends, goes only up to 19"
profile '"extends": "onnxruntime-1.28"' "onnxruntime-1.30 or onnxruntime-1.31"
profile '"budgets": {"macs": 0}' "of 1 or more"
profile '"name": ""' "name: this is empty"
profile '"static_shapes": True' "not valid JSON: True"
profile '"max_rank": 4 "broadcasting": false' "a comma or colon is missing"
run 2 targets --target ops.json
says "this is an operator file, for --ops"

# As people save them.
saved_as() {
    printf "$1" >t.json
    run "$2" check "$EXAMPLES/classifier.onnx" --target t.json
    says "$3"
}
saved_as '\357\273\277{\r\n "target_version": 1,\r\n "max_rank": 2\r\n}\r\n' 1 "ranks up to 2"
saved_as '{\n "target_version": 1,\n "max_rank": 4,\n}' 2 "t.json:4: JSON allows no comma"
saved_as '{\n // mine\n "target_version": 1}' 2 "t.json:2: JSON has no comments"
saved_as '\377\376{\0}\0' 2 "save it as UTF-8"
saved_as '' 2 "the file is empty"
saved_as '{"target_version": 2, "new": 1}' 2 "update it"
saved_as '{"max_rank": 4}' 2 'add "target_version": 1'
saved_as '{"target_version": 1, "max_rank": "4"}' 2 "max_rank: this must be a number"
saved_as '{"target_version": 1, "operators": ["Convv"]}' 2 'did you mean "Conv"?'
run 2 check "$EXAMPLES/classifier.onnx" --target absent.json
says "absent.json: cannot read it"

# A configuration can ignore a rule for one model, node or value.
mkdir -p team/legacy/deep team/shared
configure() {
    printf '{"config_version": 1, %s}' "$2" >"team/$1"
}
model team/a.onnxtxt 18 'g (float[2,3] a, float[2] b) => (float[2,3] y) {
    ["/head/Add[0]"] s = Add(a, b)  ["/tail/Add"] t = Add(a, b)  y = Sum(s, t) }'
cp team/a.onnxtxt team/legacy/deep/b.onnxtxt
for pattern in legacy/ b.onnxtxt /legacy/deep 'legacy/*.onnxtxt' 'legacy\\deep\\b.onnxtxt'; do
    configure onnxvet.json "\"overrides\": [{\"models\": [\"$pattern\"], \"ignore\": [\"shape\"]}]"
    run_json 1 check team
    holds '[.models[].ok] == [false, true]'
done
for pattern in '/head/*' '/head/Add[0]'; do
    configure onnxvet.json "\"overrides\": [{\"nodes\": [\"$pattern\"], \"ignore\": [\"shape/broadcast\"]},
        {\"nodes\": [\"/tail/Add\"], \"ignore\": [\"type\"]}]"
    conforms config team/onnxvet.json
    run_json 1 check team/a.onnxtxt
    holds '[.models[0].findings[].location.node_name] == ["/tail/Add"]'
done
run_json 1 annotate team/a.onnxtxt -o annotated.onnx
holds '[.models[0].findings[] | select(.severity == "error")] | length == 2'
# Of a finding that stands for several, the others remain.
model team/a.onnxtxt 18 'g (float x) => (float y) { ["first"] r = Relu(x)  ["second"] y = Relu(r) }'
echo '{"target_version": 1, "forbidden_operators": ["Relu"]}' >team/npu.json
configure onnxvet.json '"targets": ["npu.json"], "overrides": [{"nodes": ["first"], "ignore": ["target"]}]'
run_json 1 check team/a.onnxtxt --select target
holds '[.models[0].findings[] | [.location.node_name, .count]] == [["second", null]]'
model team/a.onnxtxt 18 'g (float x, float m, float k) => (float y) { y = Relu(x) }'
cp team/a.onnxtxt team/legacy/deep/b.onnxtxt
configure onnxvet.json '"overrides": [{"values": ["m"], "ignore": ["lint"]}]'
run_json 0 check team/a.onnxtxt
holds '[.models[0].findings[] | [.location.value, .count]] == [["k", null]]'

# Its sizes hold for the commands that only look, and never end up in a model.
model team/sized.onnxtxt 18 'g (float[n,w] x) => (float[n,w] y) { y = Relu(x) }'
configure onnxvet.json '"dims": {"n": 2, "w": 3, "absent": 1}, "overrides": [{"models": ["sized.*"], "dims": {"w": 5}}]'
conforms config team/onnxvet.json
run_json 0 inspect team/sized.onnxtxt
holds '.models[0].values[-1].shape == [2, 5]'
run_json 0 inspect team/sized.onnxtxt --dim n=7
holds '.models[0].values[-1].shape == [7, 5]'
run 0 convert team/sized.onnxtxt --simplify --refresh-shapes -o converted.onnx
run 0 annotate team/sized.onnxtxt --shapes -o annotated.onnx
for written in converted.onnx annotated.onnx; do
    run_json 0 inspect $written
    holds '.models[0].values[-1].shape == ["n", "w"]'
done
model team/sized.onnxtxt 18 'g (float[n] x, float[3] c) => (float[3] y) { y = Add(x, c) }'
run 1 check team/sized.onnxtxt
run 0 check team/sized.onnxtxt --dim n=3
rm team/sized.onnxtxt

# It can extend another, whose paths stay its own.
cp ops.json team/shared
cp gated.onnxtxt team/legacy
configure shared/base.json '"ops": ["ops.json"], "strict": true, "ignore": ["shape"], "dims": {"batch": 2},
    "overrides": [{"models": ["../legacy/deep"], "ignore": ["lint"]}]'
configure onnxvet.json '"extends": "shared/base.json", "exclude": ["/legacy/skipped.onnx"]'
configure legacy/onnxvet.json '"extends": "../onnxvet.json", "ignore": ["type"]'
echo text >team/legacy/skipped.onnx
run_json 1 check team
holds '[.models[] | [.ok, (.findings | length)]] == [[false, 1], [true, 0], [true, 0]]'
(cd team/legacy/deep && run 0 check ..)
run_json 0 inspect team/legacy/gated.onnxtxt
holds '.models[0].values[-1].shape == [2, 4]'
run 2 check team/a.onnxtxt --report team/shared/base.json
says "would overwrite"
configure onnxvet.json '"extends": "shared/base.json", "strict": false'
run 0 check team/a.onnxtxt

misconfigured() {
    configure shared/base.json "$1"
    run 2 check team/a.onnxtxt
    says "$2"
}
misconfigured '"extends": "../onnxvet.json"' "base.json: extends: this leads in a circle, back to team/onnxvet.json"
misconfigured '"extends": "none.json"' "base.json: extends: cannot read team/shared/none.json"
misconfigured '"extends": ["a.json"]' "extends: this must be a string"
misconfigured '"dims": {"n": -1}' "dims.n: this must be a whole number of 0 or more"
misconfigured '"overrides": [{"model": ["a"], "ignore": ["lint"]}]' 'did you mean "models"?'
misconfigured '"overrides": [{"models": [], "ignore": ["lint"]}]' "overrides[0].models: this list is empty"
misconfigured '"overrides": [{"models": ["a"]}]' "this changes nothing"
misconfigured '"overrides": [{"nodes": ["a"], "dims": {"n": 1}}]' "sizes hold for a whole model"
misconfigured '"overrides": [{"ignore": ["shap"]}]' "did you mean shape?"

# It can ask for the weights to be read.
model team/a.onnxtxt 18 'g (float[1] x) => (float[1] y) <float[1] w = {nan}> { y = Mul(x, w) }'
configure onnxvet.json '"weights": true'
run 1 check team/a.onnxtxt
says "[weight"
run 0 check team/a.onnxtxt --no-config

# A file's own `exclude` goes by the path as it is written, and not by where a link leads.
mkdir -p real/models/old
ln -s real link
echo text >real/models/old/net.onnx
cp "$EXAMPLES/classifier.onnx" real/models
echo '{"config_version": 1, "exclude": ["models/old/"]}' >real/onnxvet.json
run 0 check real/models --config real/onnxvet.json
run 1 check link/models --config real/onnxvet.json
run 0 check link/models
