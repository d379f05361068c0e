// Writing a document's messages in protobuf's binary form. Weights are streamed from where they lie.
#pragma once

#include "onnx/base/output.h"
#include "onnx/proto/document.h"

// The sizes of messages, in the order in which they are written. The first is that of the whole model.
typedef LIST(uint64_t) PackedSizes;

PackedSizes measure_model(Document *document);
void pack_model(Document *document, PackedSizes sizes, Output *output);
