// Saying what a change of opsets did to each operator's nodes.
#pragma once

#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"

// The rewriter must not have settled since the change.
void record_opset_changes(Pipeline *p, const OpsetChange *change);
