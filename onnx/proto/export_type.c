#include "onnx/proto/export_type.h"

static DimProto *export_dim(Arena *arena, Dim dim) {
    DimProto *message = NEW_MESSAGE(arena, tensor_shape_proto__dimension);
    if (dim_is_constant(dim)) {
        message->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        message->dim_value = dim.value;
    } else if (dim_is_known(dim)) {
        message->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        message->dim_param =
            (char *)(dim_symbol_name(dim) ? text(arena, "%s", dim_symbol_name(dim)) : dim_text(arena, dim));
    }
    return message;
}

static ShapeProto *export_shape(Arena *arena, Shape shape) {
    if (!shape.ranked)
        return NULL;
    ShapeProto *message = NEW_MESSAGE(arena, tensor_shape_proto);
    message->n_dim = (size_t)shape.rank;
    message->dim = NEW_ARRAY(arena, DimProto *, message->n_dim);
    for (int axis = 0; axis < shape.rank; axis++)
        message->dim[axis] = export_dim(arena, shape.dims[axis]);
    return message;
}

TypeProto *export_type(Arena *arena, const Type *type) {
    TypeProto *message = NEW_MESSAGE(arena, type_proto);
    switch (type->kind) {
    case TYPE_TENSOR:
        message->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
        message->tensor_type = NEW_MESSAGE(arena, type_proto__tensor);
        message->tensor_type->has_elem_type = true;
        message->tensor_type->elem_type = (int32_t)type->element;
        message->tensor_type->shape = export_shape(arena, type->shape);
        return message;
    case TYPE_SPARSE:
        message->value_case = ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE;
        message->sparse_tensor_type = NEW_MESSAGE(arena, type_proto__sparse_tensor);
        message->sparse_tensor_type->has_elem_type = true;
        message->sparse_tensor_type->elem_type = (int32_t)type->element;
        message->sparse_tensor_type->shape = export_shape(arena, type->shape);
        return message;
    case TYPE_SEQUENCE:
        message->value_case = ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
        message->sequence_type = NEW_MESSAGE(arena, type_proto__sequence);
        message->sequence_type->elem_type = export_type(arena, type->inner);
        return message;
    case TYPE_OPTIONAL:
        message->value_case = ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
        message->optional_type = NEW_MESSAGE(arena, type_proto__optional);
        message->optional_type->elem_type = export_type(arena, type->inner);
        return message;
    case TYPE_MAP:
        message->value_case = ONNX__TYPE_PROTO__VALUE_MAP_TYPE;
        message->map_type = NEW_MESSAGE(arena, type_proto__map);
        message->map_type->has_key_type = true;
        message->map_type->key_type = (int32_t)type->element;
        message->map_type->value_type = export_type(arena, type->inner);
        return message;
    default:
        return NULL;
    }
}

ValueInfoProto *new_value_info(Arena *arena, const char *name, const Type *type) {
    ValueInfoProto *info = NEW_MESSAGE(arena, value_info_proto);
    info->name = (char *)name;
    info->type = type_is_complete(type) ? export_type(arena, type) : NULL;
    return info;
}

ShapeProto **shape_slot(TypeProto *type) {
    switch (type ? type->value_case : ONNX__TYPE_PROTO__VALUE__NOT_SET) {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
        return &type->tensor_type->shape;
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
        return shape_slot(type->sequence_type->elem_type);
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
        return shape_slot(type->optional_type->elem_type);
    default:
        return NULL;
    }
}
