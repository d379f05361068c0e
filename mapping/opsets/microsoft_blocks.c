// ONNX Runtime's operators on weights that are packed in blocks, in standard operators. The weights stay quantized.
#include "mapping/opsets/microsoft_codes.h"
#include "onnx/rewrite/packed_tensor.h"

static int64_t blocks_in(const Site *s, int64_t count) {
    return (count - 1) / attr_int(s, "block_size") + 1;
}

// Refuses, and gives 1, if it overflows.
static int64_t size_product(Builder *b, int64_t x, int64_t y) {
    int64_t product = element_count(INT_LIST(x, y));
    if (product <= 0)
        refuse(b, "its weights would have too many elements");
    return product > 0 ? product : 1;
}

// accuracy_level only lets a runtime round the input, so the exact product serves every level.
static Value *lower_matmul_nbits(Builder *b, Site *s) {
    enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS, INPUT_COUNT };
    refuse_later_forms(b, INPUT_COUNT, "K N accuracy_level bits block_size");
    if (input_element(s, B) != ELEMENT_UINT8)
        return refuse(b, "ONNX Runtime runs it only with weights of uint8, and it has %s", input_label(s, B));
    if (has_input(s, GROUPS) && input_element(s, ZERO_POINTS) == ELEMENT_UINT8)
        return refuse(b, "ONNX Runtime's CPU provider ignores packed zero points beside g_idx, against its definition");
    int64_t block = attr_int(s, "block_size"), columns = attr_int(s, "K");
    PackedMatrix weights = {.codes = input_value(s, B),
                            .scales = input_value(s, SCALES),
                            .zero_points = input_value(s, ZERO_POINTS),
                            .groups = input_value(s, GROUPS),
                            .bits = attr_int(s, "bits"),
                            .block = block,
                            .rows = attr_int(s, "N"),
                            .columns = columns,
                            .stored_columns = size_product(b, blocks_in(s, columns), block),
                            .zero_rows = attr_int(s, "N")};
    Value *y = EMIT(b, "MatMul", input_value(s, A), transpose(b, dequantized_matrix(b, &weights), INT_LIST(1, 0)));
    return has_input(s, BIAS) ? EMIT(b, "Add", y, input_value(s, BIAS)) : y;
}

// The numbers that the codes of FP4 and of NF4 stand for.
static const double bnb4_numbers[2][16] = {
    {0, 1 / 192.0, 2 / 3.0, 1, 1 / 3.0, 0.5, 1 / 6.0, 0.25, -0.0, -1 / 192.0, -2 / 3.0, -1, -1 / 3.0, -0.5, -1 / 6.0,
     -0.25},
    {-1, -0.6961928009986877, -0.5250730514526367, -0.39491748809814453, -0.28444138169288635, -0.18477343022823334,
     -0.09105003625154495, 0, 0.07958029955625534, 0.16093020141124725, 0.24611230194568634, 0.33791524171829224,
     0.44070982933044434, 0.5626170039176941, 0.7229568362236023, 1},
};

// The first `count` elements, as a list.
static Value *leading(Builder *b, Value *x, int64_t count) {
    if (dim_is(shape_elements(value_shape(b, x)), count))
        return with_dims(b, x, INT_LIST(count));
    return slice(b, EMIT(b, "Reshape", x, INTS(b, -1)), 0, 0, count);
}

// Here the first code is in a byte's highest bits, and blocks run on from row to row.
static Value *lower_matmul_bnb4(Builder *b, Site *s) {
    enum { A, B, MAXIMA, BYTE_VALUES = 256 };
    if (!attr_int_or(s, "transB", 1))
        return refuse(b, "ONNX Runtime's CPU provider computes transB=0 against its definition");
    const double *numbers = bnb4_numbers[attr_int(s, "quant_type") != 0];
    double pairs[BYTE_VALUES][2];
    for (int byte = 0; byte < BYTE_VALUES; byte++) {
        pairs[byte][0] = numbers[byte / 16];
        pairs[byte][1] = numbers[byte % 16];
    }
    int64_t rows = attr_int(s, "N"), columns = attr_int(s, "K"), count = size_product(b, rows, columns);
    int64_t block = attr_int(s, "block_size"), blocks = blocks_in(s, count);
    Value *table = const_reals(b, input_element(s, A), INT_LIST(BYTE_VALUES, 2), pairs[0]);
    Value *x = leading(b, looked_up(b, table, input_value(s, B)), count);
    if (count % block)
        x = EMIT(b, "Pad", x, INTS(b, 0, block - count % block));
    Value *maxima = with_dims(b, leading(b, input_value(s, MAXIMA), blocks), INT_LIST(blocks, 1));
    x = EMIT(b, "Mul", with_dims(b, x, INT_LIST(blocks, block)), maxima);
    x = with_dims(b, count % block ? leading(b, x, count) : x, INT_LIST(rows, columns));
    return EMIT(b, "MatMul", input_value(s, A), transpose(b, x, INT_LIST(1, 0)));
}

enum { DATA, INDICES, SCALES, ZERO_POINTS, GATHER_INPUTS };

static int64_t data_axis(Builder *b, const char *name) {
    return positive_axis(b, attr_int(b->site, name), input_shape(b->site, DATA));
}

static Value *picked(Builder *b, Value *x) {
    Attributes axis = ATTRS(INT_ATTR("axis", data_axis(b, "gather_axis")));
    return x ? EMIT_WITH(b, "Gather", axis, x, input_value(b->site, INDICES)) : NULL;
}

