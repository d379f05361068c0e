#include "tests/unit/conversion.h"

#define CUBE "(float[2,3,4] x) => "

#define SIZES "a = Shape<end=1>(x) b = Shape<start=1, end=2>(x)"

static const Simplification rows[] = {
    {"two transposes", CUBE "(y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose<perm=[0,2,1]>(t) }",
     "Transpose<perm=[1,2,0]>(x)"},
    {"transposes that cancel", CUBE "(y) { t = Transpose<perm=[1,2,0]>(x) u = Transpose<perm=[2,0,1]>(t) y = Neg(u) }",
     "Neg(x)"},
    {"transposes that cancel at an output", CUBE "(y) { t = Transpose(x) y = Transpose(t) }", "Identity(x)"},
    {"a reversal after an order", CUBE "(y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose(t) }",
     "Transpose<perm=[2,0,1]>(x)"},
    {"a chain of transposes",
     CUBE
     "(y) { t = Transpose<perm=[1,2,0]>(x) u = Transpose<perm=[1,2,0]>(t) v = Transpose<perm=[1,2,0]>(u) y = Abs(v) }",
     "Abs(x)"},
    {"a transpose that is also an output",
     CUBE "(t, y) { t = Transpose<perm=[1,0,2]>(x) y = Transpose<perm=[0,2,1]>(t) }",
     "Transpose<perm=[1,0,2]>(x) Transpose<perm=[1,2,0]>(x)"},
    {"transposes of a scalar", "(float x) => (y) { t = Transpose(x) u = Transpose(t) y = Neg(u) }", "Neg(x)"},
    {"transposes of an unknown rank", "(float[] x) => (y) { t = Transpose(x) y = Transpose(t) }",
     "Transpose(x) Transpose(_)"},
    {"a lone transpose", CUBE "(y) { t = Neg(x) y = Transpose(t) }", "Neg(x) Transpose(_)"},
    {"a Transpose of ones", "(float[1,n,1] x) => (y) { t = Transpose(x) y = Neg(t) }", "Neg(x)"},
    {"a Transpose between Reshapes",
     "(float[2,3,4,5] x) => (y) <int64[3] a = {6,4,5}, int64[4] b = {2,3,5,4}> { r = Reshape(x, a) t = "
     "Transpose<perm=[0,2,1]>(r) y = Reshape(t, b) }",
     "Transpose<perm=[0,1,3,2]>(x)"},
    {"axes that are parted otherwise",
     "(float[2,3,4,5] x) => (y) <int64[3] a = {6,4,5}, int64[4] b = {3,2,5,4}> { r = Reshape(x, a) t = "
     "Transpose<perm=[0,2,1]>(r) y = Reshape(t, b) }",
     "Reshape(x, *) Transpose<*>(_) Reshape(_, *)"},
    {"a Reshape to its own shape", "(float[n,3] x) => (y) { s = Shape(x) r = Reshape(x, s) y = Neg(r) }", "Neg(x)"},
    {"an Expand to its own shape", "(float[n,3] x) => (y) <int64[2] s = {1,3}> { e = Expand(x, s) y = Neg(e) }",
     "Neg(x)"},
    {"an Expand of what may be one", "(float[n] x, float[m] z) => (y) { s = Shape(z) y = Expand(x, s) }",
     "Shape(z) Expand(x, _)"},
    {"a Tile by ones", "(float[n,3] x) => (y) <int64[2] k = {1,1}> { t = Tile(x, k) y = Neg(t) }", "Neg(x)"},
    {"sizes that are copied",
     "(float[n,m,6] x) => (y) <int64[2] k = {2,3}> { s = Shape<end=2>(x) t = Concat<axis=0>(s, k) y = Reshape(x, t) }",
     "Reshape(x, [0,0,2,3])"},
    {"a size that follows",
     "(float[n,m,6] x) => (y) <int64[1] k = {6}> { " SIZES
     " p = Mul(a, b) t = Concat<axis=0>(p, k) y = Reshape(x, t) }",
     "Reshape(x, [-1,6])"},
    {"no -1 beside a size that may be 0",
     "(float[n,m,6] x) => (y) <int64[1] k = {6}> { " SIZES
     " p = Mul(b, k) t = Concat<axis=0>(a, p) y = Reshape(x, t) }",
     "* Concat<axis=0>(_, _) Reshape(x, _)"},
    {"a -1 beside a size that cannot be 0",
     "(float[n,m,6] x) => (y, z) <int64[1] k = {6}, int64 i = {0}> { z = Gather(x, i) " SIZES
     " p = Mul(b, k) t = Concat<axis=0>(a, p) y = Reshape(x, t) }",
     "Gather(x, 0) Reshape(x, [0,-1])"},
    {"Reshapes in a row",
     "(float[n,6] x) => (y) <int64[3] a = {-1,3,2}, int64[2] b = {-1,3}> { r = Reshape(x, a) y = Reshape(r, b) }",
     "Reshape(x, [-1,3])"},
    {"a 0 that copies the size between",
     "(float[n,6] x) => (y) <int64[3] a = {-1,1,2}, int64[2] b = {0,-1}> { r = Reshape(x, a) y = Reshape(r, b) }",
     "Reshape(x, [-1,2])"},
    {"a target that comes at run time",
     "(float[n,m] x, float[m,n] z) => (y) { f = Flatten<axis=0>(x) s = Shape(z) y = Reshape<allowzero=1>(f, s) }",
     "Shape(z) Reshape<allowzero=1>(x, _)"},
    {"ones around a size that depends on data",
     "(float[n] x) => (y) <int64[1] z = {0}, int64[2] a = {0,2}> { i = NonZero(x) u = Unsqueeze(i, a) y = Squeeze(u, "
     "z) }",
     "NonZero(x) Unsqueeze(_, [1])"},
    {"ones put in by a Reshape",
     "(float[n,m] x) => (y) <int64[1] z = {0}, int64[4] a = {0,0,1,1}> { r = Reshape(x, a) y = Unsqueeze(r, z) }",
     "Unsqueeze(x, [0,3,4])"},
    {"a whole shape, size by size",
     "(float[n,m] x) => (y) { " SIZES " t = Concat<axis=0>(a, b) y = ConstantOfShape(t) }",
     "Shape(x) ConstantOfShape(_)"},
    {"sizes in another order", "(float[n,m] x) => (y) { " SIZES " t = Concat<axis=0>(b, a) y = ConstantOfShape(t) }",
     "Shape(x) Gather(_, [1,0]) ConstantOfShape(_)"},
    {"sizes among constants",
     "(float[n,m,2] x) => (y) <int64[1] k = {7}> { " SIZES " t = Concat<axis=0>(k, k, a, b) y = ConstantOfShape(t) }",
     "Shape<start=0, end=2>(x) Concat<axis=0>([7,7], _) ConstantOfShape(_)"},
    {"one size before opset 15",
     OPSET(13) "(float[n,m] x) => (y) <int64 i = {1}, int64[1] z = {0}> { s = Shape(x) g = Gather(s, i) u = "
               "Unsqueeze(g, z) y = ConstantOfShape(u) }",
     "Shape(x) Gather(_, [1]) ConstantOfShape(_)"},
    {"a size that a nearby value has",
     "(float[n] x) => (y, z) <int64[1] two = {2}> { z = Concat<axis=0>(x, x) s = Shape(x) d = Mul(s, two) y = "
     "ConstantOfShape(d) }",
     "Concat<axis=0>(x, x) Shape(_) ConstantOfShape(_)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
