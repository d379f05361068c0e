#include "mapping/axes/apart.h"

AxisSet bit_of_axis(const Site *s, size_t input, int64_t axis) {
    int rank = input_shape(s, input).rank;
    return axis < -rank || axis >= rank ? EVERY_AXIS : AXIS_BIT(axis < 0 ? axis + rank : axis);
}

AxisSet every_axis_of_all(const Site *s, size_t input) {
    (void)s;
    (void)input;
    return EVERY_AXIS;
}

AxisSet every_axis(const Site *s, size_t input) {
    return input ? 0 : every_axis_of_all(s, input);
}

AxisSet first_axis_of_all(const Site *s, size_t input) {
    return every_axis_of_all(s, input) & AXIS_BIT(0);
}

AxisSet first_axis(const Site *s, size_t input) {
    return every_axis(s, input) & AXIS_BIT(0);
}

AxisSet leading_axes(const Site *s, size_t input) {
    return ~bit_of_axis(s, input, -1);
}

AxisSet before_axis(const Site *s, size_t input) {
    AxisSet bit = bit_of_axis(s, 0, attr_int_or(s, "axis", -1));
    return input || bit == EVERY_AXIS ? 0 : bit - 1;
}

AxisSet except_axis_of_all(const Site *s, size_t input) {
    return ~bit_of_axis(s, input, attr_int(s, "axis"));
}

AxisSet except_axis(const Site *s, size_t input) {
    return input ? 0 : except_axis_of_all(s, input);
}

AxisSet unchanged_axes(const Site *s, size_t input) {
    Shape x = input_shape(s, 0);
    AxisSet axes = 0;
    for (int axis = 0; axis < x.rank && !input; axis++)
        axes |= dim_same(x.dims[axis], shape_dim(output_shape(s, 0), axis)) ? AXIS_BIT(axis) : 0;
    return axes;
}
