#include "onnx/proto/message.h"

#include "onnx/base/text.h"

void *new_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = arena_alloc(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

void walk_messages(ProtobufCMessage *message, void (*visit)(ProtobufCMessage *, void *), void *context) {
    visit(message, context);
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        void *member = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            for (size_t j = 0; j < *(size_t *)quantifier; j++)
                walk_messages((*(ProtobufCMessage ***)member)[j], visit, context);
            continue;
        }
        bool chosen = !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) || *(uint32_t *)quantifier == field->id;
        if (chosen && *(ProtobufCMessage **)member)
            walk_messages(*(ProtobufCMessage **)member, visit, context);
    }
}

void clear_string(ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    *(char **)((char *)message + field->offset) = NULL;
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

void inherit_metadata(Arena *arena, NodeProto *message, const NodeProto *origin) {
    message->metadata_props = NEW_ARRAY(arena, EntryProto *, origin->n_metadata_props);
    message->n_metadata_props = 0;
    for (size_t i = 0; i < origin->n_metadata_props; i++)
        if (!starts_with(or_empty(origin->metadata_props[i]->key), "pytorch."))
            message->metadata_props[message->n_metadata_props++] = origin->metadata_props[i];
}
