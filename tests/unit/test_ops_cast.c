#include "tests/unit/support.h"

static const Case cases[] = {
    {"a type by number", "(float[n] x) => (y) { y = Cast<to=7>(x) }", "int64[n]"},
    {"a number that is no type", "(float[n] x) => (y) { y = Cast<to=99>(x) }", "attribute/value"},
    {"a type by name", OPSET(5) "(float[n] x) => (y) { y = Cast<to=\"INT32\">(x) }", "int32[n]"},
    {"a name that is no type", OPSET(5) "(float[n] x) => (y) { y = Cast<to=\"LONG\">(x) }", "attribute/value", "LONG"},
    {"an unknown rounding", "(float[n] x) => (y) { y = Cast<to=24, round_mode=\"even\">(x) }", "attribute/value"},
    {"the type of another value", "(float[n] x, int8[5,5] t) => (y) { y = CastLike(x, t) }", "int8[n]"},
    {"the same type keeps the contents", "() => (y) <int64[2] s = {2,3}> { c = Cast<to=7>(s) y = ConstantOfShape(c) }",
     "float[2,3]"},
    {"bits of one width", "(float[n] x) => (y) { y = BitCast<to=6>(x) }", "int32[n]"},
    {"bits of another width", "(float[n] x) => (y) { y = BitCast<to=7>(x) }", "type/mismatch", "64 bits"},
};

int main(void) {
    return RUN_CASES(cases);
}
