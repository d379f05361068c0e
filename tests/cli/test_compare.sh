encoder=$EXAMPLES/encoder.onnx

# The same model, and a conversion of it.
run 0 compare "$encoder" "$encoder" --strict
says "no change in the inputs"
says "the weights' values were not compared"
never_says "model/ir-too-old"
run 0 convert "$encoder" --opset 13 -o older.onnx
run 0 compare older.onnx "$encoder"
says "Attention +1 (new)"
says "onnxruntime-1.15 to 1.22"
says "no longer loads it"
run_json 0 compare "$encoder" older.onnx
holds '.models | length == 2 and (.[0] | has("difference") | not)'
holds '.models[1].difference | .changed and .inputs == [] and .opsets == [{"name": "ai.onnx", "old": 23, "new": 13}]'
holds '.models[1].difference.macs == {"old": 245760, "new": 245760, "at": {"batch": 1, "sequence": 64}}'
holds '.models[1].difference.targets | any(.name == "onnxruntime-1.15" and .loads)'
run 1 compare older.onnx "$encoder" --target onnxruntime-1.20
says "Attention +1 (new)"
run 0 compare "$encoder" older.onnx --target onnxruntime-1.20
run 0 compare "$encoder" older.onnx --quiet
[ ! -s out ] || fail "--quiet prints something"

# A break, in every format, and the command that mends it.
run 0 convert "$encoder" --dim batch=1 -o single.onnx
run 1 compare "$encoder" single.onnx
says "single.onnx: error: input 'tokens' takes less: int64[batch,sequence] became int64[1,sequence] [compare/input]"
says "convert --shape 'tokens=batch,sequence'"
run 0 convert single.onnx --shape tokens=batch,sequence -o mended.onnx
run 0 compare "$encoder" mended.onnx
run 0 compare single.onnx "$encoder"
run 0 compare "$encoder" single.onnx --ignore compare/input
run_json 1 compare "$encoder" single.onnx
holds '.models[0].ok and [.models[1].findings[] | [.rule, .location.value]] == [["compare/input", "tokens"]]'
holds '.models[1].difference | .inputs[0].breaks and (.outputs[0].breaks | not)'
run 1 compare "$encoder" single.onnx --format github
says "::error file=single.onnx,title=onnxvet compare/input::"
run 1 compare "$encoder" single.onnx --format junit
says '<failure type="compare/input"'
run 1 compare "$encoder" single.onnx --format sarif
holds '[.runs[0].results[].ruleId] == ["compare/input"]'
run 1 compare "$encoder" single.onnx --format markdown
says '| input tokens | `int64[batch,sequence]` | `int64[1,sequence]` | breaks callers |'

# --dim says where to count, in either model's words, and excuses no break.
model rows.onnxtxt 18 'g (float[rows,4] x, float[4,4] w) => (float[rows,4] y) { y = MatMul(x, w) }'
model twice.onnxtxt 18 'g (float[n,4] x, float[4,4] w) => (float[n,4] y) { h = MatMul(x, w) y = MatMul(h, w) }'
for symbol in rows n; do
    run_json 0 compare rows.onnxtxt twice.onnxtxt --dim $symbol=10
    holds '.models[1].difference.macs == {"old": 160, "new": 320, "at": {"rows": 10}}'
done
run 2 compare rows.onnxtxt twice.onnxtxt --dim batch=1
says "'rows' and 'n'"
run 1 compare "$encoder" single.onnx --dim batch=1

run 1 compare rows.onnxtxt twice.onnxtxt --max-growth 99.9%
says "the multiply-adds grew from 16 to 32"
run 0 compare rows.onnxtxt twice.onnxtxt --max-growth 100
run 0 compare twice.onnxtxt rows.onnxtxt --max-growth 0
for limit in -1 ten 1e3 nan 1.2.3 10%% . ''; do
    run 2 compare rows.onnxtxt twice.onnxtxt --max-growth "$limit"
done
run 0 convert "$encoder" --external-data -o apart.onnx
run_json 0 compare apart.onnx "$encoder" --max-growth 5
holds ".models[1].difference.file_bytes.old > $(wc -c <apart.onnx)"

# Nothing is compared with a model that has errors.
run 1 compare "$EXAMPLES/broken.onnx" "$encoder"
says "broken.onnx: failed, 3 errors"
never_says "compare/"
run_json 1 compare "$encoder" "$EXAMPLES/broken.onnx"
holds '.models[1] | has("difference") | not'
run 2 compare missing.onnx "$encoder"
run 2 compare - -
run 1 compare - single.onnx <"$encoder"
says "compare/input"

# Only warnings that are new fail --strict.
model unused.onnxtxt 18 'g (float[n] x, float[n] spare) => (float[n] y) { y = Relu(x) }'
model used.onnxtxt 18 'g (float[n] x, float[n] spare) => (float[n] y) { y = Add(x, spare) }'
run 1 check unused.onnxtxt --strict
run 0 compare unused.onnxtxt used.onnxtxt --strict
run 0 compare unused.onnxtxt unused.onnxtxt --strict
says "left out: 1 finding like the old model's"
run 1 compare used.onnxtxt unused.onnxtxt --strict