static Value *dequantized_blocks(Builder *b, int64_t axis, Value *codes, Value *scales, Value *zero_points) {
    Attributes layout = ATTRS(INT_ATTR("axis", axis), INT_ATTR("block_size", attr_int(b->site, "block_size")));
    return EMIT_WITH(b, "DequantizeLinear", layout, codes, scales, zero_points);
}

// Only the slices that are picked get dequantized.
static Value *dequantized_picks(Builder *b, Site *s, Value *codes, Value *zero_points) {
    int64_t axis = data_axis(b, "quantize_axis");
    if (axis > data_axis(b, "gather_axis"))
        axis += rank_of(b, input_value(s, INDICES)) - 1;
    return dequantized_blocks(b, axis, codes, picked(b, input_value(s, SCALES)), zero_points);
}

// Whether other nodes read the same stored bytes, as a language model's last product reads its embedding.
static bool is_tied(const Builder *b, const Value *data) {
    while (data->uses == 1 && is_made_by(data, "Reshape"))
        data = data->producer->inputs.items[0];
    return data->uses > 1 && value_fact(b, data)->tensor;
}

static Value *gather_from_bytes(Builder *b, Site *s) {
    int64_t bits = attr_int(s, "bits"), columns = size_product(b, known_size(b, DATA, -1), 8 / bits);
    Value *data = input_value(s, DATA), *zero_points = input_value(s, ZERO_POINTS);
    if (zero_points && blocks_in(s, columns) % (8 / bits))
        return refuse(b, "its rows of zero points end within a byte, and ONNX Runtime's CPU provider misreads those");
    // Gather takes no narrow integers. Picking from the product's matrix keeps the weight from being stored twice.
    if (rank_of(b, data) == 2 && is_tied(b, data)) {
        int64_t rows = known_size(b, DATA, 0);
        PackedMatrix matrix = {
            data, input_value(s, SCALES), zero_points, NULL, bits, attr_int(s, "block_size"), rows, columns, columns,
            rows};
        return picked(b, dequantized_matrix(b, &matrix));
    }
    if (rank_of(b, data) < 2)
        return refuse(b, "it gathers along the axis on which its bytes are packed");
    Value *codes = unpacked_codes(b, picked(b, data), bits, zero_points ? CODE_UNSIGNED : CODE_OFFSET, columns);
    if (zero_points)
        zero_points = unpacked_codes(b, picked(b, zero_points), bits, CODE_UNSIGNED, blocks_in(s, columns));
    return dequantized_picks(b, s, codes, zero_points);
}

// Stored 4-bit data as bytes that Gather can pick from, or NULL if picking would split a byte or a block.
static Value *data_as_bytes(Builder *b, Site *s) {
    Shape shape = input_shape(s, DATA);
    int64_t axis = data_axis(b, "gather_axis"), sizes[MAX_RANK];
    if (!shape_is_static(shape) || axis == shape.rank - 1 || axis == data_axis(b, "quantize_axis"))
        return NULL;
    Ints dims = static_dims(shape, sizes);
    if (sizes[shape.rank - 1] % 2)
        return NULL;
    sizes[shape.rank - 1] /= 2;
    return repacked_constant(b, input_value(s, DATA), (Packing){ELEMENT_UINT8, dims});
}

static Value *gather_from_nibbles(Builder *b, Site *s) {
    bool is_signed = input_element(s, DATA) == ELEMENT_INT4;
    Value *bytes = data_as_bytes(b, s), *zero_points = input_value(s, ZERO_POINTS);
    Value *wide =
        bytes && zero_points ? widened_constant(b, zero_points, is_signed ? ELEMENT_INT8 : ELEMENT_UINT8) : NULL;
    if (!bytes || (zero_points && !wide))
        return picked(b, dequantized_blocks(b, data_axis(b, "quantize_axis"), input_value(s, DATA),
                                            input_value(s, SCALES), zero_points));
    Value *codes =
        unpacked_codes(b, picked(b, bytes), 4, is_signed ? CODE_SIGNED : CODE_UNSIGNED, known_size(b, DATA, -1));
    return dequantized_picks(b, s, codes, picked(b, wide));
}

static Value *lower_gather_blocks(Builder *b, Site *s) {
    refuse_later_forms(b, GATHER_INPUTS, "bits block_size gather_axis quantize_axis");
    Element element = input_element(s, DATA);
    if (element == ELEMENT_UINT8)
        return gather_from_bytes(b, s);
    if ((element != ELEMENT_INT4 && element != ELEMENT_UINT4) || attr_int(s, "bits") != 4)
        return refuse(b, "ONNX Runtime does not run it with these bits for %s", input_label(s, DATA));
    return gather_from_nibbles(b, s);
}

static const char *accuracy_caveat(const Node *node) {
    const Attribute *level = find_attribute(node->attributes, "accuracy_level");
    return level && !level->reference && level->i > 1
               ? "accuracy_level no longer rounds its input, so results move by that noise"
               : NULL;
}

static const OpDef rows[] = {
    {"GatherBlockQuantized", .lower = lower_gather_blocks},
    {"MatMulBnb4", .lower = lower_matmul_bnb4},
    {"MatMulNBits", .lower = lower_matmul_nbits, .lowering_caveat = accuracy_caveat},
};

const Family microsoft_blocks_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
