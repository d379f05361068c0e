// Putting constants in the place of the nodes that compute them, where that does not bloat the model.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"
#include "onnx/check/twins.h"
#include "onnx/evaluate/compute.h"
#include "onnx/proto/tensors.h"
#include "onnx/simplify/growth.h"
#include "onnx/simplify/pattern.h"

static Document *document_of(const Site *s) {
    return s->analysis->model->document;
}

// A graph's output gets a copy, as not every runtime takes an initializer for one.
static bool replace_by_tensors(Simplifier *sim, Site *s, const Tensor *const *tensors) {
    Rewriter *r = sim->r;
    Node *node = (Node *)s->node;
    Value **stand_ins = NEW_ARRAY(&sim->round.arena, Value *, output_count(s));
    bool has_stand_in = false;
    for (size_t i = 0; i < output_count(s); i++)
        has_stand_in |= has_output(s, i) && is_graph_output(sim, node->outputs.items[i]);
    for (size_t i = 0; i < output_count(s); i++) {
        Value *output = node->outputs.items[i];
        if (!output)
            continue;
        Fact fact = {tensor_type_of(r->arena, tensors[i]), .tensor = tensors[i]};
        if (has_stand_in) {
            stand_ins[i] = new_value(r, fresh_name(&r->names, output->name, ""), fact);
            add_initializer(r, node->graph, stand_ins[i], tensors[i]);
            continue;
        }
        give_sole_name(r, output);
        make_result_constant(r, output, tensors[i]);
        *fact_slot(s->analysis, output) = fact;
    }
    for (size_t i = 0; i < output_count(s); i++)
        if (has_output(s, i) && !targets_take(sim->replacer, has_stand_in ? stand_ins[i] : node->outputs.items[i]))
            return false;
    if (has_stand_in)
        return replace_by_values(sim->replacer, node, stand_ins);
    erase_node(r, node);
    return true;
}

static bool store_constant(Simplifier *sim, Site *s) {
    const Value *output = value_at(s->node->outputs, 0);
    if (!has_trait(s->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) || output_count(s) != 1 || !output ||
        is_function_body(s->node->graph) || is_graph_output(sim, output))
        return false;
    const Fact *fact = output_fact(s, 0);
    const Tensor *tensor = fact->tensor ? fact->tensor : tensor_of_contents(document_of(s), fact);
    return tensor && replace_by_tensors(sim, s, &tensor);
}

static bool evaluate(Simplifier *sim, Site *s, const Tensor **results) {
    const Tensor **inputs = NEW_ARRAY(&sim->round.arena, const Tensor *, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        inputs[i] = constant_tensor(s->analysis, s->node->inputs.items[i]);
    return compute_outputs(s, inputs, results, &sim->budget);
}

static bool read_contents(const Site *s, const Tensor **results) {
    for (size_t i = 0; i < output_count(s); i++)
        if (has_output(s, i) && !(results[i] = tensor_of_contents(document_of(s), output_fact(s, i))))
            return false;
    return true;
}

static bool has_empty_axis(Shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (dim_is(shape.dims[axis], 0))
            return true;
    return false;
}

static bool fold_constants(Simplifier *sim, Site *s) {
    if (!has_trait(s->op, PURE) || !given_count(s->node->inputs) || is_copy(s->node) || s->node->regions)
        return false;
    // Scales that were measured tell a runtime how to quantize, so the node that applies them stays.
    bool is_computable = has_evaluator(s) && !s->op->row.statistics && has_constant_inputs(s);
    // Its inputs may have become constants only in this round.
    if (is_computable && result_bytes(s) < 0 && infer_new_node(s->analysis, s->node))
        return false;
    bool may_be_known = has_constant_contents(output_fact(s, 0)) || has_empty_axis(output_shape(s, 0));
    if (!(is_computable || may_be_known) || !is_worth_storing(sim, s))
        return false;
    const Tensor **results = NEW_ARRAY(&sim->round.arena, const Tensor *, output_count(s));
    return ((is_computable && evaluate(sim, s, results)) || (may_be_known && read_contents(s, results))) &&
           replace_by_tensors(sim, s, results);
}

const GeneralPattern storing_constants = {{"store-constants", "turns Constant nodes into initializers"},
                                          store_constant};
const GeneralPattern folding_constants = {
    {"fold-constants", "computes what depends on no input's elements or dynamic sizes"}, fold_constants};

bool may_compute(const Builder *b, size_t elements) {
    FoldBudget *budget = &b->replacer->simplifier->budget;
    return spend(budget, &budget->steps, elements);
}
