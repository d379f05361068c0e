// The calls of normalizations.
#include "mapping/pytorch/normalize.h"

#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/window.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>
#include <math.h>

static const char *epsilon(Call *c) {
    return py_float(c, attr_float(c->site, "epsilon"));
}

static const char *eps_keyword(Call *c) {
    return py_keyword(c, "eps", epsilon(c), py_float(c, 1e-5f));
}

static bool has_mixed_types(const Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        if (has_input(s, i) && input_element(s, i) != input_element(s, 0))
            return true;
    return false;
}

// PyTorch's running variance is unbiased, so the statistics are updated apart.
static const char *with_running_statistics(Call *c, const char *y, const char *x) {
    const char *momentum = py_template(c, "$momentum");
    c->note = "PyTorch's momentum is one minus ONNX's, and its running variance is unbiased.";
    return py(c, "(lambda var, mean: %s)(*torch.var_mean(%s.transpose(0, 1).flatten(1).double(), 1, correction=0))",
              PY_OUTPUTS(c, y, py(c, "(x3 * %s + mean * (1 - %s)).to(x3.dtype)", momentum, momentum),
                         py(c, "(x4 * %s + var * (1 - %s)).to(x4.dtype)", momentum, momentum)),
              x);
}

static const char *write_batch_normalization(Call *c, Site *s) {
    Shape shape = input_shape(s, 0);
    fit_equivalent(c, "torch.nn.BatchNorm", shape.rank == 2 ? 1 : shape.rank - 2);
    bool updates = has_output(s, 1) || has_output(s, 2), spatial = attr_int_or(s, "spatial", 1);
    bool training = s->version >= 14 ? attr_int(s, "training_mode") : updates;
    if (has_output(s, 3) || has_output(s, 4) || (training && !spatial))
        return no_call(c, "PyTorch does not give the statistics that this form of training saves.");
    if (s->version < 7 && (attr_int(s, "is_test") != 0) == training)
        return no_call(c, "Its is_test and its outputs disagree on whether it trains, and runtimes go by the outputs.");
    const char *cast = has_mixed_types(s) ? ".double()" : "",
               *suffix = py(c, "%s%s", cast, spatial ? "" : ".flatten()");
    bool reshapes = !spatial || shape.rank < 2;
    const char *x = reshapes ? "x0.reshape(len(x0), x1.numel(), x0.shape[1:].numel() // x1.numel())" : "x0";
    const char *affine = py(c, "x1%s, x2%s", suffix, suffix), *running = py(c, "x3%s, x4%s", suffix, suffix);
    // The functional form refuses a batch of one value, and an epsilon of 0.
    const char *y = training || attr_float(s, "epsilon") <= 0
                        ? py(c, "torch.batch_norm(%s%s, %s, %s, %s, 0.0, %s, False)", x, cast, affine,
                             training ? "None, None" : running, py_bool(training), epsilon(c))
                        : py(c, NN "batch_norm(%s%s, %s, %s%s)", x, cast, running, affine, eps_keyword(c));
    y = py(c, "%s%s%s", y, reshapes ? ".reshape(x0.shape)" : "", *cast ? ".to(x0.dtype)" : "");
    return updates ? with_running_statistics(c, y, x) : y;
}

// The functional forms refuse to normalize a single value.
static bool has_several_positions(const Site *s) {
    Shape x = input_shape(s, 0);
    return x.rank > 2 && dim_proves(shape_elements(shape_slice(x, 2, x.rank)), GREATER, dim_of(1));
}

static const char *write_instance_normalization(Call *c, Site *s) {
    fit_equivalent(c, "torch.nn.InstanceNorm", input_shape(s, 0).rank - 2);
    return has_several_positions(s) ? py(c, NN "instance_norm(x0, weight=x1, bias=x2%s)", eps_keyword(c))
                                    : py(c, "torch.group_norm(x0, %s, x1, x2%s)", py_size(c, 0, 1), eps_keyword(c));
}

static const char *write_group_normalization(Call *c, Site *s) {
    int64_t groups = attr_int(s, "num_groups");
    const char *spread =
        s->version < 21 ? py(c, ".repeat_interleave(%s // %" PRId64 ")", py_size(c, 0, 1), groups) : "";
    return py(c, "%sgroup_norm(x0, %" PRId64 ", x1%s, x2%s%s)", has_several_positions(s) ? NN : "torch.", groups,
              spread, spread, eps_keyword(c));
}

