run 0 --version
says "onnxvet 0."
run 2
says "usage: onnxvet COMMAND"
run 2 chek model.onnx
says "did you mean check?"
run 2 model.onnx
says "did you mean 'onnxvet check model.onnx'?"
run 2 check
says "usage: onnxvet check MODEL..."
run 2 check model.onnx --formt json
says "did you mean --format?"
run 2 check model.onnx --form json
run 2 check model.onnx --format
says "--format needs a value"
run 2 check model.onnx --format yaml
run 2 check model.onnx --values
says "--values is an option of inspect, not of check"
run 2 annotate model.onnx
says "needs -o OUT"
run 2 check a.onnx b.onnx --annotate out.onnx
run 0 --format json check -- "$EXAMPLES/encoder.onnx"
holds .ok

# The manual has every command and flag.
run 0 --help
for command in $(sed -n 's/^  \([a-z]*\) .*/\1/p' out); do
    grep -q "^\.Ss $command" "$ROOT/man/onnxvet.1" || fail "onnxvet(1) lacks the command $command"
    run 0 "$command" --help
    for flag in $(sed -n 's/^ *\(-., \)\{0,1\}--\([a-z-]*\).*/\2/p' out); do
        grep -Eq "^\.It .*Fl -$flag( |\$)" "$ROOT/man/onnxvet.1" || fail "onnxvet(1) lacks --$flag"
    done
done
