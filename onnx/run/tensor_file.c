#include "onnx/run/tensor_file.h"

#include "onnx/proto/tensor_data.h"
#include "onnx/proto/wire.h"

static const char *read_stored(Arena *arena, Document *document, const Tensor *stored, Datum *tensor) {
    if (stored->is_external)
        return "keeps its elements in another file; save them in this one";
    TensorFault fault = tensor_fault(arena, document, stored);
    if (fault.message)
        return text(arena, "holds a tensor that %s", fault.message);
    if (!is_passable(stored->element))
        return text(arena, "holds %s, which ONNX Runtime cannot be given", element_name(stored->element));
    *tensor = new_tensor_datum(arena, stored->element, stored->dims);
    for (size_t i = 0; i < stored->strings.count; i++) {
        Bytes string = stored->strings.items[i];
        tensor->strings[i] = (Bytes){string.length, text_copy(arena, string.length ? string.data : "", string.length)};
    }
    Bytes raw;
    if (tensor->count && tensor_raw(&document->arena, document, stored, &raw))
        memcpy(tensor->data, raw.data, raw.length);
    return NULL;
}

const char *parse_tensor_file(Arena *arena, Bytes file, Datum *tensor) {
    if (!file.length)
        return "is empty";
    if (is_npy(file))
        return parse_npy(arena, file, tensor);
    if (file.length >= 4 && memcmp(file.data, "PK\3\4", 4) == 0)
        return "is a zip archive, as numpy.savez and torch.save write; save each array with numpy.save";
    Document document = {.file = file};
    Tensor stored;
    const char *fault = unpack_tensor(&document, &stored) ? read_stored(arena, &document, &stored, tensor)
                                                          : "is neither a .npy file nor a whole TensorProto";
    document_free(&document);
    return fault;
}
