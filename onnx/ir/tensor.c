#include "onnx/ir/tensor.h"

int64_t element_count(Ints dims) {
    int64_t count = 1;
    bool overflows = false, empty = false;
    EACH (dim, dims) {
        if (*dim < 0)
            return -1;
        empty |= *dim == 0;
        overflows |= __builtin_mul_overflow(count, *dim, &count);
    }
    return empty ? 0 : overflows ? -1 : count;
}

int64_t tensor_count(const Tensor *tensor) {
    return element_count(tensor->dims);
}

int64_t tensor_bytes(const Tensor *tensor) {
    int64_t count = tensor_count(tensor), bits, bytes = 0;
    if (count < 0 || __builtin_mul_overflow(count, element_info(tensor->element)->bits, &bits))
        return -1;
    EACH (string, tensor->strings)
        bytes += (int64_t)string->length;
    return bytes + bits / 8 + (bits % 8 != 0);
}

static Type dense_type(Arena *arena, Element element, Ints dims) {
    return tensor_type(element, element_count(dims) < 0 ? UNKNOWN_SHAPE : shape_of_ints(arena, dims));
}

Type tensor_type_of(Arena *arena, const Tensor *tensor) {
    return dense_type(arena, tensor->element, tensor->dims);
}

Type sparse_type_of(Arena *arena, const SparseTensor *sparse) {
    return dense_type(arena, sparse->values ? sparse->values->element : ELEMENT_UNKNOWN, sparse->dims);
}
