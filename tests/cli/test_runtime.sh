# Finding ONNX Runtime, and outliving it. test_verify.sh has what needs the real one.
unset ONNXVET_RUNTIME VIRTUAL_ENV CONDA_PREFIX
mkdir scratch
export TMPDIR=$PWD/scratch
library() {
    ${CC:-cc} -shared -fPIC -nostdlib -I"$ROOT" "$@" "$ROOT/tests/cli/data/failing_runtime.c"
}
library -o crashes.so
library -DHANGS -o hangs.so
library -DIS_OLD -o old.so
model relu.onnxtxt 18 'g (float[n] x) => (float[n] y) { y = Relu(x) }'
compare() {
    wanted=$1
    shift
    run "$wanted" compare relu.onnxtxt relu.onnxtxt "$@"
}

run_json 1 convert relu.onnxtxt --opset 17 --verify --runtime crashes.so -o new.onnx --report report.json
holds '.models[0] | .run.result == "not verified" and .findings[0].rule == "compare/unverified"'
says 'ONNX Runtime 0.1 cannot load the original: it crashed'
absent new.onnx
conforms report report.json

compare 1 --run --runtime hangs.so --timeout 1 --ignore compare
says 'it gave no answer within 1 second'
says '--timeout'
[ -z "$(ls scratch)" ] || fail "a temporary folder was left behind"

# Not even killing it leaves the copy of the model behind.
onnxvet compare relu.onnxtxt relu.onnxtxt --run --runtime hangs.so >out 2>err &
wait_until() {
    for _ in $(seq 600); do
        if eval "$1"; then return; fi
        sleep 0.05
    done
    fail "it never came true: $1"
}
wait_until 'ls scratch/*/model.onnx >/dev/null 2>&1'
kill -KILL $!
wait $! 2>/dev/null || true
wait_until '[ -z "$(ls scratch)" ]'

TMPDIR=$PWD/nowhere compare 1 --run --runtime crashes.so
says 'no temporary folder can be made'
export TMPDIR=$PWD/scratch

compare 2 --run --runtime old.so
says 'it is release 0.1, and 1.15 or later is needed'
compare 2 --run --runtime relu.onnxtxt
says "cannot load it as ONNX Runtime's library"
export ONNXVET_RUNTIME=missing.so
compare 2 --run
says 'ONNXVET_RUNTIME missing.so'
compare 1 --run --runtime crashes.so
compare 0
unset ONNXVET_RUNTIME

package='my [env]/lib/python3.12/site-packages/onnxruntime/capi'
mkdir -p "$package"
cp crashes.so "$package/libonnxruntime.so.0.1"
export VIRTUAL_ENV="$PWD/my [env]"
compare 1 --run
says 'ONNX Runtime 0.1'

# It is also found in the Python that an environment was made from. The PATH and HOME must lead to no other.
mkdir -p 'my [env]/bin' derived/bin
install /dev/null 'my [env]/bin/python3'
ln -s "$VIRTUAL_ENV/bin/python3" derived/bin/python3
(
    export VIRTUAL_ENV="$PWD/derived" PATH="$PWD/derived/bin:$PATH" HOME="$PWD"
    compare 1 --run
    says 'ONNX Runtime 0.1'
)
unset VIRTUAL_ENV

# Mistakes in the options show before any runtime is sought.
refused() {
    message=$1
    shift
    compare 2 "$@"
    says "$message"
}
refused '--tolerance needs --run' --tolerance 0.1
refused '--input needs --run' --input x=x.npy
refused 'write a share' --run --tolerance -1
refused 'write a share' --run --tolerance nan
refused 'write a whole number from 1' --run --timeout 0
refused 'write NAME=FILE' --run --input x.npy
refused 'cannot read x.npy' --run --input x=x.npy
refused 'relu.onnxtxt is neither a .npy file' --run --input x=relu.onnxtxt
run 2 convert relu.onnxtxt --input x -o new.onnx --opset 17
says 'to cut the model, write --inputs'

printf '\010\002\020\002\112\002\005\006' >two=bytes.pb
printf '\010\001\010\001\020\002\112\001\005' >square.pb
refused "names 'x' twice" --run --input x=square.pb --input x=square.pb
refused "would overwrite square.pb" --run --input x=square.pb --report square.pb
refused "no input is named 'z'" --run --runtime crashes.so --input z=two=bytes.pb
refused "holds uint8[1,1], but 'x' is float[n]" --run --runtime crashes.so --input x=square.pb
