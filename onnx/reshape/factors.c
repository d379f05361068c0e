// Where followed sizes lie within the axes of a value. It is all reckoned at the old size.
#include "onnx/reshape/follower.h"

#include <stdlib.h>

static Factors factors_on(Arena *arena, Factors all, int axis, int new_axis) {
    Factors factors = {0};
    EACH (factor, all)
        if (factor->axis == axis)
            PUSH(arena, factors, (Factor){new_axis, factor->extent, factor->inner});
    return factors;
}

static bool same_factors(Factors a, Factors b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = dim_same(a.items[i].extent, b.items[i].extent) && dim_same(a.items[i].inner, b.items[i].inner);
    return same;
}

// Rows come before what was computed from sizes alone.
static bool inherit_on_axis(Follower *f, Factors *into, int axis, Dim size, Values sources) {
    Factors found = {0};
    bool of_rows = false, agree = true;
    EACH (source, sources) {
        const Track *track = track_of(f, *source);
        Shape shape = shape_now(f, *source);
        for (int other = 0; other < shape.rank && track->factors.count; other++) {
            if (!dim_same(shape.dims[other], size))
                continue;
            Factors own = factors_on(f->arena, track->factors, other, axis);
            agree &= !(of_rows && track->has_rows) || same_factors(found, own);
            found = !found.count || (track->has_rows && !of_rows) ? own : found;
            of_rows |= track->has_rows;
        }
    }
    if (!found.count)
        PUSH(f->arena, found, (Factor){axis, size, dim_of(1)});
    EACH (factor, found)
        PUSH(f->arena, *into, *factor);
    return agree;
}

bool inherit_factors(Follower *f, const Value *result, Values sources) {
    Shape shape = shape_now(f, result);
    Factors *factors = &f->tracks[result->id].factors;
    bool agree = true;
    *factors = (Factors){0};
    for (int axis = 0; axis < shape.rank; axis++)
        if (depends_on_axis(f, shape.dims[axis]))
            agree &= inherit_on_axis(f, factors, axis, shape.dims[axis], sources);
    return agree;
}

static Dim elements_after(Shape shape, int axis) {
    return shape_elements(shape_slice(shape, axis + 1, shape.rank));
}

// How many axes of size 1 stand right before this one.
static int ones_before(Shape shape, int axis) {
    int count = 0;
    while (count < axis && dim_is(shape.dims[axis - count - 1], 1))
        count++;
    return count;
}

// One view, at the old size.
typedef struct {
    Shape from, to;
    AxisSet stated, open;
} View;

// Every place that fits keeps the elements right, so a bad choice only leads to a refusal further on. An axis of its
// own is the likeliest, and the last axis, which products sum over, the least likely.
static int merit_of(const View *view, int from, int to) {
    int merit = (view->stated >> to & 1 ? 1000 : 0) + (view->open >> to & 1 ? 100 : 0) + (to + 1 < view->to.rank);
    if (!dim_is(view->to.dims[to], 1))
        return merit;
    return merit + 300 - 2 * abs(ones_before(view->to, to) - ones_before(view->from, from));
}

// The axis is -1 if the view splits the factor.
static Factor placed_factor(const Follower *f, const View *view, Factor factor) {
    Dim after = dim_mul(factor.inner, elements_after(view->from, factor.axis));
    Dim span = dim_mul(after, at_old_size(f, factor.extent));
    Factor best = {-1, factor.extent};
    for (int axis = 0; axis < view->to.rank; axis++) {
        Dim stride = elements_after(view->to, axis);
        if (dim_divides(stride, after) && dim_divides(span, dim_mul(stride, view->to.dims[axis])) &&
            (best.axis < 0 || merit_of(view, factor.axis, axis) >= merit_of(view, factor.axis, best.axis)))
            best = (Factor){axis, factor.extent, dim_div(after, stride)};
    }
    return best;
}

Shape place_axes(Builder *b, AxisSet stated, AxisSet open) {
    Follower *f = b->replacer->follower;
    const Value *data = b->site->node->inputs.items[0], *result = b->site->node->outputs.items[0];
    View view = {shape_before(f, data), shape_before(f, result), stated, open};
    Shape shape = view.to;
    Factors placed = {0};
    if (!shape.ranked || !dim_is_known(shape_elements(shape)) || dim_is(shape_elements(shape), 0))
        return UNKNOWN_SHAPE;
    EACH (each, track_of(f, data)->factors) {
        Factor factor = placed_factor(f, &view, *each);
        if (factor.axis < 0)
            return UNKNOWN_SHAPE;
        Dim others = dim_div(shape.dims[factor.axis], at_old_size(f, factor.extent));
        shape = shape_with(f->arena, shape, factor.axis, dim_mul(others, factor.extent));
        PUSH(f->arena, placed, factor);
    }
    if (!dim_same(shape_elements(shape), shape_elements(shape_now(f, data))))
        return UNKNOWN_SHAPE;
    f->tracks[result->id].factors = placed;
    f->is_vouched = true;
    return f->placed = shape;
}

static int count_ones(Shape shape) {
    int count = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        count += dim_is(shape.dims[axis], 1);
    return count;
}

// The sign is an axis of size 1 that the view makes, and that the order of the elements does not give to the rows.
bool move_rows(Builder *b, AxisSet open, RowMove *move) {
    Follower *f = b->replacer->follower;
    const Value *data = b->site->node->inputs.items[0], *result = b->site->node->outputs.items[0];
    View view = {shape_before(f, data), shape_before(f, result), 0, open};
    if (!f->may_move_rows || !track_of(f, data)->has_rows || !dim_is_known(shape_elements(view.from)))
        return false;
    Factor rows = track_of(f, data)->factors.items[0], placed = placed_factor(f, &view, rows);
    int axis = 0, other_ones = count_ones(view.from) - dim_is(view.from.dims[rows.axis], 1);
    while (axis < view.to.rank && !dim_is(view.to.dims[axis], 1))
        axis++;
    bool has_place = placed.axis >= 0 && (dim_is(view.to.dims[placed.axis], 1) || open >> placed.axis & 1);
    if (has_place || axis + 1 >= view.to.rank || count_ones(view.to) <= other_ones)
        return false;
    Dim inner = dim_mul(rows.inner, elements_after(view.from, rows.axis));
    *move = (RowMove){dim_div(shape_elements(view.from), inner), inner, shape_with(f->arena, view.to, axis, f->symbol),
                      axis};
    f->tracks[result->id].factors = (Factors){0};
    PUSH(f->arena, f->tracks[result->id].factors, (Factor){axis, f->symbol, dim_of(1)});
    f->is_vouched = true;
    f->placed = move->shape;
    return true;
}
