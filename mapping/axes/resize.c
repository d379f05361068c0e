// The axes of resizing, whose `sizes` name every axis.
#include "mapping/axes/rebuild.h"
#include "mapping/ops/resampling.h"

// These two ways of placing the samples move them even where the size stays.
static AxisSet unsampled_axes(const Site *s, size_t input) {
    Coordinates coordinates = read_resampling(s).coordinates;
    return coordinates == TF_CROP_AND_RESIZE || coordinates == TF_HALF_PIXEL_FOR_NN ? 0 : unchanged_axes(s, input);
}

static Value *follow_resize(Builder *b, Site *s) {
    Resampling r = read_resampling(s);
    Dims stated;
    if (!r.by_sizes || !input_dims(s, r.list, &stated) || stated.count != r.axes.count)
        return NULL;
    Dim sizes[MAX_RANK];
    bool holds_size = false;
    for (size_t i = 0; i < stated.count; i++) {
        Dim size = shape_dim(input_shape(s, 0), r.axes.items[i]);
        bool is_baked = is_followed(b, size) && dim_is_constant(stated.items[i]);
        if (is_baked && (r.fit != STRETCH || !dim_same(old_size(b, size), stated.items[i])))
            return refuse(b, "it takes that axis to the fixed size %s, which may have followed from the old one",
                          dim_text(b->arena, stated.items[i]));
        sizes[i] = is_baked ? size : stated.items[i];
        holds_size |= is_baked;
    }
    Value **inputs = inputs_to_edit(b);
    inputs[r.list] = holds_size ? emit_sizes(b, (Dims){sizes, stated.count}) : inputs[r.list];
    return with_inputs(b, inputs);
}

static const OpDef rows[] = {
    {"Resize", AXES(unsampled_axes, ANY_LENGTH, follow_resize)},
    {"Upsample", AXES(unsampled_axes, ANY_LENGTH)},
};

const Family resize_axes = FAMILY(ONNX_DOMAIN, rows);
