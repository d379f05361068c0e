# floats FILE COUNT: that many zeros. plant FILE INDEX BYTES: overwrites one float.
floats() {
    dd if=/dev/zero of="$1" bs=4 count=0 seek="$2" 2>/dev/null
}
plant() {
    # shellcheck disable=SC2059
    printf "$3" | dd of="$1" bs=4 seek="$2" conv=notrunc 2>/dev/null
}
NAN='\0\0\300\177'
finds() {
    holds "[.models[0].findings[].rule] == $1"
}

# Weights are read only on request.
model m.onnxtxt 17 'g (float[2] x) => (float[2] y, float16[2] z)
    <float[2] w = {nan, inf}, float zero = {0}, float big = {-3.4e38}> {
    t = Mul(x, w)  y = Div(t, zero)  b = Cast<to = 10>(big)  h = Cast<to = 10>(x)  z = Mul(h, b) }'
run 0 check m.onnxtxt
run_json 1 check --weights m.onnxtxt
finds '["weight/nan", "weight/infinity", "weight/zero-divisor", "weight/overflow"]'
holds '[.models[0].findings[].location | [.node_index, .value]] == [[0, "w"], [0, "w"], [1, "zero"], [2, "big"]]'
run 0 check --weights --ignore weight/ m.onnxtxt

# External data of many pieces, at an offset.
model m.onnxtxt 18 'g (float[300] x) => (float[1001] y) <float[300,1001] w = ["location": "w.bin", "offset": "8"]> {
    y = MatMul(x, w) }'
floats w.bin 300302
plant w.bin 1 "$NAN"
run 0 check --weights m.onnxtxt
plant w.bin 300301 "$NAN"
run 1 check --weights m.onnxtxt
says "has 1 element that is NaN, at [299,1000]"
plant w.bin 40044 "$NAN"
run 1 check --weights m.onnxtxt
says "holds 2 NaNs, the first at [40,2]"

# The same as raw bytes in the model's own file, and from a pipe.
run 0 convert m.onnxtxt --embed-data -o raw.onnx
run 1 check --weights raw.onnx
says "holds 2 NaNs, the first at [40,2]"
run 1 check --weights - <raw.onnx
says "holds 2 NaNs, the first at [40,2]"

# A short or lost file is told once, and the other weights are still read.
model m.onnxtxt 18 'g (float[2] x) => (float[2] y)
    <float[2] a = ["location": "a.bin"], float[2] b = ["location": "a.bin"], float[2] w = {1, nan}> {
    y = Sum(x, a, b, w) }'
run_json 1 check --weights m.onnxtxt
finds '["tensor/external-file", "weight/nan"]'
floats a.bin 1
run_json 1 check --weights m.onnxtxt
finds '["tensor/external-file", "weight/nan"]'

# A sparse Constant of float[2,2], with the values 1 and NaN at the flat indices 0 and 2, divides x.
base64 -d >sparse.onnx <<END
CAg6gAEKQRIBdyIIQ29uc3RhbnQqMgoMc3BhcnNlX3ZhbHVloAELsgEeCg4IAhABSggAAIA/AADAfxIICAIQBzoCAAIYAhgCCg4K
AXgKAXcSAXkiA0RpdhIBZ1oTCgF4Eg4KDAgBEggKAggCCgIIAmITCgF5Eg4KDAgBEggKAggCCgIIAkICEBI=
END
run 1 check --weights sparse.onnx
says "has 1 element that is NaN, at [1,0]"
says "holds 2 zeros, the first at [0,1]"
