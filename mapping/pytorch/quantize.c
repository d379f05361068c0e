// Quantization as arithmetic: PyTorch's quantized tensors are a type apart, and ONNX's are plain integers.
#include "mapping/pytorch/quantize.h"

#include "mapping/pytorch/cast.h"
#include "mapping/pytorch/module_forms.h"
#include "onnx/check/infer.h"
#include "onnx/rewrite/builder.h"

enum { X, SCALE, ZERO_POINT };

const Definition spread_definition = {
    "spread",
    "def spread(values: Tensor, x: Tensor, axis: int = 0, block_size: int = 0) -> Tensor:\n"
    "    \"\"\"Line scales or zero points up with x. There is one in all, or one for each index or block along the "
    "axis.\"\"\"\n"
    "    if block_size:\n"
    "        return values.float().repeat_interleave(block_size, axis).narrow(axis, 0, x.shape[axis])\n"
    "    return values.float().reshape(-1, *[1] * (x.ndim - axis - 1)) if values.ndim else values.float()",
};

const Definition quantize_definition = {
    "quantize",
    "def quantize(x: Tensor, scale: Tensor, zero_point: Tensor, axis: int = 0, block_size: int = 0) -> Tensor:\n"
    "    codes = (x.float() / spread(scale, x, axis, block_size)).round() + spread(zero_point, x, axis, block_size)\n"
    "    limits = torch.iinfo(zero_point.dtype)\n"
    "    return codes.clamp(limits.min, limits.max).to(zero_point.dtype)",
    &spread_definition,
};

const Definition dequantize_definition = {
    "dequantize",
    "def dequantize(\n"
    "    x: Tensor, scale: Tensor, zero_point: Tensor | None = None, axis: int = 0, block_size: int = 0\n"
    ") -> Tensor:\n"
    "    steps = x.float() if zero_point is None else x.float() - spread(zero_point, x, axis, block_size)\n"
    "    return (steps * spread(scale, x, axis, block_size)).to(scale.dtype)",
    &spread_definition,
};

const Definition dynamic_quantize_definition = {
    "dynamic_quantize",
    "def dynamic_quantize(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:\n"
    "    \"\"\"Quantize to uint8 over the range of x and 0. Also give the scale and the zero point.\"\"\"\n"
    "    values = F.pad(x.flatten(), (0, 1)).float()\n"
    "    low, high = values.min(), values.max()\n"
    "    scale = torch.where(low == high, 1.0, (high - low) / 255)\n"
    "    zero_point = (-low / scale).round().clamp(0, 255)\n"
    "    codes = ((x.float() / scale).round() + zero_point).clamp(0, 255)\n"
    "    return codes.to(torch.uint8), scale.to(x.dtype), zero_point.to(torch.uint8)",
};

static const char *along_axis(Call *c, const char *value, int64_t axis) {
    Shape x = input_shape(c->site, X);
    if (axis < -MAX_RANK || axis >= MAX_RANK || (x.ranked && (axis < -x.rank || axis >= x.rank)))
        return py(c, "%s.reshape(())", value);
    if (!x.ranked && axis >= 0)
        return py(c, "%s.reshape(-1, *[1] * (x0.dim() - %s))", value, py_int(c, axis + 1));
    Buffer ones = {.arena = c->arena};
    for (int64_t after = axis < 0 ? -axis - 1 : x.rank - axis - 1; after > 0; after--)
        append_string(&ones, ", 1");
    return ones.length ? py(c, "%s.reshape(-1%s)", value, buffer_text(&ones)) : value;
}

// The value of a scale or zero point, in a shape that broadcasts to x.
static const char *spread(Call *c, size_t index, const char *value) {
    Site *s = c->site;
    Shape shape = input_shape(s, index);
    int64_t axis = attr_int_or(s, "axis", 1), block = attr_int(s, "block_size");
    if (shape.ranked && !shape.rank)
        return value;
    if (dim_is(shape_elements(shape), 1))
        return py(c, "%s.reshape(())", value);
    const char *each = block ? py(c, "%s.index_select(%s, torch.arange(%s, device=x0.device) // %s)", value,
                                  py_int(c, axis), py_size(c, X, axis), py_int(c, block))
                             : along_axis(c, value, axis);
    if (dim_is_constant(shape_elements(shape)) || shape.rank > 1 || (!block && input_shape(s, X).ranked))
        return each;
    return py(c, "(%s.reshape(()) if x%zu.numel() == 1 else %s)", value, index, each);
}

static const char *zero_point_of(Call *c) {
    return has_input(c->site, ZERO_POINT) ? spread(c, ZERO_POINT, py_single(c, ZERO_POINT)) : NULL;
}

const char *py_quantized(Call *c, const char *value, const char *zero_point, Element element) {
    static const char *const ranges[ELEMENT_COUNT] = {
        [ELEMENT_UINT8] = "0, 255",
        [ELEMENT_INT8] = "-128, 127",
        [ELEMENT_UINT16] = "0, 65535",
        [ELEMENT_INT16] = "-32768, 32767",
    };
    const char *dtype = py_dtype(c, element);
    if (is_float8(element))
        return py_to_float8(c, py(c, "(%s%s%s)", value, zero_point ? " + " : "", zero_point ? zero_point : ""),
                            element);
    if (!ranges[element])
        no_call(c, "PyTorch does not quantize to %s.", dtype);
    return c->refused ? ""
                      : py(c, "torch.clamp(torch.round(%s)%s%s, %s).to(%s)", value, zero_point ? " + " : "",
                           zero_point ? zero_point : "", ranges[element], dtype);
}

