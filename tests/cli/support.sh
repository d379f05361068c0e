# What the command-line tests are written with.
EXAMPLES=$ROOT/examples
unset GITHUB_WORKSPACE
# A sanitizer's own exit status must differ from ours.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

fail() {
    echo "$0: after 'onnxvet ${last-}': $*" >&2
    head -c 3000 out err >&2 2>/dev/null
    exit 1
}

# run STATUS ARGUMENT...: leaves what onnxvet prints in the files `out` and `err`.
run() {
    wanted=$1
    shift
    last=$*
    status=0
    onnxvet "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "exit status $status, not $wanted"
}

says() {
    grep -aqF -- "$1" out err || fail "it does not say: $1"
}

never_says() {
    ! grep -aqF -- "$1" out err || fail "it says: $1"
}

# conforms SCHEMA FILE
conforms() {
    flaws=$(jq -r --slurpfile schema "$ROOT/schemas/$1.schema.json" -f "$ROOT/tests/cli/schema.jq" "$2") ||
        fail "$2 is not JSON"
    [ -z "$flaws" ] || fail "$2 breaks the $1 schema: $flaws"
}

# Runs with a JSON report, and holds that to its schema.
run_json() {
    run "$@" --format json
    conforms report out
}

# holds FILTER: about the JSON in `out`.
holds() {
    jq -e "$1" out >/dev/null || fail "this is false: $1"
}

# model FILE OPSET GRAPH
model() {
    printf '<ir_version: 10, opset_import: ["": %s]>\n%s\n' "$2" "$3" >"$1"
}

absent() {
    [ ! -e "$1" ] || fail "$1 exists"
    [ -z "$(find . -name '.onnxvet-*')" ] || fail "a draft was left behind"
}

# skip REASON
skip() {
    echo "skip  $0: $1"
    exit 77
}

has_runtime() {
    model probe.onnxtxt 13 'g (float[1] x) => (float[1] y) { y = Neg(x) }'
    onnxvet compare probe.onnxtxt probe.onnxtxt --run >/dev/null 2>&1 || [ $? != 2 ]
}
