// Seeing a faulty node as a valid one, by knowing less of its inputs.
#include "onnx/check/checker.h"

bool is_faulty(const Site *s) {
    return s->node->message && s->analysis->flaws[s->node->id];
}

// Constants keep their facts, as they steer the operator.
static void forget_shapes(Site *s, bool keep_ranks) {
    EACH (input, s->node->inputs) {
        Fact *fact = *input ? fact_slot(s->analysis, *input) : NULL;
        if (fact && fact->type.shape.ranked && !fact->tensor && !fact->contents)
            fact->type.shape = keep_ranks ? shape_of_rank(s->arena, (size_t)fact->type.shape.rank) : UNKNOWN_SHAPE;
    }
}

Loosening loosen_inputs(Site *s) {
    if (!is_faulty(s))
        return (Loosening){0};
    Fact *saved = NEW_ARRAY(s->arena, Fact, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        saved[i] = *input_fact(s, i);
    Loosening loosening = {saved, "it has a fault"};
    for (int attempt = 0;
         attempt < 2 && loosening.fault && s->op && !s->node->regions && s->analysis->flaws[s->node->id] == FLAWED;
         attempt++) {
        forget_shapes(s, attempt == 0);
        loosening.fault = infer_new_node(s->analysis, s->node);
    }
    return loosening;
}

void restore_inputs(Site *s, Loosening loosening) {
    for (size_t i = 0; loosening.saved && i < input_count(s); i++)
        if (s->node->inputs.items[i])
            *fact_slot(s->analysis, s->node->inputs.items[i]) = loosening.saved[i];
}
