#include "onnx/dim/condition.h"

#include "onnx/dim/expr.h"

// `gap == 0`, `gap != 0` or `gap >= 0`.
typedef struct {
    Dim gap;
    Relation relation;
} Claim;

static Claim claim_of(Comparison comparison) {
    Dim gap = dim_sub(comparison.left, comparison.right);
    if (comparison.relation == LESS || comparison.relation == AT_MOST)
        gap = dim_times(gap, -1);
    if (comparison.relation == LESS || comparison.relation == GREATER)
        gap = dim_plus(gap, -1);
    return (Claim){gap, comparison.relation <= NOT_EQUAL ? comparison.relation : AT_LEAST};
}

// An `or` describes empty inputs, so its symbols must not be cancelled.
static bool has_or(Dim dim) {
    if (dim.expr)
        EACH (term, dim.expr->terms)
            for (size_t i = 0; i < term->product->degree; i++)
                if (term->product->atoms[i]->kind == ATOM_OR)
                    return true;
    return false;
}

// Takes the symbols that multiply every term to be positive: `6*n == 8*n` does not count as met by an empty input.
static Dim cancel_common_symbols(Dim gap) {
    const Product *first = gap.expr->terms.items[0].product;
    DimPool *pool = gap.expr->pool;
    for (size_t i = 0; i < first->degree; i++) {
        const char *name = first->atoms[i]->name;
        Dim rest = name ? exact_quotient(gap, dim_find_symbol(pool, name)) : UNKNOWN_DIM;
        gap = dim_is_known(rest) ? rest : gap;
    }
    return gap;
}

static Dim without_common_factor(Claim claim) {
    Dim reduced = claim.relation == AT_LEAST ? dim_div(claim.gap, dim_of(common_factor(claim.gap)))
                                             : exact_quotient(claim.gap, dim_of(common_factor(claim.gap)));
    return dim_is_known(reduced) ? reduced : claim.gap;
}

// The claim is `factor * min(a, b) + rest`, or the same with max.
static bool open_extreme(Claim *claim, const Atom *atom, int64_t factor, Dim rest) {
    Dim sides[] = {dim_add(dim_times(atom->left, factor), rest), dim_add(dim_times(atom->right, factor), rest)};
    // Whether the gap is the lesser of the two sides, or the greater.
    bool lesser = (atom->kind == ATOM_MIN) == (factor > 0);
    for (int side = 0; side < 2; side++) {
        Dim settled = sides[side], other = sides[1 - side];
        bool irrelevant = dim_proves(settled,
                                     !lesser                       ? LESS
                                     : claim->relation == AT_LEAST ? AT_LEAST
                                                                   : GREATER,
                                     dim_of(0));
        if (irrelevant)
            claim->gap = other;
        else if (claim->relation == EQUAL && dim_is(settled, 0))
            *claim = (Claim){lesser ? other : dim_times(other, -1), AT_LEAST};
        else
            continue;
        return true;
    }
    return false;
}

// The claim is `factor * (x // k) + rest`.
static bool open_quotient(Claim *claim, const Atom *atom, int64_t factor, Dim rest) {
    Dim x = atom->left, k = atom->right, opened = UNKNOWN_DIM;
    if (claim->relation == AT_LEAST && dim_is_constant(k) && (factor == 1 || factor == -1) && dim_is_constant(rest))
        opened = factor > 0 ? dim_add(x, dim_mul(rest, k)) : dim_sub(dim_plus(dim_mul(dim_plus(rest, 1), k), -1), x);
    else if (claim->relation == EQUAL && dim_is_constant(k) && factor % k.value == 0) {
        opened = dim_add(rest, dim_times(dim_sub(x, dim_mod(x, k)), factor / k.value));
        opened = opened.expr && opened.expr->terms.count >= claim->gap.expr->terms.count ? UNKNOWN_DIM : opened;
    }
    claim->gap = dim_is_known(opened) ? opened : claim->gap;
    return dim_is_known(opened);
}

