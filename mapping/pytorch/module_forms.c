#include "mapping/pytorch/module_forms.h"

#include <float.h>
#include <math.h>

bool restores_pytorch(const Call *c) {
    return c->module && c->module->is_from_pytorch;
}

bool stays_float32(const Call *c, Element element) {
    return element == ELEMENT_FLOAT && !(c->module && c->module->float_type == ELEMENT_FLOAT);
}

bool overflows_half(const Call *c, Element element, double value) {
    enum { LARGEST_HALF = 65504 };
    return element == ELEMENT_FLOAT && !stays_float32(c, element) && fabs(value) > LARGEST_HALF &&
           fabs(value) < FLT_MAX;
}

const char *py_named_results(Call *c, const char *call, size_t count) {
    // By the set of outputs, with a bit for each.
    static const char *const subscripts[] = {"", "[0]", "[1]", "[:2]", "[2]", "[::2]", "[1:]"};
    unsigned named = 0;
    for (size_t i = 0; i < count; i++)
        named |= (unsigned)has_output(c->site, i) << i;
    return named == (1U << count) - 1 ? call : py(c, "%s%s", call, subscripts[named]);
}

bool layer_like_function(TorchLayer *layer, const char *function, const char *class_name) {
    Call *c = layer->call;
    if (!starts_with(c->expression, py(c, NN "%s(", function)))
        return false;
    c->equivalent = py(c, "torch.nn.%s", class_name);
    return layer_like_call(layer, c->site);
}
