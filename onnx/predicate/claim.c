#include "onnx/predicate/claim.h"

typedef LIST(Condition) Needs;

Relation opposite_relation(Relation relation) {
    static const Relation opposites[] = {[EQUAL] = NOT_EQUAL, [NOT_EQUAL] = EQUAL, [LESS] = AT_LEAST,
                                         [AT_MOST] = GREATER, [GREATER] = AT_MOST, [AT_LEAST] = LESS};
    return opposites[relation];
}

static Claim claim_of_needs(Needs needs, bool is_exact) {
    return (Claim){MAYBE, {needs.items, needs.count}, is_exact};
}

// Tells whether there was room.
static bool add_need(Arena *arena, Needs *needs, const Condition *need) {
    if (needs->count == MAX_CLAIM_NEEDS)
        return false;
    PUSH(arena, *needs, *need);
    return true;
}

Claim comparison_claim(Arena *arena, Comparison comparison) {
    Truth truth = dim_compare(comparison.left, comparison.relation, comparison.right);
    if (truth != MAYBE || !dim_is_known(comparison.left) || !dim_is_known(comparison.right))
        return (Claim){truth};
    return (Claim){MAYBE, {COPY_ARRAY(arena, Condition, &ANY_OF(comparison), 1), 1}, true};
}

Claim claim_and(Arena *arena, Claim a, Claim b) {
    if (a.truth != MAYBE || b.truth != MAYBE)
        return a.truth == NO || b.truth == YES ? a : b;
    Needs needs = {0};
    bool is_exact = a.is_exact && b.is_exact;
    EACH (need, a.needs)
        is_exact &= add_need(arena, &needs, need);
    EACH (need, b.needs)
        is_exact &= add_need(arena, &needs, need);
    return claim_of_needs(needs, is_exact);
}

Claim claim_or(Arena *arena, Claim a, Claim b) {
    if (a.truth != MAYBE || b.truth != MAYBE)
        return a.truth == YES || b.truth == NO ? a : b;
    Needs needs = {0};
    bool is_exact = a.is_exact && b.is_exact;
    EACH (first, a.needs)
        EACH (second, b.needs) {
            Condition either = *first;
            bool fits = first->count + second->count <= MAX_ALTERNATIVES;
            for (size_t i = 0; fits && i < second->count; i++)
                either.any[either.count++] = second->any[i];
            is_exact &= fits && add_need(arena, &needs, &either);
        }
    return claim_of_needs(needs, is_exact);
}

Claim claim_not(Arena *arena, Claim claim) {
    if (claim.truth != MAYBE)
        return claim_of(claim.truth == NO);
    if (!claim.is_exact)
        return UNKNOWN_CLAIM;
    Claim any_fails = claim_of(false);
    EACH (need, claim.needs) {
        Claim fails = claim_of(true);
        for (const Comparison *it = need->any; it < need->any + need->count; it++)
            fails =
                claim_and(arena, fails,
                          comparison_claim(arena, (Comparison){it->left, opposite_relation(it->relation), it->right}));
        any_fails = claim_or(arena, any_fails, fails);
    }
    return any_fails;
}
