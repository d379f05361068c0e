// Weights that ONNX Runtime's quantizers pack in blocks, each with a scale of its own.
#include "mapping/ops/demands.h"
#include "mapping/ops/indices.h"
#include "mapping/ops/linear.h"

enum { SMALLEST_BLOCK = 16 };

// A product with packed weights, whose sizes only attributes tell.
static void multiply_packed(Site *s, const char *inner, const char *outer) {
    Shape a = input_of_ranks(s, 0, 1, MAX_RANK);
    expect_dim(s, 0, -1, dim_of(positive_attr(s, inner)), inner);
    Dim columns = dim_of(positive_attr(s, outer));
    if (a.ranked)
        set_output_shape(s, 0, shape_with(s->arena, a, -1, columns));
}

static Dim bytes_for(Dim count, int64_t bits) {
    return dim_ceil_div(dim_times(count, bits), dim_of(8));
}

// Quantizers have declared the packed inputs as lists and as matrices, so only their sizes are judged.
static void infer_matmul_nbits(Site *s) {
    enum { B = 1, SCALES, ZERO_POINTS, GROUPS, BIAS };
    multiply_packed(s, "K", "N");
    Dim block = dim_of(power_of_two_attr(s, "block_size", SMALLEST_BLOCK));
    Dim rows = dim_of(positive_attr(s, "K")), columns = dim_of(positive_attr(s, "N")),
        blocks = dim_ceil_div(rows, block);
    int64_t bits = attr_in_range(s, "bits", 2, 8);
    Dim all_blocks = dim_mul(columns, blocks);
    if (input_element(s, B) == ELEMENT_UINT8)
        expect_elements(s, B, EQUAL, dim_mul(all_blocks, bytes_for(block, bits)), "K, N, bits and block_size");
    expect_elements(s, SCALES, EQUAL, all_blocks, "K, N and block_size");
    if (input_element(s, ZERO_POINTS) == ELEMENT_UINT8)
        expect_elements(s, ZERO_POINTS, EQUAL, dim_mul(columns, bytes_for(blocks, bits)),
                        "the scales, packed as the weights are");
    else if (element_is_float(input_element(s, ZERO_POINTS)))
        expect_elements(s, ZERO_POINTS, EQUAL, all_blocks, "the scales");
    input_of_rank(s, GROUPS, 1);
    expect_dim_either(s, GROUPS, 0, rows, dim_mul(blocks, block), "K");
    expect_picks_among(s, GROUPS, blocks, "blocks");
    expect_shape(s, BIAS, SHAPE(s->arena, columns), "N");
}

static void infer_matmul_bnb4(Site *s) {
    enum { B = 1, MAXIMA };
    bool transposed = attr_int_or(s, "transB", 1);
    attr_in_range(s, "quant_type", 0, 1);
    multiply_packed(s, transposed ? "K" : "N", transposed ? "N" : "K");
    Dim count = dim_times(dim_of(positive_attr(s, "K")), positive_attr(s, "N"));
    Dim block = dim_of(power_of_two_attr(s, "block_size", SMALLEST_BLOCK));
    expect_elements(s, B, AT_LEAST, bytes_for(count, 4), "K and N");
    expect_elements(s, MAXIMA, AT_LEAST, dim_ceil_div(count, block), "K, N and block_size");
}

// The weights are a list of bytes, and another input holds their shape.
static void infer_matmul_q4(Site *s) {
    enum { B = 1, B_SHAPE };
    input_of_rank(s, B, 1);
    expect_shape(s, B_SHAPE, SHAPE(s->arena, dim_of(2)), "the rows and columns of B");
    Dims sizes;
    Shape b = input_dims(s, B_SHAPE, &sizes) && sizes.count == 2 ? shape_of(s->arena, sizes.items, 2)
                                                                 : shape_of_rank(s->arena, 2);
    set_output_shape(s, 0, product_shape(s, factor_of(s, 0), (Factor){B_SHAPE, b}));
}

static void infer_gather_blocks(Site *s) {
    enum { DATA, INDICES, SCALES, ZERO_POINTS };
    Shape data = input_of_ranks(s, DATA, 1, MAX_RANK), indices = input_shape(s, INDICES);
    // Narrow floats need no blocks, and their scales may broadcast.
    bool floats = element_is_float(input_element(s, DATA));
    Dim block = dim_of(floats && !attr_int(s, "block_size") ? 1 : power_of_two_attr(s, "block_size", SMALLEST_BLOCK));
    attr_in_range(s, "bits", 2, 8);
    int64_t bits = power_of_two_attr(s, "bits", 2);
    if (!data.ranked || !input_element(s, DATA))
        return;
    int axis = checked_axis(s, attr_int(s, "gather_axis"), data.rank);
    int blocked = checked_axis(s, attr_int(s, "quantize_axis"), data.rank);
    // Bytes hold several narrow elements each, along the last axis.
    bool bytes = input_element(s, DATA) == ELEMENT_UINT8;
    if (bytes && (axis || blocked != data.rank - 1))
        fail(s, RULE_ATTRIBUTE_VALUE, "gather along the first axis and quantize along the last, or use 4-bit data",
             "GatherBlockQuantized cannot have gather_axis=%d and quantize_axis=%d for %s", axis, blocked,
             input_label(s, DATA));
    if (s->failed)
        return;
    if (bytes)
        data = shape_with(s->arena, data, -1, dim_times(shape_dim(data, -1), 8 / bits));
    Dim blocks = dim_ceil_div(data.dims[blocked], block);
    Shape wanted = floats ? shape_of_rank(s->arena, data.rank) : shape_with(s->arena, data, blocked, blocks);
    Shape scales = expect_shape(s, SCALES, wanted, "the data in blocks");
    expect_shape(s, ZERO_POINTS, bytes ? shape_with(s->arena, scales, blocked, bytes_for(blocks, bits)) : scales,
                 "the scales, packed as the data is");
    expect_room_for(s, INDICES, data.dims[axis], "rows");
    if (indices.ranked)
        set_output_shape(s, 0,
                         shape_concat(s->arena, shape_concat(s->arena, shape_slice(data, 0, axis), indices),
                                      shape_slice(data, axis + 1, data.rank)));
}

#define PACKED PURE, .can = NEED_CONTIGUOUS
#define PACKED_NOTE .note = "PyTorch has no public operator for weights that are packed in blocks."

static const OpDef rows[] = {
    {"GatherBlockQuantized", PACKED, .infer = infer_gather_blocks, .torch = "torch.ao.nn.quantized.Embedding"},
    {"MatMulBnb4", PACKED, .infer = infer_matmul_bnb4, PACKED_NOTE},
    {"MatMulFpQ4", PACKED, .infer = infer_matmul_q4, PACKED_NOTE},
    {"MatMulNBits", PACKED, .infer = infer_matmul_nbits, PACKED_NOTE, .statistics = 1U << 2 | 1U << 3},
};

const Family microsoft_blocks_ops = FAMILY(MICROSOFT_DOMAIN, rows);
