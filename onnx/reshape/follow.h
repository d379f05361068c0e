// Freeing a fixed size of a model's inputs: following its axis through the nodes, and rebuilding those that hold it.
#pragma once

#include "onnx/rewrite/rewriter.h"

typedef struct {
    Value *input;
    size_t axis;
} InputAxis;

// Axes that have one size, and are to have one again.
typedef struct {
    LIST(InputAxis) axes;
    int64_t old_size;
    const char *symbol; // The model has none of this name.
} Freeing;

typedef struct {
    NodeList rebuilt;    // As they were.
    const char *reason;  // Why the axes cannot be freed, or NULL. Then the model is as it was.
    const Node *blocker; // The node that this speaks of, if any.
} Freed;

// For a sound model without functions, whose analysis ignored the declared shapes. That is out of date afterwards.
Freed free_axes(Rewriter *r, const Freeing *freeing);
