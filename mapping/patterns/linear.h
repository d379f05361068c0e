// Fusing matrix products with the nodes around them.
#pragma once

#include "onnx/rewrite/builder.h"

#define FUSE_GEMM(function)                                                                                            \
    {                                                                                                                  \
        "fuse-gemm", "fuses a product of two matrices with Add and Transpose, as Gemm", function,                      \
            .must_shrink = true, .awaits_precision = true                                                              \
    }

// For an Add.
Value *fuse_addend(Builder *b, Site *s);
