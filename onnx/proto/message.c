#include "onnx/proto/message.h"

_Static_assert(sizeof(Bytes) == sizeof(ProtobufCBinaryData), "lists of strings are borrowed");

void *new_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = arena_alloc(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

Messages messages_in(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (field->type != PROTOBUF_C_TYPE_MESSAGE)
        return (Messages){0};
    void *member = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return (Messages){*(ProtobufCMessage ***)member, *(size_t *)quantifier};
    bool chosen = !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) || *(uint32_t *)quantifier == field->id;
    return (Messages){member, chosen && *(ProtobufCMessage **)member};
}

void walk_messages(ProtobufCMessage *message, void (*visit)(ProtobufCMessage *, void *), void *context) {
    visit(message, context);
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        Messages inner = messages_in(message, &message->descriptor->fields[i]);
        EACH (each, inner)
            walk_messages(*each, visit, context);
    }
}

bool may_hold_tensors(const NodeProto *node) {
    for (size_t i = 0; i < node->n_attribute; i++) {
        const AttributeProto *held = node->attribute[i];
        if (held->t || held->g || held->sparse_tensor || held->n_tensors || held->n_graphs || held->n_sparse_tensors)
            return true;
    }
    return false;
}

// Nodes and declared types are most of a model, and few of them need a closer look.
static void walk_tensors_in(const ProtobufCMessage *message, void (*visit)(TensorProto *, void *), void *context) {
    const ProtobufCMessageDescriptor *descriptor = message->descriptor;
    if (descriptor == &onnx__tensor_proto__descriptor) {
        visit((TensorProto *)message, context);
        return;
    }
    if (descriptor == &onnx__value_info_proto__descriptor ||
        (descriptor == &onnx__node_proto__descriptor && !may_hold_tensors((const NodeProto *)message)))
        return;
    for (unsigned i = 0; i < descriptor->n_fields; i++) {
        Messages inner = messages_in(message, &descriptor->fields[i]);
        EACH (each, inner)
            walk_tensors_in(*each, visit, context);
    }
}

void walk_tensors(const ModelProto *message, void (*visit)(TensorProto *, void *), void *context) {
    walk_tensors_in(&message->base, visit, context);
}

bool has_field(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    const void *member = (const char *)message + field->offset,
               *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return *(const size_t *)quantifier > 0;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(const uint32_t *)quantifier == field->id;
    return field->quantifier_offset ? *(const protobuf_c_boolean *)quantifier : *(void *const *)member != NULL;
}

void clear_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    void *member = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        *(size_t *)quantifier = 0;
    else if (field->quantifier_offset)
        *(protobuf_c_boolean *)quantifier = false;
    else
        *(void **)member = NULL;
}

void remove_field(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    clear_field(message, field);
    unsigned kept = 0;
    for (unsigned i = 0; i < message->n_unknown_fields; i++)
        if (message->unknown_fields[i].tag != field->id)
            message->unknown_fields[kept++] = message->unknown_fields[i];
    message->n_unknown_fields = kept;
}

EntryProto *new_entry(Arena *arena, const char *key, const char *value) {
    EntryProto *entry = NEW_MESSAGE(arena, string_string_entry_proto);
    entry->key = (char *)key;
    entry->value = (char *)value;
    return entry;
}

const char *find_entry(EntryProto *const *entries, size_t count, const char *key) {
    while (count-- > 0)
        if (same_text(or_empty(entries[count]->key), key))
            return or_empty(entries[count]->value);
    return NULL;
}

ProtobufCBinaryData *kept_strings(Arena *arena, Strings strings) {
    ProtobufCBinaryData *items = NEW_ARRAY(arena, ProtobufCBinaryData, strings.count);
    for (size_t i = 0; i < strings.count; i++)
        items[i] = kept_bytes(arena, strings.items[i]);
    return items;
}
