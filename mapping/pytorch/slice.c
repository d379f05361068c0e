// The calls that cut tensors apart and join them.
#include "mapping/pytorch/movement.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>

static const char *python_slice(Call *c, const char *start, const char *end, int64_t step) {
    return py(c, "%s:%s%s", same_text(start, "0") ? "" : start, end, step == 1 ? "" : py(c, ":%" PRId64, step));
}

static const char *forward_cut(Call *c, size_t position, Dim end, Dim size, int64_t step) {
    bool takes_rest = dim_is(end, INT64_MAX) || (dim_is_constant(end) && dim_proves(end, AT_LEAST, size));
    return python_slice(c, py_setting_item(c, "starts", position),
                        takes_rest ? "" : py_setting_item(c, "ends", position), step);
}

// PyTorch cannot step backwards, so this cuts the flipped axis, where the index i is ~i.
static const char *backward_cut(Call *c, size_t position, Dim start, Dim end, int64_t axis, int64_t step) {
    if (dim_is(end, INT32_MAX) || dim_is(end, INT64_MAX))
        no_call(c,
                "Going backwards to the largest integer takes nothing by the specification, and all in ONNX Runtime.");
    // A start before the front still takes the first element.
    const char *first = dim_is_constant(start) && start.value >= -1
                            ? py_int(c, ~start.value)
                            : py(c, "~max(%s, -%s)", py_setting_item(c, "starts", position), py_size(c, 0, axis));
    const char *last = !dim_is_constant(end)     ? py(c, "~%s", py_setting_item(c, "ends", position))
                       : end.value <= -INT64_MAX ? ""
                                                 : py_int(c, ~end.value);
    return python_slice(c, first, last, -step);
}

// NULL unless the axes and steps are known.
static const char *slice_by_subscript(Call *c, Site *s) {
    Dims starts, ends;
    Ints axes, steps;
    if (setting_dims(s, "starts", &starts) != KNOWN || setting_dims(s, "ends", &ends) != KNOWN ||
        setting_ints(s, "axes", &axes) == DYNAMIC || setting_ints(s, "steps", &steps) == DYNAMIC)
        return NULL;
    size_t count = starts.count;
    if (count > MAX_RANK || ends.count != count || (axes.count && axes.count != count) ||
        (steps.count && steps.count != count))
        return NULL;
    const char *cuts[MAX_RANK];
    int64_t cut_axes[MAX_RANK], flipped[MAX_RANK];
    size_t flips = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t axis = cut_axes[i] = axes.count ? axes.items[i] : (int64_t)i, step = steps.count ? steps.items[i] : 1;
        if (step > INT32_MAX || step < -INT32_MAX)
            return NULL;
        if (step < 0)
            flipped[flips++] = axis;
        cuts[i] = step < 0 ? backward_cut(c, i, starts.items[i], ends.items[i], axis, step)
                           : forward_cut(c, i, ends.items[i], shape_dim(input_shape(s, 0), axis), step);
    }
    const char *subscript = py_subscript(c, (Ints){cut_axes, count}, cuts);
    if (!subscript || !flips)
        return subscript ? py(c, "x0%s", subscript) : NULL;
    const char *rest = subscript[strspn(subscript, "[:,. ]")] ? subscript : "";
    return py_widened(c, py(c, "x0.flip(%s)%s", py_repeated(c, (Ints){flipped, flips}), rest), NULL);
}

static const char *write_slice(Call *c, Site *s) {
    const char *plain = slice_by_subscript(c, s), *steps = py_setting(c, "steps");
    if (plain)
        return plain;
    const char *lists = py(c, "%s, %s, %s", py_axes(c), py_setting(c, "starts"), py_setting(c, "ends"));
    if (!steps)
        return py(c,
                  "(lambda cuts: x0[tuple(cuts.get(a, slice(None)) for a in range(x0.dim()))])"
                  "({a %% x0.dim(): slice(start, end) for a, start, end in zip(%s)})",
                  lists);
    return py_widened(c,
                      py(c,
                         "(lambda cuts: x0.flip([a for a in cuts if cuts[a][2] < 0])[tuple("
                         "slice(start, end, min(step, n + 1)) if step > 0 else "
                         "slice(~max(start, -n), ~end, min(-step, n + 1)) "
                         "for a, n in enumerate(x0.shape) for start, end, step in [cuts.get(a, (0, n, 1))])])"
                         "({a %% x0.dim(): cut for a, *cut in zip(%s, %s)})",
                         lists, steps),
                      NULL);
}

static bool has_equal_parts(const Site *s) {
    Dims sizes;
    if (setting_dims(s, "split", &sizes) != KNOWN || sizes.count != output_count(s))
        return false;
    EACH (size, sizes)
        if (!dim_same(*size, sizes.items[0]))
            return false;
    return true;
}

