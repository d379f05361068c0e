// Division, extremes and comparison of dimensions, each simplified as far as can be proven.
#include "onnx/dim/expr.h"

static const Range unbounded = {INT64_MIN, INT64_MAX};

static int64_t floor_remainder(int64_t a, int64_t b) {
    return a % b + (a % b < 0 ? b : 0);
}

static Range range_quotient(Range range, int64_t divisor) {
    return (Range){range.low == INT64_MIN ? INT64_MIN : floor_quotient(range.low, divisor),
                   range.high == INT64_MAX ? INT64_MAX : floor_quotient(range.high, divisor)};
}

// Splits a dimension into divisor * whole + rest, where no factor of the rest is a multiple of the divisor.
static Dim split_off_multiples(Dim dim, int64_t divisor, Dim *whole) {
    Dim rest = dim_of(floor_remainder(dim.value, divisor));
    *whole = dim_of(floor_quotient(dim.value, divisor));
    if (dim.expr)
        EACH (term, dim.expr->terms) {
            if (term->factor % divisor)
                rest = dim_add(rest, dim_of_term(dim.expr->pool, *term));
            else
                *whole = dim_add(*whole, dim_of_term(dim.expr->pool, (Term){term->factor / divisor, term->product}));
        }
    return rest;
}

static Dim divide_by_constant(Dim dim, int64_t divisor) {
    Dim whole, rest = split_off_multiples(dim, divisor, &whole);
    if (!rest.expr || !dim_is_known(rest))
        return rest.expr ? rest : whole;
    int64_t common = greatest_common_divisor(common_factor(rest), divisor);
    if (common > 1)
        return dim_add(whole, dim_div(dim_div(rest, dim_of(common)), dim_of(divisor / common)));
    // (x//m + y) // k is (x + m*y) // (m*k), which keeps a chain of strides one division deep.
    EACH (term, rest.expr->terms) {
        const Atom *inner = lone_atom(term);
        if (inner && term->factor == 1 && inner->kind == ATOM_DIV && dim_is_constant(inner->right)) {
            Dim others = dim_sub(rest, dim_of_term(rest.expr->pool, *term));
            Dim numerator = dim_add(inner->left, dim_mul(others, inner->right));
            return dim_add(whole, dim_div(numerator, dim_times(inner->right, divisor)));
        }
    }
    Range range = range_quotient(dim_range(rest), divisor);
    return dim_add(whole, dim_of_atom(rest.expr->pool, ATOM_DIV, rest, dim_of(divisor), range));
}

// Divides by what is left of a symbolic divisor without its constant factor, `content`. Unknown unless exact.
static Dim cancel_symbols(Dim a, Dim b, int64_t *content) {
    *content = greatest_common_divisor(common_factor(b), b.value);
    return exact_quotient(a, exact_quotient(b, dim_of(*content)));
}

// The greatest number that divides both, whatever the symbols are.
static Dim shared_factor(Dim a, Dim b) {
    return dim_of(greatest_common_divisor(greatest_common_divisor(common_factor(a), a.value),
                                          greatest_common_divisor(common_factor(b), b.value)));
}

Dim dim_div(Dim a, Dim b) {
    if (!dim_is_known(a) || !dim_is_known(b) || dim_is(b, 0))
        return UNKNOWN_DIM;
    if (!b.expr)
        return b.value == 1  ? a
               : b.value > 0 ? divide_by_constant(a, b.value)
                             : dim_div(dim_times(a, -1), dim_times(b, -1));
    int64_t content;
    Dim cancelled = cancel_symbols(a, b, &content);
    if (dim_is_known(cancelled))
        return dim_div(cancelled, dim_of(content));
    Dim shared = shared_factor(a, b);
    if (shared.value > 1)
        return dim_div(exact_quotient(a, shared), exact_quotient(b, shared));
    Range top = dim_range(a);
    Range range = top.low >= 0 && dim_range(b).low >= 0 ? (Range){0, top.high} : unbounded;
    return dim_of_atom(b.expr->pool, ATOM_DIV, a, b, range);
}

static Dim remainder_by_constant(Dim dim, int64_t divisor) {
    Dim whole, rest = split_off_multiples(dim, divisor, &whole);
    if (!rest.expr || !dim_is_known(rest))
        return rest;
    // (x%m + y) % k is (x + y) % k where k divides m.
    EACH (term, rest.expr->terms) {
        const Atom *inner = lone_atom(term);
        if (inner && inner->kind == ATOM_MOD && dim_is_constant(inner->right) && inner->right.value % divisor == 0) {
            Dim others = dim_sub(rest, dim_of_term(rest.expr->pool, *term));
            return dim_mod(dim_add(others, dim_times(inner->left, term->factor)), dim_of(divisor));
        }
    }
    Range range = dim_range(rest);
    if (range.low >= 0 && range.high < divisor)
        return rest;
    return dim_of_atom(rest.expr->pool, ATOM_MOD, rest, dim_of(divisor), (Range){0, divisor - 1});
}

