// NumPy's format: a magic string, a version, the length of a header, the header as a Python dict, and the elements.
#include "onnx/base/limits.h"
#include "onnx/run/tensor_file.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#define MAGIC "\x93NUMPY"
#define SPACES " \t"

enum { MAGIC_BYTES = sizeof MAGIC - 1, VERSION_BYTES = 2, CODE_POINT_BYTES = 4 };

typedef struct {
    Element element;
    size_t item_bytes;
    bool is_big_endian, is_unicode, is_by_columns;
    int64_t sizes[MAX_RANK];
    size_t rank;
} Layout;

static const struct {
    const char *code;
    Element element;
} numeric_types[] = {
    {"b1", ELEMENT_BOOL},   {"i1", ELEMENT_INT8},    {"i2", ELEMENT_INT16},  {"i4", ELEMENT_INT32},
    {"i8", ELEMENT_INT64},  {"u1", ELEMENT_UINT8},   {"u2", ELEMENT_UINT16}, {"u4", ELEMENT_UINT32},
    {"u8", ELEMENT_UINT64}, {"f2", ELEMENT_FLOAT16}, {"f4", ELEMENT_FLOAT},  {"f8", ELEMENT_DOUBLE},
};

static const char damaged[] = "has a damaged header; save it again with numpy.save";

bool is_npy(Bytes file) {
    return file.length >= MAGIC_BYTES && memcmp(file.data, MAGIC, MAGIC_BYTES) == 0;
}

// Where the value of a key starts, or "".
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, SPACES) : "";
}

static bool read_whole_number(const char **at, int64_t *number) {
    size_t digits = strspn(*at, DIGITS);
    errno = 0;
    *number = strtoll(*at, NULL, 10);
    *at += digits;
    return digits && !errno;
}

static const char *read_type(Arena *arena, const char *at, Layout *layout) {
    if (*at == '[')
        return "holds records; save one plain array for each input";
    if (*at != '\'' && *at != '"')
        return damaged;
    const char *name = text_copy(arena, at + 1, strcspn(at + 1, "'\"")), *code = name + strspn(name, "<>|=");
    layout->is_big_endian = *name == '>';
    for (size_t i = 0; i < COUNT(numeric_types); i++)
        if (same_text(code, numeric_types[i].code)) {
            layout->element = numeric_types[i].element;
            layout->item_bytes = (size_t)element_info(layout->element)->bits / 8;
            return NULL;
        }
    int64_t length;
    if (*code == 'O')
        return "holds pickled Python objects; convert the array first, as with astype(str)";
    if ((*code != 'U' && *code != 'S') || !read_whole_number(&(const char *){code + 1}, &length) || !length ||
        length > MAX_PROTOBUF_BYTES)
        return text(arena, "has the type '%.20s', which ONNX Runtime cannot be given", name);
    layout->element = ELEMENT_STRING;
    layout->is_unicode = *code == 'U';
    layout->item_bytes = (size_t)length * (layout->is_unicode ? CODE_POINT_BYTES : 1);
    return NULL;
}

// Python 2 wrote an L after a size.
static const char *read_shape(Arena *arena, const char *at, Layout *layout) {
    if (*at != '(')
        return damaged;
    for (at++; *(at += strspn(at, SPACES)) != ')'; at += *at == ',') {
        if (layout->rank == MAX_RANK)
            return text(arena, "has more than %d dimensions", MAX_RANK);
        if (!read_whole_number(&at, &layout->sizes[layout->rank++]))
            return damaged;
        at += strspn(at, "L" SPACES);
        if (*at != ',' && *at != ')')
            return damaged;
    }
    return NULL;
}

static const char *read_layout(Arena *arena, const char *header, Layout *layout) {
    const char *order = value_of(header, "fortran_order"), *fault = read_type(arena, value_of(header, "descr"), layout);
    layout->is_by_columns = starts_with(order, "True");
    if (!fault && !layout->is_by_columns && !starts_with(order, "False"))
        return damaged;
    return fault ? fault : read_shape(arena, value_of(header, "shape"), layout);
}

// Where the element with this place in row order is stored.
static size_t stored_place(const Layout *layout, size_t index) {
    size_t place = 0;
    if (!layout->is_by_columns)
        return index;
    for (size_t axis = layout->rank; axis-- > 0; index /= (size_t)layout->sizes[axis])
        place = place * (size_t)layout->sizes[axis] + index % (size_t)layout->sizes[axis];
    return place;
}

static void copy_number(const Layout *layout, const char *from, char *to) {
    for (size_t i = 0; i < layout->item_bytes; i++)
        to[i] = from[layout->is_big_endian ? layout->item_bytes - 1 - i : i];
}

// NumPy pads a string with zeros. NULL if it is no Unicode.
static const char *read_item_string(Arena *arena, const Layout *layout, const char *item) {
    if (!layout->is_unicode)
        return text_copy(arena, item, layout->item_bytes);
    size_t left = layout->item_bytes, room = left;
    char *string = arena_alloc(arena, room + 1, 1), *end = string;
    iconv_t converter = iconv_open("UTF-8", layout->is_big_endian ? "UCS-4BE" : "UCS-4LE");
    iconv(converter, (char **)&item, &left, &end, &room);
    iconv_close(converter);
    return left ? NULL : string;
}

static const char *read_elements(Arena *arena, const Layout *layout, Bytes stored, Datum *tensor) {
    Ints dims = {layout->sizes, layout->rank};
    int64_t count = element_count(dims);
    if (count < 0 || (uint64_t)count > stored.length / layout->item_bytes)
        return text(arena, "is cut off: its %s are too few for the shape %s", counted(arena, stored.length, "byte"),
                    ints_text(arena, dims));
    if ((size_t)count * layout->item_bytes < stored.length)
        return "goes on after its array; save one array in each file";
    *tensor = new_tensor_datum(arena, layout->element, dims);
    for (size_t i = 0; i < tensor->count; i++) {
        const char *item = stored.data + stored_place(layout, i) * layout->item_bytes;
        if (layout->element != ELEMENT_STRING) {
            copy_number(layout, item, tensor->data + i * layout->item_bytes);
            continue;
        }
        const char *string = read_item_string(arena, layout, item);
        if (!string)
            return "holds a string that is no Unicode";
        tensor->strings[i] = bytes_of(string);
    }
    return NULL;
}

const char *parse_npy(Arena *arena, Bytes file, Datum *tensor) {
    static const char cut_off[] = "is cut off within its header";
    if (file.length < MAGIC_BYTES + VERSION_BYTES)
        return cut_off;
    int version = (unsigned char)file.data[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return text(arena, "has version %d of the .npy format; 1 to 3 can be read", version);
    size_t length_bytes = version == 1 ? 2 : 4, start = MAGIC_BYTES + VERSION_BYTES + length_bytes, length = 0;
    if (file.length >= start)
        memcpy(&length, file.data + start - length_bytes, length_bytes);
    if (file.length < start || length > file.length - start)
        return cut_off;
    Layout layout = {0};
    const char *fault = read_layout(arena, text_copy(arena, file.data + start, length), &layout);
    Bytes stored = {file.length - start - length, file.data + start + length};
    return fault ? fault : read_elements(arena, &layout, stored, tensor);
}
