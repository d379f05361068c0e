#include "onnx/rewrite/calls.h"

#include "onnx/base/limits.h"
#include "onnx/rewrite/clone.h"
#include "onnx/rewrite/imports.h"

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

static size_t most_nodes(const Model *model) {
    return (size_t)model->node_count + MAX_EXPANDED_NODES;
}

bool can_expand(const Model *model) {
    size_t *counts = NEW_ARRAY(model->arena, size_t, model->functions.count);
    return count_nodes(model->graph, counts, most_nodes(model)) <= most_nodes(model);
}

typedef struct {
    Rewriter *r;
    size_t last_node_id;
    GraphList *subgraphs;   // For inlining.
    const bool *chosen;     // For specializing, by function id.
    bool *has_copy;         // Likewise.
    FunctionList functions; // The copies.
} Expander;

static Expander new_expander(Rewriter *r) {
    return (Expander){r, r->model->node_count + most_nodes(r->model)};
}

// A graph that a call passes as an attribute is copied wherever it is used, which can_expand does not count.
static bool is_within_limits(const Expander *expander, int depth) {
    return expander->r->model->node_count <= expander->last_node_id && depth <= MAX_MESSAGE_DEPTH;
}

static void insert_copy(Rewriter *r, Value *from, Value *to, Position position) {
    Node copy = {.inputs = {COPY_ARRAY(r->arena, Value *, &from, 1), 1},
                 .outputs = {COPY_ARRAY(r->arena, Value *, &to, 1), 1}};
    insert_primitive(r, r->analysis->registry->primitives->copy, copy, position);
}

static void inline_call(Expander *expander, Node *call) {
    Rewriter *r = expander->r;
    const Graph *body = call->callee->body;
    Cloner cloner = {r,
                     fresh_name(&r->names, *call->name ? call->name : call->callee->name, "/"),
                     call,
                     .inherits_metadata = true,
                     .subgraphs = expander->subgraphs,
                     .last_node_id = expander->last_node_id};
    for (size_t i = 0; i < body->inputs.count; i++)
        map_value(&cloner, body->inputs.items[i], value_at(call->inputs, i));
    for (size_t i = 0; i < call->outputs.count; i++)
        if (call->outputs.items[i] && !is_mapped(&cloner, body->outputs.items[i]))
            map_value(&cloner, body->outputs.items[i], call->outputs.items[i]);
    clone_nodes(&cloner, body, position_of(call));
    // An output that is also an input, or another output, stands for another value already.
    for (size_t i = 0; i < call->outputs.count; i++) {
        Value *output = call->outputs.items[i];
        if (output && output->producer == call)
            insert_copy(r, clone_value(&cloner, body->outputs.items[i]), output, position_of(call));
    }
    erase_node(r, call);
    cloner_free(&cloner);
}

static bool inline_in(Expander *expander, Graph *graph, int depth) {
    // The nodes that take a call's place may be calls too, so the walk goes on from the node before them.
    for (Node *done = NULL, *node; (node = done ? done->next : graph->first);) {
        if (!is_within_limits(expander, depth))
            return false;
        if (node->callee) {
            inline_call(expander, node);
            continue;
        }
        if (node->regions)
            EACH (region, node->regions->graphs)
                if (!inline_in(expander, *region, depth + 1))
                    return false;
        done = node;
    }
    return is_within_limits(expander, depth);
}

bool inline_functions(Rewriter *r, GraphList *subgraphs) {
    Model *model = r->model;
    Expander expander = new_expander(r);
    expander.subgraphs = subgraphs;
    EACH (function, model->functions)
        EACH (opset, (*function)->opsets)
            if (!find_opset(model->opsets, opset->domain))
                set_import(r, &model->opsets, *opset);
    if (!can_expand(model) || !inline_in(&expander, model->graph, 0))
        return false;
    SET(&r->journal, model->functions, (FunctionList){0});
    return true;
}

// The first copy keeps the function's name.
static Function *copy_for_call(Expander *expander, const Node *call) {
    Rewriter *r = expander->r;
    const Function *function = call->callee;
    Function *copy = COPY_ARRAY(r->arena, Function, function, 1);
    copy->original = function->original ? function->original : function;
    copy->name = expander->has_copy[function->id] ? fresh_name(&r->names, function->name, "") : function->name;
    expander->has_copy[function->id] = true;
    copy->body = COPY_ARRAY(r->arena, Graph, (&(Graph){.name = copy->name, .function = copy}), 1);
    Cloner cloner = {r, .call = call, .is_isolated = true, .last_node_id = expander->last_node_id};
    EACH (input, function->body->inputs)
        add_input(r, copy->body, clone_value(&cloner, *input), NULL);
    clone_nodes(&cloner, function->body, (Position){copy->body});
    EACH (output, function->body->outputs)
        add_output(r, copy->body, clone_value(&cloner, *output), NULL);
    cloner_free(&cloner);
    return copy;
}

static bool specialize_in(Expander *expander, Graph *graph, int depth) {
    for (Node *node = graph->first; node; node = node->next) {
        if (!is_within_limits(expander, depth))
            return false;
        if (node->callee && expander->chosen[node->callee->id]) {
            Function *copy = copy_for_call(expander, node);
            set_callee(expander->r, node, copy);
            if (!specialize_in(expander, copy->body, depth + 1))
                return false;
            PUSH(expander->r->arena, expander->functions, copy);
        }
        if (node->regions)
            EACH (region, node->regions->graphs)
                if (!specialize_in(expander, *region, depth + 1))
                    return false;
    }
    return is_within_limits(expander, depth);
}

static void choose_callers(const Model *model, bool *chosen) {
    for (bool grew = true; grew;) {
        grew = false;
        EACH (graph, model->graphs)
            EACH (node, (*graph)->nodes)
                if ((*graph)->function && (*node)->callee && chosen[(*node)->callee->id] &&
                    !chosen[(*graph)->function->id])
                    grew = chosen[(*graph)->function->id] = true;
    }
}

bool specialize_functions(Rewriter *r, bool *chosen) {
    Model *model = r->model;
    size_t count = model->functions.count;
    chosen = chosen ? chosen : memset(NEW_ARRAY(r->arena, bool, count), true, count);
    choose_callers(model, chosen);
    Expander expander = new_expander(r);
    expander.chosen = chosen;
    expander.has_copy = NEW_ARRAY(r->arena, bool, count);
    Trial trial = begin_trial(&r->journal);
    if (!can_expand(model) || !specialize_in(&expander, model->graph, 0)) {
        undo_trial(&r->journal, trial);
        return false;
    }
    keep_trial(&r->journal);
    EACH (function, model->functions)
        if (!chosen[(*function)->id])
            PUSH(r->arena, expander.functions, *function);
    SET(&r->journal, model->functions, expander.functions);
    return true;
}

SpecializedView open_specialized_view(Analysis *analysis) {
    Rewriter *r = open_rewriter(analysis);
    SpecializedView view = {analysis, r, begin_trial(&r->journal)};
    Analysis *specialized = specialize_functions(r, NULL) ? check_rewritten(r, analysis->options, NULL) : NULL;
    if (specialized && specialized->is_sound)
        return (SpecializedView){specialized, r, view.trial};
    close_specialized_view(view);
    return (SpecializedView){analysis};
}

void close_specialized_view(SpecializedView view) {
    if (!view.r)
        return;
    undo_trial(&view.r->journal, view.trial);
    close_rewriter(view.r);
}
