// Changes of element type between opsets.
#include "mapping/opsets/emit.h"

#include <float.h>

static Value *type_by_number(Builder *b, Site *s) {
    set_attr(b, INT_ATTR("to", output_element(s, 0)));
    return NULL;
}

// `saturate` affects only the float8 types, which came in the same opset.
static Value *without_saturate(Builder *b, Site *s) {
    (void)s;
    drop_attr(b, "saturate");
    return NULL;
}

// An infinity that saturates to an FNUZ type gives NaN before opset 24, and the largest value from then on.
static bool saturates_infinity(Site *s) {
    Element from = input_element(s, 0), to = output_element(s, 0);
    bool has_infinity = !from || from == ELEMENT_STRING || from == ELEMENT_FLOAT8E5M2 ||
                        (element_is_float(from) && element_info(from)->bits >= 16);
    return has_infinity && attr_int(s, "saturate") && (to == ELEMENT_FLOAT8E4M3FNUZ || to == ELEMENT_FLOAT8E5M2FNUZ);
}

static Value *real_input(Builder *b, Site *s) {
    if (!input_element(s, 0))
        return refuse(b, "the element type of %s is not known", input_label(s, 0));
    return cast_to(b, input_value(s, 0), input_element(s, 0) == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT);
}

static Value *nan_for_infinity(Builder *b, Value *x) {
    return EMIT(b, "Add", x, EMIT(b, "Sub", x, x));
}

static Value *keep_infinity_as_nan(Builder *b, Site *s) {
    if (saturates_infinity(s))
        set_input(b, 0, nan_for_infinity(b, real_input(b, s)));
    return NULL;
}

static Value *keep_infinity_as_largest(Builder *b, Site *s) {
    drop_attr(b, "round_mode");
    if (!saturates_infinity(s))
        return NULL;
    Value *x = real_input(b, s);
    set_input(b, 0, EMIT(b, "Clip", x, scalar_like(b, x, -FLT_MAX), scalar_like(b, x, FLT_MAX)));
    return NULL;
}

static Value *cast_as_stated(Builder *b, Site *s, Value *x) {
    LIST(Attribute) attributes = {0};
    PUSH(b->arena, attributes, INT_ATTR("to", output_element(s, 0)));
    EACH (attribute, s->attributes)
        if (same_text(attribute->name, "saturate") || same_text(attribute->name, "round_mode"))
            PUSH(b->arena, attributes, *attribute);
    if (s->version < 24 && saturates_infinity(s))
        x = nan_for_infinity(b, cast_to(b, x, value_element(b, real_input(b, s))));
    return EMIT_WITH(b, "Cast", ((Attributes){attributes.items, attributes.count}), x);
}

// A stored tensor of a type that came later is stored in an older one.
static Value *lower_cast(Builder *b, Site *s) {
    Element from = input_element(s, 0), to = output_element(s, 0);
    if (from && from == to)
        return input_value(s, 0);
    Element carrier = element_is_integer(from)     ? ELEMENT_INT8
                      : from == ELEMENT_FLOAT8E8M0 ? ELEMENT_FLOAT
                                                   : ELEMENT_FLOAT16;
    Value *stored = widened_constant(b, input_value(s, 0), carrier);
    if (!stored)
        return refuse(b, "there is no cast from %s to %s there", element_name(from), element_name(to));
    return carrier == to ? stored : cast_as_stated(b, s, stored);
}

static Value *lower_cast_like(Builder *b, Site *s) {
    if (!output_element(s, 0))
        return refuse(b, "the element type of %s is not known", input_label(s, 1));
    return input_element(s, 0) == output_element(s, 0) ? input_value(s, 0) : cast_as_stated(b, s, input_value(s, 0));
}

static bool is_whole(Element element) {
    return element_is_integer(element) || element == ELEMENT_BOOL;
}

// A cast between integers of one width keeps their bits.
static Value *lower_bit_cast(Builder *b, Site *s) {
    Element from = input_element(s, 0), to = output_element(s, 0);
    if (from != to && !(is_whole(from) && is_whole(to)))
        return refuse(b, "no older operator reads the bits of %s as %s", element_name(from), element_name(to));
    return cast_to(b, input_value(s, 0), to);
}

static const OpDef rows[] = {
    {"BitCast", .widening = WIDEN_NOTHING, .lower = lower_bit_cast},
    {"Cast", .widening = WIDEN_NOTHING, .lower = lower_cast},
    {"Cast", .since = 6, .up = type_by_number},
    {"Cast", .since = 19, .down = without_saturate},
    {"Cast", .since = 24, .up = keep_infinity_as_nan, .down = keep_infinity_as_largest},
    {"CastLike", .widening = WIDEN_NOTHING, .lower = lower_cast_like},
    {"CastLike", .since = 19, .down = without_saturate},
    {"CastLike", .since = 24, .up = keep_infinity_as_nan, .down = keep_infinity_as_largest},
};

const Family cast_opsets = FAMILY(ONNX_DOMAIN, rows);
