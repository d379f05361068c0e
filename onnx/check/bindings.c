#include "onnx/check/bindings.h"

#include "onnx/check/checker.h"
#include "onnx/check/formula.h"

static bool find_binding(void *bindings, const char *symbol, Dim *size) {
    EACH (binding, *(const Bindings *)bindings)
        if (same_text(binding->symbol, symbol)) {
            *size = dim_of(binding->size);
            return true;
        }
    return false;
}

void bind_formulas(Analysis *analysis) {
    Bindings given = analysis->options.bindings, all = {0};
    if (!given.count)
        return;
    EACH (binding, given)
        PUSH(analysis->arena, all, *binding);
    EACH (symbol, analysis->model->dims->symbols) {
        Dim size;
        const char *mistake;
        if (find_binding(&given, *symbol, &size) || !strpbrk(*symbol, LETTERS))
            continue;
        size = evaluate_formula(analysis->arena, *symbol, find_binding, &given, &mistake);
        if (dim_is_constant(size) && size.value >= 0)
            PUSH(analysis->arena, all, (Binding){*symbol, size.value});
    }
    analysis->options.bindings = all;
}

Type with_bound_sizes(Arena *arena, Bindings bindings, Type type) {
    if (!bindings.count)
        return type;
    for (int axis = 0; axis < type.shape.rank; axis++) {
        Dim size;
        const char *symbol = dim_symbol_name(type.shape.dims[axis]);
        if (symbol && find_binding(&bindings, symbol, &size))
            type.shape = shape_with(arena, type.shape, axis, size);
    }
    if (type.inner)
        type.inner = container_type(arena, type.kind, with_bound_sizes(arena, bindings, *type.inner)).inner;
    return type;
}

Type bind_type(const Analysis *analysis, Type type) {
    return with_bound_sizes(analysis->arena, analysis->options.bindings, type);
}

Names unbound_symbols(const Analysis *analysis) {
    Names unbound = {0};
    EACH (symbol, analysis->model->dims->symbols) {
        bool bound = false;
        EACH (binding, analysis->options.bindings)
            bound |= same_text(binding->symbol, *symbol);
        if (!bound)
            PUSH(analysis->arena, unbound, *symbol);
    }
    return unbound;
}
