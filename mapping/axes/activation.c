// The axes of the softmax family.
#include "mapping/axes/apart.h"

static AxisSet beside_softmax(const Site *s, size_t input) {
    return s->version < 13 ? before_axis(s, input) : except_axis(s, input);
}

static const OpDef rows[] = {
    {"Hardmax", AXES(beside_softmax, ANY_LENGTH)},
    {"LogSoftmax", AXES(beside_softmax, ANY_LENGTH)},
    {"Softmax", AXES(beside_softmax, ANY_LENGTH)},
};

const Family activation_axes = FAMILY(ONNX_DOMAIN, rows);
