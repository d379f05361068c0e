// Simpler forms of the operators that rearrange a tensor.
#include "mapping/ops/movement.h"
#include "mapping/patterns/match.h"
#include "mapping/patterns/sizes.h"
#include "mapping/patterns/views.h"

static Value *merge_transposes(Builder *b, Site *s) {
    Site inner;
    Shape shape = output_shape(s, 0);
    if (!is_result_of(b, input_value(s, 0), "Transpose", &inner) || !shape.ranked)
        return NULL;
    int64_t perm[MAX_RANK];
    for (int axis = 0; axis < shape.rank; axis++) {
        int between = transposed_axis(attr_ints(s, "perm"), axis, shape.rank);
        perm[axis] = transposed_axis(attr_ints(&inner, "perm"), between, shape.rank);
    }
    return transpose(b, input_value(&inner, 0), (Ints){perm, (size_t)shape.rank});
}

static Value *remove_transpose(Builder *b, Site *s) {
    (void)b;
    Shape x = input_shape(s, 0);
    for (int axis = 0; axis < x.rank; axis++) {
        int from = transposed_axis(attr_ints(s, "perm"), axis, x.rank);
        if (from != axis && !(dim_is(x.dims[from], 1) && dim_is(x.dims[axis], 1)))
            return NULL;
    }
    return x.ranked ? input_value(s, 0) : NULL;
}

static Value *remove_expand(Builder *b, Site *s) {
    (void)b;
    Dims sizes;
    bool fits = input_dims(s, 1, &sizes) && sizes.count <= MAX_RANK &&
                broadcasts_into((Shape){sizes.items, (int)sizes.count, true}, input_shape(s, 0));
    return fits || shape_same(input_shape(s, 0), output_shape(s, 0)) ? input_value(s, 0) : NULL;
}

static Value *remove_tile(Builder *b, Site *s) {
    return s->version >= 6 && is_filled_with(b, input_value(s, 1), 1) ? input_value(s, 0) : NULL;
}

static const OpDef rows[] = {
    {"Expand", .patterns = PATTERNS({REMOVE_NO_OPS, remove_expand}, MERGE_VIEWS, REBUILD_SIZES)},
    {"Flatten", .patterns = PATTERNS(MERGE_VIEWS)},
    {"Reshape",
     .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS,
                          {"fix-reshape-targets", "gives a Reshape a constant target, with 0 and -1 for dynamic sizes",
                           fix_reshape_target})},
    {"Shape", .patterns = PATTERNS(REBUILD_SIZES)},
    {"Squeeze", .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS)},
    {"Tile", .patterns = PATTERNS({REMOVE_NO_OPS, remove_tile})},
    {"Transpose",
     .patterns = PATTERNS({REMOVE_NO_OPS, remove_transpose},
                          {"merge-transposes", "merges Transposes in a row", merge_transposes}, MERGE_VIEWS)},
    {"Unsqueeze", .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS)},
};

const Family reshape_patterns = FAMILY(ONNX_DOMAIN, rows);
