#include "onnx/proto/external.h"

#include "onnx/base/path.h"
#include "onnx/proto/message.h"
#include "onnx/proto/tensors.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *path;
    uint64_t size;
    const char *link;
    TensorFault fault;
} DataFile;

static DataFile unusable(Arena *arena, const char *location, const char *why, const char *help) {
    return (DataFile){
        .fault = {RULE_TENSOR_EXTERNAL_FILE, text(arena, "keeps its data in '%s', %s", location, why), help}};
}

Names data_file_places(Arena *arena, const char *model, const char *location) {
    Names places = {0};
    const char *real_model = resolved_path(arena, model);
    PUSH(arena, places, path_beside(arena, model, location));
    if (real_model)
        PUSH(arena, places, path_beside(arena, real_model, location));
    return places;
}

static bool is_symbolic_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

// A download cache links the model and its data to files that are named by their hashes. That is no fault of the model.
static const char *kind_of_link(Arena *arena, const char *model, const char *location, const struct stat *target) {
    const char *real_model = resolved_path(arena, model);
    if (real_model && !same_text(file_name_of(real_model), file_name_of(model)))
        return NULL;
    if (is_symbolic_link(path_beside(arena, model, location)))
        return "a symbolic link";
    return target->st_nlink > 1 ? "one of several hard links to a file" : NULL;
}

static DataFile examine(Arena *arena, const char *model, const char *location) {
    const char *beside = "put the data file in the model's folder, and name it by a relative path";
    if (same_text(model, "-"))
        return unusable(arena, location, "but a model on standard input has no folder", "give the model by its path");
    if (location[0] == '/')
        return unusable(arena, location, "an absolute path", beside);
    const char *folder = resolved_path(arena, folder_of(arena, model)), *real_model = resolved_path(arena, model);
    const char *real_folder = real_model ? folder_of(arena, real_model) : NULL;
    const char *path = NULL;
    Names places = data_file_places(arena, model, location);
    EACH (place, places)
        path = path ? path : resolved_path(arena, *place);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return unusable(arena, location, text(arena, "which cannot be found: %s", strerror(errno)),
                        "copy or download that file along with the model, into the same folder");
    if (!path_below(path, folder) && !path_below(path, real_folder))
        return unusable(arena, location, "which lies outside the model's folder", beside);
    if (!S_ISREG(status.st_mode))
        return unusable(arena, location, "which is not a plain file", beside);
    return (DataFile){
        .path = path, .size = (uint64_t)status.st_size, .link = kind_of_link(arena, model, location, &status)};
}

static const DataFile *data_file(Document *document, const char *location) {
    void **slot = table_slot(&document->arena, &document->data_files, location);
    if (!*slot) {
        DataFile file = examine(&document->arena, document->path, location);
        *slot = COPY_ARRAY(&document->arena, DataFile, &file, 1);
    }
    return *slot;
}

// Leaves `number` alone if there is no entry.
static bool parse_count(const char *entry, uint64_t *number) {
    if (!entry)
        return true;
    errno = 0;
    *number = strtoull(entry, NULL, 10);
    return *entry && strspn(entry, "0123456789") == strlen(entry) && !errno;
}

static TensorFault range_fault(const char *message) {
    return (TensorFault){RULE_TENSOR_EXTERNAL_RANGE, message, "the model and its data file must come from one export"};
}

static const char *external_entry(const Tensor *tensor, const char *key) {
    return tensor->message ? find_entry(tensor->message->external_data, tensor->message->n_external_data, key) : NULL;
}

const char *tensor_location(const Tensor *tensor) {
    return external_entry(tensor, "location");
}

static size_t data_key_count(const Tensor *tensor) {
    return tensor->is_external && tensor->message ? tensor->message->n_external_data : 0;
}

Names data_keys(Arena *arena, const Tensor *tensor) {
    Names keys = {0};
    for (size_t i = 0; i < data_key_count(tensor); i++) {
        const char *key = tensor->message->external_data[i]->key;
        PUSH(arena, keys, key ? key : "");
    }
    return keys;
}

