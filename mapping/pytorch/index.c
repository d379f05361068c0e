// The calls that read and write elements at indices.
#include "mapping/opsets/emit.h"
#include "mapping/pytorch/movement.h"
#include "onnx/module/layer.h"

#include <inttypes.h>

enum { LONGEST_INDEX_LIST = 8 };

static bool never_counts_back(const Site *s) {
    Ints indices;
    if (!input_ints(s, 1, &indices))
        return false;
    EACH (index, indices)
        if (*index < 0)
            return false;
    return true;
}

// A short list of known indices, as a slice if they follow each other. NULL for any others.
static const char *listed_indices(Call *c, Site *s) {
    Ints indices;
    if (!c->module || input_shape(s, 1).rank != 1 || !input_ints(s, 1, &indices) || !indices.count ||
        indices.count > LONGEST_INDEX_LIST)
        return NULL;
    Names items = {0};
    int64_t first = indices.items[0];
    bool is_run = first >= 0 && first < INT32_MAX;
    EACH (index, indices) {
        is_run = is_run && *index == first + (int64_t)items.count;
        PUSH(c->arena, items, py_int(c, *index));
    }
    return is_run ? py(c, "%s:%" PRId64, first ? py_int(c, first) : "", first + (int64_t)items.count)
                  : py(c, "[%s]", joined(c->arena, items, ", "));
}

static const char *write_gather(Call *c, Site *s) {
    Shape data = input_shape(s, 0), indices = input_shape(s, 1);
    int64_t axis = attr_int(s, "axis");
    if (indices.ranked && !indices.rank && py_dim(c, input_dim(s, 1))) {
        c->equivalent = "torch.select";
        return py(c, "x0%s", py_subscript_at(c, axis, py_dim(c, input_dim(s, 1))));
    }
    const char *listed = listed_indices(c, s);
    if (listed)
        return py(c, "x0%s", py_subscript_at(c, axis, listed));
    if (data.rank == 2 && !axis && element_is_float(input_element(s, 0)) && input_fact(s, 0)->tensor) {
        c->equivalent = "torch.nn.Embedding";
        if (never_counts_back(s))
            return NN "embedding(x1, x0)";
        c->note = "torch.nn.Embedding takes no negative indices.";
    }
    return py(c, "x0%s", py_subscript_at(c, axis, "x1"));
}

// An index may count from the end, unless the node was an Embedding before.
static bool embedding_layer(TorchLayer *layer, Site *s) {
    if (attr_int(s, "axis") || input_shape(s, 0).rank != 2 ||
        !add_parameter(layer, (Member){"weight", input_value(s, 0)}))
        return false;
    const char *count = py_size(layer->call, 0, 0);
    layer->class_name = "Embedding";
    layer->stem = "embedding";
    layer->operand = never_counts_back(s) || has_recorded_module(layer) ? "x1" : py(layer->call, "x1 %% %s", count);
    add_argument(layer, "num_embeddings", count, NULL);
    add_argument(layer, "embedding_dim", py_size(layer->call, 0, 1), NULL);
    return true;
}

// torch.gather and torch.scatter take no negative indices.
static const char *axis_and_indices(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis");
    return py(c, "%" PRId64 ", x1%s%s", axis, input_element(s, 1) == ELEMENT_INT64 ? "" : ".long()",
              never_counts_back(s) ? "" : py(c, " %% %s", py_size(c, 0, axis)));
}

static const char *write_gather_elements(Call *c, Site *s) {
    return py_widened(c, py(c, "x0.gather(%s)", axis_and_indices(c, s)), NULL);
}

static const char *write_gather_nd(Call *c, Site *s) {
    if (!attr_int(s, "batch_dims"))
        return "x0[x1.unbind(-1)]";
    return py_template(c, "x0[tuple(torch.arange(n, device=x0.device).reshape([n] + [1] * (x1.dim() - 2 - a)) "
                          "for a, n in enumerate(x0.shape[:$batch_dims])) + x1.unbind(-1)]");
}

// This is how an exporter writes `x[i]`.
static Value *gather_for_one_axis(Builder *b, Site *s) {
    if (attr_int(s, "batch_dims") || !dim_is(shape_dim(input_shape(s, 1), -1), 1))
        return NULL;
    return EMIT(b, "Gather", input_value(s, 0), squeeze(b, input_value(s, 1), INT_LIST(input_shape(s, 1).rank - 1)));
}

