// ONNX Runtime's quantized operators in standard ones. A product stays one of integers. Any other operator goes
// between DequantizeLinear and QuantizeLinear, which may round a tie the other way.
#include "mapping/opsets/microsoft_quantized.h"

#include <math.h>

// Each quantized tensor is followed by its scale and its zero point.
enum { TRIPLE = 3 };

static Value *scalar_input(Builder *b, size_t index) {
    return has_input(b->site, index) ? as_scalar(b, input_value(b->site, index)) : NULL;
}

Value *dequantized_input(Builder *b, size_t index) {
    Value *scale = scalar_input(b, index + 1);
    return EMIT(b, "DequantizeLinear", input_value(b->site, index), scale, scalar_input(b, index + 2));
}

static Value *quantized_by(Builder *b, Value *y, Value *scale, size_t zero_point) {
    Value *zero = scalar_input(b, zero_point);
    return EMIT(b, "QuantizeLinear", y, scale, zero ? zero : const_scalar(b, output_element(b->site, 0), 0));
}

Value *quantized_result(Builder *b, Value *y, size_t scale) {
    return quantized_by(b, y, scalar_input(b, scale), scale + 1);
}

// For a result that is counted in steps of its scale already.
static Value *rounded_result(Builder *b, Value *steps, size_t zero_point) {
    return quantized_by(b, steps, const_scalar(b, ELEMENT_FLOAT, 1), zero_point);
}

static Value *lower_quantizer(Builder *b, Site *s) {
    return EMIT_WITH(b, s->node->op_type, s->attributes, input_value(s, 0), input_value(s, 1), input_value(s, 2));
}

static const char *plain_name(const Site *s) {
    return s->node->op_type + strlen("QLinear");
}

static Value *lower_unary(Builder *b, Site *s) {
    return quantized_result(b, EMIT_WITH(b, plain_name(s), s->attributes, dequantized_input(b, 0)), TRIPLE);
}

static Value *lower_binary(Builder *b, Site *s) {
    Value *first = dequantized_input(b, 0);
    return quantized_result(b, EMIT(b, plain_name(s), first, dequantized_input(b, TRIPLE)), 2 * (size_t)TRIPLE);
}

static Value *lower_where(Builder *b, Site *s) {
    enum { CONDITION, X, Y = X + TRIPLE, RESULT_SCALE = Y + TRIPLE };
    Value *x = dequantized_input(b, X);
    return quantized_result(b, EMIT(b, "Where", input_value(s, CONDITION), x, dequantized_input(b, Y)), RESULT_SCALE);
}

static Value *lower_concat(Builder *b, Site *s) {
    enum { FIRST = 2 };
    ValueList parts = {0};
    for (size_t i = FIRST; i < input_count(s); i += TRIPLE)
        PUSH(b->arena, parts, quantized_result(b, dequantized_input(b, i), 0));
    return concat(b, attr_int(s, "axis"), (Values){parts.items, parts.count});
}

