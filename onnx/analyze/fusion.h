// Which nodes could run as one kernel.
#pragma once

#include "onnx/analyze/count.h"
#include "onnx/check/check.h"

// Nodes that one kernel can compute. All but the last are read only within it.
typedef struct {
    const char *kind; // Such as "conv+activation".
    NodeList nodes;
    int64_t saved_bytes; // Memory traffic for the values that stay inside; or UNKNOWN_COUNT.
} Fusion;

typedef LIST(Fusion) Fusions;

Fusions find_fusions(Analysis *analysis);
