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
    {"a vector is gathered as a column", "(float[4] x) => (y) <int64[2] i = {3, 0}> { y = Gather(x, i) }",
     NEEDS("Gather", "rank(inputs) != 1"), "Reshape(x, [4,1]) Gather<axis=0>(_, [3,0]) Reshape(_, [2])"},
    {"a column for indices of any sizes", "(float[4] x, int64[n,2] i) => (y) { y = Gather(x, i) }",
     NEEDS("Gather", "rank(inputs) != 1"), "Unsqueeze(x, [1]) Gather<axis=0>(_, i) Reshape(_, [0,0])"},
    {"constant indices count from the front",
     "(float[n,4] x) => (y) <int64[2] i = {-1, 0}> { y = Gather<axis = 1>(x, i) }", NEEDS("Gather", "indices >= 0"),
     "Gather<axis=1>(x, [3,0])"},
    {"data is trimmed to the indices",
     "(float[3,3] x) => (y) <int64[1,2] i = {2, 0}> { y = GatherElements<axis = 1>(x, i) }",
     NEEDS("GatherElements", "shape(data)[0] == shape(indices)[0]"),
     "Slice(x, [0], [1], [0]) GatherElements<axis=1>(_, [2,0])"},
    {"single elements are scattered as rows",
     "(float[4] x, float[2] u) => (y) <int64[2,1] i = {3, 0}> { y = ScatterND(x, i, u) }",
     NEEDS("ScatterND", "rank(updates) > 1"),
     "Reshape(x, [4,1]) Reshape(u, [2,1]) ScatterND(_, [3,0], _) Reshape(_, [4])"},
    {"float16 is added up as float",
     "(float16[4] x, float16[2] u) => (y) <int64[2,1] i = {3, 0}> { y = ScatterND<reduction = \"add\">(x, i, u) }",
     NEEDS("ScatterND", "type(data) != 'float16'"),
     "Cast<to=1>(x) Cast<to=1>(u) ScatterND<reduction=\"add\">(_, [3,0], _) Cast<to=10>(_)"},
    {"Compress gathers where its condition holds", "(float[3,2] x, bool[3] c) => (y) { y = Compress<axis = 0>(x, c) }",
     LACKS("Compress"), "NonZero(c) Squeeze(_, [0]) Gather<axis=0>(x, _)"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
