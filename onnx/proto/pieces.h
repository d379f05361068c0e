// Reading a tensor of any size piece by piece, without holding it.
#pragma once

#include "onnx/ir/tensor.h"
#include "onnx/proto/document.h"

// Where bytes lie: in an open file, or else in memory. Reading a mapped file by its descriptor keeps its pages out of
// memory.
typedef struct {
    int descriptor;
    uint64_t offset;
    Bytes bytes;
} Source;

Source source_of_bytes(const Document *document, Bytes bytes);

typedef struct TensorReader {
    Arena arena;
    Tensor tensor;
    Source source;              // Of a stored tensor, or the whole source of a recipe that needs that.
    struct TensorReader *inner; // Of any other recipe's source.
    char *room;
    size_t done; // Elements.
    bool must_close;
    int error; // An errno, once reading has failed.
} TensorReader;

// For a sound numeric tensor, stored or lazy. Close it even if it has an `error`.
void open_reader(TensorReader *reader, Document *document, const Tensor *tensor);
// The next elements, which last until the next call. False at the end, and after an error.
bool next_piece(TensorReader *reader, Piece *piece);
// The same, of at most `most` elements, which must be a multiple of 8.
bool next_short_piece(TensorReader *reader, size_t most, Piece *piece);
void close_reader(TensorReader *reader);

// Whether two tensors are sound, and have the same type, shape and bits.
bool tensors_equal(Document *document, const Tensor *a, const Tensor *b);

// Calls `observer` every few megabytes with the bytes of weights that readers have read so far.
void on_reading_progress(void (*observer)(uint64_t bytes));