// `opset` names the Softmax that it stands for. Before 13, that took all axes from `axis` on as one.
static Value *softmax_of(Builder *b, Site *s, Value *x) {
    bool flattens = attr_int(s, "opset") < 13;
    int64_t axis = attr_int(s, "axis");
    if (!flattens || axis == -1)
        return EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", axis)), x);
    return reshape_like(b, EMIT(b, "Softmax", EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", axis)), x)), x);
}

// The runtime takes a whole number of steps for a probability of 1. Where its int8 then wraps around, this saturates.
static Value *lower_softmax(Builder *b, Site *s) {
    enum { Y_SCALE = 3, Y_ZERO_POINT };
    Value *y = softmax_of(b, s, dequantized_input(b, 0));
    double scale;
    if (input_real(s, Y_SCALE, &scale) && 1 / scale == floor(1 / scale))
        return quantized_result(b, y, Y_SCALE);
    Value *steps = EMIT(b, "Floor", EMIT(b, "Reciprocal", scalar_input(b, Y_SCALE)));
    return rounded_result(b, EMIT(b, "Mul", y, steps), Y_ZERO_POINT);
}

static Value *transposed_if(Builder *b, size_t index, const char *attribute) {
    Value *x = input_value(b->site, index);
    return attr_int(b->site, attribute) ? transpose(b, x, INT_LIST(1, 0)) : x;
}

static Value *lower_qgemm(Builder *b, Site *s) {
    enum { A, A_SCALE, A_ZERO_POINT, B, B_SCALE, B_ZERO_POINT, C, Y_SCALE, Y_ZERO_POINT };
    if (has_input(s, Y_SCALE) != has_input(s, Y_ZERO_POINT))
        return refuse(b, "it has only one of y_scale and y_zero_point");
    Value *left = transposed_if(b, A, "transA"), *right = transposed_if(b, B, "transB");
    Value *sums = EMIT(b, "MatMulInteger", left, right, input_value(s, A_ZERO_POINT), input_value(s, B_ZERO_POINT));
    sums = cast_to(b, has_input(s, C) ? EMIT(b, "Add", sums, input_value(s, C)) : sums, ELEMENT_FLOAT);
    Value *scale = EMIT(b, "Mul", times(b, input_value(s, A_SCALE), attr_float(s, "alpha")), input_value(s, B_SCALE));
    if (!has_input(s, Y_SCALE))
        return EMIT(b, "Mul", sums, scale);
    return rounded_result(b, EMIT(b, "Mul", sums, EMIT(b, "Div", scale, input_value(s, Y_SCALE))), Y_ZERO_POINT);
}

static Value *with_bias(Builder *b, Site *s, Value *y) {
    Value *bias = real_input(b, input_named(s, "bias"));
    if (bias && (!value_shape(b, bias).ranked || value_shape(b, bias).rank > 1))
        bias = EMIT(b, "Reshape", bias, INTS(b, -1));
    return bias ? EMIT(b, "Add", y, bias) : y;
}

Value *scaled_product(Builder *b, Site *s, Values factors_and_zero_points, Value *scale, Value *other_scale) {
    Value *sums = cast_to(b, emit(b, (NodeSpec){"MatMulInteger", factors_and_zero_points}).items[0], ELEMENT_FLOAT);
    scale = as_real(b, scale);
    return with_bias(b, s, EMIT(b, "Mul", sums, EMIT(b, "Mul", scale, as_real(b, other_scale))));
}

static Value *lower_dynamic_matmul(Builder *b, Site *s) {
    enum { A, B, B_SCALE, B_ZERO_POINT };
    Values a = emit(b, (NodeSpec){"DynamicQuantizeLinear", VALUES(input_value(s, A)), .output_count = TRIPLE});
    return scaled_product(b, s, VALUES(a.items[0], input_value(s, B), a.items[2], input_value(s, B_ZERO_POINT)),
                          a.items[1], input_value(s, B_SCALE));
}

static Value *lower_matmul_to_float(Builder *b, Site *s) {
    enum { A, B, A_SCALE, B_SCALE, A_ZERO_POINT, B_ZERO_POINT };
    Values operands =
        VALUES(input_value(s, A), input_value(s, B), input_value(s, A_ZERO_POINT), input_value(s, B_ZERO_POINT));
    Value *y = scaled_product(b, s, operands, input_value(s, A_SCALE), input_value(s, B_SCALE));
    return cast_to(b, y, output_element(s, 0));
}

static Value *lower_matmul_integer16(Builder *b, Site *s) {
    Element sum = output_element(s, 0);
    Value *left = cast_to(b, input_value(s, 0), sum);
    return EMIT(b, "MatMul", left, cast_to(b, input_value(s, 1), sum));
}

// A scale or zero point of each direction, or of each of its columns, against [directions, rows, columns].
static Value *by_directions(Builder *b, size_t index) {
    Value *x = cast_to(b, input_value(b->site, index), ELEMENT_FLOAT);
    return unsqueeze(b, x, rank_of(b, x) == 1 ? INT_LIST(1, 2) : INT_LIST(1));
}

static Value *recurrent_weights(Builder *b, size_t index, size_t scale) {
    Value *x = cast_to(b, input_value(b->site, index), ELEMENT_FLOAT);
    x = EMIT(b, "Sub", x, by_directions(b, scale + 1));
    return transpose(b, EMIT(b, "Mul", x, by_directions(b, scale)), INT_LIST(0, 2, 1));
}

// The runtime also rounds the input and each step's state to 8 bits. LSTM has the same weights, without that noise.
static Value *lower_lstm(Builder *b, Site *s) {
    enum { W = 1, R, W_SCALE = 8, R_SCALE = 10 };
    Value *inputs[W_SCALE];
    for (size_t i = 0; i < W_SCALE; i++)
        inputs[i] = i == W || i == R ? recurrent_weights(b, i, i == W ? W_SCALE : R_SCALE) : input_value(s, i);
    Values outputs = emit(b, (NodeSpec){"LSTM", {inputs, W_SCALE}, s->attributes, output_count(s)});
    for (size_t i = 0; i < output_count(s); i++)
        give_result(b, i, outputs.items[i]);
    return NULL;
}

static const char *lstm_caveat(const Node *node) {
    (void)node;
    return "it no longer rounds its activations to 8 bits, so results move by that noise";
}

static const OpDef rows[] = {
    {"DequantizeLinear", .lower = lower_quantizer},
    {"DynamicQuantizeLSTM", .lower = lower_lstm, .lowering_caveat = lstm_caveat},
    {"DynamicQuantizeMatMul", .lower = lower_dynamic_matmul},
    {"MatMulInteger16", .lower = lower_matmul_integer16},
    {"MatMulIntegerToFloat", .lower = lower_matmul_to_float},
    {"QGemm", .lower = lower_qgemm},
    {"QLinearAdd", .lower = lower_binary},
    {"QLinearConcat", .lower = lower_concat},
    {"QLinearLeakyRelu", .lower = lower_unary},
    {"QLinearMul", .lower = lower_binary},
    {"QLinearSigmoid", .lower = lower_unary},
    {"QLinearSoftmax", .lower = lower_softmax},
    {"QLinearWhere", .lower = lower_where},
    {"QuantizeLinear", .lower = lower_quantizer},
};

const Family microsoft_quantized_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
