// From a document to files: the model, and its external data.
#include "onnx/base/limits.h"
#include "onnx/base/output.h"
#include "onnx/base/path.h"
#include "onnx/proto/external.h"
#include "onnx/proto/message.h"
#include "onnx/proto/pack.h"
#include "onnx/proto/payload.h"
#include "onnx/proto/tensors.h"

#include <inttypes.h>

enum {
    // Runtimes need small tensors, such as a Reshape's shape, while they load the graph.
    SMALLEST_MOVED = 1 << 10,
    // Runtimes map large tensors, which works at multiples of Windows' allocation granularity.
    MAPPED_BYTES = 1 << 20,
    MAPPED_ALIGNMENT = 64 << 10,
    PLAIN_ALIGNMENT = 64,
};

// A tensor, and the message that says where it is.
typedef struct {
    Tensor tensor;
    TensorProto *message;
} Weight;

typedef struct {
    Document *document;
    Arena *arena;
    const char *path, *data_path;
    SaveOptions options;
    Findings *findings;
    LIST(Weight) weights; // Those that lie in a data file, or are to.
    Table reach;          // By location: whether tensors may stay there.
    Output *data;
} Saver;

static bool goes_outside(SaveOptions options, const Tensor *tensor) {
    bool movable = tensor->element != ELEMENT_STRING && tensor_bytes(tensor) >= SMALLEST_MOVED;
    return tensor->is_external ? !options.embed_data : options.external_data && movable;
}

bool will_be_external(const Document *document, const Tensor *tensor) {
    return goes_outside(document->planned, tensor);
}

static void collect_weight(TensorProto *message, void *context) {
    Saver *saver = context;
    Tensor tensor = tensor_of(saver->document, message);
    if (goes_outside(saver->options, &tensor))
        PUSH(saver->arena, saver->weights, (Weight){tensor, message});
    else if (tensor.is_external)
        embed_tensor(saver->document, message);
}

static bool rewrites_in_place(Saver *saver) {
    const char *input = resolved_path(saver->arena, saver->document->path);
    const char *output = resolved_path(saver->arena, saver->path);
    return input && output && same_text(input, output);
}

// Whether a model at the new path would find this tensor's data file where it is.
static bool stays_in_reach(Saver *saver, const Tensor *tensor) {
    ExternalRange range = {0};
    if (!tensor->is_external || locate_external(saver->arena, saver->document, tensor, &range).message)
        return false;
    const char *folder = folder_of(saver->arena, saver->path);
    return rewrites_in_place(saver) || (path_below(range.path, resolved_path(saver->arena, folder)) &&
                                        same_file(range.path, text(saver->arena, "%s/%s", folder, range.location)));
}

static bool may_stay(Saver *saver, const Tensor *tensor) {
    const char *location = tensor->is_external ? tensor_location(tensor) : NULL;
    if (!location)
        return false;
    bool **known = (bool **)table_slot(saver->arena, &saver->reach, location);
    if (!*known) {
        *known = NEW(saver->arena, bool);
        **known = stays_in_reach(saver, tensor);
    }
    return **known;
}

static bool is_in_own_file(Saver *saver, const Tensor *tensor) {
    return may_stay(saver, tensor) && same_text(tensor_location(tensor), file_name_of(saver->data_path));
}

static bool needs_data_file(Saver *saver) {
    EACH (weight, saver->weights)
        if (!(saver->options.external_data ? is_in_own_file : may_stay)(saver, &weight->tensor))
            return true;
    return false;
}

static Saver new_saver(Document *document, const char *path, SaveOptions options) {
    Arena *arena = &document->arena;
    Saver saver = {document, arena, path, same_text(path, NULL_DEVICE) ? path : text(arena, "%s" DATA_SUFFIX, path),
                   options};
    if (!document->is_whole || options.external_data)
        walk_tensors(document->message, collect_weight, &saver);
    return saver;
}

const char *data_file_to_write(Document *document, const char *path, SaveOptions options) {
    Saver saver = new_saver(document, path, options);
    return !is_stream(path) && needs_data_file(&saver) ? saver.data_path : NULL;
}

