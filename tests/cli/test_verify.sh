# compare --run and convert --verify, in the real runtime.
has_runtime || skip "it needs ONNX Runtime; set ONNXVET_RUNTIME"
graph() {
    printf '<ir_version: 8, opset_import: ["": 17, "ai.onnx.ml": 3, "v": 1]> g %s\n' "$2" >"$1.onnxtxt"
}
# pair STATUS OLD NEW [OPTION]...
pair() {
    graph old "$2"
    graph new "$3"
    wanted=$1
    shift 3
    run_json "$wanted" compare old.onnxtxt new.onnxtxt --run "$@"
}
# finds RULE NODE
finds() {
    holds "[.models[-1].findings[] | select(.rule | startswith(\"compare/\") and . != \"compare/untried\") | [.rule, .location.node_index]] == [[\"compare/$1\", $2]]"
}
rows='(float[n,4] x) => (float[n,4] y)'

run 0 convert "$EXAMPLES/encoder.onnx" --opset 13 -o plain.onnx
run_json 0 convert "$EXAMPLES/encoder.onnx" --opset 13 --verify -o verified.onnx
cmp plain.onnx verified.onnx
holds '.models[0].run | .result == "same" and .precision == "float" and .sizes == [{batch: 2, sequence: 7}, {batch: 1, sequence: 12}]'
run 0 convert "$EXAMPLES/encoder.onnx" --precision float16 --convert-io --external-data --verify -o half.onnx --format markdown
says 'the same within 0.02 (float16)'
says '| hidden |'
run_json 1 compare "$EXAMPLES/encoder.onnx" half.onnx --run --tolerance 0.001% --ignore compare/output
holds '.models[1].findings[0] | .location.op_type == "Gather" and (.location.source | test("make_examples.py"))'
says '--keep-precision node_embedding'
run 0 convert - --outputs relu --opset 11 --verify -o cut.onnx <"$EXAMPLES/classifier.onnx"
says '  relu '

# The input is run as its repair leaves it.
graph unsorted "$rows { y = Relu(t) t = Neg(x) }"
run 0 convert unsorted.onnxtxt --fix --opset 13 --verify -o sorted.onnx
graph stale '(float[n,4] x) => (float[n,5] y) { y = Relu(x) }'
run 0 convert stale.onnxtxt --refresh-shapes --verify -o fresh.onnx

# Where the models part, and why.
pair 1 "$rows { a = Neg(x) b = Tanh(a) y = Abs(b) }" "$rows { a = Neg(x) b = Sigmoid(a) y = Abs(b) }"
finds differs 1
says 'the old model computes this value with Tanh'
scaled() {
    echo "$rows <float w = {$1}> { a = Neg(x) b = Mul(a, w) y = Abs(b) }"
}
pair 1 "$(scaled 2)" "$(scaled 2.5)"
finds differs 1
holds '.models[1].run.outputs[0].relative_error | . > 0.2499 and . < 0.2501'
says "its constant 'w' has other elements"
pair 0 "$(scaled 2)" "$(scaled 2.5)" --tolerance 0.3
pair 1 "$(scaled 2)" "$(scaled nan)"
finds differs 1
says 'turns NaN or infinite'
# A difference that never arrives is not the cause.
pair 1 "$rows { a = Neg(x) s = Shape(a) b = Tanh(x) y = Reshape(b, s) }" "$rows { a = Abs(x) s = Shape(a) b = Sin(x) y = Reshape(b, s) }"
finds differs 2
pair 1 '(float[n] x) => (int64[1,m] y) { r = Relu(x) y = NonZero(r) }' '(float[n] x) => (int64[1,m] y) { r = Abs(x) y = NonZero(r) }'
finds differs 0
says 'in place of'

# Float16 overflows as it would on a GPU.
graph wide '(float[n,2] x) => (float[n,2] y) <float[2,2] w = {900, 900, -900, 900}> { h = MatMul(x, w) [again] k = MatMul(h, w) y = Softsign(k) }'
run_json 1 convert wide.onnxtxt --precision float16 --verify -o narrow.onnx
holds '.models[0].findings[-1] | .rule == "compare/differs" and .location.node_name == "again"'
absent narrow.onnx
run 0 convert wide.onnxtxt --precision float16 --keep-precision again --verify -o narrow.onnx

# A near tie is no difference, and another way to choose is.
ranked() {
    echo "(float[1] x) => (int64[1] y, float[1] z) <float[2] w = {$1}, float[2] t = {5, 9}> { s = Add(x, w) $2 z = Gather(t, y) }"
}
branched() {
    echo "y = If(c) <then_branch = a () => (int64[1] p) { p = $1(s) }, else_branch = b () => (int64[1] q) { q = $1(s) }>"
}
always='c = Constant<value = bool {1}>()'
pair 0 "$(ranked '100, 100.001' 'y = ArgMax(s)')" "$(ranked '100.001, 100' 'y = ArgMax(s)')"
finds tie 1
pair 0 "$(ranked '100, 100.001' "$always $(branched ArgMax)")" "$(ranked '100.001, 100' "$always $(branched ArgMax)")"
finds tie 2
pair 1 "$(ranked '100, 101' 'y = ArgMax(s)')" "$(ranked '101, 100' 'y = ArgMax(s)')"
finds differs 0
pair 1 "$(ranked '100, 100.001' 'y = ArgMax(s)')" "$(ranked '100, 100.001' 'y = ArgMin(s)')"
finds differs 1
pair 1 "$(ranked '100, 101' "$always $(branched ArgMax)")" "$(ranked '100, 101' "$always $(branched ArgMin)")"
finds differs 2
pair 1 "$(ranked '1, 1' 'y = ArgMax(s)')" "$(ranked '1, 1' 'y = ArgMax<select_last_index = 1>(s)')"
finds differs 1

