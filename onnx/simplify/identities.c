// The identities that follow from traits.
#include "onnx/check/twins.h"
#include "onnx/simplify/pattern.h"
#include "onnx/simplify/simplifier.h"

// A copy that only names a graph's output goes if the node before it can write that output itself.
static bool hand_name_back(Simplifier *sim, Node *copy) {
    Value *input = copy->inputs.items[0], *output = copy->outputs.items[0];
    if (!is_graph_output(sim, output) || !input->producer || input->graph != output->graph ||
        is_graph_output(sim, input) || !has_sole_name(&sim->r->names, output))
        return false;
    take_over(sim->r, input, output);
    erase_node(sim->r, copy);
    return true;
}

static bool remove_no_op(Simplifier *sim, Site *s) {
    Node *node = (Node *)s->node;
    if (!has_trait(s->op, VIEW) || output_count(s) != 1 || !has_output(s, 0) || !has_input(s, 0))
        return false;
    bool is_same = input_element(s, 0) == output_element(s, 0) && shape_same(input_shape(s, 0), output_shape(s, 0));
    return (is_copy(node) && hand_name_back(sim, node)) ||
           ((is_copy(node) || is_same) && replace_by_values(sim->replacer, node, node->inputs.items));
}

static bool remove_repeat(Simplifier *sim, Site *s) {
    Node *node = (Node *)s->node;
    if (output_count(s) != 1 || !repeats_producer(node))
        return false;
    const Node *reader_of_result = has_trait(s->op, IDEMPOTENT) ? node : node->inputs.items[0]->producer;
    return replace_by_values(sim->replacer, node, reader_of_result->inputs.items);
}

const GeneralPattern removing_no_ops = {{REMOVE_NO_OPS}, remove_no_op};
const GeneralPattern removing_repeats = {{"remove-repeats", "removes an operator that repeats or undoes itself"},
                                         remove_repeat};
