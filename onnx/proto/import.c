#include "onnx/proto/import.h"

#include "onnx/proto/import_type.h"
#include "onnx/proto/tensors.h"

enum { PREFETCHED_BYTES = 768 };

typedef struct Scope {
    Graph *graph;
    Table names;
    Node *current; // The node whose operands and subgraphs are being resolved.
    struct Scope *outer;
} Scope;

typedef struct {
    Model *model;
    Arena *arena;
    Arena scratch;
    Table functions;
    Table captured;
    Table shared_names;
} Importer;

// Later passes then read one string for each operator or attribute name, and not one in each message.
static const char *shared_name(Importer *importer, const char *name) {
    return table_entry(&importer->scratch, &importer->shared_names, name, strlen(name))->key;
}

static bool is_defined_by_now(const Value *value, const Scope *scope) {
    return value->origin != FROM_NOWHERE &&
           (!value->producer || !scope->current || value->producer->index < scope->current->index);
}

static Value *new_value(Importer *importer, Scope *scope, const char *name, Origin origin) {
    Value *value = NEW(importer->arena, Value);
    *value = (Value){.name = name, .graph = scope->graph, .origin = origin, .id = importer->model->value_count++};
    return value;
}

static Value *define_by_key(Importer *importer, Scope *scope, TableKey key, Origin origin) {
    const char *name = key.bytes;
    Value *value = new_value(importer, scope, name, origin);
    Value **slot = (Value **)table_slot_for(&importer->scratch, &scope->names, key);
    if (*slot)
        value->repeats_name = (*slot)->name_is_repeated = true;
    else
        *slot = value;
    for (const Scope *outer = scope->outer; outer && !value->shadows; outer = outer->outer) {
        const Value *other = table_get(&outer->names, name);
        value->shadows = other && is_defined_by_now(other, outer);
    }
    return value;
}

static Value *define(Importer *importer, Scope *scope, const char *name, Origin origin) {
    return define_by_key(importer, scope, table_prefetch(&scope->names, name), origin);
}

static void capture(Importer *importer, Node *holder, Value *value) {
    uint32_t pair[] = {holder->id, value->id};
    if (table_mark(&importer->scratch, &importer->captured, pair, sizeof pair))
        PUSH(importer->arena, holder->regions->captures, value);
}

static Value *use(Importer *importer, Scope *scope, const char *name) {
    for (Scope *holder = scope; holder; holder = holder->outer) {
        Value *value = table_get(&holder->names, name);
        if (!value)
            continue;
        value->uses++;
        if (value->producer && !is_defined_by_now(value, holder))
            holder->graph->reads_ahead = true;
        if (holder != scope)
            capture(importer, holder->current, value);
        return value;
    }
    return define(importer, scope, name, FROM_NOWHERE);
}

static Declaration *new_declaration(Importer *importer, Value *value, ValueInfoProto *message) {
    return COPY_ARRAY(importer->arena, Declaration, (&(Declaration){.value = value, .message = message}), 1);
}

static Declaration *typed_declaration(Importer *importer, Value *value, ValueInfoProto *message, const char *input) {
    Declaration *declaration = new_declaration(importer, value, message);
    declaration->type = import_type(importer->model, message->type, input);
    return declaration;
}

static Declaration *declare(Importer *importer, Value *value, ValueInfoProto *message, const char *input) {
    Declaration *declaration = typed_declaration(importer, value, message, input);
    Declaration **link = value->declarations ? &value->declarations->next : &value->declarations;
    declaration->next = *link;
    *link = declaration;
    return declaration;
}

static Declarations list_of(Importer *importer, size_t count) {
    return (Declarations){NEW_ARRAY(importer->arena, Declaration *, count), count, count};
}

static void declare_outputs(Importer *importer, Graph *graph, ValueInfoProto *const *infos) {
    graph->declared_outputs = list_of(importer, graph->outputs.count);
    for (size_t i = 0; i < graph->outputs.count; i++) {
        Value *output = graph->outputs.items[i];
        // What it says of an enclosing graph's value does not bind that, but passes to the copy that --fix makes.
        graph->declared_outputs.items[i] =
            (output->graph == graph ? declare : typed_declaration)(importer, output, infos[i], NULL);
    }
}

