#include "onnx/proto/export.h"

#include "onnx/proto/export_type.h"
#include "onnx/proto/tensors.h"

static GraphProto *export_graph(Document *document, const Graph *graph);

// The stored string if it says the same, so that a field that was left out stays so.
static char *export_string(Arena *arena, const char *string, char *stored) {
    return same_text(string, or_empty(stored)) ? stored : kept_string(arena, string);
}

static char *export_domain(Arena *arena, const char *domain, char *stored) {
    bool is_default = same_text(domain, ONNX_DOMAIN) && !same_text(or_empty(stored), ONNX_DOMAIN);
    return export_string(arena, is_default ? "" : domain, stored);
}

static void export_value(Document *document, const Attribute *attribute, AttributeProto *message) {
    Arena *arena = &document->arena;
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
        message->t = export_tensor(document, attribute->tensor, NULL);
        break;
    case ATTRIBUTE_SPARSE_TENSOR:
        message->sparse_tensor = attribute->sparse->message;
        break;
    case ATTRIBUTE_GRAPH:
        message->g = export_graph(document, attribute->graph);
        break;
    case ATTRIBUTE_GRAPHS:
        message->n_graphs = 0;
        EACH (graph, attribute->graphs)
            APPEND_FIELD(arena, message, graphs, export_graph(document, *graph));
        break;
    case ATTRIBUTE_TYPE_PROTO:
        message->tp = message->tp ? with_sizes_of(arena, message->tp, attribute->type_value)
                                  : export_type(arena, attribute->type_value);
        break;
    default:
        break;
    }
}

static AttributeProto *export_attribute(Document *document, const Attribute *attribute) {
    AttributeProto *stored = attribute->message;
    bool holds_type = attribute->type == ATTRIBUTE_TYPE_PROTO && !attribute->malformed && !attribute->reference;
    bool has_new_value = !stored || holds_type || attribute_graphs(attribute).count;
    if (!has_new_value && same_text(or_empty(stored->name), attribute->name))
        return stored;
    AttributeProto *message = DRAFT_OF(&document->arena, stored, attribute_proto);
    message->name = export_string(&document->arena, attribute->name, message->name);
    message->has_type = true;
    message->type = (Onnx__AttributeProto__AttributeType)attribute->type;
    if (attribute->reference)
        message->ref_attr_name = kept_string(&document->arena, attribute->reference);
    else if (has_new_value)
        export_value(document, attribute, message);
    return message;
}

static char **export_names(Arena *arena, Values values) {
    char **names = NEW_ARRAY(arena, char *, values.count);
    for (size_t i = 0; i < values.count; i++)
        names[i] = kept_string(arena, values.items[i] ? values.items[i]->name : "");
    return names;
}

// The PyTorch annotations are left out, as they would be false of another node.
static void inherit_metadata(Arena *arena, NodeProto *message, const NodeProto *origin) {
    message->n_metadata_props = 0;
    for (size_t i = 0; i < origin->n_metadata_props; i++)
        if (!starts_with(or_empty(origin->metadata_props[i]->key), "pytorch."))
            APPEND_FIELD(arena, message, metadata_props, origin->metadata_props[i]);
}

static NodeProto *export_node(Document *document, const Node *node) {
    if (!node->is_changed && !node->regions)
        return node->message;
    Arena *arena = &document->arena;
    NodeProto *message = DRAFT_OF(arena, node->message, node_proto);
    message->op_type = export_string(arena, node->op_type, message->op_type);
    message->name = export_string(arena, node->name, message->name);
    message->domain = export_domain(arena, node->domain, message->domain);
    message->input = export_names(arena, node->inputs);
    message->n_input = node->inputs.count;
    message->output = export_names(arena, node->outputs);
    message->n_output = node->outputs.count;
    message->attribute = NEW_ARRAY(arena, AttributeProto *, node->attributes.count);
    message->n_attribute = node->attributes.count;
    for (size_t i = 0; i < node->attributes.count; i++)
        message->attribute[i] = export_attribute(document, &node->attributes.items[i]);
    if (node->inherits_from)
        inherit_metadata(arena, message, node->inherits_from);
    return message;
}

static NodeProto **export_nodes(Document *document, NodeList nodes) {
    NodeProto **messages = NEW_ARRAY(&document->arena, NodeProto *, nodes.count);
    for (size_t i = 0; i < nodes.count; i++)
        messages[i] = export_node(document, nodes.items[i]);
    return messages;
}

