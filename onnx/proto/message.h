// Helpers over protobuf-c, for this folder alone.
#pragma once

#include "onnx.pb-c.h"
#include "onnx/base/list.h"

typedef Onnx__AttributeProto AttributeProto;
typedef Onnx__FunctionProto FunctionProto;
typedef Onnx__GraphProto GraphProto;
typedef Onnx__ModelProto ModelProto;
typedef Onnx__NodeProto NodeProto;
typedef Onnx__OperatorSetIdProto OpsetProto;
typedef Onnx__SparseTensorProto SparseTensorProto;
typedef Onnx__StringStringEntryProto EntryProto;
typedef Onnx__TensorProto TensorProto;
typedef Onnx__TensorShapeProto ShapeProto;
typedef Onnx__TensorShapeProto__Dimension DimProto;
typedef Onnx__TypeProto TypeProto;
typedef Onnx__ValueInfoProto ValueInfoProto;

void *new_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor);
#define NEW_MESSAGE(arena, name) new_message(arena, &onnx__##name##__descriptor)

// Appends to a repeated field that only this macro has filled: the room is the count's next power of two.
#define APPEND_FIELD(arena, message, field, ...)                                                                       \
    do {                                                                                                               \
        __typeof__(*(message)->field) appended = __VA_ARGS__;                                                          \
        size_t room = (message)->n_##field;                                                                            \
        if (!room || (room >= 4 && !(room & (room - 1))))                                                              \
            (message)->field = list_grow(arena, (message)->field, &room, sizeof appended);                             \
        (message)->field[(message)->n_##field++] = appended;                                                           \
    } while (0)

// Calls `visit` with a message and each one inside it, outermost first.
void walk_messages(ProtobufCMessage *message, void (*visit)(ProtobufCMessage *, void *), void *context);

// Removes a string field, even one that is kept among the unknown ones.
void clear_string(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);

EntryProto *new_entry(Arena *arena, const char *key, const char *value);
// The value of the last entry with that key, or NULL.
const char *find_entry(EntryProto *const *entries, size_t count, const char *key);

// Gives a node the metadata of another, without the PyTorch annotations, which would be false of it.
void inherit_metadata(Arena *arena, NodeProto *message, const NodeProto *origin);

static inline const char *or_empty(const char *string) {
    return string ? string : "";
}