// The name in torch.scatter_reduce, or NULL where updates replace or add.
static const char *reduction_name(Call *c, Site *s) {
    const char *name = attr_is(s, "reduction", "mul")   ? "prod"
                       : attr_is(s, "reduction", "max") ? "amax"
                       : attr_is(s, "reduction", "min") ? "amin"
                                                        : NULL;
    Element element = input_element(s, 0);
    if (name &&
        (element_info(element)->class == CLASS_COMPLEX || (element == ELEMENT_UINT64 && !same_text(name, "prod"))))
        no_call(c, "torch.scatter_reduce has no kernel for %s.", element_name(element));
    return name;
}

static const char *write_scatter_elements(Call *c, Site *s) {
    const char *reduction = reduction_name(c, s);
    const char *method = reduction ? "scatter_reduce" : attr_is(s, "reduction", "add") ? "scatter_add" : "scatter";
    c->equivalent = py(c, "torch.%s", method);
    return py_widened(
        c, py(c, "x0.%s(%s, x2%s)", method, axis_and_indices(c, s), reduction ? py(c, ", \"%s\"", reduction) : ""),
        "x2");
}

static const char *write_scatter_nd(Call *c, Site *s) {
    const char *reduction = reduction_name(c, s);
    if (dim_is(shape_dim(input_shape(s, 1), -1), 0))
        return no_call(c, "torch.index_put needs indices for at least one axis.");
    if (!reduction)
        return py_widened(
            c, py(c, "x0.index_put(x1.unbind(-1), x2%s)", attr_is(s, "reduction", "add") ? ", accumulate=True" : ""),
            "x2");
    return py_widened(c,
                      py(c,
                         "x0.flatten().scatter_reduce(0, torch.arange(x0.numel(), device=x0.device).reshape(x0.shape)"
                         "[x1.unbind(-1)].flatten(), x2.flatten(), \"%s\").reshape(x0.shape)",
                         reduction),
                      "x2");
}

static const char *write_tensor_scatter(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis");
    const char *places = py(c, "%s%s", has_input(s, 2) ? "x2[:, None] + " : "", py_positions(c, 1, axis));
    if (attr_is(s, "mode", "circular"))
        places = py(c, "(%s) %% %s", places, py_size(c, 0, axis));
    const char *moved = py_template(c, "movedim($axis, 1)");
    return py_widened(c,
                      py(c, "x0.%s.index_put((%s[:, None], %s), x1.%s).movedim(1, %" PRId64 ")", moved,
                         py_positions(c, 0, 0), places, moved, axis),
                      "x1");
}

static const char *write_one_hot(Call *c, Site *s) {
    const char *depth = py_scalar(c, 1);
    if (!element_is_integer(input_element(s, 1)))
        depth = py(c, "int(%s)", depth);
    const char *is_on = py(c, "(lambda i, k: %s)(x0%s[..., None], torch.arange(%s, device=x0.device))",
                           s->version < 11 ? "i == k" : "(i == k) | (i == k - len(k))",
                           input_element(s, 0) == ELEMENT_INT64 ? "" : ".long()", depth);
    return py(c, "torch.where(%s, x2[1], x2[0])%s", is_on,
              attr_int(s, "axis") == -1 ? "" : py_template(c, ".movedim(-1, $axis)"));
}

// The condition may be shorter or longer than what it selects from.
static const char *write_compress(Call *c, Site *s) {
    if (!has_attr(s, "axis"))
        return "x0.flatten()[x1[:x0.numel()].nonzero()[:, 0]]";
    int64_t axis = attr_int(s, "axis");
    bool fits = dim_same(shape_dim(input_shape(s, 0), axis), shape_dim(input_shape(s, 1), 0));
    return py(c, "x0%s", py_subscript_at(c, axis, fits ? "x1" : py(c, "x1[:%s].nonzero()[:, 0]", py_size(c, 0, axis))));
}

static const char *write_non_zero(Call *c, Site *s) {
    if (input_shape(s, 0).ranked && !input_shape(s, 0).rank)
        return no_call(c,
                       "For a scalar, torch.nonzero and the specification give no coordinate, and ONNX Runtime one.");
    return lacks_kernels(input_element(s, 0)) ? "x0.bool().nonzero().T" : "x0.nonzero().T";
}

static const OpDef rows[] = {
    {"Compress", .write_call = write_compress},
    {"Gather", .write_call = write_gather, .layer = embedding_layer},
    {"GatherElements", .write_call = write_gather_elements},
    {"GatherND", .write_call = write_gather_nd, .for_module = gather_for_one_axis},
    {"NonZero", .write_call = write_non_zero},
    {"OneHot", .write_call = write_one_hot},
    {"Scatter", .write_call = write_scatter_elements},
    {"ScatterElements", .write_call = write_scatter_elements},
    {"ScatterND", .write_call = write_scatter_nd},
    {"TensorScatter", .write_call = write_tensor_scatter},
};

const Family index_calls = FAMILY(ONNX_DOMAIN, rows);
