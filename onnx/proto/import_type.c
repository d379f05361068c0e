#include "onnx/proto/import_type.h"

#include "onnx/base/limits.h"
#include "onnx/proto/import.h"

static StatedSize stored_size(const DimProto *dim) {
    if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
        return (StatedSize){SIZE_NUMBER, .number = dim->dim_value};
    if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
        return (StatedSize){SIZE_NAME, .name = dim->dim_param};
    return (StatedSize){SIZE_UNSTATED};
}

static Type import_tensor(Model *model, TypeKind kind, int32_t element, const ShapeProto *shape, const char *input) {
    Type type = {.kind = kind, .element = element_of_code(element)};
    if (shape && shape->n_dim > model->highest_rank)
        model->highest_rank = shape->n_dim;
    if (!shape || shape->n_dim > MAX_RANK)
        return type;
    Dim *dims = NEW_ARRAY(model->arena, Dim, shape->n_dim);
    for (size_t axis = 0; axis < shape->n_dim; axis++) {
        StatedSize size = stored_size(shape->dim[axis]);
        model->has_negative_sizes |= size.number < 0;
        dims[axis] = stated_dim(model->dims, size, input, axis);
    }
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

ShapeProto **shape_slot(TypeProto *type) {
    switch (type ? type->value_case : ONNX__TYPE_PROTO__VALUE__NOT_SET) {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
        return &type->tensor_type->shape;
    case ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE:
        return &type->sparse_tensor_type->shape;
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
        return shape_slot(type->sequence_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
        return shape_slot(type->optional_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_MAP_TYPE:
        return shape_slot(type->map_type->value_type);
    default:
        return NULL;
    }
}

StatedShape stated_shape(Arena *arena, const Declaration *declaration) {
    const StatedShape *restated = declaration->restated;
    if (restated)
        return (StatedShape){COPY_ARRAY(arena, StatedSize, restated->sizes, restated->rank), restated->rank,
                             restated->ranked};
    if (!declaration->message || declaration->is_retyped)
        return shape_as_stated(arena, innermost_type(&declaration->type)->shape);
    ShapeProto **stored = shape_slot(declaration->message->type);
    if (!stored || !*stored)
        return (StatedShape){0};
    StatedShape shape = {NEW_ARRAY(arena, StatedSize, (*stored)->n_dim), (*stored)->n_dim, true};
    for (size_t axis = 0; axis < shape.rank; axis++)
        shape.sizes[axis] = stored_size((*stored)->dim[axis]);
    return shape;
}
