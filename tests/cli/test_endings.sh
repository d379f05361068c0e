# However a run ends, an earlier file stays whole and no draft is left.
kept() {
    [ "$(cat out.onnx)" = earlier ] || fail "$1 took the earlier file"
    absent out.onnx.missing
}
mkdir source
dd if=/dev/null of=source/w.bin bs=1048576 seek=8192 2>/dev/null
model source/m.onnxtxt 18 'g (float x) => (float[2147483648] y) <float[2147483648] w = ["location": "w.bin"]> { y = Add(x, w) }'
echo earlier >out.onnx

# A job in the background starts with SIGINT ignored, and under nohup SIGHUP too, which env undoes where it can.
signals=TERM
interruptible=
if env --default-signal=INT,HUP true 2>/dev/null; then
    signals="TERM INT HUP"
    interruptible="env --default-signal=INT,HUP"
fi
for signal in $signals; do
    last="annotate, and SIG$signal"
    $interruptible onnxvet annotate source/m.onnxtxt -o out.onnx >out 2>err &
    until [ -n "$(find . -name '.onnxvet-*' -size +0)" ]; do
        kill -0 $! || fail "it ended before the signal"
    done
    kill -s "$signal" $!
    status=0
    wait $! 2>/dev/null || status=$?
    [ $status -gt 128 ] || fail "the exit status is $status"
    kept "SIG$signal"
    absent out.onnx.data
done

(ulimit -f 64 && run 2 annotate source/m.onnxtxt -o out.onnx)
says "cannot write out.onnx.data"
kept "a full disk"
if [ -w /dev/full ]; then
    run 2 annotate "$EXAMPLES/encoder.onnx" -o /dev/full
    says "No space left"
fi

last="ops, into a closed pipe"
{ onnxvet ops --format json --report report.json 2>err || echo $? >status; } | true
[ "$(cat status)" = 2 ] && [ ! -s err ] || fail "it does not end quietly with status 2"
absent report.json.missing

# A sanitizer cannot even start under a cap on its address space.
if (ulimit -v 100000 && onnxvet --version) >/dev/null 2>&1; then
    last="annotate, without the memory"
    status=0
    head -c 200000000 /dev/zero | (ulimit -v 100000 && exec onnxvet annotate - -o out.onnx --report report.json) 2>err || status=$?
    [ $status = 2 ] || fail "the exit status is $status"
    says "out of memory"
    kept "running out of memory"

    # Each model's memory is given back: all of them together would take far more.
    yes "$EXAMPLES/encoder.onnx" | head -n 3000 >paths
    (ulimit -v 100000 && tr '\n' '\0' <paths | xargs -0 -s 1000000 onnxvet check --target onnxruntime-1.26 >out) ||
        fail "3000 models do not fit in 100 MB"
    says "3000 models: 3000 ok"
fi
