// Getting a list of symbolic sizes in the shortest way, whatever nodes compute it now.
#pragma once

#include "onnx/rewrite/builder.h"

Value *rebuild_sizes(Builder *b, Site *s);

#define REBUILD_SIZES                                                                                                  \
    { "rebuild-sizes", "reads a list of sizes from a shape that has them", rebuild_sizes, .must_shrink = true }
