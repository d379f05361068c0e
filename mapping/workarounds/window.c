#include "mapping/workarounds/window.h"

#include "mapping/opsets/indexing.h"
#include "mapping/opsets/pool.h"
#include "mapping/workarounds/forms.h"

Value *with_explicit_pads(Builder *b, Site *s) {
    Window w = read_window(s);
    Ints pads;
    if ((w.auto_pad == PAD_EXPLICIT && !has_attr(s, "output_shape")) || !constant_pads(b, &w, &pads))
        return NULL;
    drop_attr(b, "auto_pad");
    drop_attr(b, "output_shape");
    // With auto_pad it has no effect, and with `pads` it would.
    drop_attr(b, "ceil_mode");
    set_attr(b, INTS_ATTR("pads", pads));
    return NULL;
}

Value *over_one_row(Builder *b, Site *s, size_t weights) {
    static const struct {
        const char *name;
        int64_t for_rows;
    } lists[] = {{"dilations", 1}, {"kernel_shape", 1}, {"output_padding", 0}, {"output_shape", 1}, {"strides", 1}};
    if (read_window(s).rank != 1 || has_output(s, 1) || attr_ints(s, "output_shape").count > 1)
        return NULL;
    for (size_t i = 0; i < COUNT(lists); i++)
        if (attr_ints(s, lists[i].name).count == 1)
            set_attr(b, INTS_ATTR(lists[i].name, INT_LIST(lists[i].for_rows, attr_ints(s, lists[i].name).items[0])));
    Ints pads = attr_ints(s, "pads");
    if (pads.count == 2)
        set_attr(b, INTS_ATTR("pads", INT_LIST(0, pads.items[0], 0, pads.items[1])));
    set_input(b, 0, unsqueeze(b, input_value(s, 0), INT_LIST(2)));
    if (weights)
        set_input(b, weights, stored_if_known(b, unsqueeze(b, input_value(s, weights), INT_LIST(2))));
    return squeeze(b, emit_step(b).items[0], INT_LIST(2));
}

void drop_padding(Builder *b) {
    drop_attr(b, "auto_pad");
    drop_attr(b, "ceil_mode");
    drop_attr(b, "output_padding");
    drop_attr(b, "output_shape");
    drop_attr(b, "pads");
}

// The pads of all axes under SAME_UPPER or SAME_LOWER.
static Value *pads_of_this_run(Builder *b, const Window *w, Value *x) {
    int64_t *slack = NEW_ARRAY(b->arena, int64_t, (size_t)w->rank);
    for (int axis = 0; axis < w->rank; axis++) {
        if (!dim_is_constant(window_span(w, axis)))
            return refuse(b, "the size of its kernel is not known");
        slack[axis] = window_span(w, axis).value - 1;
    }
    Value *last = plus(b, sizes_of(b, x, 2, INT64_MAX), -1);
    Value *total =
        index_sub(b, const_ints(b, (Ints){slack, (size_t)w->rank}), index_mod(b, last, const_ints(b, w->strides)));
    total = index_max(b, total, const_int(b, 0));
    Value *half = EMIT(b, "Div", total, const_int(b, 2)), *rest = index_sub(b, total, half), *none = INTS(b, 0, 0);
    return concat(b, 0,
                  w->auto_pad == PAD_SAME_UPPER ? VALUES(none, half, none, rest) : VALUES(none, rest, none, half));
}

void pad_input(Builder *b, const Window *w, double filler) {
    Value *x = input_value(b->site, 0);
    Padding padding;
    if (!w->rank)
        return;
    if (w->auto_pad > PAD_VALID && !constant_pads(b, w, &padding.total))
        set_input(b, 0, EMIT(b, "Pad", x, pads_of_this_run(b, w, x), scalar_like(b, x, filler)));
    else if (read_padding(b, w, &padding) && has_any_but(padding.total, 0))
        set_input(b, 0, pad_spatial(b, x, padding.total, filler));
    else
        return;
    drop_padding(b);
}
