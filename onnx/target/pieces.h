// How a provider that leaves some nodes to the CPU divides a graph.
#pragma once

#include "onnx/check/check.h"

// The fewest pieces in which the provider can run the other nodes, one piece after another. A loop counts once.
// `is_left` tells by a node's id whether it is left to the CPU, and `is_folded` whether it is computed at loading.
size_t count_pieces(const Analysis *analysis, const bool *is_left, const bool *is_folded);
