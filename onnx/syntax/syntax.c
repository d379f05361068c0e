// Models, graphs, nodes and functions in the text syntax.
#include "onnx/syntax/syntax.h"

#include "onnx/ir/attribute.h"
#include "onnx/syntax/syntax_data.h"

#include <ctype.h>

static GraphProto *parse_graph(Lexer *lexer);

static void set_attribute_type(AttributeProto *attribute, AttributeType type) {
    attribute->has_type = true;
    attribute->type = (Onnx__AttributeProto__AttributeType)type;
}

// The type of the next value, going by its first token.
static AttributeType apparent_type(const Lexer *lexer) {
    if (at_real(lexer))
        return ATTRIBUTE_FLOAT;
    if (lexer->token.kind == TOKEN_NUMBER)
        return ATTRIBUTE_INT;
    if (at_type(lexer)) {
        Lexer ahead = *lexer;
        parse_type(&ahead);
        return at_sign(&ahead, ",") || at_sign(&ahead, ">") || at_sign(&ahead, "]") ? ATTRIBUTE_TYPE_PROTO
                                                                                    : ATTRIBUTE_TENSOR;
    }
    Bytes second = peek_second(lexer).text;
    bool names_graph = lexer->token.kind != TOKEN_STRING || bytes_are(second, "(") || bytes_are(second, "=>");
    return names_graph ? ATTRIBUTE_GRAPH : ATTRIBUTE_STRING;
}

static TensorProto *parse_tensor(Lexer *lexer) {
    const TypeProto *type = parse_type(lexer);
    char *name = at_name(lexer) ? take_name(lexer) : NULL;
    accept(lexer, "=");
    return parse_tensor_data(lexer, type, name);
}

static ProtobufCBinaryData parse_bytes(Lexer *lexer) {
    Bytes string = take_string(lexer);
    return (ProtobufCBinaryData){string.length, (uint8_t *)string.data};
}

// Reads the value of a single attribute, or one item of a list.
static void parse_item(Lexer *lexer, AttributeProto *attribute) {
    switch ((AttributeType)attribute->type) {
    case ATTRIBUTE_FLOAT:
        attribute->has_f = true;
        attribute->f = (float)take_real(lexer);
        break;
    case ATTRIBUTE_INT:
        attribute->has_i = true;
        attribute->i = take_int(lexer);
        break;
    case ATTRIBUTE_STRING:
        attribute->has_s = true;
        attribute->s = parse_bytes(lexer);
        break;
    case ATTRIBUTE_TENSOR:
        attribute->t = parse_tensor(lexer);
        break;
    case ATTRIBUTE_GRAPH:
        attribute->g = parse_graph(lexer);
        break;
    case ATTRIBUTE_TYPE_PROTO:
        attribute->tp = parse_type(lexer);
        break;
    case ATTRIBUTE_FLOATS:
        APPEND_FIELD(lexer->arena, attribute, floats, (float)take_real(lexer));
        break;
    case ATTRIBUTE_INTS:
        APPEND_FIELD(lexer->arena, attribute, ints, take_int(lexer));
        break;
    case ATTRIBUTE_STRINGS:
        APPEND_FIELD(lexer->arena, attribute, strings, parse_bytes(lexer));
        break;
    case ATTRIBUTE_TENSORS:
        APPEND_FIELD(lexer->arena, attribute, tensors, parse_tensor(lexer));
        break;
    case ATTRIBUTE_GRAPHS:
        APPEND_FIELD(lexer->arena, attribute, graphs, parse_graph(lexer));
        break;
    case ATTRIBUTE_TYPE_PROTOS:
        APPEND_FIELD(lexer->arena, attribute, type_protos, parse_type(lexer));
        break;
    default:
        complain(lexer, "the text syntax has no form for a sparse tensor");
    }
}