holds '.models[1].run.outputs[0].near_ties | not'
floored() {
    echo "(float[$1] x) => (float[$1] y) <float k = {$2}> { s = Add(x, k) y = Floor(s) }"
}
pair 0 "$(floored 999999 0)" "$(floored 999999 0.00001)"
finds tie 1
holds '.models[1].run.outputs[0].near_ties'
# Ties are few.
labelled() {
    echo "(float[99] x) => (int64[99] y) <float k = {$1}> { s = Add(x, k) y = Cast<to = 7>(s) }"
}
pair 1 "$(labelled 100000)" "$(labelled 100003)"
finds differs 1

# A name that means another value in the other model is not the cause.
pair 1 "$rows { a = Sin(x) b = Cos(x) s = Add(a, b) y = Neg(s) }" "$rows { b = Sin(x) a = Cos(x) s = Add(b, a) y = Abs(s) }"
finds differs 3

# Inputs reach both branches, a tree's thresholds, and the outputs beside one that needs positive numbers.
switched() {
    echo "(float[n] x, bool c) => (float[n] y) { y = If(c) <then_branch = a () => (float[n] p) { p = Neg(x) }, else_branch = b () => (float[n] q) { $1 }> }"
}
pair 1 "$(switched 'q = Relu(x)')" "$(switched 'q = Abs(x)')"
failing=$(switched 'k = Constant<value = int64[1] {9999}>() q = Gather(x, k)')
pair 0 "$failing" "$failing"
says "ran with only one value of 'c'"
threshold() {
    echo "(float[n,1] x) => (float[n,1] y) { s = ai.onnx.ml.Scaler<offset = [$1], scale = [1.0]>(x) y = Sign(s) }"
}
pair 1 "$(threshold 50000.0)" "$(threshold 70000.0)"
beside() {
    echo "(float[n] x) => (float[n] y, float[n] z) { y = Log(x) z = $1(x) }"
}
pair 1 "$(beside Relu)" "$(beside Abs)"
finds differs 1
pair 0 "$rows { y = Sub(x, x) }" "$rows { y = Sub(x, x) }"
says compare/untried
drawn() {
    echo "$rows { a = RandomNormalLike(x) b = RandomNormalLike(x) y = Sub(a, $1) }"
}
pair 1 "$(drawn a)" "$(drawn b)"

# NaN in both.
root="$rows { m = ReduceMean(x) d = Sub(x, m) s = Sqrt(d) y = Neg(s) }"
pair 0 "$root" "$root"
finds nan 2
says 'its operands are finite'
pair 0 "$rows { y = Sqrt(x) }" "$rows { y = Sqrt(x) }"
never_says compare/nan
pair 1 "$(scaled nan)" "$(scaled nan)"
holds '.models[1].run.result == "not verified"'
says "its operand 'w' holds NaN already"

# What shows nothing is not verified.
nothing='(float[n] x) => (int64[1,m] y) { z = Sub(x, x) y = NonZero(z) }'
pair 1 "$nothing" "$nothing"
says "the output 'y' is empty in both models"
pair 1 "$rows { y = v.Kernel(x) }" "$rows { y = Relu(x) }"
finds unverified null
says 'cannot load the old model'
picked() {
    echo "(int64[99] i) => (float[99] y) <float[$1] t = {$2}> { y = Gather(t, i) }"
}
pair 1 "$(picked 3 '1, 2, 3')" "$(picked 2 '1, 2')"
says 'cannot run the new model on random inputs'
never='(int64[n] i) => (float[n] y) <float[1] t = {1}, int64 k = {9}> { j = Add(i, k) y = Gather(t, j) }'
pair 1 "$never" "$never"
says 'give inputs on which it runs'

# Given inputs, in another type than the model's.
capped="(float[2] x) => (float[2] y) <float cap = {100}> { y = Min(x, cap) }"
printf '\010\002\020\002\112\002\005\377' >large.pb
pair 0 '(float[2] x) => (float[2] y) { y = Identity(x) }' "$capped"
pair 1 '(float[2] x) => (float[2] y) { y = Identity(x) }' "$capped" --input x=large.pb
holds '.models[1].run | .given_inputs == ["x"] and (.sizes | length) == 1 and .outputs[0].largest_error == 155'

# Random operators, strings, sequences and maps.
for same in "$rows { r = RandomNormalLike(x) s = Sqrt(x) y = Add(s, r) }" \
    '(seq(float[n]) x) => (seq(float[n]) y) { y = Identity(x) }' \
    '(map(string, float) x) => (float[1,2] y) { y = ai.onnx.ml.DictVectorizer<string_vocabulary = ["a", "b"]>(x) }' \
    '(float[n,2] x) => (seq(map(string, float)) y) { y = ai.onnx.ml.ZipMap<classlabels_strings = ["a", "b"]>(x) }'; do
    pair 0 "$same" "$same"
done
encoded() {
    echo "(string[n] x) => (string[n] y) { y = ai.onnx.ml.LabelEncoder<keys_strings = [\"a\"], values_strings = [\"$1\"]>(x) }"
}
pair 0 "$(encoded b)" "$(encoded b)"
pair 1 "$(encoded b)" "$(encoded c)"
says 'differs in 7 of 7 elements'

# Of many outputs, text shows the worst.
many() {
    echo "(float[2] x) => ($(seq -f 'float[2] y%g,' 11) float[2] z) { $(seq -f 'y%g = Neg(x)' 11) z = $1(x) }"
}
graph old "$(many Tanh)"
graph new "$(many Sin)"
run 1 compare old.onnxtxt new.onnxtxt --run
grep -A1 'largest error' out | grep -q '^  z .*differs$' || fail "the worst output is not first"
says '4 more'