static Shape layer_shape(const Site *s) {
    Shape x = input_shape(s, 0);
    int64_t axis = attr_int(s, "axis");
    return axis >= -x.rank && axis < x.rank ? shape_slice(x, (int)(axis < 0 ? axis + x.rank : axis), x.rank)
                                            : UNKNOWN_SHAPE;
}

static const char *py_layer_shape(Call *c) {
    Ints sizes;
    return constant_sizes(c, layer_shape(c->site), &sizes) ? py_tuple(c, sizes) : py_template(c, "x0.shape[$axis:]");
}

// PyTorch's weight and bias do not broadcast.
static bool has_layer_parameters(const Site *s) {
    Shape layer = layer_shape(s);
    for (size_t i = 1; i < input_count(s); i++) {
        Shape shape = input_shape(s, i);
        if (has_input(s, i) && shape.rank != layer.rank)
            return false;
        for (int axis = 0; axis < shape.rank; axis++)
            if (!dim_same(shape.dims[axis], shape_dim(layer, axis)))
                return false;
    }
    return layer.ranked && !has_mixed_types(s);
}

static const char *normalized_layer(Call *c, const char *function, const char *eps) {
    Site *s = c->site;
    if (has_layer_parameters(s))
        return py(c, NN "%s(x0, %s, %s%s)", function, py_layer_shape(c), py_inputs(c, 1), eps);
    const char *y = py(c, NN "%s(x0, %s%s) * x1%s", function, py_layer_shape(c), eps, has_input(s, 2) ? " + x2" : "");
    return has_mixed_types(s) ? py(c, "(%s).to(%s)", y, py_dtype(c, output_element(s, 0))) : y;
}

static const char *layer_axes(Call *c) {
    int64_t axis = attr_int(c->site, "axis");
    if (c->module && !axis)
        return py(c, "tuple(range(%s))", py_rank(c, 0));
    return axis == -1 ? "-1" : py(c, "tuple(range(%" PRId64 ", %s))", axis, axis < 0 ? "0" : py_rank(c, 0));
}

const char *write_layer_normalization(Call *c, Site *s) {
    const char *y = normalized_layer(c, "layer_norm", eps_keyword(c));
    if (!has_output(s, 1) && !has_output(s, 2))
        return y;
    return py(c, "(lambda var, mean: %s)(*torch.var_mean(x0.to(%s), %s, correction=0, keepdim=True))",
              PY_OUTPUTS(c, y, "mean", py(c, "torch.rsqrt(var + %s)", epsilon(c))),
              py_dtype(c, output_element(s, has_output(s, 1) ? 1 : 2)), layer_axes(c));
}

const char *write_rms_normalization(Call *c, Site *s) {
    const char *y = normalized_layer(c, "rms_norm", py_keyword(c, "eps", epsilon(c), NULL));
    if (!has_output(s, 1))
        return y;
    return PY_OUTPUTS(c, y,
                      py(c, "torch.rsqrt(x0.to(%s).square().mean(%s, keepdim=True) + %s)",
                         py_dtype(c, output_element(s, 1)), layer_axes(c), epsilon(c)));
}

// The scale, and the bias if the node has one.
static bool describe_norm(TorchLayer *layer, Site *s, const char *class_name, const char *size_name, const char *size) {
    layer->class_name = class_name;
    layer->stem = "norm";
    add_argument(layer, size_name, size, NULL);
    add_argument(layer, "eps", epsilon(layer->call),
                 same_text(class_name, "RMSNorm") ? "None" : py_float(layer->call, 1e-5F));
    return add_parameter(layer, (Member){"weight", input_value(s, 1)}) &&
           (!has_input(s, 2) || add_parameter(layer, (Member){"bias", input_value(s, 2)}));
}

static bool describe_channel_norm(TorchLayer *layer, Site *s, const char *stem) {
    int rank = input_shape(s, 0).rank;
    return rank >= 2 && rank <= 2 + MAX_TORCH_AXES && input_shape(s, 1).rank == 1 &&
           describe_norm(layer, s, py(layer->call, "%s%dd", stem, rank == 2 ? 1 : rank - 2), "num_features",
                         py_size(layer->call, 1, 0));
}

