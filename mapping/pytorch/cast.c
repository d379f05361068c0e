// The calls that change an element type. PyTorch's own conversions to float8 do not saturate as ONNX's do.
#include "mapping/pytorch/cast.h"

static const struct {
    const char *largest;
    bool unsigned_zero;
} float8_types[ELEMENT_COUNT] = {
    [ELEMENT_FLOAT8E4M3FN] = {"448"},    [ELEMENT_FLOAT8E4M3FNUZ] = {"240", true},
    [ELEMENT_FLOAT8E5M2] = {"57344"},    [ELEMENT_FLOAT8E5M2FNUZ] = {"57344", true},
    [ELEMENT_FLOAT8E8M0] = {"2.0**127"},
};

bool is_float8(Element element) {
    return float8_types[element].largest != NULL;
}

const char *py_single(Call *c, size_t index) {
    return py(c, "x%zu%s", index, input_element(c->site, index) == ELEMENT_FLOAT ? "" : ".float()");
}

// The stored byte is the biased exponent, and 255 is NaN.
static const char *to_power_of_two(Call *c, const char *value, bool saturates) {
    const char *carry = attr_is(c->site, "round_mode", "down")      ? ""
                        : attr_is(c->site, "round_mode", "nearest") ? " + (m >= 0.75)"
                                                                    : " + (m > 0.5)";
    return py(c,
              "(lambda t: (lambda m, e: torch.where((t >= 2.0**-127) & (t <= 2.0**127), e + 126%s, 255))"
              "(*torch.frexp(t)))(%s.double()%s).to(torch.uint8).view(torch.float8_e8m0fnu)",
              carry, value, saturates ? ".clamp(2.0**-127, 2.0**127)" : "");
}

const char *py_to_float8(Call *c, const char *value, Element element) {
    bool saturates = attr_int_or(c->site, "saturate", 1);
    const char *largest = float8_types[element].largest;
    if (element == ELEMENT_FLOAT8E8M0)
        return to_power_of_two(c, value, saturates);
    if (saturates && float8_types[element].unsigned_zero && c->site->version < 24)
        value = py(c, "(lambda t: t.clamp(-%s, %s).masked_fill(t.isinf(), torch.nan))(%s)", largest, largest, value);
    else if (saturates)
        value = py(c, "%s.clamp(-%s, %s)", value, largest, largest);
    else if (element == ELEMENT_FLOAT8E4M3FN) // Releases of PyTorch differ in what overflows to.
        value = py(c, "(lambda t: t.masked_fill(t.abs() > 464, torch.nan))(%s)", value);
    return py(c, "%s.to(%s)", value, py_dtype(c, element));
}

static const char *write_cast(Call *c, Site *s) {
    Element element = output_element(s, 0);
    if (is_float8(element) && input_element(s, 0) != element)
        return py_to_float8(c, py_single(c, 0), element);
    return py(c, "x0.to(%s)", py_dtype(c, element));
}

static const char *write_cast_like(Call *c, Site *s) {
    if (is_float8(input_element(s, 1)))
        return write_cast(c, s);
    Buffer out = {.arena = c->arena};
    if (!input_element(s, 1) && s->version >= 19)
        for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
            if (is_float8(element) && (element != ELEMENT_FLOAT8E8M0 || s->version >= 24))
                append(&out, "%s if x1.dtype == %s else ", py_to_float8(c, py_single(c, 0), element),
                       py_dtype(c, element));
    return py(c, "%sx0.to(x1.dtype)", buffer_text(&out));
}

static const char *write_bit_cast(Call *c, Site *s) {
    return py(c, "x0.view(%s)", py_dtype(c, output_element(s, 0)));
}

static const OpDef rows[] = {
    {"BitCast", .write_call = write_bit_cast},
    {"Cast", .write_call = write_cast},
    {"CastLike", .write_call = write_cast_like},
};

const Family cast_calls = FAMILY(ONNX_DOMAIN, rows);
