#include "onnx/rewrite/wide_tensor.h"

#include "onnx/proto/tensors.h"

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

static void widen(const Tensor *wide, Piece packed, char *out) {
    Element from = wide->recipe->source.element;
    size_t bits = (size_t)element_info(from)->bits, width = (size_t)element_info(wide->element)->bits / 8;
    uint64_t table[256] = {0};
    fill_table(from, wide->element, table);
    for (size_t i = 0; i < packed.count; i++)
        memcpy(out + i * width, &table[bits_at(packed.data, bits, i)], width);
}

const Tensor *widened_tensor(Document *document, const Tensor *source, Element element) {
    return new_lazy_tensor(document, element, (Recipe){*source, widen});
}
