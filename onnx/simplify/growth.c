#include "onnx/simplify/growth.h"

#include "onnx/evaluate/compute.h"
#include "onnx/simplify/pattern.h"

enum {
    // The bytes that a fold may always add, as the node that it removes takes about as many.
    FREE_BYTES = 256,
    // What one fold may add, and all together: so many bytes, and one for each so many of the model's constants.
    BYTES_FOR_ONE = 16 << 10,
    SHARE_FOR_ONE = 100,
    BYTES_FOR_ALL = 30 << 10,
    SHARE_FOR_ALL = 25,
    // A result that is smaller than a weight by this factor is no second copy of it.
    SUMMARY_FACTOR = 4,
    // Elements of a list in 8 bits or fewer, past which it is taken for a quantized weight.
    MOST_UNQUANTIZED = 16,
    // The readers of a weight that are looked at, to see whether they divide it.
    MOST_SHARERS = 64,
};

Growth growth_for(const Model *model) {
    int64_t bytes = bulk_of(model).constant_bytes;
    return (Growth){BYTES_FOR_ONE + bytes / SHARE_FOR_ONE, BYTES_FOR_ALL + bytes / SHARE_FOR_ALL};
}

bool has_constant_inputs(const Site *s) {
    for (size_t i = 0; i < input_count(s); i++)
        if (has_input(s, i) && !constant_tensor(s->analysis, s->node->inputs.items[i]))
            return false;
    return true;
}

// Whether all of a weight's readers will be folded, and leave no more than it has: as when they slice it.
static bool is_divided(const Simplifier *sim, const Value *weight, const Tensor *tensor) {
    if (!is_weight(tensor) || weight->uses > MOST_SHARERS)
        return false;
    int64_t bytes = 0;
    size_t readers = 0, steps = 0;
    EACH_READER (use, weight) {
        Site reader = site_of(sim->r->analysis, use->node);
        int64_t size = has_evaluator(&reader) && has_constant_inputs(&reader) ? result_bytes(&reader) : -1;
        if (size < 0)
            return false;
        bytes += size;
        readers++;
        steps += has_trait(reader.op, STRIDED_VIEW) ? 0 : reading_cost(tensor) + (size_t)size;
    }
    return bytes <= tensor_bytes(tensor) && readers == weight->uses && steps <= sim->budget.steps;
}

static bool is_read_only_by(const Value *value, const Node *node) {
    uint32_t own = 0;
    for (const Use *use = value->readers; use && use->node == node; use = use->next)
        own++;
    return own == value->uses;
}

static bool may_add(Simplifier *sim, int64_t bytes) {
    Growth *growth = &sim->growth;
    if (bytes > growth->most_for_one)
        return false;
    growth->wanted += bytes;
    return growth->is_allowed && sim->r->gained.constant_bytes + bytes <= growth->ceiling;
}

static bool is_dequantized(const Site *s, const Tensor *input) {
    int bits = element_info(input->element)->bits;
    return input->element != ELEMENT_BOOL && bits < element_info(output_element(s, 0))->bits &&
           (is_weight(input) || (bits <= 8 && tensor_count(input) > MOST_UNQUANTIZED));
}

bool is_worth_storing(Simplifier *sim, const Site *s) {
    int64_t bytes = result_bytes(s), added = bytes;
    bool copies_weight = false, dequantizes = false;
    Arena scratch = ARENA_ON_STACK(1024);
    Table seen = {0};
    for (size_t i = 0; i < input_count(s) && bytes >= 0; i++) {
        const Value *input = s->node->inputs.items[i];
        const Tensor *tensor = constant_tensor(s->analysis, input);
        // Nothing is computed from strings, and measuring them takes a pass over all.
        if (!tensor || tensor->element == ELEMENT_STRING ||
            !table_mark(&scratch, &seen, (const void *)&input, sizeof(void *)))
            continue;
        if (is_read_only_by(input, s->node) || is_divided(sim, input, tensor))
            added -= tensor_bytes(tensor);
        else
            copies_weight |= is_weight(tensor) && bytes * SUMMARY_FACTOR > tensor_bytes(tensor);
        dequantizes |= is_dequantized(s, tensor) && has_trait(s->op, ELEMENTWISE);
    }
    arena_free(&scratch);
    return bytes >= 0 && !dequantizes && (added <= FREE_BYTES || (!copies_weight && may_add(sim, added)));
}
