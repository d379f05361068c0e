#include "onnx/rewrite/defaults.h"

size_t unlist_initializers(Rewriter *r) {
    size_t count = 0;
    EACH (input, r->model->graph->inputs)
        if ((*input)->tensor && !(*input)->name_is_repeated) {
            make_input_constant(r, *input);
            count++;
        }
    return count;
}

static bool has_inner_default(const Model *model) {
    EACH (graph, model->graphs)
        EACH (input, (*graph)->inputs)
            if ((*graph)->owner && (*input)->tensor)
                return true;
    return false;
}

void unlist_inner_initializers(Rewriter *r) {
    if (!has_inner_default(r->model))
        return;
    const Analysis *analysis = check_rewritten(r, (CheckOptions){.ignore_declared_shapes = true}, NULL);
    EACH (graph, r->model->graphs) {
        // The inputs at the end that still hold their own tensor were passed nothing.
        bool is_passed = false;
        for (size_t i = (*graph)->owner ? (*graph)->inputs.count : 0; i-- > 0;) {
            Value *input = (*graph)->inputs.items[i];
            is_passed |= !input->tensor || input->tensor != fact_of(analysis, input)->tensor;
            (is_passed ? drop_default : make_input_constant)(r, input);
        }
    }
}
