#include "onnx/model/condition.h"

#include "onnx/model/expr.h"

// Takes the symbols that multiply both sides to be positive: `6*n == 8*n` does not count as met by an empty input.
static void cancel_common_symbols(Comparison *comparison) {
    if (!comparison->left.expr || !comparison->right.expr || !comparison->left.expr->terms.count)
        return;
    DimPool *pool = comparison->left.expr->pool;
    const Product *first = comparison->left.expr->terms.items[0].product;
    for (size_t i = 0; i < first->degree; i++) {
        if (first->atoms[i]->kind != ATOM_SYMBOL)
            continue;
        Dim symbol = dim_find_symbol(pool, first->atoms[i]->name);
        Dim left = exact_quotient(comparison->left, symbol), right = exact_quotient(comparison->right, symbol);
        if (dim_is_known(left) && dim_is_known(right)) {
            comparison->left = left;
            comparison->right = right;
        }
    }
}

Truth simplify_condition(Condition *condition) {
    size_t kept = 0;
    bool statable = true;
    for (size_t i = 0; i < condition->count; i++) {
        Comparison comparison = condition->any[i];
        if (comparison.relation == EQUAL)
            cancel_common_symbols(&comparison);
        Truth truth = dim_compare(comparison.left, comparison.relation, comparison.right);
        if (truth == YES)
            return YES;
        statable &= dim_is_known(comparison.left) && dim_is_known(comparison.right);
        if (truth == MAYBE)
            condition->any[kept++] = comparison;
    }
    condition->count = statable ? kept : 0;
    return kept ? MAYBE : NO;
}

const char *condition_text(Arena *arena, const Condition *condition) {
    static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">="};
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < condition->count; i++) {
        const Comparison *comparison = &condition->any[i];
        append(&out, "%s%s %s %s", i ? " or " : "", dim_text(arena, comparison->left), signs[comparison->relation],
               dim_text(arena, comparison->right));
    }
    return buffer_text(&out);
}
