// Folding a scale and a shift for each channel into the weights of the node before them.
#pragma once

#include "onnx/rewrite/builder.h"

// For a BatchNormalization.
Value *fuse_batch_norm(Builder *b, Site *s);
// For an Add, Sub, Mul or Div with a constant.
Value *fuse_channel_constant(Builder *b, Site *s);

#define FUSE_CHANNEL_CONSTANTS                                                                                         \
    {                                                                                                                  \
        "fuse-channel-constants", "folds a bias or a factor for each channel into Conv, Gemm or BatchNormalization",   \
            fuse_channel_constant, .must_shrink = true                                                                 \
    }
