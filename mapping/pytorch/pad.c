// The calls that pad tensors.
#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/movement.h"
#include "mapping/pytorch/window.h"

// As PyTorch lists them: before and after each axis, from the last axis on.
typedef struct {
    Dim amounts[2 * MAX_RANK];
    size_t axes; // Up to the last one that is padded.
} Padding;

static const char *pads_name(const Site *s) {
    return s->version < 2 ? "paddings" : "pads";
}

static bool known_padding(const Call *c, Padding *padding) {
    const Site *s = c->site;
    Dims pads;
    Ints axes;
    Presence has_axes = setting_ints(s, "axes", &axes);
    if (setting_dims(s, pads_name(s), &pads) != KNOWN || has_axes == DYNAMIC)
        return false;
    EACH (amount, pads)
        if (!is_computable_size(c->module, *amount, s->node))
            return false;
    size_t count = pads.count / 2;
    int64_t rank = has_axes == KNOWN ? input_shape(s, 0).rank : (int64_t)count;
    if (rank > MAX_RANK || (has_axes == KNOWN && axes.count != count))
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t axis = has_axes == KNOWN ? axes.items[i] : (int64_t)i;
        if (axis < -rank || axis >= rank)
            return false;
        size_t slot = (size_t)(axis < 0 ? ~axis : rank - 1 - axis);
        padding->amounts[2 * slot] = pads.items[i];
        padding->amounts[2 * slot + 1] = pads.items[count + i];
        if (!(dim_is(pads.items[i], 0) && dim_is(pads.items[count + i], 0)) && slot >= padding->axes)
            padding->axes = slot + 1;
    }
    return true;
}

static const char *py_amounts(Call *c, const Padding *padding, size_t axes) {
    Names amounts = {0};
    for (size_t i = 0; i < 2 * axes; i++)
        PUSH(c->arena, amounts, py_dim(c, padding->amounts[i]));
    return py_tuple_of(c, amounts);
}

// A list with (before, after) for each axis.
static const char *pairs_by_axis(Call *c, Site *s) {
    const char *pads = py_setting(c, pads_name(s));
    if (!has_input(s, 3))
        return py(c, "(lambda p: list(zip(p, p[x0.dim():])))(%s)", pads);
    return py(c,
              "(lambda p, axes: [dict(zip(axes, zip(p, p[len(axes):]))).get(a, (0, 0)) for a in range(x0.dim())])"
              "(%s, [a %% x0.dim() for a in %s])",
              pads, py_axes(c));
}

static const char *amounts_at_run_time(Call *c, Site *s) {
    if (c->module && has_input(s, 1) && !has_input(s, 3))
        return "x1.reshape(2, -1).T.flip(0).flatten().tolist()";
    return py(c, "[n for pair in reversed(%s) for n in pair]", pairs_by_axis(c, s));
}

// NULL for zeros.
static const char *fill_value(Call *c, Site *s) {
    float stated = attr_float(s, "value");
    const char *number = has_input(s, 2) && !input_shape(s, 2).rank ? py_number(c, 2) : NULL;
    const char *value = number                                  ? number
                        : has_input(s, 2)                       ? py_scalar(c, 2)
                        : input_element(s, 0) == ELEMENT_DOUBLE ? py_double(c, stated)
                                                                : py_float(c, stated);
    return same_text(value, "0") || same_text(value, "0.0") ? NULL : value;
}

static const char *pad_with_value(Call *c, Site *s, const char *amounts) {
    Element element = input_element(s, 0);
    const char *value = fill_value(c, s);
    if (!value)
        return py(c, NN "pad(x0, %s)", amounts);
    // The usual function passes its value as a double, which holds neither every integer nor a complex number.
    if (has_input(s, 2) && !element_is_float(element) && (!element || element_info(element)->bits >= 64))
        return py(c, "torch.constant_pad_nd(x0, %s, %s)", amounts, element == ELEMENT_UINT64 ? "x2.item()" : value);
    return py(c, NN "pad(x0, %s, value=%s)", amounts, value);
}

