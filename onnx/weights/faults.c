#include "onnx/weights/faults.h"

#include "onnx/proto/metadata.h"

#include <inttypes.h>

typedef struct {
    const char *verb; // What the node does with the weight.
    const char *one, *many;
    const char *help, *doubt; // For an error, and for a warning.
} Words;

static Words words_for(const WeightFault *fault) {
    bool is_rounded = fault->hazards != HAZARD_BIT(ZERO);
    const char *zero = is_rounded ? "a number that a cast makes 0" : "0";
    const char *zeros = is_rounded ? "numbers that are 0 after a cast" : "zeros";
    switch (fault->rule) {
    case RULE_WEIGHT_NAN:
        return (Words){"reads", "NaN", "NaNs",
                       "if the checkpoint has the NaN too, training diverged, so export an earlier one; if not, repeat "
                       "the export or conversion that wrote this file",
                       "unless the model is meant to give or skip this NaN, export it from a checkpoint without one"};
    case RULE_WEIGHT_INFINITY:
        return (Words){"reads", fault->hazards == HAZARD_BIT(MINUS_INFINITY) ? "minus infinity" : "infinity",
                       "infinities",
                       "if a conversion overflowed, keep this weight in float; if it is a mask, add it or select it "
                       "with Where, since 0 times infinity is NaN",
                       "unless it is a mask or a bound, export the model again with finite numbers"};
    case RULE_WEIGHT_OVERFLOW:
        return (Words){"makes float16 of", "a number beyond its range", "numbers beyond its range",
                       "clamp the weight to between -65504 and 65504, or compute this part in float",
                       "unless it is a mask or a bound, clamp the weight to between -65504 and 65504"};
    case RULE_WEIGHT_ZERO_DIVISOR:
        return (Words){"divides by", zero, zeros,
                       is_rounded
                           ? "divide in a type that can hold the divisor, or raise the divisor"
                           : "give the divisor a value other than 0; if it was an epsilon, a conversion may have "
                             "rounded it away",
                       "unless the quotient is discarded there, give the divisor a value other than 0"};
    case RULE_WEIGHT_ZERO_SCALE:
        return (Words){fault->fate.role == OUTPUT_SCALE ? "quantizes with the scale" : "dequantizes with the scale",
                       zero, zeros,
                       "calibrate again with data that reaches this tensor, or give an empty range a scale of 1",
                       "all that it scales becomes 0; unless that is meant, quantize again, with scales in float"};
    default:
        return (Words){"takes the root of the variance", "a negative number", "negative numbers",
                       "a variance is never negative: see whether the inputs are in the right order, or compute the "
                       "statistics again",
                       "a variance is never negative: compute the statistics again"};
    }
}

static const char *name_of(const Store *store) {
    return store->value ? store->value->name : store->attribute;
}

static const char *index_text(Arena *arena, const Store *store, uint64_t position) {
    int64_t index[MAX_RANK];
    position /= element_parts(store->element);
    for (size_t axis = store->dims.count; axis-- > 0; position /= (uint64_t)store->dims.items[axis])
        index[axis] = (int64_t)(position % (uint64_t)store->dims.items[axis]);
    return ints_text(arena, (Ints){index, store->dims.count});
}

static const char *contents_text(Arena *arena, const WeightFault *fault, Words words) {
    const char *first = index_text(arena, fault->store, fault->sighting.first);
    if (fault->sighting.count > 1)
        return text(arena, "holds %s%s %s, the first at %s", fault->is_everywhere ? "nothing but " : "",
                    grouped(arena, (int64_t)fault->sighting.count), words.many, first);
    return fault->is_everywhere ? text(arena, "is %s", words.one)
                                : text(arena, "has 1 element that is %s, at %s", words.one, first);
}

static const Node *node_at_fault(const WeightFault *fault) {
    return !fault->store->value ? fault->store->node : fault->fate.trigger ? fault->fate.trigger : fault->fate.reader;
}

static Location location_of(Arena *arena, const Store *store, const Node *node) {
    Location location = node ? node_location(arena, node) : (Location){graph_path(arena, store->value->graph)};
    location.value = store->value ? store->value->name : NULL;
    return location;
}

static Finding finding_of(Arena *arena, const WeightFault *fault) {
    const Store *store = fault->store;
    const Node *node = node_at_fault(fault);
    Words words = words_for(fault);
    Type type = tensor_type(store->element, shape_of_ints(arena, store->dims));
    bool is_certain = fault->fate.harm == CERTAIN;
    Buffer message = {.arena = arena};
    if (node)
        append(&message, "%s %s ", node->op_type, words.verb);
    else
        append_string(&message, "the model returns ");
    append(&message, "%s'%.300s' (%s), which %s", store->value ? "" : "its attribute ", name_of(store),
           type_text(arena, &type), contents_text(arena, fault, words));
    if (node)
        append(&message, "; that %s the output '%.300s'", is_certain ? "spoils" : "may spoil",
               fault->fate.output->name);
    return (Finding){fault->rule, !is_certain, buffer_text(&message), is_certain ? words.help : words.doubt,
                     location_of(arena, store, node)};
}

void tell_weight_faults(Arena *arena, WeightFaults faults, Findings *findings) {
    EACH (fault, faults)
        if (!findings_absorb(findings, fault->rule, fault->fate.harm != CERTAIN))
            findings_add(findings, finding_of(arena, fault));
}

void tell_unreadable(Arena *arena, const Store *store, int error, Findings *findings) {
    findings_add(findings, (Finding){.rule = RULE_FILE_ACCESS,
                                     .message = text(arena, "cannot read the elements of '%.300s': %s", name_of(store),
                                                     strerror(error)),
                                     .location = location_of(arena, store, store->node)});
}
