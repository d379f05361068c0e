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

// For each axis of `merged`, the first of the axes of `x` that make it up; then the rank of `x`.
static bool find_groups(Shape x, Shape merged, int *starts) {
    int next = 0;
    for (int axis = 0; axis < merged.rank; axis++) {
        starts[axis] = next;
        do
            if (++next > x.rank)
                return false;
        while (!dim_same(shape_elements(shape_slice(x, starts[axis], next)), merged.dims[axis]));
    }
    starts[merged.rank] = next;
    return x.ranked && merged.ranked && next == x.rank;
}

// A Reshape that merges axes, a Transpose, and a Reshape that parts them again.
static Value *transpose_unmerged(Builder *b, Site *s) {
    Site swap, merge;
    int starts[MAX_RANK + 1];
    if (!is_sole_result_of(b, input_value(s, 0), "Transpose", &swap) ||
        !is_result_of(b, input_value(&swap, 0), "Reshape", &merge) ||
        !find_groups(input_shape(&merge, 0), input_shape(&swap, 0), starts))
        return NULL;
    Shape x = input_shape(&merge, 0), result = output_shape(s, 0);
    int64_t perm[MAX_RANK];
    size_t count = 0;
    for (int axis = 0, rank = input_shape(&swap, 0).rank; axis < rank; axis++) {
        int group = transposed_axis(attr_ints(&swap, "perm"), axis, rank);
        for (int from = starts[group]; from < starts[group + 1]; from++) {
            if (!dim_same(x.dims[from], shape_dim(result, (int64_t)count)))
                return NULL;
            perm[count++] = from;
        }
    }
    carry_on(b, swap.node);
    return result.rank == x.rank ? transpose(b, input_value(&merge, 0), (Ints){perm, count}) : NULL;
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

#define MERGE_TRANSPOSES "merge-transposes", "merges Transposes in a row, and one with the Reshapes around it"

static const OpDef rows[] = {
    {"Expand", .patterns = PATTERNS({REMOVE_NO_OPS, remove_expand}, MERGE_VIEWS, REBUILD_SIZES)},
    {"Flatten", .patterns = PATTERNS(MERGE_VIEWS)},
    {"Reshape",
     .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS, {MERGE_TRANSPOSES, transpose_unmerged, .must_shrink = true},
                          {"fix-reshape-targets", "gives a Reshape a constant target, with 0 and -1 for dynamic sizes",
                           fix_reshape_target})},
    {"Shape", .patterns = PATTERNS(REBUILD_SIZES)},
    {"Squeeze", .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS)},
    {"Tile", .patterns = PATTERNS({REMOVE_NO_OPS, remove_tile})},
    {"Transpose",
     .patterns = PATTERNS({REMOVE_NO_OPS, remove_transpose}, {MERGE_TRANSPOSES, merge_transposes}, MERGE_VIEWS)},
    {"Unsqueeze", .patterns = PATTERNS(REBUILD_SIZES, MERGE_VIEWS)},
};

const Family reshape_patterns = FAMILY(ONNX_DOMAIN, rows);
