// Other forms of the operators that read and write at indices, for targets.
#include "mapping/opsets/indexing.h"

// An index is valid only within its axis, so it fits if the axis does.
static bool indices_fit_int32(Builder *b, Site *s) {
    Ints indices;
    if (!input_ints(s, 1, &indices))
        return dim_proves(shape_dim(value_shape(b, input_value(s, 0)), attr_int(s, "axis")), AT_MOST,
                          dim_of(INT32_MAX));
    EACH (index, indices)
        if (*index < INT32_MIN || *index > INT32_MAX)
            return false;
    return true;
}

static Value *with_int32_indices(Builder *b, Site *s) {
    if (input_element(s, 1) != ELEMENT_INT64 || !indices_fit_int32(b, s))
        return NULL;
    Value *narrow = cast_to(b, input_value(s, 1), ELEMENT_INT32), *stored = computed_constant(b, narrow);
    set_input(b, 1, stored ? stored : narrow);
    return NULL;
}

static const OpDef rows[] = {
    {"Gather", .workarounds = WORKAROUNDS(with_int32_indices)},
    {"GatherElements", .workarounds = WORKAROUNDS(with_int32_indices)},
    {"ScatterElements", .workarounds = WORKAROUNDS(with_int32_indices)},
};

const Family index_workarounds = FAMILY(ONNX_DOMAIN, rows);
