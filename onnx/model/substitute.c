// Putting a value in place of a symbol.
#include "onnx/model/condition.h"
#include "onnx/model/expr.h"

static Dim substitute_in_atom(DimPool *pool, const Atom *atom, Dim symbol, Dim value) {
    static Dim (*const operations[])(Dim, Dim) = {[ATOM_DIV] = dim_div,
                                                  [ATOM_MOD] = dim_mod,
                                                  [ATOM_MIN] = dim_min,
                                                  [ATOM_MAX] = dim_max,
                                                  [ATOM_BROADCAST] = dim_broadcast};
    if (atom->kind == ATOM_SYMBOL)
        return atom == dim_as_atom(symbol) ? value : dim_find_symbol(pool, atom->name);
    return operations[atom->kind](dim_substitute(atom->left, symbol, value),
                                  dim_substitute(atom->right, symbol, value));
}

Dim dim_substitute(Dim dim, Dim symbol, Dim value) {
    if (!dim.expr || !dim_is_known(dim))
        return dim;
    Dim sum = dim_of(dim.value);
    EACH (term, dim.expr->terms) {
        Dim product = dim_of(term->factor);
        for (size_t i = 0; i < term->product->degree; i++)
            product = dim_mul(product, substitute_in_atom(dim.expr->pool, term->product->atoms[i], symbol, value));
        sum = dim_add(sum, product);
    }
    return sum;
}
