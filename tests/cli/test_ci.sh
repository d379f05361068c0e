mkdir -p models/old models/.hidden empty
cp "$EXAMPLES/classifier.onnx" "$EXAMPLES/encoder.onnx" models
cp "$EXAMPLES/broken.onnx" models/old
cp "$EXAMPLES/broken.onnx" models/.hidden
ln -s .. models/loop

run_json 1 check models
holds '[.models[].path] == ["models/classifier.onnx", "models/encoder.onnx", "models/old/broken.onnx"]'
run 2 check empty
says "holds no .onnx"

run 1 check models --quiet
never_says "encoder.onnx"
says "3 models: 2 ok, 1 failed"
run 0 check models/*.onnx -q
[ ! -s out ] || fail "--quiet printed something"
run 0 check models/encoder.onnx --strict
echo '<ir_version: 8, opset_import: ["": 18]> g (float x, float mask) => (float y) { y = Relu(x) }' >warned.onnxtxt
run 1 check warned.onnxtxt --strict
run 0 check warned.onnxtxt --strict --ignore lint/unused-input
run_json 1 check models --select shape/,type --ignore type/mismatch
holds '[.models[].findings[].rule] == ["shape/mismatch"]'
run 0 check models --select graph
run 2 check models --ignore shap
says "did you mean shape?"
run 2 check models --ignore broadcast
says "shape/broadcast or target/broadcast?"
run 0 check models --ignore "shape, type, operator"
# What was not read never passes, and no error is ignored in what is rewritten.
echo text >text.onnx
run 1 check text.onnx --ignore file
run 1 annotate models/old/broken.onnx --select graph -o out.onnx

# The nearest configuration holds for each model.
printf '{"config_version": 1, "targets": ["onnxruntime-1.20"], "format": "json", "exclude": ["old/"]}' >models/onnxvet.json
run 1 check models
holds '[.models[].ok] == [true, false]'
run 0 check models --target onnxruntime-1.26
run 0 check models/encoder.onnx --no-config
printf '{"config_version": 1, "ignore": ["shape", "type", "operator"]}' >models/old/onnxvet.json
run 0 check models/old/broken.onnx
# It is found however the path is spelt, and a folder that the path only passes through has no say.
for path in ./models/old/broken.onnx models//old/./broken.onnx models/old/../old/broken.onnx "$PWD/models/old/broken.onnx"; do
    run 0 check "$path"
done
run 1 check models/old/../.hidden/broken.onnx
holds 'any(.models[].findings[]; .rule == "shape/mismatch")'
run 0 check "$EXAMPLES/broken.onnx" --config models/old/onnxvet.json
printf '{"config_version": 1, "stirct": true}' >models/onnxvet.json
run 2 check models
says 'models/onnxvet.json: there is no key "stirct"; did you mean "strict"?'
rm models/old/onnxvet.json
for pattern in ./old /old '**/old' 'old\\broken.onnx'; do
    printf '{"config_version": 1, "exclude": ["%s"]}' "$pattern" >models/onnxvet.json
    run 0 check models
done
# A neighbour whose name starts like the configuration's folder lies outside it.
mkdir models2
cp "$EXAMPLES/broken.onnx" models2
printf '{"config_version": 1, "exclude": ["2/*"]}' >models/onnxvet.json
run 1 check models2 --config models/onnxvet.json
rm -r models/onnxvet.json models2

run 1 check models warned.onnxtxt --format github
says "::notice file=models/encoder.onnx,title=onnxvet model/ir-too-old::"
says "::warning file=warned.onnxtxt,title=onnxvet lint/unused-input::"
says "%0Aat node 1 'node_gelu' (Gelu)"
run 1 check models --format junit
says '<testsuite name="models/old/broken.onnx" tests="3" failures="3"'
run 1 check "$PWD/models" --format sarif
holds '.runs[0] | .tool.driver.rules[.results[1].ruleIndex].id == .results[1].ruleId
       and .results[1].locations[0].physicalLocation.artifactLocation.uri == "models/old/broken.onnx"
       and ([.results[].partialFingerprints.primaryLocationLineHash] | unique | length) == 4'

