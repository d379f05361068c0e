#include "tests/unit/support.h"

// `s` holds n and 6. The nodes compute `r`, whose elements show as the sizes of the output.
#define SIZES(constants, nodes)                                                                                        \
    "(float[n,6] x) => (y) <" constants "> { s = Shape(x) " nodes " y = ConstantOfShape(r) }"

static const Case cases[] = {
    {"sum", SIZES("int64 k = {2}", "r = Add(s, k)"), "float[n+2,8]"},
    {"difference and product", SIZES("int64 k = {3}", "m = Mul(s, k) r = Sub(m, s)"), "float[2*n,12]"},
    {"quotient", SIZES("int64 k = {4}", "r = Div(s, k)"), "float[n//4,1]"},
    {"division truncates", SIZES("int64 k = {4}", "m = Neg(s) q = Div(m, k) r = Neg(q)"), "float[n//4,1]"},
    {"a negative divisor", SIZES("int64 k = {-4}", "q = Div(s, k) r = Abs(q)"), "float[n//4,1]"},
    {"division by zero", SIZES("int64 k = {0}", "r = Div(s, k)"), "shape/operand"},
    {"overflow", SIZES("int64[1] k = {4294967296}", "r = Mul(k, k)"), "float[?]"},
    {"Mod has the sign of the divisor", SIZES("int64[1] a = {-7}, int64 k = {4}", "r = Mod(a, k)"), "float[1]"},
    {"fmod has the sign of the dividend", SIZES("int64[1] a = {-7}, int64 k = {4}", "m = Mod<fmod=1>(a, k) r = Neg(m)"),
     "float[3]"},
    {"extremes", SIZES("int64 k = {9}", "m = Max(s, k) r = Min(m, s, s)"), "float[n,6]"},
    {"clip", SIZES("int64[3] a = {1,5,9}, int64 h = {7}, int64 k = {2}", "r = Clip(a, k, h)"), "float[2,5,7]"},
    {"power", SIZES("int64 k = {2}", "r = Pow(s, k)"), "float[n*n,36]"},
    {"sign and Relu", SIZES("int64[3] a = {-4,0,4}", "g = Sign(a) r = Relu(g)"), "float[0,0,1]"},
    {"both inputs broadcast",
     SIZES("int64[2,1] a = {10,20}, int64[2] b = {1,2}, int64[1] k = {4}", "m = Add(a, b) r = Reshape(m, k)"),
     "float[11,12,21,22]"},
    {"no size is -1", SIZES("int64 k = {-1}", "c = Equal(s, k) r = Where(c, k, s)"), "float[n,6]"},
    {"an open comparison", SIZES("int64 k = {6}", "c = LessOrEqual(s, k) r = Cast<to=7>(c)"), "float[?,1]"},
    {"And needs one false", SIZES("int64 k = {6}", "a = Less(s, k) b = Greater(k, k) c = And(a, b) r = Cast<to=7>(c)"),
     "float[0,0]"},
    {"Or needs one true",
     SIZES("int64 k = {6}", "a = Less(s, k) b = GreaterOrEqual(k, k) c = Or(a, b) r = Cast<to=7>(c)"), "float[1,1]"},
    {"Not and Xor", SIZES("int64 k = {6}", "a = Less(s, k) b = Not(a) c = Xor(a, b) r = Cast<to=7>(c)"), "float[?,1]"},
    {"narrow integers wrap", SIZES("int64[2] a = {258,-1}", "b = Cast<to=2>(a) r = Cast<to=7>(b)"), "float[2,255]"},
    {"sizes fit an int32", SIZES("", "b = Cast<to=6>(s) r = Cast<to=7>(b)"), "float[n,6]"},
    {"a scale", SIZES("float k = {0.5}", "f = Cast<to=1>(s) m = Mul(f, k) g = Floor(m) r = Cast<to=7>(g)"),
     "float[n//2,3]"},
    {"a scale that is rounded",
     SIZES("float k = {0.7}", "f = Cast<to=1>(s) m = Mul(f, k) g = Floor(m) r = Cast<to=7>(g)"), "float[?,?]"},
    {"a rounded scale of a fixed size", SIZES("float[1] a = {10}, float k = {0.7}", "m = Mul(a, k) r = Cast<to=7>(m)"),
     "float[7]"},
    {"a rounded quotient is not scaled back",
     SIZES("float k = {3}", "f = Cast<to=1>(s) q = Div(f, k) g = Mul(q, k) r = Cast<to=7>(g)"), "float[?,6]"},
    {"a quotient rounded up", SIZES("float k = {3}", "f = Cast<to=1>(s) q = Div(f, k) g = Ceil(q) r = Cast<to=7>(g)"),
     "float[(n+2)//3,2]"},
    {"floats round to 24 bits", SIZES("int64[1] a = {16777217}", "f = Cast<to=1>(a) r = Cast<to=7>(f)"),
     "float[16777216]"},
    {"half floats lose sizes", SIZES("", "f = Cast<to=10>(s) r = Cast<to=7>(f)"), "float[?,6]"},
    {"halves round to even", SIZES("float[2] a = {2.5,3.5}", "f = Cast<to=1>(s) g = Round(a) r = Cast<to=7>(g)"),
     "float[2,4]"},
    {"root and reciprocal",
     SIZES("float[2] a = {0.0625,0}", "f = Cast<to=1>(s) q = Sqrt(a) g = Reciprocal(q) r = Cast<to=7>(g)"),
     "float[4,?]"},
    {"a filled tensor", SIZES("int64[1] k = {2}", "r = ConstantOfShape<value=int64[1] {5}>(k)"), "float[5,5]"},
    {"a range", SIZES("int64 a = {1}, int64 b = {6}, int64 k = {2}", "r = Range(a, b, k)"), "float[1,3,5]"},
};

int main(void) {
    return RUN_CASES(cases);
}
