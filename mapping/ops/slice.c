// Cutting tensors apart and joining them.
#include "mapping/ops/movement.h"
#include "onnx/evaluate/fold.h"

#include <inttypes.h>

typedef struct {
    Ints axes;
    const Dim *starts, *ends, *steps;
} Cuts;

// An index that counts from the front, not yet clamped. Exporters write "as far as it goes" in 32 or 64 bits.
// `sign` stands for the index in the test of whether it is negative.
static Dim from_front(Dim index, Dim size, Dim sign) {
    if (dim_is_constant(index) && !dim_is_constant(size) && (index.value >= INT32_MAX || index.value <= -INT32_MAX))
        return index.value > 0 ? size : dim_of(-1);
    if (dim_is_constant(index) && dim_is_constant(size))
        return index.value < 0 ? dim_max(dim_add(dim_max(index, dim_of(-INT64_MAX)), size), dim_of(-1))
                               : dim_min(index, size);
    if (dim_proves(index, AT_LEAST, dim_of(0)))
        return index;
    Truth negative = dim_compare(sign, LESS, dim_of(0));
    if (negative != MAYBE)
        return negative == YES ? dim_add(index, size) : index;
    Dim one_if_negative = dim_min(dim_max(dim_times(index, -1), dim_of(0)), dim_of(1));
    return dim_add(index, dim_mul(size, one_if_negative));
}

static Dim first_taken(Dim from, Dim size, int64_t step) {
    Dim first = dim_max(from, dim_of(0));
    return step < 0 ? dim_min(first, dim_plus(size, -1)) : first;
}

// Between two indices that count from the front.
static Dim taken_count(Dim size, Dim from, Dim to, Dim step) {
    Dim span;
    if (dim_proves(step, AT_LEAST, dim_of(0))) {
        // min(to, size) - max(from, 0), multiplied out so that what the bounds share cancels.
        Dim last = dim_min(to, size);
        span = dim_proves(from, AT_LEAST, dim_of(0)) ? dim_min(dim_sub(to, from), dim_sub(size, from))
                                                     : dim_min(dim_min(dim_sub(to, from), dim_sub(size, from)), last);
    } else {
        if (!dim_is_constant(step))
            return UNKNOWN_DIM;
        span = dim_sub(first_taken(from, size, -1), dim_max(to, dim_of(-1)));
        step = dim_times(dim_max(step, dim_of(-INT64_MAX)), -1);
    }
    return dim_ceil_div(dim_max(span, dim_of(0)), step);
}

// `plain` equals `exact` unless one of the symbols is 0. Where just one symbol matters, this gives `plain` plus a term
// for that case, which vanishes once the symbol is known to be positive.
static Dim corrected_for_empty(Dim plain, Dim exact, Symbols symbols) {
    Dim corrected = plain, zero = dim_of(0);
    EACH (symbol, symbols) {
        Dim added = dim_sub(dim_substitute(exact, *symbol, zero), dim_substitute(plain, *symbol, zero));
        if (dim_proves(added, EQUAL, zero))
            continue;
        if (!dim_same(corrected, plain) || !dim_is_known(added))
            return exact;
        corrected = dim_add(plain, dim_mul(added, dim_max(zero, dim_sub(dim_of(1), *symbol))));
    }
    return symbols.count < MAX_LISTED_SYMBOLS ? corrected : exact;
}

// An index such as n-1 or -n changes its meaning for an empty input.
static Dim sliced_size(Site *s, Dim size, Dim start, Dim end, Dim step) {
    // Going backwards to the largest integer takes nothing by the specification, and all in ONNX Runtime.
    bool disputed = !dim_proves(step, AT_LEAST, dim_of(0)) && (dim_is(end, INT32_MAX) || dim_is(end, INT64_MAX));
    if (!dim_is_known(size) || !dim_is_known(step) || dim_is(step, 0) || disputed)
        return UNKNOWN_DIM;
    Dim plain = taken_count(size, from_front(start, size, dim_unless_empty(start)),
                            from_front(end, size, dim_unless_empty(end)), step);
    if (dim_is_constant(start) && dim_is_constant(end))
        return plain;
    Dim exact = taken_count(size, from_front(start, size, at_legal_sizes(s, start)),
                            from_front(end, size, at_legal_sizes(s, end)), step);
    Symbols symbols = {0};
    list_symbols(&symbols, start);
    list_symbols(&symbols, end);
    exact = dim_same(plain, exact) ? plain : corrected_for_empty(plain, exact, symbols);
    return dim_same(plain, exact) || may_assume(s) ? plain : exact;
}