static bool is_defined_key(const char *key) {
    static const char *const defined[] = {"location", "offset", "length", "checksum"};
    for (size_t i = 0; key && i < COUNT(defined); i++)
        if (same_text(defined[i], key))
            return true;
    return false;
}

bool drop_extra_data_keys(const Tensor *tensor) {
    size_t count = data_key_count(tensor), kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_defined_key(tensor->message->external_data[i]->key))
            tensor->message->external_data[kept++] = tensor->message->external_data[i];
    if (kept < count)
        tensor->message->n_external_data = kept;
    return kept < count;
}

TensorFault locate_external(Arena *arena, Document *document, const Tensor *tensor, ExternalRange *range) {
    const char *location = tensor_location(tensor);
    const char *offset = external_entry(tensor, "offset");
    const char *length = external_entry(tensor, "length");
    if (!location || !*location)
        return range_fault("is marked as external, but names no location");
    const DataFile *file = data_file(document, location);
    if (file->fault.message)
        return file->fault;
    uint64_t needed = (uint64_t)tensor_bytes(tensor);
    *range = (ExternalRange){location, file->path, 0, needed};
    if (!parse_count(offset, &range->offset))
        return range_fault(text(arena, "has the external offset '%s', which is no count of bytes", offset));
    // To ONNX and ONNX Runtime, a length of 0 is one that is not stated.
    uint64_t stated = 0;
    if (!parse_count(length, &stated) || (stated && stated != needed))
        return range_fault(
            text(arena, "needs %s, but its external length is '%s'", counted(arena, needed, "byte"), length));
    if (range->offset > file->size || needed > file->size - range->offset)
        return (TensorFault){RULE_TENSOR_EXTERNAL_FILE,
                             text(arena, "needs %s at offset %" PRIu64 " of '%s', which is cut off after %" PRIu64,
                                  counted(arena, needed, "byte"), range->offset, location, file->size),
                             "download or export the data file again; under Git LFS, run 'git lfs pull'"};
    return (TensorFault){0};
}

bool read_external(Arena *arena, Document *document, const Tensor *tensor, Bytes *raw) {
    ExternalRange range = {0};
    if (locate_external(arena, document, tensor, &range).message || !range.path)
        return false;
    char *bytes = arena_alloc(arena, range.length, 1);
    int descriptor = open(range.path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    ssize_t count = pread(descriptor, bytes, range.length, (off_t)range.offset);
    close(descriptor);
    *raw = (Bytes){range.length, bytes};
    return count == (ssize_t)range.length;
}

const char *data_link(Document *document, const Tensor *tensor) {
    const char *location = tensor_location(tensor);
    return tensor->is_external && location ? data_file(document, location)->link : NULL;
}

bool is_data_file(const Document *document, const char *path) {
    for (size_t i = 0; i < document->data_files.count; i++) {
        const DataFile *file = document->data_files.entries[i].value;
        if (file->path && same_file(file->path, path))
            return true;
    }
    return false;
}

uint64_t data_file_bytes(const Document *document) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < document->data_files.count; i++)
        bytes += ((const DataFile *)document->data_files.entries[i].value)->size;
    return bytes;
}

typedef struct {
    Arena *arena;
    Table seen;
    Names names;
} Locations;

static void collect_location(TensorProto *message, void *context) {
    Locations *locations = context;
    Tensor tensor = stored_tensor(message);
    const char *location = tensor.is_external ? tensor_location(&tensor) : NULL;
    if (location && table_mark(locations->arena, &locations->seen, location, strlen(location)))
        PUSH(locations->arena, locations->names, location);
}

Names data_locations(Arena *arena, Document *document) {
    Locations locations = {arena};
    if (!document->is_whole)
        walk_tensors(document->message, collect_location, &locations);
    return locations.names;
}
