# Every command that the README and the manual show after "$ " is run. Those that run models need ONNX Runtime.
ln -s "$EXAMPLES" examples
cp "$EXAMPLES"/*.onnx .
runs=$(has_runtime && echo yes || true)
try() {
    last=${1#onnxvet }
    case $runs$1 in yes*) ;; *' --run'* | *' --verify'*) is_left_out=yes && return ;; esac
    is_left_out=
    status=0
    sh -c "$1" >out 2>err || status=$?
    [ $status = 0 ] || { [ $status = 1 ] && grep -q 'error' out; } || fail "exit status $status"
}

# groff takes a lone full stop or other delimiter for punctuation, and joins it to the word before.
! grep '^\.Dl .* [].,:;()?![]\( \|$\)' "$ROOT"/man/* || fail "an example needs \\& before a delimiter"
sed -n 's/\\&//g; s/^\.Dl \$ //p' "$ROOT/man/onnxvet.1" >commands
[ "$(wc -l <commands)" -gt 5 ] || fail "the manual has no examples"
while read -r command; do
    try "$command"
done <commands

# In Markdown, the lines after a command are lines that it prints, but for the release of the runtime.
any_runtime() {
    sed 's/in ONNX Runtime [0-9.]*//'
}
cat "$ROOT/README.md" "$ROOT"/docs/*.md | sed -n '/^```console/,/^```$/p' | grep -v '^```' >session
while IFS= read -r line; do
    case $line in
    '$ '*) try "${line#\$ }" ;;
    '' | ...) ;;
    *) [ -n "$is_left_out" ] || any_runtime <out | grep -qxF -- "$(printf '%s\n' "$line" | any_runtime)" ||
        fail "it does not print: $line" ;;
    esac
done <session

for page in config ops target; do
    sed -n '/^\.Sh EXAMPLES/,/^\.Ed/p' "$ROOT/man/onnxvet-$page.5" | grep -v '^\.' >$page.json
    conforms $page $page.json
done
run 0 ops GatedLinear --config config.json
run 0 targets --ops ops.json --target target.json
says npu

# The manual states every limit.
for number in $(sed -n 's/^ *MAX_[A-Z_]* = \([0-9]*\),.*/\1/p' "$ROOT/onnx/base/limits.h" | grep -v 2147483647); do
    sed -n '/^\.Sh CAVEATS/,$p' "$ROOT/man/onnxvet.1" | grep -qw "$number" || fail "onnxvet(1) lacks the limit $number"
done

run 0 completions bash
last="completions bash"
if command -v bash >/dev/null; then
    offered=$(bash -c '. ./out; COMP_WORDS=(onnxvet check --target onnxruntime-1.26); COMP_CWORD=3; _onnxvet; echo "${COMPREPLY[@]}"
        COMP_WORDS=(onnxvet con); COMP_CWORD=1; _onnxvet; echo "${COMPREPLY[@]}"')
    [ "$(echo $offered)" = "onnxruntime-1.26 convert" ] || fail "bash offers $offered"
fi
run 0 completions zsh
says '"*--opset[convert to this opset]:value:()"'
run 0 completions fish
says "-l format -x -a 'text json dot html'"
