// Simpler forms of indexing.
#include "mapping/patterns/match.h"
#include "mapping/patterns/sizes.h"
#include "mapping/patterns/views.h"

static Value *remove_gather(Builder *b, Site *s) {
    (void)b;
    Ints indices;
    bool takes_all = input_shape(s, 1).rank == 1 &&
                     dim_same(shape_dim(input_shape(s, 0), attr_int(s, "axis")), shape_dim(input_shape(s, 1), 0)) &&
                     input_ints(s, 1, &indices);
    for (size_t i = 0; takes_all && i < indices.count; i++)
        takes_all = indices.items[i] == (int64_t)i;
    return takes_all ? input_value(s, 0) : NULL;
}

static const OpDef rows[] = {
    {"Gather", .patterns = PATTERNS({REMOVE_NO_OPS, remove_gather}, REBUILD_SIZES, MERGE_VIEWS)},
};

const Family index_patterns = FAMILY(ONNX_DOMAIN, rows);
