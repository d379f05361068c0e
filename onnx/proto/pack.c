// Most messages go to protobuf-c whole. Two kinds are opened, and written field by field:
// - those that hold a lazy tensor, whose elements protobuf-c cannot have;
// - the model and its main graph, since protobuf-c measures a message again at every level above it.
#include "onnx/proto/pack.h"

#include "onnx/proto/message.h"
#include "onnx/proto/payload.h"
#include "onnx/proto/tensors.h"

enum {
    RAW_DATA_FIELD = 9,
    LENGTH_DELIMITED = 2,
    // Shorter than any payload that stays in the file.
    SHORT_PIECE = 1000,
    GATHERED_BYTES = 32 << 10,
};

// protobuf-c hands over each tag and number by itself, so short pieces are gathered first.
typedef struct {
    ProtobufCBuffer base;
    Document *document;
    Output *output;
    const uint64_t *next_size;
    size_t gathered;
    uint8_t pieces[GATHERED_BYTES];
} Sink;

static void flush(Sink *sink) {
    output_write(sink->output, sink->pieces, sink->gathered);
    sink->gathered = 0;
}

static uint8_t *room_for(Sink *sink, size_t length) {
    if (sink->gathered + length > GATHERED_BYTES)
        flush(sink);
    sink->gathered += length;
    return sink->pieces + sink->gathered - length;
}

static void append_piece(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes) {
    Sink *sink = (Sink *)buffer;
    if (length > SHORT_PIECE) {
        flush(sink);
        write_bytes(sink->document, sink->output, (Bytes){length, (const char *)bytes});
    } else if (length)
        memcpy(room_for(sink, length), bytes, length);
}

static size_t varint_size(uint64_t number) {
    size_t size = 1;
    for (; number > 0x7F; number >>= 7)
        size++;
    return size;
}

static void write_varint(Sink *sink, uint64_t number) {
    uint8_t *room = room_for(sink, varint_size(number));
    for (; number > 0x7F; number >>= 7)
        *room++ = (uint8_t)(number | 0x80);
    *room = (uint8_t)number;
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

static bool holds_lazy_tensor(const Document *document, const ProtobufCMessage *message) {
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        Messages inner = messages_in(message, &message->descriptor->fields[i]);
        EACH (each, inner)
            if (holds_lazy_tensor(document, *each))
                return true;
    }
    return tensor_in(document, message).recipe;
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

static uint64_t measure(Document *document, const ProtobufCMessage *message, PackedSizes *sizes);

static uint64_t measure_fields(Document *document, const ProtobufCMessage *message, PackedSizes *sizes) {
    Arena scratch = {0};
    Tensor tensor = tensor_in(document, message);
    uint64_t size = tensor.recipe ? field_size(RAW_DATA_FIELD, (uint64_t)tensor_bytes(&tensor)) : 0;
    for (unsigned i = 0; i <= message->descriptor->n_fields; i++) {
        Messages inner = messages_at(message, i);
        if (!inner.count)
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
    Arena scratch = {0};
    for (unsigned i = 0; i <= message->descriptor->n_fields; i++) {
        Messages inner = messages_at(message, i);
        if (!inner.count)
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
        flush(sink);
        write_payload(sink->document, sink->output, &tensor);
    }
}

static void pack(Sink *sink, const ProtobufCMessage *message) {
    size_t size = (size_t)*sink->next_size++;
    if (is_opened(sink->document, message))
        pack_fields(sink, message);
    else if (size <= SHORT_PIECE)
        protobuf_c_message_pack(message, room_for(sink, size));
    else if (size > GATHERED_BYTES && message->descriptor == &onnx__node_proto__descriptor &&
             !may_hold_tensors((const NodeProto *)message)) {
        // A forest has millions of numbers, too many to take one at a time.
        uint8_t *packed = pages_alloc(size);
        flush(sink);
        output_write(sink->output, packed, protobuf_c_message_pack(message, packed));
        pages_free(packed, size);
    } else
        protobuf_c_message_pack_to_buffer(message, &sink->base);
}

void pack_model(Document *document, PackedSizes sizes, Output *output) {
    Sink sink = {{append_piece}, document, output, sizes.items};
    pack(&sink, &document->message->base);
    flush(&sink);
}
