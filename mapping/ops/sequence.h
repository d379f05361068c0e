// What is known of the items of a sequence.
#pragma once

#include "onnx/check/infer.h"

// What holds of every item of an input.
static inline Type item_type(const Site *s, size_t index) {
    const Type *type = &input_fact(s, index)->type;
    return type->kind == TYPE_SEQUENCE ? *type->inner : tensor_type(ELEMENT_UNKNOWN, UNKNOWN_SHAPE);
}

// An input's items one by one, or NULL if their count is unknown.
static inline const Contents *known_items(const Site *s, size_t index) {
    const Contents *contents = input_fact(s, index)->contents;
    return contents && contents->items ? contents : NULL;
}

// A sequence whose items are not known one by one carries its length as its only element.
Dim sequence_length(const Site *s, size_t index);
// Whether `after` is the sequence `before` with one more item.
bool has_one_more_item(const Value *after, const Value *before);
// Makes an output a sequence of `count` items of one type.
void set_output_sequence(Site *s, size_t index, Type item, Dim count);
