// Taking initializers out of the inputs, where IR version 3 lists them all.
#pragma once

#include "onnx/rewrite/rewriter.h"

// Those of the main graph. Gives their count.
size_t unlist_initializers(Rewriter *r);
// Those of subgraphs, which follow the inputs that the node passes. From IR version 4 on, that is forbidden.
void unlist_inner_initializers(Rewriter *r);
