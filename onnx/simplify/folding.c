// Putting constants in the place of the nodes that compute them, where that does not bloat the model.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"
#include "onnx/check/twins.h"
#include "onnx/evaluate/stored.h"
#include "onnx/proto/tensors.h"
#include "onnx/simplify/pattern.h"
#include "onnx/simplify/simplifier.h"

enum {
    // The bytes that a fold may always add, as the node that it removes takes about as many.
    FREE_BYTES = 256,
    // What one fold may add, and all together: so many bytes, and one for each so many of the model's constants.
    BYTES_FOR_ONE = 16 << 10,
    SHARE_FOR_ONE = 100,
    BYTES_FOR_ALL = 30 << 10,
    SHARE_FOR_ALL = 25,
    // The readers of a weight that are looked at, to see whether they divide it.
    MOST_SHARERS = 64,
};

Growth growth_for(const Model *model) {
    int64_t bytes = bulk_of(model).constant_bytes;
    return (Growth){BYTES_FOR_ONE + bytes / SHARE_FOR_ONE, BYTES_FOR_ALL + bytes / SHARE_FOR_ALL};
}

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
        if (!has_sole_name(&r->names, output))
            rename_value(r, output, fresh_name(&r->names, output->name, ""));
        make_result_constant(r, output, tensors[i]);
        *fact_slot(s->analysis, output) = fact;
    }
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

static bool has_constant_inputs(const Site *s) {
    for (size_t i = 0; i < input_count(s); i++)
        if (has_input(s, i) && !constant_tensor(s->analysis, s->node->inputs.items[i]))
            return false;
    return true;
}

// Negative unless all are tensors of a static shape and a sane size.
static int64_t result_bytes(const Site *s) {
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

static bool has_evaluator(const Site *s) {
    return has_trait(s->op, PURE) && !is_copy(s->node) && (s->op->row.fold || has_trait(s->op, VIEW));
}

// Whether all of a weight's readers will be folded, and leave no more than it has: as when they slice it.
static bool is_divided(Analysis *analysis, const Value *weight, int64_t bytes) {
    if (weight->uses > MOST_SHARERS)
        return false;
    uint32_t readers = 0;
    EACH_READER (use, weight) {
        Site reader = site_of(analysis, use->node);
        if (!has_evaluator(&reader) || !has_constant_inputs(&reader) || result_bytes(&reader) < 0)
            return false;
        bytes -= result_bytes(&reader);
        readers++;
    }
    return bytes >= 0 && readers == weight->uses;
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

// A weight that stays would be stored twice, and one in a narrow type is quantized. Neither may add to the model.
static bool is_worth_storing(Simplifier *sim, const Site *s) {
    int64_t bytes = result_bytes(s), added = bytes;
    bool spoils_weight = false;
    Arena scratch = ARENA_ON_STACK(1024);
    Table seen = {0};
    for (size_t i = 0; i < input_count(s); i++) {
        const Value *input = s->node->inputs.items[i];
        const Tensor *tensor = constant_tensor(s->analysis, input);
        if (!tensor || !table_mark(&scratch, &seen, (const void *)&input, sizeof(void *)))
            continue;
        bool goes = is_read_only_by(input, s->node) ||
                    (is_weight(tensor) && is_divided(s->analysis, input, tensor_bytes(tensor)));
        bool widens = element_info(tensor->element)->bits < element_info(output_element(s, 0))->bits &&
                      tensor->element != ELEMENT_BOOL;
        added -= goes ? tensor_bytes(tensor) : 0;
        spoils_weight |= is_weight(tensor) && (widens || !goes);
    }
    arena_free(&scratch);
    return bytes >= 0 && (added <= FREE_BYTES || (!spoils_weight && may_add(sim, added)));
}

// What comes of weights that lay outside the model goes there too.
static bool evaluate(Simplifier *sim, Site *s, const Tensor **results) {
    const Tensor **inputs = NEW_ARRAY(&sim->round.arena, const Tensor *, input_count(s));
    bool is_external = false;
    for (size_t i = 0; i < input_count(s); i++) {
        inputs[i] = constant_tensor(s->analysis, s->node->inputs.items[i]);
        is_external |= inputs[i] && inputs[i]->is_external;
    }
    int64_t dims[MAX_RANK];
    if (has_trait(s->op, VIEW) && output_count(s) == 1) {
        results[0] = reshaped_tensor(document_of(s), inputs[0], static_dims(output_shape(s, 0), dims));
        return tensor_count(results[0]) == tensor_count(inputs[0]);
    }
    if (!fold_stored(s, inputs, results, &sim->elements_left))
        return false;
    for (size_t i = 0; i < output_count(s) && is_external; i++)
        if (results[i] && is_weight(results[i]))
            results[i] = external_tensor(document_of(s), results[i]);
    return true;
}

static bool has_constant_contents(const Fact *fact) {
    const Contents *contents = fact->contents;
    for (size_t i = 0; contents && contents->dims && i < contents->count; i++)
        if (!dim_is_constant(contents->dims[i]))
            return false;
    return contents && contents->count;
}

static bool read_contents(const Site *s, const Tensor **results) {
    for (size_t i = 0; i < output_count(s); i++)
        if (has_output(s, i) && !(results[i] = tensor_of_contents(document_of(s), output_fact(s, i))))
            return false;
    return true;
}

static bool fold_constants(Simplifier *sim, Site *s) {
    if (!has_trait(s->op, PURE) || !given_count(s->node->inputs) || is_copy(s->node) || s->node->regions)
        return false;
    bool is_computable = has_evaluator(s) && has_constant_inputs(s);
    // Its inputs may have become constants only in this round.
    if (is_computable && result_bytes(s) < 0 && infer_new_node(s->analysis, s->node))
        return false;
    bool may_be_known = has_constant_contents(output_fact(s, 0)) || dim_is(shape_elements(output_shape(s, 0)), 0);
    if (!(is_computable || may_be_known) || !is_worth_storing(sim, s))
        return false;
    const Tensor **results = NEW_ARRAY(&sim->round.arena, const Tensor *, output_count(s));
    return ((is_computable && evaluate(sim, s, results)) || read_contents(s, results)) &&
           replace_by_tensors(sim, s, results);
}

const GeneralPattern storing_constants = {{"store-constants", "turns Constant nodes into initializers"},
                                          store_constant};
const GeneralPattern folding_constants = {
    {"fold-constants", "computes what depends on no input's elements or dynamic sizes"}, fold_constants};
