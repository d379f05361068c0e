// Weights that lie in files beside the model.
#pragma once

#include "onnx/model/tensor.h"

typedef struct {
    const char *location; // As the model gives it.
    const char *path;     // Resolved, and known to be a plain file in the model's folder.
    uint64_t offset, length;
} ExternalRange;

// Finds an external tensor's bytes without reading them.
TensorFault locate_external(Arena *arena, Document *document, const Tensor *tensor, ExternalRange *range);
bool read_external(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw);
// Whether a file holds weights of the model as it was loaded and checked.
bool is_data_file(const Document *document, const char *path);
