// Whether a target has a node's operator for its types, and the way out if not.
#pragma once

#include "onnx/target/target.h"

// By the profiles whose `falls_back` is as asked, and if that is false, by the release's kernels.
TargetFault operator_fault(Target *target, const Site *s, int64_t opset, bool falls_back);
