// Holding a node to the shapes that a user's file gives its operator.
#include "onnx/check/formula.h"
#include "onnx/check/infer.h"

typedef struct {
    Site *s;
    Table sizes; // Of Dim, by name.
    Shape any_axes;
} Scope;

static bool look_up(void *context, const char *name, Dim *size) {
    const Scope *scope = context;
    const Attribute *attribute = attr(scope->s, name);
    const Dim *bound = table_get(&scope->sizes, name);
    *size = attribute && attribute->type == ATTRIBUTE_INT ? dim_of(attribute->i) : bound ? *bound : UNKNOWN_DIM;
    return true;
}

static Dim size_by(Scope *scope, const char *formula) {
    const char *mistake;
    return evaluate_formula(scope->s->arena, formula, look_up, scope, &mistake);
}

// The position of ANY_AXES, or else the count.
static int gap_in(Names sizes) {
    size_t gap = 0;
    while (gap < sizes.count && !same_text(sizes.items[gap], ANY_AXES))
        gap++;
    return (int)gap;
}

static void bind_names(Scope *scope, size_t index, Names sizes) {
    Site *s = scope->s;
    int count = (int)sizes.count, gap = gap_in(sizes);
    Shape shape = gap < count ? input_of_ranks(s, index, count - 1, MAX_RANK) : input_of_ranks(s, index, count, count);
    for (int i = 0; i < count && shape.ranked; i++) {
        if (i == gap && !scope->any_axes.ranked)
            scope->any_axes = shape_slice(shape, gap, shape.rank - (count - 1 - gap));
        Dim size = shape_dim(shape, i < gap ? i : i - count);
        if (is_plain_name(sizes.items[i]) && dim_is_known(size) && !table_get(&scope->sizes, sizes.items[i]))
            *table_slot(s->arena, &scope->sizes, sizes.items[i]) = COPY_ARRAY(s->arena, Dim, &size, 1);
    }
}

static Shape shape_by(Scope *scope, Names sizes) {
    Shape shape = SCALAR_SHAPE;
    EACH (size, sizes)
        shape =
            shape_concat(scope->s->arena, shape,
                         same_text(*size, ANY_AXES) ? scope->any_axes : SHAPE(scope->s->arena, size_by(scope, *size)));
    return shape;
}

static const ShapeFormula *formula_at(const ShapeFormula *formulas, Formals formals, size_t index) {
    const Formal *formal = formal_at(formals, index);
    return formal && formulas[formal - formals.items].stated ? &formulas[formal - formals.items] : NULL;
}

static Scope scope_of(Site *s) {
    Scope scope = {s};
    for (size_t i = 0; i < input_count(s); i++) {
        const ShapeFormula *formula = formula_at(s->op->row.shape_rule->inputs, s->op->signature->inputs, i);
        if (formula)
            bind_names(&scope, i, formula->sizes);
    }
    return scope;
}

void infer_by_formulas(Site *s) {
    const ShapeRule *rule = s->op->row.shape_rule;
    Scope scope = scope_of(s);
    for (size_t i = 0; i < input_count(s); i++) {
        const ShapeFormula *formula = formula_at(rule->inputs, s->op->signature->inputs, i);
        if (formula)
            expect_shape(s, i, shape_by(&scope, formula->sizes),
                         text(s->arena, "[%s]", joined(s->arena, formula->sizes, ", ")));
    }
    for (size_t i = 0; i < output_count(s); i++) {
        const ShapeFormula *formula = formula_at(rule->outputs, s->op->signature->outputs, i);
        if (formula)
            set_output_shape(s, i, shape_by(&scope, formula->sizes));
    }
}

Dim macs_by_formula(Site *s) {
    const ShapeRule *rule = s->op->row.shape_rule;
    Scope scope = scope_of(s);
    Dim macs = size_by(&scope, rule->macs);
    for (size_t i = 0; i < s->op->signature->inputs.count; i++)
        if (gap_in(rule->inputs[i].sizes) < (int)rule->inputs[i].sizes.count)
            return dim_mul(macs, shape_elements(scope.any_axes));
    return macs;
}