// An entry that names no value of the graph says nothing. It gets a value of its own, to be saved as it came.
static void declare_values(Importer *importer, Scope *scope, ValueInfoProto *const *infos, size_t count) {
    scope->graph->declared_values = list_of(importer, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = or_empty(infos[i]->name);
        Value *value = table_get(&scope->names, name);
        scope->graph->declared_values.items[i] =
            value ? declare(importer, value, infos[i], NULL)
                  : new_declaration(importer, new_value(importer, scope, name, FROM_NOWHERE), infos[i]);
    }
}

static Tensor *import_tensor(Importer *importer, TensorProto *message) {
    Tensor *tensor = message ? NEW(importer->arena, Tensor) : NULL;
    if (tensor)
        *tensor = tensor_of(importer->model->document, message);
    return tensor;
}

static const SparseTensor *import_sparse(Importer *importer, SparseTensorProto *message) {
    SparseTensor sparse = {{message->dims, message->n_dims},
                           import_tensor(importer, message->values),
                           import_tensor(importer, message->indices),
                           message};
    return COPY_ARRAY(importer->arena, SparseTensor, &sparse, 1);
}

static Graph *import_graph(Importer *importer, GraphProto *message, Scope *outer, const char *role);

static Graph *import_region(Importer *importer, Scope *scope, GraphProto *message, const char *role) {
    Node *node = scope->current;
    if (!node->regions)
        node->regions = NEW(importer->arena, Regions);
    Graph *graph = import_graph(importer, message, scope, role);
    PUSH(importer->arena, node->regions->graphs, graph);
    return graph;
}

static void import_regions(Importer *importer, Scope *scope, const AttributeProto *message, Attribute *into) {
    Graph **graphs = NEW_ARRAY(importer->arena, Graph *, message->n_graphs);
    for (size_t i = 0; i < message->n_graphs; i++)
        graphs[i] = import_region(importer, scope, message->graphs[i], text(importer->arena, "%s[%zu]", into->name, i));
    into->graphs = (GraphSpan){graphs, message->n_graphs};
}

static void import_tensors(Importer *importer, const AttributeProto *message, Attribute *into) {
    Tensor **tensors = NEW_ARRAY(importer->arena, Tensor *, message->n_tensors);
    for (size_t i = 0; i < message->n_tensors; i++)
        tensors[i] = import_tensor(importer, message->tensors[i]);
    into->tensors.items = tensors;
    into->tensors.count = message->n_tensors;
}

static bool is_malformed(const AttributeProto *message, AttributeType type) {
    const bool stored[ATTRIBUTE_TYPE_COUNT] = {
        false,
        message->has_f,
        message->has_i,
        message->has_s,
        message->t,
        message->g,
        message->n_floats,
        message->n_ints,
        message->n_strings,
        message->n_tensors,
        message->n_graphs,
        message->sparse_tensor,
        message->n_sparse_tensors,
        message->tp,
        message->n_type_protos,
    };
    for (AttributeType other = ATTRIBUTE_FLOAT; other < ATTRIBUTE_TYPE_COUNT; other++)
        if (stored[other] && other != type)
            return true;
    // Some writers leave out a number that is 0, or an empty string. A message cannot be left out.
    bool is_message = type == ATTRIBUTE_TENSOR || type == ATTRIBUTE_GRAPH || type == ATTRIBUTE_SPARSE_TENSOR ||
                      type == ATTRIBUTE_TYPE_PROTO;
    return !type || (is_message && !stored[type]);
}

static void import_attribute_value(Importer *importer, Scope *scope, const AttributeProto *message, Attribute *into) {
    switch (into->type) {
    case ATTRIBUTE_FLOAT:
        into->f = message->f;
        break;
    case ATTRIBUTE_INT:
        into->i = message->i;
        break;
    case ATTRIBUTE_STRING:
        into->s = (Bytes){message->s.len, text_copy(importer->arena, (const char *)message->s.data, message->s.len)};
        break;
    case ATTRIBUTE_TENSOR:
        into->tensor = import_tensor(importer, message->t);
        break;
    case ATTRIBUTE_SPARSE_TENSOR:
        into->sparse = import_sparse(importer, message->sparse_tensor);
        break;
    case ATTRIBUTE_FLOATS:
        into->floats = (Floats){message->floats, message->n_floats};
        break;
    case ATTRIBUTE_INTS:
        into->ints = (Ints){message->ints, message->n_ints};
        break;
    case ATTRIBUTE_STRINGS:
        into->strings = (Strings){(const Bytes *)message->strings, message->n_strings};
        break;
    case ATTRIBUTE_TENSORS:
        import_tensors(importer, message, into);
        break;
    case ATTRIBUTE_TYPE_PROTO:
        into->type_value =
            container_type(importer->arena, TYPE_OPTIONAL, import_type(importer->model, message->tp, NULL)).inner;
        break;
    case ATTRIBUTE_GRAPH:
        into->graph = import_region(importer, scope, message->g, into->name);
        break;
    case ATTRIBUTE_GRAPHS:
        import_regions(importer, scope, message, into);
        break;
    default:
        break;
    }
}

