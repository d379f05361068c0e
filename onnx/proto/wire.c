// One pass over the file fills protobuf-c's messages. Its own unpacking copies every payload, has no limit on depth and
// gives no reasons; this leaves large payloads in the file, and names the byte at fault.
#include "onnx/proto/wire.h"

#include "onnx/base/limits.h"
#include "onnx/proto/message.h"
#include "onnx/proto/tensors.h"

#include <inttypes.h>
#include <sys/mman.h>

enum {
    LARGE_PAYLOAD = 1 << 10,
    LONGEST_VARINT = 10,
    LONGEST_PREFIX = 5, // Of a tag, and of a length.
    LAST_FIELD = (1 << 29) - 2,
    RESIDENT_BYTES = 256 << 10,
    PAGE_MULTIPLE = 64 << 10,
    FOLIO_BYTES = 2 << 20,
};

enum { DOUBLING = 1, TIGHT = 5 }; // For room_for.

enum { WIRE_VARINT, WIRE_64_BITS, WIRE_LENGTH, WIRE_GROUP_START, WIRE_GROUP_END, WIRE_32_BITS };

typedef struct {
    Document *document;
    Arena *arena;
    const uint8_t *file;
    size_t at, released, restarted_at;
    size_t borrowed;  // The bytes before `at` that stay in the file.
    bool undecodable; // That is told only if no fault with a place turns up.
    bool has_external;
    WireFault *fault;
} Scan;

// One field as it stands in the file. `value` is where its contents start.
typedef struct {
    uint64_t tag;
    size_t start, after_tag, value, end;
    const ProtobufCFieldDescriptor *known;
} Field;

static bool refuse(Scan *scan, RuleId rule, const char *message) {
    scan->fault->rule = rule;
    scan->fault->message = message;
    return false;
}

static bool malformed(Scan *scan, const ProtobufCMessageDescriptor *parent, const Field *field, const char *what) {
    Arena *arena = scan->arena;
    const char *name = field->known ? field->known->name : text(arena, "field %" PRIu64, field->tag >> 3);
    return refuse(
        scan, RULE_FILE_MALFORMED,
        text(arena, "the file is damaged at byte %zu: %s of a %s %s", field->start, name, parent->short_name, what));
}

// Mapped pages count as resident until they are given back, and one touch can map a whole folio.
static void release_behind(Scan *scan) {
    size_t from = scan->released / FOLIO_BYTES * FOLIO_BYTES, to = scan->at / PAGE_MULTIPLE * PAGE_MULTIPLE;
    if (scan->document->mapped && to > from)
        madvise((void *)(scan->file + from), to - from, MADV_DONTNEED);
    scan->released = scan->at;
}

static inline bool read_varint(Scan *scan, size_t end, uint64_t *value) {
    if (scan->at < end && scan->file[scan->at] < 0x80) {
        *value = scan->file[scan->at++];
        return true;
    }
    uint64_t number = 0;
    for (size_t at = scan->at, i = 0; i < LONGEST_VARINT && at < end; i++) {
        uint8_t byte = scan->file[at++];
        number |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            scan->at = at;
            *value = number;
            return true;
        }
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
    Arena *arena = scan->arena;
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
                  text(scan->arena, "subgraphs or types are nested more than %d messages deep, at byte %zu",
                       MAX_MESSAGE_DEPTH, field->start));
}

