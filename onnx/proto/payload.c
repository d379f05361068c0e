#include "onnx/proto/payload.h"

#include "onnx/proto/pieces.h"

static void copy_source(Output *output, Source source) {
    if (source.descriptor >= 0)
        output_copy(output, source.descriptor, source.offset, source.bytes.length);
    else
        output_write(output, source.bytes.data, source.bytes.length);
}

void write_bytes(Document *document, Output *output, Bytes bytes) {
    copy_source(output, source_of_bytes(document, bytes));
}

void write_payload(Document *document, Output *output, const Tensor *tensor) {
    TensorReader reader;
    open_reader(&reader, document, tensor);
    if (tensor->recipe) {
        output_reserve(output, (uint64_t)tensor_bytes(tensor));
        for (Piece piece; !output_error(output) && next_piece(&reader, &piece);)
            output_write(output, piece.data, piece_bytes(tensor->element, piece));
    } else if (!reader.error)
        copy_source(output, reader.source);
    output_fail(output, reader.error);
    close_reader(&reader);
}
