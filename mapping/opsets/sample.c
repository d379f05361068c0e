// GridSample and AffineGrid between opsets.
#include "mapping/opsets/sample.h"

enum { CUBIC_TAPS = 4 };

typedef struct {
    Value *rows; // The channels of each element of each image.
    size_t rank;
    int taps;
    Value *offsets[MAX_SAMPLED_AXES][CUBIC_TAPS], *weights[MAX_SAMPLED_AXES][CUBIC_TAPS];
} Sampler;

// Under EDGE_ZEROS, `size` counts a rim of zeros.
static Value *index_within(Builder *b, Value *tap, Value *size, Edge edge) {
    Value *last = plus(b, size, -1);
    if (edge >= EDGE_MIRROR_AT_CENTRE) {
        bool at_rim = edge == EDGE_MIRROR_AT_RIM;
        Value *period = EMIT(b, "Max", times(b, at_rim ? size : last, 2), scalar_like(b, size, 1));
        tap = EMIT(b, "Sub", tap, EMIT(b, "Mul", EMIT(b, "Floor", EMIT(b, "Div", tap, period)), period));
        tap = EMIT(b, "Min", tap, EMIT(b, "Sub", plus(b, period, at_rim ? -1 : 0), tap));
    }
    return cast_to(b, clamped(b, plus(b, tap, edge == EDGE_ZEROS), 0, last), ELEMENT_INT64);
}

static Value *tap_weight(Builder *b, Value *tap, Value *position, int taps) {
    Value *distance = EMIT(b, "Abs", EMIT(b, "Sub", tap, position));
    Value *weight = taps == 2 ? EMIT(b, "Sub", scalar_like(b, tap, 1), distance) : cubic_weight(b, distance, -0.75);
    return unsqueeze(b, weight, INT_LIST(rank_of(b, position)));
}

static Value *sum_taps(Builder *b, const Sampler *sampler, size_t axis, Value *offset) {
    if (axis == sampler->rank || axis == MAX_SAMPLED_AXES)
        return EMIT(b, "Gather", sampler->rows, offset);
    Value *sum = NULL;
    for (int i = 0; i < sampler->taps; i++) {
        Value *term = sum_taps(b, sampler, axis + 1, EMIT(b, "Add", offset, sampler->offsets[axis][i]));
        if (sampler->taps > 1)
            term = EMIT(b, "Mul", term, sampler->weights[axis][i]);
        sum = sum ? EMIT(b, "Add", sum, term) : term;
    }
    return sum;
}

Value *sample_at(Builder *b, Value *x, Values positions, int taps, Edge edge) {
    int rank = (int)positions.count;
    if (edge == EDGE_ZEROS)
        x = pad_spatial(b, x, (Ints){(const int64_t[2 * MAX_SAMPLED_AXES]){1, 1, 1, 1, 1, 1}, 2 * positions.count}, 0);
    Value *rows = EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", rank + 1)), move_axis(b, x, rank + 2, 1, rank + 1));
    Sampler sampler = {rows, positions.count, taps};
    Value *stride = const_int(b, 1);
    for (int axis = rank - 1; axis >= 0; axis--) {
        Value *position = positions.items[axis], *size = size_of(b, x, axis + 2);
        Value *base = EMIT(b, taps == 1 ? "Round" : "Floor", position), *limit = alike(b, size, position);
        for (int i = 0; i < taps; i++) {
            Value *tap = plus(b, base, i - (taps == CUBIC_TAPS));
            sampler.offsets[axis][i] = EMIT(b, "Mul", index_within(b, tap, limit, edge), stride);
            sampler.weights[axis][i] = taps > 1 ? alike(b, tap_weight(b, tap, position, taps), x) : NULL;
        }
        stride = EMIT(b, "Mul", stride, size);
    }
    Value *images = EMIT(b, "Mul", count_up_to(b, size_of(b, x, 0)), stride);
    return sum_taps(b, &sampler, 0, along_axis(b, images, 0, rank_of(b, positions.items[0])));
}

static Value *with_modes_of_any_rank(Builder *b, Site *s) {
    if (has_attr(s, "mode") && starts_with(attr_string(s, "mode"), "bi"))
        set_attr(b, STRING_ATTR("mode", attr_string(s, "mode") + 2));
    else if (!has_attr(s, "mode"))
        set_attr(b, STRING_ATTR("mode", "linear"));
    return NULL;
}

