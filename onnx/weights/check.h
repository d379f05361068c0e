// Reading a model's weights, to find the numbers that spoil its results.
#pragma once

#include "onnx/check/check.h"

// The model may have errors. Tensors that the check found faulty are skipped. False if a file could not be read, which
// a finding then says.
bool check_weights(Analysis *analysis, Findings *findings);
