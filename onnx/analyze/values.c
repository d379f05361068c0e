#include "onnx/analyze/values.h"

#include "onnx/base/limits.h"

int64_t value_bytes(const Analysis *analysis, const Value *value) {
    const Type *type = &fact_of(analysis, value)->type;
    Dim bits = dim_times(shape_elements(type->shape), element_info(type->element)->bits);
    bool sized = type->kind == TYPE_TENSOR && element_info(type->element)->bits && shape_is_static(type->shape) &&
                 dim_is_constant(bits);
    return sized && bits.value >= 0 && bits.value / 8 <= MAX_PLANNED_VALUE_BYTES ? (bits.value + 7) / 8 : UNKNOWN_COUNT;
}

bool *values_from_inputs(const Analysis *analysis, bool through_shapes) {
    const Graph *graph = analysis->model->graph;
    bool *derived = NEW_ARRAY(analysis->arena, bool, analysis->model->value_count);
    EACH (input, graph->inputs)
        derived[(*input)->id] = !(*input)->tensor;
    EACH (node, graph->nodes) {
        bool reads = false;
        for (size_t i = 0; i < dependency_count(*node); i++)
            reads |= dependency_at(*node, i) && derived[dependency_at(*node, i)->id];
        EACH (output, (*node)->outputs)
            if (*output)
                derived[(*output)->id] = reads && (through_shapes || !has_trait((*node)->op, READS_ONLY_SHAPE));
    }
    return derived;
}