# Paths start from the workspace, and a link keeps its own.
mkdir -p repository/cache repository/app/nets
cp "$EXAMPLES/broken.onnx" repository/cache/0a1b
ln -s ../../cache/0a1b repository/app/nets/linked.onnx
ln -s ../../models/old repository/app/mounted
ln -s repository checkout
# named FOLDER MODEL PATH
named() (
    cd "$1"
    run 1 check "$2" --format github
    says "::error file=$3,"
    run 1 check "$2" --format sarif
    holds ".runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri | ltrimstr(\"file://\") == \"$3\""
)
named repository/app ./nets//linked.onnx nets/linked.onnx
export GITHUB_WORKSPACE="$PWD/checkout/"
named repository/app nets/linked.onnx app/nets/linked.onnx
named repository/cache ../app/nets app/nets/linked.onnx
named . "$PWD/checkout/app/nets/linked.onnx" app/nets/linked.onnx
named checkout app/mounted/broken.onnx app/mounted/broken.onnx
named models old/broken.onnx "$(pwd -P)/models/old/broken.onnx"
unset GITHUB_WORKSPACE

# The GitHub Action's own step.
cp models/classifier.onnx "a model.onnx"
status=0
INPUT_PATHS="a model.onnx
models/encoder.onnx
" INPUT_TARGETS=onnxruntime-1.20 INPUT_STRICT=false INPUT_ARGS="--ignore model" "$ROOT/scripts/action" >out 2>err || status=$?
[ $status = 1 ] || fail "the action exits with $status"
says "2 models: 1 ok, 1 failed; 1 error"
! INPUT_PATHS=models/encoder.onnx INPUT_TARGETS='' INPUT_STRICT=yes INPUT_ARGS='' "$ROOT/scripts/action" >out 2>err ||
    fail "the action ignores a misspelt input"
says "must be true or false"
onnxvet check models/old --report known.json >out || true
INPUT_PATHS=models/old INPUT_TARGETS='' INPUT_STRICT='' INPUT_ARGS='' INPUT_BASELINE=known.json "$ROOT/scripts/action" >out 2>err ||
    fail "the action ignores its baseline"

# Its step that compares, on a repository of this test's own. A source archive can be tested without git.
command -v git >/dev/null || exit 0
export GIT_CONFIG_GLOBAL="$PWD/gitconfig" GIT_CONFIG_NOSYSTEM=1 GITHUB_STEP_SUMMARY="$PWD/summary"
printf '[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n' >gitconfig
# compared STATUS FOLDER VARIABLE=VALUE...
compared() {
    wanted=$1 folder=$2 status=0 last="(the action) $*"
    shift 2
    : >summary
    (cd "$folder" && env INPUT_COMPARE=true INPUT_PATHS=nets "$@" "$ROOT/scripts/action-compare") >out 2>err || status=$?
    [ $status = "$wanted" ] || fail "exit status $status, not $wanted"
}
# sized FILE SIZE
sized() {
    model "origin/$1" 18 "g (float[$2] x) => (float[$2] y) { y = Relu(x) }"
}
commit() {
    git -C origin add -A
    git -C origin commit -qm "$1"
    git -C origin rev-parse HEAD
}
odd='nets/-a $(touch injected) [*],
::error::é.onnxtxt'
git init -q origin
mkdir -p origin/nets/external origin/nets/skipped origin/store
echo '{"config_version": 1, "exclude": ["skipped"]}' >origin/nets/onnxvet.json
for name in nets/narrowed.onnxtxt nets/moved-on.onnxtxt nets/skipped/a.onnxtxt store/target.onnxtxt "$odd"; do
    sized "$name" n
done
ln -s ../store/target.onnxtxt origin/nets/linked.onnxtxt
model origin/nets/deleted.onnxtxt 9 'gone (int64[7,7] left, int64[7,7] right) => (bool[7,7] same) { same = Equal(left, right) }'
echo text >origin/nets/mended.onnxtxt
cp "$EXAMPLES/broken.onnx" origin/nets/untouched.onnx
cp "$EXAMPLES/classifier.onnx" origin/nets/before.onnx
run 0 convert "$EXAMPLES/encoder.onnx" --external-data -o origin/nets/external/encoder.onnx
start=$(commit start)

git -C origin checkout -qb change
for name in nets/narrowed.onnxtxt nets/skipped/a.onnxtxt store/target.onnxtxt "$odd"; do
    sized "$name" 1
