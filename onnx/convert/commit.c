// Writing a plan into the stored model, and saying what it changed.
#include "onnx/convert/converter.h"
#include "onnx/proto/edit.h"
#include "onnx/proto/export.h"

enum { NAMED_OPERATORS = 8 };

void record_change(Document *document, Conversion *conversion, const char *op_type, const char *action) {
    EACH (change, conversion->changes)
        if (op_type && change->op_type && same_text(change->op_type, op_type) && same_text(change->action, action)) {
            change->count++;
            return;
        }
    Arena *arena = &document->arena;
    PUSH(arena, conversion->changes,
         (Change){op_type ? text(arena, "%s", op_type) : NULL, text(arena, "%s", action), 1});
}

// How a node differs from the one of the same operator that it replaces.
static const char *difference_of(Arena *arena, const Node *old, const Node *node) {
    Names parts = {0};
    EACH (attribute, old->attributes)
        if (!find_attribute(node->attributes, attribute->name))
            PUSH(arena, parts,
                 text(arena,
                      formal_position(node->op->signature->inputs, attribute->name) < 0 ? "without %s"
                                                                                        : "with %s as an input",
                      attribute->name));
    EACH (attribute, node->attributes)
        if (!attribute->message)
            PUSH(arena, parts,
                 text(arena,
                      formal_position(old->op->signature->inputs, attribute->name) < 0 ? "with %s set"
                                                                                       : "with %s as an attribute",
                      attribute->name));
    return text(arena, "rewritten %s", parts.count ? joined(arena, parts, " and ") : "with other inputs");
}

// `steps` are those of one node of the model. NULL if it is unchanged.
static const char *action_of(Arena *arena, const Step *steps, size_t count) {
    Names others = {0};
    const Node *remains = NULL;
    for (const Step *step = steps; step < steps + count; step++) {
        bool named = !step->node || same_text(step->node->op_type, step->origin->op_type);
        remains = step->node && named ? step->node : remains;
        EACH (other, others)
            named = named || same_text(*other, step->node->op_type);
        if (!named)
            PUSH(arena, others, step->node->op_type);
    }
    if (!others.count)
        return steps->node == steps->origin ? NULL
               : remains                    ? difference_of(arena, steps->origin, remains)
                                            : "removed, as nothing reads it now";
    if (others.count > NAMED_OPERATORS) {
        others.items[NAMED_OPERATORS - 1] = text(arena, "%zu other operators", others.count - NAMED_OPERATORS + 1);
        others.count = NAMED_OPERATORS;
    }
    return text(arena, "%s %s", remains ? "rewritten with" : "lowered to", joined(arena, others, " and "));
}

static void describe(Converter *converter, Steps steps, Conversion *conversion) {
    for (size_t first = 0, last = 0; first < steps.count; first = last) {
        while (last < steps.count && steps.items[last].origin == steps.items[first].origin)
            last++;
        const char *action = action_of(converter->arena, steps.items + first, last - first);
        if (action)
            record_change(converter->analysis->model->document, conversion, steps.items[first].origin->op_type, action);
    }
}

static void store_steps(Converter *converter, Graph *graph, Steps steps, const Table *removed);

static void store_new_node(Converter *converter, Node *node, const Node *origin, bool is_heir) {
    Document *document = converter->analysis->model->document;
    EACH (attribute, node->attributes)
        if (new_region_of(attribute))
            store_steps(converter, attribute->graph, new_region_of(attribute)->steps, &(Table){0});
    if (origin && *origin->name)
        node->name = is_heir ? origin->name : fresh_name(converter, origin->name, node->op_type);
    store_node(document, node, origin, is_heir);
    Opset opset = {node->domain, goal_opset(converter, node->domain)};
    set_import(document, NULL, opset, true);
    if (node->graph->function)
        set_import(document, node->graph->function, opset, true);
}

static void store_steps(Converter *converter, Graph *graph, Steps steps, const Table *removed) {
    EACH (step, steps) {
        Node *node = step->node;
        converter->origin = step->origin;
        if (node && node != step->origin)
            store_new_node(converter, node, step->origin,
                           value_at(node->outputs, 0) == value_at(step->origin->outputs, 0));
        if (node)
            PUSH(converter->arena, graph->nodes, node);
        if (!step->spliced)
            continue;
        EACH (moved, step->spliced->nodes)
            PUSH(converter->arena, graph->nodes, *moved);
        EACH (moved, step->spliced->initializers)
            PUSH(converter->arena, graph->initializers, *moved);
    }
    store_graph(converter->analysis->model->document, graph, removed);
}

// A function has no initializers.
static Node *constant_node(Converter *converter, Graph *body, Value *constant) {
    const Primitives *primitives = converter->goal->primitives;
    Arena *arena = converter->arena;
    Node *node = NEW(arena, Node);
    *node = (Node){
        .op_type = primitives->constant,
        .name = "",
        .domain = ONNX_DOMAIN,
        .outputs = {COPY_ARRAY(arena, Value *, &constant, 1), 1},
        .attributes = {COPY_ARRAY(arena, Attribute, &TENSOR_ATTR(primitives->constant_attribute, constant->tensor), 1),
                       1},
        .graph = body};
    store_new_node(converter, node, NULL, false);
    return node;
}

static void commit_graph(Converter *converter, Graph *graph, GraphPlan *plan) {
    ValueList initializers = {0};
    EACH (value, graph->initializers) {
        if ((*value)->origin == FROM_INITIALIZER && is_orphan(converter, *value))
            *table_slot(converter->arena, &plan->removed, (*value)->name) = *value;
        else
            PUSH(converter->arena, initializers, *value);
    }
    size_t room = plan->steps.count + plan->constants.count;
    graph->nodes = (NodeList){NEW_ARRAY(converter->arena, Node *, room), 0, room};
    EACH (constant, plan->constants) {
        converter->origin = plan->steps.items[0].origin;
        if (is_orphan(converter, *constant))
            continue;
        if (graph->function && !graph->owner)
            PUSH(converter->arena, graph->nodes, constant_node(converter, graph, *constant));
        else
            PUSH(converter->arena, initializers, *constant);
    }
    graph->initializers = initializers;
    store_steps(converter, graph, plan->steps, &plan->removed);
}

void commit_plan(Converter *converter, Conversion *conversion) {
    const Model *model = converter->analysis->model;
    EACH (graph, model->graphs)
        describe(converter, converter->plans[(*graph)->id].steps, conversion);
    // A subgraph comes before the node that may splice it.
    for (size_t id = model->graphs.count; id-- > 0;)
        commit_graph(converter, model->graphs.items[id], &converter->plans[id]);
    EACH (opset, converter->goal->opsets) {
        set_import(model->document, NULL, *opset, same_text(opset->domain, ONNX_DOMAIN));
        EACH (function, model->functions)
            set_import(model->document, *function, *opset, false);
    }
}