// ATTRIBUTE_UNDEFINED for a type that is a list already.
static AttributeType list_type_of(AttributeType item) {
    static const AttributeType lists[ATTRIBUTE_TYPE_COUNT] = {
        [ATTRIBUTE_FLOAT] = ATTRIBUTE_FLOATS,          [ATTRIBUTE_INT] = ATTRIBUTE_INTS,
        [ATTRIBUTE_STRING] = ATTRIBUTE_STRINGS,        [ATTRIBUTE_TENSOR] = ATTRIBUTE_TENSORS,
        [ATTRIBUTE_GRAPH] = ATTRIBUTE_GRAPHS,          [ATTRIBUTE_SPARSE_TENSOR] = ATTRIBUTE_SPARSE_TENSORS,
        [ATTRIBUTE_TYPE_PROTO] = ATTRIBUTE_TYPE_PROTOS};
    return lists[item];
}

// A list of numbers is of floats if any of them is one.
static AttributeType apparent_list_type(const Lexer *lexer) {
    Lexer ahead = *lexer;
    while (apparent_type(&ahead) == ATTRIBUTE_INT && bytes_are(peek_second(&ahead).text, ",")) {
        advance(&ahead);
        advance(&ahead);
    }
    return list_type_of(apparent_type(at_real(&ahead) ? &ahead : lexer));
}

static AttributeProto *parse_attribute(Lexer *lexer, char *name) {
    AttributeProto *attribute = NEW_MESSAGE(lexer->arena, attribute_proto);
    attribute->name = name;
    AttributeType stated = ATTRIBUTE_UNDEFINED;
    if (accept(lexer, ":")) {
        if (!(stated = attribute_type_named(text_copy(lexer->arena, lexer->token.text.data, lexer->token.text.length))))
            complain_expected(lexer, "an attribute type such as int, floats or tensor");
        advance(lexer);
        set_attribute_type(attribute, stated);
    }
    expect(lexer, "=");
    if (accept(lexer, "@")) {
        attribute->ref_attr_name = take_name(lexer);
        return attribute;
    }
    bool is_list = at_sign(lexer, "[");
    // onnx.parser takes the type of a list's items for that of the list.
    if (stated && is_list && list_type_of(stated))
        set_attribute_type(attribute, list_type_of(stated));
    else if (stated && !is_list && !list_type_of(stated))
        complain_expected(lexer, text(lexer->arena, "a value of type %s", attribute_type_name(stated)));
    accept(lexer, "[");
    if (!stated && is_list && at_sign(lexer, "]"))
        complain(lexer, "an empty list needs its type, as in '%s: ints = []'", name);
    if (!stated)
        set_attribute_type(attribute, is_list ? apparent_list_type(lexer) : apparent_type(lexer));
    for (size_t i = 0; is_list ? more_items(lexer, i, "]") : i < 1; i++)
        parse_item(lexer, attribute);
    return attribute;
}

static void parse_attributes(Lexer *lexer, NodeProto *node) {
    // A function's header may follow a node only outside braces, so `<` here always opens attributes.
    if (accept(lexer, "<"))
        for (size_t i = 0; more_items(lexer, i, ">"); i++)
            APPEND_FIELD(lexer->arena, node, attribute, parse_attribute(lexer, take_name(lexer)));
}

// An empty place before a comma is an operand that is left out. A trailing comma adds none.
static char **parse_operands(Lexer *lexer, const char *closing, size_t *count) {
    LIST(char *) names = {0};
    while (more_items(lexer, names.count, closing) && !accept(lexer, closing))
        PUSH(lexer->arena, names, at_sign(lexer, ",") ? "" : take_name(lexer));
    *count = names.count;
    return names.items;
}

static NodeProto *parse_node(Lexer *lexer) {
    NodeProto *node = NEW_MESSAGE(lexer->arena, node_proto);
    if (accept(lexer, "[")) {
        node->name = at_sign(lexer, "]") ? "" : take_name(lexer);
        expect(lexer, "]");
    }
    node->output = parse_operands(lexer, "=", &node->n_output);
    Buffer domain = {.arena = lexer->arena};
    for (node->op_type = take_name(lexer); accept(lexer, "."); node->op_type = take_name(lexer))
        append(&domain, "%s%s", domain.length ? "." : "", node->op_type);
    node->domain = (char *)buffer_text(&domain);
    if (accept(lexer, ":"))
        node->overload = take_name(lexer);
    parse_attributes(lexer, node);
    expect(lexer, "(");
    node->input = parse_operands(lexer, ")", &node->n_input);
    parse_attributes(lexer, node);
    return node;
}

