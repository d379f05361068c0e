# The report, and --skip.
model m.onnxtxt 18 'g (float[n] x) => (float[n] y) <float[2] spare = {1, 2}> { d = Abs(x) a = Relu(x) y = Relu(a) }'
run 0 check m.onnxtxt
says "remove one of the two, as 'onnxvet convert --simplify' does"
run 0 convert m.onnxtxt --simplify -o out.onnx
says "simplified: nodes from 3 to 1, constants from 8 bytes to 0 bytes"
grep -q 'remove-dead  *2  *1  *8$' out || fail "it does not count what was dead"
run 0 convert out.onnx --simplify -o again.onnx
says "found nothing to simplify in 1 node"
cmp out.onnx again.onnx
run_json 0 convert m.onnxtxt --simplify --skip remove-repeats,merge-twins --skip fuse-gelu -o out.onnx
holds '.models[0].conversion.simplified | .before == {nodes: 3, constant_bytes: 8} and .after.nodes == 2 and
    (.patterns | map([.name, .count, .removed.nodes])) == [["remove-dead", 2, 1]]'
run 2 convert m.onnxtxt --simplify --skip fuse-glu -o none.onnx
says "did you mean fuse-gelu?"
run 2 convert m.onnxtxt --opset 17 --skip fuse-gelu -o none.onnx
says "--skip needs --simplify"
absent none.onnx

# The manual lists exactly the patterns that there are.
run 0 completions fish
sed -n "s/.*-l skip -x -a '\([^']*\)'.*/\1/p" out | tr ' ' '\n' | sort >known
sed -n '/^\.Sh PATTERNS/,/^\.El/s/^\.It Cm //p' "$ROOT/man/onnxvet.1" | sort | diff - known

# operators FILE: those of all graphs, in order.
operators() {
    run_json 0 inspect "$1"
    holds "[.models[0].nodes[].op_type] | join(\" \") == \"$2\""
}

# Fixed sizes fold, and a higher opset fuses. A target gets no operator that it lacks.
model sized.onnxtxt 18 'g (float[n] x) => (y) { s = Size(x) f = Cast<to=1>(s) y = Div(x, f) }'
run 0 convert sized.onnxtxt --simplify --dim n=4 -o out.onnx
operators out.onnx "Div"
model gelu.onnxtxt 20 'g (float[n] x) => (float[n] y) { y = Gelu(x) }'
run 0 convert gelu.onnxtxt --opset 18 --simplify -o spelled.onnx
operators spelled.onnx "Div Erf Add Mul Mul"
run 0 convert spelled.onnx --opset 20 --simplify -o out.onnx
operators out.onnx "Gelu"
echo '{"target_version": 1, "name": "npu", "forbidden_operators": ["Gelu"]}' >npu.json
run 0 convert gelu.onnxtxt --target npu.json --simplify -o out.onnx
operators out.onnx "Div Erf Add Mul Mul"

# IR version 3 stays, with the new constant among the inputs.
echo '<ir_version: 3, opset_import: ["": 8]>
g (float[2] x, float[2] k) => (float[2] y) <float[2] k = {1, 2}> { m = Neg(k) y = Mul(x, m) }' >old.onnxtxt
run_json 0 convert old.onnxtxt --simplify -o out.onnx
holds '.models[0].conversion.ir_version == 3'
operators out.onnx "Mul"

echo '<ir_version: 10, opset_import: ["": 18, "ai.onnx.preview.training": 1]>
g (float a) => (float d) { b = Identity(a) c = Neg(b) d = ai.onnx.preview.training.Gradient<xs = ["b"], y = "c">(b) }' \
    >named.onnxtxt
run 0 convert named.onnxtxt --simplify -o out.onnx
says "simplified nothing, as its Gradient nodes refer to values by name"

# A weight that changes stays external, in a data file of the output's own.
head -c 2048 /dev/zero | tr '\0' '@' >w.bin
model outside.onnxtxt 18 'g (float[n,16] x) => (float[n,32] y) <float[32,16] w = ["location": "w.bin"]>
    { t = Transpose(w) y = MatMul(x, t) }'
run 0 convert outside.onnxtxt --simplify -o out.onnx
says "needs its weights in out.onnx.data"
cmp w.bin out.onnx.data
operators out.onnx "MatMul"

# A list of sizes comes inside, as runtimes read it while they load the graph.
printf '\003\0\0\0\0\0\0\0\002\0\0\0\0\0\0\0' >s.bin
model list.onnxtxt 18 'g (float[6] x) => (y) <int64[1,2] s = ["location": "s.bin"]> { t = Squeeze(s) y = Reshape(x, t) }'
run 0 convert list.onnxtxt --simplify -o inside.onnx
never_says "needs its weights"

# Each round finds one more of these needless, and the rounds run out.
chain=$(seq 30 | awk '{ printf "v%d = Add(v%d, z) ", $1, $1 - 1 }')
model chain.onnxtxt 18 "g (float[2] v0) => (y) <float z = {0}> { $chain y = Exp(v30) }"
run 0 convert chain.onnxtxt --simplify -o out.onnx
says "met a limit on the work of one run"
