#include "onnx/proto/export.h"

#include "onnx/proto/export_type.h"

static char *kept(Arena *arena, const char *string) {
    return (char *)text_copy(arena, string, strlen(string));
}

static ProtobufCBinaryData kept_bytes(Arena *arena, Bytes bytes) {
    return (ProtobufCBinaryData){bytes.length, (uint8_t *)text_copy(arena, bytes.data, bytes.length)};
}

static ProtobufCBinaryData *kept_strings(Arena *arena, Strings strings) {
    ProtobufCBinaryData *items = NEW_ARRAY(arena, ProtobufCBinaryData, strings.count);
    for (size_t i = 0; i < strings.count; i++)
        items[i] = kept_bytes(arena, strings.items[i]);
    return items;
}

Tensor *reshaped_tensor(Document *document, const Tensor *tensor, Ints dims) {
    Tensor *copy = COPY_ARRAY(&document->arena, Tensor, tensor, 1);
    copy->dims = COPY_ARRAY(&document->arena, int64_t, dims.items, dims.count);
    copy->n_dims = dims.count;
    return copy;
}

static Tensor *empty_tensor(Document *document, Element element, Ints dims) {
    Tensor blank = ONNX__TENSOR_PROTO__INIT;
    blank.has_data_type = true;
    blank.data_type = (int32_t)element;
    return reshaped_tensor(document, &blank, dims);
}

Tensor *new_tensor(Document *document, Element element, Ints dims, Bytes raw) {
    Tensor *tensor = empty_tensor(document, element, dims);
    tensor->has_raw_data = true;
    tensor->raw_data = kept_bytes(&document->arena, raw);
    return tensor;
}

Tensor *new_string_tensor(Document *document, Ints dims, Strings strings) {
    Tensor *tensor = empty_tensor(document, ELEMENT_STRING, dims);
    tensor->string_data = kept_strings(&document->arena, strings);
    tensor->n_string_data = strings.count;
    return tensor;
}

static void export_value(Arena *arena, const Attribute *attribute, AttributeProto *message) {
    switch (attribute->type) {
    case ATTRIBUTE_FLOAT:
        message->has_f = true;
        message->f = attribute->f;
        break;
    case ATTRIBUTE_INT:
        message->has_i = true;
        message->i = attribute->i;
        break;
    case ATTRIBUTE_STRING:
        message->has_s = true;
        message->s = kept_bytes(arena, attribute->s);
        break;
    case ATTRIBUTE_FLOATS:
        message->n_floats = attribute->floats.count;
        message->floats = COPY_ARRAY(arena, float, attribute->floats.items, message->n_floats);
        break;
    case ATTRIBUTE_INTS:
        message->n_ints = attribute->ints.count;
        message->ints = COPY_ARRAY(arena, int64_t, attribute->ints.items, message->n_ints);
        break;
    case ATTRIBUTE_STRINGS:
        message->n_strings = attribute->strings.count;
        message->strings = kept_strings(arena, attribute->strings);
        break;
    case ATTRIBUTE_TENSOR:
        message->t = (Tensor *)attribute->tensor;
        break;
    case ATTRIBUTE_SPARSE_TENSOR:
        message->sparse_tensor = (SparseTensor *)attribute->sparse;
        break;
    case ATTRIBUTE_GRAPH:
        message->g = attribute->graph->message;
        break;
    case ATTRIBUTE_TYPE_PROTO:
        message->tp = export_type(arena, attribute->type_value);
        break;
    default:
        break;
    }
}

static AttributeProto *export_attribute(Arena *arena, const Attribute *attribute) {
    if (attribute->message)
        return attribute->message;
    AttributeProto *message = NEW_MESSAGE(arena, attribute_proto);
    message->name = kept(arena, attribute->name);
    message->has_type = true;
    message->type = (Onnx__AttributeProto__AttributeType)attribute->type;
    if (attribute->reference)
        message->ref_attr_name = kept(arena, attribute->reference);
    else
        export_value(arena, attribute, message);
    return message;
}