static NodeProto **parse_nodes(Lexer *lexer, size_t *count) {
    LIST(NodeProto *) nodes = {0};
    expect(lexer, "{");
    while (!at_sign(lexer, "}") && lexer->token.kind != TOKEN_END)
        PUSH(lexer->arena, nodes, parse_node(lexer));
    expect(lexer, "}");
    *count = nodes.count;
    return nodes.items;
}

static ValueInfoProto *parse_value_info(Lexer *lexer) {
    ValueInfoProto *info = NEW_MESSAGE(lexer->arena, value_info_proto);
    Token second = peek_second(lexer);
    if (at_type(lexer) || bytes_are(second.text, "[") || second.kind == TOKEN_WORD)
        info->type = parse_type(lexer);
    info->name = take_name(lexer);
    return info;
}

static bool parse_initializer(Lexer *lexer, GraphProto *graph, const ValueInfoProto *info) {
    if (!accept(lexer, "="))
        return false;
    APPEND_FIELD(lexer->arena, graph, initializer, parse_tensor_data(lexer, info->type, info->name));
    return true;
}

static GraphProto *parse_graph(Lexer *lexer) {
    GraphProto *graph = NEW_MESSAGE(lexer->arena, graph_proto);
    enter_nested(lexer, 3);
    graph->name = take_name(lexer);
    bool lists_inputs = !at_sign(lexer, "=>");
    if (lists_inputs)
        expect(lexer, "(");
    while (lists_inputs && more_items(lexer, graph->n_input, ")")) {
        APPEND_FIELD(lexer->arena, graph, input, parse_value_info(lexer));
        parse_initializer(lexer, graph, graph->input[graph->n_input - 1]);
    }
    expect(lexer, "=>");
    expect(lexer, "(");
    while (more_items(lexer, graph->n_output, ")"))
        APPEND_FIELD(lexer->arena, graph, output, parse_value_info(lexer));
    if (accept(lexer, "<"))
        for (size_t i = 0; more_items(lexer, i, ">"); i++) {
            ValueInfoProto *info = parse_value_info(lexer);
            if (!parse_initializer(lexer, graph, info))
                APPEND_FIELD(lexer->arena, graph, value_info, info);
        }
    graph->node = parse_nodes(lexer, &graph->n_node);
    lexer->depth -= 3;
    return graph;
}

static OpsetProto **parse_opsets(Lexer *lexer, size_t *count) {
    LIST(OpsetProto *) opsets = {0};
    expect(lexer, "[");
    while (more_items(lexer, opsets.count, "]")) {
        OpsetProto *opset = NEW_MESSAGE(lexer->arena, operator_set_id_proto);
        opset->domain = (char *)take_string(lexer).data;
        expect(lexer, ":");
        opset->has_version = true;
        opset->version = take_int(lexer);
        PUSH(lexer->arena, opsets, opset);
    }
    *count = opsets.count;
    return opsets.items;
}

static bool is_header_field(const ProtobufCFieldDescriptor *field) {
    if (field->label != PROTOBUF_C_LABEL_REPEATED)
        return field->type != PROTOBUF_C_TYPE_MESSAGE && !same_text(field->name, "name");
    return field->descriptor == &onnx__operator_set_id_proto__descriptor ||
           field->descriptor == &onnx__string_string_entry_proto__descriptor;
}

static const ProtobufCFieldDescriptor *parse_header_key(Lexer *lexer, const ProtobufCMessageDescriptor *descriptor) {
    Names keys = {0};
    for (const ProtobufCFieldDescriptor *field = descriptor->fields; field < descriptor->fields + descriptor->n_fields;
         field++) {
        if (!is_header_field(field))
            continue;
        if (bytes_are(lexer->token.text, field->name)) {
            advance(lexer);
            return field;
        }
        PUSH(lexer->arena, keys, field->name);
    }
    complain_expected(lexer, joined(lexer->arena, keys, " or "));
    return NULL;
}

