#include "onnx/precision/numerics.h"

static const OpDef rows[] = {
    {"Pad", NUMERICS(.has_operand_attributes = true)},
};

const Family pad_precision = FAMILY(ONNX_DOMAIN, rows);
