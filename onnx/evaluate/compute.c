#include "onnx/evaluate/compute.h"

#include "onnx/check/twins.h"
#include "onnx/proto/tensors.h"

static Document *document_of(const Site *s) {
    return s->analysis->model->document;
}

bool has_evaluator(const Site *s) {
    return has_trait(s->op, PURE) && !is_copy(s->node) && (s->op->row.fold || has_trait(s->op, VIEW));
}

int64_t result_bytes(const Site *s) {
    int64_t total = 0;
    for (size_t i = 0; i < output_count(s); i++) {
        const Type *type = &output_fact(s, i)->type;
        if (!has_output(s, i))
            continue;
        Dim count = shape_is_static(type->shape) ? shape_elements(type->shape) : UNKNOWN_DIM;
        if (type->kind != TYPE_TENSOR || !type->element || !dim_is_constant(count) ||
            count.value > MAX_PLANNED_VALUE_BYTES || total > MAX_PLANNED_VALUE_BYTES)
            return -1;
        total += (count.value * element_info(type->element)->bits + 7) / 8;
    }
    return total;
}

// Runtimes read a short list while they load the graph, and so need it inside the model.
static const Tensor *viewed(const Site *s, const Tensor *source) {
    int64_t sizes[MAX_RANK];
    Ints dims = static_dims(output_shape(s, 0), sizes);
    Bytes raw;
    // Strings are of any length, so no count of elements shows what a second copy of them would add.
    if (!source || element_count(dims) != tensor_count(source) ||
        (source->element == ELEMENT_STRING && s->node->inputs.items[0]->uses > 1))
        return NULL;
    if (source->is_external && !is_weight(source) && tensor_raw(s->arena, document_of(s), source, &raw))
        return new_tensor(document_of(s), source->element, dims, raw);
    return reshaped_tensor(document_of(s), source, dims);
}

static bool compute(Site *s, const Tensor *const *inputs, const Tensor **results, FoldBudget *budget) {
    if (has_trait(s->op, VIEW) && output_count(s) == 1)
        return (results[0] = viewed(s, inputs[0]));
    if (!fold_stored(s, inputs, results, budget))
        return false;
    bool is_external = false;
    for (size_t i = 0; i < input_count(s); i++)
        is_external |= inputs[i] && inputs[i]->is_external;
    for (size_t i = 0; i < output_count(s) && is_external; i++)
        if (results[i] && is_weight(results[i]))
            results[i] = external_tensor(document_of(s), results[i]);
    return true;
}

bool compute_outputs(Site *s, const Tensor *const *inputs, const Tensor **results, FoldBudget *budget) {
    uint64_t bytes = (uint64_t)result_bytes(s);
    if (!spend(budget, &budget->result_bytes, bytes))
        return false;
    bool is_computed = compute(s, inputs, results, budget);
    budget->result_bytes += is_computed ? 0 : bytes;
    return is_computed;
}

// Inference takes n/n for 1, which is good enough for sizes; but as a float it is NaN for an empty input.
bool has_constant_contents(const Fact *fact) {
    return !element_is_float(fact->type.element) && has_fixed_contents(fact) && fact->contents->count;
}
