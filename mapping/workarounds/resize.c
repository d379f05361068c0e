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

static const OpDef rows[] = {
    {"Resize", .workarounds = WORKAROUNDS(over_all_axes, without_symmetric_pixels, as_image)},
};

const Family resize_workarounds = FAMILY(ONNX_DOMAIN, rows);
