#include "onnx/proto/payload.h"

#include "onnx/proto/tensor_data.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { CHUNK_BYTES = 16 << 10 };

// Where bytes lie: in an open file, or else in memory. Reading a mapped file by its descriptor keeps its pages out of
// memory.
typedef struct {
    int descriptor;
    uint64_t offset;
    Bytes bytes;
    bool must_close;
} Source;

static Source source_of_bytes(const Document *document, Bytes bytes) {
    uintptr_t offset = (uintptr_t)bytes.data - (uintptr_t)document->file.data;
    return (Source){document->mapped && offset < document->file.length ? document->descriptor : -1, offset, bytes};
}

// Returns 0 or an errno.
static int open_source(Arena *arena, Document *document, const Tensor *tensor, Source *source) {
    ExternalRange range = {0};
    Bytes raw;
    if (tensor->is_external && !tensor->recipe && !locate_external(arena, document, tensor, &range).message &&
        range.path) {
        int descriptor = open(range.path, O_RDONLY | O_CLOEXEC);
        *source = (Source){descriptor, range.offset, {range.length}, .must_close = descriptor >= 0};
        return descriptor < 0 ? errno : 0;
    }
    if (!tensor_raw(arena, document, tensor, &raw))
        return EINVAL;
    *source = source_of_bytes(document, raw);
    return 0;
}

static void copy_source(Output *output, Source source) {
    if (source.descriptor >= 0)
        output_copy(output, source.descriptor, source.offset, source.bytes.length);
    else
        output_write(output, source.bytes.data, source.bytes.length);
}

void write_bytes(Document *document, Output *output, Bytes bytes) {
    copy_source(output, source_of_bytes(document, bytes));
}

// NULL if the file ends too soon.
static const char *read_chunk(Source source, size_t offset, size_t length, char *room) {
    if (source.descriptor < 0)
        return source.bytes.data + offset;
    return pread(source.descriptor, room, length, (off_t)(source.offset + offset)) == (ssize_t)length ? room : NULL;
}

static void apply_recipe(Arena *arena, Output *output, const Tensor *lazy, Source source) {
    size_t count = (size_t)tensor_count(lazy), bits = (size_t)element_info(lazy->recipe->source.element)->bits;
    size_t step = (size_t)CHUNK_BYTES * 8 / bits;
    Buffer computed = {.arena = arena};
    char room[CHUNK_BYTES];
    for (size_t done = 0; done < count && !output_error(output); done += step) {
        size_t elements = count - done < step ? count - done : step;
        const char *chunk = read_chunk(source, done * bits / 8, (elements * bits + 7) / 8, room);
        if (!chunk) {
            output_fail(output, EIO);
            return;
        }
        computed.length = 0;
        lazy->recipe->apply(lazy, chunk, elements, &computed);
        output_write(output, computed.data, computed.length);
    }
}

void write_payload(Document *document, Output *output, const Tensor *tensor) {
    Arena scratch = {0};
    Source source = {0};
    int error = open_source(&scratch, document, tensor->recipe ? &tensor->recipe->source : tensor, &source);
    if (error)
        output_fail(output, error);
    else if (tensor->recipe)
        apply_recipe(&scratch, output, tensor, source);
    else
        copy_source(output, source);
    if (source.must_close)
        close(source.descriptor);
    arena_free(&scratch);
}
