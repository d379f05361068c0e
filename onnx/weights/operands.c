#include "onnx/weights/operands.h"

#include "onnx/check/constants.h"
#include "onnx/weights/pruned.h"

#include <math.h>

const Value *argument_at(const Reading *r, size_t input) {
    const Value *value = value_at(r->site.node->inputs, input);
    for (const Frame *frame = r->frame; frame && value && value->origin == FROM_INPUT; frame = frame->outer) {
        ValueList formals = frame->call->callee->body->inputs;
        size_t position = 0;
        while (position < formals.count && formals.items[position] != value)
            position++;
        if (position == formals.count)
            break;
        value = value_at(frame->call->inputs, position);
    }
    return value;
}

// The elements of a small value, if all are known.
static bool reals_of(const Reading *r, const Value *value, Reals *reals) {
    Node reader = {.inputs = {(Value *const *)&value, 1}};
    Site s = {.arena = r->site.arena, .analysis = r->site.analysis, .node = &reader};
    return value && input_reals(&s, 0, reals);
}

static Shape shape_of_value(const Reading *r, const Value *value) {
    return fact_of(r->site.analysis, value)->type.shape;
}

int sign_of_input(const Reading *r, size_t input) {
    Reals reals;
    if (!reals_of(r, argument_at(r, input), &reals))
        return UNKNOWN_SIGN;
    size_t above = 0, below = 0;
    EACH (real, reals) {
        above += *real > 0;
        below += *real < 0;
    }
    return above == reals.count ? 1 : below == reals.count ? -1 : 0;
}

static bool is_instance(double number, Hazard hazard) {
    double half = decode_float(ELEMENT_FLOAT16, encode_float(ELEMENT_FLOAT16, number));
    switch (hazard) {
    case ZERO:
        return number == 0;
    case TINY:
        return number != 0 && half == 0;
    case FRACTION:
        return half != 0 && fabs(number) < 1;
    case NEGATIVE:
        return number < 0;
    case PLUS_HUGE:
    case PLUS_INFINITY:
        return half == INFINITY;
    case MINUS_HUGE:
    case MINUS_INFINITY:
        return half == -INFINITY;
    default:
        return !isfinite(number);
    }
}

static bool picks_by_data(const Reading *r) {
    for (size_t i = 0; i < input_count(&r->site); i++)
        if (i != r->input && has_input(&r->site, i) &&
            !is_known_before_run(r->site.analysis, r->site.node->inputs.items[i]))
            return true;
    return false;
}

Harm harm_of_picking(const Reading *r, Taint taint) {
    const Node *node = r->site.node;
    Reals picked;
    if (r->is_probe || taint.layout == UNIFORM)
        return CERTAIN;
    if (taint.is_stored && node->outputs.count == 1 && reals_of(r, node->outputs.items[0], &picked)) {
        EACH (number, picked)
            if (is_instance(*number, taint.hazard))
                return CERTAIN;
        return HARMLESS;
    }
    // Many tables start with a 0 that nothing divides by.
    if (taint.hazard < PLUS_HUGE)
        return taint.layout == SCATTERED && picks_by_data(r) ? POSSIBLE : HARMLESS;
    return node->outputs.count > 1 || picks_by_data(r) ? CERTAIN : POSSIBLE;
}

static bool follows_from(const Value *value, const Value *origin, int *steps_left) {
    if (value == origin)
        return true;
    if (!value->producer || has_trait(value->producer->op, READS_ONLY_SHAPE) || --*steps_left < 0)
        return false;
    // Only a test of elements counts, so the search stays near and does not cross a layer.
    if (!has_trait(value->producer->op, ELEMENTWISE | VIEW | STRIDED_VIEW))
        return false;
    EACH (input, value->producer->inputs)
        if (*input && follows_from(*input, origin, steps_left))
            return true;
    return false;
}

static bool tests(const Value *condition, const Value *tested) {
    int steps_left = MAX_CONSTANT_STEPS;
    return tested && follows_from(condition, tested, &steps_left);
}

