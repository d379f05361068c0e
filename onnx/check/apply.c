// Applying an operator to one node, within a check or outside one.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"
#include "onnx/check/steps.h"
#include "onnx/evaluate/carried.h"

static void carry_contents(Site *s) {
    if (has_trait(s->op, VIEW) && has_output(s, 0) && input_element(s, 0) == output_element(s, 0)) {
        Fact *result = fact_slot(s->analysis, s->node->outputs.items[0]);
        result->contents = input_fact(s, 0)->contents;
        result->tensor = input_fact(s, 0)->tensor;
    } else
        fold_carried(s);
}

void apply_operator(Site *s) {
    check_signature(s);
    if (s->failed || s->has_open_attribute)
        return;
    check_traits(s);
    if (!s->failed && s->op->row.infer)
        s->op->row.infer(s);
    if (!s->failed)
        check_output_types(s);
    if (!s->failed)
        carry_contents(s);
}

const char *infer_new_node(Analysis *analysis, const Node *node) {
    Site site = site_of(analysis, node);
    if (!node->regions)
        apply_operator(&site);
    return site.failure;
}

const char *node_fault(Analysis *analysis, const Node *node, bool with_rule) {
    Site site = site_of(analysis, node), *s = &site;
    Fact few[4];
    size_t count = output_count(s);
    Fact *known = count <= COUNT(few) ? few : NEW_ARRAY(s->arena, Fact, count);
    for (size_t i = 0; i < count; i++)
        known[i] = *output_fact(s, i);
    if (with_rule && !node->regions)
        apply_operator(s);
    else
        check_signature(s);
    for (size_t i = 0; i < count; i++)
        set_output_fact(s, i, known[i]);
    check_output_types(s);
    return site.failure;
}
