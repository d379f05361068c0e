#include "onnx/weights/pruned.h"

#include "onnx/proto/pieces.h"
#include "onnx/weights/bits.h"

// The data is [outer, length, inner], and `block` steps along the middle axis share a scale.
typedef struct {
    uint64_t length, inner, block;
    bool is_per_channel; // The scales are a list along that axis. Otherwise they have the other two axes too.
    uint64_t padding;    // The last steps along that axis, which hold anything.
} Blocks;

// What a scale asks of its codes: that they are this byte, or else one of these.
typedef uint16_t Expected;
enum { ANY_CODES = 0x100, ALL_ALIKE };

static int scaled_axis(const Site *s, const Scale *scale, int rank) {
    int64_t axis = scale->axis_attribute ? attr_int_or(s, scale->axis_attribute, scale->axis) : scale->axis;
    if (scale->transposed_by && attr_int(s, scale->transposed_by))
        return 0;
    return axis < -rank || axis >= rank ? -1 : (int)(axis < 0 ? axis + rank : axis);
}

static Blocks packed_blocks(const Site *s, const Scale *scale, uint64_t scales, uint64_t bytes) {
    Blocks blocks = {bytes, 1, bytes % scales ? 0 : bytes / scales};
    int64_t codes = scale->row_length ? attr_int(s, scale->row_length) : 0, size = attr_int(s, "block_size");
    if (codes <= 0 || size <= 0 || size > INT32_MAX || blocks.block > INT32_MAX || codes % size == 0 ||
        scales % (uint64_t)(codes / size + 1))
        return blocks;
    blocks.length = (uint64_t)(codes / size + 1) * blocks.block;
    blocks.padding = blocks.block - (uint64_t)(codes % size) * blocks.block / (uint64_t)size;
    return blocks;
}

// Its `block` is 0 if the shapes do not fit.
static Blocks blocks_of(const Site *s, const Scale *scale, uint64_t scales, const Tensor *data) {
    uint64_t count = (uint64_t)tensor_count(data);
    if (scale->is_packed)
        return packed_blocks(s, scale, scales, count);
    if (scales == 1)
        return (Blocks){count, 1, count};
    Shape shape = input_shape(s, input_named(s, scale->data));
    shape = shape_is_static(shape) ? shape : shape_of_ints(s->arena, data->dims);
    int axis = scaled_axis(s, scale, shape.rank);
    if (axis < 0 || !dim_is(shape_elements(shape), (int64_t)count))
        return (Blocks){0};
    Blocks blocks = {(uint64_t)shape.dims[axis].value,
                     (uint64_t)shape_elements(shape_slice(shape, axis + 1, shape.rank)).value, 1};
    int64_t size = scale->axis_attribute ? attr_int(s, "block_size") : 0;
    if (size <= 0) {
        blocks.is_per_channel = true;
        return scales == blocks.length ? blocks : (Blocks){0};
    }
    // Codes of 4 bits or fewer may share a uint8.
    uint64_t lines = count / blocks.length;
    for (blocks.block = (uint64_t)size; blocks.block; blocks.block /= 2)
        if (lines * ((blocks.length - 1) / blocks.block + 1) == scales)
            break;
    return blocks;
}

static bool finish(TensorReader *reader) {
    bool is_read = !reader->error;
    close_reader(reader);
    return is_read;
}

static bool mark_zero_scales(Document *document, const Tensor *scales, Expected blank, Expected *expected) {
    BitRange zero = bit_format(scales->element).hazards[ZERO];
    size_t bits = (size_t)element_info(scales->element)->bits;
    TensorReader reader;
    open_reader(&reader, document, scales);
    for (Piece piece; next_piece(&reader, &piece);)
        for (size_t i = 0; i < piece.count; i++)
            expected[piece.first + i] = is_in_range(bits_at(piece.data, bits, i), zero) ? blank : ANY_CODES;
    return finish(&reader);
}

static bool expect_zero_points(Document *document, const Tensor *zero_points, Expected *expected) {
    size_t bits = (size_t)element_info(zero_points->element)->bits;
    TensorReader reader;
    open_reader(&reader, document, zero_points);
    for (Piece piece; next_piece(&reader, &piece);)
        for (size_t i = 0; i < piece.count; i++)
            if (expected[piece.first + i] != ANY_CODES)
                expected[piece.first + i] = (Expected)bits_at(piece.data, bits, i);
    return finish(&reader);
}

