#include "onnx/check/twins.h"
#include "onnx/precision/numerics.h"
#include "onnx/verify/trace.h"

static bool is_label(Element element) {
    return element == ELEMENT_BOOL || (element_is_integer(element) && element_info(element)->bits > 16);
}

bool is_choice(Analysis *analysis, const Node *node) {
    bool reads_floats = false, gives_labels = false;
    for (size_t i = 0; i < dependency_count(node); i++)
        reads_floats |= element_is_float(element_of(analysis, dependency_at(node, i)));
    EACH (output, node->outputs) {
        const Fact *fact = fact_of(analysis, *output);
        gives_labels |= fact->type.kind == TYPE_TENSOR && is_label(fact->type.element) && !fact->contents;
    }
    return node->op && !has_trait(node->op, READS_ONLY_SHAPE) && reads_floats && gives_labels;
}

bool are_same_choice(const Analysis *before, const Node *first, const Analysis *after, const Node *second) {
    if (!first->op || first->op->signature != second->op->signature ||
        dependency_count(first) != dependency_count(second))
        return false;
    Arena scratch = {0};
    Buffer keys[] = {{.arena = &scratch}, {.arena = &scratch}};
    bool is_same = append_attributes_key(&keys[0], before->model->document, first) &&
                   append_attributes_key(&keys[1], after->model->document, second) &&
                   same_bytes((Bytes){keys[0].length, keys[0].data}, (Bytes){keys[1].length, keys[1].data});
    arena_free(&scratch);
    return is_same;
}
