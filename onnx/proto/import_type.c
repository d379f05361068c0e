#include "onnx/proto/import_type.h"

#include "onnx/base/limits.h"

static Dim import_dim(Model *model, const DimProto *dim, const char *input, size_t axis) {
    if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE && dim->dim_value >= 0)
        return dim_of(dim->dim_value);
    bool has_name = dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
    const char *name = has_name ? dim->dim_param : "";
    // Converters write these for "any size", and do not mean that two such sizes are equal.
    if (!*name || same_text(name, "?") || same_text(name, "None") || same_text(name, "-1"))
        return input ? dim_symbol(model->dims, text(model->arena, "%s:%zu", input, axis)) : UNKNOWN_DIM;
    return input ? dim_symbol(model->dims, name) : dim_find_symbol(model->dims, name);
}

static Type import_tensor(Model *model, TypeKind kind, int32_t element, const ShapeProto *shape, const char *input) {
    Type type = {.kind = kind, .element = element_of_code(element)};
    if (shape && shape->n_dim > model->highest_rank)
        model->highest_rank = shape->n_dim;
    if (!shape || shape->n_dim > MAX_RANK)
        return type;
    Dim *dims = NEW_ARRAY(model->arena, Dim, shape->n_dim);
    for (size_t axis = 0; axis < shape->n_dim; axis++)
        dims[axis] = import_dim(model, shape->dim[axis], input, axis);
    type.shape = (Shape){dims, (int)shape->n_dim, true};
    return type;
}

// What a container holds can differ in size from item to item, so its dimensions make no symbols.
Type import_type(Model *model, const TypeProto *message, const char *input) {
    switch (message ? message->value_case : ONNX__TYPE_PROTO__VALUE__NOT_SET) {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
        return import_tensor(model, TYPE_TENSOR, message->tensor_type->elem_type, message->tensor_type->shape, input);
    case ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE:
        return import_tensor(model, TYPE_SPARSE, message->sparse_tensor_type->elem_type,
                             message->sparse_tensor_type->shape, input);
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
        return container_type(model->arena, TYPE_SEQUENCE, import_type(model, message->sequence_type->elem_type, NULL));
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
        return container_type(model->arena, TYPE_OPTIONAL,
                              import_type(model, message->optional_type->elem_type, input));
    case ONNX__TYPE_PROTO__VALUE_MAP_TYPE:
        return map_type(model->arena, element_of_code(message->map_type->key_type),
                        import_type(model, message->map_type->value_type, NULL));
    case ONNX__TYPE_PROTO__VALUE_OPAQUE_TYPE:
        return (Type){.kind = TYPE_OPAQUE};
    default:
        return (Type){0};
    }
}
