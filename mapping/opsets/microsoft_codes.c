#include "mapping/opsets/microsoft_codes.h"

#include "mapping/opsets/indexing.h"
#include "onnx/rewrite/packed_tensor.h"

enum { BYTE_VALUES = 256, MOST_PER_BYTE = 4, FIRST_OPSET_WITH_BLOCKS = 21 };

static int64_t parts_of(int64_t count, int64_t part) {
    return count / part + (count % part != 0);
}

int64_t known_size(Builder *b, size_t input, int64_t axis) {
    Dim size = shape_dim(input_shape(b->site, input), axis);
    if (dim_is_constant(size) && size.value > 0)
        return size.value;
    refuse(b, "it needs fixed sizes above 0 for %s", input_label(b->site, input));
    return 1;
}

Value *with_dims(Builder *b, Value *x, Ints dims) {
    if (!x || shape_same(value_shape(b, x), shape_of_ints(b->arena, dims)))
        return x;
    Value *view = repacked_constant(b, x, (Packing){value_element(b, x), dims});
    return view ? view : EMIT(b, "Reshape", x, const_ints(b, dims));
}

Value *looked_up(Builder *b, Value *table, Value *bytes) {
    return gather_forward(b, table, cast_to(b, bytes, ELEMENT_INT32), 0);
}

static Value *first_columns(Builder *b, Value *x, int64_t count) {
    return dim_is(shape_dim(value_shape(b, x), -1), count) ? x : slice(b, x, rank_of(b, x) - 1, 0, count);
}

Value *unpacked_codes(Builder *b, Value *bytes, int64_t bits, Coding coding, int64_t count) {
    if (bits == 8 && coding == CODE_UNSIGNED)
        return bytes;
    int64_t per_byte = 8 / bits, half = 1 << (bits - 1), numbers[BYTE_VALUES * MOST_PER_BYTE];
    for (int64_t i = 0; i < BYTE_VALUES * per_byte; i++) {
        int64_t code = ((i / per_byte) >> (i % per_byte * bits)) & (2 * half - 1);
        numbers[i] = coding == CODE_UNSIGNED ? code : (coding == CODE_SIGNED ? code ^ half : code) - half;
    }
    Element element = coding == CODE_UNSIGNED ? ELEMENT_UINT8 : ELEMENT_INT8;
    Value *codes = looked_up(b, const_integers(b, element, INT_LIST(BYTE_VALUES, per_byte), numbers), bytes);
    int64_t copied[MAX_RANK] = {0};
    int last = rank_of(b, bytes) > 0 ? rank_of(b, bytes) - 1 : 0;
    copied[last] = parts_of(count, per_byte) * per_byte;
    return first_columns(b, EMIT(b, "Reshape", codes, const_ints(b, (Ints){copied, (size_t)last + 1})), count);
}

static Element code_element(int64_t bits, bool is_signed) {
    if (is_signed)
        return bits == 2 ? ELEMENT_INT2 : bits == 4 ? ELEMENT_INT4 : ELEMENT_INT8;
    return bits == 2 ? ELEMENT_UINT2 : bits == 4 ? ELEMENT_UINT4 : ELEMENT_UINT8;
}

// Codes in rows of `kept`, each of which starts a new byte. Stored ones stay as narrow as they are.
static Value *codes_as(Builder *b, Value *bytes, int64_t bits, Coding coding, int64_t kept, Ints dims) {
    int64_t per_byte = 8 / bits, row = parts_of(kept, per_byte);
    bool is_offset = coding == CODE_OFFSET;
    Value *stored =
        repacked_constant(b, bytes, (Packing){code_element(bits, is_offset), dims, row * per_byte, kept, is_offset});
    if (stored)
        return stored;
    bytes = with_dims(b, bytes, INT_LIST(element_count(dims) / kept, row));
    return with_dims(b, unpacked_codes(b, bytes, bits, coding, kept), dims);
}

static Value *matrix_codes(Builder *b, const PackedMatrix *m, Ints dims) {
    return codes_as(b, m->codes, m->bits, m->zero_points ? CODE_UNSIGNED : CODE_OFFSET, m->stored_columns, dims);
}

