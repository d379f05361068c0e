#include "onnx/proto/widen.h"

#include "onnx/base/limits.h"
#include "onnx/proto/export.h"
#include "onnx/proto/external.h"
#include "onnx/proto/message.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { CHUNK_BYTES = 16 << 10 };

// Its address stands in for the bytes of the widened tensor.
typedef struct {
    const Tensor *source;
    Element element;
} Recipe;

bool can_widen(Element from, Element to) {
    const ElementInfo *narrow = element_info(from), *wide = element_info(to);
    if (narrow->bits < 1 || narrow->bits > 8 || wide->bits <= narrow->bits || wide->bits < 8)
        return false;
    if (wide->class == CLASS_FLOAT)
        return wide->bits >= (from == ELEMENT_FLOAT8E8M0 ? 32 : 16);
    return element_is_integer(from) && (wide->class == CLASS_SIGNED || wide->class == narrow->class);
}

// The bits of the wider element for each code of the narrow one.
static void fill_table(Element from, Element to, uint64_t table[256]) {
    const ElementInfo *narrow = element_info(from);
    int64_t sign = narrow->class == CLASS_SIGNED ? 1 << (narrow->bits - 1) : 0;
    for (int64_t code = 0; code < 1 << narrow->bits; code++) {
        int64_t integer = (code ^ sign) - sign;
        double number = element_is_float(from) ? decode_float(from, (uint64_t)code) : (double)integer;
        table[code] = element_is_float(to) ? encode_float(to, number) : (uint64_t)integer;
    }
}

static void widen(const Recipe *recipe, const char *packed, size_t count, Buffer *out) {
    size_t bits = (size_t)element_info(tensor_element(recipe->source))->bits;
    size_t width = (size_t)element_info(recipe->element)->bits / 8;
    uint64_t table[256] = {0};
    fill_table(tensor_element(recipe->source), recipe->element, table);
    for (size_t i = 0; i < count; i++)
        append_bytes(out, &table[((unsigned char)packed[i * bits / 8] >> (i * bits % 8)) & ((1U << bits) - 1)], width);
}

Tensor *widened_tensor(Document *document, const Tensor *source, Element element) {
    Recipe *recipe = COPY_ARRAY(&document->arena, Recipe, (&(Recipe){source, element}), 1);
    size_t count = (size_t)tensor_count(source);
    Arena scratch = {0};
    Buffer wide = {.arena = &scratch};
    Bytes raw;
    bool at_once =
        count <= MAX_READ_ELEMENTS && !tensor_is_external(source) && tensor_raw(&scratch, document, source, &raw);
    if (at_once)
        widen(recipe, raw.data, count, &wide);
    Tensor *tensor = new_tensor(document, element, tensor_dims(source), (Bytes){wide.length, buffer_text(&wide)});
    arena_free(&scratch);
    if (!at_once) {
        tensor->raw_data = (ProtobufCBinaryData){(size_t)tensor_bytes(tensor), (uint8_t *)recipe};
        table_entry_copying(&document->arena, &document->widenings, (const void *)&recipe, sizeof(void *))->value =
            recipe;
    }
    return tensor;
}

const Tensor *widening_source(const Document *document, const void *payload) {
    const Recipe *recipe = table_find(&document->widenings, (const void *)&payload, sizeof payload);
    return recipe ? recipe->source : NULL;
}

void write_widened(Document *document, Output *output, const void *payload) {
    const Recipe *recipe = payload;
    Arena scratch = {0};
    ExternalRange range = {0};
    Bytes raw = {0};
    // Reading through the descriptor keeps the pages of a mapped file out of memory.
    int descriptor = -1;
    if (tensor_is_external(recipe->source) && !locate_external(&scratch, document, recipe->source, &range).message &&
        range.path)
        descriptor = open(range.path, O_RDONLY | O_CLOEXEC);
    else if (tensor_raw(&scratch, document, recipe->source, &raw) && document->mapped &&
             (range.offset = (uintptr_t)raw.data - (uintptr_t)document->file.data) < document->file.length)
        descriptor = dup(document->descriptor);
    size_t count = (size_t)tensor_count(recipe->source),
           bits = (size_t)element_info(tensor_element(recipe->source))->bits;
    Buffer wide = {.arena = &scratch};
    char chunk[CHUNK_BYTES];
    for (size_t done = 0, step = (size_t)CHUNK_BYTES * 8 / bits; done < count && !output_error(output); done += step) {
        size_t elements = count - done < step ? count - done : step, bytes = (elements * bits + 7) / 8;
        if (descriptor < 0 && raw.data)
            memcpy(chunk, raw.data + done * bits / 8, bytes);
        else if (descriptor < 0 ||
                 pread(descriptor, chunk, bytes, (off_t)(range.offset + done * bits / 8)) != (ssize_t)bytes) {
            output_fail(output, EIO);
            break;
        }
        wide.length = 0;
        widen(recipe, chunk, elements, &wide);
        output_write(output, wide.data, wide.length);
    }
    if (descriptor >= 0)
        close(descriptor);
    arena_free(&scratch);
}
