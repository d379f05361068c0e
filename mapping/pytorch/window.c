#include "mapping/pytorch/window.h"

#include <inttypes.h>

Window call_window(Call *c) {
    Window w = read_window(c->site);
    if (!w.rank)
        no_call(c, "PyTorch has a function for each count of spatial axes, which is not known here.");
    return w;
}

void fit_equivalent(Call *c, const char *stem, int axes) {
    if (axes >= 1 && axes <= MAX_TORCH_AXES)
        c->equivalent = py(c, "%s%dd", stem, axes);
}

bool constant_sizes(Call *c, Shape shape, Ints *sizes) {
    int64_t *values = NEW_ARRAY(c->arena, int64_t, (size_t)shape.rank);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (!dim_is_constant(shape.dims[axis]))
            return false;
        values[axis] = shape.dims[axis].value;
    }
    *sizes = (Ints){values, (size_t)shape.rank};
    return shape.ranked;
}

bool even_pads(Call *c, const Window *w, Ints *pads) {
    for (int axis = 0; axis < w->rank; axis++)
        if (!dim_same(w->pads_begin.dims[axis], w->pads_end.dims[axis]))
            return false;
    return constant_sizes(c, w->pads_begin, pads);
}

const char *py_extent(Call *c, const Window *w, int axis) {
    return py_size(c, 0, axis + (w->channels_last ? 1 : 2));
}

const char *py_pad(Call *c, const Window *w, int axis, bool at_end, const char *span) {
    Dim pad = (at_end ? w->pads_end : w->pads_begin).dims[axis];
    if (dim_is_constant(pad))
        return py_int(c, pad.value);
    const char *total =
        py(c, "max(%s - 1 - (%s - 1) %% %" PRId64 ", 0)", span, py_extent(c, w, axis), w->strides.items[axis]);
    return at_end == (w->auto_pad == PAD_SAME_UPPER) ? py(c, "(%s + 1) // 2", total) : py(c, "%s // 2", total);
}

const char *py_padded(Call *c, const char *x, Names starts, Names ends, const char *value) {
    Buffer pads = {.arena = c->arena};
    bool needed = false;
    for (size_t i = starts.count; i--;) {
        append(&pads, "%s, %s%s", starts.items[i], ends.items[i], i ? ", " : "");
        needed |= !same_text(starts.items[i], "0") || !same_text(ends.items[i], "0");
    }
    return needed ? py(c, NN "pad(%s, (%s)%s)", x, buffer_text(&pads), py_keyword(c, "value", value, NULL)) : x;
}

static bool has_channels_last(const Site *s) {
    return starts_with(s->node->op_type, "Nhwc") || attr_int(s, "channels_last");
}

const char *py_channels_first(Call *c, const char *x) {
    return has_channels_last(c->site) ? py(c, "%s.movedim(-1, 1)", x) : x;
}

const char *py_channels_back(Call *c, const char *y) {
    return has_channels_last(c->site) ? py(c, "%s.movedim(1, -1)", y) : y;
}

const char *py_requantized(Call *c, const char *steps, const char *zero_point) {
    Element element = output_element(c->site, 0);
    return py(c, "(torch.round(%s) + %s).clamp(%s).to(%s)", steps, zero_point,
              element == ELEMENT_INT8 ? "-128, 127" : "0, 255", py_dtype(c, element));
}
