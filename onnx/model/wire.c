// protobuf-c copies every payload, has no limit on depth and gives no reasons. So one scan first copies the file to a
// skeleton: it finds faults with their place, and leaves a private note in place of each large payload.
#include "onnx/model/wire.h"

#include "onnx/base/limits.h"
#include "onnx/model/message.h"

#include <inttypes.h>
#include <sys/mman.h>

enum {
    NOTE_FIELD = (1 << 29) - 1,
    LARGE_PAYLOAD = 1 << 10,
    SMALL_SKELETON = 1 << 20,
    GROWN_SKELETON = 128 << 10,
    LARGE_SKELETON = 32 << 20,
    LENGTH_BYTES = 5,
    LONGEST_VARINT = 10,
    SHORT_COPY = 32,
    RESIDENT_BYTES = 256 << 10,
    PAGE_MULTIPLE = 64 << 10,
    FOLIO_BYTES = 2 << 20,
};

enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_LENGTH = 2, WIRE_32_BITS = 5 };

typedef struct {
    uint64_t field, offset, length;
} PayloadNote;

typedef struct {
    Document *document;
    const uint8_t *file;
    size_t at, released;
    Arena arena;
    uint8_t *skeleton;
    size_t length, capacity;
    bool has_notes;
    WireFault *fault;
} Scan;

// One field as it stands in the file. `value` is where its contents start.
typedef struct {
    uint64_t tag;
    size_t start, value, end;
    const ProtobufCFieldDescriptor *known;
} Field;

static bool refuse(Scan *scan, RuleId rule, const char *message) {
    scan->fault->rule = rule;
    scan->fault->message = message;
    return false;
}

static bool malformed(Scan *scan, const ProtobufCMessageDescriptor *parent, const Field *field, const char *what) {
    Arena *arena = &scan->document->arena;
    const char *name = field->known ? field->known->name : text(arena, "field %" PRIu64, field->tag >> 3);
    return refuse(
        scan, RULE_FILE_MALFORMED,
        text(arena, "the file is damaged at byte %zu: %s of a %s %s", field->start, name, parent->short_name, what));
}

static void grow_skeleton(Scan *scan, size_t needed) {
    // Room that is never written costs nothing, and copying does.
    scan->capacity = needed > GROWN_SKELETON && needed < LARGE_SKELETON ? LARGE_SKELETON + needed : 2 * needed;
    uint8_t *grown = memcpy(arena_alloc(&scan->arena, scan->capacity, 1), scan->skeleton, scan->length);
    arena_release(&scan->arena, scan->skeleton);
    scan->skeleton = grown;
}

static inline uint8_t *room_for(Scan *scan, size_t length) {
    if (scan->length + length > scan->capacity)
        grow_skeleton(scan, scan->length + length);
    return scan->skeleton + scan->length;
}

static inline void emit(Scan *scan, const void *bytes, size_t length) {
    memcpy(room_for(scan, length), bytes, length);
    scan->length += length;
}

// Most fields are short, and a copy of a fixed size needs no call.
static inline void emit_from_file(Scan *scan, size_t start, size_t end) {
    if (end - start <= SHORT_COPY && start + SHORT_COPY <= scan->document->file.length) {
        memcpy(room_for(scan, SHORT_COPY), scan->file + start, SHORT_COPY);
        scan->length += end - start;
    } else
        emit(scan, scan->file + start, end - start);
}

// Opens a field whose length close_field fills in. protobuf-c accepts the padded number.
static size_t open_field(Scan *scan, uint64_t number) {
    uint8_t *head = room_for(scan, LONGEST_VARINT + LENGTH_BYTES);
    uint64_t tag = number << 3 | WIRE_LENGTH;
    for (; tag > 0x7F; tag >>= 7)
        *head++ = (uint8_t)(tag | 0x80);
    *head++ = (uint8_t)tag;
    return scan->length = (size_t)(head - scan->skeleton) + LENGTH_BYTES;
}

static void close_field(Scan *scan, size_t opened) {
    size_t length = scan->length - opened;
    uint8_t *digit = scan->skeleton + opened - LENGTH_BYTES;
    for (size_t i = 1; i < LENGTH_BYTES; i++, length >>= 7)
        *digit++ = (uint8_t)(length | 0x80);
    *digit = length & 0x7F;
}

// Mapped pages count as resident until they are given back, and one touch can map a whole folio.
static void release_behind(Scan *scan) {
    size_t from = scan->released / FOLIO_BYTES * FOLIO_BYTES, to = scan->at / PAGE_MULTIPLE * PAGE_MULTIPLE;
    if (scan->document->mapped && to > from)
        madvise((void *)(scan->file + from), to - from, MADV_DONTNEED);
    scan->released = scan->at;
}

static inline bool read_varint(Scan *scan, size_t end, uint64_t *value) {
    *value = 0;
    for (int i = 0; i < LONGEST_VARINT && scan->at < end; i++) {
        uint8_t byte = scan->file[scan->at++];
        *value |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80)
            return true;
    }
    return false;
}

