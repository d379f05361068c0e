// Other forms of the hyperbolic functions and Erf, for targets.
#include "mapping/workarounds/forms.h"

static const OpDef rows[] = {
    ON_MATRICES("Acosh"), ON_MATRICES("Asinh"), ON_MATRICES("Atanh"),
    ON_MATRICES("Cosh"),  ON_MATRICES("Erf"),   ON_MATRICES("Sinh"),
};

const Family hyperbolic_workarounds = FAMILY(ONNX_DOMAIN, rows);
