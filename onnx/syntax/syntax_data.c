#include "onnx/syntax/syntax_data.h"

#include "onnx/base/limits.h"
#include "onnx/ir/element.h"

#include <inttypes.h>

void enter_nested(Lexer *lexer, int levels) {
    lexer->depth += levels;
    if (lexer->depth > MAX_MESSAGE_DEPTH)
        complain(lexer, "subgraphs or types are nested more than %d messages deep", MAX_MESSAGE_DEPTH);
}

static bool at_word(const Lexer *lexer, const char *word) {
    return lexer->token.kind == TOKEN_WORD && bytes_are(lexer->token.text, word);
}

static Element element_at(const Lexer *lexer) {
    for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
        if (at_word(lexer, element_name(element)))
            return element;
    return ELEMENT_UNKNOWN;
}

bool at_type(const Lexer *lexer) {
    return element_at(lexer) || at_word(lexer, "seq") || at_word(lexer, "map") || at_word(lexer, "optional") ||
           at_word(lexer, "sparse_tensor");
}

static int32_t parse_element(Lexer *lexer) {
    Element element = element_at(lexer);
    if (!element)
        complain_expected(lexer, "an element type such as float or int64");
    advance(lexer);
    return (int32_t)element;
}

// A type without brackets is a scalar, and empty brackets leave the rank open.
static ShapeProto *parse_shape(Lexer *lexer) {
    ShapeProto *shape = NEW_MESSAGE(lexer->arena, tensor_shape_proto);
    if (!accept(lexer, "["))
        return shape;
    while (more_items(lexer, shape->n_dim, "]")) {
        DimProto *dim = NEW_MESSAGE(lexer->arena, tensor_shape_proto__dimension);
        if (at_name(lexer)) {
            dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
            dim->dim_param = take_name(lexer);
        } else if (!accept(lexer, "?")) {
            dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
            dim->dim_value = take_int(lexer);
        }
        APPEND_FIELD(lexer->arena, shape, dim, dim);
    }
    return shape->n_dim ? shape : NULL;
}

static void parse_enclosed_type(Lexer *lexer, const char *word, TypeProto *type) {
    if (same_text(word, "seq")) {
        type->value_case = ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
        type->sequence_type = NEW_MESSAGE(lexer->arena, type_proto__sequence);
        type->sequence_type->elem_type = parse_type(lexer);
    } else if (same_text(word, "optional")) {
        type->value_case = ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
        type->optional_type = NEW_MESSAGE(lexer->arena, type_proto__optional);
        type->optional_type->elem_type = parse_type(lexer);
    } else if (same_text(word, "map")) {
        type->value_case = ONNX__TYPE_PROTO__VALUE_MAP_TYPE;
        type->map_type = NEW_MESSAGE(lexer->arena, type_proto__map);
        type->map_type->has_key_type = true;
        type->map_type->key_type = parse_element(lexer);
        expect(lexer, ",");
        type->map_type->value_type = parse_type(lexer);
    } else {
        type->value_case = ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE;
        type->sparse_tensor_type = NEW_MESSAGE(lexer->arena, type_proto__sparse_tensor);
        type->sparse_tensor_type->has_elem_type = true;
        type->sparse_tensor_type->elem_type = parse_element(lexer);
        type->sparse_tensor_type->shape = parse_shape(lexer);
    }
}

TypeProto *parse_type(Lexer *lexer) {
    TypeProto *type = NEW_MESSAGE(lexer->arena, type_proto);
    enter_nested(lexer, 2);
    if (at_type(lexer) && !element_at(lexer)) {
        const char *word = take_name(lexer);
        expect(lexer, "(");
        parse_enclosed_type(lexer, word, type);
        expect(lexer, ")");
    } else {
        type->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
        type->tensor_type = NEW_MESSAGE(lexer->arena, type_proto__tensor);
        type->tensor_type->has_elem_type = true;
        type->tensor_type->elem_type = parse_element(lexer);
        type->tensor_type->shape = parse_shape(lexer);
    }
    lexer->depth -= 2;
    return type;
}