// False if the axes are not known, or after a fault.
static bool read_cuts(Site *s, int rank, Cuts *cuts) {
    Dims listed;
    if (setting_dims(s, "axes", &listed) != KNOWN && setting_dims(s, "starts", &listed) != KNOWN &&
        setting_dims(s, "ends", &listed) != KNOWN)
        return false;
    const char *thing = "axis that it cuts";
    cuts->starts = list_for_each(s, "starts", listed.count, thing, UNKNOWN_DIM);
    cuts->ends = list_for_each(s, "ends", listed.count, thing, UNKNOWN_DIM);
    cuts->steps = list_for_each(s, "steps", listed.count, thing, dim_of(1));
    for (size_t i = 0; i < listed.count; i++)
        if (!demand(s, cuts->steps[i], NOT_EQUAL, dim_of(0)))
            fail_input(s, 4, RULE_SHAPE_OPERAND, "use 1 to take every element, or -1 to take them backwards",
                       "Slice cannot step by 0, as %s says", input_label(s, 4));
    return input_shape(s, 0).ranked && chosen_axes(s, rank, listed.count, &cuts->axes);
}

static void infer_slice(Site *s) {
    Shape x = input_shape(s, 0);
    Cuts cuts;
    if (!read_cuts(s, x.rank, &cuts)) {
        keep_rank_only(s);
        return;
    }
    for (size_t i = 0; i < cuts.axes.count; i++) {
        int axis = (int)cuts.axes.items[i];
        x = shape_with(s->arena, x, axis, sliced_size(s, x.dims[axis], cuts.starts[i], cuts.ends[i], cuts.steps[i]));
    }
    set_output_shape(s, 0, x);
}

static bool fold_slice(Fold *f, Site *s) {
    Shape x = input_shape(s, 0);
    Cuts cuts;
    if (!knows(f, 0) || !read_cuts(s, x.rank, &cuts))
        return false;
    Walk walks[MAX_RANK];
    straight_walks(f, walks);
    for (size_t i = 0; i < cuts.axes.count; i++) {
        int axis = (int)cuts.axes.items[i];
        Dim from = from_front(cuts.starts[i], x.dims[axis], cuts.starts[i]);
        Dim first = first_taken(from, x.dims[axis], cuts.steps[i].value);
        if (!dim_is_constant(first) || !dim_is_constant(cuts.steps[i]))
            return false;
        walks[axis] = (Walk){axis, first.value, cuts.steps[i].value};
    }
    return walk(f, walks);
}

static const Dim *stated_parts(Site *s, Dim whole) {
    size_t count = output_count(s);
    const Dim *parts = list_for_each(s, "split", count, "output", UNKNOWN_DIM);
    expect_no_negative(s, "split", (Dims){parts, count});
    Dim sum = dim_of(0);
    for (size_t i = 0; i < count; i++)
        sum = dim_add(sum, parts[i]);
    if (!demand(s, sum, EQUAL, whole))
        fail(s, RULE_SHAPE_MISMATCH,
             text(s->arena, "make the sizes in 'split' add up to %s", dim_text(s->arena, whole)),
             "Split has parts that add up to %s, but that axis of %s has %s", dim_text(s->arena, sum),
             input_label(s, 0), dim_text(s->arena, whole));
    return parts;
}

