// What ONNX Runtime's quantizers write.
#include "mapping/ops/linear.h"
#include "mapping/ops/quantize.h"
#include "mapping/ops/recurrent.h"

// Each quantized tensor is followed by its scale and its zero point.
enum { TRIPLE = 3 };

static void expect_tensor_parameters(Site *s, size_t scale) {
    expect_per_tensor(s, scale);
    expect_per_tensor(s, scale + 1);
}

static void infer_unary(Site *s) {
    expect_tensor_parameters(s, 1);
    expect_tensor_parameters(s, 3);
}

// Of the two quantized tensors from `first` on, which the result's scale and zero point follow.
static Shape broadcast_pair(Site *s, size_t first) {
    size_t second = first + TRIPLE;
    expect_tensor_parameters(s, first + 1);
    expect_tensor_parameters(s, second + 1);
    expect_tensor_parameters(s, second + TRIPLE);
    return broadcast_shapes(s, input_shape(s, first), input_shape(s, second), second);
}

static void infer_binary(Site *s) {
    set_output_shape(s, 0, broadcast_pair(s, 0));
}

static void infer_where(Site *s) {
    set_output_shape(s, 0, broadcast_shapes(s, broadcast_pair(s, 1), input_shape(s, 0), 0));
}

static void infer_softmax(Site *s) {
    infer_unary(s);
    if (input_shape(s, 0).ranked)
        checked_axis(s, attr_int_or(s, "axis", -1), input_shape(s, 0).rank);
}

static void infer_reduce_mean(Site *s) {
    infer_unary(s);
    Shape x = input_shape(s, 0);
    if (!x.ranked)
        return;
    Ints axes = checked_axes(s, attr_ints(s, "axes"), x.rank);
    bool reduced[MAX_RANK] = {0};
    EACH (axis, axes)
        reduced[*axis] = true;
    Dim dims[MAX_RANK];
    size_t rank = 0;
    for (int axis = 0; axis < x.rank; axis++)
        if (axes.count && !reduced[axis])
            dims[rank++] = x.dims[axis];
        else if (attr_int_or(s, "keepdims", 1))
            dims[rank++] = dim_of(1);
    set_output_shape(s, 0, shape_of(s->arena, dims, rank));
}

static void infer_concat(Site *s) {
    enum { FIRST = 2 };
    if (input_count(s) % TRIPLE != FIRST)
        fail(s, RULE_OPERATOR_INPUTS, "give the result's scale and zero point, then each tensor with its own",
             "QLinearConcat cannot group its %zu inputs", input_count(s));
    expect_tensor_parameters(s, 0);
    Shape y = UNKNOWN_SHAPE;
    for (size_t i = FIRST; i < input_count(s) && !y.ranked; i += TRIPLE)
        y = input_shape(s, i);
    int axis = y.ranked ? checked_axis(s, attr_int(s, "axis"), y.rank) : 0;
    if (!y.ranked || s->failed)
        return;
    Dim total = dim_of(0);
    for (size_t i = FIRST; i < input_count(s); i += TRIPLE) {
        expect_tensor_parameters(s, i + 1);
        y = expect_shape(s, i, shape_with(s->arena, y, axis, UNKNOWN_DIM), "the other tensors");
        total = dim_add(total, y.dims[axis]);
    }
    set_output_shape(s, 0, shape_with(s->arena, y, axis, total));
}

static void infer_qgemm(Site *s) {
    enum { A, A_SCALE, B = 3, B_SCALE, B_ZERO_POINT, C, Y_SCALE, Y_ZERO_POINT };
    Shape y = gemm_shape(s, A, B);
    expect_tensor_parameters(s, A_SCALE);
    expect_one_or_each(s, B_SCALE, shape_dim(y, 1), "columns");
    expect_one_or_each(s, B_ZERO_POINT, shape_dim(y, 1), "columns");
    expect_broadcast_to(s, C, y);
    expect_tensor_parameters(s, Y_SCALE);
    set_output_shape(s, 0, y);
    set_output_element(s, 0, has_input(s, Y_ZERO_POINT) ? input_element(s, Y_ZERO_POINT) : ELEMENT_FLOAT);
}

static void expect_bias(Site *s, Dim columns) {
    size_t bias = input_named(s, "bias");
    if (input_shape(s, bias).ranked && !demand(s, shape_elements(input_shape(s, bias)), EQUAL, columns))
        fail_input(s, bias, RULE_SHAPE_MISMATCH, "give it one value for each column", "%s gives %s columns, but has %s",
                   s->node->op_type, dim_text(s->arena, columns), input_label(s, bias));
}

static void infer_scaled_matmul(Site *s) {
    infer_matmul(s);
    Factor b = factor_of(s, 1);
    // The optimizer may swap the scales of the two factors, so only the zero point is held against B.
    expect_per_line(s, input_named(s, "b_zero_point"), b, -1);
    if (b.shape.rank > 1)
        expect_bias(s, shape_dim(b.shape, -1));
}

static void infer_matmul_integer16(Site *s) {
    infer_matmul(s);
    Element a = input_element(s, 0), b = input_element(s, 1);
    if (a && b)
        set_output_element(s, 0, a == ELEMENT_UINT16 && b == ELEMENT_UINT16 ? ELEMENT_UINT32 : ELEMENT_INT32);
}

// A product with packed weights, whose sizes only attributes tell.
static void multiply_packed(Site *s, const char *inner, const char *outer) {
    Shape a = input_of_ranks(s, 0, 1, MAX_RANK);
    expect_dim(s, 0, -1, dim_of(positive_attr(s, inner)), inner);
    Dim columns = dim_of(positive_attr(s, outer));
    if (a.ranked)
        set_output_shape(s, 0, shape_with(s->arena, a, -1, columns));
}