// From opset 23 on, the division is in a stated type, or else in the scale's.
static Element precision_of(Site *s) {
    return s->version < 23            ? ELEMENT_FLOAT
           : attr_int(s, "precision") ? attr_element(s, "precision", ELEMENT_UNKNOWN)
                                      : input_element(s, SCALE);
}

static const char *quotient(Call *c, Site *s) {
    Element precision = precision_of(s);
    const char *dtype = py_dtype(c, precision);
    if (precision == ELEMENT_FLOAT || is_float8(precision) || !element_is_float(precision))
        return py(c, "%s / %s", py_single(c, X), spread(c, SCALE, py_single(c, SCALE)));
    return py(c, "(x0.to(%s) / %s).float()", dtype, spread(c, SCALE, py(c, "x1.to(%s)", dtype)));
}

// The keywords that tell a module's functions how the scales lie. NULL if that is not known, or this is no module.
static const char *layout_keywords(Call *c, const Site *s) {
    Shape x = input_shape(s, X), scale = input_shape(s, SCALE);
    Shape zero = has_input(s, ZERO_POINT) ? input_shape(s, ZERO_POINT) : scale;
    int64_t axis = attr_int_or(s, "axis", 1), block = attr_int(s, "block_size");
    if (!c->module || !scale.ranked || !zero.ranked)
        return NULL;
    if ((!scale.rank && !zero.rank) || (x.rank && dim_is(shape_elements(scale), 1) && dim_is(shape_elements(zero), 1)))
        return "";
    int rank = block ? x.rank : 1;
    if (axis < -x.rank || axis >= x.rank || scale.rank != rank || zero.rank != rank)
        return NULL;
    return py(c, "%s%s", py_keyword(c, "axis", py_int(c, axis < 0 ? axis + x.rank : axis), NULL),
              py_keyword(c, "block_size", py_int(c, block), "0"));
}

const char *write_quantize(Call *c, Site *s) {
    const char *layout = layout_keywords(c, s);
    if (layout && element_is_integer(input_element(s, ZERO_POINT)) && precision_of(s) == ELEMENT_FLOAT)
        return py(c, "%s(x0, x1, x2%s)", py_defined(c, &quantize_definition), layout);
    return py_quantized(c, quotient(c, s), zero_point_of(c), output_element(s, 0));
}

const char *write_dequantize(Call *c, Site *s) {
    const char *layout = layout_keywords(c, s);
    if (layout && output_element(s, 0) == input_element(s, SCALE))
        return py(c, "%s(%s%s)", py_defined(c, &dequantize_definition), py_inputs(c, X), layout);
    const char *zero = zero_point_of(c), *x = py_single(c, X);
    const char *y = py(c, "%s * %s", zero ? py(c, "(%s - %s)", x, zero) : x, spread(c, SCALE, py_single(c, SCALE)));
    Element element = output_element(s, 0);
    return stays_float32(c, element) ? y : py(c, "(%s).to(%s)", y, element ? py_dtype(c, element) : "x1.dtype");
}

const char *py_dynamic_quantized(Call *c, const char *value, const char *results) {
    const char *y = py_quantized(c, py(c, "%s / scale", value), "zero", ELEMENT_UINT8);
    return py(c,
              "(lambda t: (lambda scale: (lambda zero: (lambda y: %s)(%s))(%s))"
              "(torch.where(t.max() == t.min(), 1.0, (t.max() - t.min()) / 255)))(" NN "pad(%s.flatten(), (0, 1)))",
              results, y, py_quantized(c, "-t.min() / scale", NULL, ELEMENT_UINT8), value);
}

static const char *write_dynamic_quantize(Call *c, Site *s) {
    if (c->module && has_output(s, X) && has_output(s, SCALE) && has_output(s, ZERO_POINT))
        return py(c, "%s(x0)", py_defined(c, &dynamic_quantize_definition));
    return py_dynamic_quantized(c, "x0", PY_OUTPUTS(c, "y", "scale", "zero"));
}

// PyTorch has no integers narrower than a byte, so stored ones get a byte each.
static Value *dequantize_whole_bytes(Builder *b, Site *s) {
    Element element = input_element(s, X);
    if (!element_is_integer(element) || element_info(element)->bits >= 8)
        return NULL;
    Element wide = element_info(element)->class == CLASS_SIGNED ? ELEMENT_INT8 : ELEMENT_UINT8;
    Value *codes = widened_constant(b, input_value(s, X), wide);
    Value *zero_point = has_input(s, ZERO_POINT) ? widened_constant(b, input_value(s, ZERO_POINT), wide) : NULL;
    if (!codes || (has_input(s, ZERO_POINT) && !zero_point))
        return NULL;
    return emit_like(b, s, VALUES(codes, input_value(s, SCALE), zero_point)).items[0];
}

static const OpDef rows[] = {
    {"DequantizeLinear", .write_call = write_dequantize, .for_module = dequantize_whole_bytes},
    {"DynamicQuantizeLinear", .write_call = write_dynamic_quantize},
    {"QuantizeLinear", .write_call = write_quantize},
};

const Family quantize_calls = FAMILY(ONNX_DOMAIN, rows);
