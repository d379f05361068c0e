#include "mapping/opsets/numbers.h"

int bits_of(Element element) {
    return element_info(element)->bits;
}

bool is_unsigned(Element element) {
    return element == ELEMENT_UINT8 || element == ELEMENT_UINT16 || element == ELEMENT_UINT32 ||
           element == ELEMENT_UINT64;
}

Value *working_input(Builder *b, size_t index) {
    Value *x = input_value(b->site, index);
    Element element = input_element(b->site, index);
    return element_is_float(element) && bits_of(element) < 32 ? cast_to(b, x, ELEMENT_FLOAT) : x;
}

Value *as_result(Builder *b, Value *value) {
    return cast_to(b, value, output_element(b->site, 0));
}

Value *as_exact_float(Builder *b, Value *integers) {
    Element element = value_element(b, integers);
    if (bits_of(element) > 32)
        return refuse(b, "its older form takes only floats, which cannot hold every %s", element_name(element));
    return cast_to(b, integers, bits_of(element) < 32 ? ELEMENT_FLOAT : ELEMENT_DOUBLE);
}

Value *with_number(Builder *b, const char *op_type, Value *x, double number) {
    return EMIT(b, op_type, x, scalar_like(b, x, number));
}

Value *where_of(Builder *b, Value *condition, Value *x, Value *y) {
    Element element = value_element(b, x);
    Element carrier = element_is_integer(element) && element != ELEMENT_INT32 ? ELEMENT_INT64 : element;
    return cast_to(b, EMIT(b, "Where", condition, cast_to(b, x, carrier), cast_to(b, y, carrier)), element);
}

Value *ones_like(Builder *b, Value *x) {
    if (element_is_float(value_element(b, x)))
        return with_number(b, "Pow", x, 0);
    return with_number(b, "Add", with_number(b, "Mul", x, 0), 1);
}
