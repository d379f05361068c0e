// What a model states of a value's type: as an input or output of a graph, or in its value_info.
#pragma once

#include "onnx/ir/type.h"

typedef struct Value Value;
typedef struct Onnx__ValueInfoProto DeclarationMessage;

// A size as it is written. A Dim cannot stand for it, since a name need not be a symbol of the model.
typedef struct {
    enum { SIZE_UNSTATED, SIZE_NUMBER, SIZE_NAME } kind;
    int64_t number;
    const char *name;
} StatedSize;

typedef struct {
    StatedSize *sizes;
    size_t rank;
    bool ranked;
} StatedShape;

typedef struct Declaration {
    Type type;
    Value *value;
    struct Declaration *next;    // Of the same value.
    DeclarationMessage *message; // NULL if it is new.
    const StatedShape *restated; // The shape of its innermost tensor, once that was changed.
    bool is_retyped;             // `type` replaces that of the message.
} Declaration;

typedef LIST(Declaration *) Declarations;

// A symbolic size is stated as its text.
StatedSize size_as_stated(Arena *arena, Dim size);
StatedShape shape_as_stated(Arena *arena, Shape shape);
// Converters write such names for "any size", and do not mean that two such sizes are equal.
bool means_any_size(const char *name);
// What a stated size means. The sizes of the main graph's `input` define symbols; with NULL, others only refer to them.
Dim stated_dim(DimPool *dims, StatedSize size, const char *input, size_t axis);
