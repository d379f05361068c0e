#include "onnx/proto/pieces.h"

#include "onnx/proto/tensor_data.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// A piece of floats and what it becomes fit the processor's second cache.
enum { PIECE_ELEMENTS = 32 << 10, PROGRESS_BYTES = 16 << 20 };

static void (*progress_observer)(uint64_t);
static uint64_t bytes_read;

void on_reading_progress(void (*observer)(uint64_t)) {
    progress_observer = observer;
}

Source source_of_bytes(const Document *document, Bytes bytes) {
    uintptr_t offset = (uintptr_t)bytes.data - (uintptr_t)document->file.data;
    return (Source){document->mapped && offset < document->file.length ? document->descriptor : -1, offset, bytes};
}

static void open_stored(TensorReader *reader, Document *document) {
    const Tensor *tensor = &reader->tensor;
    ExternalRange range = {0};
    Bytes raw;
    if (tensor->is_external && !locate_external(&reader->arena, document, tensor, &range).message && range.path) {
        reader->source = (Source){open(range.path, O_RDONLY | O_CLOEXEC), range.offset, {range.length}};
        reader->must_close = reader->source.descriptor >= 0;
        reader->error = reader->must_close ? 0 : errno;
    } else if (tensor_raw(&reader->arena, document, tensor, &raw))
        reader->source = source_of_bytes(document, raw);
    else
        reader->error = EINVAL;
}

static void read_whole_source(TensorReader *reader) {
    TensorReader *inner = reader->inner;
    Element element = inner->tensor.element;
    char *whole = arena_alloc(&reader->arena, (size_t)tensor_bytes(&inner->tensor), 1), *next = whole;
    for (Piece piece; next_piece(inner, &piece); next += piece_bytes(element, piece))
        memcpy(next, piece.data, piece_bytes(element, piece));
    reader->source.bytes.data = whole;
}

void open_reader(TensorReader *reader, Document *document, const Tensor *tensor) {
    *reader = (TensorReader){.tensor = *tensor};
    if (!tensor->recipe) {
        open_stored(reader, document);
        return;
    }
    reader->inner = NEW(&reader->arena, TensorReader);
    open_reader(reader->inner, document, &tensor->recipe->source);
    if (tensor->recipe->needs_whole)
        read_whole_source(reader);
    reader->error = reader->inner->error;
}

static char *room_of(TensorReader *reader) {
    size_t count = (size_t)tensor_count(&reader->tensor);
    Piece longest = {.count = count < PIECE_ELEMENTS ? count : PIECE_ELEMENTS};
    if (!reader->room)
        reader->room = arena_alloc(&reader->arena, piece_bytes(reader->tensor.element, longest), 1);
    return reader->room;
}

static const char *read_stored(TensorReader *reader, Piece wanted) {
    Source source = reader->source;
    size_t length = piece_bytes(reader->tensor.element, wanted);
    size_t offset = piece_bytes(reader->tensor.element, (Piece){.count = wanted.first});
    if (source.descriptor < 0)
        return source.bytes.data + offset;
    if (pread(source.descriptor, room_of(reader), length, (off_t)(source.offset + offset)) != (ssize_t)length)
        reader->error = EIO;
    if (progress_observer && (bytes_read + length) / PROGRESS_BYTES > bytes_read / PROGRESS_BYTES)
        progress_observer(bytes_read + length);
    bytes_read += length;
    return reader->room;
}

static const char *compute(TensorReader *reader, Piece wanted) {
    const Recipe *recipe = reader->tensor.recipe;
    wanted.data = reader->source.bytes.data;
    if (recipe->needs_whole || next_short_piece(reader->inner, wanted.count, &wanted))
        recipe->apply(&reader->tensor, wanted, room_of(reader));
    reader->error = reader->inner->error;
    return reader->room;
}

bool next_short_piece(TensorReader *reader, size_t most, Piece *piece) {
    size_t left = (size_t)tensor_count(&reader->tensor) - reader->done;
    if (reader->error || !left)
        return false;
    *piece = (Piece){NULL, reader->done, left < most ? left : most};
    piece->data = (reader->inner ? compute : read_stored)(reader, *piece);
    reader->done += piece->count;
    return !reader->error;
}

bool next_piece(TensorReader *reader, Piece *piece) {
    return next_short_piece(reader, PIECE_ELEMENTS, piece);
}

void close_reader(TensorReader *reader) {
    if (reader->inner)
        close_reader(reader->inner);
    if (reader->must_close)
        close(reader->source.descriptor);
    arena_free(&reader->arena);
}

static bool strings_equal(Strings a, Strings b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = same_bytes(a.items[i], b.items[i]);
    return same;
}

// Two readers of one type and count give pieces of one length.
static bool elements_equal(Document *document, const Tensor *a, const Tensor *b) {
    TensorReader left, right;
    open_reader(&left, document, a);
    open_reader(&right, document, b);
    bool same = true;
    for (Piece one, other; same && next_piece(&left, &one);)
        same = next_piece(&right, &other) && one.count == other.count &&
               memcmp(one.data, other.data, piece_bytes(a->element, one)) == 0;
    same &= !left.error && !right.error;
    close_reader(&left);
    close_reader(&right);
    return same;
}

bool tensors_equal(Document *document, const Tensor *a, const Tensor *b) {
    Arena scratch = {0};
    bool alike = a->element == b->element && !tensor_fault(&scratch, document, a).message &&
                 !tensor_fault(&scratch, document, b).message &&
                 shape_same(shape_of_ints(&scratch, a->dims), shape_of_ints(&scratch, b->dims));
    arena_free(&scratch);
    return alike &&
           (a->element == ELEMENT_STRING ? strings_equal(a->strings, b->strings) : elements_equal(document, a, b));
}