static unsigned wire_type_of(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_FLOAT:
        return WIRE_32_BITS;
    case PROTOBUF_C_TYPE_DOUBLE:
        return WIRE_64_BITS;
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return WIRE_LENGTH;
    default:
        return WIRE_VARINT;
    }
}

// Steps over a field's contents. Fails if they do not end by `end`; `missing` then says how much they lack.
static inline bool skip_value(Scan *scan, size_t end, Field *field, uint64_t *missing) {
    unsigned wire = field->tag & 7;
    uint64_t number = 0;
    field->value = scan->at;
    if (wire != WIRE_32_BITS && wire != WIRE_64_BITS && !read_varint(scan, end, &number))
        return false;
    uint64_t length = wire == WIRE_LENGTH ? number : wire == WIRE_32_BITS ? 4 : wire == WIRE_64_BITS ? 8 : 0;
    if (wire == WIRE_LENGTH)
        field->value = scan->at;
    if (length > end - scan->at) {
        *missing = length - (end - scan->at);
        return false;
    }
    field->end = scan->at += length;
    return true;
}

static bool cut_off(Scan *scan, uint64_t missing) {
    Arena *arena = &scan->document->arena;
    return refuse(scan, RULE_FILE_TRUNCATED,
                  text(arena, "the file is cut off: it ends after %s, and at least %s more should follow",
                       size_text(arena, scan->document->file.length), size_text(arena, missing)));
}

// Fields are sorted and their numbers have few gaps, so each is at the place of its number or shortly before.
// That beats the search in protobuf-c, and this runs for every field of a file.
static inline const ProtobufCFieldDescriptor *field_numbered(const ProtobufCMessageDescriptor *parent,
                                                             uint64_t number) {
    size_t place = number < parent->n_fields ? number : parent->n_fields;
    while (place && parent->fields[place - 1].id > number)
        place--;
    return place && parent->fields[place - 1].id == number ? &parent->fields[place - 1] : NULL;
}

static bool read_field(Scan *scan, const ProtobufCMessageDescriptor *parent, size_t end, int depth, Field *field) {
    *field = (Field){.start = scan->at};
    uint64_t missing = 1;
    if (read_varint(scan, end, &field->tag)) {
        uint64_t number = field->tag >> 3;
        unsigned wire = field->tag & 7;
        if (!number || number >= NOTE_FIELD || (wire > WIRE_LENGTH && wire != WIRE_32_BITS))
            return malformed(scan, parent, field, "is no legal field");
        const ProtobufCFieldDescriptor *known = field->known = field_numbered(parent, number);
        if (known && wire != wire_type_of(known->type) &&
            !(wire == WIRE_LENGTH && known->label == PROTOBUF_C_LABEL_REPEATED))
            return malformed(scan, parent, field, "has the wrong encoding");
        if (skip_value(scan, end, field, &missing))
            return true;
    }
    return depth ? malformed(scan, parent, field, "runs past its end") : cut_off(scan, missing);
}

static bool is_payload(const ProtobufCMessageDescriptor *parent, const Field *field) {
    return parent == &onnx__tensor_proto__descriptor && field->known &&
           (field->known->offset == offsetof(TensorProto, raw_data) || field->known->type == PROTOBUF_C_TYPE_FLOAT ||
            field->known->type == PROTOBUF_C_TYPE_DOUBLE);
}

static size_t item_bytes(const ProtobufCFieldDescriptor *field) {
    return field->type == PROTOBUF_C_TYPE_FLOAT ? 4 : field->type == PROTOBUF_C_TYPE_DOUBLE ? 8 : 1;
}

// Whether no other piece of this payload follows, which protobuf would join to it.
static bool is_last_piece(Scan *scan, const Field *payload, size_t end) {
    Field field = {0};
    uint64_t missing;
    bool last = true;
    while (last && scan->at < end && read_varint(scan, end, &field.tag) && skip_value(scan, end, &field, &missing))
        last = field.tag >> 3 != payload->tag >> 3;
    scan->at = payload->end;
    return last;
}

static void note_payload(Scan *scan, const Field *field) {
    PayloadNote note = {field->known->id, field->value, field->end - field->value};
    size_t opened = open_field(scan, NOTE_FIELD);
    emit(scan, &note, sizeof note);
    close_field(scan, opened);
    scan->has_notes = true;
}

// protobuf-c spends 32 bytes of scratch on each unpacked number, so a run of them is rewritten as one packed field.
static void pack_run(Scan *scan, Field field, size_t end) {
    size_t opened = open_field(scan, field.tag >> 3);
    uint64_t tag = field.tag, missing;
    do {
        emit_from_file(scan, field.value, field.end);
        field.start = scan->at;
    } while (read_varint(scan, end, &field.tag) && field.tag == tag && skip_value(scan, end, &field, &missing));
    scan->at = field.start;
    close_field(scan, opened);
}