// What a quotient was divided by, or NULL.
static const Value *divisor_of(const Reading *r, const Value *quotient) {
    if (!quotient->producer)
        return NULL;
    Site maker = site_of(r->site.analysis, quotient->producer);
    for (size_t i = 0; i < input_count(&maker) && i < 2; i++) {
        Role role = role_of(&maker, i);
        if (role == DIVISOR || role == MODULUS || role == INVERTED)
            return maker.node->inputs.items[i];
    }
    return NULL;
}

Harm harm_of_selecting(const Reading *r, Taint taint) {
    const Value *condition = value_at(r->site.node->inputs, 0), *own = r->site.node->inputs.items[r->input];
    if (r->is_probe || !condition)
        return POSSIBLE;
    const Value *divisor = taint.is_stored ? NULL : divisor_of(r, own), *cause = divisor ? divisor : own;
    Reals flags, numbers;
    if (taint.layout != UNIFORM && reals_of(r, condition, &flags) && reals_of(r, cause, &numbers) &&
        (flags.count == 1 ||
         (flags.count == numbers.count && shape_same(shape_of_value(r, condition), shape_of_value(r, cause))))) {
        bool has_cause = false;
        for (size_t i = 0; i < numbers.count; i++)
            if (is_instance(numbers.items[i], divisor ? ZERO : taint.hazard)) {
                if ((flags.items[i % flags.count] != 0) == (r->input == 1))
                    return CERTAIN;
                has_cause = true;
            }
        if (has_cause)
            return HARMLESS;
    }
    if (tests(condition, own) || tests(condition, divisor))
        return HARMLESS;
    // An exporter has folded the test.
    bool is_folded = !taint.is_stored && is_known_before_run(r->site.analysis, condition);
    return is_folded && (divisor || taint.hazard == UNBOUNDED) ? HARMLESS : POSSIBLE;
}

bool tests_finiteness(const Reading *r) {
    enum { LARGEST_HALF = 65504 };
    const Node *node = r->site.node;
    Reals other;
    if (node->inputs.count != 2)
        return false;
    return node->inputs.items[0] == node->inputs.items[1] ||
           (reals_of(r, argument_at(r, 1 - r->input), &other) && other.count == 1 &&
            !(fabs(other.items[0]) < LARGEST_HALF));
}

static const Tensor *tensor_named(const Reading *r, const char *formal) {
    const Value *value = formal ? argument_at(r, input_named(&r->site, formal)) : NULL;
    if (!value || value->is_sparse)
        return NULL;
    return value->tensor ? value->tensor : fact_of(r->site.analysis, value)->tensor;
}

// Then whatever is lost was lost there.
static bool was_quantized_by(const Reading *r, const Scale *scale) {
    const Value *data = scale->data ? value_at(r->site.node->inputs, input_named(&r->site, scale->data)) : NULL;
    if (!data || !data->producer)
        return false;
    Site maker = site_of(r->site.analysis, data->producer);
    for (size_t i = 0; i < input_count(&maker); i++)
        if (maker.node->inputs.items[i] == r->site.node->inputs.items[r->input] && role_of(&maker, i) == OUTPUT_SCALE)
            return true;
    return false;
}

bool is_scale_of_pruned(const Reading *r) {
    const Scale *scale = scale_at(&r->site, r->input);
    if (!scale || r->is_probe)
        return false;
    return (r->role == INPUT_SCALE && was_quantized_by(r, scale)) ||
           scales_only_pruned(&r->site, scale, tensor_named(r, scale->name), tensor_named(r, scale->data),
                              tensor_named(r, scale->zero_point), r->pruned);
}

bool may_not_run(const Site *s) {
    for (const Node *owner = s->node->graph->owner; owner; owner = owner->graph->owner)
        if (has_trait(owner->op, NO_REGION_ARGUMENTS) &&
            !has_fixed_contents(fact_of(s->analysis, value_at(owner->inputs, 0))))
            return true;
    return false;
}
