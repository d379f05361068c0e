// Writing a document's messages in protobuf's binary form. Weights are streamed from where they lie.
#pragma once

#include "onnx/base/output.h"
#include "onnx/proto/document.h"

// protobuf-c measures a message again at every level above it. The main graph's nodes are most of a model, so they
// are measured once, here.
typedef struct {
    size_t *nodes;
    uint64_t graph, model;
} PackedSizes;

PackedSizes measure_model(Arena *arena, const ModelMessage *model);
void pack_model(Document *document, PackedSizes sizes, Output *output);