static Value *zero_points_as(Builder *b, const PackedMatrix *m, Ints dims) {
    if (!m->zero_points || element_is_float(value_element(b, m->zero_points)))
        return with_dims(b, m->zero_points, dims);
    return codes_as(b, m->zero_points, m->bits, CODE_UNSIGNED, element_count(dims) / m->zero_rows, dims);
}

// Runtimes that have no Cast for narrow integers still dequantize them.
static Value *as_floats(Builder *b, Value *x) {
    if (element_is_float(value_element(b, x)))
        return cast_to(b, x, ELEMENT_FLOAT);
    return EMIT(b, "DequantizeLinear", x, const_scalar(b, ELEMENT_FLOAT, 1));
}

static Value *dequantized(Builder *b, const PackedMatrix *m, Attributes layout, Ints code_dims, Ints scale_dims) {
    Value *codes = matrix_codes(b, m, code_dims), *zero_points = zero_points_as(b, m, scale_dims);
    // One of them may be stored, and so narrow, while the other is computed.
    if (zero_points && value_element(b, codes) != value_element(b, zero_points)) {
        Value **narrow = value_element(b, codes) == ELEMENT_UINT8 ? &zero_points : &codes;
        *narrow = widened_constant(b, *narrow, ELEMENT_UINT8);
    }
    return EMIT_WITH(b, "DequantizeLinear", layout, codes, with_dims(b, m->scales, scale_dims), zero_points);
}

// A number for each block, as one for each column.
static Value *by_columns(Builder *b, const PackedMatrix *m, Value *numbers) {
    if (!m->groups)
        return as_floats(b, numbers);
    return gather_forward(b, as_floats(b, numbers), first_columns(b, m->groups, m->columns), 1);
}

// What DequantizeLinear cannot state: zero points that are floats, and blocks whose columns lie apart.
static Value *computed(Builder *b, const PackedMatrix *m, Ints code_dims, Ints scale_dims) {
    Value *x = as_floats(b, matrix_codes(b, m, code_dims));
    x = m->groups ? first_columns(b, x, m->columns) : x;
    if (m->zero_points)
        x = EMIT(b, "Sub", x, by_columns(b, m, zero_points_as(b, m, scale_dims)));
    return alike(b, EMIT(b, "Mul", x, by_columns(b, m, with_dims(b, m->scales, scale_dims))), m->scales);
}

Value *dequantized_matrix(Builder *b, const PackedMatrix *m) {
    int64_t blocks = parts_of(m->stored_columns, m->block), all_blocks = element_count(INT_LIST(m->rows, blocks));
    Ints stored = INT_LIST(m->rows, m->stored_columns), by_rows = INT_LIST(m->rows, blocks);
    Ints as_blocks = INT_LIST(all_blocks, m->block);
    if (m->bits != 2 && m->bits != 4 && m->bits != 8)
        return refuse(b, "ONNX Runtime runs it only with 2, 4 or 8 bits");
    if (all_blocks < 0 || element_count(as_blocks) < 0)
        return refuse(b, "its weights would have too many elements");
    if (m->zero_points && !value_element(b, m->zero_points))
        return refuse(b, "the element type of its zero points is not known");
    Value *x;
    if (m->groups)
        x = computed(b, m, stored, by_rows);
    else if (element_is_float(value_element(b, m->zero_points)))
        x = computed(b, m, as_blocks, INT_LIST(all_blocks, 1));
    else if (m->stored_columns % m->block || (blocks > 1 && target_opset(b) >= FIRST_OPSET_WITH_BLOCKS))
        x = dequantized(b, m, ATTRS(INT_ATTR("axis", 1), INT_ATTR("block_size", m->block)), stored, by_rows);
    else
        x = dequantized(b, m, ATTRS(INT_ATTR("axis", 0)), as_blocks, INT_LIST(all_blocks));
    return m->groups ? x : first_columns(b, with_dims(b, x, stored), m->columns);
}