// (x+c) % k == r is x % k == (r-c) % k.
static bool shift_remainder(Claim *claim, const Atom *atom, int64_t factor, Dim rest) {
    Dim wanted = dim_times(rest, -factor), k = atom->right;
    if (claim->relation == AT_LEAST || (factor != 1 && factor != -1) || !atom->left.value || !dim_is_constant(wanted) ||
        !dim_is_constant(k) || wanted.value < 0 || wanted.value >= k.value)
        return false;
    claim->gap = dim_sub(dim_mod((Dim){atom->left.expr, 0}, k), dim_mod(dim_sub(wanted, dim_of(atom->left.value)), k));
    return true;
}

// (g*x) % (g*k) is g * (x % k).
static bool open_remainder(Claim *claim, const Atom *atom, int64_t factor, Dim rest) {
    int64_t content = greatest_common_divisor(common_factor(atom->left), atom->left.value);
    int64_t common = dim_is_constant(atom->right) ? greatest_common_divisor(content, atom->right.value) : 1;
    if (common < 2)
        return shift_remainder(claim, atom, factor, rest);
    Dim reduced = dim_mod(dim_div(atom->left, dim_of(common)), dim_of(atom->right.value / common));
    claim->gap = dim_add(rest, dim_times(dim_times(reduced, common), factor));
    return true;
}

static bool rewrite(Claim *claim) {
    static bool (*const openers[])(Claim *, const Atom *, int64_t, Dim) = {
        [ATOM_DIV] = open_quotient, [ATOM_MOD] = open_remainder, [ATOM_MIN] = open_extreme,
        [ATOM_MAX] = open_extreme,  [ATOM_BROADCAST] = NULL,     [ATOM_OR] = NULL};
    if (!claim->gap.expr || !dim_is_known(claim->gap))
        return false;
    claim->gap = without_common_factor(*claim);
    Dim gap = claim->gap;
    if (gap.expr)
        EACH (term, gap.expr->terms) {
            const Atom *atom = lone_atom(term);
            if (atom && openers[atom->kind] &&
                openers[atom->kind](claim, atom, term->factor, dim_sub(gap, dim_of_term(gap.expr->pool, *term))))
                return true;
        }
    return false;
}

// Puts the leading term on the left, and what has the other sign on the right.
static Comparison comparison_of(Claim claim) {
    Dim gap = claim.gap, left = dim_of(0);
    if (!gap.expr || !dim_is_known(gap))
        return (Comparison){gap, claim.relation, left};
    if (gap.expr->terms.items[0].factor < 0) {
        claim.relation = claim.relation == AT_LEAST ? AT_MOST : claim.relation;
        gap = dim_times(gap, -1);
    }
    if (dim_is_known(gap))
        EACH (term, gap.expr->terms)
            left = term->factor > 0 ? dim_add(left, dim_of_term(gap.expr->pool, *term)) : left;
    return (Comparison){left, claim.relation, dim_sub(left, gap)};
}

static Comparison plainest(Comparison comparison) {
    Claim claim = claim_of(comparison);
    if (claim.relation == EQUAL && comparison.left.expr && comparison.right.expr && claim.gap.expr &&
        dim_is_known(claim.gap) && !has_or(claim.gap))
        claim.gap = cancel_common_symbols(claim.gap);
    for (int step = 0; step < MAX_SIMPLIFYING_STEPS && rewrite(&claim);)
        step++;
    return dim_is_known(claim.gap) ? comparison_of(claim) : comparison;
}

