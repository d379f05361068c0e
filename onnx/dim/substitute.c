// Putting other values in place of symbols.
#include "onnx/dim/condition.h"
#include "onnx/dim/expr.h"

static Dim map_atom(DimPool *pool, const Atom *atom, SymbolMap map, const void *context) {
    static Dim (*const operations[])(Dim, Dim) = {[ATOM_DIV] = dim_div,
                                                  [ATOM_MOD] = dim_mod,
                                                  [ATOM_MIN] = dim_min,
                                                  [ATOM_MAX] = dim_max,
                                                  [ATOM_BROADCAST] = dim_broadcast,
                                                  [ATOM_OR] = dim_or};
    if (atom->kind == ATOM_SYMBOL)
        return map(dim_find_symbol(pool, atom->name), context);
    return operations[atom->kind](dim_map(atom->left, map, context), dim_map(atom->right, map, context));
}

Dim dim_map(Dim dim, SymbolMap map, const void *context) {
    if (!dim.expr || !dim_is_known(dim))
        return dim;
    Dim sum = dim_of(dim.value);
    EACH (term, dim.expr->terms) {
        Dim product = dim_of(term->factor);
        for (size_t i = 0; i < term->product->degree; i++)
            product = dim_mul(product, map_atom(dim.expr->pool, term->product->atoms[i], map, context));
        sum = dim_add(sum, product);
    }
    return sum;
}

static Dim replaced(Dim symbol, const void *context) {
    const Dim *old_and_new = context;
    return dim_same(symbol, old_and_new[0]) ? old_and_new[1] : symbol;
}

Dim dim_substitute(Dim dim, Dim symbol, Dim value) {
    return dim_map(dim, replaced, (const Dim[]){symbol, value});
}

static Dim one_more(Dim symbol, const void *context) {
    (void)context;
    return dim_plus(symbol, 1);
}

Dim dim_unless_empty(Dim dim) {
    return dim_map(dim, one_more, NULL);
}

static void add_symbol(Symbols *symbols, Dim symbol) {
    EACH (known, *symbols)
        if (dim_same(*known, symbol))
            return;
    if (symbols->count < MAX_LISTED_SYMBOLS)
        symbols->items[symbols->count++] = symbol;
}

void list_symbols(Symbols *symbols, Dim dim) {
    if (dim.expr)
        EACH (term, dim.expr->terms)
            for (size_t i = 0; i < term->product->degree; i++) {
                const Atom *atom = term->product->atoms[i];
                if (atom->kind == ATOM_SYMBOL)
                    add_symbol(symbols, dim_find_symbol(dim.expr->pool, atom->name));
                list_symbols(symbols, atom->left);
                list_symbols(symbols, atom->right);
            }
}

Symbols symbols_of(const Condition *condition) {
    Symbols symbols = {0};
    for (size_t i = 0; i < condition->count; i++) {
        list_symbols(&symbols, condition->any[i].left);
        list_symbols(&symbols, condition->any[i].right);
    }
    return symbols;
}

// Writing the symbol as its bound plus any count lets `min` and `max` simplify.
Dim dim_given_bound(Dim dim, Dim symbol, Dim lowest) {
    Dim raised = dim_substitute(dim, symbol, dim_add(symbol, lowest));
    Dim plain = dim_substitute(raised, symbol, dim_sub(symbol, lowest));
    return dim_is_known(plain) ? plain : dim;
}

Condition condition_map(Condition condition, SymbolMap map, const void *context) {
    for (Comparison *one = condition.any; one < condition.any + condition.count; one++)
        *one = (Comparison){dim_map(one->left, map, context), one->relation, dim_map(one->right, map, context)};
    return condition;
}

Truth condition_with(const Condition *condition, SymbolMap map, const void *context) {
    Truth truth = NO;
    for (size_t i = 0; i < condition->count && truth != YES; i++) {
        const Comparison *one = &condition->any[i];
        Truth own = dim_compare(dim_map(one->left, map, context), one->relation, dim_map(one->right, map, context));
        truth = own == NO ? truth : own;
    }
    return truth;
}

Truth condition_at(const Condition *condition, Dim symbol, Dim value) {
    return condition_with(condition, replaced, (const Dim[]){symbol, value});
}

bool holds_by_cases(const Condition *condition) {
    Symbols symbols = {0};
    list_symbols(&symbols, condition->any[0].left);
    Dim first = symbols.items[0];
    return symbols.count && condition_at(condition, first, dim_of(0)) == YES &&
           condition_at(condition, first, dim_plus(first, 1)) == YES;
}
