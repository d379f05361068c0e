// Most messages go to protobuf-c whole. Two kinds are opened, and written field by field: those that hold a lazy
// tensor, whose elements protobuf-c cannot have; and the model and its main graph, to get at each node.
#include "onnx/proto/pack.h"

#include "onnx/proto/message.h"
#include "onnx/proto/payload.h"
#include "onnx/proto/tensors.h"

enum {
    RAW_DATA_FIELD = 9,
    LENGTH_DELIMITED = 2,
    LONGEST_VARINT = 10,
    // Shorter than any payload that stays in the file.
    SHORT_MESSAGE = 1000,
    FEW_COPIES = 4 * sizeof(TensorProto),
};

typedef struct {
    ProtobufCBuffer base;
    Document *document;
    Output *output;
    const uint64_t *next_size;
} Sink;

static void append_piece(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes) {
    Sink *sink = (Sink *)buffer;
    if (length > SHORT_MESSAGE)
        write_bytes(sink->document, sink->output, (Bytes){length, (const char *)bytes});
    else
        output_write(sink->output, bytes, length);
}

static size_t varint_size(uint64_t number) {
    size_t size = 1;
    for (; number > 0x7F; number >>= 7)
        size++;
    return size;
}

static void write_varint(Sink *sink, uint64_t number) {
    uint8_t bytes[LONGEST_VARINT];
    size_t size = varint_size(number);
    for (size_t i = 0; i < size; i++, number >>= 7)
        bytes[i] = (uint8_t)(number | (i + 1 < size ? 0x80 : 0));
    output_write(sink->output, bytes, size);
}

// A field's tag, its length and its contents.
static uint64_t field_size(uint64_t number, uint64_t length) {
    return varint_size(number << 3) + varint_size(length) + length;
}

static void open_field(Sink *sink, uint64_t number, uint64_t length) {
    write_varint(sink, number << 3 | LENGTH_DELIMITED);
    write_varint(sink, length);
}

static Tensor tensor_in(const Document *document, const ProtobufCMessage *message) {
    return message->descriptor == &onnx__tensor_proto__descriptor ? tensor_of(document, (TensorProto *)message)
                                                                  : (Tensor){0};
}

static bool is_node_without_tensors(const ProtobufCMessage *message) {
    return message->descriptor == &onnx__node_proto__descriptor && !may_hold_tensors((const NodeProto *)message);
}

static bool holds_lazy_tensor(const Document *document, const ProtobufCMessage *message) {
    if (is_node_without_tensors(message))
        return false;
    if (message->descriptor == &onnx__tensor_proto__descriptor)
        return tensor_in(document, message).recipe;
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        Messages inner = messages_in(message, &message->descriptor->fields[i]);
        EACH (each, inner)
            if (holds_lazy_tensor(document, *each))
                return true;
    }
    return false;
}

static bool is_opened(const Document *document, const ProtobufCMessage *message) {
    return message == &document->message->base || message == &document->message->graph->base ||
           (document->lazy_tensors.count && holds_lazy_tensor(document, message));
}

// A copy of a message with one field alone. Past the last field come the unknown ones.
static const ProtobufCMessage *one_field_of(Arena *arena, const ProtobufCMessage *message, unsigned index) {
    const ProtobufCMessageDescriptor *descriptor = message->descriptor;
    ProtobufCMessage *copy = arena_copy(arena, message, 1, descriptor->sizeof_message);
    for (unsigned i = 0; i < descriptor->n_fields; i++)
        if (i != index)
            clear_field(copy, &descriptor->fields[i]);
    copy->n_unknown_fields = index == descriptor->n_fields ? message->n_unknown_fields : 0;
    return copy;
}

static Messages messages_at(const ProtobufCMessage *message, unsigned index) {
    return index < message->descriptor->n_fields ? messages_in(message, &message->descriptor->fields[index])
                                                 : (Messages){0};
}

static bool has_field_at(const ProtobufCMessage *message, unsigned index) {
    return index < message->descriptor->n_fields ? has_field(message, &message->descriptor->fields[index])
                                                 : message->n_unknown_fields > 0;
}

static uint64_t measure(Document *document, const ProtobufCMessage *message, PackedSizes *sizes);

static uint64_t measure_fields(Document *document, const ProtobufCMessage *message, PackedSizes *sizes) {
    Arena scratch = ARENA_ON_STACK(FEW_COPIES);
    Tensor tensor = tensor_in(document, message);
    uint64_t size = tensor.recipe ? field_size(RAW_DATA_FIELD, (uint64_t)tensor_bytes(&tensor)) : 0;
    for (unsigned i = 0; i <= message->descriptor->n_fields; i++) {
        Messages inner = messages_at(message, i);
        if (!inner.count && has_field_at(message, i))
            size += protobuf_c_message_get_packed_size(one_field_of(&scratch, message, i));
        EACH (each, inner)
            size += field_size(message->descriptor->fields[i].id, measure(document, *each, sizes));
    }
    arena_free(&scratch);
    return size;
}

static uint64_t measure(Document *document, const ProtobufCMessage *message, PackedSizes *sizes) {
    size_t place = sizes->count;
    PUSH(&document->arena, *sizes, 0);
    uint64_t size = is_opened(document, message) ? measure_fields(document, message, sizes)
                                                 : protobuf_c_message_get_packed_size(message);
    return sizes->items[place] = size;
}

PackedSizes measure_model(Document *document) {
    PackedSizes sizes = {0};
    measure(document, &document->message->base, &sizes);
    return sizes;
}

static void pack(Sink *sink, const ProtobufCMessage *message);

static void pack_fields(Sink *sink, const ProtobufCMessage *message) {
    Arena scratch = ARENA_ON_STACK(FEW_COPIES);
    for (unsigned i = 0; i <= message->descriptor->n_fields; i++) {
        Messages inner = messages_at(message, i);
        if (!inner.count && has_field_at(message, i))
            protobuf_c_message_pack_to_buffer(one_field_of(&scratch, message, i), &sink->base);
        EACH (each, inner) {
            open_field(sink, message->descriptor->fields[i].id, *sink->next_size);
            pack(sink, *each);
        }
    }
    arena_free(&scratch);
    Tensor tensor = tensor_in(sink->document, message);
    if (tensor.recipe) {
        open_field(sink, RAW_DATA_FIELD, (uint64_t)tensor_bytes(&tensor));
        write_payload(sink->document, sink->output, &tensor);
    }
}

// protobuf-c streams each number by itself. Packing a node in memory converts the benchmark's forest 20% faster.
static void pack_in_memory(Sink *sink, const ProtobufCMessage *message, size_t size) {
    Arena scratch = ARENA_ON_STACK(SHORT_MESSAGE);
    uint8_t *packed = NEW_ARRAY(&scratch, uint8_t, size);
    output_write(sink->output, packed, protobuf_c_message_pack(message, packed));
    arena_free(&scratch);
}

static void pack(Sink *sink, const ProtobufCMessage *message) {
    size_t size = (size_t)*sink->next_size++;
    if (is_opened(sink->document, message))
        pack_fields(sink, message);
    else if (size <= SHORT_MESSAGE || is_node_without_tensors(message))
        pack_in_memory(sink, message, size);
    else
        protobuf_c_message_pack_to_buffer(message, &sink->base);
}

void pack_model(Document *document, PackedSizes sizes, Output *output) {
    Sink sink = {{append_piece}, document, output, sizes.items};
    pack(&sink, &document->message->base);
}
