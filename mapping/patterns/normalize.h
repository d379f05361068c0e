// Fusing normalizations that are spelled out.
#pragma once

#include "onnx/rewrite/builder.h"

#define FUSE_NORM(function)                                                                                            \
    {                                                                                                                  \
        "fuse-layer-norm", "fuses LayerNormalization from opset 17, and RMSNormalization from 23", function,           \
            .must_shrink = true                                                                                        \
    }

// For the Div or Mul that scales by the deviation. The result has a scale of 1 and no bias.
Value *fuse_norm(Builder *b, Site *s);
// For the Mul and the Add after it.
Value *fuse_norm_scale(Builder *b, Site *s);
Value *fuse_norm_bias(Builder *b, Site *s);
