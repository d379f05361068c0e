// The parts of a stored model that are kept as they are, and have no place in the graph.
#pragma once

#include "onnx/ir/graph.h"

bool has_training_info(const Model *model);
bool has_device_configurations(const Model *model);
bool has_quantization_annotations(const Graph *graph);
