# net FILE NODES: with two inputs that cannot be added, and one that can be added to the first.
net() {
    model "$1" 18 "g (float[2,3] a, float[2] b, float[3] c) => (float[2,3] y) { $2 y = Sum(s, t) }"
}
mkdir -p models/a models/b ci
net models/a/net.onnxtxt 's = Add(a, b) t = Mul(a, c)'
run 1 check models --report known.json

# A new export, with a node before the fault.
net models/a/net.onnxtxt 'r = Relu(a) t = Mul(r, c) s = Add(a, b)'
run 0 check models --baseline known.json
says "models/a/net.onnxtxt: ok, no new findings"
says "baseline: 1 finding is known, and 0 are gone"
never_says "broadcast"
run 0 check models --baseline known.json --quiet
[ ! -s out ] || fail "--quiet printed something"
run 0 check models --baseline - <known.json
run_json 0 check models --baseline known.json
holds '.ok and (.models[0] | .ok and .findings[0].known and .baseline == {"known": 1, "gone": 0})'

# A second fault of the known kind is new, in every format.
net models/a/net.onnxtxt 's = Add(a, b) t = Add(a, b)'
run 1 check models --baseline known.json
says "at node 1 (Add)"
never_says "at node 0 (Add)"
says "failed, 1 new error"
run 1 check models --baseline known.json --format github
[ "$(grep -c '^::error' out)" = 1 ] || fail "the known error is an annotation"
says "baseline: 1 finding is known"
run 1 check models --baseline known.json --format junit
says 'failures="1"'
never_says "node 0"
says "baseline: 1 finding is known"
run 1 check models --baseline known.json --format sarif --quiet
holds '[.runs[0].results[] | select(.level == "error").baselineState] == ["unchanged", "new"]'
run 1 check models --format sarif
never_says baselineState

net models/a/net.onnxtxt 's = Add(a, c) t = Relu(b) u = Relu(a)'
sed -i 's/Sum(s, t)/Sum(s, u)/' models/a/net.onnxtxt
run 0 check models --baseline known.json
says "baseline: 0 findings are known, and 1 is gone"

# The report can start a baseline and refresh it. No other output may take its place.
net models/a/net.onnxtxt 's = Add(a, b) t = Mul(a, c)'
run 1 check models --baseline ci/known.json --report ./ci/known.json
run 0 check models --baseline ci/known.json --report ./ci/known.json
run 0 check models --baseline ci/known.json
run 2 check models --baseline known.json --annotate known.json
says "would overwrite known.json, the baseline"

# No error is excused in a model that is to be written, nor in a file that was not read.
run 1 check models --baseline known.json --annotate annotated.onnx
says "with --annotate, the baseline covers no error"
absent annotated.onnx
model warned.onnxtxt 18 'g (float x, float mask) => (float y) { y = Relu(x) }'
run 1 check warned.onnxtxt --strict --report warned.json
run 0 check warned.onnxtxt --strict --baseline warned.json --annotate annotated.onnx
[ -s annotated.onnx ] || fail "a known warning stopped --annotate"
model grown.onnxtxt 18 'g (float x, float mask, float more) => (float y) { y = Relu(x) }'
jq '.models[0].path = "grown.onnxtxt"' warned.json >grown.json
run 1 check grown.onnxtxt --strict --baseline grown.json
says "the baseline has only 1 of these 2"
echo text >text.onnx
run 1 check text.onnx --report text.json
run 1 check text.onnx --baseline text.json

# However a path is spelt, and from wherever, it is the same model; another of the same name is not.
cp models/a/net.onnxtxt models/b
for path in ./models/a/net.onnxtxt models//b/../a/net.onnxtxt "$PWD/models/a/net.onnxtxt"; do
    run 0 check "$path" --baseline known.json
