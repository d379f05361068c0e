// Weights that lie in files beside the model.
#pragma once

#include "onnx/ir/tensor.h"
#include "onnx/proto/document.h"

// A written model's own data file has its name, and this.
#define DATA_SUFFIX ".data"

// What is wrong with a tensor, as words that follow its name. There is no fault if `message` is NULL.
typedef struct {
    RuleId rule;
    const char *message, *help;
} TensorFault;

typedef struct {
    const char *location; // As the model gives it.
    const char *path;     // Resolved, and known to be a plain file in the model's folder.
    uint64_t offset, length;
} ExternalRange;

// The file that a stored tensor names, or NULL.
const char *tensor_location(const Tensor *tensor);
// The keys that say where an external tensor lies; none for any other.
Names data_keys(Arena *arena, const Tensor *tensor);
// Keeps those that ONNX defines. Tells whether there were others.
bool drop_extra_data_keys(const Tensor *tensor);
// Finds an external tensor's bytes without reading them.
TensorFault locate_external(Arena *arena, Document *document, const Tensor *tensor, ExternalRange *range);
bool read_external(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw);
// "a symbolic link" or the like, if a sound external tensor's file is a link that onnx.load refuses; or NULL.
const char *data_link(Document *document, const Tensor *tensor);
// Whether a file holds weights of the model as it was loaded and checked.
bool is_data_file(const Document *document, const char *path);
// The size of all those files together.
uint64_t data_file_bytes(const Document *document);
// The files that its tensors name now, each once.
Names data_locations(Arena *arena, Document *document);
// Where a location is sought: beside the model, and beside the file that a link to the model leads to.
Names data_file_places(Arena *arena, const char *model, const char *location);
// Whether it will lie in such a file once the document is saved as planned.
bool will_be_external(const Document *document, const Tensor *tensor);
