run_json 0 annotate "$EXAMPLES/classifier.onnx" -o once.onnx
holds '.models[0] | .output == "once.onnx" and .pytorch.with_equivalent == .pytorch.nodes'
grep -aq 'pytorch.equivalent.*torch.nn.Conv2d' once.onnx || fail "Conv is not annotated"

# Earlier keys are replaced.
run 0 check once.onnx --annotate twice.onnx
cmp once.onnx twice.onnx
run 0 annotate twice.onnx -o twice.onnx
cmp once.onnx twice.onnx
run 0 annotate - -o - <once.onnx
cmp once.onnx out
grep -q "ok, no findings" err || fail "the report is not on standard error"

model custom.onnxtxt '18, "my": 1' 'g (float[n] x) => (float[n] y) { t = Relu(x)  y = my.Swirl(t) }'
run 0 annotate custom.onnxtxt -o custom.onnx
says "Swirl x1: The operator is not in the registry."
model grows.onnxtxt 18 'g (float[n] x) => (float[m] y) { t = Concat<axis = 0>(x, x)  y = Relu(t) }'
run 0 annotate grows.onnxtxt -o grows.onnx --shapes --dim n=3
grep -aqF '2*n' grows.onnx || fail "the inferred shape is not stored"
run 0 check grows.onnx

# An output appears whole or not at all.
echo earlier >kept.onnx
run 1 annotate "$EXAMPLES/broken.onnx" -o kept.onnx
says "nothing was written"
# The limit would cut off the counts of `make coverage` too.
(export GCOV_PREFIX="$PWD/counts" && ulimit -f 2 && run 2 annotate "$EXAMPLES/classifier.onnx" -o kept.onnx)
[ "$(cat kept.onnx)" = earlier ] || fail "the earlier file is gone"
run 2 annotate "$EXAMPLES/classifier.onnx" -o nowhere/out.onnx
says "cannot write nowhere/out.onnx"
absent nowhere
run 2 check once.onnx --report once.onnx
cmp once.onnx twice.onnx

# External data is shared within a folder, and copied to another.
mkdir here there
printf '12345678' >here/w.bin
model here/m.onnxtxt 18 'g (float[2] x) => (float[2] y) <float[2] w = ["location": "w.bin"]> { y = Add(x, w) }'
run 0 annotate here/m.onnxtxt -o here/a.onnx
absent here/a.onnx.data
run 0 annotate here/a.onnx -o there/a.onnx
cmp here/w.bin there/a.onnx.data
run 0 check there/a.onnx
run 2 annotate here/a.onnx -o -
run 2 annotate here/a.onnx -o here/w.bin
cmp here/w.bin there/a.onnx.data

# The report lists the nodes without a call, and keeps a terminal's control characters out of their names.
model gap.onnxtxt 20 "g (string[2] s) => (y) { [\"a$(printf '\302\233')b\"] y = StringConcat(s, s) }"
run_json 0 annotate gap.onnxtxt -o gap.onnx
holds '[.. | objects | select(.op_type == "StringConcat" and .count == 1) | .locations[].node_name] == ["a\u009bb"]'
says 'a\u009bb'

# It locates 1000 such nodes of one operator, and counts the rest.
for count in 1000 1001; do
    model gaps.onnxtxt 20 "g (string[2] s) => (y1) { $(seq $count | sed 's/.*/y& = StringConcat(s, s)/') }"
    run 0 annotate gaps.onnxtxt -o gaps.onnx --format json
    holds "[.. | objects | select(.locations) | [.count, (.locations | length)]] == [[$count, 1000]]"
done
