#include "onnx/run/datum.h"

#include "onnx/base/limits.h"
#include "onnx/proto/tensor_data.h"

#include <math.h>

// The runtime numbers later types otherwise than ONNX does.
bool is_passable(Element element) {
    return element && element <= ELEMENT_FLOAT4E2M1 && element_info(element)->class != CLASS_COMPLEX;
}

size_t datum_bytes(const Datum *tensor) {
    return piece_bytes(tensor->element, (Piece){.count = tensor->count});
}

Datum new_tensor_datum(Arena *arena, Element element, Ints dims) {
    Datum tensor = {DATUM_TENSOR,
                    element,
                    {COPY_ARRAY(arena, int64_t, dims.items, dims.count), dims.count},
                    (size_t)element_count(dims)};
    if (element == ELEMENT_STRING)
        tensor.strings = NEW_ARRAY(arena, Bytes, tensor.count);
    else
        tensor.data = arena_alloc(arena, datum_bytes(&tensor), 1);
    return tensor;
}

Datum new_container_datum(Arena *arena, DatumKind kind, size_t count) {
    return (Datum){kind, .count = count, .items = NEW_ARRAY(arena, Datum, count)};
}

double number_at(const Datum *tensor, size_t index) {
    return raw_number_at(tensor->data, tensor->element, index);
}

bool is_writable(Element element) {
    return is_passable(element) && element_info(element)->bits >= (element_is_float(element) ? 16 : 8);
}

void set_number(Datum *tensor, size_t index, double number) {
    Element element = tensor->element;
    uint64_t bits = element_is_float(element) ? encode_float(element, number) : nearest_integer_bits(element, number);
    size_t width = (size_t)element_info(element)->bits / 8;
    memcpy(tensor->data + index * width, &bits, width);
}

// Past this, a double cannot tell whether an integer is kept.
static const double exact_integers = 0x1p53;

static bool convert_numbers(const Datum *from, Datum *to) {
    bool rounds = element_is_float(from->element) && element_is_float(to->element);
    for (size_t i = 0; i < from->count; i++) {
        double number = number_at(from, i);
        if (!rounds && !(fabs(number) < exact_integers))
            return false;
        set_number(to, i, number);
        if (rounds ? isinf(number_at(to, i)) && isfinite(number) : number_at(to, i) != number)
            return false;
    }
    return true;
}

bool convert_datum(Arena *arena, const Datum *datum, Element element, Datum *converted) {
    const Datum from = *datum;
    if (from.kind == DATUM_SEQUENCE || from.kind == DATUM_MAP) {
        *converted = new_container_datum(arena, from.kind, from.count);
        for (size_t i = 0; i < from.count; i++)
            if (from.kind == DATUM_MAP && !i)
                converted->items[i] = from.items[i];
            else if (!convert_datum(arena, &from.items[i], element, &converted->items[i]))
                return false;
        return true;
    }
    *converted = from;
    if (from.kind != DATUM_TENSOR || from.element == element)
        return true;
    if (from.element == ELEMENT_STRING || !is_writable(element))
        return false;
    *converted = new_tensor_datum(arena, element, from.dims);
    return convert_numbers(&from, converted);
}

const Datum *datum_named(NamedData data, const char *name) {
    EACH (each, data)
        if (same_text(each->name, name))
            return &each->datum;
    return NULL;
}

const char *datum_text(Arena *arena, const Datum *datum) {
    switch (datum->kind) {
    case DATUM_TENSOR:
        return text(arena, "%s%s", element_name(datum->element),
                    datum->dims.count ? ints_text(arena, datum->dims) : "");
    case DATUM_SEQUENCE:
        return text(arena, "a sequence of %zu", datum->count);
    case DATUM_MAP:
        return text(arena, "a map of %zu", datum->items[0].count);
    default:
        return datum->kind == DATUM_ABSENT ? "absent" : "of a type that cannot be read";
    }
}

static void write_raw(FILE *stream, const void *bytes, size_t length) {
    if (length)
        fwrite(bytes, length, 1, stream);
}

static bool read_raw(FILE *stream, void *bytes, size_t length) {
    return !length || fread(bytes, length, 1, stream) == 1;
}

void write_count(FILE *stream, size_t count) {
    write_raw(stream, &count, sizeof count);
}

bool read_count(FILE *stream, size_t *count) {
    return read_raw(stream, count, sizeof *count);
}

void write_string(FILE *stream, Bytes string) {
    write_count(stream, string.length);
    write_raw(stream, string.data, string.length);
}

bool read_string(Arena *arena, FILE *stream, Bytes *string) {
    if (!read_count(stream, &string->length) || string->length > MAX_PROTOBUF_BYTES)
        return false;
    char *bytes = arena_alloc(arena, string->length + 1, 1);
    string->data = bytes;
    return read_raw(stream, bytes, string->length);
}

void write_datum(FILE *stream, const Datum *datum) {
    write_count(stream, datum->kind);
    if (datum->kind != DATUM_TENSOR) {
        write_count(stream, datum->count);
        for (size_t i = 0; i < datum->count; i++)
            write_datum(stream, &datum->items[i]);
        return;
    }
    write_count(stream, datum->dims.count);
    write_raw(stream, datum->dims.items, datum->dims.count * sizeof(int64_t));
    write_count(stream, datum->element);
    for (size_t i = 0; datum->strings && i < datum->count; i++)
        write_string(stream, datum->strings[i]);
    write_raw(stream, datum->data, datum_bytes(datum));
}

static bool read_tensor(Arena *arena, FILE *stream, size_t rank, Datum *tensor) {
    int64_t sizes[MAX_RANK];
    size_t element;
    if (rank > MAX_RANK || !read_raw(stream, sizes, rank * sizeof *sizes) || !read_count(stream, &element) ||
        !is_passable(element_of_code((int64_t)element)) || element_count((Ints){sizes, rank}) < 0)
        return false;
    *tensor = new_tensor_datum(arena, (Element)element, (Ints){sizes, rank});
    for (size_t i = 0; tensor->strings && i < tensor->count; i++)
        if (!read_string(arena, stream, &tensor->strings[i]))
            return false;
    return read_raw(stream, tensor->data, datum_bytes(tensor));
}

bool read_datum(Arena *arena, FILE *stream, Datum *datum) {
    size_t kind, count;
    if (!read_count(stream, &kind) || !read_count(stream, &count) || kind > DATUM_OTHER ||
        (kind == DATUM_MAP && count != 2))
        return false;
    if (kind == DATUM_TENSOR)
        return read_tensor(arena, stream, count, datum);
    *datum = new_container_datum(arena, (DatumKind)kind, count);
    for (size_t i = 0; i < count; i++)
        if (!read_datum(arena, stream, &datum->items[i]))
            return false;
    return true;
}
