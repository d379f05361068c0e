// Fusing a Gelu that is spelled out, however its products and sums are grouped.
#pragma once

#include "onnx/rewrite/builder.h"

// For the last Mul or Div.
Value *fuse_gelu(Builder *b, Site *s);

#define FUSE_GELU                                                                                                      \
    { "fuse-gelu", "fuses Gelu, exact or with tanh, from opset 20", fuse_gelu, .must_shrink = true }
