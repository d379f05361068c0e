// What the model declares of its values, against what follows from its nodes.
#include "onnx/check/bindings.h"
#include "onnx/check/facts.h"
#include "onnx/check/report.h"
#include "onnx/check/steps.h"

static bool is_stored_sparse(const Declaration *declaration) {
    return declaration->value->is_sparse && declaration->type.kind == TYPE_SPARSE;
}

bool declared_type_clashes(const Declaration *declaration, const Fact *fact) {
    return !is_stored_sparse(declaration) && types_clash(&declaration->type, &fact->type);
}

bool declared_shape_clashes(const Declaration *declaration, const Fact *fact) {
    Shape declared = innermost_type(&declaration->type)->shape, inferred = innermost_type(&fact->type)->shape;
    if (!declared.ranked || !inferred.ranked)
        return false;
    for (int axis = 0; axis < declared.rank && axis < inferred.rank; axis++)
        if (dim_is_constant(declared.dims[axis]) && dim_is_constant(inferred.dims[axis]) &&
            declared.dims[axis].value != inferred.dims[axis].value)
            return true;
    return declared.rank != inferred.rank;
}

// A rule that leaves a size open knows that it depends on data, so `with_sizes` is for values that no rule covers.
static Type completed(const Analysis *analysis, Type type, Type declared, bool with_sizes) {
    if (!declared.kind)
        return type;
    type.kind = declared.kind;
    type.element = type.element ? type.element : declared.element;
    if (declared.inner) {
        Type inner = completed(analysis, type.inner ? *type.inner : (Type){0}, *declared.inner, with_sizes);
        type.inner = container_type(analysis->arena, type.kind, inner).inner;
    }
    if (!type.shape.ranked && declared.shape.ranked && !analysis->options.ignore_declared_shapes)
        type.shape = with_sizes ? bind_type(analysis, declared).shape
                                : shape_of_rank(analysis->arena, (size_t)declared.shape.rank);
    return type;
}

static const char *source_of(Site *s, const Value *value) {
    if (value->producer)
        return text(s->arena, "%s gives", value->producer->op_type);
    return value->origin == FROM_INPUT ? "it is given" : "its initializer is";
}

bool is_constant_called_scalar(const Declaration *declaration) {
    const Node *node = declaration->value->producer;
    return node && has_trait(node->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && !declaration->type.shape.rank;
}

void reconcile(Site *s, const Value *value) {
    Analysis *analysis = s->analysis;
    Fact *fact = fact_slot(analysis, value);
    // A function's declarations describe the call that the exporter saw, and a loop's its first iteration.
    bool binding = !value->graph->function && (value->origin != FROM_INPUT || !value->graph->owner);
    bool uncovered = value->producer && !value->producer->callee &&
                     (!s->op || (!s->op->row.infer && !has_trait(s->op, FIRST_SHAPE | BROADCASTS)));
    for (const Declaration *it = value->declarations; it && !fact->disputed && !fact->absent; it = it->next) {
        bool of_type = declared_type_clashes(it, fact);
        bool of_shape =
            !of_type && binding && !analysis->options.ignore_declared_shapes && declared_shape_clashes(it, fact);
        if (of_type && value->graph->function)
            continue;
        if (of_shape && is_constant_called_scalar(it))
            report_value(s, value, RULE_SHAPE_SCALAR_CONSTANT,
                         "ONNX Runtime does not mind; for other tools, run 'onnxvet convert --refresh-shapes'",
                         "'%s' is declared as a scalar, but %s %s", value->name, source_of(s, value),
                         type_text(s->arena, &fact->type));
        else if (of_type || of_shape) {
            report_value(s, value, of_type ? RULE_TYPE_DECLARED : RULE_SHAPE_DECLARED,
                         of_type ? "correct the declaration, or Cast the value"
                                 : "if the declaration is stale, renew it with 'onnxvet convert --refresh-shapes'",
                         "'%s' is declared as %s, but %s %s", value->name, type_text(s->arena, &it->type),
                         source_of(s, value), type_text(s->arena, &fact->type));
            fact->disputed = true;
        } else if (!value->graph->function &&
                   (!type_is_complete(&fact->type) || !fact->type.shape.ranked || is_stored_sparse(it)))
            fact->type =
                completed(analysis, fact->type, binding ? it->type : type_without_shape(s->arena, it->type), uncovered);
    }
}
