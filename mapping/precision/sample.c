#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"AffineGrid", NUMERICS(.exact = INPUT_BIT(0))},
    // Runtimes want one type for the image and the grid.
    {"GridSample", NUMERICS(.keeps = FOR_EXACT, .exact = INPUT_BIT(1))},
};

const Family sample_precision = FAMILY(ONNX_DOMAIN, rows);