static Attribute import_attribute(Importer *importer, Scope *scope, AttributeProto *message) {
    Attribute attribute = {.name = shared_name(importer, or_empty(message->name)), .message = message};
    uint32_t code = (uint32_t)message->type;
    attribute.type = code < ATTRIBUTE_TYPE_COUNT ? (AttributeType)code : ATTRIBUTE_UNDEFINED;
    if (*or_empty(message->ref_attr_name))
        attribute.reference = message->ref_attr_name;
    else if (!(attribute.malformed = is_malformed(message, attribute.type)))
        import_attribute_value(importer, scope, message, &attribute);
    return attribute;
}

static Function **function_slot(Importer *importer, const char *domain, const char *name, const char *overload) {
    const char *key = text(&importer->scratch, "%zu %zu %s%s%s", strlen(domain), strlen(name), domain, name, overload);
    return (Function **)table_slot(&importer->scratch, &importer->functions, key);
}

static void define_outputs(Importer *importer, Scope *scope, Node *node, TableKey first) {
    const NodeProto *message = node->message;
    Value **outputs = NEW_ARRAY(importer->arena, Value *, message->n_output);
    for (size_t i = 0; i < message->n_output; i++)
        if (*message->output[i]) {
            outputs[i] = i ? define(importer, scope, message->output[i], FROM_NODE)
                           : define_by_key(importer, scope, first, FROM_NODE);
            outputs[i]->producer = node;
            outputs[i]->position = (uint32_t)i;
        }
    node->outputs = (Values){outputs, message->n_output};
}

// Finds the inputs that the node's own graph has defined so far, and tells whether those are all.
static bool use_earlier_values(Importer *importer, Scope *scope, Node *node) {
    const NodeProto *message = node->message;
    Value **inputs = NEW_ARRAY(importer->arena, Value *, message->n_input);
    bool all = true;
    for (size_t i = 0; i < message->n_input; i++) {
        if (!*message->input[i])
            continue;
        if ((inputs[i] = table_get(&scope->names, message->input[i])))
            inputs[i]->uses++;
        all &= inputs[i] != NULL;
    }
    node->inputs = (Values){inputs, message->n_input};
    return all;
}

// Subgraphs read values, and they and types bring symbols, which are numbered in the order of their import.
static bool has_graph_or_type(const NodeProto *message) {
    for (size_t i = 0; i < message->n_attribute; i++) {
        AttributeType type = (AttributeType)message->attribute[i]->type;
        if (type == ATTRIBUTE_GRAPH || type == ATTRIBUTE_GRAPHS || type == ATTRIBUTE_TYPE_PROTO)
            return true;
    }
    return false;
}

static void finish_node(Importer *importer, Scope *scope, Node *node) {
    const NodeProto *message = node->message;
    Value **inputs = (Value **)node->inputs.items;
    scope->current = node;
    for (size_t i = 0; i < message->n_input; i++)
        if (!inputs[i] && *message->input[i])
            inputs[i] = use(importer, scope, message->input[i]);
    Attribute *attributes = NEW_ARRAY(importer->arena, Attribute, message->n_attribute);
    for (size_t i = 0; i < message->n_attribute; i++)
        attributes[i] = import_attribute(importer, scope, message->attribute[i]);
    node->attributes = (Attributes){attributes, message->n_attribute};
    if (importer->functions.count)
        node->callee = *function_slot(importer, node->domain, node->op_type, or_empty(message->overload));
}

