// Operands that hold the old size: as their shape, where broadcasting would have done, or as the count of a mean.
#include "mapping/axes/rebuild.h"

#include <math.h>

// Below this, many a constant is a multiple of the count by chance.
enum { LEAST_TELLING_COUNT = 16 };

static Value *narrow_operands(Builder *b, Site *s) {
    return has_trait(s->op, BROADCASTS) ? with_narrow_inputs(b, 0) : NULL;
}

// As in a mean, a variance, a root mean square or a Gram matrix. Float16 has three digits.
static bool follows_from_count(double scale, double count) {
    double size = fabs(scale) < 1 ? 1 / fabs(scale) : fabs(scale);
    const double usual[] = {count, count - 1, count / (count - 1), sqrt(count)};
    for (size_t i = 0; i < COUNT(usual) && size > 1; i++)
        if (fabs(size - usual[i]) < 1e-3 * usual[i])
            return true;
    return count >= LEAST_TELLING_COUNT && size > count && size < 1e4 * count &&
           fabs(remainder(size, count)) < 1e-6 * size;
}

static Value *follow_scaling(Builder *b, Site *s) {
    for (size_t i = 0; i < 2; i++) {
        double scale;
        int64_t count = summed_count(b, input_value(s, 1 - i));
        if (count < 2 || !is_fixed(b, input_value(s, i)) || !dim_is(shape_elements(input_shape(s, i)), 1))
            continue;
        if (!input_real(s, i, &scale) || follows_from_count(scale, (double)count))
            return refuse(b, "it scales a sum along that axis by a constant that may follow from the old size");
    }
    return narrow_operands(b, s);
}

static const OpDef rows[] = {
    {"Add", AXES(.follow = narrow_operands)},     {"And", AXES(.follow = narrow_operands)},
    {"Div", AXES(.follow = follow_scaling)},      {"Equal", AXES(.follow = narrow_operands)},
    {"Greater", AXES(.follow = narrow_operands)}, {"GreaterOrEqual", AXES(.follow = narrow_operands)},
    {"Less", AXES(.follow = narrow_operands)},    {"LessOrEqual", AXES(.follow = narrow_operands)},
    {"Max", AXES(.follow = narrow_operands)},     {"Min", AXES(.follow = narrow_operands)},
    {"Mul", AXES(.follow = follow_scaling)},      {"Or", AXES(.follow = narrow_operands)},
    {"Sub", AXES(.follow = narrow_operands)},     {"Sum", AXES(.follow = narrow_operands)},
    {"Where", AXES(.follow = narrow_operands)},
};

const Family elementwise_axes = FAMILY(ONNX_DOMAIN, rows);
