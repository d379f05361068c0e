// Between real and quantized numbers, with one scale for a tensor, for each slice along an axis, or for each block.
#include "mapping/ops/quantize.h"

#include "onnx/evaluate/fold.h"

#include <inttypes.h>

enum { X, SCALE, ZERO_POINT };

void expect_per_tensor(Site *s, size_t index) {
    Shape shape = input_shape(s, index);
    if (shape.rank > 1 || (shape.rank && !demand(s, shape.dims[0], EQUAL, dim_of(1))))
        fail_input(s, index, RULE_SHAPE_RANK, "make it a scalar", "%s needs one value for the whole tensor, but has %s",
                   s->node->op_type, input_label(s, index));
}

void expect_one_or_each(Site *s, size_t index, Dim count, const char *what) {
    Shape shape = input_of_ranks(s, index, 0, 1);
    if (shape.rank && !demand_any(s, ANY_OF({shape.dims[0], EQUAL, count}, {shape.dims[0], EQUAL, dim_of(1)})))
        fail_input(s, index, RULE_SHAPE_MISMATCH,
                   text(s->arena, "make it a scalar, or a list of %s", dim_text(s->arena, count)),
                   "%s needs one value, or one for each of the %s %s, but has %s", s->node->op_type,
                   dim_text(s->arena, count), what, input_label(s, index));
}

static bool is_per_tensor(Shape shape) {
    return shape.ranked && (!shape.rank || (shape.rank == 1 && dim_is(shape.dims[0], 1)));
}

void expect_zero_point(Site *s, size_t index, size_t scale) {
    if (is_per_tensor(input_shape(s, scale)))
        expect_per_tensor(s, index);
    else
        expect_shape(s, index, input_shape(s, scale), "its scale");
}

static void expect_per_axis(Site *s, Shape x) {
    if (!input_of_ranks(s, SCALE, 0, 1).rank || !x.ranked)
        return;
    int64_t axis = attr_int_or(s, "axis", 1);
    // A list of unknown length may hold one scale, for which the axis does not matter.
    if ((axis < -x.rank || axis >= x.rank) && demand(s, shape_dim(input_shape(s, SCALE), 0), EQUAL, dim_of(1)))
        return;
    int plain = checked_axis(s, axis, x.rank);
    expect_one_or_each(s, SCALE, shape_dim(x, plain), text(s->arena, "slices along axis %d", plain));
}

static void expect_blocks(Site *s, Shape x, int64_t block) {
    if (!x.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "axis"), x.rank);
    if (!s->failed)
        expect_shape(s, SCALE, shape_with(s->arena, x, axis, dim_ceil_div(x.dims[axis], dim_of(block))),
                     text(s->arena, "x in blocks of %" PRId64 " along axis %d", block, axis));
}

static void expect_scale(Site *s) {
    int64_t block = attr_in_range(s, "block_size", 0, INT64_MAX);
    Shape scale = input_shape(s, SCALE);
    bool has_axis = s->version != 10 || (scale.rank == 1 && dim_proves(scale.dims[0], GREATER, dim_of(1)));
    if (s->version == 10 && has_axis)
        expect_opset(s, 13, "a scale for each slice along axis 1");
    if (!has_axis)
        expect_per_tensor(s, SCALE);
    else if (block && !is_per_tensor(input_shape(s, SCALE)))
        expect_blocks(s, input_shape(s, X), block);
    else if (!is_per_tensor(input_shape(s, SCALE)))
        expect_per_axis(s, input_shape(s, X));
    expect_zero_point(s, ZERO_POINT, SCALE);
}

// The element type that an attribute names. Zero names none.
static Element stated_element(Site *s, const char *name) {
    return attr_int(s, name) ? attr_element(s, name, ELEMENT_UNKNOWN) : ELEMENT_UNKNOWN;
}

void infer_quantize(Site *s) {
    expect_scale(s);
    stated_element(s, "precision");
    Element stated = stated_element(s, "output_dtype");
    Element zero = input_element(s, ZERO_POINT);
    if (stated && zero && stated != zero)
        fail_input(s, ZERO_POINT, RULE_TYPE_MISMATCH, "remove output_dtype, or give the zero point that type",
                   "%s has output_dtype=%s, but %s", s->node->op_type, element_name(stated),
                   input_label(s, ZERO_POINT));
    set_output_element(s, 0, stated ? stated : has_input(s, ZERO_POINT) ? zero : ELEMENT_UINT8);
}

void infer_dequantize(Site *s) {
    expect_scale(s);
    Element stated = stated_element(s, "output_dtype");
    if (stated || input_element(s, SCALE))
        set_output_element(s, 0, stated ? stated : input_element(s, SCALE));
}

static double real_operand(Fold *f, size_t input, size_t position) {
    Number number = operand(f, input, position);
    return number.is_real ? number.real : (double)number.top.value;
}

// Only for stored tensors, whose elements are all known.
static bool fold_dequantize(Fold *f, Site *s) {
    Shape scales = input_shape(s, SCALE);
    if (!f->may_round || !shape_is_static(scales) || !f->count)
        return false;
    bool has_one_scale = static_count(scales) == 1;
    int64_t stated = attr_int_or(s, "axis", 1), block = attr_int(s, "block_size");
    int axis = (int)(stated < 0 ? stated + f->shape.rank : stated);
    if (!has_one_scale && (axis < 0 || axis >= f->shape.rank))
        return false;
    size_t inner = has_one_scale ? 1 : (size_t)stride_of(f->shape, axis);
    size_t length = has_one_scale ? 1 : (size_t)f->shape.dims[axis].value;
    size_t blocks = block > 0 && !has_one_scale ? (length - 1) / (size_t)block + 1 : 0;
    for (size_t i = 0; i < f->count; i++) {
        size_t along = i / inner % length;
        size_t place = blocks ? (i / inner / length * blocks + along / (size_t)block) * inner + i % inner : along;
        double steps = real_operand(f, X, i) - (has_input(s, ZERO_POINT) ? real_operand(f, ZERO_POINT, place) : 0);
        put(f, i, real_number((float)steps * (float)real_operand(f, SCALE, place)));
    }
    return true;
}

static void infer_dynamic_quantize(Site *s) {
    set_output_shape(s, 1, SCALAR_SHAPE);
    set_output_shape(s, 2, SCALAR_SHAPE);
}

static const OpDef rows[] = {
    {"DequantizeLinear", PURE | FIRST_SHAPE, .infer = infer_dequantize, .fold = fold_dequantize,
     .torch = "torch.dequantize", .statistics = 1U << 1},
    {"DynamicQuantizeLinear", PURE | FIRST_SHAPE, .infer = infer_dynamic_quantize,
     .torch = "torch.quantize_per_tensor_dynamic"},
    {"QuantizeLinear", PURE | FIRST_SHAPE, .infer = infer_quantize, .torch = "torch.quantize_per_tensor",
     .statistics = 1U << 1},
};

const Family quantize_ops = FAMILY(ONNX_DOMAIN, rows);
