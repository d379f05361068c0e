#include "tests/unit/support.h"

static const Case cases[] = {
    {"a batched product", "(float[n,2,3] a, float[n,3,4] b) => (y) { y = Einsum<equation=\"bij, bjk -> bik\">(a, b) }",
     "float[n,2,4]"},
    {"an implicit output is sorted", "(float[5,2,3] a) => (y) { y = Einsum<equation=\"...ji\">(a) }", "float[5,3,2]"},
    {"a diagonal", "(float[5,3,3] a) => (y) { y = Einsum<equation=\"...ii->...i\">(a) }", "float[5,3]"},
    {"ones broadcast", "(float[1,1] a, float[5,3] b) => (y) { y = Einsum<equation=\"...i,...i->i...\">(a, b) }",
     "float[3,5]"},
    {"a scalar term", "(float a, float[3] b) => (y) { y = Einsum<equation=\",i->i\">(a, b) }", "float[3]"},
    {"a diagonal does not broadcast", "(float[1,3] a) => (y) { y = Einsum<equation=\"ii\">(a) }", "shape/mismatch"},
    {"a letter with two sizes", "(float[2,3] a, float[4,5] b) => (y) { y = Einsum<equation=\"ij,jk\">(a, b) }",
     "shape/mismatch", "4 for 'j'"},
    {"too few letters", "(float[2,3] a) => (y) { y = Einsum<equation=\"i\">(a) }", "shape/rank"},
    {"ellipses of two ranks", "(float[2,3] a, float[2,2,3] b) => (y) { y = Einsum<equation=\"...i,...i\">(a, b) }",
     "shape/rank"},
    {"a dropped ellipsis", "(float[2,3] a) => (y) { y = Einsum<equation=\"...i->i\">(a) }", "attribute/value",
     "drops its ellipsis"},
    {"a term too many", "(float[2] a) => (y) { y = Einsum<equation=\"i,j\">(a) }", "attribute/value",
     "2 terms for 1 input"},
    {"a letter from nowhere", "(float[2] a) => (y) { y = Einsum<equation=\"i->j\">(a) }", "attribute/value",
     "in no input"},
    {"a letter twice in the output", "(float[2] a) => (y) { y = Einsum<equation=\"i->ii\">(a) }", "attribute/value",
     "twice"},
    {"two ellipses", "(float[2] a) => (y) { y = Einsum<equation=\"...i...\">(a) }", "attribute/value", "two ellipses"},
    {"a digit", "(float[2] a) => (y) { y = Einsum<equation=\"i1->i\">(a) }", "attribute/value", "from '1->i' on"},
    {"too many letters",
     "(float[2] a) => (y) { y = "
     "Einsum<equation=\"iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii\">(a) }",
     "attribute/value", "more letters"},
};

int main(void) {
    return RUN_CASES(cases);
}