Dim dim_mod(Dim a, Dim b) {
    if (!dim_is_known(a) || !dim_is_known(b) || dim_is(b, 0))
        return UNKNOWN_DIM;
    if (!b.expr)
        return b.value > 0 ? remainder_by_constant(a, b.value)
                           : dim_times(dim_mod(dim_times(a, -1), dim_times(b, -1)), -1);
    int64_t content;
    Dim cancelled = cancel_symbols(a, b, &content);
    if (dim_is_known(cancelled))
        return dim_mul(dim_mod(cancelled, dim_of(content)), exact_quotient(b, dim_of(content)));
    Dim shared = shared_factor(a, b);
    if (shared.value > 1)
        return dim_mul(shared, dim_mod(exact_quotient(a, shared), exact_quotient(b, shared)));
    Range bottom = dim_range(b);
    return dim_of_atom(b.expr->pool, ATOM_MOD, a, b, bottom.low >= 0 ? (Range){0, bottom.high} : unbounded);
}

Dim dim_ceil_div(Dim a, Dim b) {
    if (dim_range(b).low >= 0 && !dim_is(b, 0)) {
        Dim exact = exact_quotient(a, b);
        return dim_is_known(exact) ? exact : dim_plus(dim_div(dim_plus(a, -1), b), 1);
    }
    return dim_times(dim_div(dim_times(a, -1), b), -1);
}

static bool never_negative(Dim dim, int depth);

// Tries the proof with one atom replaced by what bounds it from the side that matters.
static bool never_negative_without(Dim others, int64_t factor, const Atom *atom, int depth) {
    Dim with_left = dim_add(others, dim_times(atom->left, factor));
    if (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX) {
        Dim with_right = dim_add(others, dim_times(atom->right, factor));
        if ((atom->kind == ATOM_MAX) == (factor > 0))
            return never_negative(with_left, depth) || never_negative(with_right, depth);
        return never_negative(with_left, depth) && never_negative(with_right, depth);
    }
    if (atom->kind != ATOM_DIV || !dim_is_constant(atom->right))
        return false;
    // k*(x//k) lies between x-k+1 and x; and k*d > -k is enough for an integer d.
    int64_t divisor = atom->right.value;
    Dim bound = factor > 0 ? dim_plus(atom->left, 1 - divisor) : atom->left;
    return never_negative(dim_plus(dim_add(dim_times(others, divisor), dim_times(bound, factor)), divisor - 1), depth);
}

static bool never_negative(Dim dim, int depth) {
    Range range = dim_range(dim);
    if (range.low >= 0 || range.high < 0 || !depth || !dim.expr)
        return range.low >= 0;
    // A case split loses nothing, so it goes first. Else the newest atom: replacing it can cancel the others.
    const Term *chosen = NULL;
    EACH (term, dim.expr->terms) {
        const Atom *atom = lone_atom(term);
        if (atom && (atom->kind == ATOM_MIN || atom->kind == ATOM_MAX || atom->kind == ATOM_DIV))
            chosen = term;
        if (atom && atom->kind == (term->factor > 0 ? ATOM_MIN : ATOM_MAX))
            break;
    }
    return chosen && never_negative_without(dim_sub(dim, dim_of_term(dim.expr->pool, *chosen)), chosen->factor,
                                            lone_atom(chosen), depth - 1);
}

static Truth negated(Truth truth) {
    return truth == MAYBE ? MAYBE : truth == NO ? YES : NO;
}

static Truth at_least(Dim a, Dim b) {
    if (!a.expr && !b.expr)
        return a.value >= b.value ? YES : NO;
    if (!dim_is_known(a) || !dim_is_known(b))
        return MAYBE;
    if (dim_is(a, INT64_MAX) || dim_is(b, INT64_MIN) || never_negative(dim_sub(a, b), MAX_PROOF_DEPTH))
        return YES;
    return never_negative(dim_plus(dim_sub(b, a), -1), MAX_PROOF_DEPTH) ? NO : MAYBE;
}

static Truth equal(Dim a, Dim b) {
    if (!dim_is_known(a) || !dim_is_known(b))
        return MAYBE;
    if (a.expr == b.expr)
        return a.value == b.value ? YES : NO;
    Dim gap = dim_sub(a, b);
    int64_t common = common_factor(gap);
    if (common > 1 && gap.value % common)
        return NO;
    Truth above = at_least(a, b), below = at_least(b, a);
    return above == NO || below == NO ? NO : above == YES && below == YES ? YES : MAYBE;
}

Truth dim_compare(Dim a, Relation relation, Dim b) {
    switch (relation) {
    case EQUAL:
        return equal(a, b);
    case NOT_EQUAL:
        return negated(equal(a, b));
    case LESS:
        return negated(at_least(a, b));
    case AT_MOST:
        return at_least(b, a);
    case GREATER:
        return negated(at_least(b, a));
    case AT_LEAST:
        return at_least(a, b);
    }
    return MAYBE;
}

