// ONNX Runtime's forerunners of standard operators.
#include "mapping/opsets/indexing.h"

static Value *lower_expand_dims(Builder *b, Site *s) {
    int64_t axis;
    if (!input_int(s, 1, &axis))
        return EMIT(b, "Unsqueeze", input_value(s, 0), EMIT(b, "Reshape", index_input(b, 1), INTS(b, 1)));
    return unsqueeze(b, input_value(s, 0), INT_LIST(axis));
}

static Value *lower_pad(Builder *b, Site *s) {
    Value *pads = input_value(s, 1);
    if (input_shape(s, 1).rank != 1)
        pads = EMIT(b, "Reshape", pads, INTS(b, -1));
    return EMIT_WITH(b, "Pad", ATTRS(STRING_ATTR("mode", attr_string(s, "mode"))), input_value(s, 0), pads,
                     has_input(s, 2) ? as_scalar(b, input_value(s, 2)) : NULL);
}

static Value *lower_range(Builder *b, Site *s) {
    Value *start = as_scalar(b, input_value(s, 0)), *limit = as_scalar(b, input_value(s, 1));
    return EMIT(b, "Range", start, limit, has_input(s, 2) ? as_scalar(b, input_value(s, 2)) : scalar_like(b, start, 1));
}

// Its other inputs bear only on gradients.
static Value *lower_embedding(Builder *b, Site *s) {
    return EMIT(b, "Gather", input_value(s, 0), input_value(s, 1));
}

static const OpDef rows[] = {
    {"ExpandDims", .lower = lower_expand_dims},
    {"Pad", .lower = lower_pad},
    {"Range", .lower = lower_range},
    {"TorchEmbedding", .lower = lower_embedding},
};

const Family microsoft_other_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