done
cp "$EXAMPLES/encoder.onnx" origin/nets/added.onnx
sized nets/mended.onnxtxt 1,2,3
rm origin/nets/deleted.onnxtxt
mv origin/nets/before.onnx origin/nets/after.onnx
printf '\0' >>origin/nets/external/encoder.onnx.data
head=$(commit change)
git -C origin checkout -q main
sized nets/moved-on.onnxtxt 4
commit "the base moves on" >/dev/null
git -C origin checkout -qb merged
git -C origin merge -q --no-edit change

# As a pull request is checked out: its merge alone, while the event names an older base.
git clone -q --depth 1 --branch merged "file://$PWD/origin" shallow
compared 1 shallow EVENT_BASE="$start" EVENT_HEAD="$head"
says "::error file=nets/narrowed.onnxtxt,title=onnxvet compare/input::"
says "::error file=nets/linked.onnxtxt,"
says '::error file=nets/-a $(touch injected) [*]%2C'
says "nets/added.onnx is new"
says "nets/after.onnx was nets/before.onnx"
says "nets/deleted.onnxtxt is deleted"
says "nets/mended.onnxtxt is not compared"
for name in untouched skipped moved-on tensor/external; do
    never_says $name
done
! grep -q '^::error::' out || fail "a file's name became a command"
absent shallow/injected
for name in narrowed.onnxtxt external/encoder.onnx added.onnx; do
    grep -qF $name summary || fail "the summary lacks $name"
done
[ -z "$(git -C shallow status --porcelain)" ] || fail "the checkout has changed"
compared 0 . INPUT_PATHS=shallow/nets/external EVENT_BASE="$start" EVENT_HEAD="$head"
says "2 models: 2 ok"

# With the branch's own history, what the base has gained since is left out.
git clone -q --branch change "file://$PWD/origin" whole
compared 1 whole INPUT_BASE=main
never_says moved-on
compared 0 whole INPUT_BASE=main INPUT_COMPARE_ARGS="--ignore compare/input,compare/output"
compared 0 whole INPUT_BASE=HEAD
says "No model of"
compared 0 whole
says "this event is no pull request"
compared 0 whole INPUT_BASE=0000000000000000000000000000000000000000
says "the branch is new"
compared 0 whole INPUT_COMPARE=false EVENT_BASE="$start"
[ ! -s out ] || fail "it compared unasked"
compared 2 whole INPUT_COMPARE=yes
compared 2 whole INPUT_COMPARE=false INPUT_MAX_GROWTH=5
compared 2 whole INPUT_BASE=main INPUT_MAX_GROWTH='$(touch injected)'
compared 2 whole INPUT_BASE='--upload-pack=touch injected'
says "Cannot fetch the base"
absent whole/injected

# Warnings of the comparison, a target, and a model that leaves the folder.
two_outputs() {
    model origin/nets/two.onnxtxt 21 "g (float[n] x) => (float[n] $1, float[n] $2) { y = Relu(x)  z = Neg(x) }"
}
two_outputs y z
ordered=$(commit ordered)
two_outputs z y
mv origin/nets/untouched.onnx origin/store
commit reordered >/dev/null
compared 0 origin EVENT_BASE="$ordered"
says "nets/untouched.onnx is not compared: it became store/untouched.onnx"
compared 1 origin EVENT_BASE="$ordered" INPUT_STRICT=true
compared 1 origin EVENT_BASE="$ordered" INPUT_COMPARE_ARGS="--target onnxruntime-1.15"

# A model grows. The base has it in Git LFS, if that is installed.
if git lfs install --skip-repo >/dev/null 2>&1; then
    (cd origin && git lfs track 'nets/grown.onnx' >/dev/null)
fi
cp "$EXAMPLES/classifier.onnx" origin/nets/grown.onnx
small=$(commit small)
run 0 annotate "$EXAMPLES/classifier.onnx" -o origin/nets/grown.onnx
commit large >/dev/null
git clone -q --depth 1 "file://$PWD/origin" grown 2>err
compared 0 grown EVENT_BASE="$small"
never_says "not compared"
compared 1 grown EVENT_BASE="$small" INPUT_MAX_GROWTH=0
says "compare/growth"
# A pointer that cannot be followed must not pass for a base that was broken.
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%064d\nsize 9\n' 1 >origin/nets/lost.onnx
lost=$(commit lost)
cp "$EXAMPLES/classifier.onnx" origin/nets/lost.onnx
commit found >/dev/null
git clone -q --depth 1 "file://$PWD/origin" found 2>err
compared 2 found EVENT_BASE="$lost"
says "Cannot fetch the base's nets/lost.onnx from Git LFS"
