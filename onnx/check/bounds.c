#include "onnx/check/bounds.h"

static int64_t least_size(const Condition *condition, Dim symbol) {
    const Comparison *first = &condition->any[0];
    if (condition->count == 1 && dim_same(first->left, symbol) && dim_is_constant(first->right) &&
        (first->relation == AT_LEAST || first->relation == EQUAL))
        return first->right.value;
    int64_t size = 0;
    while (size < MAX_TRIED_SIZES && condition_at(condition, symbol, dim_of(size)) == NO)
        size++;
    return size;
}

static Dim raised_by_implied(Dim symbol, const void *context) {
    EACH (bound, ((const Implied *)context)->bounds)
        if (dim_same(bound->symbol, symbol))
            return dim_plus(symbol, bound->least);
    return symbol;
}

Implied implied_bounds(Arena *arena, const Condition *condition) {
    Symbols symbols = symbols_of(condition);
    LIST(Bound) bounds = {0};
    EACH (symbol, symbols) {
        int64_t least = least_size(condition, *symbol);
        if (least > 0)
            PUSH(arena, bounds, (Bound){*symbol, least});
    }
    Implied implied = {{bounds.items, bounds.count}};
    implied.suffice = bounds.count && condition_with(condition, raised_by_implied, &implied) == YES;
    return implied;
}

void raise_bounds(Site *s, Implied implied) {
    Checker *checker = s->checker;
    struct Bounds *all = checker->bounds;
    const Graph *scope = checker->reach == RUNS ? NULL : s->node->graph;
    // A function's graphs serve all its calls, so none of them can keep what holds in one.
    if ((all->doubted && !all->exact) || checker->reach == NEVER_RUNS || (scope && scope->function))
        return;
    EACH (bound, implied.bounds) {
        const void *key[] = {scope, bound->symbol.expr};
        TableEntry *entry = table_entry_copying(s->arena, &all->known, (const void *)key, sizeof key);
        const KnownBound *old = entry->value;
        if (old && old->bound.least >= bound->least)
            continue;
        entry->value = COPY_ARRAY(s->arena, KnownBound, (&(KnownBound){*bound, scope, s->node}), 1);
        all->raised = true;
    }
}

static int64_t least_in(const Analysis *analysis, const Graph *scope, Dim symbol) {
    const void *key[] = {scope, symbol.expr};
    const KnownBound *known = table_find(&analysis->bounds->known, (const void *)key, sizeof key);
    return known ? known->bound.least : 0;
}

static Dim least_around(const Site *s, Dim symbol) {
    int64_t least = least_in(s->analysis, NULL, symbol);
    for (const Graph *graph = s->node->graph; graph->owner; graph = graph->owner->graph) {
        int64_t own = least_in(s->analysis, graph, symbol);
        least = own > least ? own : least;
    }
    return dim_of(least);
}

Dim least_legal_size(const Site *s, Dim symbol) {
    return s->checker ? least_around(s, symbol) : dim_of(0);
}

static Dim raised_at_site(Dim symbol, const void *site) {
    return dim_add(symbol, least_around(site, symbol));
}

Dim at_legal_sizes(const Site *s, Dim dim) {
    return s->checker ? dim_map(dim, raised_at_site, s) : dim;
}

bool holds_in_every_run(const Site *s, Dim left, Relation relation, Dim right) {
    return dim_proves(left, relation, right) ||
           dim_proves(dim_map(left, raised_at_site, s), relation, dim_map(right, raised_at_site, s));
}

bool is_assuming(const Site *s) {
    return !s->checker || (s->checker->bounds->doubted && !s->checker->bounds->exact);
}

bool may_assume(Site *s) {
    if (s->checker)
        s->checker->bounds->doubted = true;
    return is_assuming(s);
}