static void move_to_data_file(Saver *saver, const Weight *weight, const char *location) {
    Arena *arena = &saver->document->arena;
    TensorProto *tensor = weight->message;
    int64_t length = tensor_bytes(&weight->tensor);
    output_align(saver->data, length >= MAPPED_BYTES ? MAPPED_ALIGNMENT : PLAIN_ALIGNMENT);
    EntryProto *entries[] = {new_entry(arena, "location", location),
                             new_entry(arena, "offset", text(arena, "%" PRIu64, output_size(saver->data))),
                             new_entry(arena, "length", text(arena, "%" PRId64, length))};
    write_payload(saver->document, saver->data, &weight->tensor);
    clear_elements(saver->document, tensor);
    saver->document->is_whole = false;
    tensor->has_data_location = true;
    tensor->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
    tensor->external_data = COPY_ARRAY(arena, EntryProto *, entries, COUNT(entries));
    tensor->n_external_data = COUNT(entries);
}

static const char *write_data_file(Saver *saver) {
    if (saver->weights.count && same_text(saver->path, "-"))
        return "a model with external data cannot go to standard output; give -o a file";
    if (!needs_data_file(saver))
        return NULL;
    if (is_stream(saver->path) && !same_text(saver->path, NULL_DEVICE))
        return text(saver->arena, "a model with external data cannot go to %s; give -o a plain file", saver->path);
    saver->data = output_open_here(saver->arena, saver->data_path);
    // The input's own data file only grows, so it serves the input until that is replaced, and all that share it.
    bool grows = is_data_file(saver->document, saver->data_path);
    if (grows)
        output_copy_file(saver->data, saver->data_path);
    // A tensor may stand at several places, and moves once.
    Table moved = {0};
    EACH (weight, saver->weights)
        if (table_mark(saver->arena, &moved, (const void *)&weight->message, sizeof(void *)) &&
            !(grows && is_in_own_file(saver, &weight->tensor)))
            move_to_data_file(saver, weight, file_name_of(saver->data_path));
    return NULL;
}

static const char *failure(Saver *saver, const char *path, int error) {
    return error ? text(saver->arena, "cannot write %s: %s", path, strerror(error)) : NULL;
}

static bool fits_protobuf(Saver *saver, uint64_t size) {
    if (size > MAX_PROTOBUF_BYTES)
        findings_add(saver->findings,
                     (Finding){.rule = RULE_FILE_TOO_LARGE,
                               .message = text(saver->arena, "the output would have %s, and protobuf stops at 2 GiB",
                                               size_text(saver->arena, size)),
                               .help = saver->options.embed_data
                                           ? "keep the weights outside, or make them smaller first, as "
                                             "--precision float16 or a cut does"
                                           : "move the weights out with 'onnxvet convert --external-data'"});
    return size <= MAX_PROTOBUF_BYTES;
}

static const char *write_files(Saver *saver) {
    Document *document = saver->document;
    PackedSizes sizes = measure_model(document);
    if (!fits_protobuf(saver, sizes.items[0]))
        return NULL;
    // A model must lie beside its weights, which a link may lead away from.
    bool is_bound = saver->data || (saver->weights.count && !rewrites_in_place(saver));
    Output *output = (is_bound ? output_open_here : output_open)(saver->arena, saver->path);
    pack_model(document, sizes, output);
    // Waiting for the disk doubles the time, so it is spent only when the output replaces the only copy.
    bool durable = same_file(saver->path, document->path);
    const char *fault = failure(saver, saver->path, output_finish(output, durable));
    if (!fault && saver->data) {
        output_finish(saver->data, durable);
        fault = failure(saver, saver->data_path, output_commit(saver->data));
    }
    if (!fault)
        fault = failure(saver, saver->path, output_commit(output));
    output_discard(output);
    return fault;
}

const char *document_save(Document *document, const char *path, SaveOptions options, Findings *findings) {
    Saver saver = new_saver(document, path, options);
    saver.findings = findings;
    const char *fault = write_data_file(&saver);
    if (!fault)
        fault = write_files(&saver);
    if (saver.data)
        output_discard(saver.data);
    return fault;
}
