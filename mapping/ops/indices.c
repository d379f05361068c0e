#include "mapping/ops/indices.h"

#include "mapping/ops/extremes.h"

// Demands `size >= needed`, unless there are no indices. What only an empty input meets is a fault.
static bool demand_room(Site *s, size_t index, Dim size, Dim needed) {
    Shape indices = input_shape(s, index);
    Dim count = shape_elements(indices), zero = dim_of(0);
    if (dim_proves(count, GREATER, zero))
        return demand(s, size, AT_LEAST, needed);
    if (dim_proves(dim_unless_empty(count), GREATER, zero) &&
        dim_proves(dim_unless_empty(dim_sub(size, needed)), LESS, zero))
        return false;
    Condition condition = ANY_OF({size, AT_LEAST, needed});
    for (int axis = 0; axis < indices.rank; axis++) {
        if (dim_proves(indices.dims[axis], GREATER, zero))
            continue;
        if (condition.count == MAX_ALTERNATIVES)
            return demand_any(s, ANY_OF({size, AT_LEAST, needed}, {count, EQUAL, zero}));
        condition.any[condition.count++] = (Comparison){indices.dims[axis], EQUAL, zero};
    }
    return !indices.ranked || demand_any(s, condition);
}

// Demands that the indices fit; negative ones count from the end. Gives one that cannot fit, or UNKNOWN_DIM.
static Dim furthest_outside(Site *s, size_t index, Extremes indices, Dim size) {
    Dim zero = dim_of(0), high = indices.greatest, low = indices.least;
    if (!dim_proves(high, LESS, zero) && (dim_is(high, INT64_MAX) || !demand_room(s, index, size, dim_plus(high, 1))))
        return high;
    if (!dim_proves(low, AT_LEAST, zero) &&
        (dim_is(low, INT64_MIN) || !demand_room(s, index, size, dim_times(low, -1))))
        return low;
    return UNKNOWN_DIM;
}

static void expect_extremes(Site *s, Extremes indices, int axis) {
    Dim size = shape_dim(input_shape(s, 0), axis), index = furthest_outside(s, 1, indices, size);
    if (!dim_is_known(index))
        return;
    fail_input(s, 1, RULE_SHAPE_INDEX,
               dim_is(size, 0) ? "that axis is empty, so no index fits it"
                               : text(s->arena, "use indices from %s to %s", dim_text(s->arena, dim_times(size, -1)),
                                      dim_text(s->arena, dim_plus(size, -1))),
               "%s has the index %s, but axis %d of %s has a size of %s", s->node->op_type, dim_text(s->arena, index),
               axis, input_label(s, 0), dim_text(s->arena, size));
}

static void expect_index(Site *s, Dim index, int axis) {
    expect_extremes(s, (Extremes){index, index}, axis);
}

// Of constants, only the one furthest out matters.
void expect_indices(Site *s, int first_axis, int width) {
    Ints ints;
    Dims dims;
    const Contents *contents = input_fact(s, 1)->contents;
    for (int column = 0; column < width; column++)
        note_index_use(s, 1, shape_dim(input_shape(s, 0), first_axis + column));
    if (width && input_ints(s, 1, &ints)) {
        Extremes all = width == 1 && ints.count > MAX_CARRIED_ELEMENTS ? input_extremes(s, 1) : (Extremes){UNKNOWN_DIM};
        int64_t ends[] = {all.least.value, all.greatest.value};
        if (dim_is_constant(all.least))
            ints = (Ints){ends, COUNT(ends)};
        for (size_t column = 0; column < (size_t)width && column < ints.count; column++) {
            int64_t furthest = 0;
            for (size_t i = column; i < ints.count; i += (size_t)width)
                if ((ints.items[i] < 0 ? ~ints.items[i] : ints.items[i]) > (furthest < 0 ? ~furthest : furthest))
                    furthest = ints.items[i];
            expect_index(s, dim_of(furthest), first_axis + (int)column);
        }
    } else if (width == 1 && contents && contents->extremes) {
        expect_extremes(s, input_extremes(s, 1), first_axis);
    } else if (width && contents && input_dims(s, 1, &dims)) {
        for (size_t i = 0; i < dims.count; i++)
            expect_index(s, dims.items[i], first_axis + (int)(i % (size_t)width));
    }
}

void expect_picks_among(Site *s, size_t index, Dim count, const char *what) {
    note_index_use(s, index, count);
    Extremes picks = input_extremes(s, index);
    Dim high = picks.greatest, zero = dim_of(0);
    if (dim_proves(picks.least, LESS, zero) && dim_proves(shape_elements(input_shape(s, index)), GREATER, zero))
        fail_input(s, index, RULE_SHAPE_INDEX, text(s->arena, "count the %s from 0", what), "%s has %s in %s",
                   s->node->op_type, dim_text(s->arena, picks.least), input_label(s, index));
    else if (dim_is_known(high) && (dim_is(high, INT64_MAX) || !demand_room(s, index, count, dim_plus(high, 1))))
        fail_input(s, index, RULE_SHAPE_INDEX, text(s->arena, "count the %s from 0, or add more of them", what),
                   "%s has %s in %s, but the number of %s is %s", s->node->op_type, dim_text(s->arena, high),
                   input_label(s, index), what, dim_text(s->arena, count));
}

void expect_room_for(Site *s, size_t index, Dim count, const char *what) {
    note_index_use(s, index, count);
    Dim furthest = furthest_outside(s, index, input_extremes(s, index), count);
    if (dim_is_known(furthest))
        fail_input(s, index, RULE_SHAPE_INDEX, text(s->arena, "add more %s", what),
                   "%s has %s in %s, but the number of %s is %s", s->node->op_type, dim_text(s->arena, furthest),
                   input_label(s, index), what, dim_text(s->arena, count));
}
