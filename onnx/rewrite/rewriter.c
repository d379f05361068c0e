#include "onnx/rewrite/rewriter.h"

#include "onnx/check/dead.h"

static Bulk bulk_of_node(const Node *node) {
    Bulk bulk = {1};
    EACH (attribute, node->attributes)
        if (attribute->type == ATTRIBUTE_TENSOR && !attribute->reference && !attribute->malformed)
            bulk.constant_bytes += tensor_bytes(attribute->tensor);
    return bulk;
}

static Bulk bulk_of_initializer(const Value *value) {
    const Tensor *tensor = value->is_sparse ? value->sparse->values : value->tensor;
    return (Bulk){is_function_body(value->graph), tensor ? tensor_bytes(tensor) : 0};
}

static Bulk bulk_plus(Bulk bulk, int sign, Bulk part) {
    return (Bulk){bulk.nodes + sign * part.nodes, bulk.constant_bytes + sign * part.constant_bytes};
}

Bulk bulk_of(const Model *model) {
    Bulk bulk = {0};
    EACH (graph, model->graphs) {
        EACH (node, (*graph)->nodes)
            bulk = bulk_plus(bulk, 1, bulk_of_node(*node));
        EACH (value, (*graph)->initializers)
            bulk = bulk_plus(bulk, 1, bulk_of_initializer(*value));
    }
    return bulk;
}

static void gain(Rewriter *r, int sign, Bulk part) {
    SET(&r->journal, r->gained, bulk_plus(r->gained, sign, part));
}

static void add_reader(Rewriter *r, Value *value, Use *use) {
    SET(&r->journal, use->next, value->readers);
    SET(&r->journal, use->link, &value->readers);
    if (use->next)
        SET(&r->journal, use->next->link, &use->next);
    SET(&r->journal, value->readers, use);
}

static void list_readers(Rewriter *r, Node *node) {
    node->uses = NEW_ARRAY(r->arena, Use, node->inputs.count);
    for (size_t i = 0; i < node->inputs.count; i++) {
        node->uses[i].node = node;
        if (node->inputs.items[i])
            add_reader(r, node->inputs.items[i], &node->uses[i]);
    }
}

static void lose_use(Rewriter *r, Value *value) {
    SET(&r->journal, value->uses, value->uses - 1);
    if (!value->uses)
        APPEND(&r->journal, r->arena, r->orphans, value);
}

static void remove_reader(Rewriter *r, Value *value, Use *use) {
    SET(&r->journal, *use->link, use->next);
    if (use->next)
        SET(&r->journal, use->next->link, use->link);
    lose_use(r, value);
}

static Node **link_after(Graph *graph, Node *node) {
    return node ? &node->next : &graph->first;
}

static Node **link_before(Graph *graph, Node *node) {
    return node ? &node->previous : &graph->last;
}

static void link_node(Rewriter *r, Node *node, Position position) {
    Node **forward = link_after(position.graph, *link_before(position.graph, position.before));
    Node **backward = link_before(position.graph, position.before);
    SET(&r->journal, node->graph, position.graph);
    SET(&r->journal, node->previous, *backward);
    SET(&r->journal, node->next, position.before);
    SET(&r->journal, *forward, node);
    SET(&r->journal, *backward, node);
}

static void unlink_node(Rewriter *r, const Node *node) {
    Node **forward = link_after(node->graph, node->previous), **backward = link_before(node->graph, node->next);
    SET(&r->journal, *forward, node->next);
    SET(&r->journal, *backward, node->previous);
}

Rewriter *open_rewriter(Analysis *analysis) {
    Model *model = analysis->model;
    Rewriter *r = NEW(model->arena, Rewriter);
    *r = (Rewriter){model->arena, model, analysis, .names = name_supply_for(model)};
    EACH (graph, model->graphs)
        for (Node *node = (*graph)->first; node && !model->lists_readers; node = node->next)
            list_readers(r, node);
    model->lists_readers = true;
    return r;
}

void close_rewriter(Rewriter *r) {
    arena_free(&r->journal.arena);
    r->journal = (Journal){0};
}

Value *new_value(Rewriter *r, const char *name, Fact fact) {
    Value *value = NEW(r->arena, Value);
    *value = (Value){.name = name, .id = r->model->value_count, .is_erased = true};
    SET(&r->journal, r->model->value_count, value->id + 1);
    while (r->analysis->facts.count <= value->id)
        PUSH(r->arena, r->analysis->facts, (Fact){0});
    r->analysis->facts.items[value->id] = fact;
    return value;
}

Node *new_node(Rewriter *r, Node contents) {
    Node *node = COPY_ARRAY(r->arena, Node, &contents, 1);
    node->id = r->model->node_count;
    SET(&r->journal, r->model->node_count, node->id + 1);
    node->is_changed = node->is_erased = true;
    node->regions = NULL;
    EACH (attribute, node->attributes) {
        GraphSpan graphs = attribute_graphs(attribute);
        node->regions = node->regions || !graphs.count ? node->regions : NEW(r->arena, Regions);
        EACH (graph, graphs)
            PUSH(r->arena, node->regions->graphs, *graph);
    }
    return node;
}

