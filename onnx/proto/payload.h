// Streaming a tensor's bytes to a file without holding them.
#pragma once

#include "onnx/base/output.h"
#include "onnx/ir/tensor.h"
#include "onnx/proto/document.h"

// Writes bytes that may lie in the document's mapped file, without making them resident.
void write_bytes(Document *document, Output *output, Bytes bytes);
// Writes a sound numeric tensor as `raw_data` would hold it.
void write_payload(Document *document, Output *output, const Tensor *tensor);
