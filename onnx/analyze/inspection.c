#include "onnx/analyze/inspection.h"

#include <stdlib.h>

static void add_saturating(int64_t *sum, int64_t more) {
    if (more > 0 && __builtin_add_overflow(*sum, more, sum))
        *sum = INT64_MAX;
}

static void add_weight(Weights *weights, const Tensor *tensor) {
    if (!tensor)
        return;
    add_saturating(&weights->elements, tensor_count(tensor));
    add_saturating(&weights->bytes, tensor_bytes(tensor));
    add_saturating(&weights->external_bytes, tensor_is_external(tensor) ? tensor_bytes(tensor) : 0);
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

static int by_falling_count(const void *first, const void *second) {
    const Tally *a = first, *b = second;
    return a->nodes != b->nodes ? (a->nodes < b->nodes) - (a->nodes > b->nodes) : strcmp(a->name, b->name);
}

static Tallies count_operators(const Model *model) {
    Tallies tallies = {0};
    Table by_name = {0};
    LIST(Tally *) found = {0};
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes) {
            const char *name = qualified_name(model->arena, (*node)->domain, (*node)->op_type);
            Tally **tally = (Tally **)table_slot(model->arena, &by_name, name);
            if (!*tally)
                PUSH(model->arena, found, *tally = COPY_ARRAY(model->arena, Tally, &(Tally){name}, 1));
            (*tally)->nodes++;
        }
    EACH (tally, found)
        PUSH(model->arena, tallies, **tally);
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof(Tally), by_falling_count);
    return tallies;
}

const Inspection *inspect_model(Analysis *analysis) {
    Inspection *inspection = NEW(analysis->arena, Inspection);
    inspection->weights = count_weights(analysis->model);
    inspection->operators = count_operators(analysis->model);
    return inspection;
}