Graph *new_subgraph(Rewriter *r, const Graph *outer, const char *name) {
    return COPY_ARRAY(r->arena, Graph, (&(Graph){.name = name, .function = outer->function}), 1);
}

static void define(Rewriter *r, Value *value, Graph *graph, Origin origin) {
    if (value->is_erased) {
        SET(&r->journal, value->is_erased, false);
        APPEND(&r->journal, r->arena, r->orphans, value);
    }
    SET(&r->journal, value->graph, graph);
    SET(&r->journal, value->origin, origin);
}

static void define_output(Rewriter *r, Node *node, size_t position) {
    Value *value = node->outputs.items[position];
    if (!value)
        return;
    define(r, value, node->graph, FROM_NODE);
    SET(&r->journal, value->producer, node);
    SET(&r->journal, value->position, (uint32_t)position);
}

static void place_node(Rewriter *r, Node *node, Position position) {
    link_node(r, node, position);
    for (size_t i = 0; i < node->outputs.count; i++)
        define_output(r, node, i);
    for (Graph *graph = has_effects(node) ? node->graph : NULL; graph;
         graph = graph->owner ? graph->owner->graph : NULL)
        SET(&r->journal, graph->has_effects, true);
}

void insert_node(Rewriter *r, Node *node, Position position) {
    SET(&r->journal, node->is_erased, false);
    gain(r, 1, bulk_of_node(node));
    place_node(r, node, position);
    list_readers(r, node);
    EACH (input, node->inputs)
        if (*input)
            SET(&r->journal, (*input)->uses, (*input)->uses + 1);
    EACH (attribute, node->attributes) {
        GraphSpan graphs = attribute_graphs(attribute);
        for (size_t i = 0; i < graphs.count; i++) {
            SET(&r->journal, graphs.items[i]->owner, node);
            SET(&r->journal, graphs.items[i]->role,
                attribute->type == ATTRIBUTE_GRAPH ? attribute->name : text(r->arena, "%s[%zu]", attribute->name, i));
        }
    }
}

void move_node(Rewriter *r, Node *node, Position position) {
    unlink_node(r, node);
    place_node(r, node, position);
}

static void erase_subgraph(Rewriter *r, Graph *graph) {
    EACH (output, graph->outputs)
        lose_use(r, *output);
    while (graph->last)
        erase_node(r, graph->last);
}

void erase_node(Rewriter *r, Node *node) {
    unlink_node(r, node);
    SET(&r->journal, node->is_erased, true);
    gain(r, -1, bulk_of_node(node));
    SET(&r->journal, r->pins_lost, r->pins_lost + node->is_pinned);
    for (size_t i = 0; i < node->inputs.count; i++)
        if (node->inputs.items[i])
            remove_reader(r, node->inputs.items[i], &node->uses[i]);
    EACH (output, node->outputs)
        if (*output && (*output)->producer == node)
            SET(&r->journal, (*output)->is_erased, true);
    if (node->regions)
        EACH (region, node->regions->graphs)
            if ((*region)->owner == node)
                erase_subgraph(r, *region);
}

static void mark_changed(Rewriter *r, Node *node) {
    if (node)
        SET(&r->journal, node->is_changed, true);
}

void set_callee(Rewriter *r, Node *node, Function *function) {
    SET(&r->journal, node->callee, function);
    SET(&r->journal, node->op_type, function->name);
    mark_changed(r, node);
}

void set_attributes(Rewriter *r, Node *node, Attributes attributes) {
    SET(&r->journal, node->attributes, attributes);
    mark_changed(r, node);
}

void replace_input(Rewriter *r, Node *node, size_t index, Value *replacement) {
    Value **input = (Value **)&node->inputs.items[index];
    remove_reader(r, *input, &node->uses[index]);
    SET(&r->journal, *input, replacement);
    add_reader(r, replacement, &node->uses[index]);
    SET(&r->journal, replacement->uses, replacement->uses + 1);
    mark_changed(r, node);
}

void replace_uses(Rewriter *r, Value *value, Value *replacement) {
    while (value->readers && value != replacement)
        replace_input(r, value->readers->node, use_position(value->readers), replacement);
}

void take_over(Rewriter *r, Value *fresh, Value *value) {
    Node *node = fresh->producer;
    Value **output = (Value **)&node->outputs.items[fresh->position];
    replace_uses(r, fresh, value);
    SET(&r->journal, fresh->is_erased, true);
    SET(&r->journal, *output, value);
    define_output(r, node, fresh->position);
    mark_changed(r, node);
}

