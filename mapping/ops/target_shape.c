#include "mapping/ops/target_shape.h"

#include "onnx/check/infer.h"

static void fail_target(Site *s, Shape target, const char *fault, const char *help) {
    fail_input(s, 1, s->version < 5 ? RULE_ATTRIBUTE_VALUE : RULE_SHAPE_OPERAND, help,
               "Reshape cannot use the shape %s: %s", shape_text(s->arena, target), fault);
}

static void verify_target(Site *s, Shape x, Shape target) {
    bool allows_zero = attr_int(s, "allowzero"), has_zero = false;
    int wildcards = 0;
    for (int axis = 0; axis < target.rank; axis++) {
        Dim size = target.dims[axis];
        wildcards += dim_is(size, -1);
        has_zero |= dim_is(size, 0) && (allows_zero || dim_is(shape_dim(x, axis), 0));
        if (dim_proves(size, LESS, dim_of(-1)))
            fail_target(s, target, "a size is below -1", "use -1 for the one size that follows from the others");
        if (dim_is(size, 0) && !allows_zero && x.ranked && axis >= x.rank)
            fail_target(s, target, text(s->arena, "its 0 copies axis %d, which %s lacks", axis, input_label(s, 0)),
                        "state that size, or set allowzero=1 (from opset 14) if it is meant to be 0");
    }
    if (wildcards > 1)
        fail_target(s, target, "more than one size is -1", "state all sizes but one");
    if (wildcards && has_zero)
        fail_target(s, target, "a size of 0 leaves the -1 open", "state the size in place of -1");
}

static void fail_element_count(Site *s, Shape target, const char *room) {
    Dim count = shape_elements(input_shape(s, 0));
    fail_input(s, 0, RULE_SHAPE_MISMATCH, "change the target shape or the data, so that both have as many elements",
               "Reshape cannot fit the %s elements of %s into %s, which holds %s", dim_text(s->arena, count),
               input_label(s, 0), shape_text(s->arena, target), room);
}

static bool has_wildcard(Shape target) {
    for (int axis = 0; axis < target.rank; axis++)
        if (dim_is(target.dims[axis], -1))
            return true;
    return false;
}

// The data and the target, at some sizes of the symbols.
typedef struct {
    Dim x[MAX_RANK], target[MAX_RANK];
    int x_rank, rank;
} Layouts;

static void substitute_in(Layouts *result, const Layouts *both, Dim symbol, Dim value) {
    result->x_rank = both->x_rank;
    result->rank = both->rank;
    for (int axis = 0; axis < both->x_rank; axis++)
        result->x[axis] = dim_substitute(both->x[axis], symbol, value);
    for (int axis = 0; axis < both->rank; axis++)
        result->target[axis] = dim_substitute(both->target[axis], symbol, value);
}

// Whether the data fits the target where the size on one axis is 0. Other sizes that may be 0 copy too.
static Truth fits_by_copying(const Layouts *both, int zeroed) {
    Dim count = shape_elements((Shape){both->x, both->x_rank, true}), room = dim_of(1);
    for (int axis = 0; axis < both->rank; axis++) {
        Dim size = axis == zeroed ? dim_of(0) : both->target[axis];
        if (axis >= both->x_rank && dim_is(size, 0))
            return NO;
        if (!dim_is(size, -1))
            room = dim_mul(room, axis < both->x_rank ? dim_or(size, both->x[axis]) : size);
    }
    if (!has_wildcard((Shape){both->target, both->rank, true}))
        return dim_compare(count, EQUAL, room);
    return dim_is(room, 0) ? NO : dim_compare(dim_mod(count, room), EQUAL, dim_of(0));
}

// The search for a run that succeeds although the computed size on one axis is 0, and copies another size.
typedef struct {
    int axis;
    Symbols symbols; // Those that may be 0. Each is tried as 0 and as positive.
    bool has_batch;  // The data's first size is no constant.
} Search;

// Whether a size that rounds down to 0, as `h//2` may, counts as copying the data's size. It does not for an empty
// batch, or for data that the same rounding empties: those cases would clutter the shapes of every model that cuts an
// image into blocks.
static bool copies_by_rounding(const Layouts *both, const Search *search, Truth fits) {
    if (search->has_batch && dim_is(both->x[0], 0))
        return false;
    if (!has_wildcard((Shape){both->target, both->rank, true}))
        return fits == YES;
    Dim count = shape_elements((Shape){both->x, both->x_rank, true});
    return !dim_is(dim_mod(count, both->target[search->axis]), 0);
}

