# prints LINE...: these whole lines, one after the other.
prints() {
    printf '%s\n' "$@" >wanted
    grep -aFx -A $(($# - 1)) -- "$1" out | head -n $# | cmp -s - wanted || fail "it does not print: $(cat wanted)"
}

page_data() {
    sed -n '/<script id="data"/,/<\/script>/p' out | sed '1d;$d' >data.json
    mv data.json out
}

cat >net.onnxtxt <<'END'
<ir_version: 10, opset_import: ["": 18, "local": 1]>
g (float[n,2,4,4] x, bool c) => (float[n,48] y, float[n,3,4,4] relu, float[n,48] z) <float[3,2,1,1] w = {1,2,3,4,5,0.5}> {
    [stem] conv = Conv<strides = [1, 1]>(x, w, "")
    relu = Relu(conv)
    target = Constant<value = int64[2] {0, 48}>()
    [flatten] flat = Reshape(relu, target)
    y = If(c) <then_branch = yes () => (t) { [inner] t = Neg(flat) }, else_branch = no () => (e) { [inner] e = Abs(flat) }>
    z = local.Scale<by = 2.0>(y)
    size = Shape(conv)
}
<domain: "local", opset_import: ["": 18]>
Scale <by> (given) => (scaled) { scaled = LeakyRelu<alpha: float = @by>(given) }
END

run 0 inspect net.onnxtxt --node stem
prints "node 0 'stem' (Conv)" "  operator  Conv, version 11 (ai.onnx 18)" "  in        the main graph"
prints "Inputs" "  X  x: float[n,2,4,4]" "     input of the main graph" \
    "  W  w: float[3,2,1,1]" "     weight, 24 bytes: [1,2,3,4,5,0.5]" "  B  (left out)"
prints "Attributes" "  strides   [1,1]" '  auto_pad  "NOTSET" (default)' "  group     1 (default)"
prints "Outputs" "  Y  conv: float[n,3,4,4]" "     read by node 1 (Relu), as X" "     read by node 6 (Shape), as data"
says "96*n multiply-adds"
never_says "Operators"
never_says "Within"

# A node without a name is found by its output, or by its index.
run 0 inspect net.onnxtxt --node relu
prints "  Y  relu: float[n,3,4,4]" "     output of the main graph" "     read by node 3 'flatten' (Reshape), as data"
says "from node 0 'stem' (Conv)"
run 0 inspect net.onnxtxt --node '#6'
prints "  shape  size: int64[4]" "         holds [n,3,4,4]" "         nothing reads it"
run 0 inspect net.onnxtxt --node target
says "value  int64[2]: [0,48]"
run 0 inspect net.onnxtxt --node w
prints "value 'w'" "  w: float[3,2,1,1]" "  weight, 24 bytes: [1,2,3,4,5,0.5]" "  read by node 0 'stem' (Conv), as W"
run 0 inspect "$EXAMPLES/encoder.onnx" --format json
demands=$(jq '.models[0].requires[] | select(.condition == "sequence <= 64") | .location.node_index' out)
run 0 inspect "$EXAMPLES/encoder.onnx" --node "#$demands"
says "requires  sequence <= 64"

# Subgraphs and functions.
run 0 inspect net.onnxtxt --node flatten
says "constant, 16 bytes: [0,48]; from node 2 (Constant)"
says "read by node 0 'inner' (Neg) in If#4.then_branch, as X"
never_says "read by node 4"
run 0 inspect net.onnxtxt --node y
says "captured  flat: float[n,48]"
says "then_branch  If#4.then_branch, with 1 node"
says "read by node 5 (Scale), as given"
run 0 inspect net.onnxtxt --node inner
says "2 places are named 'inner'"
says "output of If#4.then_branch"
says "output of If#4.else_branch"
run 0 inspect net.onnxtxt --node 'If#4.else_branch#0'
says "(Abs)"
never_says "(Neg)"
run 0 inspect net.onnxtxt --node z
says "the local function local.Scale, with 1 node"
run 0 inspect net.onnxtxt --node scaled
says "alpha  @by"
says "input of local.Scale()"

# The neighbourhood.
run 0 inspect net.onnxtxt --node relu --context 2
prints "Within 2 steps" "  1 before  node 0 'stem' (Conv)" '              reads   x, w, ""' \
    "              writes  conv: float[n,3,4,4]" "  here      node 1 (Relu)"
says "2 after   node 4 (If)"
says "2 after   node 0 'inner' (Neg) in If#4.then_branch"
says "2 beside  node 6 (Shape)"
never_says "(Scale)"
never_says "(Constant)"

run 0 inspect net.onnxtxt --node relu --format dot
says 'n1 [label="Relu", penwidth=3, peripheries=2]'
says 'n3 [label="Reshape\nflatten\nshape: target = [0,48]\l"]'
says 'n0 -> n1 [label=" conv\l float[n,3,4,4]\l"];'
says '[label="Shape #6", shape=plaintext'
says '[label="2 readers", shape=plaintext'
[ "$(grep -c 'style=dashed' out)" = 2 ] || fail "two edges should be cut"
never_says "n4"
run 0 inspect net.onnxtxt --node t --context 0 --format dot
says 'n3 [label="Reshape #3", shape=plaintext'
says 'n3 -> g1_0 [label=" flat\l float[n,48]\l", style=dashed]'
says 'label="If#4.then_branch"'
run 0 inspect net.onnxtxt --node w --format dot
says '[label="w", shape=oval, fillcolor="#e3ecf9", penwidth=3, peripheries=2]'
says '-> n0 [label=" float[3,2,1,1]\l"]'

run_json 0 inspect net.onnxtxt --node relu
holds '.models[0].matches == [{"graph": "", "node_index": 1, "op_type": "Relu", "value": "relu"}]'
holds '[.models[0].nodes[] | [.node_index, .steps]] == [[0, 1], [1, 0], [3, 1]]'
holds '.models[0].nodes[0].attributes == [{"name": "strides", "type": "ints", "text": "[1,1]"}]'
holds '([.models[0].values[].name] | sort) == ["conv", "flat", "relu", "target", "w", "x"]'
run_json 0 inspect net.onnxtxt --node given --context 0
holds '.models[0] | .matches == [{"graph": "local.Scale()", "value": "given"}] and .nodes == [] and (.values | length) == 1'
run 0 inspect net.onnxtxt --node t --dim n=1 --format html
page_data
holds '[.nodes[] | [.[0], .[11]]] == [[3, false], ["If#4.then_branch#0", true]] and .arena == null'

# Without --node, every format names inputs and weights.
run 0 inspect net.onnxtxt --values
grep -q '^ *x1  *w  *float\[3,2,1,1\]  *weight, 24 bytes' out || fail "it does not list the weight"
grep -q '^ *captured  *flat  *float\[n,48\]$' out || fail "it does not list what the subgraphs read"
run_json 0 inspect net.onnxtxt
holds '.models[0].nodes[0] | .inputs == ["x", "w", ""] and .outputs == ["conv"] and .steps == null
       and .weights == [{"input": 1, "name": "w", "type": "tensor(float)", "shape": [3, 2, 1, 1], "bytes": 24}]'
holds '.models[0] | .nodes[3].weights[0].name == "target" and .nodes[4].captures == ["flat"] and .matches == null'
run 0 inspect net.onnxtxt --format dot
says 'n0 [label="Conv\nstem\nW: w = [1,2,3,4,5,0.5]\l"]'
run 0 inspect net.onnxtxt --format html
page_data
holds '.nodes[0][9] == [["X", "x", null], ["W", "w", "float[3,2,1,1] weight, 24 bytes: [1,2,3,4,5,0.5]"]]'

# A model with faults.
run 1 inspect "$EXAMPLES/broken.onnx" --node node_conv2d_2
says "  error     Conv needs 16 input channels"
says "  from      module block.second"
says "error: Gelu needs opset 20"
never_says "  error     Gelu"
model ring.onnxtxt 18 'g (float[2] x) => (float[2] a) { a = Add(b, ghost) b = Relu(a) }'
run 1 inspect ring.onnxtxt --node ghost --context 9
prints "value 'ghost'" "  ghost: ?" "  nothing defines it" "  read by node 0 (Add), as B"
says "2 after  node 1 (Relu)"
run 1 inspect ring.onnxtxt --node a --format dot
says 'B: ghost (undefined)\l", fillcolor="#ffd6d6"'

# Mistakes.
run 2 inspect net.onnxtxt --node flaten
says "no node or value is named 'flaten'; did you mean 'flatten' or 'flat'?"
[ ! -s out ] || fail "it prints a report"
run 2 inspect "$EXAMPLES/broken.onnx" --node second --report report.json
says "did you mean 'block.second.bias' or 'block.second.weight'?"
absent report.json
run 2 inspect net.onnxtxt --node Reshape
says "'flatten'"
run 2 inspect net.onnxtxt --node '#7'
says "inspect --values lists the values"
run 2 inspect net.onnxtxt --node ''
says "its value is empty"
run 2 inspect net.onnxtxt --context 1
says "--context needs --node"
run 2 inspect net.onnxtxt --node stem --context -1
says "write a whole number"

# Names stay text.
name=$(printf 'a\033[31m</script>&')
model odd.onnxtxt 18 "g (float[2] x) => (float[2] y) <float[2] \"$name\" = {1, 2}> { y = Add(x, \"$name\") }"
for format in text json dot html; do
    run 0 inspect odd.onnxtxt --node "$name" --context 1 --format $format
    never_says "$(printf '\033')"
    says "[31m"
done
never_says "[31m</script>"

# Long lists fold. The repeated name is an error.
model wide.onnxtxt 18 "g (float[2] x) => (float[?] y) {
    $(awk 'BEGIN { for (i = 0; i < 300; i++) print "[same] v" i " = Relu(x)" }')
    y = Concat<axis = 0>($(awk 'BEGIN { for (i = 0; i < 300; i++) printf "%sv%d", i ? ", " : "", i }')) }"
run 1 inspect wide.onnxtxt --node x --context 1
says "and 288 more (--values lists all)"
says "and 200 more (--values lists all)"
run 1 inspect wide.onnxtxt --node x --values
[ "$(grep -c 'read by' out)" = 300 ] || fail "it does not list every reader"
run 1 inspect wide.onnxtxt --node same
says "300 places are named 'same'; these are the first 8"
run 1 inspect wide.onnxtxt --node x --format dot
says "The nearest 200 of 300 nodes"
says '"100 readers"'
run 1 inspect wide.onnxtxt --node y --context 0 --format dot
says '"288 more inputs"'
