#include "mapping/pytorch/stand_in.h"

static Element first_element(const Call *c) {
    return input_element(c->site, 0);
}

bool needs_stand_in(Element element) {
    return element == ELEMENT_UINT16 || element == ELEMENT_UINT32 || element == ELEMENT_UINT64;
}

const char *enclosed(Call *c, const char *expression) {
    int depth = 0;
    for (const char *at = expression; *at; at++) {
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        if (!depth && strchr(" -~", *at))
            return py(c, "(%s)", expression);
    }
    return expression;
}

const char *in_first_type(Call *c, const char *expression) {
    return py(c, "%s.to(%s)", enclosed(c, expression), first_element(c) ? py_dtype(c, first_element(c)) : "x0.dtype");
}

const char *to_wrapping(Call *c, const char *tensor) {
    return needs_stand_in(first_element(c)) ? py(c, "%s.long()", tensor) : tensor;
}

const char *from_wrapping(Call *c, const char *expression) {
    return needs_stand_in(first_element(c)) ? in_first_type(c, expression) : expression;
}

static const char *with_top_bit_flipped(Call *c, const char *expression) {
    return first_element(c) == ELEMENT_UINT64 ? py(c, "(%s ^ -2**63)", enclosed(c, expression)) : expression;
}

const char *to_ordered(Call *c, const char *tensor) {
    return with_top_bit_flipped(c, to_wrapping(c, tensor));
}

const char *from_ordered(Call *c, const char *expression) {
    return from_wrapping(c, with_top_bit_flipped(c, expression));
}

const char *first_as_real(Call *c) {
    return enclosed(c, float_or_integer(c, "x0", "x0.double()"));
}

const char *from_real(Call *c, const char *expression) {
    return element_is_float(first_element(c)) ? expression : in_first_type(c, expression);
}

const char *float_or_integer(Call *c, const char *for_floats, const char *for_integers) {
    if (!first_element(c))
        return py(c, "%s if x0.is_floating_point() else %s", for_floats, for_integers);
    return element_is_float(first_element(c)) ? for_floats : for_integers;
}

const char *real_attribute(Call *c, const char *name) {
    float value = attr_float(c->site, name);
    return first_element(c) && first_element(c) != ELEMENT_DOUBLE ? py_float(c, value) : py_double(c, value);
}
