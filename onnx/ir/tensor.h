// Tensors. Their elements stay where they are stored; onnx/proto/tensor_data.h reads them on request.
#pragma once

#include "onnx/ir/type.h"

typedef struct Onnx__TensorProto TensorMessage;
typedef struct Onnx__SparseTensorProto SparseTensorMessage;
typedef struct Recipe Recipe;

// It has a message, which says where its elements are, or else it is lazy and has a recipe for them.
typedef struct {
    Ints dims;
    Strings strings;
    TensorMessage *message;
    const Recipe *recipe;
    Element element;
    bool is_external; // It lies in a file beside the model; for a lazy one, its source does.
} Tensor;

// Some elements of a tensor, laid out as `raw_data` has them.
typedef struct {
    const char *data;
    size_t first, count;
} Piece;

static inline size_t piece_bytes(Element element, Piece piece) {
    return (piece.count * (size_t)element_info(element)->bits + 7) / 8;
}

// The code of one element of `width` bits, in that layout.
static inline uint64_t bits_at(const char *raw, size_t width, size_t index) {
    if (width < 8)
        return ((unsigned char)raw[index * width / 8] >> (index * width % 8)) & ((1U << width) - 1);
    uint64_t bits = 0;
    memcpy(&bits, raw + index * (width / 8), width / 8);
    return bits;
}

// How a lazy tensor follows from another, which may be lazy too. It is applied piece by piece as the model is written,
// so a changed weight is never held whole.
struct Recipe {
    Tensor source;
    // Writes what a piece of the source becomes.
    void (*apply)(const Tensor *lazy, Piece piece, char *out);
    const void *context; // For `apply`. It must live in the document's arena.
    bool needs_whole;    // It moves elements: the piece's data is the whole source, whichever elements are asked for.
};

typedef struct {
    Ints dims;
    const Tensor *values, *indices; // NULL if it has none.
    SparseTensorMessage *message;
} SparseTensor;

// How many recipes lie between it and a stored tensor.
static inline int recipe_depth(const Tensor *tensor) {
    return tensor->recipe ? 1 + recipe_depth(&tensor->recipe->source) : 0;
}

// Whether even its first piece costs all of its source.
static inline bool moves_elements(const Tensor *tensor) {
    return tensor->recipe && (tensor->recipe->needs_whole || moves_elements(&tensor->recipe->source));
}

// These give -1 if a dimension is negative or the product overflows.
int64_t element_count(Ints dims);
int64_t tensor_count(const Tensor *tensor);
int64_t tensor_bytes(const Tensor *tensor);

Type tensor_type_of(Arena *arena, const Tensor *tensor);
// The type of the dense tensor that it stands for.
Type sparse_type_of(Arena *arena, const SparseTensor *sparse);
