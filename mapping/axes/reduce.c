// The axes of scans and rankings, and sums that are means.
#include "mapping/axes/apart.h"

static AxisSet beside_scanned(const Site *s, size_t input) {
    int64_t axis;
    return !input && input_int(s, 1, &axis) ? ~bit_of_axis(s, 0, axis) : 0;
}

static bool scales_by_constant(const Builder *b, const Node *node) {
    const Value *result = value_at(node->outputs, 0);
    bool scales = is_made_by(result, "Div") || is_made_by(result, "Mul");
    for (size_t i = 0; scales && i < node->inputs.count; i++) {
        const Value *operand = node->inputs.items[i];
        if (value_fact(b, operand)->tensor && dim_is(shape_elements(value_shape(b, operand)), 1))
            return true;
    }
    return false;
}

static Value *refuse_baked_mean(Builder *b, Site *s) {
    const Value *sum = s->node->outputs.items[0];
    if (has_rows(b, input_value(s, 0)) ||
        __builtin_popcountll(followed_axes(b, sum)) >= __builtin_popcountll(followed_axes(b, input_value(s, 0))))
        return NULL;
    EACH_READER (use, sum)
        if (scales_by_constant(b, use->node))
            return refuse(b, "adds along it, and is then scaled by a constant that may hold the old size");
    return NULL;
}

static const OpDef rows[] = {
    {"CumProd", AXES(beside_scanned, ANY_LENGTH)},
    {"CumSum", AXES(beside_scanned, ANY_LENGTH)},
    {"ReduceSum", AXES(.follow = refuse_baked_mean)},
    {"TopK", AXES(except_axis, ANY_LENGTH)},
};

const Family reduce_axes = FAMILY(ONNX_DOMAIN, rows);
