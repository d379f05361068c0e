#include "onnx/weights/passage.h"

#include "onnx/weights/operands.h"

#define NOTHING ((Passage){0})

// What the infinities and NaN become in each role that computes.
static const struct {
    Hazard of_minus, of_plus, of_nan;
    bool saturates; // An infinity that ends here still pins a result that ought to vary.
} limits[ROLE_COUNT] = {
    [OPAQUE] = {RUIN, RUIN, RUIN},
    [MIXED] = {RUIN, RUIN, RUIN},
    [WEIGHTED] = {RUIN, RUIN, RUIN},
    [VARIANCE] = {RUIN, RUIN, RUIN},
    [OUTPUT_SCALE] = {RUIN, RUIN, RUIN},
    [INPUT_SCALE] = {RUIN, RUIN, RUIN},
    [ADDED] = {MINUS_INFINITY, PLUS_INFINITY, NOT_A_NUMBER},
    [SUBTRACTED] = {PLUS_INFINITY, MINUS_INFINITY, NOT_A_NUMBER},
    [FACTOR] = {UNBOUNDED, UNBOUNDED, NOT_A_NUMBER},
    [DIVISOR] = {NO_HAZARD, NO_HAZARD, NOT_A_NUMBER, true},
    [MODULUS] = {NO_HAZARD, NO_HAZARD, NOT_A_NUMBER},
    [INVERTED] = {NO_HAZARD, NO_HAZARD, NOT_A_NUMBER, true},
    [GREATEST] = {NO_HAZARD, PLUS_INFINITY, NOT_A_NUMBER},
    [LEAST] = {MINUS_INFINITY, NO_HAZARD, NOT_A_NUMBER},
    [MAGNITUDE] = {PLUS_INFINITY, PLUS_INFINITY, NOT_A_NUMBER},
    [ROOTED] = {NOT_A_NUMBER, PLUS_INFINITY, NOT_A_NUMBER},
    [RECTIFIED] = {NO_HAZARD, PLUS_INFINITY, NOT_A_NUMBER, true},
    [SATURATED] = {NO_HAZARD, NO_HAZARD, NOT_A_NUMBER, true},
    [SOFTMAXED] = {NO_HAZARD, RUIN, RUIN},
    [LOG_SOFTMAXED] = {MINUS_INFINITY, RUIN, RUIN},
};

static Passage computed(Hazard hazard, Harm harm) {
    return (Passage){{hazard}, harm};
}

static Passage as(Taint taint, Hazard hazard) {
    taint.hazard = hazard;
    return (Passage){taint, CERTAIN};
}

static bool is_infinity(Hazard hazard) {
    return hazard == PLUS_INFINITY || hazard == MINUS_INFINITY;
}

// No training leaves a tensor like this, so someone put it there.
static bool looks_meant(Taint taint) {
    return is_infinity(taint.hazard) && (taint.layout == MASK || (taint.layout == UNIFORM && taint.is_stored));
}

Taint in_chosen_places(Taint taint) {
    if (taint.layout == UNIFORM)
        taint.layout = taint.hazard == NOT_A_NUMBER ? MISSING : MASK;
    return taint;
}

static Passage cast(const Reading *r, Taint taint) {
    Element to = output_element(&r->site, 0);
    to = to ? to : element_of(r->site.analysis, argument_at(r, 1));
    bool is_integer = element_is_integer(to);
    if (to == ELEMENT_STRING || to == ELEMENT_BOOL)
        return taint.hazard == ZERO && to == ELEMENT_BOOL ? as(taint, ZERO) : NOTHING;
    switch (taint.hazard) {
    case ZERO:
    case NEGATIVE:
        return as(taint, taint.hazard);
    case TINY:
    case FRACTION:
        return as(taint, is_integer || (to == ELEMENT_FLOAT16 && taint.hazard == TINY) ? ZERO : taint.hazard);
    case PLUS_HUGE:
    case MINUS_HUGE:
        if (to == ELEMENT_FLOAT16)
            return as(taint, taint.hazard == PLUS_HUGE ? PLUS_INFINITY : MINUS_INFINITY);
        return !to || to == ELEMENT_BFLOAT16 || element_info(to)->bits >= 32 ? as(taint, taint.hazard) : NOTHING;
    default:
        if (is_integer)
            return computed(RUIN, looks_meant(taint) ? POSSIBLE : CERTAIN);
        // A cast to float8 saturates, unless it is told not to.
        return (Passage){taint, to && element_info(to)->bits <= 8 && taint.hazard != NOT_A_NUMBER ? POSSIBLE : CERTAIN};
    }
}

static Passage fill(const Reading *r, Taint taint) {
    if (taint.hazard < PLUS_HUGE)
        return NOTHING;
    Harm harm = r->role == SELECTED ? harm_of_selecting(r, taint) : POSSIBLE;
    return (Passage){in_chosen_places(taint), harm};
}

static Passage meet_zero(const Reading *r, Taint taint) {
    Harm harm = may_not_run(&r->site) ? POSSIBLE : CERTAIN;
    // A division of integers stops the run, whatever follows it.
    bool traps = element_is_integer(element_of(r->site.analysis, argument_at(r, r->input)));
    // The check itself has told of a divisor that is small enough for it to read.
    if (traps && is_faulty(&r->site) && input_dims(&r->site, r->input, &(Dims){0}))
        return NOTHING;
    switch (r->role) {
    case DIVISOR:
        return computed(traps ? RUIN : UNBOUNDED, harm);
    case MODULUS:
        return computed(traps ? RUIN : NOT_A_NUMBER, harm);
    case INVERTED:
        return (Passage){{PLUS_INFINITY, UNIFORM}, harm};
    case MAGNITUDE:
    case ROOTED:
        return as(taint, ZERO);
    case VARIANCE:
        return attr_float(&r->site, roles_of(&r->site)->epsilon) == 0 ? computed(RUIN, harm) : NOTHING;
    case OUTPUT_SCALE:
        return is_scale_of_pruned(r) ? NOTHING : computed(RUIN, harm);
    case INPUT_SCALE:
        // One channel's scale may have underflowed, and its weights are then next to 0 in any case.
        return is_scale_of_pruned(r) ? NOTHING : computed(RUIN, taint.layout == UNIFORM ? harm : POSSIBLE);
    default:
        return NOTHING;
    }
}

