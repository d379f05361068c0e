#include "onnx/rewrite/packed_tensor.h"

#include "onnx/proto/tensors.h"

static size_t bits_in(const Tensor *tensor) {
    return (size_t)element_info(tensor->element)->bits;
}

static bool is_narrow_integer(Element element) {
    return element_is_integer(element) && element_info(element)->bits <= 8;
}

// Wherever such integers are stored, they are stored as whole bytes, so only the message's type has to change.
static const Tensor *retyped(Document *document, const Tensor *source, Element element) {
    if (source->element == element)
        return source;
    if (source->recipe || !is_narrow_integer(source->element) || !is_narrow_integer(element))
        return NULL;
    return reinterpreted_tensor(document, source, element);
}

static void drop_padding(const Tensor *lazy, Piece piece, char *out) {
    const Packing *packing = lazy->recipe->context;
    size_t bits = bits_in(lazy), row = (size_t)packing->row, kept = (size_t)packing->kept;
    memset(out, 0, piece_bytes(lazy->element, piece));
    for (size_t i = 0; i < piece.count; i++) {
        size_t place = piece.first + i, from = (place / kept * row + place % kept) * bits;
        unsigned code = ((unsigned char)piece.data[from / 8] >> (from % 8)) & ((1U << bits) - 1);
        ((unsigned char *)out)[i * bits / 8] |= (unsigned char)(code << (i * bits % 8));
    }
}

// Taking away half of the range flips each element's top bit.
static void remove_offset(const Tensor *lazy, Piece piece, char *out) {
    size_t bits = bits_in(lazy), bytes = piece_bytes(lazy->element, piece);
    unsigned top_bits = (UINT8_MAX / ((1U << bits) - 1)) << (bits - 1);
    for (size_t i = 0; i < bytes; i++)
        out[i] = (char)((unsigned char)piece.data[i] ^ top_bits);
}

const Tensor *repacked_tensor(Document *document, const Tensor *source, Packing packing) {
    int64_t count = element_count(packing.dims);
    int64_t stored = packing.row ? element_count(INT_LIST(count / packing.kept, packing.row)) : count;
    const Tensor *tensor = retyped(document, source, packing.element);
    if (!tensor || count < 0 || stored < 0)
        return NULL;
    tensor = reshaped_tensor(document, tensor, INT_LIST(stored));
    if (tensor_bytes(tensor) != tensor_bytes(source))
        return NULL;
    const Packing *context = COPY_ARRAY(&document->arena, Packing, &packing, 1);
    if (stored != count)
        tensor = new_lazy_tensor(document, packing.element, (Recipe){*tensor, drop_padding, context, true});
    tensor = reshaped_tensor(document, tensor, packing.dims);
    return packing.is_offset ? new_lazy_tensor(document, packing.element, (Recipe){*tensor, remove_offset, context})
                             : tensor;
}
