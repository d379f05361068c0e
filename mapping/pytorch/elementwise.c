// The calls of elementwise operators that need code. The plain ones are in their rows, in mapping/ops.
#include "onnx/annotate/call.h"

static const char *write_div(Call *c, Site *s) {
    if (!input_element(s, 0))
        return "x0 / x1 if x0.is_floating_point() else torch.div(x0, x1, rounding_mode=\"trunc\")";
    return element_is_float(input_element(s, 0)) ? "x0 / x1" : py(c, "torch.div(x0, x1, rounding_mode=\"trunc\")");
}

static const OpDef rows[] = {
    {"Div", .since = 7, .write_call = write_div},
};

const Family elementwise_calls = FAMILY(ONNX_DOMAIN, rows);
