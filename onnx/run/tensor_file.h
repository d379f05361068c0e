// A tensor as users save one: NumPy's .npy, or a TensorProto as in ONNX's test data.
#pragma once

#include "onnx/run/datum.h"

// The contents tell the format. Gives what is wrong, in words that follow the file's name; or NULL.
const char *parse_tensor_file(Arena *arena, Bytes file, Datum *tensor);

bool is_npy(Bytes file);
const char *parse_npy(Arena *arena, Bytes file, Datum *tensor);
