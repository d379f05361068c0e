// Stored tensors. Their payloads are read only on request.
#pragma once

#include "onnx/ir/type.h"
#include "onnx/proto/document.h"

typedef struct Onnx__TensorProto Tensor;
typedef struct Onnx__SparseTensorProto SparseTensor;

// What is wrong with a tensor, as words that follow its name. There is no fault if `message` is NULL.
typedef struct {
    RuleId rule;
    const char *message, *help;
} TensorFault;

const char *tensor_name(const Tensor *tensor);
Element tensor_element(const Tensor *tensor);
Ints tensor_dims(const Tensor *tensor);
Type tensor_type_of(Arena *arena, const Tensor *tensor);
// -1 if a dimension is negative or the product overflows; so for bytes.
int64_t tensor_count(const Tensor *tensor);
int64_t tensor_bytes(const Tensor *tensor);
bool tensor_is_external(const Tensor *tensor);
// The file that it names, or NULL.
const char *tensor_location(const Tensor *tensor);

// Holds the payload against the dimensions and element type, and external data against its file.
TensorFault tensor_fault(Arena *arena, Document *document, const Tensor *tensor);

// These fail if the tensor is faulty or has more than `limit` elements. Integers include booleans; reals, any number.
bool tensor_ints(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Ints *ints);
bool tensor_reals(Arena *arena, Document *document, const Tensor *tensor, size_t limit, Reals *reals);
Strings tensor_strings(const Tensor *tensor);
// The payload as `raw_data` would hold it, wherever it is stored. Fails for strings.
bool tensor_raw(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw);

// NULL if it has none.
const Tensor *sparse_values(const SparseTensor *sparse);
const Tensor *sparse_indices(const SparseTensor *sparse);
// The type of the dense tensor that it stands for.
Type sparse_type_of(Arena *arena, const SparseTensor *sparse);
TensorFault sparse_fault(Arena *arena, Document *document, const SparseTensor *sparse);
