// Removing what no output needs, from a model that may be unsorted or otherwise at fault.
#pragma once

#include "onnx/rewrite/rewriter.h"

// These take a settled model, and give the count of what they removed. Where a name that is needed has several
// definitions, all stay.

// A node with effects stays too, unless it is in the main graph and `is_cut`.
size_t prune_nodes(Rewriter *r, bool is_cut);
// An input of the main graph goes with its initializer.
size_t prune_initializers(Rewriter *r);
