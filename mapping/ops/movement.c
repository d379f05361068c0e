#include "mapping/ops/movement.h"

#include "onnx/dim/expr.h"

// Up to here a double holds every integer.
static const double exact_integers = 0x1p53;

const Dim *list_for_each(Site *s, const char *name, size_t count, const char *thing, Dim otherwise) {
    Dims list;
    Presence presence = setting_dims(s, name, &list);
    input_of_ranks(s, input_named(s, name), 1, 1);
    if (presence == KNOWN && list.count == count)
        return list.items;
    if (presence == KNOWN)
        fail_input(s, input_named(s, name), has_attr(s, name) ? RULE_ATTRIBUTE_VALUE : RULE_SHAPE_OPERAND,
                   text(s->arena, "give '%s' a length of %zu", name, count),
                   "%s needs %s in '%s', one for each %s, but has %zu", s->node->op_type,
                   counted(s->arena, count, "value"), name, thing, list.count);
    Dim *filled = NEW_ARRAY(s->arena, Dim, count);
    for (size_t i = 0; i < count; i++)
        filled[i] = presence == ABSENT ? otherwise : UNKNOWN_DIM;
    return filled;
}

void expect_no_negative(Site *s, const char *name, Dims list) {
    EACH (entry, list)
        if (!demand(s, *entry, AT_LEAST, dim_of(0)))
            fail_input(s, input_named(s, name), RULE_SHAPE_OPERAND, "use 0 or more; -1 has no special meaning here",
                       "%s cannot have %s in '%s'", s->node->op_type, dim_text(s->arena, *entry), name);
}

bool chosen_axes(Site *s, int rank, size_t count, Ints *axes) {
    Presence presence = setting_ints(s, "axes", axes);
    input_of_ranks(s, input_named(s, "axes"), 1, 1);
    if (presence == ABSENT) {
        int64_t *first = NEW_ARRAY(s->arena, int64_t, count);
        for (size_t i = 0; i < count; i++)
            first[i] = (int64_t)i;
        *axes = (Ints){first, count};
    }
    *axes = checked_axes(s, *axes, rank);
    return presence != DYNAMIC && !s->failed;
}

size_t carried_count(Shape shape) {
    Dim count = shape_is_static(shape) ? shape_elements(shape) : UNKNOWN_DIM;
    return dim_is_constant(count) && count.value > 0 && count.value <= MAX_CARRIED_ELEMENTS ? (size_t)count.value : 0;
}

bool carried_input(Site *s, size_t index, Contents *contents) {
    const Fact *fact = input_fact(s, index);
    *contents = (Contents){.count = carried_count(fact->type.shape)};
    if (!contents->count || (!fact->contents && !fact->tensor))
        return false;
    Dims dims;
    Reals reals;
    if (!element_is_float(input_element(s, index))) {
        contents->dims = input_dims(s, index, &dims) ? dims.items : NULL;
    } else if (fact->contents && fact->contents->dims && fact->contents->count == contents->count) {
        contents->dims = fact->contents->dims;
        contents->denominator = fact->contents->denominator;
    } else if (input_reals(s, index, &reals) && reals.count == contents->count) {
        contents->reals = reals.items;
    }
    return contents->dims || contents->reals;
}

static Dim numerator_at(Contents part, size_t position, int64_t denominator) {
    if (part.dims)
        return dim_times(part.dims[position], denominator / (part.denominator > 1 ? part.denominator : 1));
    if (!part.reals)
        return UNKNOWN_DIM;
    double scaled = part.reals[position] * (double)denominator;
    bool whole = scaled > -exact_integers && scaled < exact_integers && scaled == (double)(int64_t)scaled;
    return whole ? dim_of((int64_t)scaled) : UNKNOWN_DIM;
}

