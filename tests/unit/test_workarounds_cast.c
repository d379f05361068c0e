#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"a truth value by comparing", "(int64[n] x) => (y) { y = Cast<to = 9>(x) }",
     NEEDS("Cast", "type(output) != 'bool'"), "Cast<to=1>(x) Equal(_, 0) Not(_)"},
    {"rounding comes first", "(float[n,2] x) => (y) { y = Cast<to = 6>(x) }",
     NEEDS("Cast", "producer(input) == 'Floor'"), "Less(x, 0) Ceil(x) Where(_, _, x) Floor(_) Cast<to=6>(_)"},
    {"a string is not compared", "(string[n] x) => (y) { y = Cast<to = 9>(x) }",
     NEEDS("Cast", "type(output) != 'bool'"), "refused: runs Cast only if type(output) != 'bool'"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
