#include "onnx/precision/floats.h"

#include "onnx/proto/pieces.h"
#include "onnx/proto/tensors.h"

#include <float.h>
#include <math.h>

static void narrow(const Tensor *lazy, Piece piece, char *out) {
    (void)lazy;
    fastest_routines()->narrow(piece.data, piece.count, out);
}

static void widen_float16(const Tensor *lazy, Piece piece, char *out) {
    (void)lazy;
    fastest_routines()->widen(piece.data, piece.count, out);
}

// A bfloat16 is the upper half of a float.
static void widen_bfloat16(const Tensor *lazy, Piece piece, char *out) {
    (void)lazy;
    for (size_t i = 0; i < piece.count; i++) {
        uint16_t upper;
        memcpy(&upper, piece.data + 2 * i, 2);
        memcpy(out + 4 * i, &(uint32_t){(uint32_t)upper << 16}, 4);
    }
}

const Tensor *retyped_tensor(Document *document, const Tensor *source, Element element) {
    if (source->element != element && source->element != ELEMENT_FLOAT)
        source =
            new_lazy_tensor(document, ELEMENT_FLOAT,
                            (Recipe){*source, source->element == ELEMENT_FLOAT16 ? widen_float16 : widen_bfloat16});
    return source->element == element ? source : new_lazy_tensor(document, element, (Recipe){*source, narrow});
}

Magnitudes measure_tensor(Document *document, const Tensor *tensor) {
    Magnitudes magnitudes = {0};
    TensorReader reader;
    open_reader(&reader, document, retyped_tensor(document, tensor, ELEMENT_FLOAT));
    for (Piece piece; next_piece(&reader, &piece);)
        fastest_routines()->measure(piece.data, piece.count, &magnitudes);
    close_reader(&reader);
    return magnitudes;
}

void measure_number(double number, Magnitudes *so_far) {
    float nearest = isfinite(number) ? (float)fmin(fabs(number), FLT_MAX) : 0;
    portable_routines.measure((const char *)&nearest, 1, so_far);
}

double magnitude_value(uint32_t bits) {
    return decode_float(ELEMENT_FLOAT, bits);
}
