#include "onnx/proto/export_type.h"

#include "onnx/proto/import_type.h"

// `stored` is the dimension that it replaces, whose denotation stays; or NULL.
static DimProto *export_size(Arena *arena, StatedSize size, const DimProto *stored) {
    DimProto *message = DRAFT_OF(arena, stored, tensor_shape_proto__dimension);
    message->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE__NOT_SET;
    if (size.kind == SIZE_NUMBER) {
        message->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        message->dim_value = size.number;
    } else if (size.kind == SIZE_NAME) {
        message->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        message->dim_param = kept_string(arena, size.name);
    }
    return message;
}

static ShapeProto *export_stated_shape(Arena *arena, StatedShape shape, const ShapeProto *stored) {
    if (!shape.ranked)
        return NULL;
    ShapeProto *message = NEW_MESSAGE(arena, tensor_shape_proto);
    message->n_dim = shape.rank;
    message->dim = NEW_ARRAY(arena, DimProto *, shape.rank);
    for (size_t axis = 0; axis < shape.rank; axis++)
        message->dim[axis] =
            export_size(arena, shape.sizes[axis], stored && stored->n_dim == shape.rank ? stored->dim[axis] : NULL);
    return message;
}

static ShapeProto *export_shape(Arena *arena, Shape shape) {
    Arena scratch = ARENA_ON_STACK(512);
    ShapeProto *message = export_stated_shape(arena, shape_as_stated(&scratch, shape), NULL);
    arena_free(&scratch);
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

// Copies the messages that lead to a type's shape, so that the stored ones stay as they are.
static void *copy_down_to_shape(Arena *arena, const ProtobufCMessage *message) {
    if (message->descriptor == &onnx__tensor_shape_proto__descriptor)
        return (void *)message;
    ProtobufCMessage *copy = arena_copy(arena, message, 1, message->descriptor->sizeof_message);
    for (unsigned i = 0; i < copy->descriptor->n_fields; i++) {
        Messages inner = messages_in(copy, &copy->descriptor->fields[i]);
        if (inner.count)
            *(ProtobufCMessage **)inner.items = copy_down_to_shape(arena, inner.items[0]);
    }
    return copy;
}

TypeProto *with_sizes_of(Arena *arena, const TypeProto *stored, const Type *type) {
    TypeProto *copy = copy_down_to_shape(arena, &stored->base);
    ShapeProto **slot = shape_slot(copy);
    Shape known = innermost_type(type)->shape;
    if (!slot || !known.rank)
        return copy;
    ShapeProto *shape = *slot = COPY_ARRAY(arena, ShapeProto, *slot, 1);
    shape->dim = COPY_ARRAY(arena, DimProto *, shape->dim, shape->n_dim);
    for (int axis = 0; axis < known.rank; axis++)
        if (dim_is_constant(known.dims[axis]))
            shape->dim[axis] = export_size(arena, size_as_stated(arena, known.dims[axis]), shape->dim[axis]);
    return copy;
}

static TypeProto *declared_type(Arena *arena, const Declaration *declaration) {
    TypeProto *stored = declaration->message ? declaration->message->type : NULL, *type = stored;
    if (!declaration->message || declaration->is_retyped) {
        type = type_is_complete(&declaration->type) ? export_type(arena, &declaration->type) : NULL;
        if (type && stored)
            type->denotation = stored->denotation;
    } else if (stored && declaration->restated)
        type = copy_down_to_shape(arena, &stored->base);
    ShapeProto **shape = shape_slot(type), **earlier = shape_slot(stored);
    if (shape && declaration->restated)
        *shape = export_stated_shape(arena, *declaration->restated, earlier ? *earlier : NULL);
    return type;
}

ValueInfoProto *export_declaration(Arena *arena, const Declaration *declaration) {
    ValueInfoProto *stored = declaration->message;
    bool is_renamed = !stored || !same_text(or_empty(stored->name), declaration->value->name);
    if (!is_renamed && !declaration->restated && !declaration->is_retyped)
        return stored;
    ValueInfoProto *info = DRAFT_OF(arena, stored, value_info_proto);
    info->name = is_renamed ? kept_string(arena, declaration->value->name) : info->name;
    info->type = declared_type(arena, declaration);
    return info;
}
