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

# The help fits a terminal. It lists each flag once, under a heading that has at least two.
fits() {
    [ -z "$(awk 'length > 80' out)" ] || fail "a line is longer than 80 columns"
}
# Prints "HEADING: --FLAG" for each line that starts with a flag.
grouped_flags() {
    awk '/^[A-Z].*:$/ { heading = $0 } /^ +(-., )?--/ { print heading, ($1 ~ /^--/ ? $1 : $2) }' out
}
run 0 --help
fits
says "Validate, repair, simplify, convert and compare"
run 0 completions bash
mv out completions
for command in $(onnxvet --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    run 0 "$command" --help
    fits
    grouped_flags >groups
    sed 's/.* //' groups | sort >listed
    sed -n "s/^ *$command:\*:-\*) words='\(.*\)' ;;/\1/p" completions | tr ' ' '\n' | sort -u >offered
    cmp -s listed offered || fail "the help does not list each flag once: $(diff listed offered)"
    lone=$(cut -d: -f1 groups | uniq -u)
    [ -z "$lone" ] || fail "a heading has only one flag: $lone"
done
run 0 convert --help
[ "$(sed -n 's/^\([A-Z].*\):$/\1/p' out | paste -sd/ -)" = \
    "Output/Repair, cut and reshape/Simplify/Precision/Opset and runtime/Clean up/Verify in ONNX Runtime/Checks/Report/General" ] ||
    fail "convert has other headings"
grouped_flags | grep -qx 'Repair, cut and reshape: --dim' || fail "--dim changes the model in convert"
run 0 check --help
grouped_flags | grep -qx 'Checks: --dim' || fail "--dim is a check in check"
