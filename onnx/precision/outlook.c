#include "onnx/precision/outlook.h"

#include "onnx/precision/floats.h"

#define LARGEST_HALF 65504.0
#define LEAST_NORMAL_HALF 0x1p-14
// From here on, neighbouring float16 numbers are 2 or more apart.
#define COARSE_HALF 2048.0

// Any weight has some elements near 0, so it counts as tiny only if all are.
Outlook outlook_of_numbers(Magnitudes magnitudes, Provenance provenance) {
    double smallest = magnitude_value(magnitudes.smallest), largest = magnitude_value(magnitudes.largest);
    Reason risk = largest > LARGEST_HALF                            ? FOR_LARGE
                  : largest > 0 && largest < LEAST_NORMAL_HALF      ? FOR_TINY
                  : largest >= COARSE_HALF && provenance != WEIGHTS ? FOR_COARSE
                                                                    : NO_REASON;
    return (Outlook){provenance, risk, .has_tiny_number = smallest > 0 && smallest < LEAST_NORMAL_HALF};
}

bool is_matrix(const Plan *plan, const Value *value) {
    Shape shape = fact_of(plan->analysis, value)->type.shape;
    int long_axes = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        long_axes += !dim_is(shape.dims[axis], 1);
    return long_axes > 1;
}

Provenance stored_provenance(const Plan *plan, const Value *value) {
    Dim count = shape_elements(fact_of(plan->analysis, value)->type.shape);
    return is_matrix(plan, value) || !dim_is_constant(count) || count.value > MAX_CARRIED_ELEMENTS ? WEIGHTS
                                                                                                   : CONSTANTS;
}

static Magnitudes magnitudes_of_tensor(Plan *plan, const Tensor *tensor) {
    Document *document = plan->analysis->model->document;
    if (tensor_count(tensor) <= MAX_CARRIED_ELEMENTS)
        return measure_tensor(document, tensor);
    Magnitudes **slot = (Magnitudes **)table_slot_at(&plan->arena, &plan->measured, tensor);
    if (!*slot) {
        Magnitudes magnitudes = measure_tensor(document, tensor);
        *slot = COPY_ARRAY(&plan->arena, Magnitudes, &magnitudes, 1);
    }
    return **slot;
}

static Magnitudes magnitudes_of_stored(Plan *plan, const Value *value) {
    if (!value->producer)
        return magnitudes_of_tensor(plan, value->is_sparse ? value->sparse->values : value->tensor);
    Magnitudes magnitudes = {0};
    EACH (attribute, value->producer->attributes) {
        if (attribute->type == ATTRIBUTE_TENSOR || attribute->type == ATTRIBUTE_SPARSE_TENSOR)
            return magnitudes_of_tensor(plan, attribute->type == ATTRIBUTE_TENSOR ? attribute->tensor
                                                                                  : attribute->sparse->values);
        if (attribute->type == ATTRIBUTE_FLOAT)
            measure_number(attribute->f, &magnitudes);
        else if (attribute->type == ATTRIBUTE_FLOATS)
            fastest_routines()->measure((const char *)attribute->floats.items, attribute->floats.count, &magnitudes);
    }
    return magnitudes;
}

Outlook outlook_of_stored(Plan *plan, const Value *value) {
    return outlook_of_numbers(magnitudes_of_stored(plan, value), stored_provenance(plan, value));
}

bool known_magnitudes(const Plan *plan, const Value *value, Magnitudes *magnitudes) {
    const Contents *contents = fact_of(plan->analysis, value)->contents;
    if (!contents || contents->count > MAX_CARRIED_ELEMENTS || (!contents->reals && !contents->dims) ||
        fact_of(plan->analysis, value)->type.kind != TYPE_TENSOR)
        return false;
    double denominator = contents->denominator > 1 ? (double)contents->denominator : 1;
    *magnitudes = (Magnitudes){0};
    for (size_t i = 0; i < contents->count; i++) {
        if (!contents->reals && !dim_is_constant(contents->dims[i]))
            return false;
        measure_number(contents->reals ? contents->reals[i] : (double)contents->dims[i].value / denominator,
                       magnitudes);
    }
    return true;
}
