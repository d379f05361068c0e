#include "tests/unit/conversion.h"

#define FILL(value) "ConstantOfShape<value=float[1] {" #value "}>(s)"

static const Simplification rows[] = {
    {"dead nodes", "(float[n] x) => (y) { a = Abs(x) b = Exp(a) y = Neg(x) }", "Neg(x)"},
    {"twins with swapped inputs", "(float[n] a, float[n] b) => (y) { p = Add(a, b) q = Add(b, a) y = Mul(p, q) }",
     "Add(a, b) Mul(_, _)"},
    {"twins that are both outputs", "(float[n] x) => (a, b) { a = Relu(x) b = Relu(x) }", "Relu(x) Identity(_)"},
    {"other attributes", "(float[n] x) => (y) { a = Elu<alpha=2.0>(x) b = Elu(x) y = Mul(a, b) }",
     "Elu<*>(x) Elu(x) Mul(_, _)"},
    {"twins through equal constants",
     "(float[n] x) => (y) <float k = {2}> { l = Constant<value_float=2.0>() a = Mul(x, k) b = Mul(x, l) y = Add(a, b) "
     "}",
     "Mul(x, 2) Add(_, _)"},
    {"zeros of two signs", "(float[n] x) => (a, b) <float k = {0.0}, float l = {-0.0}> { a = Div(x, k) b = Div(x, l) }",
     "Div(x, 0) Div(x, -0)"},
    {"fills of one value and of another",
     "(float[n] x) => (y) { s = Shape(x) a = " FILL(1) " b = " FILL(1) " c = " FILL(2) " y = Concat<axis=0>(a, b, c) }",
     "Shape(x) ConstantOfShape<*>(_) ConstantOfShape<*>(_) Concat<axis=0>(_, _, _)"},
    {"equal sizes",
     "(float[n] x) => (y) { r = Relu(x) a = Size(x) b = Size(r) c = Cast<to=1>(a) d = Cast<to=1>(b) y = Sum(r, c, d) }",
     "Relu(x) Size(x) Cast<to=1>(_) Sum(_, _, _)"},
    {"an idempotent operator", "(float[n] x) => (y) { a = Relu(x) y = Relu(a) }", "Relu(x)"},
    {"an involution", "(float[n] x) => (y) { a = Neg(x) b = Neg(a) y = Abs(b) }", "Abs(x)"},
    {"an input's default", "(float[n] x, float k = {2}) => (y) { m = Neg(k) y = Mul(x, m) }", "Neg(k) Mul(x, _)"},
    {"an output that is constant", "() => (y) <int32[2] k = {1,2}> { y = Neg(k) }", "Identity([-1,-2])"},
    {"infinities and NaN", "() => (y) <float[3] a = {1,0,-1}, float z = {0}> { y = Div(a, z) }",
     "Identity([inf,*nan,-inf])"},
    {"zero times a float that is partly known",
     "(float[1] x) => (y) <float[1] k = {1}, float z = {0}> { c = Concat<axis=0>(x, k) y = Mul(c, z) }",
     "Concat<axis=0>(x, [1]) Mul(_, 0)"},
    {"a function that rounds", "(float[2] x) => (y) <float[2] k = {0,1}> { e = Exp(k) y = Mul(x, e) }",
     "Mul(x, [1,2.71828])"},
    {"halves that round", "(float16[1] x) => (y) <float[1] k = {0.1}> { h = Cast<to=10>(k) y = Mul(x, h) }",
     "Mul(x, [0.0999756])"},
    {"an integer that overflows", "() => (y) <int64 k = {4294967296}> { y = Mul(k, k) }", "Mul(*)"},
    {"a product of matrices", "() => (y) <float[2,1,2] a = {1,2,3,4}, float[2,2] b = {1,0,1,2}> { y = MatMul(a, b) }",
     "Identity([3,4,7,8])"},
    {"sums along an axis",
     "() => (y, z) <float[2,2] a = {1,2,3,4.5}, int64[1] k = {0}, int64 l = {1}> { y = ReduceSum(a, k) z = "
     "CumSum<exclusive=1, reverse=1>(a, l) }",
     "Identity([4,6.5]) Identity([2,0,4.5,0])"},
    {"a triangle and a diagonal",
     "() => (y, z) <float[2,2] a = {1,2,3,4}> { y = Trilu<upper=0>(a) z = EyeLike<k=1>(a) }",
     "Identity([1,0,3,4]) Identity([0,1,0,0])"},
    {"a scatter that sums",
     "() => (y) <int32[3] a = {1,2,3}, int64[2] i = {1,1}, int32[2] u = {10,20}> { y = "
     "ScatterElements<reduction=\"add\">(a, i, u) }",
     "Identity([1,32,3])"},
    {"a long range, cut short",
     "() => (y) <int64 z = {0}, int64 n = {1000}, int64 one = {1}, int64[1] a = {-1}, int64[1] b = {-3}, int64[1] c = "
     "{0}> { r = Range(z, n, one) y = Slice(r, a, b, c, a) }",
     "Identity([999,998])"},
    {"a fill that would bloat",
     "(float[n,1,1] x) => (y) <int64[2] s = {256,256}> { f = ConstantOfShape<value=float[1] {2}>(s) y = Add(x, f) }",
     "ConstantOfShape<*>([256,256]) Add(x, _)"},
    {"a quantized constant",
     "(float[2] x) => (y) <int8[2] q = {1,2}, float s = {0.5}> { d = DequantizeLinear(q, s) y = Mul(x, d) }",
     "DequantizeLinear([1,2], 0.5) Mul(x, _)"},
    {"IR version 3",
     "<ir_version: 3, opset_import: [\"\" : 8]> g (float[2] x, float[2] k) => (float[2] y) <float[2] k = {1,2}> { m = "
     "Neg(k) y = Mul(x, m) }",
     "Mul(x, m)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
