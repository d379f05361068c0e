#include "tests/unit/conversion.h"

#define K "<int64[1] z = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] end = {9223372036854775807}>"

static const Simplification rows[] = {
    {"all of a dynamic axis", "(float[n] x) => (y) " K " { c = Slice(x, z, end) y = Neg(c) }", "Neg(x)"},
    {"all of an axis that depends on data",
     "(float[n] x) => (y) " K " { i = NonZero(x) c = Slice(i, z, end, one) y = Neg(c) }", "NonZero(x) Neg(_)"},
    {"as much as an axis may have", "(float[n] x) => (y) " K " { y = Slice(x, z, two) }", "Slice(x, [0], [2])"},
    {"backwards",
     "(float[3] x) => (y) <int64[1] m = {-1}, int64[1] e = {-9}, int64[1] z = {0}> { y = Slice(x, m, e, z, m) }",
     "Slice(x, *)"},
    {"along two axes", "(float[n,3] x) => (y) " K " { a = Slice(x, z, two) y = Slice(a, one, two, one) }",
     "Slice(x, [0,1], [2,2], [0,1])"},
    {"twice along one axis", "(float[n] x) => (y) " K " { a = Slice(x, one, end) y = Slice(a, z, two) }",
     "Slice(x, *) Slice(_, *)"},
    {"parts, the last first",
     "(float[n,4] x) => (y) " K " { b = Slice(x, two, end, one) a = Slice(x, z, two, one) y = Sub(a, b) }",
     "Split<axis=1>(x, [2,2]) Sub(_, _)"},
    {"parts with a gap",
     "(float[n,3] x) => (y) " K " { a = Slice(x, z, one, one) b = Slice(x, two, end, one) y = Sub(a, b) }",
     "Slice(x, *) Slice(x, *) Sub(_, _)"},
    {"parts joined again",
     "(float[n,4] x) => (y) { a, b = Split<axis=1, num_outputs=2>(x) c = Concat<axis=-1>(a, b) y = Neg(c) }", "Neg(x)"},
    {"parts swapped", "(float[n,4] x) => (y) { a, b = Split<axis=1, num_outputs=2>(x) y = Concat<axis=1>(b, a) }",
     "Split<*>(x) Concat<axis=1>(_, _)"},
    {"joins in a row, and an empty input",
     "(float[n] a, float[0] e, float[2] b) => (y) { c = Concat<axis=0>(a, e, b) y = Concat<axis=-1>(c, a) }",
     "Concat<axis=0>(a, b, a)"},
    {"joins along two axes",
     "(float[2,2] a, float[4,1] b) => (y) { c = Concat<axis=0>(a, a) y = Concat<axis=1>(c, b) }",
     "Concat<axis=0>(a, a) Concat<axis=1>(_, b)"},
};

int main(void) {
    return RUN_SIMPLIFICATIONS(rows);
}
