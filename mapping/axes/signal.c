// The axes of transforms.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"STFT", AXES(first_axis, ANY_LENGTH)},
};

const Family signal_axes = FAMILY(ONNX_DOMAIN, rows);