// A fixed order for the operands of a symmetric atom: constants first.
static bool precedes(Dim a, Dim b) {
    size_t a_count = a.expr ? a.expr->terms.count : 0, b_count = b.expr ? b.expr->terms.count : 0;
    if (a_count != b_count)
        return a_count < b_count;
    for (size_t i = 0; i < a_count; i++) {
        const Term *x = &a.expr->terms.items[i], *y = &b.expr->terms.items[i];
        if (x->product->degree != y->product->degree)
            return x->product->degree < y->product->degree;
        for (size_t j = 0; j < x->product->degree; j++)
            if (x->product->atoms[j] != y->product->atoms[j])
                return x->product->atoms[j]->id < y->product->atoms[j]->id;
        if (x->factor != y->factor)
            return x->factor < y->factor;
    }
    return a.value < b.value;
}

static Dim symmetric_atom(AtomKind kind, Dim a, Dim b, Range range) {
    return precedes(a, b) ? dim_of_atom(pool_of(a, b), kind, a, b, range)
                          : dim_of_atom(pool_of(a, b), kind, b, a, range);
}

static int64_t pick(bool greater, int64_t a, int64_t b) {
    return (a > b) == greater ? a : b;
}

static Dim extreme(AtomKind kind, Dim a, Dim b) {
    bool greater = kind == ATOM_MAX;
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    if (at_least(a, b) == YES)
        return greater ? a : b;
    if (at_least(b, a) == YES)
        return greater ? b : a;
    // min(a, min(x, y)) needs no x if a is at most x.
    for (int side = 0; side < 2; side++) {
        Dim outer = side ? a : b;
        const Atom *inner = dim_as_atom(side ? b : a);
        if (inner && inner->kind == kind && dim_proves(outer, greater ? AT_LEAST : AT_MOST, inner->left))
            return extreme(kind, outer, inner->right);
        if (inner && inner->kind == kind && dim_proves(outer, greater ? AT_LEAST : AT_MOST, inner->right))
            return extreme(kind, outer, inner->left);
    }
    Range x = dim_range(a), y = dim_range(b);
    return symmetric_atom(kind, a, b, (Range){pick(greater, x.low, y.low), pick(greater, x.high, y.high)});
}

Dim dim_min(Dim a, Dim b) {
    return extreme(ATOM_MIN, a, b);
}

Dim dim_max(Dim a, Dim b) {
    return extreme(ATOM_MAX, a, b);
}

// Whether `whole` was made by broadcasting `part` with something.
static bool absorbs(Dim whole, Dim part) {
    const Atom *atom = dim_as_atom(whole);
    return dim_same(whole, part) ||
           (atom && atom->kind == ATOM_BROADCAST && (absorbs(atom->left, part) || absorbs(atom->right, part)));
}

// Whether `small` is at most `large`, and is 0 only if `large` is.
static bool yields_to(Dim small, Dim large) {
    return at_least(large, small) == YES && at_least(small, dim_min(dim_of(1), large)) == YES;
}

Dim dim_broadcast(Dim a, Dim b) {
    if (dim_is(b, 1) || absorbs(a, b) || equal(a, dim_of(1)) == NO)
        return a;
    if (dim_is(a, 1) || absorbs(b, a) || equal(b, dim_of(1)) == NO)
        return b;
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    if (yields_to(b, a))
        return a;
    if (yields_to(a, b))
        return b;
    Range x = dim_range(a), y = dim_range(b);
    // Broadcasting gives the greater size, except that 0 with 1 gives 0.
    if (x.low >= 1 && y.low >= 1)
        return dim_max(a, b);
    return symmetric_atom(ATOM_BROADCAST, a, b, (Range){0, pick(true, x.high, y.high)});
}

Dim dim_or(Dim a, Dim b) {
    Truth is_zero = equal(a, dim_of(0));
    if (is_zero != MAYBE || dim_is(b, 0) || dim_same(a, b))
        return is_zero == YES ? b : a;
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    if (dim_is(b, 1) && at_least(a, dim_of(0)) == YES)
        return dim_max(a, b);
    Range x = dim_range(a), y = dim_range(b);
    return dim_of_atom(pool_of(a, b), ATOM_OR, a, b,
                       (Range){pick(false, x.low ? x.low : 1, y.low), pick(true, x.high, y.high)});
}

Dim dim_rejoined(Dim sum) {
    if (!sum.expr || sum.expr->terms.count < 2)
        return sum;
    EACH (term, sum.expr->terms) {
        const Atom *atom = lone_atom(term);
        if (atom && atom->kind == ATOM_MIN && equal(sum, atom->left) == YES)
            return atom->left;
        if (atom && atom->kind == ATOM_MIN && equal(sum, atom->right) == YES)
            return atom->right;
    }
    return sum;
}
