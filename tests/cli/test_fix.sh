# `check` foretells what --fix repairs, and every command that refuses says so.
model sloppy.onnxtxt 18 'g (float[n] x, float[1] w = {2}) => (float[n,3] y) { y = Mul(t, w) t = Relu(x) d = Neg(x) }'
run 1 check sloppy.onnxtxt
says "[graph/unsorted] (fixable)"
says "sloppy.onnxtxt: 2 errors are fixable with 'onnxvet convert --fix'"
run_json 1 check sloppy.onnxtxt
holds '[.models[0].findings[].fixable] == [true, true]'
for command in "convert --opset 13 -o out.onnx" "annotate -o out.onnx" inspect targets "check --format github" \
    "check --format junit" "check --format sarif"; do
    # shellcheck disable=SC2086
    run 1 $command sloppy.onnxtxt
    says "onnxvet convert --fix"
done
absent out.onnx

run 0 convert sloppy.onnxtxt --fix -o out.onnx
says "  sorted the nodes of 1 graph [graph/unsorted]"
run 0 check out.onnx
says "ok, no findings"
run 0 convert out.onnx --fix -o again.onnx
says "found nothing to repair"
cmp -s out.onnx again.onnx || fail "a second repair changes the file"
run_json 0 convert sloppy.onnxtxt --fix --opset 13 -o out.onnx
holds '[.models[0].conversion.repairs[].rule] == ["graph/unsorted", "lint/dead-node", "lint/initializer-input", "shape/declared"]'

# --ignore turns a repair off, unless it is that of an error.
run_json 0 convert sloppy.onnxtxt --fix --ignore lint,graph -o out.onnx
holds '[.models[0].conversion.repairs[].rule] == ["graph/unsorted", "shape/declared"]'

# A refusal shows only what blocks.
model hopeless.onnxtxt 18 'g (float[2] x) => (float[2] y) { y = Add(t, gone) t = Relu(x) }'
run 1 check hopeless.onnxtxt
says "1 error is fixable, but --fix writes nothing while the other error remains"
run_json 1 convert hopeless.onnxtxt --fix -o none.onnx
holds '[.models[0].findings[] | [.rule, .location.node_index]] == [["graph/undefined", 0]]'
absent none.onnx

# The input's errors hide its lints, which --strict must still hold the output to.
model idle.onnxtxt 18 'g (float[2] x, float[2] mask) => (float[3] y) { y = Relu(x) }'
run 1 convert idle.onnxtxt --fix --strict -o none.onnx
says "in the output, nothing reads the input 'mask'"

echo '<opset_import: ["": 13]> g (float[2] x) => (float[2] y) { y = Relu(x) }' >ageless.onnxtxt
run 0 convert ageless.onnxtxt --fix -o out.onnx
run_json 0 check out.onnx
holds '.models[0].ir_version == 7'

# The model is valid at opset 14, but its Softmax means something else there.
model twofold.onnxtxt 12 'g (float[2,3,4] x) => (float[2,3,4] y) {
    t = Softmax<axis = 1>(x) a = HardSwish(t) b = HardSwish(a) y = HardSwish(b) }'
run 1 check twofold.onnxtxt
says "[opset/misstated]"
never_says "fixable"

# More errors than a report lists.
model crowd.onnxtxt 18 "g (float[2] v0) => (float[2] v1500) { $(seq 1500 | awk '{ print "[n] v" $1 " = Neg(v" $1 - 1 ")" }') }"
run 1 check crowd.onnxtxt
says "1499 errors are fixable"
run 0 convert crowd.onnxtxt --fix -o out.onnx
says "renamed 1499 nodes"

run 0 explain graph/unsorted
says "Sorts the nodes."
run 0 explain graph/cycle
never_says "Repair"
