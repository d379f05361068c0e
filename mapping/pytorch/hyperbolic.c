// The call of Erf, which ONNX also defines for integers.
#include "mapping/pytorch/stand_in.h"

static const char *write_erf(Call *c, Site *s) {
    (void)s;
    return from_real(c, py(c, "torch.erf(%s)", first_as_real(c)));
}

static const OpDef rows[] = {
    {"Erf", .write_call = write_erf},
};

const Family hyperbolic_calls = FAMILY(ONNX_DOMAIN, rows);