static bool may_copy(const Layouts *both, const Search *search, size_t next) {
    Dim size = both->target[search->axis], copied = both->x[search->axis], zero = dim_of(0);
    if (dim_proves(size, NOT_EQUAL, zero) || dim_is(copied, 0) || dim_same(size, copied))
        return false;
    Truth fits = fits_by_copying(both, search->axis);
    if (fits == NO)
        return false;
    if (next == search->symbols.count)
        return dim_is(size, 0) || copies_by_rounding(both, search, fits);
    Dim symbol = search->symbols.items[next];
    Layouts narrowed;
    substitute_in(&narrowed, both, symbol, zero);
    if (may_copy(&narrowed, search, next + 1))
        return true;
    substitute_in(&narrowed, both, symbol, dim_plus(symbol, 1));
    return may_copy(&narrowed, search, next + 1);
}

static bool may_copy_at_legal_sizes(const Site *s, Shape x, Shape target, int axis) {
    if (dim_proves(at_legal_sizes(s, target.dims[axis]), NOT_EQUAL, dim_of(0)))
        return false;
    Layouts both = {.x_rank = x.rank, .rank = target.rank};
    Symbols symbols = {0};
    list_symbols(&symbols, target.dims[axis]);
    for (int i = 0; i < x.rank; i++) {
        both.x[i] = at_legal_sizes(s, x.dims[i]);
        list_symbols(&symbols, x.dims[i]);
    }
    for (int i = 0; i < target.rank; i++) {
        both.target[i] = at_legal_sizes(s, target.dims[i]);
        list_symbols(&symbols, target.dims[i]);
    }
    Search search = {axis, .has_batch = !dim_is_constant(x.dims[0])};
    EACH (symbol, symbols)
        if (dim_is(least_legal_size(s, *symbol), 0))
            search.symbols.items[search.symbols.count++] = *symbol;
    return may_copy(&both, &search, 0);
}

// The size, or `copied` where it is 0. Unknown if it may also be -1. If it is 0 only at a symbol's least value,
// `copied` is simplified with that value.
static Dim size_or_copy(const Site *s, Dim size, Dim copied) {
    if (!dim_proves(at_legal_sizes(s, size), AT_LEAST, dim_of(0)))
        return UNKNOWN_DIM;
    Symbols symbols = {0};
    list_symbols(&symbols, size);
    EACH (symbol, symbols) {
        Dim above_least = dim_substitute(at_legal_sizes(s, size), *symbol, dim_plus(*symbol, 1));
        if (dim_proves(above_least, NOT_EQUAL, dim_of(0)))
            copied = dim_substitute(copied, *symbol, least_legal_size(s, *symbol));
    }
    return dim_or(size, copied);
}

// Whether the target never fits as it stands, but has a size that may be 0 for data that is not empty, as `n-1` may.
static bool needs_copy(Shape x, Shape target, Dim size) {
    bool is_zero_only_if_empty = dim_proves(dim_unless_empty(size), NOT_EQUAL, dim_of(0));
    if (dim_symbol_name(size) || has_wildcard(target) ||
        (is_zero_only_if_empty && !dim_proves(shape_elements(x), GREATER, dim_of(0))))
        return false;
    return dim_proves(dim_unless_empty(dim_sub(shape_elements(x), shape_elements(target))), NOT_EQUAL, dim_of(0));
}

// A computed size copies too, wherever it comes out as 0. Where the data's size is unknown, it is taken not to.
static Shape with_computed_copies(Site *s, Shape x, Shape target) {
    Shape result = target;
    for (int axis = 0; axis < target.rank && axis < x.rank; axis++) {
        Dim size = target.dims[axis], copied = x.dims[axis];
        if (dim_is_constant(size) || !dim_is_known(size) || !dim_is_known(copied) || dim_same(size, copied))
            continue;
        bool needed = needs_copy(x, target, size);
        if ((needed || !is_assuming(s)) && may_copy_at_legal_sizes(s, x, target, axis) && (needed || !may_assume(s)))
            result = shape_with(s->arena, result, axis, size_or_copy(s, size, copied));
    }
    return result;
}