static inline bool is_legal_tag(uint64_t tag) {
    return tag >> 3 && tag >> 3 <= LAST_FIELD && (tag & 7) <= WIRE_32_BITS;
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

// What one item takes in its message.
static inline size_t item_bytes(ProtobufCType type) {
    switch (type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_ENUM:
    case PROTOBUF_C_TYPE_FLOAT:
        return sizeof(uint32_t);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default:
        return sizeof(uint64_t);
    }
}

static inline void *member_at(ProtobufCMessage *message, unsigned offset) {
    return (char *)message + offset;
}

// A list's room follows from its count, so no capacity need be kept: that is rounded up to its first `digits` bits.
static inline size_t room_for(size_t count, int digits) {
    size_t step = count >> digits ? (size_t)1 << (64 - digits - __builtin_clzll(count)) : 1;
    return (count + step - 1) & ~(step - 1);
}

static void *moved_list(Scan *scan, void *items, size_t count, size_t room, size_t size) {
    void *moved = arena_alloc(scan->arena, room, size);
    if (count) {
        memcpy(moved, items, count * size);
        arena_release(scan->arena, items);
    }
    return moved;
}

// Gives the place of `added` more items in a repeated field.
static inline void *extend(Scan *scan, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, size_t added) {
    char **items = member_at(message, field->offset);
    size_t *count = member_at(message, field->quantifier_offset), before = *count, size = item_bytes(field->type);
    bool is_borrowed = (uintptr_t)*items - (uintptr_t)scan->file < scan->document->file.length;
    // Numbers mostly come all at once, and need little room to grow.
    int digits = wire_type_of(field->type) == WIRE_LENGTH ? DOUBLING : TIGHT;
    *count += added;
    if (*count > room_for(before, digits) || is_borrowed)
        *items = moved_list(scan, *items, before, room_for(*count, digits), size);
    return *items + before * size;
}

// Where a field's next value goes. A single one replaces an earlier one, and so does another choice of its oneof.
static inline void *place_for(Scan *scan, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return extend(scan, message, field, 1);
    void *member = member_at(message, field->offset);
    uint32_t *present = member_at(message, field->quantifier_offset);
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        if (*present != field->id)
            *(void **)member = NULL;
        *present = field->id;
    } else if (field->quantifier_offset)
        *present = true;
    return member;
}

// It is saved as it came.
static void keep_unknown(Scan *scan, ProtobufCMessage *message, const Field *field, bool borrow) {
    size_t count = message->n_unknown_fields++, length = field->end - field->after_tag;
    const uint8_t *bytes = scan->file + field->after_tag;
    if (count == room_for(count, DOUBLING))
        message->unknown_fields = moved_list(scan, message->unknown_fields, count, room_for(count + 1, DOUBLING),
                                             sizeof *message->unknown_fields);
    message->unknown_fields[count] =
        (ProtobufCMessageUnknownField){(uint32_t)(field->tag >> 3), field->tag & 7, length,
                                       borrow ? (uint8_t *)bytes : arena_copy(scan->arena, bytes, length, 1)};
    scan->borrowed += borrow ? length : 0;
}

// Leaves a tensor's elements in the file, unless they are few or continue a list. Such a pointer is unaligned.
static bool borrow_payload(Scan *scan, ProtobufCMessage *message, const Field *field) {
    const ProtobufCFieldDescriptor *known = field->known;
    size_t length = field->end - field->value, size = item_bytes(known->type);
    uint8_t *payload = (uint8_t *)scan->file + field->value;
    if (length < LARGE_PAYLOAD || message->descriptor != &onnx__tensor_proto__descriptor)
        return false;
    if (known->offset == offsetof(TensorProto, raw_data))
        *(ProtobufCBinaryData *)place_for(scan, message, known) = (ProtobufCBinaryData){length, payload};
    else if (known->type == PROTOBUF_C_TYPE_FLOAT || known->type == PROTOBUF_C_TYPE_DOUBLE) {
        size_t *count = member_at(message, known->quantifier_offset);
        if (*count || length % size)
            return false;
        *(void **)member_at(message, known->offset) = payload;
        *count = length / size;
    } else
        return false;
    scan->borrowed += length;
    return true;
}