// A stored operand is a threshold, unless it has a stray NaN, and a mask is meant to lose. Any other pins the answer.
static Passage compare(const Reading *r, Taint taint) {
    bool is_threshold = taint.is_stored && (taint.hazard != NOT_A_NUMBER || taint.layout != SCATTERED);
    bool is_masked = taint.hazard == MINUS_INFINITY || (taint.hazard == PLUS_INFINITY && taint.layout != SCATTERED);
    return is_threshold || is_masked || taint.layout == MISSING || tests_finiteness(r) ? NOTHING
                                                                                       : computed(RUIN, POSSIBLE);
}

// A factor of one sign leaves a mask a mask. A single computed one is taken for a temperature.
static Role role_of_factor(const Reading *r, Taint taint) {
    size_t other = r->input ? 0 : 1;
    int sign = sign_of_input(r, other);
    if (sign == UNKNOWN_SIGN)
        sign = taint.layout != UNIFORM && !(taint.is_stored && taint.layout == SCATTERED) &&
               dim_is(shape_elements(fact_of(r->site.analysis, argument_at(r, other))->type.shape), 1);
    return sign > 0 ? ADDED : sign < 0 ? SUBTRACTED : FACTOR;
}

// Whether an infinity that ends in this role leaves a constant where the result ought to vary.
static bool pins_result(Role role, Taint taint) {
    if (role == SOFTMAXED)
        return taint.layout == UNIFORM;
    if (!limits[role].saturates || taint.layout == MASK)
        return false;
    // A stored one may be a gate that is shut or open for good, or the logarithm of 0.
    return !taint.is_stored || role == DIVISOR || role == INVERTED ||
           (taint.hazard == PLUS_INFINITY && taint.layout == SCATTERED);
}

// Missing values may pass from element to element, and into a sum. They are a fault where they spread.
static Passage carry_missing(const Reading *r) {
    bool spreads = r->role == MIXED ? !has_trait(r->site.op, ELEMENTWISE) : limits[r->role].of_nan == RUIN;
    if (r->role == OPAQUE)
        return NOTHING;
    return spreads ? computed(RUIN, POSSIBLE) : (Passage){{NOT_A_NUMBER, MISSING}, POSSIBLE};
}

static Passage compute(const Reading *r, Taint taint) {
    if (taint.layout == MISSING)
        return carry_missing(r);
    Role role = r->role == FACTOR && is_infinity(taint.hazard) ? role_of_factor(r, taint) : r->role;
    Hazard result = taint.hazard == NOT_A_NUMBER     ? limits[role].of_nan
                    : taint.hazard == MINUS_INFINITY ? limits[role].of_minus
                                                     : limits[role].of_plus;
    if (role == OPAQUE)
        return looks_meant(taint) ? NOTHING : computed(RUIN, POSSIBLE);
    if (role == MIXED && has_trait(r->site.op, ELEMENTWISE))
        result = taint.hazard == NOT_A_NUMBER ? NOT_A_NUMBER : UNBOUNDED;
    if (role == MIXED)
        return computed(result, looks_meant(taint) ? POSSIBLE : CERTAIN);
    if (taint.hazard == UNBOUNDED)
        return computed(result == RUIN ? RUIN : UNBOUNDED, result ? CERTAIN : POSSIBLE);
    if (!result)
        return pins_result(role, taint) ? computed(RUIN, POSSIBLE) : NOTHING;
    return (Passage){{result, is_infinity(result) ? taint.layout : SCATTERED}, CERTAIN};
}

Passage pass_through(const Reading *r, Taint taint) {
    if (r->role == IGNORED)
        return NOTHING;
    if (taint.hazard == RUIN)
        return as(taint, RUIN);
    switch (r->role) {
    case KEPT:
        return as(taint, taint.hazard);
    case JOINED:
        taint.layout = taint.layout == UNIFORM && input_count(&r->site) > 1 ? MASK : taint.layout;
        return as(taint, taint.hazard);
    case PICKED:
        return (Passage){taint, harm_of_picking(r, taint)};
    case FILLS:
    case SELECTED:
        return fill(r, taint);
    case CAST:
        return cast(r, taint);
    case COMPARED:
        return compare(r, taint);
    default:
        if (taint.hazard == ZERO)
            return meet_zero(r, taint);
        if (taint.hazard == NEGATIVE && r->role == VARIANCE)
            return computed(RUIN, CERTAIN);
        return is_finite_hazard(taint.hazard) ? NOTHING : compute(r, taint);
    }
}

Harm harm_at_output(Taint taint) {
    if (is_finite_hazard(taint.hazard) || taint.layout == MISSING ||
        (is_infinity(taint.hazard) && taint.layout == MASK))
        return HARMLESS;
    // Scores that leave a model may be masked for a softmax outside it.
    return taint.hazard == MINUS_INFINITY || (taint.is_stored && taint.layout != SCATTERED) ? POSSIBLE : CERTAIN;
}
