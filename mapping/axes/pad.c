// The axes of padding.
#include "mapping/axes/apart.h"

// Pads of 1 and -1 keep the size, and shift the elements.
static AxisSet unpadded_axes(const Site *s, size_t input) {
    Ints pads, axes = {0};
    if (input || setting_ints(s, "pads", &pads) != KNOWN || setting_ints(s, "axes", &axes) == DYNAMIC)
        return 0;
    AxisSet padded = 0;
    for (size_t i = 0, half = pads.count / 2; i < 2 * half; i++)
        if (pads.items[i])
            padded |= bit_of_axis(s, 0, i % half < axes.count ? axes.items[i % half] : (int64_t)(i % half));
    return ~padded;
}

static const OpDef rows[] = {
    {"Pad", AXES(unpadded_axes, ANY_LENGTH)},
};

const Family pad_axes = FAMILY(ONNX_DOMAIN, rows);
