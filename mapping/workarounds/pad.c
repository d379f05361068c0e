// Other forms of Pad, for targets.
#include "mapping/opsets/pad.h"

// Negative pads crop first, and only what is left repeats.
static Value *with_crop_apart(Builder *b, Site *s) {
    Ints pads;
    if (s->version < 11 || has_input(s, 3) || !input_ints(s, 1, &pads))
        return NULL;
    Value *x = input_value(s, 0);
    int64_t *growth = NEW_ARRAY(b->arena, int64_t, pads.count), rank = (int64_t)pads.count / 2;
    bool grows = false;
    for (int64_t axis = 0; axis < rank; axis++) {
        int64_t before = pads.items[axis], after = pads.items[rank + axis];
        growth[axis] = before > 0 ? before : 0;
        growth[rank + axis] = after > 0 ? after : 0;
        grows |= before > 0 || after > 0;
        if (before >= 0 && after >= 0)
            continue;
        // A crop beyond the axis would reach into the padding at its other end.
        bool is_mixed = before > 0 || after > 0;
        if (before == INT64_MIN ||
            (is_mixed && !dim_proves(dim_plus(shape_dim(input_shape(s, 0), axis), before < 0 ? before : after),
                                     AT_LEAST, dim_of(0))))
            return NULL;
        x = slice(b, x, axis, before < 0 ? -before : 0, after < 0 ? after : INT64_MAX);
    }
    if (x == input_value(s, 0))
        return NULL;
    if (!grows)
        return x;
    set_input(b, 0, x);
    set_input(b, 1, const_ints(b, (Ints){growth, pads.count}));
    return NULL;
}

static const OpDef rows[] = {
    {"Pad", .workarounds = WORKAROUNDS(pad_without_axes, with_crop_apart)},
};

const Family pad_workarounds = FAMILY(ONNX_DOMAIN, rows);
