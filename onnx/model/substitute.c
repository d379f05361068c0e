// Putting other values in place of symbols.
#include "onnx/model/condition.h"
#include "onnx/model/expr.h"

typedef struct {
    Dim symbol, value;
    int64_t shift; // Is added to every other symbol.
} Substitution;

static Dim substitute(Dim dim, const Substitution *how);

static Dim substitute_in_atom(DimPool *pool, const Atom *atom, const Substitution *how) {
    static Dim (*const operations[])(Dim, Dim) = {[ATOM_DIV] = dim_div,
                                                  [ATOM_MOD] = dim_mod,
                                                  [ATOM_MIN] = dim_min,
                                                  [ATOM_MAX] = dim_max,
                                                  [ATOM_BROADCAST] = dim_broadcast};
    if (atom->kind == ATOM_SYMBOL)
        return atom == dim_as_atom(how->symbol) ? how->value : dim_plus(dim_find_symbol(pool, atom->name), how->shift);
    return operations[atom->kind](substitute(atom->left, how), substitute(atom->right, how));
}

static Dim substitute(Dim dim, const Substitution *how) {
    if (!dim.expr || !dim_is_known(dim))
        return dim;
    Dim sum = dim_of(dim.value);
    EACH (term, dim.expr->terms) {
        Dim product = dim_of(term->factor);
        for (size_t i = 0; i < term->product->degree; i++)
            product = dim_mul(product, substitute_in_atom(dim.expr->pool, term->product->atoms[i], how));
        sum = dim_add(sum, product);
    }
    return sum;
}

Dim dim_substitute(Dim dim, Dim symbol, Dim value) {
    return substitute(dim, &(Substitution){symbol, value});
}

Dim dim_unless_empty(Dim dim) {
    return substitute(dim, &(Substitution){.shift = 1});
}

// Such a symbol is its bound plus any count, which lets `min` and `max` settle.
Dim dim_given_bound(Dim dim, Dim symbol, Dim lowest) {
    Dim raised = dim_substitute(dim, symbol, dim_add(symbol, lowest));
    Dim plain = dim_substitute(raised, symbol, dim_sub(symbol, lowest));
    return dim_is_known(plain) ? plain : dim;
}

// Unknown if there is none.
static Dim first_symbol(Dim dim) {
    if (!dim.expr || !dim_is_known(dim))
        return UNKNOWN_DIM;
    const Atom *atom = dim.expr->terms.items[0].product->atoms[0];
    if (atom->kind == ATOM_SYMBOL)
        return dim_find_symbol(dim.expr->pool, atom->name);
    return first_symbol(atom->left.expr ? atom->left : atom->right);
}

static bool holds_with(const Condition *condition, Dim symbol, Dim value) {
    for (size_t i = 0; i < condition->count; i++) {
        const Comparison *one = &condition->any[i];
        if (dim_proves(dim_substitute(one->left, symbol, value), one->relation,
                       dim_substitute(one->right, symbol, value)))
            return true;
    }
    return false;
}

bool holds_by_cases(const Condition *condition) {
    Dim symbol = first_symbol(condition->any[0].left);
    return dim_is_known(symbol) && holds_with(condition, symbol, dim_of(0)) &&
           holds_with(condition, symbol, dim_plus(symbol, 1));
}