done
(cd models/a && run 0 check net.onnxtxt --baseline ../../ci/known.json)
(cd models/b && run 1 check net.onnxtxt --baseline ../../ci/known.json)
for path in "$PWD/models/a/net.onnxtxt" '.\models\a\net.onnxtxt' 'C:\work\repo\models\a\net.onnxtxt' \
    /home/runner/work/repo/models/a/net.onnxtxt a/net.onnxtxt; do
    jq --arg path "$path" '.models[0].path = $path' known.json >moved.json
    run 0 check models/a --baseline moved.json
    run 1 check models/b --baseline moved.json
    says "the baseline has no model of this path"
done

# The configuration can name it, from its own folder.
echo '{"config_version": 1, "baseline": "../../ci/known.json"}' >models/a/onnxvet.json
run 0 check models/a
run 1 check models/a --baseline /dev/null
run 1 inspect models/a/net.onnxtxt
run 1 convert models/a/net.onnxtxt --opset 17 -o converted.onnx

# Past the 1,000 findings that a report lists, none is lost and none is taken on trust.
many() {
    model many.onnxtxt 18 "g (float[3] a, float[2] b) => (float[3] y) {
        $(seq "$1" | sed 's/.*/s& = Add(a, b)/') $2 y = Relu(a) }"
}
many 1200 ''
run 1 check many.onnxtxt --ignore lint --report many.json
run 1 check many.onnxtxt --ignore lint --baseline many.json --report many.json
says "200 new errors"
says "the baseline omits 200 findings of this model"
run 0 check many.onnxtxt --ignore lint --baseline many.json
many 1200 'm = Mul(a, b)'
run 1 check many.onnxtxt --ignore lint --baseline many.json
says "Mul cannot broadcast"
says "failed, 1 new error"

refused() {
    run 2 check warned.onnxtxt --baseline "$1"
    says "$2"
}
refused absent.json "absent.json: cannot read it: No such file"
refused "$EXAMPLES/broken.onnx" "a baseline is the JSON report"
refused models/a/onnxvet.json "this is a configuration file"
onnxvet check warned.onnxtxt >wrong.json
refused wrong.json "this is not valid JSON"
onnxvet check warned.onnxtxt --format sarif >wrong.json
refused wrong.json "this is SARIF"
onnxvet explain --format json >wrong.json
refused wrong.json "this report is of no model"
edited() {
    jq "$1" warned.json >wrong.json
    refused wrong.json "$2"
}
edited '.models' "this is no report"
edited '.report_version = 2' "update it"
edited '.models[0].findings[0].severity = "fatal"' 'models[0].findings[0].severity: there is no severity "fatal"'
edited 'del(.models[0].findings)' 'the key "findings" is missing'
run 2 check warned.onnxtxt --config warned.json
says "this is a report, for --baseline"

# What a later release may add does no harm.
jq '.more = 1 | .models[0].findings += [{rule: "new/rule", severity: "note", message: "", more: []}]' warned.json >later.json
run 0 check warned.onnxtxt --strict --baseline later.json
says "1 finding is known, and 1 is gone"

# The limit of its size, from both sides.
{ cat warned.json && yes '' | head -c $((64 * 1024 * 1024 - $(wc -c <warned.json))); } >large.json
run 0 check warned.onnxtxt --strict --baseline large.json
echo >>large.json
refused large.json "it is larger than 64"

# Each of many bad weights is known on its own, and what a run ignores is not gone.
spoiled() {
    model spoiled.onnxtxt 18 "g (float[2] x) => (float[2] y) <$(seq -s, -f 'float[2] "layers.%g.w" = {1, nan}' "$1" "$2")> {
        y = Sum(x, $(seq -s, -f '"layers.%g.w"' "$1" "$2")) }"
}
spoiled 1 20
run 1 check --no-config --weights spoiled.onnxtxt --report spoiled.json
run 0 check --no-config --weights spoiled.onnxtxt --baseline spoiled.json --ignore weight
says "0 are gone"
spoiled 2 20
run 0 check --no-config --weights spoiled.onnxtxt --baseline spoiled.json
says "1 is gone"
spoiled 2 21
run 1 check --no-config --weights spoiled.onnxtxt --baseline spoiled.json
says "layers.21.w"
