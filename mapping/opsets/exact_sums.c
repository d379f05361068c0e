#include "mapping/opsets/exact_sums.h"

#include "mapping/opsets/numbers.h"

// A float holds every whole number up to EXACT. A longer sum needs smaller factors: the two digits of a byte.
enum { EXACT = 1 << 24, BYTE = 255, BASE = 16 };

typedef struct {
    Value *digits[2]; // The higher one first. Neither is beyond BASE.
    int count;
} Factor;

static bool fits(Dim products, int64_t largest) {
    return dim_proves(products, AT_MOST, dim_of(EXACT / largest));
}

bool sums_fit_floats(Dim products) {
    return fits(products, (int64_t)BASE * BASE);
}

static Factor in_digits(Builder *b, Value *x, bool is_whole) {
    if (is_whole)
        return (Factor){{x}, 1};
    Value *high = EMIT(b, "Floor", with_number(b, "Mul", x, 1.0 / BASE));
    return (Factor){{high, EMIT(b, "Sub", x, with_number(b, "Mul", high, BASE))}, 2};
}

static Value *with_next_digit(Builder *b, Value *number, Value *digit) {
    return number ? EMIT(b, "Add", with_number(b, "Mul", number, BASE), digit) : digit;
}

Value *exact_sums(Builder *b, const char *op_type, Attributes attributes, Value *x, Value *weights, Dim products) {
    Factor left = in_digits(b, x, fits(products, (int64_t)BYTE * BASE));
    Factor right = in_digits(b, weights, fits(products, (int64_t)BYTE * BYTE));
    Value *total = NULL;
    for (int i = 0; i < left.count; i++) {
        Value *partial = NULL;
        for (int j = 0; j < right.count; j++) {
            Value *sums = EMIT_WITH(b, op_type, attributes, left.digits[i], right.digits[j]);
            // A fast convolution, such as Winograd's, may land just below a whole number, which Cast would cut off.
            sums = same_text(op_type, "Conv") && target_has(b, "Round") ? EMIT(b, "Round", sums) : sums;
            partial = with_next_digit(b, partial, cast_to(b, sums, ELEMENT_INT32));
        }
        total = with_next_digit(b, total, partial);
    }
    return total;
}
