// protobuf-c copies every payload, has no limit on depth and gives no reasons. So one scan first copies the file to a
// skeleton: it finds faults with their place, and leaves a private note in place of each large payload.
#include "onnx/proto/wire.h"

#include "onnx/base/limits.h"
#include "onnx/proto/message.h"
#include "onnx/proto/tensors.h"
#include "onnx/proto/wire_note.h"

#include <inttypes.h>
#include <sys/mman.h>

enum {
    LARGE_PAYLOAD = 1 << 10,
    SMALL_SKELETON = 1 << 20,
    GROWN_SKELETON = 128 << 10,
    LARGE_SKELETON = 32 << 20,
    LONGEST_VARINT = 10,
    SHORT_COPY = 32,
    RESIDENT_BYTES = 256 << 10,
    PAGE_MULTIPLE = 64 << 10,
    FOLIO_BYTES = 2 << 20,
};

enum { WIRE_VARINT, WIRE_64_BITS, WIRE_LENGTH, WIRE_GROUP_START, WIRE_GROUP_END, WIRE_32_BITS };

typedef struct {
    Document *document;
    const uint8_t *file;
    size_t at, released, restarted_at;
    Arena arena;
    uint8_t *skeleton;
    size_t length, capacity;
    bool has_notes;
    bool met_parts, merges; // Some message comes in parts; and this scan, the second, joins them.
    WireFault *fault;
} Scan;

// One field as it stands in the file. `value` is where its contents start.
typedef struct {
    uint64_t tag;
    size_t start, after_tag, value, end;
    const ProtobufCFieldDescriptor *known;
} Field;

typedef LIST(Field) Fields;

// What has been met in one message, over all its parts.
typedef struct {
    const ProtobufCMessageDescriptor *descriptor;
    int depth;
    bool in_parts;
    uint64_t seen;
    Fields deferred; // In a scan that merges: the fields that hold a single message.
} Progress;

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

static bool too_deep(Scan *scan, const Field *field) {
    return refuse(scan, RULE_FILE_LIMIT,
                  text(&scan->document->arena, "subgraphs or types are nested more than %d messages deep, at byte %zu",
                       MAX_MESSAGE_DEPTH, field->start));
}

static inline bool is_legal_tag(uint64_t tag) {
    return tag >> 3 && tag >> 3 < NOTE_FIELD && (tag & 7) <= WIRE_32_BITS;
}

// Steps over a group, the wire format's old way to nest, which ends at a tag of its own number.
static bool skip_group(Scan *scan, size_t end, int depth, uint64_t start_tag) {
    Field inner = {0};
    uint64_t missing;
    while (depth < MAX_MESSAGE_DEPTH && read_varint(scan, end, &inner.tag) && is_legal_tag(inner.tag)) {
        if ((inner.tag & 7) == WIRE_GROUP_END)
            return inner.tag == start_tag + 1;
        if ((inner.tag & 7) == WIRE_GROUP_START ? !skip_group(scan, end, depth + 1, inner.tag)
                                                : !skip_value(scan, end, &inner, &missing))
            break;
    }
    return false;
}

static bool read_field(Scan *scan, const ProtobufCMessageDescriptor *parent, size_t end, int depth, Field *field) {
    *field = (Field){.start = scan->at};
    uint64_t missing = 1;
    if (read_varint(scan, end, &field->tag)) {
        unsigned wire = field->tag & 7;
        field->after_tag = scan->at;
        if (!is_legal_tag(field->tag) || wire == WIRE_GROUP_END)
            return malformed(scan, parent, field, "is no legal field");
        const ProtobufCFieldDescriptor *known = field->known = field_numbered(parent, field->tag >> 3);
        if (known && wire != wire_type_of(known->type) &&
            !(wire == WIRE_LENGTH && known->label == PROTOBUF_C_LABEL_REPEATED))
            return malformed(scan, parent, field, "has the wrong encoding");
        if (wire == WIRE_GROUP_START) {
            bool closed = skip_group(scan, end, depth, field->tag);
            field->value = field->end = scan->at;
            return closed || malformed(scan, parent, field, "is no legal field");
        }
        if (skip_value(scan, end, field, &missing))
            return true;
    }
    return depth ? malformed(scan, parent, field, "runs past its end") : cut_off(scan, missing);
}

