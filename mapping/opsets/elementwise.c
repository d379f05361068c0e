// Arithmetic, comparison and logic between opsets.
#include "mapping/opsets/emit.h"

// Before opset 7, B lines up with A from `axis` on. NumPy lines it up with the last axis.
static Value *broadcast_like_numpy(Builder *b, Site *s) {
    Shape first = input_shape(s, 0), second = input_shape(s, 1);
    drop_attr(b, "broadcast");
    drop_attr(b, "axis");
    if (!attr_int(s, "broadcast") || !has_attr(s, "axis") || dim_is(shape_elements(second), 1))
        return NULL;
    if (!first.ranked || !second.ranked)
        return refuse(b, "the ranks of its inputs are not known");
    int64_t axis = attr_int(s, "axis") + (attr_int(s, "axis") < 0 ? first.rank : 0);
    set_input(b, 1, unsqueeze(b, input_value(s, 1), axis_range(b, second.rank, first.rank - axis)));
    return NULL;
}

// Not(Less) would be true for a NaN.
static Value *lower_greater_or_equal(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *y = input_value(s, 1);
    return EMIT(b, "Or", EMIT(b, "Greater", x, y), EMIT(b, "Equal", x, y));
}

static const OpDef rows[] = {
    {"Add", .widening = WIDEN_INTEGERS},
    {"Add", .since = 6, .up = without_consumed_inputs},
    {"Add", .since = 7, .up = broadcast_like_numpy},
    {"GreaterOrEqual", .widening = WIDEN_ALL, .lower = lower_greater_or_equal},
};

const Family elementwise_opsets = FAMILY(ONNX_DOMAIN, rows);
