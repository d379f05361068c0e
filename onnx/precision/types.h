// The element types of values, whatever holds them.
#pragma once

#include "onnx/check/check.h"

static inline bool is_castable(const Analysis *analysis, const Value *value) {
    return fact_of(analysis, value)->type.kind == TYPE_TENSOR;
}

// The type with another element in its innermost tensor.
static inline Type with_element(Arena *arena, Type type, Element element) {
    if (type.inner)
        type.inner = container_type(arena, type.kind, with_element(arena, *type.inner, element)).inner;
    else
        type.element = element;
    return type;
}