// A computed size that comes out as -1 follows from the others, as an unknown one does. That matters only where the
// target does not always fit as it stands.
static Shape with_computed_wildcards(Site *s, Shape x, Shape target) {
    if (has_wildcard(target) || dim_same(shape_elements(x), shape_elements(target)))
        return target;
    for (int axis = 0; axis < target.rank; axis++)
        if (!dim_proves(dim_unless_empty(target.dims[axis]), NOT_EQUAL, dim_of(-1)))
            target = shape_with(s->arena, target, axis, UNKNOWN_DIM);
    return target;
}

// A -1 is the element count over the other sizes, so none of them can be 0.
static void demand_no_zero(Site *s, Shape x, Shape target) {
    for (int axis = 0; axis < target.rank; axis++) {
        Dim size = target.dims[axis];
        bool copies = !attr_int(s, "allowzero") && (!x.ranked || axis < x.rank);
        // This holds whatever was assumed of the size.
        Dim real = copies ? dim_or(size, shape_dim(x, axis)) : size;
        if (!dim_is_constant(real))
            demand(s, real, dim_proves(real, AT_LEAST, dim_of(0)) ? GREATER : NOT_EQUAL, dim_of(0));
    }
}

// The element counts need not agree if a copied axis is empty. That is not allowed for where only an empty input would
// empty the axis, unless the data is always empty.
static bool demand_fit(Site *s, Dim count, Dim room, Dim copied) {
    Dim zero = dim_of(0);
    bool is_excuse = dim_is_known(copied) && !dim_same(count, room) &&
                     (dim_is(count, 0) || !dim_proves(dim_unless_empty(copied), GREATER, zero)) &&
                     !dim_proves(at_legal_sizes(s, copied), GREATER, zero);
    return is_excuse ? demand_any(s, ANY_OF({count, EQUAL, room}, {copied, EQUAL, zero}))
                     : demand(s, count, EQUAL, room);
}

// Axes that a 0 copies are left out of both element counts, so their sizes need not be known.
static Shape reshaped(Site *s, Shape x, Shape target) {
    Shape result = target, source = x, stated = target;
    int open = 0, open_count = 0;
    Dim copied = dim_of(1);
    for (int axis = 0; axis < target.rank; axis++) {
        Dim size = target.dims[axis];
        if (dim_is(size, 0) && !attr_int(s, "allowzero")) {
            copied = dim_mul(copied, shape_dim(x, axis));
            result = shape_with(s->arena, result, axis, shape_dim(x, axis));
            source = shape_with(s->arena, source, axis, dim_of(1));
        } else if (dim_is(size, -1) || !dim_is_known(size)) {
            open = axis;
            open_count++;
            result = shape_with(s->arena, result, axis, UNKNOWN_DIM);
        } else
            continue;
        stated = shape_with(s->arena, stated, axis, dim_of(1));
    }
    Dim count = shape_elements(source), room = shape_elements(stated);
    if (dim_is(copied, 0) || (open_count && dim_is(room, 0)))
        return result;
    if (shape_is_static(stated) && !dim_is_known(room))
        fail_target(s, target, "its element count overflows 64 bits", "use the sizes that the data really has");
    if (!open_count && !demand_fit(s, count, room, copied))
        fail_element_count(s, target, dim_text(s->arena, shape_elements(result)));
    if (open_count && !demand(s, dim_mod(count, room), EQUAL, dim_of(0)))
        fail_element_count(s, target,
                           text(s->arena, "a multiple of %s",
                                dim_text(s->arena, shape_elements(shape_with(s->arena, result, open, dim_of(1))))));
    return open_count == 1 ? shape_with(s->arena, result, open, dim_div(count, room)) : result;
}

void infer_reshape(Site *s) {
    Dims sizes;
    input_of_ranks(s, 1, 1, 1);
    if (setting_dims(s, "shape", &sizes) != KNOWN)
        return;
    Shape x = input_shape(s, 0), target = shape_of(s->arena, sizes.items, sizes.count);
    verify_target(s, x, target);
    if (!target.ranked || s->failed)
        return;
    if (has_wildcard(target))
        demand_no_zero(s, x, target);
    target = with_computed_wildcards(s, x, target);
    set_output_shape(s, 0, reshaped(s, x, attr_int(s, "allowzero") ? target : with_computed_copies(s, x, target)));
}
