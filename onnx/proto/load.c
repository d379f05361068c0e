// From a path to a document.
#include "onnx/base/limits.h"
#include "onnx/proto/breadth.h"
#include "onnx/proto/foreign.h"
#include "onnx/proto/message.h"
#include "onnx/proto/wire.h"
#include "onnx/syntax/syntax.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Reading a small file costs less than mapping it.
enum { SMALLEST_MAPPED = 64 << 10 };

static int read_whole(Document *document, int descriptor, size_t expected, bool is_plain) {
    size_t capacity = expected + 1, length = 0;
    char *bytes = arena_alloc(&document->arena, capacity, 1);
    for (ssize_t count; (!length || length != expected || !is_plain) &&
                        (count = read(descriptor, bytes + length, capacity - length)) != 0;) {
        if (count < 0 && errno != EINTR)
            return errno;
        length += count > 0 ? (size_t)count : 0;
        if (length > MAX_PROTOBUF_BYTES)
            return EFBIG;
        if (length == capacity) {
            char *full = bytes;
            bytes = list_grow(&document->arena, full, &capacity, 1);
            arena_release(&document->arena, full);
        }
    }
    document->file = (Bytes){length, bytes};
    return 0;
}

static int take_contents(Document *document, int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : SMALLEST_MAPPED;
    if (size <= SMALLEST_MAPPED)
        return read_whole(document, descriptor, size, S_ISREG(status.st_mode));
    void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED)
        return errno;
    document->file = (Bytes){size, mapping};
    document->mapped = true;
    document->descriptor = descriptor;
    return 0;
}

static void report_unreadable(Document *document, const WireFault *fault, Findings *findings) {
    const ForeignFormat *format = fault->recognized ? NULL : foreign_format(document->file);
    Finding finding = {.rule = fault->rule, .message = fault->message};
    if (format) {
        finding.rule = RULE_FILE_NOT_A_MODEL;
        finding.message = text(&document->arena, "this is not an ONNX model: the file is %s", format->what);
        finding.help = format->help;
    } else if (!fault->recognized && fault->rule != RULE_FILE_LIMIT) {
        finding.rule = RULE_FILE_NOT_A_MODEL;
        finding.message = "this is not an ONNX model: its bytes are no ModelProto, nor ONNX's text syntax";
        finding.help = "give the .onnx file that the exporter wrote, not its weights or test data";
    } else if (fault->rule != RULE_FILE_LIMIT)
        finding.help = "download or export it again; in Git, mark *.onnx as binary";
    findings_add(findings, finding);
}

static void parse_binary(Document *document, Findings *findings) {
    WireFault fault = {0};
    ModelProto *model = unpack_model(document, &fault);
    if (model && model->graph)
        document->message = model;
    else if (model) {
        fault.rule = RULE_FILE_TRUNCATED;
        fault.message = "the file is incomplete: it has no graph";
        fault.recognized &= !model->base.n_unknown_fields;
    }
    if (!document->message)
        report_unreadable(document, &fault, findings);
    else if (fault.joined_at)
        findings_add(findings, (Finding){.rule = RULE_FILE_MALFORMED,
                                         .unproven = true,
                                         .message = text(&document->arena,
                                                         "a second model begins at byte %zu, as in two files joined "
                                                         "into one; every tool reads them as one model",
                                                         fault.joined_at),
                                         .help = "download or export it again"});
}

void document_parse(Document *document, const char *path, Bytes bytes, Findings *findings) {
    document->path = path;
    document->file = bytes;
    if (is_text_syntax(path, bytes) && !foreign_format(bytes))
        document->message = parse_text_syntax(&document->arena, bytes, findings);
    else
        parse_binary(document, findings);
    const char *excess = document->message ? excess_breadth(&document->arena, document->message) : NULL;
    if (excess) {
        findings_add(findings, (Finding){.rule = RULE_FILE_LIMIT, .message = excess});
        document->message = NULL;
    }
}

int document_read(Document *document, const char *path) {
    int descriptor = same_text(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    int error = take_contents(document, descriptor);
    if (!document->mapped)
        close(descriptor);
    return error;
}

int document_load(Document *document, const char *path, Findings *findings) {
    int error = document_read(document, path);
    if (!error)
        document_parse(document, path, document->file, findings);
    return error;
}

void document_free(Document *document) {
    if (document->mapped) {
        munmap((void *)document->file.data, document->file.length);
        close(document->descriptor);
    }
    arena_free(&document->arena);
    *document = (Document){0};
}
