// The calls of activation functions that need code, and of the softmax family.
#include "mapping/pytorch/stand_in.h"

#include "onnx/module/layer.h"
#include "onnx/rewrite/builder.h"

#include <inttypes.h>

static const char *write_celu(Call *c, Site *s) {
    return attr_float(s, "alpha") == 0 ? no_call(c, "PyTorch refuses an alpha of 0.") : NULL;
}

static const char *write_hard_sigmoid(Call *c, Site *s) {
    if (attr_float(s, "alpha") == 1.0F / 6 && attr_float(s, "beta") == 0.5F)
        return NN "hardsigmoid(x0)";
    c->note = "Hardsigmoid fixes alpha at 1/6 and beta at 0.5.";
    return NULL;
}

static const char *write_selu(Call *c, Site *s) {
    (void)c;
    return attr_float(s, "alpha") == 1.6732632F && attr_float(s, "gamma") == 1.050701F ? NN "selu(x0)" : NULL;
}

// Above its threshold, PyTorch gives the input itself. The default of 20 is too low for the precision of a double.
static const char *write_softplus(Call *c, Site *s) {
    (void)c;
    return input_element(s, 0) == ELEMENT_DOUBLE || !input_element(s, 0) ? NN "softplus(x0, threshold=40)" : NULL;
}

static const char *write_swish(Call *c, Site *s) {
    if (attr_float(s, "alpha") == 1)
        return NN "silu(x0)";
    c->note = "SiLU fixes alpha at 1.";
    return NULL;
}

static const char *write_shrink(Call *c, Site *s) {
    const char *x = first_as_real(c), *limit = real_attribute(c, "lambd"), *bias = real_attribute(c, "bias");
    if (attr_float(s, "bias") == 0) {
        c->equivalent = "torch.nn.Hardshrink";
        return py(c, "torch.where(%s.abs() > %s, x0, 0)", x, limit);
    }
    return from_real(c, py(c, "torch.where(%s < -%s, %s + %s, torch.where(%s > %s, %s - %s, 0))", x, enclosed(c, limit),
                           x, bias, x, limit, x, bias));
}

static const char *write_thresholded_relu(Call *c, Site *s) {
    (void)s;
    return py(c, "torch.where(x0 > %s, x0, 0)", real_attribute(c, "alpha"));
}

// Whether the slope is one number, or one for each channel, as PyTorch has it.
static bool slope_follows_channels(const Site *s) {
    Shape x = input_shape(s, 0), slope = input_shape(s, 1);
    if (dim_is(shape_elements(slope), 1))
        return true;
    if (!x.ranked || !slope.ranked || x.rank < 2 || slope.rank > x.rank)
        return false;
    if (s->version < 7 && slope.rank == 1)
        return dim_is_constant(x.dims[1]) && dim_is(slope.dims[0], x.dims[1].value);
    for (int axis = 0; axis < slope.rank; axis++)
        if (axis + x.rank - slope.rank != 1 && !dim_is(slope.dims[axis], 1))
            return false;
    return true;
}

static const char *write_prelu(Call *c, Site *s) {
    const char *broadcast = "torch.where(x0 < 0, x0 * x1, x0)";
    if (needs_stand_in(input_element(s, 0)))
        return "x0";
    if (element_is_float(input_element(s, 0)) && slope_follows_channels(s))
        return input_shape(s, 1).rank == 1 ? NN "prelu(x0, x1)" : NN "prelu(x0, x1.flatten())";
    if (s->version < 7)
        return py(c, NN "prelu(x0, x1) if x1.dim() == 1 and x1.shape == x0.shape[1:2] else %s", broadcast);
    return broadcast;
}

static bool prelu_layer(TorchLayer *layer, Site *s) {
    if (!slope_follows_channels(s) ||
        !add_parameter(layer, (Member){"weight", input_value(s, 1), .is_flattened = true}))
        return false;
    layer->class_name = "PReLU";
    layer->stem = "prelu";
    add_argument(layer, "num_parameters", py_int(layer->call, tensor_count(input_value(s, 1)->tensor)), NULL);
    return true;
}

// Before opset 13, these work over all axes from `axis` on, as if they were one.
static bool joins_axes(const Site *s) {
    Shape x = input_shape(s, 0);
    int64_t axis = attr_int(s, "axis");
    return s->version < 13 && axis != -1 && !(x.ranked && axis == x.rank - 1);
}

static const char *softmax(Call *c, Site *s, const char *function) {
    if (joins_axes(s))
        return py(c, "%s(x0.flatten(%" PRId64 "), dim=-1).reshape_as(x0)", function, attr_int(s, "axis"));
    return py(c, "%s(x0, dim=%" PRId64 ")", function, attr_int(s, "axis"));
}

static const char *write_softmax(Call *c, Site *s) {
    return softmax(c, s, "torch.softmax");
}

static const char *write_log_softmax(Call *c, Site *s) {
    return softmax(c, s, "torch.log_softmax");
}

static const char *write_hardmax(Call *c, Site *s) {
    const char *marked =
        py_template(c, joins_axes(s) ? "(lambda t: torch.zeros_like(t).scatter(-1, t.argmax(-1, keepdim=True), 1))"
                                       "(x0.flatten($axis)).reshape_as(x0)"
                                     : "torch.zeros_like(x0).scatter($axis, x0.argmax($axis, keepdim=True), 1)");
    Dim count = shape_elements(input_shape(s, 0));
    return dim_is_constant(count) && count.value ? marked : py(c, "%s if x0.numel() else x0", marked);
}

static const OpDef rows[] = {
    {"Celu", .write_call = write_celu, .layer = layer_like_call},
    {"Elu", .layer = layer_like_call},
    {"Gelu", .layer = layer_like_call},
    {"HardSigmoid", .write_call = write_hard_sigmoid, .layer = layer_like_call},
    {"HardSwish", .layer = layer_like_call},
    {"Hardmax", .write_call = write_hardmax},
    {"LeakyRelu", .layer = layer_like_call},
    {"LogSoftmax", .write_call = write_log_softmax, .layer = layer_like_call},
    {"Mish", .layer = layer_like_call},
    {"PRelu", .write_call = write_prelu, .layer = prelu_layer},
    {"Relu", .layer = layer_like_call},
    {"Selu", .write_call = write_selu, .layer = layer_like_call},
    {"Shrink", .write_call = write_shrink},
    {"Sigmoid", .layer = layer_like_call},
    {"Softmax", .write_call = write_softmax, .layer = layer_like_call},
    {"Softplus", .write_call = write_softplus, .layer = layer_like_call},
    {"Softsign", .layer = layer_like_call},
    {"Swish", .write_call = write_swish, .layer = layer_like_call},
    {"Tanh", .layer = layer_like_call},
    {"ThresholdedRelu", .write_call = write_thresholded_relu},
};

const Family activation_calls = FAMILY(ONNX_DOMAIN, rows);
