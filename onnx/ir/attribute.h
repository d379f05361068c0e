// A node's attributes, which borrow their contents from the stored model.
#pragma once

#include "onnx/ir/tensor.h"

typedef struct Graph Graph;
typedef struct Onnx__AttributeProto AttributeMessage;
typedef SPAN(Graph *) GraphSpan;

// Numbered as in ONNX.
typedef enum {
    ATTRIBUTE_UNDEFINED,
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_TENSORS,
    ATTRIBUTE_GRAPHS,
    ATTRIBUTE_SPARSE_TENSOR,
    ATTRIBUTE_SPARSE_TENSORS,
    ATTRIBUTE_TYPE_PROTO,
    ATTRIBUTE_TYPE_PROTOS,
    ATTRIBUTE_TYPE_COUNT
} AttributeType;

typedef struct {
    const char *name;
    const char *reference; // The parameter of the enclosing function that it stands for; then it has no value.
    AttributeType type;
    bool malformed; // Its stored value is not of its stated type, and must not be read.
    union {
        float f;
        int64_t i;
        Bytes s; // Followed by a NUL.
        Floats floats;
        Ints ints;
        Strings strings;
        const Tensor *tensor;
        const SparseTensor *sparse;
        const Type *type_value;
        Graph *graph;
        SPAN(Tensor *) tensors;
        GraphSpan graphs;
    };
    AttributeMessage *message; // NULL for a default, or one that was just made.
} Attribute;

typedef SPAN(Attribute) Attributes;

// In lower case: "ints".
const char *attribute_type_name(AttributeType type);
AttributeType attribute_type_named(const char *name);
const Attribute *find_attribute(Attributes attributes, const char *name);
// The subgraphs that it holds itself, and not by a reference.
GraphSpan attribute_graphs(const Attribute *attribute);
// The value as the text syntax has it, or its type if that would be long.
const char *attribute_text(Arena *arena, const Attribute *attribute);
// The shortest decimal that reads back as the same float.
const char *float_text(Arena *arena, float value);
