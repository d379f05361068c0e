// Telling whether a tensor is filled with one number. Each is read once, and most only for their first elements.
#include "onnx/proto/pieces.h"
#include "onnx/simplify/pattern.h"
#include "onnx/simplify/simplifier.h"

enum { FIRST_ELEMENTS = 8 };

static Number filling_of(Document *document, const Tensor *tensor) {
    size_t width = (size_t)element_info(tensor->element)->bits / 8;
    char first[sizeof(uint64_t)];
    if (!width || width > sizeof first || moves_elements(tensor))
        return UNKNOWN_NUMBER;
    TensorReader reader;
    Piece piece;
    open_reader(&reader, document, tensor);
    bool is_read = next_short_piece(&reader, FIRST_ELEMENTS, &piece), same = is_read;
    if (is_read)
        memcpy(first, piece.data, width);
    for (; same && is_read; is_read = same && next_piece(&reader, &piece))
        same = !memcmp(piece.data, first, width) && !memcmp(piece.data, piece.data + width, (piece.count - 1) * width);
    close_reader(&reader);
    return same && !reader.error ? number_as(load_number(first, tensor->element), ELEMENT_DOUBLE) : UNKNOWN_NUMBER;
}

bool is_uniform_tensor(const Builder *b, const Tensor *tensor, double *number) {
    Simplifier *sim = b->replacer->simplifier;
    void **slot = table_slot_at(&sim->arena, &sim->fillings, tensor);
    if (!*slot) {
        Number found = filling_of(sim->r->model->document, tensor);
        *slot = COPY_ARRAY(&sim->arena, Number, &found, 1);
    }
    const Number *filling = *slot;
    *number = filling->real;
    return filling->is_real;
}