void rename_node(Rewriter *r, Node *node, const char *name) {
    SET(&r->journal, node->name, name);
    mark_changed(r, node);
}

void rename_value(Rewriter *r, Value *value, const char *name) {
    SET(&r->journal, value->name, name);
    mark_changed(r, value->producer);
    EACH_READER (use, value)
        mark_changed(r, use->node);
}

void give_sole_name(Rewriter *r, Value *value) {
    if (value && !has_sole_name(&r->names, value))
        rename_value(r, value, fresh_name(&r->names, value->name, ""));
}

void add_initializer(Rewriter *r, Graph *graph, Value *value, const Tensor *tensor) {
    if (!value->is_erased && value->tensor)
        gain(r, -1, bulk_of_initializer(value));
    define(r, value, graph, value->origin == FROM_INPUT && value->graph == graph ? FROM_INPUT : FROM_INITIALIZER);
    SET(&r->journal, value->tensor, tensor);
    APPEND(&r->journal, r->arena, graph->initializers, value);
    gain(r, 1, bulk_of_initializer(value));
}

void make_result_constant(Rewriter *r, Value *result, const Tensor *tensor) {
    SET(&r->journal, result->producer, NULL);
    add_initializer(r, result->graph, result, tensor);
    APPEND(&r->journal, r->arena, r->orphans, result);
}

void erase_input(Rewriter *r, Value *input) {
    SET(&r->journal, input->is_erased, true);
    SET(&r->journal, input->origin, FROM_NOWHERE);
}

void erase_initializer(Rewriter *r, Value *value) {
    SET(&r->journal, value->is_erased, true);
    gain(r, -1, bulk_of_initializer(value));
    SET(&r->journal, r->pins_lost, r->pins_lost + value->is_pinned);
}

static Declaration *attach_declaration(Rewriter *r, Value *value, const Declaration *declaration, bool is_first) {
    Declaration *own = COPY_ARRAY(r->arena, Declaration, declaration, 1);
    Declaration **link = is_first || !value->declarations ? &value->declarations : &value->declarations->next;
    own->value = value;
    own->next = *link;
    SET(&r->journal, *link, own);
    return own;
}

void add_input(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration) {
    define(r, value, graph, FROM_INPUT);
    APPEND(&r->journal, r->arena, graph->inputs, value);
    if (declaration)
        attach_declaration(r, value, declaration, true);
}

void add_output(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration) {
    SET(&r->journal, value->uses, value->uses + 1);
    APPEND(&r->journal, r->arena, graph->outputs, value);
    if (declaration)
        APPEND(&r->journal, r->arena, graph->declared_outputs, attach_declaration(r, value, declaration, false));
}

void remove_outputs(Rewriter *r, Graph *graph) {
    EACH (output, graph->outputs)
        lose_use(r, *output);
    EACH (declaration, graph->declared_outputs)
        withdraw_declaration(r, *declaration);
    SET(&r->journal, graph->outputs, (ValueList){0});
    SET(&r->journal, graph->declared_outputs, (Declarations){0});
}

void replace_output(Rewriter *r, Graph *graph, size_t index, Value *replacement) {
    lose_use(r, graph->outputs.items[index]);
    SET(&r->journal, graph->outputs.items[index], replacement);
    SET(&r->journal, replacement->uses, replacement->uses + 1);
    if (index >= graph->declared_outputs.count)
        return;
    Declaration **declared = &graph->declared_outputs.items[index];
    withdraw_declaration(r, *declared);
    SET(&r->journal, *declared, attach_declaration(r, replacement, *declared, false));
}

void make_input_constant(Rewriter *r, Value *input) {
    SET(&r->journal, input->origin, FROM_INITIALIZER);
    withdraw_declaration(r, input->declarations);
}

void drop_default(Rewriter *r, Value *input) {
    SET(&r->journal, input->tensor, NULL);
}

void declare_value(Rewriter *r, Graph *graph, Value *value, const Declaration *declaration) {
    APPEND(&r->journal, r->arena, graph->declared_values, attach_declaration(r, value, declaration, false));
}

void withdraw_declaration(Rewriter *r, const Declaration *declaration) {
    Declaration **link = &declaration->value->declarations;
    while (*link && *link != declaration)
        link = &(*link)->next;
    if (*link)
        SET(&r->journal, *link, declaration->next);
}

void sweep(Rewriter *r) {
    remember(&r->journal, &r->swept, sizeof r->swept);
    while (r->swept < r->orphans.count) {
        Value *value = r->orphans.items[r->swept++];
        if (value->is_erased || value->uses)
            continue;
        // Training graphs read initializers by name, unseen.
        if (value->origin == FROM_INITIALIZER && !r->model->has_training_info)
            erase_initializer(r, value);
        else if (value->producer && is_dead(value->producer, NULL))
            erase_node(r, value->producer);
    }
}
