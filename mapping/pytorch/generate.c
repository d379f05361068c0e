// The calls that make a tensor from attributes, a shape or chance.
#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/movement.h"

#include <inttypes.h>
#include <stdlib.h>

static Names tensor_literals(Call *c, const Tensor *tensor) {
    return py_elements(c, c->site->analysis->model->document, tensor);
}

static Names constant_literals(Call *c, Site *s) {
    if (attr_tensor(s, "value"))
        return tensor_literals(c, attr_tensor(s, "value"));
    Names literals = {0};
    Ints ints = attr_ints(s, "value_ints");
    Floats floats = attr_floats(s, "value_floats");
    EACH (integer, ints)
        PUSH(c->arena, literals, py_int(c, *integer));
    EACH (real, floats)
        PUSH(c->arena, literals, py_real(c, ELEMENT_FLOAT, *real));
    if (has_attr(s, "value_int"))
        PUSH(c->arena, literals, py_int(c, attr_int(s, "value_int")));
    if (has_attr(s, "value_float"))
        PUSH(c->arena, literals, py_real(c, ELEMENT_FLOAT, attr_float(s, "value_float")));
    return literals;
}

static const char *write_constant(Call *c, Site *s) {
    Shape shape = output_shape(s, 0);
    if (has_attr(s, "sparse_value"))
        return no_call(c, "Its value is stored as a sparse tensor; PyTorch code holds it as a dense buffer.");
    if (!shape_is_static(shape) || !dim_proves(shape_elements(shape), AT_MOST, dim_of(MAX_WRITTEN_ELEMENTS)))
        return no_call(c, "Its value has more than %d elements; PyTorch code holds it as a buffer.",
                       MAX_WRITTEN_ELEMENTS);
    Names sizes = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        PUSH(c->arena, sizes, py_int(c, shape.dims[axis].value));
    const char *elements = joined(c->arena, constant_literals(c, s), ", ");
    return py(c, "torch.tensor(%s, dtype=%s)%s", shape.rank ? py(c, "[%s]", elements) : elements,
              py_dtype(c, output_element(s, 0)), shape.rank > 1 ? py(c, ".reshape(%s)", py_sizes(c, sizes)) : "");
}

// The function that fills a tensor with this literal, or NULL.
static const char *maker_of(const char *value) {
    if (same_text(value, "0") || same_text(value, "0.0") || same_text(value, "False"))
        return "zeros";
    return same_text(value, "1") || same_text(value, "1.0") || same_text(value, "True") ? "ones" : NULL;
}

static const char *write_constant_of_shape(Call *c, Site *s) {
    const Tensor *stated = attr_tensor(s, "value");
    if (stated && tensor_count(stated) != 1)
        return no_call(c, "torch.full takes exactly one value.");
    const char *value = stated ? joined(c->arena, tensor_literals(c, stated), ", ") : "0.0";
    const char *options = py(c, "dtype=%s, device=x0.device", py_dtype(c, output_element(s, 0)));
    const char *maker = c->module ? maker_of(value) : NULL;
    if (maker)
        return py(c, "torch.%s(%s, %s)", maker, py_list(c, 0), options);
    if (overflows_half(c, output_element(s, 0), strtod(value, NULL)))
        return py(c, "torch.full(%s, %s, device=x0.device).to(%s)", py_list(c, 0), value, py_dtype(c, ELEMENT_FLOAT));
    return py(c, "torch.full(%s, %s, %s)", py_list(c, 0),
              py_extreme_or(c, output_element(s, 0), strtod(value, NULL), value), options);
}

static const char *result_dtype(Call *c, Site *s) {
    return output_element(s, 0) || !has_input(s, 0) ? py_dtype(c, output_element(s, 0)) : "x0.dtype";
}

static const char *write_eye_like(Call *c, Site *s) {
    if (!attr_int(s, "k") && !lacks_kernels(output_element(s, 0)))
        return py(c, "torch.eye(*x0.shape, dtype=%s, device=x0.device)", result_dtype(c, s));
    return py(c, "%s.to(%s)", py_template(c, "torch.ones(x0.shape, device=x0.device).triu($k).tril($k)"),
              result_dtype(c, s));
}