// A large graph's messages are far from the cache. Their names and lists lie right behind them.
// PREFETCH_DISTANCE has what this wins.
__attribute__((always_inline)) static inline void prefetch_message(const void *message) {
    for (size_t offset = 0; offset < PREFETCHED_BYTES; offset += CACHE_LINE)
        __builtin_prefetch((const char *)message + offset);
}

// Most nodes read only earlier values, and are finished while their messages are in the cache. The others wait until
// all outputs are defined, so that reading ahead is told from reading what does not exist.
static void import_nodes(Importer *importer, Scope *scope, NodeProto *const *messages, size_t count) {
    Node *nodes = NEW_ARRAY(importer->arena, Node, count);
    scope->graph->nodes = (NodeList){NEW_ARRAY(importer->arena, Node *, count), count, count};
    scope->graph->first = count ? nodes : NULL;
    scope->graph->last = count ? nodes + count - 1 : NULL;
    NodeList waiting = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            prefetch_message(messages[i + PREFETCH_DISTANCE]);
        TableKey first_output = table_prefetch(&scope->names, messages[i]->n_output ? messages[i]->output[0] : "");
        nodes[i] = (Node){.op_type = shared_name(importer, or_empty(messages[i]->op_type)),
                          .name = or_empty(messages[i]->name),
                          .domain = domain_of(messages[i]->domain),
                          .graph = scope->graph,
                          .message = messages[i],
                          .id = importer->model->node_count++,
                          .index = (uint32_t)i,
                          .previous = i ? &nodes[i - 1] : NULL,
                          .next = i + 1 < count ? &nodes[i + 1] : NULL};
        scope->graph->nodes.items[i] = &nodes[i];
        importer->model->has_node_metadata |= messages[i]->n_metadata_props > 0;
        if (use_earlier_values(importer, scope, &nodes[i]) && !has_graph_or_type(messages[i]))
            finish_node(importer, scope, &nodes[i]);
        else
            PUSH(&importer->scratch, waiting, &nodes[i]);
        define_outputs(importer, scope, &nodes[i], first_output);
    }
    EACH (node, waiting)
        finish_node(importer, scope, *node);
    scope->current = NULL;
}

static Value *define_initializer(Importer *importer, Scope *scope, const char *name) {
    Value *value = table_get(&scope->names, name);
    if (!value || value->origin != FROM_INPUT || value->tensor)
        value = define(importer, scope, name, FROM_INITIALIZER);
    PUSH(importer->arena, scope->graph->initializers, value);
    return value;
}

static void import_initializers(Importer *importer, Scope *scope, TensorProto *const *messages, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count) {
            prefetch_message(messages[i + PREFETCH_DISTANCE]);
            table_prefetch(&scope->names, or_empty(messages[i + PREFETCH_DISTANCE / 2]->name));
        }
        define_initializer(importer, scope, or_empty(messages[i]->name))->tensor = import_tensor(importer, messages[i]);
    }
}

static Graph *new_graph(Importer *importer, Graph contents) {
    contents.id = (uint32_t)importer->model->graphs.count;
    Graph *graph = COPY_ARRAY(importer->arena, Graph, &contents, 1);
    PUSH(importer->arena, importer->model->graphs, graph);
    return graph;
}

static Graph *import_graph(Importer *importer, GraphProto *message, Scope *outer, const char *role) {
    Graph *graph = new_graph(importer, (Graph){.name = or_empty(message->name),
                                               .owner = outer ? outer->current : NULL,
                                               .role = role,
                                               .function = outer ? outer->graph->function : NULL,
                                               .has_quantization_annotations = message->n_quantization_annotation > 0,
                                               .message = message});
    Scope scope = {.graph = graph, .outer = outer};
    table_reserve(&importer->scratch, &scope.names, message->n_node + message->n_initializer + message->n_input);
    for (size_t i = 0; i < message->n_input; i++) {
        Value *input = define(importer, &scope, or_empty(message->input[i]->name), FROM_INPUT);
        declare(importer, input, message->input[i], outer ? NULL : input->name);
        PUSH(importer->arena, graph->inputs, input);
    }
    import_initializers(importer, &scope, message->initializer, message->n_initializer);
    for (size_t i = 0; i < message->n_sparse_initializer; i++) {
        SparseTensorProto *sparse = message->sparse_initializer[i];
        Value *value = define_initializer(importer, &scope, sparse->values ? or_empty(sparse->values->name) : "");
        value->sparse = import_sparse(importer, sparse);
        value->is_sparse = true;
    }
    import_nodes(importer, &scope, message->node, message->n_node);
    for (size_t i = 0; i < message->n_output; i++)
        PUSH(importer->arena, graph->outputs, use(importer, &scope, or_empty(message->output[i]->name)));
    declare_outputs(importer, graph, message->output);
    declare_values(importer, &scope, message->value_info, message->n_value_info);
    return graph;
}

