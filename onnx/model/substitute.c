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
