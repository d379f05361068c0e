#include "tests/unit/conversion.h"

#define INT32_INDICES NEEDS("Gather", "type(indices) == 'int32'")

static const Workaround rows[] = {
    {"constant indices fit int32", "(float[n] x) => (y) <int64[2] i = {0, -1}> { y = Gather(x, i) }", INT32_INDICES,
     "Gather(x, [0,-1])"},
    {"indices into a short axis fit int32", "(float[4] x, int64[n] i) => (y) { y = Gather(x, i) }", INT32_INDICES,
     "Cast<to=6>(i) Gather(x, _)"},
    {"indices into an axis of any length", "(float[n] x, int64[2] i) => (y) { y = Gather(x, i) }", INT32_INDICES,
     "refused: type(indices) is 'int64'"},
    {"an index past int32", "(float[n] x) => (y) <int64[1] i = {2147483648}> { y = Gather(x, i) }", INT32_INDICES,
     "refused: type(indices) is 'int64'"},
    {"booleans are gathered as integers", "(bool[4,2] x, int64[n,1] i) => (y) { y = GatherND(x, i) }",
     NEEDS("GatherND", "type(data) != 'bool'"), "Cast<to=6>(x) GatherND(_, i) Cast<to=9>(_)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