// torch.arange fails if the limit lies behind the start.
static const char *integer_range(Call *c, Site *s) {
    const char *start = py_scalar(c, 0), *limit = py_scalar(c, 1), *delta = py_scalar(c, 2);
    const char *dtype = py_keyword(c, "dtype", result_dtype(c, s), "torch.int64");
    int64_t step;
    if (!input_int(s, 2, &step))
        return py(c, "x0 + torch.arange(len(range(%s, %s, %s))%s, device=x0.device) * x2", start, limit, delta, dtype);
    if (!dim_proves(input_dim(s, 1), step > 0 ? AT_LEAST : AT_MOST, input_dim(s, 0)))
        limit = py(c, "%s(%s, %s)", step > 0 ? "max" : "min", start, limit);
    if (c->module && step == 1 && same_text(start, "0"))
        return py(c, "torch.arange(%s%s, device=x0.device)", limit, dtype);
    return py(c, "torch.arange(%s, %s%s%s, device=x0.device)", start, limit, step == 1 ? "" : py(c, ", %s", delta),
              dtype);
}

static const char *write_range(Call *c, Site *s) {
    Element element = output_element(s, 0);
    if (element_is_integer(element))
        return integer_range(c, s);
    Dim count = shape_dim(output_shape(s, 0), 0);
    const char *steps = dim_is_constant(count) ? py_int(c, count.value)
                                               : "max(int(((x1.double() - x0.double()) / x2.double()).ceil()), 0)";
    if (element_info(element)->bits != 16)
        return py(c, "x0 + torch.arange(%s, dtype=x0.dtype, device=x0.device) * x2", steps);
    return py(c,
              "(lambda start, step: start + torch.arange(%s, dtype=start.dtype, device=x0.device) * step)"
              "(*(x.to(%s) for x in (x0, x2))).to(x0.dtype)",
              steps, py_dtype(c, element_of_code(attr_int_or(s, "stash_type", ELEMENT_FLOAT))));
}

// `standard` draws with the parameters 0 and 1, and `method` with any.
static const char *draw(Call *c, Site *s, const char *standard, const char *method, float first, float second) {
    bool is_standard = first == 0 && second == 1;
    const char *tensor = py(c, "torch.%s%s, dtype=%s%s)", is_standard ? standard : "empty",
                            has_input(s, 0) ? "_like(x0" : py_template(c, "($shape"), result_dtype(c, s),
                            c->module && !has_input(s, 0) ? ", device=x0.device" : "");
    return is_standard ? tensor : py(c, "%s.%s(%s, %s)", tensor, method, py_float(c, first), py_float(c, second));
}

static const char *write_normal(Call *c, Site *s) {
    if (!(attr_float(s, "scale") >= 0))
        return no_call(c, "PyTorch takes only a standard deviation of 0 or more.");
    return draw(c, s, "randn", "normal_", attr_float(s, "mean"), attr_float(s, "scale"));
}

static const char *write_uniform(Call *c, Site *s) {
    if (!(attr_float(s, "low") <= attr_float(s, "high")))
        return no_call(c, "PyTorch takes no lower bound above the upper one.");
    return draw(c, s, "rand", "uniform_", attr_float(s, "low"), attr_float(s, "high"));
}

static const char *write_bernoulli(Call *c, Site *s) {
    return py(c, "torch.bernoulli(x0)%s",
              output_element(s, 0) == input_element(s, 0) ? "" : py(c, ".to(%s)", result_dtype(c, s)));
}

static const char *write_multinomial(Call *c, Site *s) {
    return py(c, "torch.multinomial(x0.softmax(1), %" PRId64 ", replacement=True)%s", attr_int(s, "sample_size"),
              output_element(s, 0) == ELEMENT_INT64 ? "" : ".int()");
}

static const OpDef rows[] = {
    {"Bernoulli", .write_call = write_bernoulli},
    {"Constant", .write_call = write_constant},
    {"ConstantOfShape", .write_call = write_constant_of_shape},
    {"EyeLike", .write_call = write_eye_like},
    {"Multinomial", .write_call = write_multinomial},
    {"RandomNormal", .write_call = write_normal},
    {"RandomNormalLike", .write_call = write_normal},
    {"RandomUniform", .write_call = write_uniform},
    {"RandomUniformLike", .write_call = write_uniform},
    {"Range", .write_call = write_range},
};

const Family generate_calls = FAMILY(ONNX_DOMAIN, rows);
