// Telling why a model cannot be converted, and how far it can.
#pragma once

#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"

// Reports each refused node of a change that was undone, with the nearest opset that the model can reach.
void report_refusals(Pipeline *p, const OpsetChange *failed);
