#include "onnx/analyze/inspection.h"

#include <stdlib.h>

// No device has more, and so sums of sizes cannot overflow.
#define LARGEST_PLANNED ((int64_t)1 << 44)

static void add_weight(Weights *weights, const Tensor *tensor) {
    if (tensor)
        *weights = (Weights){
            saturated_sum(weights->elements, tensor_count(tensor)), saturated_sum(weights->bytes, tensor_bytes(tensor)),
            saturated_sum(weights->external_bytes, tensor_is_external(tensor) ? tensor_bytes(tensor) : 0)};
}

Weights count_weights(const Model *model) {
    Weights weights = {0};
    EACH (graph, model->graphs) {
        EACH (value, (*graph)->initializers)
            add_weight(&weights, (*value)->is_sparse ? sparse_values((*value)->sparse) : (*value)->tensor);
        EACH (node, (*graph)->nodes)
            EACH (attribute, (*node)->attributes)
                add_weight(&weights, attribute->type == ATTRIBUTE_TENSOR ? attribute->tensor : NULL);
    }
    return weights;
}

void tally(Tallier *tallier, const char *name, int64_t macs) {
    Tally **slot = (Tally **)table_slot(tallier->arena, &tallier->by_name, name);
    if (!*slot)
        PUSH(tallier->arena, tallier->found, *slot = COPY_ARRAY(tallier->arena, Tally, &(Tally){name}, 1));
    (*slot)->nodes++;
    (*slot)->macs = saturated_sum((*slot)->macs, macs);
}

static int by_falling_weight(const void *first, const void *second) {
    const Tally *a = first, *b = second;
    if (a->macs != b->macs)
        return a->macs < b->macs ? 1 : -1;
    return a->nodes == b->nodes ? strcmp(a->name, b->name) : a->nodes < b->nodes ? 1 : -1;
}

Tallies sorted_tallies(const Tallier *tallier) {
    Tallies tallies = {0};
    EACH (found, tallier->found)
        PUSH(tallier->arena, tallies, **found);
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof(Tally), by_falling_weight);
    return tallies;
}

int64_t value_bytes(const Analysis *analysis, const Value *value) {
    const Type *type = &fact_of(analysis, value)->type;
    Dim bits = dim_times(shape_elements(type->shape), element_info(type->element)->bits);
    bool sized = type->kind == TYPE_TENSOR && element_info(type->element)->bits && shape_is_static(type->shape) &&
                 dim_is_constant(bits);
    return sized && bits.value >= 0 && bits.value / 8 <= LARGEST_PLANNED ? (bits.value + 7) / 8 : UNKNOWN_COUNT;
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

const Inspection *inspect_model(Analysis *analysis) {
    Inspection *inspection = NEW(analysis->arena, Inspection);
    Tallier operators = {analysis->arena};
    EACH (graph, analysis->model->graphs)
        EACH (node, (*graph)->nodes)
            tally(&operators, qualified_name(analysis->arena, (*node)->domain, (*node)->op_type), 0);
    *inspection = (Inspection){count_weights(analysis->model), sorted_tallies(&operators), unbound_symbols(analysis)};
    if (analysis->is_sound) {
        inspection->cost = count_cost(analysis);
        inspection->memory = inspection->unbound.count ? NULL : plan_memory(analysis);
        inspection->fusions = find_fusions(analysis);
    }
    return inspection;
}