static Value *with_modes_of_images(Builder *b, Site *s) {
    if (output_shape(s, 0).rank != 4)
        return refuse(b, "it samples only images before opset 20");
    if (!attr_is(s, "mode", "nearest"))
        set_attr(b, STRING_ATTR("mode", attr_is(s, "mode", "cubic") ? "bicubic" : "bilinear"));
    return NULL;
}

static Value *lower_grid_sample(Builder *b, Site *s) {
    int rank = output_shape(s, 0).rank - 2;
    int taps = attr_is(s, "mode", "nearest") ? 1 : strstr(attr_string(s, "mode"), "cubic") ? CUBIC_TAPS : 2;
    if (rank < 1 || rank > MAX_SAMPLED_AXES)
        return refuse(b, "it is not known to have 1 to %d spatial axes", MAX_SAMPLED_AXES);
    if (taps > 1 && !element_is_float(input_element(s, 0)))
        return refuse(b, "runtimes differ in how they round interpolated integers");
    bool aligned = attr_int(s, "align_corners");
    Value *x = element_is_float(input_element(s, 0)) ? as_real(b, input_value(s, 0)) : input_value(s, 0);
    Value *grid = plus(b, as_real(b, input_value(s, 1)), 1), *positions[MAX_SAMPLED_AXES];
    for (int axis = 0; axis < rank; axis++) {
        Value *share = EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", rank + 1)), grid, const_int(b, rank - 1 - axis));
        Value *length = plus(b, alike(b, size_of(b, x, axis + 2), grid), aligned ? -1 : 0);
        positions[axis] = times(b, plus(b, EMIT(b, "Mul", share, length), aligned ? 0 : -1), 0.5);
    }
    Edge edge = attr_is(s, "padding_mode", "zeros")    ? EDGE_ZEROS
                : attr_is(s, "padding_mode", "border") ? EDGE_BORDER
                : aligned                              ? EDGE_MIRROR_AT_CENTRE
                                                       : EDGE_MIRROR_AT_RIM;
    Value *y = sample_at(b, x, (Values){positions, (size_t)rank}, taps, edge);
    return cast_to(b, move_axis(b, y, rank + 2, rank + 1, 1), input_element(s, 0));
}

// From -1 to 1, at the outer elements' centres if `aligned`, else at their rims.
static Value *even_steps(Builder *b, Value *count, Element element, bool aligned) {
    Value *size = cast_to(b, count, element), *last = plus(b, size, -1);
    Value *doubled = times(b, positions_up_to(b, count, element), 2);
    if (aligned)
        return plus(b, EMIT(b, "Div", doubled, EMIT(b, "Max", last, scalar_like(b, last, 1))), -1);
    return EMIT(b, "Div", EMIT(b, "Sub", doubled, last), size);
}

static Value *lower_affine_grid(Builder *b, Site *s) {
    int rank = output_shape(s, 0).rank - 2;
    if (rank < 2)
        return refuse(b, "the count of its spatial axes is not known");
    Value *theta = unsqueeze(b, as_real(b, input_value(s, 0)), axis_range(b, 1, rank + 1));
    Attributes columns = ATTRS(INT_ATTR("axis", rank + 2));
    Value *grid = EMIT_WITH(b, "Gather", columns, theta, const_int(b, rank));
    for (int axis = 0; axis < rank; axis++) {
        Value *steps = even_steps(b, item_of(b, input_value(s, 1), axis + 2), value_element(b, theta),
                                  attr_int(s, "align_corners"));
        Value *column = EMIT_WITH(b, "Gather", columns, theta, const_int(b, rank - 1 - axis));
        grid = EMIT(b, "Add", grid, EMIT(b, "Mul", column, along_axis(b, steps, axis, rank + 1)));
    }
    return cast_to(b, grid, input_element(s, 0));
}

static const OpDef rows[] = {
    {"AffineGrid", .lower = lower_affine_grid},
    {"GridSample", .lower = lower_grid_sample},
    {"GridSample", .since = 20, .up = with_modes_of_any_rank, .down = with_modes_of_images},
};

const Family sample_opsets = FAMILY(ONNX_DOMAIN, rows);