static ValueInfoProto **export_declarations(Arena *arena, Declarations declarations) {
    ValueInfoProto **infos = NEW_ARRAY(arena, ValueInfoProto *, declarations.count);
    for (size_t i = 0; i < declarations.count; i++)
        infos[i] = export_declaration(arena, declarations.items[i]);
    return infos;
}

static SparseTensorProto *export_sparse(Document *document, const SparseTensor *sparse, const char *name) {
    SparseTensorProto *message = COPY_ARRAY(&document->arena, SparseTensorProto, sparse->message, 1);
    message->values = export_tensor(document, sparse->values, name);
    return message;
}

static GraphProto *export_graph(Document *document, const Graph *graph) {
    Arena *arena = &document->arena;
    GraphProto *message = DRAFT_OF(arena, graph->message, graph_proto);
    message->name = export_string(arena, graph->name, message->name);
    message->node = export_nodes(document, graph->nodes);
    message->n_node = graph->nodes.count;
    message->output = export_declarations(arena, graph->declared_outputs);
    message->n_output = graph->declared_outputs.count;
    message->value_info = export_declarations(arena, graph->declared_values);
    message->n_value_info = graph->declared_values.count;
    message->n_input = message->n_initializer = message->n_sparse_initializer = 0;
    EACH (input, graph->inputs)
        APPEND_FIELD(arena, message, input, export_declaration(arena, (*input)->declarations));
    EACH (each, graph->initializers) {
        const Value *value = *each;
        if (value->is_sparse)
            APPEND_FIELD(arena, message, sparse_initializer, export_sparse(document, value->sparse, value->name));
        else
            APPEND_FIELD(arena, message, initializer, export_tensor(document, value->tensor, value->name));
    }
    return message;
}

// Imports are dropped, appended or given another version, but keep their order.
static OpsetProto **export_imports(Arena *arena, Opsets opsets, OpsetProto *const *stored, size_t stored_count) {
    OpsetProto **messages = NEW_ARRAY(arena, OpsetProto *, opsets.count);
    for (size_t i = 0, next = 0; i < opsets.count; i++, next++) {
        Opset opset = opsets.items[i];
        while (next < stored_count && !same_text(domain_of(stored[next]->domain), opset.domain))
            next++;
        OpsetProto *earlier = next < stored_count ? stored[next] : NULL;
        messages[i] = DRAFT_OF(arena, earlier, operator_set_id_proto);
        messages[i]->domain = export_domain(arena, opset.domain, earlier ? earlier->domain : "");
        messages[i]->has_version |= opset.version != messages[i]->version;
        messages[i]->version = opset.version;
    }
    return messages;
}

static FunctionProto *export_function(Document *document, const Function *function) {
    Arena *arena = &document->arena;
    const Graph *body = function->body;
    FunctionProto *message = COPY_ARRAY(arena, FunctionProto, function->message, 1);
    message->name = export_string(arena, function->name, message->name);
    message->opset_import = export_imports(arena, function->opsets, message->opset_import, message->n_opset_import);
    message->n_opset_import = function->opsets.count;
    message->input = export_names(arena, (Values){body->inputs.items, body->inputs.count});
    message->output = export_names(arena, (Values){body->outputs.items, body->outputs.count});
    message->node = export_nodes(document, body->nodes);
    message->n_node = body->nodes.count;
    message->value_info = export_declarations(arena, body->declared_values);
    message->n_value_info = body->declared_values.count;
    return message;
}

// The model's own metadata stays, as it holds such things as class labels.
static void strip_message(ProtobufCMessage *message, void *context) {
    (void)context;
    for (unsigned i = 0; i < message->descriptor->n_fields && message->descriptor != &onnx__model_proto__descriptor;
         i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (same_text(field->name, "doc_string"))
            remove_field(message, field);
        else if (same_text(field->name, "metadata_props"))
            clear_field(message, field);
    }
}

void export_model(const Model *model) {
    Document *document = model->document;
    Arena *arena = &document->arena;
    ModelProto *message = COPY_ARRAY(arena, ModelProto, document->message, 1);
    message->has_ir_version = true;
    message->ir_version = model->ir_version;
    message->opset_import = export_imports(arena, model->opsets, message->opset_import, message->n_opset_import);
    message->n_opset_import = model->opsets.count;
    message->graph = export_graph(document, model->graph);
    message->n_functions = 0;
    EACH (function, model->functions)
        APPEND_FIELD(arena, message, functions, export_function(document, *function));
    if (model->sheds_metadata)
        walk_messages(&message->base, strip_message, NULL);
    document->message = message;
}