// The layer keeps the running statistics that a node in training gives as results.
static bool batch_norm_layer(TorchLayer *layer, Site *s) {
    for (size_t i = 1; i < output_count(s); i++)
        if (has_output(s, i) && s->node->outputs.items[i]->uses)
            return false;
    if (!attr_int_or(s, "spatial", 1) || !(attr_float(s, "epsilon") > 0) ||
        !describe_channel_norm(layer, s, "BatchNorm"))
        return false;
    layer->stem = "bn";
    layer->mode =
        (s->version >= 14 ? attr_int(s, "training_mode") : has_output(s, 1) || has_output(s, 2)) ? TRAINS : EVALUATES;
    // Any other reader must see the statistics as they were.
    for (size_t i = 3; i <= 4 && layer->mode == TRAINS; i++)
        EACH_READER (use, input_value(s, i))
            if (use->node->op != s->op)
                return false;
    add_argument(layer, "momentum", py_double(layer->call, round((1 - attr_float(s, "momentum")) * 1e6) / 1e6), "0.1");
    return add_buffer(layer, "running_mean", input_value(s, 3)) && add_buffer(layer, "running_var", input_value(s, 4));
}

// The layers refuse a single position, as their functions do. One that PyTorch exported never meets that.
static bool suits_positions(const TorchLayer *layer, const Site *s) {
    return input_shape(s, 0).rank > 2 && (has_several_positions(s) || has_recorded_module(layer));
}

static bool instance_norm_layer(TorchLayer *layer, Site *s) {
    layer->fixed_arguments = "affine=True";
    return suits_positions(layer, s) && describe_channel_norm(layer, s, "InstanceNorm");
}

static bool group_norm_layer(TorchLayer *layer, Site *s) {
    add_argument(layer, "num_groups", py_int(layer->call, attr_int(s, "num_groups")), NULL);
    return s->version >= 21 && suits_positions(layer, s) &&
           describe_norm(layer, s, "GroupNorm", "num_channels", py_size(layer->call, 1, 0));
}

static bool describe_layer_norm(TorchLayer *layer, Site *s, const char *class_name) {
    Ints sizes;
    return has_layer_parameters(s) && constant_sizes(layer->call, layer_shape(s), &sizes) &&
           given_count(s->node->outputs) == 1 &&
           describe_norm(layer, s, class_name, "features",
                         sizes.count == 1 ? py_int(layer->call, sizes.items[0]) : py_tuple(layer->call, sizes));
}

static bool layer_norm_layer(TorchLayer *layer, Site *s) {
    layer->fixed_arguments = has_input(s, 2) ? "" : "bias=False";
    return describe_layer_norm(layer, s, "LayerNorm");
}

static bool rms_norm_layer(TorchLayer *layer, Site *s) {
    return describe_layer_norm(layer, s, "RMSNorm");
}

static const char *write_lrn(Call *c, Site *s) {
    Element element = input_element(s, 0);
    // An even window has its longer half after the channel in ONNX, and before it in PyTorch.
    const char *flip = attr_int(s, "size") % 2 ? "" : ".flip(1)";
    bool lacks_axis = input_shape(s, 0).rank < 3,
         narrow = element && element != ELEMENT_DOUBLE && !stays_float32(c, element);
    return py(c, NN "local_response_norm(x0%s%s%s, %s%s%s)%s%s%s", narrow ? ".float()" : "",
              lacks_axis ? "[..., None]" : "", flip, py_template(c, "$size"),
              py_keyword(c, "alpha", py_template(c, "$alpha"), py_float(c, 1e-4f)),
              py_template(c, "{, beta=$beta|0.75}{, k=$bias|1.0}"), flip, lacks_axis ? "[..., 0]" : "",
              narrow ? ".to(x0.dtype)" : "");
}

static const OpDef rows[] = {
    {"BatchNormalization", .write_call = write_batch_normalization, .layer = batch_norm_layer},
    {"GroupNormalization", .write_call = write_group_normalization, .layer = group_norm_layer},
    {"InstanceNormalization", .write_call = write_instance_normalization, .layer = instance_norm_layer},
    {"LRN", .write_call = write_lrn},
    {"LayerNormalization", .write_call = write_layer_normalization, .layer = layer_norm_layer},
    {"RMSNormalization", .write_call = write_rms_normalization, .layer = rms_norm_layer},
};

const Family normalize_calls = FAMILY(ONNX_DOMAIN, rows);