static inline void put_number(void *place, size_t size, uint64_t number) {
    if (size == sizeof(uint32_t))
        memcpy(place, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
    else
        memcpy(place, &number, sizeof number);
}

// Gives the bits of a number that is known to be whole, and steps over it.
static inline uint64_t decode_number(const uint8_t **next, unsigned wire) {
    uint64_t bits = 0;
    if (wire == WIRE_VARINT) {
        for (int shift = 0;; shift += 7) {
            uint8_t byte = *(*next)++;
            bits |= (uint64_t)(byte & 0x7F) << shift;
            if (byte < 0x80)
                return bits;
        }
    }
    size_t size = wire == WIRE_32_BITS ? sizeof(uint32_t) : sizeof(uint64_t);
    if (wire == WIRE_32_BITS)
        memcpy(&bits, *next, sizeof(uint32_t));
    else
        memcpy(&bits, *next, sizeof(uint64_t));
    *next += size;
    return bits;
}

// Where a number ends that starts at `at`, or 0 if it does not end by `end`.
static inline size_t end_of_number(const uint8_t *file, size_t at, size_t end, unsigned wire) {
    if (wire != WIRE_VARINT) {
        at += wire == WIRE_32_BITS ? sizeof(uint32_t) : sizeof(uint64_t);
        return at <= end ? at : 0;
    }
    for (size_t last = at + LONGEST_VARINT < end ? at + LONGEST_VARINT : end; at < last;)
        if (file[at++] < 0x80)
            return at;
    return 0;
}

// Takes this number and all that follow with the same tag of one byte. A tree ensemble has millions, and counting them
// first saves a third of its check.
static void take_run(Scan *scan, ProtobufCMessage *message, const Field *first, size_t end) {
    const uint8_t *file = scan->file;
    unsigned wire = first->tag & 7;
    size_t size = item_bytes(first->known->type), count = 1, at = first->end;
    for (size_t next;
         first->tag < 0x80 && at < end && file[at] == first->tag && (next = end_of_number(file, at + 1, end, wire));
         at = next)
        count++;
    scan->at = at;
    char *place = extend(scan, message, first->known, count);
    for (const uint8_t *next = file + first->value; count--; next++, place += size)
        put_number(place, size, decode_number(&next, wire));
}

static bool take_packed(Scan *scan, ProtobufCMessage *message, const Field *field) {
    size_t length = field->end - field->value, size = item_bytes(field->known->type), count = 0;
    const uint8_t *bytes = scan->file + field->value;
    if (wire_type_of(field->known->type) != WIRE_VARINT) {
        if (length >= size)
            memcpy(extend(scan, message, field->known, length / size), bytes, length / size * size);
        return length % size == 0;
    }
    for (size_t i = 0; i < length; i++)
        count += bytes[i] < 0x80;
    char *place = count ? extend(scan, message, field->known, count) : NULL;
    scan->at = field->value;
    for (uint64_t number; place && read_varint(scan, field->end, &number); place += size)
        put_number(place, size, number);
    bool whole = scan->at == field->end;
    scan->at = field->end;
    return whole;
}

// Equal neighbours in a list share their copy. A tree ensemble has one of a few words for each node.
static void copy_bytes(Scan *scan, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field, Bytes bytes) {
    ProtobufCBinaryData *place = place_for(scan, message, field);
    bool follows =
        field->label == PROTOBUF_C_LABEL_REPEATED && *(size_t *)member_at(message, field->quantifier_offset) > 1;
    if (!bytes.length)
        *place = (ProtobufCBinaryData){0};
    else if (follows && place[-1].len == bytes.length && memcmp(place[-1].data, bytes.data, bytes.length) == 0)
        *place = place[-1];
    else
        *place = (ProtobufCBinaryData){bytes.length, arena_copy(scan->arena, bytes.data, bytes.length, 1)};
}

// For all but messages, runs, and what stays in the file.
static inline void copy_value(Scan *scan, ProtobufCMessage *message, const Field *field) {
    const ProtobufCFieldDescriptor *known = field->known;
    const char *bytes = (const char *)scan->file + field->value;
    size_t length = field->end - field->value;
    scan->undecodable |=
        field->after_tag - field->start > LONGEST_PREFIX || field->value - field->after_tag > LONGEST_PREFIX;
    if (!known)
        keep_unknown(scan, message, field, false);
    else if (known->type == PROTOBUF_C_TYPE_STRING) {
        const char **place = place_for(scan, message, known);
        *place = text_copy(scan->arena, bytes, length);
    } else if (known->type == PROTOBUF_C_TYPE_BYTES)
        copy_bytes(scan, message, known, (Bytes){length, bytes});
    else if ((field->tag & 7) == WIRE_LENGTH)
        scan->undecodable |= !take_packed(scan, message, field);
    else
        put_number(place_for(scan, message, known), item_bytes(known->type),
                   decode_number(&(const uint8_t *){scan->file + field->value}, field->tag & 7));
}

static inline bool take_value(Scan *scan, ProtobufCMessage *message, const Field *field, size_t end) {
    const ProtobufCFieldDescriptor *known = field->known;
    unsigned wire = field->tag & 7;
    if (known && wire == WIRE_LENGTH && borrow_payload(scan, message, field))
        return true;
    if (field->end - scan->borrowed > MAX_PROTOBUF_BYTES)
        return refuse(scan, RULE_FILE_LIMIT, "the model has more than 2 GiB besides its weights");
    // A string of protobuf-c would end at the NUL.
    bool has_nul = known && known->type == PROTOBUF_C_TYPE_STRING &&
                   memchr(scan->file + field->value, 0, field->end - field->value);
    if (has_nul && !is_prose(known))
        return malformed(scan, message->descriptor, field, "holds a NUL character");
    if (has_nul || wire == WIRE_GROUP_START)
        keep_unknown(scan, message, field, true);
    else if (known && known->label == PROTOBUF_C_LABEL_REPEATED && wire != WIRE_LENGTH)
        take_run(scan, message, field, end);
    else
        copy_value(scan, message, field);
    return true;
}

// The bytes of the small fields that a graph starts with, which are its nodes. It reads only as far as the arena cares.
static size_t leading_bytes(const Scan *scan, const Field *graph) {
    Scan ahead = {.file = scan->file, .at = graph->value};
    Field field = {0};
    uint64_t missing;
    size_t bytes = 0;
    while (bytes < HUGE_EXPECTATION && read_varint(&ahead, graph->end, &field.tag) &&
           skip_value(&ahead, graph->end, &field, &missing) && field.end - field.value < LARGE_PAYLOAD)
        bytes = field.end - graph->value;
    return bytes;
}

// A model starts with its IR version. A second one, and then a second graph, are another model.
static void follow_header(Scan *scan, const ModelProto *model, const Field *field) {
    if (field->known->offset == offsetof(ModelProto, ir_version)) {
        scan->fault->recognized = true;
        scan->restarted_at = model->has_ir_version ? field->start : 0;
    } else if (field->known->offset == offsetof(ModelProto, graph)) {
        if (!model->graph && field->end - field->value >= HUGE_EXPECTATION)
            arena_expect(scan->arena, leading_bytes(scan, field));
        if (model->graph && !scan->fault->joined_at)
            scan->fault->joined_at = scan->restarted_at;
    }
}

// No field of ONNX has a default other than zero.
static ProtobufCMessage *blank_message(Scan *scan, const ProtobufCMessageDescriptor *descriptor) {
    ProtobufCMessage *message = arena_alloc(scan->arena, 1, descriptor->sizeof_message);
    message->descriptor = descriptor;
    return message;
}

static bool is_external_tensor(const ProtobufCMessage *message) {
    return message->descriptor == &onnx__tensor_proto__descriptor &&
           ((const TensorProto *)message)->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
}

// A message that comes in parts is filled again by each, which merges them as protobuf does.
static bool fill_message(Scan *scan, ProtobufCMessage *message, size_t end, int depth) {
    while (scan->at < end) {
        Field field;
        if (!read_field(scan, message->descriptor, end, depth, &field))
            return false;
        if (field.known && !depth)
            follow_header(scan, (const ModelProto *)message, &field);
        if (field.known && field.known->type == PROTOBUF_C_TYPE_MESSAGE) {
            if (depth >= MAX_MESSAGE_DEPTH)
                return too_deep(scan, &field);
            ProtobufCMessage **inner = place_for(scan, message, field.known);
            if (field.known->label == PROTOBUF_C_LABEL_REPEATED || !*inner)
                *inner = blank_message(scan, field.known->descriptor);
            scan->at = field.value;
            if (!fill_message(scan, *inner, field.end, depth + 1))
                return false;
            scan->has_external |= is_external_tensor(*inner);
        } else if (!take_value(scan, message, &field, end))
            return false;
        if (scan->at - scan->released > RESIDENT_BYTES)
            release_behind(scan);
    }
    return true;
}

ModelMessage *unpack_model(Document *document, WireFault *fault) {
    Scan scan = {document, &document->arena, (const uint8_t *)document->file.data, .fault = fault};
    ProtobufCMessage *model = blank_message(&scan, &onnx__model_proto__descriptor);
    if (!fill_message(&scan, model, document->file.length, 0))
        return NULL;
    release_behind(&scan);
    document->is_whole = !scan.has_external;
    if (!scan.undecodable)
        return (ModelProto *)model;
    refuse(&scan, RULE_FILE_MALFORMED, "the file is damaged: a list of numbers in it cannot be decoded");
    return NULL;
}

static void *allocate(void *arena, size_t size) {
    return arena_alloc(arena, size, 1);
}

static void release(void *arena, void *allocation) {
    arena_release(arena, allocation);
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
