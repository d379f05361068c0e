#include "onnx/analyze/weights.h"

#include "onnx/analyze/values.h"

static void add_weight(Weights *weights, const Tensor *tensor) {
    if (tensor)
        *weights = (Weights){saturated_sum(weights->elements, tensor_count(tensor)),
                             saturated_sum(weights->bytes, tensor_bytes(tensor)),
                             saturated_sum(weights->external_bytes, tensor->is_external ? tensor_bytes(tensor) : 0)};
}

Weights count_weights(const Model *model) {
    Weights weights = {0};
    EACH (graph, model->graphs) {
        EACH (value, (*graph)->initializers)
            add_weight(&weights, (*value)->is_sparse ? (*value)->sparse->values : (*value)->tensor);
        EACH (node, (*graph)->nodes)
            EACH (attribute, (*node)->attributes)
                add_weight(&weights, attribute->type == ATTRIBUTE_TENSOR ? attribute->tensor : NULL);
    }
    return weights;
}

bool gives_weights(const Node *node) {
    return !node->inputs.count && !node->regions && has_trait(node->op, PURE);
}

bool is_weight(const Value *value) {
    return value->producer ? gives_weights(value->producer) : value->tensor != NULL;
}

int64_t weight_bytes(const Analysis *analysis, const Value *value) {
    if (value->producer)
        return value_bytes(analysis, value);
    const Tensor *tensor = value->is_sparse ? value->sparse->values : value->tensor;
    return tensor && element_info(tensor->element)->bits ? tensor_bytes(tensor) : UNKNOWN_COUNT;
}
