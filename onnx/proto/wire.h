// Reading protobuf's binary form without copying weights.
#pragma once

#include "onnx/ir/tensor.h"
#include "onnx/proto/document.h"

typedef struct {
    RuleId rule;
    const char *message;
    bool recognized;  // Whether the bytes began as a model does.
    size_t joined_at; // Where a second model begins, if the file has one. Protobuf reads the two as one.
} WireFault;

// Unpacks the document's file; large payloads point into it. Returns NULL, and fills `fault`, if it cannot.
ModelMessage *unpack_model(Document *document, WireFault *fault);
// For a file that holds one tensor, and no model. False if it does not.
bool unpack_tensor(Document *document, Tensor *tensor);