// Each run of elements from `start` on shares a scale, so most are skipped whole.
static bool piece_is_blank(Piece piece, Element element, Blocks b, Expected *expected) {
    size_t bits = (size_t)element_info(element)->bits;
    // Pruning by a product leaves -0 behind.
    uint64_t mask = element_is_float(element) ? UINT64_MAX >> (65 - bits) : UINT64_MAX;
    for (size_t i = 0; i < piece.count;) {
        uint64_t start = piece.first + i, line = start / b.inner, step = line % b.length, within = start % b.inner;
        uint64_t block = line / b.length * ((b.length - 1) / b.block + 1) + step / b.block;
        uint64_t run = b.is_per_channel ? b.inner - within : b.inner > 1 ? 1 : b.block - step % b.block;
        run = !b.is_per_channel && run > b.length - step ? b.length - step : run;
        Expected *wanted = &expected[b.is_per_channel ? step : block * b.inner + within];
        size_t end = run < piece.count - i ? i + run : piece.count;
        for (; i < end && *wanted != ANY_CODES && (!b.padding || step++ < b.length - b.padding); i++) {
            uint64_t code = bits_at(piece.data, bits, i) & mask;
            *wanted = *wanted == ALL_ALIKE ? (Expected)code : *wanted;
            if (code != *wanted)
                return false;
        }
        i = end;
    }
    return true;
}

static bool data_is_blank(Document *document, const Tensor *data, Blocks blocks, Expected *expected) {
    bool is_blank = true;
    TensorReader reader;
    open_reader(&reader, document, data);
    for (Piece piece; is_blank && next_piece(&reader, &piece);)
        is_blank = piece_is_blank(piece, data->element, blocks, expected);
    return finish(&reader) && is_blank;
}

static bool is_readable(Arena *arena, Document *document, const Tensor *tensor) {
    return tensor && (element_is_float(tensor->element) || element_is_integer(tensor->element)) &&
           !tensor_fault(arena, document, tensor).message && tensor_count(tensor) > 0;
}

bool scales_only_pruned(const Site *s, const Scale *scale, const Tensor *scales, const Tensor *data,
                        const Tensor *zero_points, Table *known) {
    Document *document = s->analysis->model->document;
    if (!is_readable(s->arena, document, scales) || !is_readable(s->arena, document, data) ||
        element_info(scales->element)->bits < 8)
        return false;
    size_t count = (size_t)tensor_count(scales);
    Blocks blocks = blocks_of(s, scale, count, data);
    if (!blocks.block)
        return false;
    // Where the code of 0 cannot be looked up, codes that are all alike are taken for it.
    bool is_narrow = element_is_integer(data->element) && element_info(data->element)->bits <= 8;
    bool is_packed = scale->is_packed || (data->element == ELEMENT_UINT8 && has_attr(s, "bits"));
    bool is_offset = is_narrow && (is_packed || (scale->zero_point && has_input(s, input_named(s, scale->zero_point))));
    bool knows_offsets = is_offset && !is_packed && is_readable(s->arena, document, zero_points) &&
                         zero_points->element == data->element && (size_t)tensor_count(zero_points) == count;
    uint64_t key[] = {(uintptr_t)scales,
                      (uintptr_t)data,
                      knows_offsets ? (uintptr_t)zero_points : is_offset,
                      blocks.length,
                      blocks.inner,
                      blocks.padding,
                      blocks.is_per_channel ? 0 : blocks.block};
    TableEntry *answer = table_entry_copying(s->arena, known, key, sizeof key);
    if (answer->value)
        return *(const bool *)answer->value;
    Arena scratch = {0};
    Expected *expected = NEW_ARRAY(&scratch, Expected, count);
    bool is_pruned = mark_zero_scales(document, scales, is_offset ? ALL_ALIKE : 0, expected) &&
                     (!knows_offsets || expect_zero_points(document, zero_points, expected)) &&
                     data_is_blank(document, data, blocks, expected);
    arena_free(&scratch);
    answer->value = COPY_ARRAY(s->arena, bool, &is_pruned, 1);
    return is_pruned;
}