static bool scan_message(Scan *scan, const ProtobufCMessageDescriptor *descriptor, size_t end, int depth);

static bool scan_nested(Scan *scan, const Field *field, int depth) {
    if (depth >= MAX_MESSAGE_DEPTH)
        return refuse(scan, RULE_FILE_LIMIT,
                      text(&scan->document->arena,
                           "subgraphs or types are nested more than %d messages deep, at byte %zu", MAX_MESSAGE_DEPTH,
                           field->start));
    size_t opened = open_field(scan, field->known->id);
    scan->at = field->value;
    if (!scan_message(scan, field->known->descriptor, field->end, depth + 1))
        return false;
    close_field(scan, opened);
    return true;
}

static bool scan_message(Scan *scan, const ProtobufCMessageDescriptor *descriptor, size_t end, int depth) {
    uint64_t seen = 0;
    while (scan->at < end) {
        Field field;
        if (!read_field(scan, descriptor, end, depth, &field))
            return false;
        const ProtobufCFieldDescriptor *known = field.known;
        uint64_t bit = known ? UINT64_C(1) << (known - descriptor->fields) : 0;
        bool again = seen & bit, repeated = known && known->label == PROTOBUF_C_LABEL_REPEATED;
        size_t length = field.end - field.value;
        seen |= bit;
        scan->fault->recognized |= known && known->id == 1 && !depth;
        if (known && known->type == PROTOBUF_C_TYPE_MESSAGE) {
            if (again && !repeated)
                return malformed(scan, descriptor, &field, "comes twice, as it does in two files joined into one");
            if (!scan_nested(scan, &field, depth))
                return false;
        } else if (known && known->type == PROTOBUF_C_TYPE_STRING && memchr(scan->file + field.value, 0, length))
            return malformed(scan, descriptor, &field, "holds a NUL character");
        else if (repeated && (field.tag & 7) != WIRE_LENGTH)
            pack_run(scan, field, end);
        else if (length >= LARGE_PAYLOAD && !again && is_payload(descriptor, &field) &&
                 length % item_bytes(known) == 0 && is_last_piece(scan, &field, end))
            note_payload(scan, &field);
        else
            emit_from_file(scan, field.start, field.end);
        if (scan->at - scan->released > RESIDENT_BYTES)
            release_behind(scan);
    }
    return true;
}

// Points a tensor at the payloads that its notes stand for. These pointers are unaligned.
static void attach_payloads(ProtobufCMessage *message, void *file) {
    unsigned kept = 0;
    for (unsigned i = 0; i < message->n_unknown_fields; i++) {
        const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
        if (field->tag != NOTE_FIELD) {
            message->unknown_fields[kept++] = *field;
            continue;
        }
        PayloadNote note;
        memcpy(&note, field->data + LENGTH_BYTES, sizeof note);
        TensorProto *tensor = (TensorProto *)message;
        void *payload = (uint8_t *)file + note.offset;
        size_t width = item_bytes(protobuf_c_message_descriptor_get_field(message->descriptor, (unsigned)note.field));
        if (width == sizeof(float)) {
            tensor->float_data = payload;
            tensor->n_float_data = note.length / width;
        } else if (width == sizeof(double)) {
            tensor->double_data = payload;
            tensor->n_double_data = note.length / width;
        } else {
            tensor->raw_data = (ProtobufCBinaryData){note.length, payload};
            tensor->has_raw_data = true;
        }
    }
    message->n_unknown_fields = kept;
}

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size, 1);
}

static void release(void *arena, void *allocation) {
    arena_release(arena, allocation);
}

ModelMessage *unpack_model(Document *document, WireFault *fault) {
    Scan scan = {.document = document, .file = (const uint8_t *)document->file.data, .fault = fault};
    // A small file's skeleton is the file itself, and its padded lengths.
    scan.capacity = !document->mapped && document->file.length < SMALL_SKELETON
                        ? 3 * document->file.length / 2 + SHORT_COPY
                        : LARGE_PAYLOAD;
    scan.skeleton = arena_alloc(&scan.arena, scan.capacity, 1);
    ModelProto *model = NULL;
    if (scan_message(&scan, &onnx__model_proto__descriptor, document->file.length, 0)) {
        release_behind(&scan);
        arena_expect(&document->arena, scan.length);
        ProtobufCAllocator allocator = {allocate, release, &document->arena};
        if (scan.length > MAX_PROTOBUF_BYTES)
            refuse(&scan, RULE_FILE_LIMIT, "the model has more than 2 GiB besides its weights");
        else if (!(model = onnx__model_proto__unpack(&allocator, scan.length, scan.skeleton)))
            refuse(&scan, RULE_FILE_MALFORMED, "the file is damaged: a list of numbers in it cannot be decoded");
    }
    arena_free(&scan.arena);
    if (model && scan.has_notes)
        walk_messages(&model->base, attach_payloads, (void *)document->file.data);
    return model;
}
