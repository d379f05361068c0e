#include "onnx/check/evident.h"

#include "onnx/base/limits.h"
#include "onnx/check/constants.h"

static bool is_declared_as_inferred(const Analysis *analysis, const Value *value) {
    for (const Declaration *it = value->declarations; it; it = it->next)
        if (shape_same(it->type.shape, fact_of(analysis, value)->type.shape))
            return true;
    return false;
}

// Only the elements of such an operand can decide a shape.
static bool may_hold_sizes(const Analysis *analysis, const Value *value) {
    return element_is_integer(element_of(analysis, value)) || fact_of(analysis, value)->type.shape.rank <= 1;
}

static bool is_evident(const Analysis *analysis, const Value *value, int *steps_left) {
    const Node *node = value->producer;
    if (is_stored_constant(value) || is_declared_as_inferred(analysis, value))
        return true;
    if (!node || !node->op || node->regions || !same_text(node->domain, ONNX_DOMAIN) || --*steps_left < 0)
        return false;
    bool reads_sizes = !has_trait(node->op, SAME_SHAPE | FIRST_SHAPE | BROADCASTS | READS_ONLY_SHAPE);
    EACH (input, node->inputs) {
        if (!*input || is_stored_constant(*input))
            continue;
        if ((reads_sizes && may_hold_sizes(analysis, *input)) || !is_evident(analysis, *input, steps_left))
            return false;
    }
    return true;
}

bool has_evident_shape(const Analysis *analysis, const Value *value) {
    int steps_left = MAX_CONSTANT_STEPS;
    return is_evident(analysis, value, &steps_left);
}

static bool is_larger(Shape real, Shape declared) {
    bool is_longer = false;
    for (int axis = 0; axis < real.rank && real.rank == declared.rank; axis++) {
        Dim size = real.dims[axis], stated = declared.dims[axis];
        if (dim_same(size, stated))
            continue;
        // A number that inference finds replaces a declared name.
        if (dim_is_constant(size) || dim_is_constant(stated) ||
            !dim_proves(dim_unless_empty(size), GREATER, dim_unless_empty(stated)))
            return false;
        is_longer = true;
    }
    return is_longer;
}

// Its result may lie in the buffer of its first operand.
static bool may_share_buffer(const Node *node) {
    return has_trait(node->op, SAME_SHAPE | FIRST_SHAPE | VIEW);
}

// What only an earlier node on the way here reads is free by now, in whichever order the nodes run.
static bool follows_freed_value(const Analysis *analysis, const Node *node, const Type *wanted, int *steps_left) {
    EACH (input, node->inputs) {
        const Node *earlier = *input ? (*input)->producer : NULL;
        if (!earlier || earlier->graph != node->graph || --*steps_left < 0)
            continue;
        EACH (freed, earlier->inputs)
            if (*freed && (*freed)->producer && (*freed)->graph == node->graph && (*freed)->uses == 1 &&
                !may_share_buffer(earlier) && !has_trait((*freed)->producer->op, VIEW) &&
                type_same(&fact_of(analysis, *freed)->type, wanted) && has_evident_shape(analysis, *freed))
                return true;
        if (follows_freed_value(analysis, earlier, wanted, steps_left))
            return true;
    }
    return false;
}

bool outgrows_freed_value(const Analysis *analysis, const Value *value) {
    const Declaration *declared = value->declarations;
    int steps_left = MAX_CONSTANT_STEPS;
    return declared && value->producer && !may_share_buffer(value->producer) &&
           is_larger(fact_of(analysis, value)->type.shape, declared->type.shape) &&
           follows_freed_value(analysis, value->producer, &declared->type, &steps_left) &&
           !is_output_of(value->graph, value);
}
