// Fields that protobuf-c must not see. The scan leaves a note in place of each, which is redeemed after unpacking.
#pragma once

#include "onnx/proto/document.h"

enum {
    NOTE_FIELD = (1 << 29) - 1,
    LENGTH_BYTES = 5, // Of every length that the scan writes.
};

typedef enum {
    NOTE_PAYLOAD,  // A tensor's elements, which protobuf-c would copy.
    NOTE_VERBATIM, // What it would refuse or cut short. It is kept among the unknown fields, and so saved as it came.
} NoteKind;

// The range is of the payload's elements, or of all that follows a verbatim field's tag.
typedef struct {
    uint64_t kind, tag, offset, length;
} WireNote;

// Points the messages at what their notes stand for in the file. These pointers are unaligned.
void redeem_notes(ModelMessage *model, Bytes file);
