#include "onnx/proto/tensor_data.h"

#include "onnx/base/limits.h"
#include "onnx/proto/external.h"
#include "onnx/proto/message.h"

#include <inttypes.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "payloads are read in place, and ONNX is little-endian");

static const char *const field_names[FIELD_COUNT] = {"float_data", "int32_data",  "string_data",
                                                     "int64_data", "double_data", "uint64_data"};

typedef struct {
    const void *items;
    size_t count, width;
} Listed;

static Listed listed(const TensorProto *tensor, DataField field) {
    const Listed fields[FIELD_COUNT] = {
        {tensor->float_data, tensor->n_float_data, 4},   {tensor->int32_data, tensor->n_int32_data, 4},
        {tensor->string_data, tensor->n_string_data, 0}, {tensor->int64_data, tensor->n_int64_data, 8},
        {tensor->double_data, tensor->n_double_data, 8}, {tensor->uint64_data, tensor->n_uint64_data, 8},
    };
    return fields[field];
}

// Complex numbers take two items of a list, and elements narrower than a byte share one.
static uint64_t items_needed(const Tensor *tensor) {
    const ElementInfo *info = element_info(tensor->element);
    if (info->bits > 0 && info->bits < 8)
        return (uint64_t)tensor_bytes(tensor);
    return (uint64_t)tensor_count(tensor) * element_parts(tensor->element);
}

static TensorFault payload_fault(const char *message) {
    return (TensorFault){RULE_TENSOR_PAYLOAD, message, "export it again, or make its data, dims and data_type agree"};
}

static TensorFault header_fault(Arena *arena, const Tensor *tensor) {
    if (!tensor->element)
        return payload_fault(
            text(arena, "has data_type %" PRId32 ", which is no element type", tensor->message->data_type));
    if (tensor->dims.count > MAX_RANK)
        return (TensorFault){RULE_FILE_LIMIT,
                             text(arena, "has %zu dimensions; the limit is %d", tensor->dims.count, MAX_RANK), NULL};
    if (tensor_bytes(tensor) < 0)
        return payload_fault(text(arena, "has the impossible dimensions %s", ints_text(arena, tensor->dims)));
    return (TensorFault){0};
}

static TensorFault size_fault(Arena *arena, const Tensor *tensor, uint64_t needed, uint64_t found, const char *unit,
                              const char *field) {
    if (needed == found)
        return (TensorFault){0};
    Type type = tensor_type_of(arena, tensor);
    return payload_fault(text(arena, "is %s and needs %s, but its %s has %" PRIu64, type_text(arena, &type),
                              counted(arena, needed, unit), field, found));
}

TensorFault tensor_fault(Arena *arena, Document *document, const Tensor *tensor) {
    if (tensor->recipe)
        return tensor_fault(arena, document, &tensor->recipe->source);
    TensorFault fault = header_fault(arena, tensor);
    if (fault.message)
        return fault;
    const ElementInfo *info = element_info(tensor->element);
    const TensorProto *stored = tensor->message;
    bool has_lists = stored->n_float_data || stored->n_int32_data || stored->n_string_data || stored->n_int64_data ||
                     stored->n_double_data || stored->n_uint64_data;
    for (DataField field = 0; field < FIELD_COUNT && has_lists; field++)
        if (field != info->field && listed(tensor->message, field).count)
            return payload_fault(text(arena, "is %s, but keeps its elements in %s and not in %s", info->name,
                                      field_names[field], field_names[info->field]));
    size_t items = listed(tensor->message, info->field).count;
    int places = (items > 0) + (tensor->message->raw_data.len > 0) + tensor->is_external;
    if (places > 1)
        return payload_fault(
            text(arena, "has data in more than one of %s, raw_data and an external file", field_names[info->field]));
    if (info->class == CLASS_STRING && places && !items)
        return payload_fault("holds strings, which only string_data can store");
    if (tensor->is_external)
        return locate_external(arena, document, tensor, &(ExternalRange){0});
    if (tensor->message->raw_data.len)
        return size_fault(arena, tensor, (uint64_t)tensor_bytes(tensor), tensor->message->raw_data.len, "byte",
                          "raw_data");
    return size_fault(arena, tensor, items_needed(tensor), items, "item", field_names[info->field]);
}

static bool compute_raw(Arena *arena, Document *document, const Tensor *lazy, Bytes *raw) {
    Arena scratch = {0};
    bool is_read = tensor_raw(&scratch, document, &lazy->recipe->source, raw);
    if (is_read) {
        char *computed = arena_alloc(arena, (size_t)tensor_bytes(lazy), 1);
        lazy->recipe->apply(lazy, (Piece){raw->data, 0, (size_t)tensor_count(lazy)}, computed);
        *raw = (Bytes){(size_t)tensor_bytes(lazy), computed};
    }
    arena_free(&scratch);
    return is_read;
}

