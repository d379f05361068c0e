// The calls that read a shape, or lay the same elements out in another.
#include "mapping/pytorch/movement.h"
#include "onnx/module/layer.h"
#include "onnx/module/records.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>

static const char *write_shape(Call *c, Site *s) {
    const char *start = attr_int(s, "start") ? py_int(c, attr_int(s, "start")) : "";
    const char *end = has_attr(s, "end") ? py_int(c, attr_int(s, "end")) : "";
    // An empty list would make a tensor of floats.
    bool has_sizes = dim_proves(shape_dim(output_shape(s, 0), 0), GREATER, dim_of(0));
    return py(c, "torch.tensor(x0.shape%s%s, device=x0.device)", *start || *end ? py(c, "[%s:%s]", start, end) : "",
              has_sizes ? "" : ", dtype=torch.int64");
}

// Whether a size may be a 0 that copies a size other than 0.
static bool may_copy_size_at(const Site *s, Dims sizes, size_t axis) {
    Shape x = input_shape(s, 0);
    return (!x.ranked || axis < (size_t)x.rank) && !dim_proves(sizes.items[axis], NOT_EQUAL, dim_of(0)) &&
           !dim_same(sizes.items[axis], shape_dim(x, (int64_t)axis));
}

static bool may_copy_size(Site *s) {
    Dims sizes;
    if (attr_int(s, "allowzero"))
        return false;
    if (setting_dims(s, "shape", &sizes) != KNOWN)
        return true;
    for (size_t i = 0; i < sizes.count; i++)
        if (may_copy_size_at(s, sizes, i))
            return true;
    return false;
}

static const char *write_reshape(Call *c, Site *s) {
    Ints target;
    Presence presence = setting_ints(s, "shape", &target);
    if (presence == ABSENT)
        return no_call(c, "It states no shape, which torch.reshape needs.");
    Dims symbolic;
    Names computed =
        presence == DYNAMIC && setting_dims(s, "shape", &symbolic) == KNOWN ? py_dims(c, symbolic) : (Names){0};
    for (size_t i = 0; i < computed.count && !attr_int(s, "allowzero"); i++)
        if (dim_is(symbolic.items[i], 0))
            computed.items[i] = py_size(c, 0, (int64_t)i);
        else if (may_copy_size_at(s, symbolic, i))
            computed.items[i] = py(c, "%s or x0.shape[%zu]", computed.items[i], i);
    if (computed.count)
        return py(c, "x0.reshape(%s)", py_sizes(c, computed));
    if (presence == DYNAMIC)
        return may_copy_size(s) ? "x0.reshape([n or x0.shape[i] for i, n in enumerate(x1.tolist())])"
                                : "x0.reshape(x1.tolist())";
    Names sizes = {0};
    for (size_t i = 0; i < target.count; i++)
        PUSH(c->arena, sizes,
             target.items[i] || attr_int(s, "allowzero") ? py_int(c, target.items[i])
             : c->module                                 ? py_size(c, 0, (int64_t)i)
                                                         : py(c, "x0.shape[%zu]", i));
    return py(c, "x0.reshape(%s)", py_sizes(c, sizes));
}

// ONNX copies a size where the target has a 0. PyTorch meant no such thing by a size that it computed.
static Value *with_literal_sizes(Builder *b, Site *s) {
    Dims sizes;
    if (s->version < 14 || !may_copy_size(s) || setting_dims(s, "shape", &sizes) != KNOWN ||
        !is_by_pytorch(s->analysis->model))
        return NULL;
    EACH (size, sizes)
        if (dim_is(*size, 0))
            return NULL;
    return EMIT_WITH(b, "Reshape", ATTRS(INT_ATTR("allowzero", 1)), input_value(s, 0), input_value(s, 1));
}

static const char *write_flatten(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis");
    int rank = input_shape(s, 0).rank;
    if (rank >= 2 && (axis == 1 || axis == 1 - rank))
        return "x0.flatten(1)";
    if (rank >= 2 && (axis == -1 || axis == rank - 1))
        return "x0.flatten(0, -2)";
    int64_t leading = axis < 0 ? axis + rank : axis;
    if (c->module && rank && leading == rank)
        return "x0.reshape(-1, 1)";
    if (c->module && rank && !leading)
        return "x0.reshape(1, -1)";
    if (c->module && rank)
        return py(c, "x0.flatten(%" PRId64 ").flatten(0, -2)", leading);
    return axis ? py_template(c, "x0.reshape(x0.shape[:$axis].numel(), x0.shape[$axis:].numel())")
                : "x0.reshape(1, -1)";
}

static bool flatten_layer(TorchLayer *layer, Site *s) {
    layer->class_name = "Flatten";
    return input_shape(s, 0).rank >= 2 && attr_int(s, "axis") == 1;
}

