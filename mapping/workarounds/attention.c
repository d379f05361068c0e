// Other forms of Attention, for targets.
#include "mapping/opsets/attention.h"

enum { QUERY, MASK = 3 };

// A row for each query, and a column for each key.
static Value *with_whole_mask(Builder *b, Site *s) {
    if (!has_input(s, MASK))
        return NULL;
    Value *mask = padded_mask(b, s);
    Value *sizes = concat(b, 0, VALUES(sizes_of(b, input_value(s, QUERY), -2, -1), count_keys(b, s)));
    Value *whole = EMIT(b, "Expand", mask, sizes);
    Shape before = input_shape(s, MASK), after = value_shape(b, whole);
    if (before.rank != after.rank || !dim_same(shape_elements(before), shape_elements(after)))
        set_input(b, MASK, whole);
    return NULL;
}

static const OpDef rows[] = {
    {"Attention", .workarounds = WORKAROUNDS(with_whole_mask), .spare_outputs = 1U << 3},
};

const Family attention_workarounds = FAMILY(ONNX_DOMAIN, rows);
