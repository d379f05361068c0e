#include "onnx/proto/expand.h"

#include "onnx/base/limits.h"
#include "onnx/proto/edit.h"
#include "onnx/proto/message.h"

typedef LIST(NodeProto *) NodeMessages;

typedef struct {
    const Model *model;
    Arena *arena;
    const char *copy_op; // Set when inlining.
    const bool *chosen;  // Set when specializing.
    bool *has_copy;
    LIST(FunctionProto *) functions;
    Table bodies; // The copies of functions' subgraphs, by their address.
    uint32_t next_number;
} Expander;

// One copy of a function's body; or, zeroed, the main graph.
typedef struct {
    const Function *function;
    const NodeProto *call;
    const char *prefix; // For its names, if it is inlined.
    Table names;        // By value.
    Arena scratch;
} Instance;

static TableEntry *name_entry(Instance *instance, const Value *value) {
    return table_entry(&instance->scratch, &instance->names, &value->id, sizeof value->id);
}

static char *name_in(Expander *expander, Instance *instance, const Value *value) {
    if (!value || !instance->prefix)
        return (char *)(value ? value->name : "");
    TableEntry *entry = name_entry(instance, value);
    if (!entry->value)
        entry->value = (void *)text(expander->arena, "%s%s", instance->prefix, value->name);
    return entry->value;
}

static char **names_in(Expander *expander, Instance *instance, Values values) {
    char **names = NEW_ARRAY(expander->arena, char *, values.count);
    for (size_t i = 0; i < values.count; i++)
        names[i] = name_in(expander, instance, values.items[i]);
    return names;
}

static NodeMessages copy_nodes(Expander *expander, Instance *instance, const Graph *graph, NodeMessages copies);

static ValueInfoProto **copy_interface(Expander *expander, Instance *instance, ValueInfoProto **infos,
                                       ValueList values) {
    ValueInfoProto **copies = NEW_ARRAY(expander->arena, ValueInfoProto *, values.count);
    for (size_t i = 0; i < values.count; i++) {
        copies[i] = COPY_ARRAY(expander->arena, ValueInfoProto, infos[i], 1);
        copies[i]->name = name_in(expander, instance, values.items[i]);
    }
    return copies;
}

static void copy_initializers(Expander *expander, Instance *instance, const Graph *graph, GraphProto *copy) {
    copy->n_initializer = copy->n_sparse_initializer = 0;
    EACH (initializer, graph->initializers) {
        const Value *value = *initializer;
        Tensor *tensor =
            COPY_ARRAY(expander->arena, Tensor, value->is_sparse ? value->sparse->values : value->tensor, 1);
        tensor->name = name_in(expander, instance, value);
        if (!value->is_sparse) {
            APPEND_FIELD(expander->arena, copy, initializer, tensor);
            continue;
        }
        SparseTensor *sparse = COPY_ARRAY(expander->arena, SparseTensor, value->sparse, 1);
        sparse->values = tensor;
        APPEND_FIELD(expander->arena, copy, sparse_initializer, sparse);
    }
}

static GraphProto *copy_graph(Expander *expander, Instance *instance, const Graph *graph) {
    GraphProto *copy = COPY_ARRAY(expander->arena, GraphProto, graph->message, 1);
    NodeMessages nodes = copy_nodes(expander, instance, graph, (NodeMessages){0});
    copy->node = nodes.items;
    copy->n_node = nodes.count;
    if (instance->function) {
        copy->input = copy_interface(expander, instance, copy->input, graph->inputs);
        copy->output = copy_interface(expander, instance, copy->output, graph->outputs);
        copy->n_value_info = 0;
        table_entry_copying(expander->arena, &expander->bodies, (const void *)&copy, sizeof(void *))->value = copy;
        copy_initializers(expander, instance, graph, copy);
    }
    return copy;
}

// What a reference stands for in this call, or NULL if it is left out.
static const AttributeProto *bound_attribute(const Instance *instance, const char *reference) {
    for (size_t i = 0; i < instance->call->n_attribute; i++)
        if (same_text(or_empty(instance->call->attribute[i]->name), reference))
            return instance->call->attribute[i];
    const Attribute *parameter = find_attribute(instance->function->parameters, reference);
    return parameter ? parameter->message : NULL;
}

static void copy_attributes(Expander *expander, Instance *instance, const Node *node, NodeProto *copy) {
    Graph *const *region = node->regions ? node->regions->graphs.items : NULL;
    copy->n_attribute = 0;
    EACH (attribute, node->attributes) {
        const AttributeProto *source =
            attribute->reference ? bound_attribute(instance, attribute->reference) : attribute->message;
        if (!source)
            continue;
        AttributeProto *fresh = COPY_ARRAY(expander->arena, AttributeProto, source, 1);
        fresh->name = attribute->message->name;
        if (region && !attribute->reference) {
            fresh->g = fresh->g ? copy_graph(expander, instance, *region++) : NULL;
            fresh->graphs = NEW_ARRAY(expander->arena, GraphProto *, fresh->n_graphs);
            for (size_t i = 0; i < fresh->n_graphs; i++)
                fresh->graphs[i] = copy_graph(expander, instance, *region++);
        }
        APPEND_FIELD(expander->arena, copy, attribute, fresh);
    }
}

static NodeProto *copying_node(Expander *expander, char *from, char *to) {
    NodeProto *node = NEW_MESSAGE(expander->arena, node_proto);
    node->op_type = (char *)expander->copy_op;
    APPEND_FIELD(expander->arena, node, input, from);
    APPEND_FIELD(expander->arena, node, output, to);
    return node;
}