// From opset 18 on, the last part may be smaller.
static const Dim *equal_parts(Site *s, Dim whole) {
    int64_t count = (int64_t)output_count(s);
    Dim part = s->version < 18 ? divide_exactly(s, "the size of its axis", whole, dim_of(count))
                               : dim_ceil_div(whole, dim_of(count));
    Dim last = s->version < 18 ? part : dim_sub(whole, dim_times(part, count - 1));
    if (!demand(s, last, AT_LEAST, dim_of(0)))
        fail(s, RULE_SHAPE_MISMATCH, "ask for fewer outputs, or give their sizes in 'split'",
             "Split cannot cut %s into %" PRId64 " parts of %s, of which only the last may be smaller",
             dim_text(s->arena, whole), count, dim_text(s->arena, part));
    Dim *parts = NEW_ARRAY(s->arena, Dim, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        parts[i] = i + 1 < count ? part : last;
    return parts;
}

static void verify_part_count(Site *s) {
    bool is_counted = has_attr(s, "num_outputs");
    if (is_counted == has_input(s, 1))
        fail(s, is_counted ? RULE_ATTRIBUTE_VALUE : RULE_ATTRIBUTE_MISSING,
             is_counted ? "remove one of them" : text(s->arena, "set num_outputs=%zu", output_count(s)),
             "Split needs either the input 'split' or the attribute 'num_outputs', and has %s",
             is_counted ? "both" : "neither");
    else if (is_counted && attr_int(s, "num_outputs") != (int64_t)output_count(s))
        fail(s, RULE_ATTRIBUTE_VALUE, text(s->arena, "set num_outputs=%zu, or change the outputs", output_count(s)),
             "Split has num_outputs=%" PRId64 ", but %s", attr_int(s, "num_outputs"),
             counted(s->arena, output_count(s), "output"));
}

static int axis_or(Site *s, int64_t otherwise, Shape shape) {
    return shape.ranked ? checked_axis(s, attr_int_or(s, "axis", otherwise), shape.rank) : 0;
}

static void infer_split(Site *s) {
    Shape x = input_shape(s, 0);
    int axis = axis_or(s, 0, x);
    if (s->version >= 18)
        verify_part_count(s);
    Dims listed;
    bool is_stated = setting_dims(s, "split", &listed) == DYNAMIC || listed.count;
    const Dim *parts = (is_stated ? stated_parts : equal_parts)(s, shape_dim(x, axis));
    for (size_t i = 0; i < output_count(s); i++)
        set_output_shape(s, i, shape_with(s->arena, x, axis, parts[i]));
}

static bool fold_split(Fold *f, Site *s) {
    if (!knows(f, 0))
        return false;
    int axis = axis_or(s, 0, f->shape);
    int64_t start = 0;
    for (size_t i = 0; i < output_count(s); i++) {
        if (i && !select_output(f, i))
            return false;
        Walk walks[MAX_RANK];
        straight_walks(f, walks)[axis].start = start;
        walk(f, walks);
        start += f->shape.dims[axis].value;
    }
    return true;
}

static void infer_concat(Site *s) {
    Shape result = output_shape(s, 0);
    if (!result.ranked)
        return;
    int axis = axis_or(s, 1, result);
    Dim dims[MAX_RANK];
    for (int other = 0; other < result.rank; other++)
        dims[other] = other == axis ? dim_of(0) : UNKNOWN_DIM;
    for (size_t i = 0; i < input_count(s); i++)
        for (int other = 0; other < result.rank; other++)
            dims[other] = other == axis ? dim_rejoined(dim_add(dims[other], shape_dim(input_shape(s, i), axis)))
                                        : expect_dim(s, i, other, dims[other], "the inputs before it");
    set_output_shape(s, 0, shape_of(s->arena, dims, (size_t)result.rank));
}

static bool fold_concat(Fold *f, Site *s) {
    bool knows_any = false;
    for (size_t i = 0; i < input_count(s); i++) {
        if (!shape_is_static(input_shape(s, i)))
            return false;
        knows_any |= knows(f, i);
    }
    if (!knows_any || !f->count)
        return knows_any;
    size_t runs = static_count(shape_slice(f->shape, 0, axis_or(s, 1, f->shape))), offset = 0;
    for (size_t i = 0; i < input_count(s); i++) {
        size_t length = static_count(input_shape(s, i)) / runs;
        for (size_t j = 0; j < length * runs && f->count; j++)
            pick(f, j / length * (f->count / runs) + offset + j % length, i, (int64_t)j);
        offset += length;
    }
    return true;
}

static void infer_trilu(Site *s) {
    input_of_ranks(s, 0, 2, MAX_RANK);
    expect_scalar(s, 1);
}

static bool fold_trilu(Fold *f, Site *s) {
    int64_t diagonal = 0, rows = shape_dim(f->shape, -2).value, columns = shape_dim(f->shape, -1).value;
    if (!knows(f, 0) || (has_input(s, 1) && !input_int(s, 1, &diagonal)))
        return false;
    bool is_upper = attr_int(s, "upper");
    for (int64_t i = 0; i < (int64_t)f->count; i++) {
        int64_t own = i % columns - i / columns % rows;
        if (is_upper ? own >= diagonal : own <= diagonal)
            pick(f, (size_t)i, 0, i);
        else
            put(f, (size_t)i, whole_number(dim_of(0)));
    }
    return true;
}

static void infer_reverse_sequence(Site *s) {
    Shape x = input_of_ranks(s, 0, 2, MAX_RANK);
    int64_t batch = attr_in_range(s, "batch_axis", 0, 1), time = attr_in_range(s, "time_axis", 0, 1);
    if (batch == time)
        fail(s, RULE_ATTRIBUTE_VALUE, "set one of them to 0 and the other to 1",
             "ReverseSequence has %" PRId64 " as both batch_axis and time_axis", batch);
    expect_shape(s, 1, SHAPE(s->arena, shape_dim(x, batch)), "the batch of its input");
    Ints lengths;
    input_ints(s, 1, &lengths);
    EACH (length, lengths)
        if (*length < 0 || !demand(s, shape_dim(x, time), AT_LEAST, dim_of(*length)))
            fail_input(s, 1, RULE_SHAPE_INDEX, "use lengths from 0 to the size of the time axis",
                       "ReverseSequence cannot reverse %" PRId64 " steps of %s", *length, input_label(s, 0));
}

static const OpDef rows[] = {
    {"Concat", PURE | SAME_RANK, .infer = infer_concat, .fold = fold_concat, .torch = "torch.cat"},
    {"DynamicSlice", PURE | STRIDED_VIEW, .infer = infer_slice, .fold = fold_slice, .successor = "Slice",
     .torch = "torch.Tensor.__getitem__"},
    {"ReverseSequence", PURE | FIRST_SHAPE, .infer = infer_reverse_sequence,
     .note = "torch.flip reverses a whole axis; a length for each sequence takes indexing."},
    {"Slice", PURE | STRIDED_VIEW, .infer = infer_slice, .fold = fold_slice, .torch = "torch.Tensor.__getitem__"},
    {"Split", PURE, .infer = infer_split, .fold = fold_split, .torch = "torch.split"},
    {"Trilu", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_trilu, .fold = fold_trilu, .torch = "torch.triu"},
};

const Family slice_ops = FAMILY(ONNX_DOMAIN, rows);