static char **export_names(Arena *arena, Values values) {
    char **names = NEW_ARRAY(arena, char *, values.count);
    for (size_t i = 0; i < values.count; i++)
        names[i] = kept(arena, values.items[i] ? values.items[i]->name : "");
    return names;
}

void store_node(Document *document, Node *node, const Node *origin, bool is_heir) {
    Arena *arena = &document->arena;
    NodeProto *message = is_heir ? COPY_ARRAY(arena, NodeProto, origin->message, 1) : NEW_MESSAGE(arena, node_proto);
    message->op_type = kept(arena, node->op_type);
    message->name = *node->name ? kept(arena, node->name) : NULL;
    message->domain = same_text(node->domain, ONNX_DOMAIN) ? NULL : kept(arena, node->domain);
    message->input = export_names(arena, node->inputs);
    message->n_input = node->inputs.count;
    message->output = export_names(arena, node->outputs);
    message->n_output = node->outputs.count;
    message->attribute = NEW_ARRAY(arena, AttributeProto *, node->attributes.count);
    message->n_attribute = node->attributes.count;
    for (size_t i = 0; i < node->attributes.count; i++)
        message->attribute[i] = export_attribute(arena, &node->attributes.items[i]);
    if (origin)
        inherit_metadata(arena, message, origin->message);
    node->message = message;
}

static ValueInfoProto **export_interface(Arena *arena, ValueList values) {
    ValueInfoProto **infos = NEW_ARRAY(arena, ValueInfoProto *, values.count);
    for (size_t i = 0; i < values.count; i++)
        infos[i] = new_value_info(arena, kept(arena, values.items[i]->name), &values.items[i]->declarations->type);
    return infos;
}

static GraphProto *new_graph_message(Arena *arena, const Graph *graph) {
    GraphProto *message = NEW_MESSAGE(arena, graph_proto);
    message->name = kept(arena, graph->name);
    message->input = export_interface(arena, graph->inputs);
    message->n_input = graph->inputs.count;
    message->output = export_interface(arena, graph->outputs);
    message->n_output = graph->outputs.count;
    return message;
}

static void store_initializers(Arena *arena, const Graph *graph) {
    GraphProto *message = graph->message;
    message->n_initializer = message->n_sparse_initializer = 0;
    EACH (initializer, graph->initializers) {
        const Value *value = *initializer;
        Tensor *tensor = (Tensor *)value->tensor;
        if (value->is_sparse) {
            APPEND_FIELD(arena, message, sparse_initializer, (SparseTensor *)value->sparse);
            continue;
        }
        if (!same_text(tensor_name(tensor), value->name)) {
            tensor = COPY_ARRAY(arena, Tensor, tensor, 1);
            tensor->name = kept(arena, value->name);
        }
        APPEND_FIELD(arena, message, initializer, tensor);
    }
}

static void forget_declarations(ValueInfoProto **infos, size_t *count, const Table *removed) {
    size_t left = 0;
    for (size_t i = 0; i < *count; i++)
        if (!table_get(removed, or_empty(infos[i]->name)))
            infos[left++] = infos[i];
    *count = left;
}

void store_graph(Document *document, Graph *graph, const Table *removed) {
    Arena *arena = &document->arena;
    NodeProto **nodes = NEW_ARRAY(arena, NodeProto *, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        nodes[i] = graph->nodes.items[i]->message;
    if (graph->function && graph == graph->function->body) {
        FunctionProto *function = graph->function->message;
        function->node = nodes;
        function->n_node = graph->nodes.count;
        forget_declarations(function->value_info, &function->n_value_info, removed);
        return;
    }
    GraphProto *message = graph->message = graph->message ? graph->message : new_graph_message(arena, graph);
    message->node = nodes;
    message->n_node = graph->nodes.count;
    store_initializers(arena, graph);
    forget_declarations(message->value_info, &message->n_value_info, removed);
}