static NodeMessages inline_call(Expander *expander, const Function *function, const NodeProto *call,
                                NodeMessages copies) {
    const Graph *body = function->body;
    const char *stem = *or_empty(call->name) ? call->name : function->name;
    Instance instance = {function, call, text(expander->arena, "%.200s__%u/", stem, expander->next_number++)};
    for (size_t i = 0; i < body->inputs.count; i++)
        name_entry(&instance, body->inputs.items[i])->value = i < call->n_input ? call->input[i] : "";
    for (size_t i = 0; i < call->n_output && i < body->outputs.count; i++) {
        TableEntry *entry = name_entry(&instance, body->outputs.items[i]);
        entry->value = entry->value || !*call->output[i] ? entry->value : call->output[i];
    }
    copies = copy_nodes(expander, &instance, body, copies);
    // An output that is also an input, or another output, has another name already.
    for (size_t i = 0; i < call->n_output && i < body->outputs.count; i++) {
        char *name = name_in(expander, &instance, body->outputs.items[i]);
        if (*call->output[i] && name != call->output[i])
            PUSH(expander->arena, copies, copying_node(expander, name, call->output[i]));
    }
    arena_free(&instance.scratch);
    return copies;
}

static void specialize_call(Expander *expander, const Function *function, NodeProto *call) {
    FunctionProto *copy = COPY_ARRAY(expander->arena, FunctionProto, function->message, 1);
    if (expander->has_copy[function->id])
        call->op_type = copy->name = (char *)text(expander->arena, "%s__%u", function->name, expander->next_number++);
    expander->has_copy[function->id] = true;
    NodeMessages nodes = copy_nodes(expander, &(Instance){function, call}, function->body, (NodeMessages){0});
    copy->node = nodes.items;
    copy->n_node = nodes.count;
    copy->n_value_info = 0;
    PUSH(expander->arena, expander->functions, copy);
}

static NodeMessages copy_nodes(Expander *expander, Instance *instance, const Graph *graph, NodeMessages copies) {
    EACH (each, graph->nodes) {
        const Node *node = *each;
        NodeProto *copy = node->message;
        if (instance->function || node->regions || node->callee) {
            copy = COPY_ARRAY(expander->arena, NodeProto, node->message, 1);
            copy->input = names_in(expander, instance, node->inputs);
            copy->output = names_in(expander, instance, node->outputs);
            copy->name = instance->prefix && *node->name
                             ? (char *)text(expander->arena, "%s%s", instance->prefix, node->name)
                             : copy->name;
            copy_attributes(expander, instance, node, copy);
            if (instance->prefix && !copy->n_metadata_props)
                inherit_metadata(expander->arena, copy, instance->call);
        }
        if (node->callee && expander->copy_op) {
            copies = inline_call(expander, node->callee, copy, copies);
            continue;
        }
        if (node->callee && expander->chosen[node->callee->id])
            specialize_call(expander, node->callee, copy);
        PUSH(expander->arena, copies, copy);
    }
    return copies;
}

static void expand(Expander *expander) {
    Document *document = expander->model->document;
    expander->arena = &document->arena;
    ModelProto *message = document->message = COPY_ARRAY(expander->arena, ModelProto, document->message, 1);
    expander->next_number = first_free_number(expander->model);
    message->graph = copy_graph(expander, &(Instance){0}, expander->model->graph);
    EACH (function, expander->model->functions)
        if (expander->chosen && !expander->chosen[(*function)->id])
            PUSH(expander->arena, expander->functions, (*function)->message);
    message->functions = expander->functions.items;
    message->n_functions = expander->functions.count;
}

Table inline_functions(const Model *model, const char *copy_op) {
    Expander expander = {model, .copy_op = copy_op};
    expand(&expander);
    EACH (function, model->functions) {
        EACH (opset, (*function)->opsets)
            if (!find_opset(model->opsets, opset->domain))
                set_import(model->document, NULL, *opset, true);
    }
    return expander.bodies;
}

bool is_inlined(const Table *subgraphs, const Graph *graph) {
    return table_find(subgraphs, (const void *)&graph->message, sizeof(void *));
}

void specialize_functions(const Model *model, bool *chosen) {
    for (bool grew = true; grew;) {
        grew = false;
        EACH (graph, model->graphs)
            EACH (node, (*graph)->nodes)
                if ((*graph)->function && (*node)->callee && chosen[(*node)->callee->id] &&
                    !chosen[(*graph)->function->id])
                    grew = chosen[(*graph)->function->id] = true;
    }
    expand(&(Expander){model, .chosen = chosen, .has_copy = NEW_ARRAY(model->arena, bool, model->functions.count)});
}

// Stops past the limit. `counts` has one more than the nodes of each function that was counted.
static size_t count_nodes(const Graph *graph, size_t *counts, size_t limit) {
    size_t total = 0;
    for (size_t i = 0; i < graph->nodes.count && total <= limit; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->callee && !counts[node->callee->id])
            counts[node->callee->id] = 1 + count_nodes(node->callee->body, counts, limit);
        total += node->callee ? counts[node->callee->id] : 1;
        if (node->regions)
            EACH (region, node->regions->graphs)
                total += count_nodes(*region, counts, limit);
    }
    return total;
}

bool can_expand(const Model *model) {
    size_t limit = (size_t)model->node_count + MAX_EXPANDED_NODES;
    return count_nodes(model->graph, NEW_ARRAY(model->arena, size_t, model->functions.count), limit) <= limit;
}

bool *varying_functions(const Model *model) {
    bool *varies = NEW_ARRAY(model->arena, bool, model->functions.count), any = false;
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes) {
            const Function *callee = (*node)->callee;
            for (size_t i = 0; callee && i <= callee->body->inputs.count; i++)
                if (i < callee->body->inputs.count ? !value_at((*node)->inputs, i) : callee->parameters.count > 0)
                    any = varies[callee->id] = true;
        }
    return any ? varies : NULL;
}