Truth comparison_given(Comparison fact, Comparison question) {
    bool symbol = dim_symbol_name(fact.left);
    Claim given = claim_of(fact), asked = claim_of(question);
    if (symbol && fact.relation == EQUAL)
        return dim_compare(dim_substitute(asked.gap, fact.left, fact.right), asked.relation, dim_of(0));
    if (given.relation == asked.relation && dim_same(given.gap, asked.gap))
        return YES;
    if (given.relation != AT_LEAST)
        return MAYBE;
    // A symbol with a lower bound is that bound plus any count.
    if (symbol && fact.relation == AT_LEAST && dim_is_constant(fact.right))
        return dim_compare(dim_substitute(asked.gap, fact.left, dim_add(fact.left, fact.right)), asked.relation,
                           dim_of(0));
    if (asked.relation == AT_LEAST && dim_proves(asked.gap, AT_LEAST, given.gap))
        return YES;
    Dim opposite = dim_times(given.gap, -1);
    bool negative = dim_proves(asked.gap, LESS, opposite);
    if (negative || (asked.relation != AT_LEAST && dim_proves(asked.gap, GREATER, given.gap)))
        return asked.relation == NOT_EQUAL ? YES : NO;
    return MAYBE;
}

static void drop_narrower_alternatives(Condition *condition) {
    for (size_t i = condition->count; i-- > 0;)
        for (size_t j = 0; j < condition->count; j++)
            if (i != j && comparison_given(condition->any[i], condition->any[j]) == YES) {
                memmove(&condition->any[i], &condition->any[i + 1], (--condition->count - i) * sizeof(Comparison));
                break;
            }
}

// An equation with an `or` that only an empty input can break becomes "n >= 1, or what it says at 0".
static void split_off_empty(Condition *condition) {
    Comparison only = condition->any[0];
    if (condition->count != 1 || !(has_or(only.left) || has_or(only.right)))
        return;
    Symbols symbols = symbols_of(condition);
    EACH (symbol, symbols)
        if (condition_at(condition, *symbol, dim_plus(*symbol, 1)) == YES) {
            Dim gap = dim_substitute(dim_sub(only.left, only.right), *symbol, dim_of(0));
            *condition = ANY_OF({*symbol, AT_LEAST, dim_of(1)}, {gap, only.relation, dim_of(0)});
            return;
        }
}

Truth simplify_condition(Condition *condition) {
    split_off_empty(condition);
    size_t kept = 0;
    bool statable = true;
    for (size_t i = 0; i < condition->count; i++) {
        Comparison comparison = condition->any[i];
        Truth truth = dim_compare(comparison.left, comparison.relation, comparison.right);
        if (truth == MAYBE) {
            comparison = plainest(comparison);
            truth = dim_compare(comparison.left, comparison.relation, comparison.right);
        }
        if (truth == YES)
            return YES;
        statable &= dim_is_known(comparison.left) && dim_is_known(comparison.right);
        if (truth == MAYBE)
            condition->any[kept++] = comparison;
    }
    condition->count = statable ? kept : 0;
    drop_narrower_alternatives(condition);
    return kept ? MAYBE : NO;
}

bool is_about_empty_inputs(const Condition *condition) {
    Comparison only = condition->any[0];
    return condition->count == 1 && (has_or(only.left) || has_or(only.right)) &&
           dim_proves(dim_unless_empty(only.left), only.relation, dim_unless_empty(only.right));
}

static const char *side_text(Arena *arena, Dim dim) {
    const Atom *atom = dim_as_atom(dim);
    if (atom && atom->kind == ATOM_MOD && dim_symbol_name(atom->left) && dim_is_constant(atom->right))
        return text(arena, "%s %% %s", dim_text(arena, atom->left), dim_text(arena, atom->right));
    return dim_text(arena, dim);
}

const char *condition_text(Arena *arena, const Condition *condition) {
    static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < condition->count; i++) {
        const Comparison *comparison = &condition->any[i];
        append(&out, "%s%s %s %s", i ? " or " : "", side_text(arena, comparison->left), signs[comparison->relation],
               side_text(arena, comparison->right));
    }
    return buffer_text(&out);
}

bool condition_is_known(const Condition *condition) {
    for (size_t i = 0; i < condition->count; i++)
        if (!dim_is_known(condition->any[i].left) || !dim_is_known(condition->any[i].right))
            return false;
    return true;
}
