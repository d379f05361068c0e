// The names that release 0.1.0 gave to weights. It wrote the nodes in their order, one to a line, and
// numbered a name that an earlier value or any call had taken.
#include "onnx/module/prepare.h"

#include "onnx/annotate/call.h"
#include "onnx/annotate/identifiers.h"
#include "onnx/check/constants.h"
#include "onnx/check/dead.h"

static const char reserved[] = PYTHON_KEYWORDS
    "_ self torch torchvision F Model Path load_file tensors weights WEIGHTS bool int len list range zip "
    "T_destination add_module apply bfloat16 buffers call_super_init children compile cpu cuda double dump_patches "
    "eval extra_repr float forward get_buffer get_extra_state get_parameter get_submodule half ipu load_state_dict "
    "modules mtia named_buffers named_children named_modules named_parameters parameters requires_grad_ "
    "set_extra_state set_submodule share_memory state_dict to to_empty train training type xpu zero_grad";

typedef struct {
    Analysis *analysis;
    Arena *arena;
    Identifiers identifiers;
    const char **calls;        // By node id.
    const char **names;        // By value id.
    bool *needed;              // Likewise.
    bool *visited, *is_called; // By function id.
    LIST(const Function *) called;
    FirstNames first;
} Namer;

const void *elements_identity(const Value *value) {
    if (!is_stored_constant(value) || value->is_sparse)
        return NULL;
    if (!value->producer)
        return value->tensor;
    const Attribute *only = value->producer->attributes.count == 1 ? value->producer->attributes.items : NULL;
    if (!only || only->reference || value->producer->op->from_user)
        return NULL;
    return only->type == ATTRIBUTE_TENSOR   ? (const void *)only->tensor
           : only->type == ATTRIBUTE_FLOATS ? (const void *)only->floats.items
           : only->type == ATTRIBUTE_INTS   ? (const void *)only->ints.items
                                            : NULL;
}

static bool is_weight(const Namer *n, const Value *value) {
    return elements_identity(value) && !(value->producer && n->calls[value->producer->id]);
}

static bool is_written(const Namer *n, const Node *node) {
    return has_needed_result(node, n->needed) && !is_weight(n, first_result(node));
}

// `rest` is what follows it in the call.
static void need(Namer *n, const Value *value, const char *rest) {
    if (!value)
        return;
    n->needed[value->id] = true;
    const void *identity = elements_identity(value);
    if (identity && !starts_with(rest, ".item(") && !starts_with(rest, ".tolist(") && !starts_with(rest, ".device"))
        *table_slot_at(n->arena, &n->first.operands, identity) = (void *)value;
}

// Visits the inputs that a node's line read, in the order in which it did.
static void each_read(Namer *n, const Node *node, void (*visit)(Namer *, const Value *, const char *rest)) {
    const char *at = n->calls[node->id];
    if (!at)
        EACH (input, node->inputs)
            visit(n, *input, "");
    for (size_t length; at && (length = next_name(&at)); at += length)
        visit(n, value_at(node->inputs, input_position(at, length)), at + length);
}

static void find_needed(Namer *n, const Graph *graph) {
    EACH (output, graph->outputs)
        need(n, *output, "");
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        Site site = site_of(n->analysis, node);
        const char *call = n->calls[node->id] = call_for(n->arena, &site).expression;
        if (!is_written(n, node))
            continue;
        if (call)
            reserve_names_in(&n->identifiers, call);
        n->first.was_written &= call || node->callee || node->regions || graph->function;
        each_read(n, node, need);
        if (node->callee && !n->visited[node->callee->id]) {
            n->visited[node->callee->id] = true;
            find_needed(n, node->callee->body);
        }
        if (node->regions)
            EACH (region, node->regions->graphs)
                find_needed(n, *region);
    }
}

static void name_value(Namer *n, const Value *value) {
    if (!value || n->names[value->id])
        return;
    n->names[value->id] = new_identifier(&n->identifiers, value->name);
    const void *identity = elements_identity(value);
    if (is_weight(n, value))
        *table_slot_at(n->arena, &n->first.keys, identity) = (void *)n->names[value->id];
}

static void name_operand(Namer *n, const Value *value, const char *rest) {
    (void)rest;
    name_value(n, value);
}

static void name_graph(Namer *n, const Graph *graph);

// An If had its then branch first, whichever attribute came first.
static void name_regions(Namer *n, const Node *node) {
    EACH (region, node->regions->graphs)
        if (!same_text((*region)->role, "else_branch"))
            name_graph(n, *region);
    EACH (region, node->regions->graphs)
        if (same_text((*region)->role, "else_branch"))
            name_graph(n, *region);
}

static void name_graph(Namer *n, const Graph *graph) {
    EACH (input, graph->inputs)
        if (!is_weight(n, *input))
            name_value(n, *input);
    EACH (each, graph->nodes) {
        const Node *node = *each;
        if (!is_written(n, node))
            continue;
        if (node->callee && !n->is_called[node->callee->id]) {
            n->is_called[node->callee->id] = true;
            new_identifier(&n->identifiers, node->callee->name);
            PUSH(n->arena, n->called, node->callee);
        }
        each_read(n, node, name_operand);
        if (node->regions)
            name_regions(n, node);
        EACH (output, node->outputs)
            name_value(n, *output);
    }
    EACH (output, graph->outputs)
        name_value(n, *output);
}

FirstNames first_names(Analysis *analysis) {
    const Model *model = analysis->model;
    Arena *arena = model->arena;
    Namer n = {analysis,
               arena,
               new_identifiers(arena, reserved),
               .calls = NEW_ARRAY(arena, const char *, model->node_count),
               .names = NEW_ARRAY(arena, const char *, model->value_count),
               .needed = NEW_ARRAY(arena, bool, model->value_count),
               .visited = NEW_ARRAY(arena, bool, model->functions.count),
               .is_called = NEW_ARRAY(arena, bool, model->functions.count),
               .first = {.was_written = true}};
    find_needed(&n, model->graph);
    name_graph(&n, model->graph);
    for (size_t i = 0; i < n.called.count; i++)
        name_graph(&n, n.called.items[i]->body);
    for (size_t i = 0; i < n.first.keys.count; i++)
        PUSH(arena, n.first.possible_keys, n.first.keys.entries[i].value);
    EACH (graph, model->graphs)
        EACH (value, (*graph)->initializers)
            PUSH(arena, n.first.possible_keys, plain_name(arena, (*value)->name));
    return n.first;
}
