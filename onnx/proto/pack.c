#include "onnx/proto/pack.h"

#include "onnx/proto/external.h"
#include "onnx/proto/message.h"
#include "onnx/proto/payload.h"

enum {
    GRAPH_FIELD = 7,
    NODE_FIELD = 1,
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
    size_t gathered;
    uint8_t pieces[GATHERED_BYTES];
} Sink;

static void flush(Sink *sink) {
    output_write(sink->output, sink->pieces, sink->gathered);
    sink->gathered = 0;
}

// A widened weight has no bytes to copy, however short it is.
static bool is_short(const Sink *sink, size_t length) {
    return length <= SHORT_PIECE && !sink->document->widenings.count;
}

static uint8_t *room_for(Sink *sink, size_t length) {
    if (sink->gathered + length > GATHERED_BYTES)
        flush(sink);
    sink->gathered += length;
    return sink->pieces + sink->gathered - length;
}

static void append_piece(ProtobufCBuffer *buffer, size_t length, const uint8_t *bytes) {
    Sink *sink = (Sink *)buffer;
    if (!is_short(sink, length)) {
        flush(sink);
        write_bytes(sink->document, sink->output, (Bytes){length, (const char *)bytes});
    } else if (length)
        memcpy(room_for(sink, length), bytes, length);
}

static void pack_node(Sink *sink, const NodeProto *node, size_t size) {
    if (is_short(sink, size))
        protobuf_c_message_pack(&node->base, room_for(sink, size));
    else if (size <= GATHERED_BYTES || may_hold_tensors(node))
        protobuf_c_message_pack_to_buffer(&node->base, &sink->base);
    else {
        // A forest has millions of numbers, too many to take one at a time.
        uint8_t *packed = pages_alloc(size);
        flush(sink);
        output_write(sink->output, packed, protobuf_c_message_pack(&node->base, packed));
        pages_free(packed, size);
    }
}

// A field's tag, its length and its contents.
static uint64_t field_size(uint64_t contents) {
    uint64_t size = 2 + contents;
    for (; contents > 0x7F; contents >>= 7)
        size++;
    return size;
}

static void open_field(Sink *sink, unsigned number, uint64_t length) {
    uint8_t *room = room_for(sink, (size_t)(field_size(length) - length));
    *room++ = (uint8_t)(number << 3 | LENGTH_DELIMITED);
    for (; length > 0x7F; length >>= 7)
        *room++ = (uint8_t)(length | 0x80);
    *room = (uint8_t)length;
}

// The parts of a model around its nodes, as messages whose descriptors list only some of their fields.
typedef struct {
    ProtobufCMessageDescriptor head_fields, tail_fields;
    ModelProto head, tail;
    GraphProto rest_of_graph;
} Parts;

static void split(const ModelProto *model, Parts *parts) {
    const ProtobufCMessageDescriptor *all = model->base.descriptor;
    unsigned before = (unsigned)(protobuf_c_message_descriptor_get_field(all, GRAPH_FIELD) - all->fields);
    *parts = (Parts){*all, *all, *model, *model, *model->graph};
    parts->head_fields.n_fields = before;
    parts->head.base = (ProtobufCMessage){&parts->head_fields};
    parts->tail_fields.fields += before + 1;
    parts->tail_fields.n_fields -= before + 1;
    parts->tail.base.descriptor = &parts->tail_fields;
    parts->rest_of_graph.n_node = 0;
}

PackedSizes measure_model(Arena *arena, const ModelMessage *model) {
    Parts parts;
    split(model, &parts);
    PackedSizes sizes = {NEW_ARRAY(arena, size_t, model->graph->n_node),
                         protobuf_c_message_get_packed_size(&parts.rest_of_graph.base)};
    for (size_t i = 0; i < model->graph->n_node; i++) {
        sizes.nodes[i] = protobuf_c_message_get_packed_size(&model->graph->node[i]->base);
        sizes.graph += field_size(sizes.nodes[i]);
    }
    sizes.model = protobuf_c_message_get_packed_size(&parts.head.base) + field_size(sizes.graph) +
                  protobuf_c_message_get_packed_size(&parts.tail.base);
    return sizes;
}

void pack_model(Document *document, PackedSizes sizes, Output *output) {
    const GraphProto *graph = document->message->graph;
    Sink sink = {{append_piece}, document, output};
    Parts parts;
    split(document->message, &parts);
    protobuf_c_message_pack_to_buffer(&parts.head.base, &sink.base);
    open_field(&sink, GRAPH_FIELD, sizes.graph);
    for (size_t i = 0; i < graph->n_node; i++) {
        open_field(&sink, NODE_FIELD, sizes.nodes[i]);
        pack_node(&sink, graph->node[i], sizes.nodes[i]);
    }
    protobuf_c_message_pack_to_buffer(&parts.rest_of_graph.base, &sink.base);
    protobuf_c_message_pack_to_buffer(&parts.tail.base, &sink.base);
    flush(&sink);
}
