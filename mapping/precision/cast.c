#include "onnx/precision/numerics.h"

// An integer, a string or a number of another width shows what was rounded off before. A bool does not.
static Numerics cast_numerics(const Site *s) {
    Element to = output_element(s, 0);
    bool is_exact = to != ELEMENT_BOOL && to != ELEMENT_FLOAT && to != ELEMENT_FLOAT16 && to != ELEMENT_BFLOAT16;
    return (Numerics){CONVERTS, .exact = is_exact ? INPUT_BIT(0) : 0, .typed_by = "to"};
}

static const OpDef rows[] = {
    {"BitCast", NUMERICS(BOUNDS, FOR_BITS)},
    {"Cast", NUMERICS(.decide = cast_numerics)},
    {"CastLike", NUMERICS(.decide = cast_numerics)},
};

const Family cast_precision = FAMILY(ONNX_DOMAIN, rows);
