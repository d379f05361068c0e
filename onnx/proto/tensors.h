// Making tensors, and the messages that stand for them. All of it lives in the document's arena.
#pragma once

#include "onnx/ir/tensor.h"
#include "onnx/proto/document.h"

// These copy what they are given.
const Tensor *new_tensor(Document *document, Element element, Ints dims, Bytes raw);
const Tensor *new_string_tensor(Document *document, Ints dims, Strings strings);
// It has the dimensions of its recipe's source.
const Tensor *new_lazy_tensor(Document *document, Element element, Recipe recipe);
// The same elements under other dimensions.
const Tensor *reshaped_tensor(Document *document, const Tensor *tensor, Ints dims);
// A stored tensor's bytes as elements of a type that is stored in the same field. Its dimensions must then be set.
const Tensor *reinterpreted_tensor(Document *document, const Tensor *stored, Element element);
// The same tensor, to be written to the model's data file.
const Tensor *external_tensor(Document *document, const Tensor *tensor);
// The name that it was stored under, or "".
const char *tensor_name(const Tensor *tensor);
// Whether its elements are bytes, and not one of the lists that a message has for each type.
bool is_stored_raw(const Tensor *tensor);

// What a message itself says.
Tensor stored_tensor(TensorMessage *message);
// The same, unless the message stands for a lazy tensor.
Tensor tensor_of(const Document *document, TensorMessage *message);
// A message for the tensor. With NULL for `name`, it keeps the one that it has.
TensorMessage *export_tensor(Document *document, const Tensor *tensor, const char *name);
// Has the message of an external tensor stand for one that is written into the model.
void embed_tensor(Document *document, TensorMessage *message);
// Leaves a message without elements, wherever they were, and without a recipe.
void clear_elements(Document *document, TensorMessage *message);
