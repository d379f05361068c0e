// Helpers over protobuf-c, for this folder and onnx/syntax alone.
#pragma once

#include "onnx.pb-c.h"
#include "onnx/ir/graph.h"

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
// A message to change: a copy of the stored one, or a blank one if that is NULL.
#define DRAFT_OF(arena, stored, name)                                                                                  \
    ((stored) ? arena_copy(arena, stored, 1, sizeof *(stored)) : NEW_MESSAGE(arena, name))

// Appends to a repeated field that only this macro has filled: the room is the count's next power of two.
#define APPEND_FIELD(arena, message, field, ...)                                                                       \
    do {                                                                                                               \
        __typeof__(*(message)->field) appended = __VA_ARGS__;                                                          \
        size_t room = (message)->n_##field;                                                                            \
        if (!room || (room >= 4 && !(room & (room - 1))))                                                              \
            (message)->field = list_grow(arena, (message)->field, &room, sizeof appended);                             \
        (message)->field[(message)->n_##field++] = appended;                                                           \
    } while (0)

typedef SPAN(ProtobufCMessage *) Messages;

// Those that one field holds; none if it is of another type.
Messages messages_in(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
// Calls `visit` with a message and each one inside it, outermost first.
void walk_messages(ProtobufCMessage *message, void (*visit)(ProtobufCMessage *, void *), void *context);
// The same for every tensor of a model, wherever it stands.
void walk_tensors(const ModelProto *message, void (*visit)(TensorProto *, void *), void *context);
bool may_hold_tensors(const NodeProto *node);

bool has_field(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
void clear_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
// The same, even where the field is kept among the unknown ones.
void remove_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);

EntryProto *new_entry(Arena *arena, const char *key, const char *value);
// The value of the last entry with that key, or NULL.
const char *find_entry(EntryProto *const *entries, size_t count, const char *key);

// A copy for a message to hold.
static inline char *kept_string(Arena *arena, const char *string) {
    return (char *)text_copy(arena, string, strlen(string));
}

static inline ProtobufCBinaryData kept_bytes(Arena *arena, Bytes bytes) {
    return (ProtobufCBinaryData){bytes.length, (uint8_t *)text_copy(arena, bytes.data, bytes.length)};
}

ProtobufCBinaryData *kept_strings(Arena *arena, Strings strings);

static inline const char *or_empty(const char *string) {
    return string ? string : "";
}

static inline const char *domain_of(const char *stored) {
    return stored && *stored ? stored : ONNX_DOMAIN;
}
