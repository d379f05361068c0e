// The places where a model keeps numbers.
#pragma once

#include "onnx/check/check.h"

typedef struct {
    const Value *value;    // It has these numbers. NULL if they are weights of `node`.
    const Node *node;      // NULL for an initializer.
    const char *attribute; // Of `node`.
    Element element;
    Ints dims;
    // One of these has the elements.
    const Tensor *tensor;
    const SparseTensor *sparse;
    const void *listed;
} Store;

typedef LIST(Store) Stores;

// Those that something reads, and whose payloads are sound. `called` is by function id.
Stores list_stores(Arena *arena, Analysis *analysis, const bool *called, const NodeList *callers);
