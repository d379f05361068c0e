#include "onnx/proto/payload.h"

#include "onnx/proto/external.h"
#include "onnx/proto/message.h"
#include "onnx/proto/widen.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

void write_bytes(Document *document, Output *output, Bytes bytes) {
    uintptr_t offset = (uintptr_t)bytes.data - (uintptr_t)document->file.data;
    if (widening_source(document, bytes.data))
        write_widened(document, output, bytes.data);
    else if (document->mapped && offset < document->file.length)
        output_copy(output, document->descriptor, offset, bytes.length);
    else
        output_write(output, bytes.data, bytes.length);
}

static void copy_range(Output *output, ExternalRange range) {
    int descriptor = open(range.path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        output_fail(output, errno);
        return;
    }
    output_copy(output, descriptor, range.offset, range.length);
    close(descriptor);
}

void write_payload(Document *document, Output *output, const Tensor *tensor) {
    Arena scratch = {0};
    ExternalRange range = {0};
    Bytes raw;
    if (tensor_is_external(tensor) && !locate_external(&scratch, document, tensor, &range).message && range.path)
        copy_range(output, range);
    else if (tensor_raw(&scratch, document, tensor, &raw))
        write_bytes(document, output, raw);
    else
        output_fail(output, EINVAL);
    arena_free(&scratch);
}

void clear_payload(Tensor *tensor) {
    tensor->has_raw_data = tensor->has_data_location = false;
    tensor->raw_data = (ProtobufCBinaryData){0};
    tensor->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__DEFAULT;
    tensor->n_float_data = tensor->n_int32_data = tensor->n_int64_data = 0;
    tensor->n_double_data = tensor->n_uint64_data = tensor->n_external_data = 0;
}
