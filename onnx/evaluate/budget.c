#include "onnx/evaluate/budget.h"

#include "onnx/proto/external.h"
#include "onnx/proto/tensors.h"

// Pairs of axes, and operands of an elementwise node, that take about as long as one plain element.
enum { AXIS_PAIRS_IN_A_STEP = 32, OPERANDS_IN_A_STEP = 4 };

FoldBudget fold_budget(const Document *document) {
    uint64_t earned = (document->file.length + data_file_bytes(document)) * MAX_FOLDING_PER_BYTE;
    uint64_t steps = MAX_GRANTED_STEPS + earned;
    return (FoldBudget){steps < MAX_FOLDED_ELEMENTS ? steps : MAX_FOLDED_ELEMENTS, MAX_FOLDED_BYTES,
                        MAX_GRANTED_BYTES + earned};
}

bool spend(FoldBudget *budget, uint64_t *left, uint64_t amount) {
    bool suffices = amount <= *left;
    *left -= suffices ? amount : 0;
    budget->fell_short |= !suffices;
    return suffices;
}

// Finding an element takes a stride for each axis, and a stride takes a product for each.
uint64_t element_cost(const Site *s) {
    int rank = output_shape(s, 0).rank;
    for (size_t i = 0; i < input_count(s); i++)
        rank = input_shape(s, i).rank > rank ? input_shape(s, i).rank : rank;
    uint64_t operands = has_trait(s->op, ELEMENTWISE) ? input_count(s) : 1;
    return (1 + (uint64_t)(rank * rank) / AXIS_PAIRS_IN_A_STEP) * (1 + operands / OPERANDS_IN_A_STEP);
}

uint64_t reading_cost(const Tensor *tensor) {
    bool is_narrowed = !is_stored_raw(tensor) && element_info(tensor->element)->bits < 32;
    return tensor->is_external || tensor->recipe || is_narrowed ? (uint64_t)tensor_count(tensor) : 0;
}
