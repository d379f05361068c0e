// Bounds on the lists that are searched by name, so that no pass is quadratic in a model.
#pragma once

#include "onnx/proto/message.h"

// Says which list is too long, or returns NULL.
const char *excess_breadth(Arena *arena, const ModelProto *model);
