// Deriving the graph's lists from its links.
#include "onnx/rewrite/imports.h"

typedef struct {
    Rewriter *r;
    Arena scratch;
    GraphList graphs;
    Table captured;  // By node and value.
    Table shadowing; // By graph and name: the inputs and initializers that hide a value of an enclosing graph.
} Settler;

static void insert_constant(Rewriter *r, Value *value, Position position) {
    const Primitives *primitives = r->analysis->registry->primitives;
    Attribute contents = {primitives->constant_attribute, .type = ATTRIBUTE_TENSOR, .tensor = value->tensor};
    Node constant = {.outputs = {COPY_ARRAY(r->arena, Value *, &value, 1), 1},
                     .attributes = {COPY_ARRAY(r->arena, Attribute, &contents, 1), 1}};
    insert_primitive(r, primitives->constant, constant, position);
}

static void settle_initializers(Rewriter *r, Graph *graph) {
    ValueList left = {0};
    Position front = {graph, graph->first};
    EACH (each, graph->initializers) {
        Value *value = *each;
        if (value->is_erased || !value->tensor)
            continue;
        if (!is_function_body(graph)) {
            PUSH(r->arena, left, value);
            continue;
        }
        insert_constant(r, value, front);
        SET(&r->journal, value->tensor, NULL);
    }
    SET(&r->journal, graph->initializers, left);
}

static void settle_inputs(Rewriter *r, Graph *graph) {
    ValueList left = {0};
    EACH (input, graph->inputs)
        if ((*input)->origin == FROM_INPUT)
            PUSH(r->arena, left, *input);
    SET(&r->journal, graph->inputs, left);
}

static void settle_declarations(Rewriter *r, Graph *graph) {
    size_t room = graph->declared_values.count;
    Declarations left = {NEW_ARRAY(r->arena, Declaration *, room), 0, room};
    EACH (declaration, graph->declared_values)
        if (!(*declaration)->value->is_erased)
            left.items[left.count++] = *declaration;
    SET(&r->journal, graph->declared_values, left);
}

static Value **shadowing_slot(Settler *settler, const Graph *graph, const char *name) {
    return (Value **)table_slot(&settler->scratch, &settler->shadowing,
                                text(&settler->scratch, "%u %s", graph->id, name));
}

static void note_shadowing(Settler *settler, const Graph *graph, ValueList values) {
    EACH (value, values)
        if ((*value)->shadows)
            *shadowing_slot(settler, graph, (*value)->name) = *value;
}

// A changed node may read the very value that a subgraph hides, and the file has only names to tell them apart.
static void uncover(Settler *settler, const Graph *graph, const Value *value) {
    Value *hiding = settler->shadowing.count ? *shadowing_slot(settler, graph, value->name) : NULL;
    if (hiding && hiding->shadows) {
        rename_value(settler->r, hiding, fresh_name(&settler->r->names, hiding->name, ""));
        SET(&settler->r->journal, hiding->shadows, false);
    }
}

static void note_read(Settler *settler, const Graph *graph, Value *value) {
    for (; value && graph != value->graph && graph->owner; graph = graph->owner->graph) {
        uncover(settler, graph, value);
        Node *holder = graph->owner;
        uint32_t pair[] = {holder->id, value->id};
        if (holder->graph == value->graph && table_mark(&settler->scratch, &settler->captured, pair, sizeof pair))
            APPEND(&settler->r->journal, settler->r->arena, holder->regions->captures, value);
    }
}

static void settle_graph(Settler *settler, Graph *graph) {
    Rewriter *r = settler->r;
    SET(&r->journal, graph->id, (uint32_t)settler->graphs.count);
    PUSH(r->arena, settler->graphs, graph);
    settle_inputs(r, graph);
    settle_initializers(r, graph);
    settle_declarations(r, graph);
    note_shadowing(settler, graph, graph->inputs);
    note_shadowing(settler, graph, graph->initializers);
    size_t room = graph->nodes.count + graph->nodes.count / 4;
    NodeList nodes = {NEW_ARRAY(r->arena, Node *, room), 0, room};
    for (Node *node = graph->first; node; node = node->next) {
        SET(&r->journal, node->index, (uint32_t)nodes.count);
        PUSH(r->arena, nodes, node);
        for (size_t i = 0; graph->owner && i < node->inputs.count; i++)
            note_read(settler, graph, node->inputs.items[i]);
        if (!node->regions)
            continue;
        SET(&r->journal, node->regions->captures, (ValueList){0});
        EACH (region, node->regions->graphs)
            settle_graph(settler, *region);
    }
    EACH (output, graph->outputs)
        note_read(settler, graph, *output);
    SET(&r->journal, graph->nodes, nodes);
}

void settle(Rewriter *r) {
    Model *model = r->model;
    Settler settler = {r};
    settle_graph(&settler, model->graph);
    for (uint32_t id = 0; id < model->functions.count; id++) {
        SET(&r->journal, model->functions.items[id]->id, id);
        settle_graph(&settler, model->functions.items[id]->body);
    }
    SET(&r->journal, model->graphs, settler.graphs);
    SET(&r->journal, r->swept, r->orphans.count);
    arena_free(&settler.scratch);
}

Analysis *check_rewritten(Rewriter *r, CheckOptions options, Findings *findings) {
    Findings unheard = {0};
    settle(r);
    Analysis *analysis = check_model(r->model, r->analysis->registry, options, findings ? findings : &unheard);
    findings_free(&unheard);
    return analysis;
}
