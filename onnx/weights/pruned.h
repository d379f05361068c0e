// Whether scales of 0 lose anything.
#pragma once

#include "onnx/base/table.h"
#include "onnx/weights/roles.h"

// Whether every channel or block that has a scale of 0 is proven to hold nothing. It reads the scales, the data and the
// zero points, which the caller gives, as they may come from outside a function. Any of them may be NULL. `known`
// keeps the answers, for other nodes that read the same.
bool scales_only_pruned(const Site *s, const Scale *scale, const Tensor *scales, const Tensor *data,
                        const Tensor *zero_points, Table *known);
