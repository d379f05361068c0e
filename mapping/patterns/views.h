// Simpler forms of the nodes that only lay the same elements out in another shape.
#pragma once

#include "onnx/rewrite/builder.h"

Value *merge_views(Builder *b, Site *s);
Value *fix_reshape_target(Builder *b, Site *s);

#define MERGE_VIEWS                                                                                                    \
    { "merge-reshapes", "merges Reshape, Squeeze, Unsqueeze and Flatten in a row", merge_views, .must_shrink = true }
