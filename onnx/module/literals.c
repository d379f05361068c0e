// The values that no line computes: stored tensors, and the few numbers that are written where they are read.
#include "onnx/module/plan.h"

// More numbers than these read better as a buffer.
enum { LONGEST_LITERAL = 8 };

bool is_stored(const Plan *plan, const Value *value) {
    // A subgraph's input keeps its initializer only if nothing is passed for it.
    return value->tensor &&
           (value->origin == FROM_INITIALIZER || fact_of(plan->analysis, value)->tensor == value->tensor);
}

static bool is_list_of_sizes(const Plan *plan, const Value *value) {
    const Fact *fact = fact_of(plan->analysis, value);
    const Contents *contents = fact->contents;
    if (!contents || !contents->dims || contents->denominator > 1 || fact->type.kind != TYPE_TENSOR ||
        (fact->type.element != ELEMENT_INT64 && fact->type.element != ELEMENT_INT32) ||
        !shape_is_static(fact->type.shape) || fact->type.shape.rank > 1 || contents->count > MAX_RANK)
        return false;
    for (size_t i = 0; i < contents->count; i++)
        if (!is_computable_size(&plan->context, contents->dims[i], value->producer))
            return false;
    return true;
}

bool is_written_out(const Plan *plan, const Value *value) {
    if (!is_stored(plan, value))
        return value->producer && is_list_of_sizes(plan, value);
    if (value->is_sparse || value->is_tunable || plan_of(plan, value)->weight ||
        plan_of(plan, value)->is_quantized_with)
        return false;
    Element element = value->tensor->element;
    const ElementInfo *info = element_info(element);
    return tensor_count(value->tensor) <= LONGEST_LITERAL && torch_dtype(element) && info->class != CLASS_COMPLEX &&
           (info->class != CLASS_FLOAT || info->bits > 8);
}
