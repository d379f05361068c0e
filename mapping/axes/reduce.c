// The axes of scans and rankings.
#include "mapping/axes/rebuild.h"

static AxisSet beside_scanned(const Site *s, size_t input) {
    int64_t axis;
    return !input && input_int(s, 1, &axis) ? ~bit_of_axis(s, 0, axis) : 0;
}

// Exporters write a sort so.
static Value *refuse_whole_ranking(Builder *b, Site *s) {
    Dim size = shape_dim(input_shape(s, 0), attr_int(s, "axis")),
        k = shape_dim(output_shape(s, 0), attr_int(s, "axis"));
    if (!has_rows(b, input_value(s, 0)) && is_baked_size(b, k, size))
        return refuse(b, "its k is the old size of that axis, and may be meant to take all at any size");
    return NULL;
}

static const OpDef rows[] = {
    {"CumProd", AXES(beside_scanned, ANY_LENGTH)},
    {"CumSum", AXES(beside_scanned, ANY_LENGTH)},
    {"TopK", AXES(except_axis, ANY_LENGTH, refuse_whole_ranking)},
};

const Family reduce_axes = FAMILY(ONNX_DOMAIN, rows);