// PyTorch repeats elements on up to three last axes, after one or two others, and goes round at most once.
static bool torch_can_repeat(const Call *c, const Padding *padding) {
    const Site *s = c->site;
    Shape x = input_shape(s, 0);
    Element element = input_element(s, 0);
    if (x.rank < 2 || x.rank > 5 || padding->axes > 3 || padding->axes >= (size_t)x.rank || !element ||
        element == ELEMENT_BOOL || lacks_kernels(element))
        return false;
    for (size_t i = 0; i < 2 * padding->axes; i++) {
        Dim amount = padding->amounts[i], size = x.dims[(size_t)x.rank - 1 - i / 2];
        Truth crops = dim_compare(amount, LESS, dim_of(0));
        bool goes_round = !dim_proves(amount, AT_MOST, dim_of(1)) && !dim_proves(amount, AT_MOST, size);
        if (crops == YES || (attr_is(s, "mode", "reflect") && dim_proves(amount, AT_LEAST, size)) ||
            (!restores_pytorch(c) && (crops == MAYBE || (attr_is(s, "mode", "wrap") && goes_round))))
            return false;
    }
    return true;
}

// PyTorch wants amounts for all axes after the channels.
static size_t listed_axes(const Site *s, const Padding *padding) {
    int spatial = input_shape(s, 0).rank - 2;
    return spatial > (int)padding->axes ? (size_t)spatial : padding->axes;
}

// Negative pads crop first. `source` takes the position i to one of the n elements that are left.
static const char *pad_by_indexing(Call *c, Site *s, const char *source) {
    return py(c,
              "x0[torch.meshgrid([max(-before, 0) + %s for size, (before, after) in zip(x0.shape, %s) "
              "for n in [size + min(before, 0) + min(after, 0)] "
              "for i in [torch.arange(-max(before, 0), n + max(after, 0), device=x0.device)]], indexing=\"ij\")]",
              source, pairs_by_axis(c, s));
}

static const struct {
    const char *name, *torch, *layer, *source;
} modes[] = {
    {"edge", "replicate", "Replication", "i.clamp(0, n - 1)"},
    {"reflect", "reflect", "Reflection", "n - 1 - (i % max(2 * n - 2, 1) - n + 1).abs()"},
    {"wrap", "circular", "Circular", "i % max(n, 1)"},
};

static const char *write_pad(Call *c, Site *s) {
    Padding padding = {0};
    bool known = known_padding(c, &padding);
    if (known && !padding.axes)
        return "x0";
    for (size_t i = 0; i < COUNT(modes); i++) {
        if (!attr_is(s, "mode", modes[i].name))
            continue;
        if (!known || !torch_can_repeat(c, &padding))
            return pad_by_indexing(c, s, modes[i].source);
        return py(c, NN "pad(x0, %s, mode=\"%s\")", py_amounts(c, &padding, listed_axes(s, &padding)), modes[i].torch);
    }
    return pad_with_value(c, s, known ? py_amounts(c, &padding, padding.axes) : amounts_at_run_time(c, s));
}

// The start of its class's name; NULL if it has none.
static const char *layer_kind(Call *c, Site *s, const Padding *padding) {
    for (size_t i = 0; i < COUNT(modes); i++)
        if (attr_is(s, "mode", modes[i].name))
            return torch_can_repeat(c, padding) ? modes[i].layer : NULL;
    return fill_value(c, s) ? NULL : "Zero";
}

static bool pad_layer(TorchLayer *layer, Site *s) {
    Call *c = layer->call;
    Padding padding = {0};
    Ints amounts;
    if (!known_padding(c, &padding) || !padding.axes)
        return false;
    size_t axes = listed_axes(s, &padding);
    const char *kind = layer_kind(c, s, &padding);
    if (!kind || axes > MAX_TORCH_AXES ||
        !constant_sizes(c, (Shape){.ranked = true, .rank = 2 * (int)axes, .dims = padding.amounts}, &amounts))
        return false;
    layer->class_name = py(c, "%sPad%zud", kind, axes);
    add_argument(layer, "padding", py_repeated(c, amounts), NULL);
    return true;
}

static const char *write_center_crop_pad(Call *c, Site *s) {
    (void)s;
    return py(c,
              "(lambda growth: " NN "pad(x0, [n for a in reversed(range(x0.dim())) for d in [growth.get(a, 0)] "
              "for n in (int(d / 2), d - int(d / 2))]))({a %% x0.dim(): n - x0.shape[a] for a, n in zip(%s, %s)})",
              py_axes(c), py_list(c, 1));
}

static const OpDef rows[] = {
    {"CenterCropPad", .write_call = write_center_crop_pad},
    {"Pad", .write_call = write_pad, .layer = pad_layer},
};

const Family pad_calls = FAMILY(ONNX_DOMAIN, rows);