// Each axis once and in rising order, counted from the front of `rank` axes. None if one lies outside them.
static Ints sorted_axes(Call *c, Ints axes, int64_t rank) {
    bool named[MAX_RANK] = {0};
    EACH (axis, axes) {
        if (rank > MAX_RANK || *axis < -rank || *axis >= rank)
            return (Ints){0};
        named[*axis < 0 ? *axis + rank : *axis] = true;
    }
    int64_t *sorted = NEW_ARRAY(c->arena, int64_t, axes.count);
    size_t count = 0;
    for (int axis = 0; axis < MAX_RANK; axis++)
        if (named[axis])
            sorted[count++] = axis;
    return (Ints){sorted, count};
}

static const char *write_squeeze(Call *c, Site *s) {
    Shape x = input_shape(s, 0);
    Ints axes;
    Presence presence = setting_ints(s, "axes", &axes);
    if (presence == DYNAMIC)
        return py(c, "x0.squeeze(%s)", py_setting(c, "axes"));
    if (presence == KNOWN && !axes.count && !output_shape(s, 0).ranked)
        return no_call(c, "Runtimes differ on whether an empty list of axes removes every size of 1 or none.");
    if (!axes.count)
        return "x0.squeeze()";
    return py(c, "x0.squeeze(%s)", py_repeated(c, x.ranked && axes.count > 1 ? sorted_axes(c, axes, x.rank) : axes));
}

// A part of size 1 without its axis is `x[:, i]`.
static Value *index_for_part(Builder *b, Site *s) {
    const Value *part = input_value(s, 0);
    int rank = input_shape(s, 0).rank;
    Site split;
    Ints axes;
    if (!rank || !is_result_of(b, part, "Split", &split) || setting_ints(s, "axes", &axes) != KNOWN ||
        axes.count != 1 || (axes.items[0] - attr_int(&split, "axis")) % rank)
        return NULL;
    Dim start = dim_of(0);
    for (size_t i = 0; i < part->position; i++)
        start = dim_add(start, shape_dim(output_shape(&split, i), axes.items[0]));
    if (!dim_is_constant(start))
        return NULL;
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", axes.items[0])), input_value(&split, 0),
                     const_int(b, start.value));
}

static Value *index_for_list(Builder *b, Site *s) {
    int rank = input_shape(s, 0).rank;
    Site gather;
    Ints axes;
    int64_t index;
    if (!rank || !is_result_of(b, input_value(s, 0), "Gather", &gather) || input_shape(&gather, 1).rank != 1 ||
        !input_int(&gather, 1, &index) || setting_ints(s, "axes", &axes) != KNOWN || axes.count != 1 ||
        (axes.items[0] - attr_int(&gather, "axis")) % rank)
        return NULL;
    return emit_like(b, &gather, VALUES(input_value(&gather, 0), const_int(b, index))).items[0];
}

// Any axis that the reduction left has size 1, so these may as well go over all.
static Value *whole_reduction(Builder *b, Site *s) {
    static const char *const reductions[] = {"ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum"};
    Site reduction;
    for (size_t i = 0; i < COUNT(reductions); i++)
        if (input_value(s, 0)->uses == 1 && is_result_of(b, input_value(s, 0), reductions[i], &reduction))
            return EMIT_WITH(b, reductions[i], ATTRS(INT_ATTR("keepdims", 0)), input_value(&reduction, 0));
    return NULL;
}

static Value *without_squeeze(Builder *b, Site *s) {
    Value *indexed = index_for_part(b, s);
    Shape y = output_shape(s, 0);
    indexed = indexed ? indexed : index_for_list(b, s);
    return indexed || !y.ranked || y.rank ? indexed : whole_reduction(b, s);
}

static const char *write_unsqueeze(Call *c, Site *s) {
    Shape x = input_shape(s, 0);
    Ints axes;
    if (setting_ints(s, "axes", &axes) == KNOWN && axes.count == 1)
        return py(c, "x0.unsqueeze(%" PRId64 ")", axes.items[0]);
    if (dim_is(shape_elements(input_shape(s, 1)), 1))
        return "x0.unsqueeze(x1.item())";
    Ints sorted = x.ranked ? sorted_axes(c, axes, x.rank + (int64_t)axes.count) : (Ints){0};
    if (!sorted.count)
        return py(
            c,
            "(lambda axes, sizes: x0.reshape([1 if i in axes or i - x0.dim() - len(axes) in axes else next(sizes) "
            "for i in range(x0.dim() + len(axes))]))(%s, iter(x0.shape))",
            py_axes(c));
    Names items = {0};
    for (size_t next = 0; c->module && next < sorted.count; next += same_text(items.items[items.count - 1], "None"))
        PUSH(c->arena, items, sorted.items[next] == (int64_t)items.count ? "None" : ":");
    if (items.count)
        return py(c, "x0[%s]", joined(c->arena, items, ", "));
    Buffer out = {.arena = c->arena};
    EACH (axis, sorted)
        append(&out, ".unsqueeze(%" PRId64 ")", *axis);
    return py(c, "x0%s", buffer_text(&out));
}