EntryProto **parse_entries(Lexer *lexer, size_t *count) {
    LIST(EntryProto *) entries = {0};
    expect(lexer, "[");
    while (more_items(lexer, entries.count, "]")) {
        const char *key = take_string(lexer).data;
        expect(lexer, ":");
        PUSH(lexer->arena, entries, new_entry(lexer->arena, key, take_string(lexer).data));
    }
    *count = entries.count;
    return entries.items;
}

// Floats narrower than 32 bits are written as the integers of their bits.
static int32_t take_narrow(Lexer *lexer, const ElementInfo *info) {
    Lexer before = *lexer;
    if (info->class == CLASS_FLOAT && at_real(lexer))
        complain(lexer, "%s elements are written as the integers of their bits", info->name);
    int64_t value = take_int(lexer), span = INT64_C(1) << (info->bits < 8 ? 8 : info->bits);
    int64_t lowest = info->class == CLASS_SIGNED ? -span / 2 : 0;
    if (!lexer->mistake && (value < lowest || value >= (info->bits < 8 ? span : lowest + span))) {
        *lexer = before;
        complain(lexer, "%" PRId64 " does not fit in %s", value, info->name);
    }
    return (int32_t)value;
}

static void parse_element_into(Lexer *lexer, TensorProto *tensor) {
    const ElementInfo *info = element_info(element_of_code(tensor->data_type));
    if (info->field == FIELD_FLOAT)
        APPEND_FIELD(lexer->arena, tensor, float_data, (float)take_real(lexer));
    else if (info->field == FIELD_DOUBLE)
        APPEND_FIELD(lexer->arena, tensor, double_data, take_real(lexer));
    else if (info->field == FIELD_INT64)
        APPEND_FIELD(lexer->arena, tensor, int64_data, take_int(lexer));
    else if (info->field == FIELD_UINT64)
        APPEND_FIELD(lexer->arena, tensor, uint64_data, take_unsigned(lexer));
    else if (info->field == FIELD_INT32)
        APPEND_FIELD(lexer->arena, tensor, int32_data, take_narrow(lexer, info));
    else {
        Bytes string = take_string(lexer);
        APPEND_FIELD(lexer->arena, tensor, string_data, (ProtobufCBinaryData){string.length, (uint8_t *)string.data});
    }
}

TensorProto *parse_tensor_data(Lexer *lexer, const TypeProto *type, char *name) {
    TensorProto *tensor = NEW_MESSAGE(lexer->arena, tensor_proto);
    tensor->name = name;
    if (!type || type->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE || !type->tensor_type->shape) {
        complain(lexer, "data needs a tensor type with a shape before it, such as float[2]");
        return tensor;
    }
    tensor->has_data_type = true;
    tensor->data_type = type->tensor_type->elem_type;
    const ShapeProto *shape = type->tensor_type->shape;
    for (size_t i = 0; i < shape->n_dim; i++) {
        if (shape->dim[i]->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
            complain(lexer, "a tensor with data needs a number for each dimension");
        APPEND_FIELD(lexer->arena, tensor, dims, shape->dim[i]->dim_value);
    }
    if (at_sign(lexer, "[")) {
        tensor->has_data_location = true;
        tensor->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
        tensor->external_data = parse_entries(lexer, &tensor->n_external_data);
        return tensor;
    }
    if (at_sign(lexer, "."))
        complain(lexer, "the printer wrote '...' in place of this tensor's data; check the .onnx file instead");
    // An empty tensor needs no braces.
    if (at_sign(lexer, ",") || at_sign(lexer, ">") || at_sign(lexer, ")"))
        return tensor;
    expect(lexer, "{");
    for (size_t i = 0; more_items(lexer, i, "}"); i++)
        parse_element_into(lexer, tensor);
    return tensor;
}
