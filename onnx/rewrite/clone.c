#include "onnx/rewrite/clone.h"

#include "onnx/proto/metadata.h"

static Value **mapping_of(const Cloner *cloner, const Value *value) {
    return (Value **)table_get_at(&cloner->copies, value);
}

void map_value(Cloner *cloner, const Value *value, Value *copy) {
    *table_slot_at(&cloner->scratch, &cloner->copies, value) = (void *)COPY_ARRAY(&cloner->scratch, Value *, &copy, 1);
}

bool is_mapped(const Cloner *cloner, const Value *value) {
    return mapping_of(cloner, value);
}

static const char *copied_name(const Cloner *cloner, const char *name) {
    return cloner->prefix && *name ? text(cloner->r->arena, "%s%s", cloner->prefix, name) : name;
}

Value *clone_value(Cloner *cloner, const Value *value) {
    Value **mapped = mapping_of(cloner, value);
    if (mapped)
        return *mapped;
    Value *copy = new_value(cloner->r, copied_name(cloner, value->name), (Fact){0});
    copy->shadows = value->shadows;
    copy->is_sparse = value->is_sparse;
    map_value(cloner, value, copy);
    return copy;
}

// What a graph that a reference stands for reads from around it: a default reads the function's values, and a graph
// from the caller the caller's. A function of its own has those only where the call passes them as inputs.
static Value **mapping_around(const Cloner *outer, const Value *value) {
    const Node *call = outer->call;
    for (size_t i = 0; outer->is_isolated && i < call->inputs.count; i++)
        if (call->inputs.items[i] == value)
            return mapping_of(outer, call->callee->body->inputs.items[i]);
    return mapping_of(outer, value);
}

// What is out of reach becomes a name that nothing defines, which the next check reports.
static Value *value_to_read(Cloner *cloner, Value *value, Graph *reader) {
    if (!value)
        return NULL;
    Value **own = mapping_of(cloner, value);
    if (own)
        return *own;
    Value **around = cloner->outer ? mapping_around(cloner->outer, value) : NULL;
    if (around && *around)
        return *around;
    if (!cloner->is_isolated && value->origin != FROM_NOWHERE && value->graph->function == reader->function)
        return value;
    Value *undefined = clone_value(cloner, value);
    undefined->origin = FROM_NOWHERE;
    undefined->graph = reader;
    return undefined;
}

static Graph *clone_graph(Cloner *cloner, const Graph *graph, const Graph *outer) {
    Rewriter *r = cloner->r;
    Graph *copy = new_subgraph(r, outer, graph->name);
    copy->message = graph->message;
    copy->has_quantization_annotations = graph->has_quantization_annotations;
    EACH (input, graph->inputs)
        add_input(r, copy, clone_value(cloner, *input), (*input)->declarations);
    EACH (initializer, graph->initializers)
        add_initializer(r, copy, clone_value(cloner, *initializer), (*initializer)->tensor);
    clone_nodes(cloner, graph, (Position){copy});
    EACH (declaration, graph->declared_outputs)
        add_output(r, copy, value_to_read(cloner, (*declaration)->value, copy), *declaration);
    EACH (declaration, graph->declared_values)
        if (!cloner->call && is_mapped(cloner, (*declaration)->value))
            declare_value(r, copy, clone_value(cloner, (*declaration)->value), *declaration);
    if (cloner->subgraphs)
        PUSH(r->arena, *cloner->subgraphs, copy);
    return copy;
}

static Attribute with_cloned_graphs(Cloner *cloner, Attribute attribute, const Graph *outer) {
    GraphSpan graphs = attribute_graphs(&attribute);
    if (!graphs.count)
        return attribute;
    Graph **copies = NEW_ARRAY(cloner->r->arena, Graph *, graphs.count);
    for (size_t i = 0; i < graphs.count; i++)
        copies[i] = clone_graph(cloner, graphs.items[i], outer);
    if (attribute.type == ATTRIBUTE_GRAPH)
        attribute.graph = copies[0];
    else
        attribute.graphs.items = copies;
    return attribute;
}

// What a reference stands for in the call, or NULL if it is left out.
static const Attribute *bound_attribute(const Cloner *cloner, const char *reference) {
    const Attribute *given = find_attribute(cloner->call->attributes, reference);
    if (given)
        return given;
    const Attribute *parameter = find_attribute(cloner->call->callee->parameters, reference);
    return parameter && parameter->message ? parameter : NULL;
}

static Attributes clone_attributes(Cloner *cloner, const Node *node, const Graph *outer) {
    Attribute *copies = NEW_ARRAY(cloner->r->arena, Attribute, node->attributes.count);
    size_t count = 0;
    EACH (attribute, node->attributes) {
        if (!attribute->reference || !cloner->call) {
            copies[count++] = with_cloned_graphs(cloner, *attribute, outer);
            continue;
        }
        const Attribute *bound = bound_attribute(cloner, attribute->reference);
        if (!bound)
            continue;
        // A graph that is passed, or is a default, keeps its names, and may be copied more than once.
        Cloner passing = {cloner->r, .is_isolated = cloner->is_isolated, .subgraphs = cloner->subgraphs,
                          .last_node_id = cloner->last_node_id, .outer = cloner};
        copies[count] = with_cloned_graphs(&passing, *bound, outer);
        copies[count++].name = attribute->name;
        cloner_free(&passing);
    }
    return (Attributes){copies, count};
}

static void clone_node(Cloner *cloner, const Node *node, Position position) {
    Rewriter *r = cloner->r;
    Value **inputs = NEW_ARRAY(r->arena, Value *, node->inputs.count);
    Value **outputs = NEW_ARRAY(r->arena, Value *, node->outputs.count);
    for (size_t i = 0; i < node->inputs.count; i++)
        inputs[i] = value_to_read(cloner, node->inputs.items[i], position.graph);
    for (size_t i = 0; i < node->outputs.count; i++)
        outputs[i] = node->outputs.items[i] ? clone_value(cloner, node->outputs.items[i]) : NULL;
    Node copy = *node;
    copy.name = copied_name(cloner, node->name);
    copy.inputs.items = inputs;
    copy.outputs.items = outputs;
    copy.attributes = clone_attributes(cloner, node, position.graph);
    if (cloner->inherits_metadata && !has_metadata(node))
        copy.inherits_from = metadata_source(cloner->call);
    insert_node(r, new_node(r, copy), position);
}

void clone_nodes(Cloner *cloner, const Graph *graph, Position position) {
    for (const Node *node = graph->first; node; node = node->next) {
        if (cloner->last_node_id && cloner->r->model->node_count > cloner->last_node_id)
            return;
        clone_node(cloner, node, position);
    }
}

void cloner_free(Cloner *cloner) {
    arena_free(&cloner->scratch);
}