static const char *write_transpose(Call *c, Site *s) {
    Ints perm = attr_ints(s, "perm");
    Shape x = input_shape(s, 0);
    if (!perm.count && !x.ranked)
        return "x0.permute(list(reversed(range(x0.dim()))))";
    Names order = {0}, moved = {0};
    for (size_t axis = 0; axis < perm.count && c->module; axis++)
        if (perm.items[axis] != (int64_t)axis)
            PUSH(c->arena, moved, py_int(c, (int64_t)axis));
    if (moved.count == 2)
        return py(c, "x0.transpose(%s)", py_sizes(c, moved));
    EACH (axis, perm)
        PUSH(c->arena, order, py_int(c, *axis));
    for (int axis = x.rank - 1; axis >= 0 && !perm.count; axis--)
        PUSH(c->arena, order, py_int(c, axis));
    return py(c, "x0.permute(%s)", py_sizes(c, order));
}

// Whether the target is the result's shape. PyTorch does not let a 1 in it stand for the input's size.
static bool expands_one_way(Site *s) {
    Shape x = input_shape(s, 0);
    Dims target;
    if (!x.ranked || !input_dims(s, 1, &target) || target.count < (size_t)x.rank)
        return false;
    for (int axis = 0; axis < x.rank; axis++) {
        Dim size = target.items[target.count - (size_t)(x.rank - axis)];
        if (!dim_is(x.dims[axis], 1) && !dim_same(size, x.dims[axis]) && !dim_proves(size, NOT_EQUAL, dim_of(1)))
            return false;
    }
    return true;
}

// With -1 for each axis that keeps its size. None unless each size can be told.
static Names expanded_sizes(Call *c, Site *s) {
    Shape x = input_shape(s, 0), y = output_shape(s, 0);
    Names sizes = {0};
    for (int axis = -y.rank; axis < 0 && x.ranked && c->module; axis++) {
        const char *size = dim_same(shape_dim(x, axis), shape_dim(y, axis)) ? "-1" : py_dim(c, shape_dim(y, axis));
        if (!size)
            return (Names){0};
        PUSH(c->arena, sizes, size);
    }
    return sizes;
}

static const char *write_expand(Call *c, Site *s) {
    Shape x = input_shape(s, 0);
    Ints target;
    Names computed = expanded_sizes(c, s);
    if (computed.count)
        return py(c, "x0.expand(%s)", py_sizes(c, computed));
    if (!x.ranked || !input_ints(s, 1, &target))
        return py(c, expands_one_way(s) ? "x0.expand(%s)" : "x0.expand(torch.broadcast_shapes(x0.shape, %s))",
                  py_list(c, 1));
    Names sizes = {0};
    for (size_t left = target.count > (size_t)x.rank ? target.count : (size_t)x.rank; left; left--) {
        int64_t size = left <= target.count ? target.items[target.count - left] : 1;
        PUSH(c->arena, sizes, py_int(c, size == 1 && left <= (size_t)x.rank ? -1 : size));
    }
    return py(c, "x0.expand(%s)", py_sizes(c, sizes));
}

static const char *write_tile(Call *c, Site *s) {
    if (s->version < 6)
        return "x0.repeat([int(x1) if i == int(x2) % x0.dim() else 1 for i in range(x0.dim())])";
    return py(c, "x0.tile(%s)", py_list(c, 1));
}

static const char *write_depth_to_space(Call *c, Site *s) {
    if (!attr_is(s, "mode", "CRD"))
        return py_template(
            c, "x0.unflatten(1, ($blocksize, $blocksize, -1)).permute(0, 3, 4, 1, 5, 2).flatten(4).flatten(2, 3)");
    c->note = NULL;
    return py_widened(c, py_template(c, NN "pixel_shuffle(x0, $blocksize)"), NULL);
}

static bool pixel_shuffle_layer(TorchLayer *layer, Site *s) {
    return attr_is(s, "mode", "CRD") && layer_like_call(layer, s);
}

static const OpDef rows[] = {
    {"DepthToSpace", .write_call = write_depth_to_space, .layer = pixel_shuffle_layer},
    {"Expand", .write_call = write_expand},
    {"Flatten", .write_call = write_flatten, .layer = flatten_layer},
    {"Reshape", .write_call = write_reshape, .for_module = with_literal_sizes},
    {"Shape", .write_call = write_shape},
    {"Squeeze", .write_call = write_squeeze, .for_module = without_squeeze},
    {"Tile", .write_call = write_tile},
    {"Transpose", .write_call = write_transpose},
    {"Unsqueeze", .write_call = write_unsqueeze},
};

const Family reshape_calls = FAMILY(ONNX_DOMAIN, rows);