static Opsets import_opsets(Arena *arena, OpsetProto *const *messages, size_t count) {
    Opsets opsets = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(arena, opsets, (Opset){domain_of(messages[i]->domain), messages[i]->version});
    return opsets;
}

static void declare_function(Importer *importer, FunctionProto *message) {
    Function *function = NEW(importer->arena, Function);
    *function = (Function){.domain = domain_of(message->domain),
                           .name = or_empty(message->name),
                           .overload = or_empty(message->overload),
                           .opsets = import_opsets(importer->arena, message->opset_import, message->n_opset_import),
                           .id = (uint32_t)importer->model->functions.count,
                           .message = message};
    Function **slot = function_slot(importer, function->domain, function->name, function->overload);
    function->repeats_name = *slot != NULL;
    *slot = *slot ? *slot : function;
    PUSH(importer->arena, importer->model->functions, function);
}

// A default may be a graph, which reads the function's values. It is no part of the model until a call is expanded, so
// its nodes and values are counted in a copy of the model.
static Attributes import_parameters(Importer *importer, Scope *scope, const FunctionProto *message) {
    Model *model = importer->model, apart = *model;
    Table captured = importer->captured;
    bool reads_ahead = scope->graph->reads_ahead;
    apart.graphs = (GraphList){0};
    importer->model = &apart;
    importer->captured = (Table){0};
    scope->current =
        COPY_ARRAY(importer->arena, Node, (&(Node){.op_type = "", .graph = scope->graph, .id = UINT32_MAX}), 1);
    LIST(Attribute) parameters = {0};
    for (size_t i = 0; i < message->n_attribute; i++)
        PUSH(importer->arena, parameters, (Attribute){.name = message->attribute[i]});
    for (size_t i = 0; i < message->n_attribute_proto; i++)
        PUSH(importer->arena, parameters, import_attribute(importer, scope, message->attribute_proto[i]));
    importer->model = model;
    importer->captured = captured;
    scope->graph->reads_ahead = reads_ahead;
    return (Attributes){parameters.items, parameters.count};
}

static void import_function(Importer *importer, Function *function) {
    const FunctionProto *message = function->message;
    Graph *body = function->body = new_graph(importer, (Graph){.name = function->name, .function = function});
    Scope scope = {.graph = body};
    for (size_t i = 0; i < message->n_input; i++)
        PUSH(importer->arena, body->inputs, define(importer, &scope, message->input[i], FROM_INPUT));
    import_nodes(importer, &scope, message->node, message->n_node);
    for (size_t i = 0; i < message->n_output; i++)
        PUSH(importer->arena, body->outputs, use(importer, &scope, message->output[i]));
    declare_values(importer, &scope, message->value_info, message->n_value_info);
    if (message->n_attribute || message->n_attribute_proto)
        function->parameters = import_parameters(importer, &scope, message);
}

Model *import_model(Arena *arena, Document *document) {
    const ModelProto *message = document->message;
    Model *model = NEW(arena, Model);
    *model = (Model){.arena = arena,
                     .document = document,
                     .ir_version = message->ir_version,
                     .producer = or_empty(message->producer_name),
                     .producer_version = or_empty(message->producer_version),
                     .opsets = import_opsets(arena, message->opset_import, message->n_opset_import),
                     .dims = NEW(arena, DimPool),
                     .has_training_info = message->n_training_info > 0,
                     .has_device_configurations = message->n_configuration > 0};
    model->dims->arena = arena;
    arena_expect(arena, message->graph->n_node * (sizeof(Value) + sizeof(Attribute)));
    Importer importer = {.model = model, .arena = arena};
    for (size_t i = 0; i < message->n_functions; i++)
        declare_function(&importer, message->functions[i]);
    model->graph = import_graph(&importer, message->graph, NULL, NULL);
    EACH (function, model->functions)
        import_function(&importer, *function);
    arena_free(&importer.scratch);
    return model;
}
