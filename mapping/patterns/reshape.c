// Simpler forms of the operators that rearrange a tensor.
#include "mapping/ops/movement.h"
#include "mapping/opsets/emit.h"

static Value *merge_transposes(Builder *b, Site *s) {
    Site inner;
    Shape shape = output_shape(s, 0);
    if (!is_result_of(b, input_value(s, 0), "Transpose", &inner) || !shape.ranked)
        return NULL;
    int64_t perm[MAX_RANK];
    bool moves = false;
    for (int axis = 0; axis < shape.rank; axis++) {
        int between = transposed_axis(attr_ints(s, "perm"), axis, shape.rank);
        perm[axis] = transposed_axis(attr_ints(&inner, "perm"), between, shape.rank);
        moves |= perm[axis] != axis;
    }
    return moves ? transpose(b, input_value(&inner, 0), (Ints){perm, (size_t)shape.rank}) : input_value(&inner, 0);
}

static const OpDef rows[] = {
    {"Transpose", .patterns = PATTERNS({"merge-transposes", merge_transposes, "merged with the Transpose before it"})},
};

const Family reshape_patterns = FAMILY(ONNX_DOMAIN, rows);