static void expect_count(Site *s, size_t index, Dim count) {
    Shape shape = input_shape(s, index);
    if (shape.ranked && !demand(s, shape_elements(shape), EQUAL, count))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "check K, N, bits and block_size against the quantized weights",
                   "%s needs %s elements in %s", s->node->op_type, dim_text(s->arena, count), input_label(s, index));
}

static void infer_matmul_nbits(Site *s) {
    multiply_packed(s, "K", "N");
    Dim block = dim_of(positive_attr(s, "block_size")), columns = dim_of(positive_attr(s, "N"));
    Dim blocks = dim_mul(columns, dim_ceil_div(dim_of(positive_attr(s, "K")), block));
    int64_t bits = has_attr(s, "bits") ? attr_in_range(s, "bits", 2, 8) : 4;
    if (input_element(s, 1) == ELEMENT_UINT8)
        expect_count(s, 1, dim_mul(blocks, dim_ceil_div(dim_times(block, bits), dim_of(8))));
    expect_count(s, 2, blocks);
    expect_bias(s, columns);
}

static void infer_matmul_bnb4(Site *s) {
    bool transposed = attr_int_or(s, "transB", 1);
    attr_in_range(s, "quant_type", 0, 1);
    multiply_packed(s, transposed ? "K" : "N", transposed ? "N" : "K");
}

static void infer_gather_blocks(Site *s) {
    Shape data = input_of_ranks(s, 0, 1, MAX_RANK), indices = input_shape(s, 1);
    if (!data.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "gather_axis"), data.rank);
    checked_axis(s, attr_int_or(s, "quantize_axis", 1), data.rank);
    input_of_ranks(s, 2, data.rank, data.rank);
    // Bytes hold several narrow elements each, along the last axis.
    int64_t bits = has_attr(s, "bits") ? attr_in_range(s, "bits", 2, 8) : 4;
    if (input_element(s, 0) == ELEMENT_UINT8)
        data = shape_with(s->arena, data, -1, dim_times(shape_dim(data, -1), 8 / bits));
    if (indices.ranked && input_element(s, 0))
        set_output_shape(s, 0,
                         shape_concat(s->arena, shape_concat(s->arena, shape_slice(data, 0, axis), indices),
                                      shape_slice(data, axis + 1, data.rank)));
}

static void infer_lstm(Site *s) {
    infer_recurrent(s, (Cell){.gates = 4, .activations = 3, .gates_last = true});
}

#define QUANTIZED(name) .torch = "torch.ao.nn.quantized." name
#define DEQUANTIZED_NOTE(call)                                                                                         \
    .note = "PyTorch has no form with a scale for the result: dequantize, use " call ", and quantize."
#define PACKED_NOTE .note = "PyTorch has no public operator for weights that are packed in blocks."

static const OpDef rows[] = {
    {"DequantizeLinear", PURE | FIRST_SHAPE, .infer = infer_dequantize, .torch = "torch.dequantize",
     .statistics = 1U << 1},
    {"DynamicQuantizeLSTM", PURE, .can = NEED_CONTIGUOUS, .infer = infer_lstm, QUANTIZED("dynamic.LSTM")},
    {"DynamicQuantizeMatMul", PURE, PRODUCT, .infer = infer_scaled_matmul, QUANTIZED("dynamic.Linear"),
     .statistics = 1U << 2},
    {"GatherBlockQuantized", PURE, .can = NEED_CONTIGUOUS, .infer = infer_gather_blocks, QUANTIZED("Embedding")},
    {"MatMulBnb4", PURE, .can = NEED_CONTIGUOUS, .infer = infer_matmul_bnb4, PACKED_NOTE},
    {"MatMulInteger16", PURE, PRODUCT, .infer = infer_matmul_integer16, .torch = "torch.matmul",
     .call = "torch.matmul(x0.long(), x1.long()).to(torch.uint32 if x0.dtype == x1.dtype == torch.uint16 else "
             "torch.int32)"},
    {"MatMulIntegerToFloat", PURE, PRODUCT, .infer = infer_scaled_matmul, QUANTIZED("dynamic.Linear"),
     .statistics = 1U << 2 | 1U << 3},
    {"MatMulNBits", PURE, .can = NEED_CONTIGUOUS, .infer = infer_matmul_nbits, PACKED_NOTE,
     .statistics = 1U << 2 | 1U << 3},
    {"QGemm", PURE, PRODUCT, .infer = infer_qgemm, QUANTIZED("Linear")},
    {"QLinearAdd", PURE, .can = BROADCAST_INSIDE, .infer = infer_binary, QUANTIZED("QFunctional.add")},
    {"QLinearConcat", PURE, .infer = infer_concat, QUANTIZED("QFunctional.cat")},
    {"QLinearLeakyRelu", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_unary, QUANTIZED("LeakyReLU")},
    {"QLinearMul", PURE, .can = BROADCAST_INSIDE, .infer = infer_binary, QUANTIZED("QFunctional.mul")},
    {"QLinearReduceMean", PURE, .infer = infer_reduce_mean, DEQUANTIZED_NOTE("torch.mean")},
    {"QLinearSigmoid", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_unary, QUANTIZED("Sigmoid")},
    {"QLinearSoftmax", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_softmax, QUANTIZED("Softmax")},
    {"QLinearWhere", PURE, .can = BROADCAST_INSIDE, .infer = infer_where, DEQUANTIZED_NOTE("torch.where")},
    {"QuantizeLinear", PURE | FIRST_SHAPE, .infer = infer_quantize, .torch = "torch.quantize_per_tensor",
     .statistics = 1U << 1},
};

const Family microsoft_quantized_ops = FAMILY(MICROSOFT_DOMAIN, rows);