static const char *all_parts(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis"), count = (int64_t)output_count(s);
    const char *dim = py_keyword(c, "dim", py_int(c, axis), "0");
    Dim whole = shape_dim(input_shape(s, 0), axis);
    Ints sizes;
    if (has_input(s, 1) && s->version < 2)
        return py(c, "x0.split(x1.long().tolist()%s)", dim);
    if (c->module && has_equal_parts(s))
        return py(c, "x0.chunk(%" PRId64 "%s)", count, dim);
    if (setting_ints(s, "split", &sizes) == DYNAMIC || sizes.count)
        return py(c, "x0.split(%s%s)", py_setting(c, "split"), dim);
    // torch.chunk leaves out a last part that is empty.
    Dim last = dim_sub(whole, dim_times(dim_ceil_div(whole, dim_of(count)), count - 1));
    if (s->version < 18 || dim_is(dim_mod(whole, dim_of(count)), 0) || dim_proves(last, GREATER, dim_of(0)))
        return py(c, "x0.chunk(%" PRId64 "%s)", count, dim);
    return py(c, "x0.tensor_split([(%s + %" PRId64 ") // %" PRId64 " * i for i in range(1, %" PRId64 ")]%s)",
              py_size(c, 0, axis), count - 1, count, count, dim);
}

static const char *write_split(Call *c, Site *s) {
    if (output_count(s) == 1)
        return "x0";
    Names parts = {0};
    bool names_all = true;
    for (size_t i = 0; i < output_count(s); i++) {
        PUSH(c->arena, parts, py(c, "parts[%zu]", i));
        names_all &= has_output(s, i);
    }
    return names_all ? all_parts(c, s)
                     : py(c, "(lambda parts: %s)(%s)", py_outputs(c, parts.items, parts.count), all_parts(c, s));
}

static const char *write_concat(Call *c, Site *s) {
    return py(c, "torch.cat((%s%s)%s)", py_inputs(c, 0), input_count(s) == 1 ? "," : "",
              py_keyword(c, "dim", py_int(c, attr_int_or(s, "axis", 1)), "0"));
}

// Parts that each get the axis along which they are joined are stacked. Lists may hold sizes, which must stay known.
static Value *as_stack(Builder *b, Site *s) {
    int rank = output_shape(s, 0).rank;
    int64_t axis = attr_int(s, "axis");
    ValueList parts = {0};
    for (size_t i = 0; i < input_count(s); i++) {
        Site unsqueeze;
        Ints axes;
        if (rank < 2 || !is_result_of(b, input_value(s, i), "Unsqueeze", &unsqueeze) ||
            setting_ints(&unsqueeze, "axes", &axes) != KNOWN || axes.count != 1 || (axes.items[0] - axis) % rank)
            return NULL;
        PUSH(b->arena, parts, input_value(&unsqueeze, 0));
    }
    Value *list = emit(b, (NodeSpec){"SequenceConstruct", {parts.items, parts.count}}).items[0];
    Value *stack = EMIT_WITH(b, "ConcatFromSequence", ATTRS(INT_ATTR("axis", axis), INT_ATTR("new_axis", 1)), list);
    return stack && shape_same(value_shape(b, stack), output_shape(s, 0)) ? stack : refuse(b, "a size would be lost");
}

static const char *write_trilu(Call *c, Site *s) {
    const char *name = attr_int(s, "upper") ? "triu" : "tril";
    c->equivalent = py(c, "torch.%s", name);
    return py_widened(c, py(c, "x0.%s(%s)", name, has_input(s, 1) ? py_scalar(c, 1) : ""), NULL);
}

static const char *write_reverse_sequence(Call *c, Site *s) {
    const char *rows = py_positions(c, 0, 0), *columns = py_positions(c, 0, 1);
    if (attr_int(s, "time_axis"))
        return py(c, "(lambda t, n: x0[%s[:, None], torch.where(t < n, n - 1 - t, t)])(%s, x1[:, None])", rows,
                  columns);
    return py(c, "(lambda t: x0[torch.where(t < x1, x1 - 1 - t, t), %s])(%s[:, None])", columns, rows);
}

static const OpDef rows[] = {
    {"Concat", .write_call = write_concat, .for_module = as_stack},
    {"DynamicSlice", .write_call = write_slice},
    {"ReverseSequence", .write_call = write_reverse_sequence},
    {"Slice", .write_call = write_slice},
    {"Split", .write_call = write_split},
    {"Trilu", .write_call = write_trilu},
};

const Family slice_calls = FAMILY(ONNX_DOMAIN, rows);