bool tensor_raw(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw) {
    if (tensor->recipe)
        return compute_raw(arena, document, tensor, raw);
    const ElementInfo *info = element_info(tensor->element);
    if (info->class == CLASS_STRING || tensor_fault(arena, document, tensor).message)
        return false;
    if (tensor->is_external)
        return read_external(arena, document, tensor, raw);
    Listed list = listed(tensor->message, info->field);
    *raw =
        (Bytes){(size_t)tensor_bytes(tensor), list.count ? list.items : (const char *)tensor->message->raw_data.data};
    size_t width = list.count ? raw->length / list.count : list.width;
    if (width < list.width) {
        char *narrowed = arena_alloc(arena, raw->length, 1);
        for (size_t i = 0; i < list.count; i++)
            memcpy(narrowed + i * width, (const char *)list.items + i * list.width, width);
        raw->data = narrowed;
    }
    return true;
}

static int64_t integer_at(const char *raw, const ElementInfo *info, size_t index) {
    uint64_t bits = bits_at(raw, (size_t)info->bits, index), sign = UINT64_C(1) << (info->bits - 1);
    return info->class == CLASS_BOOL ? bits != 0 : (int64_t)(info->class == CLASS_SIGNED ? (bits ^ sign) - sign : bits);
}

double raw_number_at(const char *raw, Element element, size_t index) {
    const ElementInfo *info = element_info(element);
    uint64_t bits = bits_at(raw, (size_t)info->bits, index);
    return info->class == CLASS_FLOAT      ? decode_float(element, bits)
           : info->class == CLASS_UNSIGNED ? (double)bits
                                           : (double)integer_at(raw, info, index);
}

static bool small_payload(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Bytes *raw) {
    return (uint64_t)tensor_count(tensor) <= limit && tensor_raw(arena, document, tensor, raw);
}

bool tensor_ints(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Ints *ints) {
    Element element = tensor->element;
    Bytes raw;
    if ((!element_is_integer(element) && element != ELEMENT_BOOL) ||
        !small_payload(arena, document, tensor, limit, &raw))
        return false;
    size_t count = (size_t)tensor_count(tensor);
    int64_t *items = NEW_ARRAY(arena, int64_t, count);
    for (size_t i = 0; i < count; i++) {
        items[i] = integer_at(raw.data, element_info(element), i);
        if (element == ELEMENT_UINT64 && items[i] < 0)
            return false;
    }
    *ints = (Ints){items, count};
    return true;
}

bool tensor_reals(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Reals *reals) {
    Element element = tensor->element;
    const ElementInfo *info = element_info(element);
    Bytes raw;
    if (info->class == CLASS_COMPLEX || !small_payload(arena, document, tensor, limit, &raw))
        return false;
    size_t count = (size_t)tensor_count(tensor);
    double *items = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        items[i] = raw_number_at(raw.data, element, i);
    *reals = (Reals){items, count};
    return true;
}

// Indices are flat positions, or one row of coordinates for each value.
static TensorFault sparse_index_fault(Arena *arena, Ints indices, Ints dims, bool flat) {
    size_t width = flat ? 1 : dims.count;
    int64_t previous = -1;
    for (size_t start = 0; start < indices.count; start += width) {
        int64_t position = 0;
        for (size_t axis = 0; axis < width; axis++) {
            int64_t index = indices.items[start + axis], size = flat ? element_count(dims) : dims.items[axis];
            if (index < 0 || index >= size || !element_count(dims))
                return payload_fault(
                    text(arena, "has the index %" PRId64 ", outside %s", index, ints_text(arena, dims)));
            position = position * size + index;
        }
        if (position <= previous)
            return payload_fault("has indices that are not in rising order");
        previous = position;
    }
    return (TensorFault){0};
}

TensorFault sparse_fault(Arena *arena, Document *document, const SparseTensor *sparse) {
    const Tensor *values = sparse->values, *indices = sparse->indices;
    Ints dims = sparse->dims;
    if (!values || values->dims.count != 1)
        return payload_fault("is sparse, and needs a one-dimensional tensor of values");
    if (!dims.count || element_count(dims) < 0)
        return payload_fault(text(arena, "is sparse, and has the impossible dimensions %s", ints_text(arena, dims)));
    TensorFault fault = tensor_fault(arena, document, values);
    if (fault.message || (!indices && !values->dims.items[0]))
        return fault;
    bool flat = indices && indices->dims.count == 1;
    if (!indices || indices->element != ELEMENT_INT64 ||
        !(flat || (indices->dims.count == 2 && indices->dims.items[1] == (int64_t)dims.count)) ||
        indices->dims.items[0] != values->dims.items[0])
        return payload_fault(text(arena, "is sparse, and needs indices of int64[%" PRId64 "] or int64[%" PRId64 ",%zu]",
                                  values->dims.items[0], values->dims.items[0], dims.count));
    Ints positions;
    if (!tensor_ints(arena, document, indices, MAX_READ_ELEMENTS, &positions))
        return tensor_fault(arena, document, indices);
    return sparse_index_fault(arena, positions, dims, flat);
}
