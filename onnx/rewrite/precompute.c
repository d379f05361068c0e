// Computing ahead what follows from constants, for a target that cannot, or that needs an operand to be a constant.
#include "onnx/check/twins.h"
#include "onnx/evaluate/compute.h"
#include "onnx/rewrite/building.h"

// A result that is at most so much larger than the constants that it comes from is always better stored.
enum { FREE_BYTES = 1024 };
// A constant up to this size may be stored once more, for a node that must not share it.
enum { COPIED_BYTES = 16384 };

static const Tensor *tensor_for(Builder *b, const Value *value, int *steps_left);

static const Tensor **outputs_of(Builder *b, Site *s, int *steps_left) {
    if (!has_evaluator(s) || s->node->regions || s->has_open_attribute || is_faulty(s) || result_bytes(s) < 0)
        return NULL;
    const Tensor **inputs = NEW_ARRAY(b->arena, const Tensor *, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        if (has_input(s, i) && !(inputs[i] = tensor_for(b, input_value(s, i), steps_left)))
            return NULL;
    const Tensor **results = NEW_ARRAY(b->arena, const Tensor *, output_count(s));
    return compute_outputs(s, inputs, results, &b->replacer->budget) ? results : NULL;
}

static const Tensor *listed_tensor(Builder *b, const Value *value) {
    const Fact *fact = value_fact(b, value);
    bool is_empty = shape_is_static(fact->type.shape) && dim_is(shape_elements(fact->type.shape), 0);
    return has_constant_contents(fact) || is_empty ? tensor_of_contents(b->site->analysis->model->document, fact)
                                                   : NULL;
}

static const Tensor *tensor_for(Builder *b, const Value *value, int *steps_left) {
    Table *computed = &b->replacer->computed;
    const Tensor *tensor = constant_tensor(b->site->analysis, value);
    tensor = tensor ? tensor : table_get_at(computed, value);
    if (tensor || !value->producer || --*steps_left < 0)
        return tensor;
    Site maker = site_of(b->site->analysis, value->producer);
    if (is_copy(maker.node))
        return tensor_for(b, input_value(&maker, 0), steps_left);
    // A Constant node that holds a number or a list has no tensor of its own.
    tensor = is_stored_constant(value) ? tensor_of_contents(maker.analysis->model->document, value_fact(b, value))
                                       : listed_tensor(b, value);
    const Tensor **outputs = tensor ? NULL : outputs_of(b, &maker, steps_left);
    for (size_t i = 0; outputs && i < output_count(&maker); i++)
        tensor = maker.node->outputs.items[i] == value ? outputs[i] : tensor;
    if (tensor)
        *table_slot_at(b->arena, computed, value) = (void *)tensor;
    return tensor;
}

static Value *stored_for_targets(Builder *b, const Tensor *tensor) {
    Value *constant = tensor ? const_tensor(b, tensor) : NULL;
    return constant && targets_take(b->replacer, constant) ? constant : NULL;
}

Value *as_constants(Builder *b, Site *s) {
    int steps_left = MAX_CONSTANT_STEPS;
    if (!has_trait(s->op, PURE) || is_copy(s->node) || !given_count(s->node->inputs))
        return NULL;
    const Tensor **outputs = outputs_of(b, s, &steps_left);
    for (size_t i = 0; i < output_count(s); i++)
        if (has_output(s, i))
            give(b, i, stored_for_targets(b, outputs ? outputs[i] : listed_tensor(b, s->node->outputs.items[i])));
    return NULL;
}

Value *as_small_constants(Builder *b, Site *s) {
    int64_t allowed = FREE_BYTES;
    for (size_t i = 0; i < input_count(s); i++) {
        const Tensor *tensor = constant_tensor(s->analysis, input_value(s, i));
        allowed += tensor ? tensor_bytes(tensor) : 0;
    }
    return result_bytes(s) <= allowed ? as_constants(b, s) : NULL;
}

Value *computed_constant(Builder *b, Value *value) {
    int steps_left = MAX_CONSTANT_STEPS;
    if (!value || is_stored_constant(value))
        return value;
    const Tensor *tensor = is_known_before_run(b->site->analysis, value) ? tensor_for(b, value, &steps_left) : NULL;
    return tensor ? const_tensor(b, tensor) : NULL;
}

Value *with_own_constants(Builder *b, Site *s) {
    for (size_t i = 0; i < input_count(s); i++) {
        const Value *input = input_value(s, i);
        const Tensor *tensor = input && input->uses ? constant_tensor(s->analysis, input) : NULL;
        if (tensor && !tensor->is_external && tensor_bytes(tensor) <= COPIED_BYTES)
            set_input(b, i, named_constant(b, input->name, tensor));
    }
    return NULL;
}

Value *with_computed_inputs(Builder *b, Site *s) {
    for (size_t i = 0; i < input_count(s); i++) {
        Value *constant = computed_constant(b, input_value(s, i));
        if (constant)
            set_input(b, i, constant);
    }
    return NULL;
}
