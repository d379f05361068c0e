// The axes of sampling by a grid.
#include "mapping/axes/apart.h"

static const OpDef rows[] = {
    {"GridSample", AXES(first_axis_of_all)},
};

const Family sample_axes = FAMILY(ONNX_DOMAIN, rows);
