// Other forms of Resize, for targets.
#include "mapping/opsets/resize.h"
#include "mapping/workarounds/forms.h"

// One of three axes becomes an image of one row.
static Value *as_image(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    if (input_shape(s, 0).rank != 3 || has_attr(s, "axes") || r.roi || r.fit != STRETCH || r.list == SIZE_MAX ||
        r.coordinates == TF_HALF_PIXEL_FOR_NN)
        return NULL;
    Value *list = input_value(s, r.list),
          *one = const_reals(b, value_element(b, list), INT_LIST(1), (const double[]){1});
    list = concat(b, 0, VALUES(slice(b, list, 0, 0, 2), one, slice(b, list, 0, 2, 3)));
    set_input(b, 0, unsqueeze(b, input_value(s, 0), INT_LIST(2)));
    set_input(b, r.list, stored_if_known(b, list));
    return squeeze(b, emit_step(b).items[0], INT_LIST(2));
}

// Axes of one element have nothing to interpolate.
static Value *as_expansion(Builder *b, Site *s) {
    Resampling r = known_resampling(b, s);
    Shape from = input_shape(s, 0), to = output_shape(s, 0);
    if (r.roi || r.fit != STRETCH || !from.ranked || from.rank != to.rank)
        return NULL;
    int64_t sizes[MAX_RANK];
    for (int axis = 0; axis < from.rank; axis++) {
        bool grows = dim_is(from.dims[axis], 1) && dim_is_constant(to.dims[axis]);
        if (!grows && (r.axes.count != (size_t)from.rank || has_attr(s, "axes") ||
                       resize_factor(s, &r, (size_t)axis) != 1 || r.coordinates == TF_HALF_PIXEL_FOR_NN))
            return NULL;
        sizes[axis] = grows ? to.dims[axis].value : 1;
    }
    return EMIT(b, "Expand", input_value(s, 0), const_ints(b, (Ints){sizes, (size_t)from.rank}));
}

static const OpDef rows[] = {
    {"Resize", .workarounds = WORKAROUNDS(over_all_axes, without_symmetric_pixels, as_expansion, as_image)},
};

const Family resize_workarounds = FAMILY(ONNX_DOMAIN, rows);
