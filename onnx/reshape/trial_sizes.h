// Whether a model runs at other sizes of a freed axis, or only looks as if it did.
#pragma once

#include "onnx/reshape/follow.h"

typedef struct {
    const Node *node; // NULL if there is none.
    const char *reason;
} Obstacle;

// `inner_nodes` are those of subgraphs that the axis reaches. They may not run, and so leave no requirement.
Obstacle try_other_sizes(Rewriter *r, const Freeing *freeing, NodeList inner_nodes);