// Text that names nothing may hold any character.
static bool is_prose(const ProtobufCFieldDescriptor *field) {
    static const char *const names[] = {"doc_string", "value", "producer_name", "producer_version", "denotation"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (same_text(field->name, names[i]))
            return true;
    return false;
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
    while (last && scan->at < end && read_varint(scan, end, &field.tag) &&
           ((field.tag & 7) == WIRE_GROUP_START ? skip_group(scan, end, 0, field.tag)
                                                : skip_value(scan, end, &field, &missing)))
        last = field.tag >> 3 != payload->tag >> 3;
    scan->at = payload->end;
    return last;
}

static void leave_note(Scan *scan, NoteKind kind, const Field *field) {
    size_t start = kind == NOTE_PAYLOAD ? field->value : field->after_tag;
    WireNote note = {kind, field->tag, start, field->end - start};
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

static bool scan_message(Scan *scan, const ProtobufCMessageDescriptor *descriptor, const Field *parts, size_t count,
                         int depth);

// Writes the parts of one message as one field.
static bool scan_nested(Scan *scan, const Field *parts, size_t count, int depth) {
    if (depth >= MAX_MESSAGE_DEPTH)
        return too_deep(scan, parts);
    size_t opened = open_field(scan, parts->known->id);
    if (!scan_message(scan, parts->known->descriptor, parts, count, depth + 1))
        return false;
    close_field(scan, opened);
    return true;
}

// A model starts with its IR version. A second one, and then a second graph, are another model.
static void follow_header(Scan *scan, const Field *field, bool again) {
    if (field->known->offset == offsetof(ModelProto, ir_version)) {
        scan->fault->recognized = true;
        scan->restarted_at = again ? field->start : 0;
    } else if (field->known->offset == offsetof(ModelProto, graph) && again && !scan->fault->joined_at)
        scan->fault->joined_at = scan->restarted_at;
}

static inline bool scan_part(Scan *scan, Progress *progress, size_t end) {
    const ProtobufCMessageDescriptor *descriptor = progress->descriptor;
    while (scan->at < end) {
        Field field;
        if (!read_field(scan, descriptor, end, progress->depth, &field))
            return false;
        const ProtobufCFieldDescriptor *known = field.known;
        uint64_t bit = known ? UINT64_C(1) << (known - descriptor->fields) : 0;
        bool again = progress->seen & bit, repeated = known && known->label == PROTOBUF_C_LABEL_REPEATED;
        size_t length = field.end - field.value;
        progress->seen |= bit;
        if (known && !progress->depth)
            follow_header(scan, &field, again);
        if (known && known->type == PROTOBUF_C_TYPE_MESSAGE) {
            scan->met_parts |= again && !repeated;
            if (scan->merges && !repeated)
                PUSH(&scan->arena, progress->deferred, field);
            else if (!scan_nested(scan, &field, 1, progress->depth))
                return false;
        } else if (known && known->type == PROTOBUF_C_TYPE_STRING && memchr(scan->file + field.value, 0, length)) {
            if (!is_prose(known))
                return malformed(scan, descriptor, &field, "holds a NUL character");
            leave_note(scan, NOTE_VERBATIM, &field);
        } else if ((field.tag & 7) == WIRE_GROUP_START)
            leave_note(scan, NOTE_VERBATIM, &field);
        else if (repeated && (field.tag & 7) != WIRE_LENGTH)
            pack_run(scan, field, end);
        else if (length >= LARGE_PAYLOAD && !again && !progress->in_parts && is_payload(descriptor, &field) &&
                 length % item_bytes(known) == 0 && is_last_piece(scan, &field, end))
            leave_note(scan, NOTE_PAYLOAD, &field);
        else
            emit_from_file(scan, field.start, field.end);
        if (scan->at - scan->released > RESIDENT_BYTES)
            release_behind(scan);
    }
    return true;
}

// The parts that protobuf would merge into a field. One choice of a oneof ends those of another before it.
static Fields parts_of(Scan *scan, const ProtobufCFieldDescriptor *wanted, Fields all) {
    Fields parts = {0};
    EACH (field, all) {
        if (field->known == wanted)
            PUSH(&scan->arena, parts, *field);
        else if (field->known->flags & wanted->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
            parts.count = 0;
    }
    return parts;
}

// protobuf-c would merge parts too, but in quadratic time, and without the earlier ones' unknown fields.
static bool scan_message(Scan *scan, const ProtobufCMessageDescriptor *descriptor, const Field *parts, size_t count,
                         int depth) {
    Progress progress = {descriptor, depth, count > 1};
    for (size_t i = 0; i < count; i++) {
        scan->at = parts[i].value;
        if (!scan_part(scan, &progress, parts[i].end))
            return false;
    }
    for (unsigned i = 0; progress.deferred.count && i < descriptor->n_fields; i++) {
        Fields inner = parts_of(scan, &descriptor->fields[i], progress.deferred);
        if (inner.count && !scan_nested(scan, inner.items, inner.count, depth))
            return false;
    }
    scan->at = parts[count - 1].end;
    return true;
}

// Few files have parts, so the first scan only looks out for them.
static bool scan_file(Scan *scan) {
    const Field whole = {.end = scan->document->file.length};
    if (!scan_message(scan, &onnx__model_proto__descriptor, &whole, 1, 0))
        return false;
    if (!scan->met_parts)
        return true;
    scan->merges = true;
    scan->length = 0;
    return scan_message(scan, &onnx__model_proto__descriptor, &whole, 1, 0);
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
    if (scan_file(&scan)) {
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
        redeem_notes(model, document->file);
    return model;
}

// A TensorProto cannot nest, so it needs no scan.
bool unpack_tensor(Document *document, Tensor *tensor) {
    ProtobufCAllocator allocator = {allocate, release, &document->arena};
    TensorProto *message =
        onnx__tensor_proto__unpack(&allocator, document->file.length, (const uint8_t *)document->file.data);
    if (!message || !message->has_data_type)
        return false;
    *tensor = stored_tensor(message);
    return true;
}
