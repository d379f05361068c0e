#include "mapping/pytorch/movement.h"

#include "onnx/annotate/identifiers.h"

#include <inttypes.h>

const char *py_sizes(Call *c, Names sizes) {
    return sizes.count ? joined(c->arena, sizes, ", ") : "()";
}

const char *py_setting_item(Call *c, const char *name, size_t position) {
    Dims items;
    if (setting_dims(c->site, name, &items) == KNOWN && position < items.count && py_dim(c, items.items[position]))
        return py_dim(c, items.items[position]);
    return py(c, "x%zu[%zu]", input_named(c->site, name), position);
}

const char *py_axes(Call *c) {
    const char *axes = py_setting(c, "axes");
    return axes ? axes : "range(x0.dim())";
}

const char *py_subscript(Call *c, Ints axes, const char *const *items) {
    Shape x = input_shape(c->site, 0);
    bool from_end =
        axes.count && (x.ranked ? axes.count == 1 && x.rank > 2 && (axes.items[0] == -1 || axes.items[0] == x.rank - 1)
                                : axes.items[0] < 0);
    const char *slots[MAX_RANK] = {0}; // Counted from the end that the subscript starts at.
    int64_t used = 0;
    for (size_t i = 0; i < axes.count; i++) {
        int64_t axis = axes.items[i], slot = axis < 0 && x.ranked ? axis + x.rank : axis;
        if (from_end)
            slot = x.ranked ? 0 : ~axis;
        if (slot < 0 || slot >= MAX_RANK)
            return NULL;
        slots[slot] = items[i];
        used = slot < used ? used : slot + 1;
    }
    Names parts = {0};
    if (from_end || !used)
        PUSH(c->arena, parts, "...");
    for (int64_t i = 0; i < used; i++) {
        const char *item = slots[from_end ? used - 1 - i : i];
        PUSH(c->arena, parts, item ? item : ":");
    }
    return py(c, "[%s]", joined(c->arena, parts, ", "));
}

const char *py_subscript_at(Call *c, int64_t axis, const char *item) {
    const char *subscript = py_subscript(c, (Ints){&axis, 1}, &item);
    if (!subscript)
        no_call(c, "PyTorch has no tensor with an axis %" PRId64 ".", axis);
    return subscript ? subscript : "";
}

const char *py_positions(Call *c, size_t index, int64_t axis) {
    return py(c, "torch.arange(%s, device=x0.device)", py_size(c, index, axis));
}

bool lacks_kernels(Element element) {
    const ElementInfo *info = element_info(element);
    return info->class == CLASS_UNSIGNED ? info->bits > 8 : info->class == CLASS_FLOAT && info->bits <= 8;
}

const char *py_widened(Call *c, const char *expression, const char *other) {
    Element element = input_element(c->site, 0);
    const char *wider = element_is_float(element) ? "float" : "long";
    if (!lacks_kernels(element))
        return expression;
    const char *body = with_input_named(c->arena, expression, "x0", "wide");
    if (!other)
        return py(c, "(lambda wide: %s)(x0.%s()).to(x0.dtype)", body, wider);
    return py(c, "(lambda wide, other: %s)(x0.%s(), %s.%s()).to(x0.dtype)",
              with_input_named(c->arena, body, other, "other"), wider, other, wider);
}
