// Matching a node with a runtime's kernels, as ONNX Runtime does.
#pragma once

#include "onnx/target/target.h"

typedef struct {
    const Release *release;
    int64_t opset;
    Element from, to; // Asks as if operands of type `from` had type `to`. Leave both out to ask for the real types.
} KernelQuery;

bool has_kernel(Target *target, const Site *s, KernelQuery query);
// Whether the release has the operator for any types.
bool has_any_kernel(Target *target, const Site *s, KernelQuery query);
// A known case in which the release refuses the node, whatever its kernels say; or NULL.
const Kernel *exception_for(Target *target, const Site *s, KernelQuery query);