// The keys of a model's or function's header are the names of its fields.
static void parse_header(Lexer *lexer, ProtobufCMessage *message) {
    if (!accept(lexer, "<"))
        return;
    for (size_t i = 0; more_items(lexer, i, ">"); i++) {
        const ProtobufCFieldDescriptor *field = parse_header_key(lexer, message->descriptor);
        if (!field)
            return;
        expect(lexer, ":");
        void *member = (char *)message + field->offset, *quantifier = (char *)message + field->quantifier_offset;
        if (field->type == PROTOBUF_C_TYPE_STRING)
            *(const char **)member = take_string(lexer).data;
        else if (field->type == PROTOBUF_C_TYPE_INT64) {
            *(int64_t *)member = take_int(lexer);
            *(protobuf_c_boolean *)quantifier = true;
        } else if (field->descriptor == &onnx__operator_set_id_proto__descriptor)
            *(OpsetProto ***)member = parse_opsets(lexer, quantifier);
        else
            *(EntryProto ***)member = parse_entries(lexer, quantifier);
    }
}

static char *parse_formal(Lexer *lexer, FunctionProto *function) {
    ValueInfoProto *info = parse_value_info(lexer);
    if (info->type)
        APPEND_FIELD(lexer->arena, function, value_info, info);
    return info->name;
}

static FunctionProto *parse_function(Lexer *lexer) {
    FunctionProto *function = NEW_MESSAGE(lexer->arena, function_proto);
    parse_header(lexer, &function->base);
    function->name = take_name(lexer);
    if (accept(lexer, "<"))
        for (size_t i = 0; more_items(lexer, i, ">"); i++) {
            char *name = take_name(lexer);
            if (at_sign(lexer, ":") || at_sign(lexer, "="))
                APPEND_FIELD(lexer->arena, function, attribute_proto, parse_attribute(lexer, name));
            else
                APPEND_FIELD(lexer->arena, function, attribute, name);
        }
    expect(lexer, "(");
    while (more_items(lexer, function->n_input, ")"))
        APPEND_FIELD(lexer->arena, function, input, parse_formal(lexer, function));
    expect(lexer, "=>");
    expect(lexer, "(");
    while (more_items(lexer, function->n_output, ")"))
        APPEND_FIELD(lexer->arena, function, output, parse_formal(lexer, function));
    if (accept(lexer, "<"))
        for (size_t i = 0; more_items(lexer, i, ">"); i++)
            parse_formal(lexer, function);
    function->node = parse_nodes(lexer, &function->n_node);
    return function;
}

static Bytes without_byte_order_mark(Bytes source) {
    bool marked = source.length >= 3 && memcmp(source.data, "\xEF\xBB\xBF", 3) == 0;
    return marked ? (Bytes){source.length - 3, source.data + 3} : source;
}

bool is_text_syntax(const char *path, Bytes file) {
    Bytes source = without_byte_order_mark(file);
    size_t at = 0;
    while (at < source.length && isspace((unsigned char)source.data[at]))
        at++;
    // A binary model cannot start with < or #.
    if (at < source.length && (source.data[at] == '<' || source.data[at] == '#'))
        return true;
    return ends_with(path, ".onnxtxt") && source.length && source.data[0] != '\b';
}

ModelMessage *parse_text_syntax(Arena *arena, Bytes source, Findings *findings) {
    Lexer lexer = lexer_start(arena, without_byte_order_mark(source));
    ModelProto *model = NEW_MESSAGE(arena, model_proto);
    parse_header(&lexer, &model->base);
    model->graph = parse_graph(&lexer);
    while (lexer.token.kind != TOKEN_END)
        APPEND_FIELD(arena, model, functions, parse_function(&lexer));
    if (!lexer.mistake)
        return model;
    findings_add(findings, (Finding){.rule = RULE_FILE_SYNTAX,
                                     .message = lexer.mistake,
                                     .location = {.line = lexer.line, .column = lexer.column}});
    return NULL;
}
