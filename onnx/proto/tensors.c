#include "onnx/proto/tensors.h"

#include "onnx/proto/message.h"

Tensor stored_tensor(TensorMessage *message) {
    return (Tensor){.dims = {message->dims, message->n_dims},
                    .strings = {(const Bytes *)message->string_data, message->n_string_data},
                    .message = message,
                    .element = element_of_code(message->data_type),
                    .is_external = message->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL};
}

Tensor tensor_of(const Document *document, TensorMessage *message) {
    const Tensor *lazy = table_get_at(&document->lazy_tensors, message);
    return lazy ? *lazy : stored_tensor(message);
}

const char *tensor_name(const Tensor *tensor) {
    return tensor->message ? or_empty(tensor->message->name) : "";
}

static Tensor *kept_tensor(Document *document, Tensor tensor) {
    return COPY_ARRAY(&document->arena, Tensor, &tensor, 1);
}

static Ints kept_dims(Document *document, Ints dims) {
    return (Ints){COPY_ARRAY(&document->arena, int64_t, dims.items, dims.count), dims.count};
}

static TensorProto *message_without_elements(Document *document, Element element, Ints dims) {
    TensorProto *message = NEW_MESSAGE(&document->arena, tensor_proto);
    message->has_data_type = true;
    message->data_type = (int32_t)element;
    message->dims = (int64_t *)kept_dims(document, dims).items;
    message->n_dims = dims.count;
    return message;
}

const Tensor *new_tensor(Document *document, Element element, Ints dims, Bytes raw) {
    TensorProto *message = message_without_elements(document, element, dims);
    message->has_raw_data = true;
    message->raw_data = kept_bytes(&document->arena, raw);
    return kept_tensor(document, stored_tensor(message));
}

const Tensor *new_string_tensor(Document *document, Ints dims, Strings strings) {
    TensorProto *message = message_without_elements(document, ELEMENT_STRING, dims);
    message->string_data = kept_strings(&document->arena, strings);
    message->n_string_data = strings.count;
    return kept_tensor(document, stored_tensor(message));
}

const Tensor *new_lazy_tensor(Document *document, Element element, Recipe recipe) {
    // Saving may move the source's elements, and change its message, before the recipe is applied.
    if (recipe.source.message)
        recipe.source.message = COPY_ARRAY(&document->arena, TensorProto, recipe.source.message, 1);
    return kept_tensor(document, (Tensor){.dims = recipe.source.dims,
                                          .recipe = COPY_ARRAY(&document->arena, Recipe, &recipe, 1),
                                          .element = element,
                                          .is_external = recipe.source.is_external});
}

const Tensor *reshaped_tensor(Document *document, const Tensor *tensor, Ints dims) {
    Tensor *reshaped = kept_tensor(document, *tensor);
    reshaped->dims = kept_dims(document, dims);
    return reshaped;
}

const Tensor *reinterpreted_tensor(Document *document, const Tensor *stored, Element element) {
    Tensor *view = kept_tensor(document, *stored);
    view->message = COPY_ARRAY(&document->arena, TensorProto, stored->message, 1);
    view->message->data_type = (int32_t)element;
    view->element = element;
    return view;
}

static void copy_piece(const Tensor *lazy, Piece piece, char *out) {
    memcpy(out, piece.data, piece_bytes(lazy->element, piece));
}

static Tensor *moved_tensor(Document *document, const Tensor *tensor, bool is_external) {
    Tensor moved =
        tensor->recipe ? *tensor : *new_lazy_tensor(document, tensor->element, (Recipe){*tensor, copy_piece});
    moved.is_external = is_external;
    return kept_tensor(document, moved);
}

const Tensor *external_tensor(Document *document, const Tensor *tensor) {
    document->is_whole = false;
    return moved_tensor(document, tensor, true);
}

static void set_lazy(Document *document, const TensorProto *message, Tensor *lazy) {
    *table_slot_at(&document->arena, &document->lazy_tensors, message) = lazy;
}

TensorMessage *export_tensor(Document *document, const Tensor *tensor, const char *name) {
    TensorProto *message = tensor->message;
    bool is_renamed = name && !same_text(name, tensor_name(tensor));
    if (tensor->recipe) {
        message = message_without_elements(document, tensor->element, tensor->dims);
        set_lazy(document, message, kept_tensor(document, *tensor));
    } else if (is_renamed || message->dims != tensor->dims.items) {
        message = COPY_ARRAY(&document->arena, TensorProto, message, 1);
        message->dims = (int64_t *)tensor->dims.items;
        message->n_dims = tensor->dims.count;
    }
    if (is_renamed)
        message->name = kept_string(&document->arena, name);
    return message;
}

void clear_elements(Document *document, TensorMessage *message) {
    if (tensor_of(document, message).recipe)
        set_lazy(document, message, NULL);
    message->has_raw_data = message->has_data_location = false;
    message->raw_data = (ProtobufCBinaryData){0};
    message->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__DEFAULT;
    message->n_float_data = message->n_int32_data = message->n_int64_data = 0;
    message->n_double_data = message->n_uint64_data = message->n_external_data = 0;
}

void embed_tensor(Document *document, TensorMessage *message) {
    Tensor tensor = tensor_of(document, message), *embedded = moved_tensor(document, &tensor, false);
    clear_elements(document, message);
    set_lazy(document, message, embedded);
}

bool is_stored_raw(const Tensor *tensor) {
    return !tensor->message || tensor->is_external || tensor->message->raw_data.len;
}
