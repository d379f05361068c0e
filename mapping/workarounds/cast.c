// Other forms of a change of element type, for targets.
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

static Value *by_comparing_with_zero(Builder *b, Site *s) {
    Element from = input_element(s, 0);
    if (output_element(s, 0) != ELEMENT_BOOL || !(element_is_integer(from) || element_is_float(from)))
        return NULL;
    // No integer but 0 is rounded to 0.
    Value *x = element_is_float(from) ? working_input(b, 0) : cast_to(b, input_value(s, 0), ELEMENT_FLOAT);
    return EMIT(b, "Not", with_number(b, "Equal", stored_if_known(b, x), 0));
}

// Rounds toward 0 first, so that the cast has nothing to round.
static Value *of_whole_numbers(Builder *b, Site *s) {
    if (!element_is_float(input_element(s, 0)) || !element_is_integer(output_element(s, 0)) ||
        bits_of(output_element(s, 0)) < 8)
        return NULL;
    Value *x = raised(b, working_input(b, 0), 2);
    Value *whole = EMIT(b, "Floor", EMIT(b, "Where", with_number(b, "Less", x, 0), EMIT(b, "Ceil", x), x));
    return lowered(b, as_result(b, whole), 0);
}

static const OpDef rows[] = {
    {"Cast", .workarounds = WORKAROUNDS(by_comparing_with_zero, apart_from_operands, of_whole_numbers)},
};

const Family cast_workarounds = FAMILY(ONNX_DOMAIN, rows);