static bool join_as_reals(Site *s, const size_t *indices, size_t count, Contents *whole) {
    double *items = NEW_ARRAY(s->arena, double, whole->count), *next = items;
    for (size_t i = 0; i < count; i++) {
        Reals reals;
        size_t length = carried_count(input_shape(s, indices[i]));
        if (length && (!input_reals(s, indices[i], &reals) || reals.count != length))
            return false;
        for (size_t j = 0; j < length; j++)
            *next++ = reals.items[j];
    }
    whole->reals = items;
    return true;
}

static bool join_as_dims(Site *s, const Contents *parts, size_t count, Contents *whole) {
    int64_t common = 1;
    for (size_t i = 0; i < count; i++) {
        int64_t own = parts[i].denominator;
        if (own > 1 && __builtin_mul_overflow(common, own / greatest_common_divisor(common, own), &common))
            return false;
    }
    Dim *items = NEW_ARRAY(s->arena, Dim, whole->count), *next = items;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < parts[i].count; j++)
            *next++ = numerator_at(parts[i], j, common);
    whole->dims = items;
    whole->denominator = common > 1 ? common : 0;
    return true;
}

bool carried_inputs(Site *s, const size_t *indices, size_t count, Contents *contents) {
    Contents *parts = NEW_ARRAY(s->arena, Contents, count);
    bool any_known = false, any_real = false;
    *contents = (Contents){0};
    for (size_t i = 0; i < count; i++) {
        any_known |= carried_input(s, indices[i], &parts[i]);
        any_real |= parts[i].reals != NULL;
        contents->count += parts[i].count;
        if (!parts[i].count && !dim_is(shape_elements(input_shape(s, indices[i])), 0))
            return false;
    }
    return any_known &&
           ((any_real && join_as_reals(s, indices, count, contents)) || join_as_dims(s, parts, count, contents));
}

int64_t stride_of(Shape shape, int axis) {
    return shape_elements(shape_slice(shape, axis + 1, shape.rank)).value;
}

int64_t coordinate_of(Shape shape, size_t position, int axis) {
    return (int64_t)position / stride_of(shape, axis) % shape.dims[axis].value;
}

void carry_picked(Site *s, size_t output, Contents source, const int64_t *positions) {
    size_t count = carried_count(output_shape(s, output));
    Dim *dims = source.dims ? NEW_ARRAY(s->arena, Dim, count) : NULL;
    double *reals = source.dims ? NULL : NEW_ARRAY(s->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        bool known = positions[i] >= 0 && (size_t)positions[i] < source.count;
        if (dims)
            dims[i] = known ? source.dims[positions[i]] : UNKNOWN_DIM;
        else if (known && source.reals)
            reals[i] = source.reals[positions[i]];
        else
            return;
    }
    if (count)
        set_output_contents(s, output, (Contents){count, dims, source.denominator, reals});
}

Walk *straight_walks(Site *s, size_t output) {
    int rank = output_shape(s, output).rank;
    Walk *walks = NEW_ARRAY(s->arena, Walk, (size_t)rank);
    for (int axis = 0; axis < rank; axis++)
        walks[axis] = (Walk){axis - rank + input_shape(s, 0).rank, 0, 1};
    return walks;
}

void carry_walked(Site *s, size_t output, const Walk *walks) {
    Contents source;
    Shape from = input_shape(s, 0), to = output_shape(s, output);
    size_t count = carried_count(to);
    if (!count || !carried_input(s, 0, &source))
        return;
    int64_t positions[MAX_CARRIED_ELEMENTS] = {0};
    for (int axis = 0; axis < to.rank; axis++) {
        Walk walk = walks[axis];
        if (walk.axis < 0)
            continue;
        int64_t size = from.dims[walk.axis].value, stride = stride_of(from, walk.axis);
        for (size_t i = 0; i < count; i++)
            positions[i] += (walk.start + coordinate_of(to, i, axis) * walk.step) % size * stride;
    }
    carry_picked(s, output, source, positions);
}

void keep_rank_only(Site *s) {
    Shape x = input_shape(s, 0);
    set_output_shape(s, 0, x.ranked ? shape_of_rank(s->arena, (size_t)x.rank) : x);
}