# One configuration serves both models.
cp "$EXAMPLES/custom/gated.onnxtxt" copy.onnxtxt
run_json 0 compare copy.onnxtxt "$EXAMPLES/custom/gated.onnxtxt"
holds '.models[1].difference.changed | not'
run_json 0 compare "$EXAMPLES/custom/gated.onnxtxt" copy.onnxtxt
holds '.models[1].difference.changed | not'

# An error that is ignored does not keep a break from showing.
model faulty.onnxtxt 18 'g (float[1] x, float[n] spare) => (float[1] y) { y = Relu(x) z = NoSuchOperator(x) }'
run 1 compare unused.onnxtxt faulty.onnxtxt --ignore operator
says "compare/input"

# A hundred caches fit a screen.
caches() {
    printf '<ir_version: 10, opset_import: ["": 18]>\ng (%s) => (%s) { %s }\n' \
        "$(seq -s, -f "$1[batch,past] past%g" 100)" "$(seq -s, -f "$1[batch,past] present%g" 100)" \
        "$(seq -f %g 100 | sed 's/.*/present& = Relu(past&)/')"
}
caches float >caches.onnxtxt
caches float16 >halves.onnxtxt
run 1 compare caches.onnxtxt halves.onnxtxt
says "input past1 and 99 more"
[ "$(wc -l <out)" -le 40 ] || fail "it takes more than a screen"
run 1 compare caches.onnxtxt halves.onnxtxt --all
says "input past100"

# Markdown for the other commands.
run 1 check "$EXAMPLES/classifier.onnx" "$EXAMPLES/broken.onnx" --format markdown
says '**2 models: 1 ok, 1 failed; 3 errors**'
says '- **error** `operator/too-new`: Gelu needs opset 20'
[ "$(grep '^###' out | head -n 1 | grep -c broken)" = 1 ] || fail "what failed does not come first"
run 0 convert "$encoder" --opset 13 --simplify -o small.onnx --format markdown
says 'Wrote `small.onnx` for `ai.onnx` 13'
says '- Gelu x1: lowered to'
says '  simplified: nodes from'

# A model's strings stay text: outside code spans, nothing is left of them.
model marked.onnxtxt 18 'g (float[n] "<b>a|b</b> @team #12 [x](https://example.com) www.example.com GH-3 :tada: \\| `
# c") => (float[n] y) { y = Constant<value_floats = [1.0]>() }'
run 1 compare marked.onnxtxt rows.onnxtxt --format markdown --all
says '@team'
sed 's/`` [^`]*`[^`]* ``//g; s/`[^`]*`//g; s/^###//' out >bare
! grep '[<@#[]\|example\|GH-\|:tada' bare || fail "markup is left outside code spans"
[ "$(sed 's/\\|//g' out | grep '^| input' | tr -cd '|\n' | sort -u)" = '|||||' ] || fail "a pipe ends a cell"

# It stays within what a comment may hold.
model many.onnxtxt 18 "g (float[2] x) => (float[2] y) { y = Relu(x) $(seq -f 'v%g = NoSuchOperator(x)' 1000) }"
cp many.onnxtxt more.onnxtxt
run 1 check many.onnxtxt more.onnxtxt --all --format markdown
says "The rest does not fit a comment"
says "No room is left for 1 more model, of which 1 failed"
[ "$(wc -c <out)" -lt 65536 ] || fail "it is too long for a comment"

# What a baseline knows is left out.
run 1 check "$EXAMPLES/broken.onnx" --report known.json
run 0 check "$EXAMPLES/broken.onnx" --baseline known.json --format markdown
says "3 findings are known"
never_says "Gelu"

# A second warning in the same words is new.
pad='Pad<mode = "reflect">(x, p)'
model once.onnxtxt 18 "g (float[2] x) => (float[4] y) <int64[2] p = {2, 0}> { y = $pad }"
model again.onnxtxt 18 "g (float[2] x) => (float[4] y, float[4] z) <int64[2] p = {2, 0}> { y = $pad  z = $pad }"
run 0 compare once.onnxtxt once.onnxtxt --strict
run 1 compare once.onnxtxt again.onnxtxt --strict
# So is one more of those that are told together.
model one.onnxtxt 18 'g (float[n] x, float[n] a, float[n] b) => (float[n] y) { y = Add(x, b) }'
model both.onnxtxt 18 'g (float[n] x, float[n] a, float[n] b) => (float[n] y) { y = Relu(x) }'
run 1 compare one.onnxtxt both.onnxtxt --strict
run 0 compare both.onnxtxt one.onnxtxt --strict

# An axis that is untied from another has not been renamed, and a formula stays in one code span.
model tied.onnxtxt 18 'g (float["a + b"] x, float["a + b"] z) => (float[?] y) { y = Add(x, z) }'
model untied.onnxtxt 18 'g (float["a + b"] x, float[m] z) => (float[?] y) { y = Add(x, z) }'
run 0 compare tied.onnxtxt untied.onnxtxt --all --format markdown
never_says renamed
says 'dim("a + b")'
