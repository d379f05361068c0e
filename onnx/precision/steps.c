// From the model's graphs to one list of steps, with subgraphs and functions' bodies in their places.
#include "onnx/precision/operation.h"
#include "onnx/precision/types.h"

static void list_graph(Plan *plan, Graph *graph, bool is_spared);

static Step *add_step(Plan *plan, Step contents) {
    Step *step = COPY_ARRAY(&plan->arena, Step, &contents, 1);
    PUSH(&plan->arena, plan->steps, step);
    return step;
}

static bool is_present(const Plan *plan, const Value *value) {
    return value && !fact_of(plan->analysis, value)->absent;
}

static bool is_to_change(const Plan *plan, const Value *value) {
    return is_present(plan, value) && is_source(plan->request, element_of(plan->analysis, value));
}

// A value of unknown type may be a float that is tied to the others.
static void add_operand(Plan *plan, Step *step, Operands *side, Operand operand) {
    if (is_to_change(plan, operand.value)) {
        if (!side->capacity)
            *side = (Operands){NEW_ARRAY(&plan->arena, Operand, 2), 0, 2};
        PUSH(&plan->arena, *side, operand);
    } else if (is_present(plan, operand.value) && (step->kind == PORT || !element_of(plan->analysis, operand.value)))
        keep(step, FOR_UNKNOWN);
}

static void add_read(Plan *plan, Step *step, Value *value, Graph *graph, size_t index) {
    add_operand(plan, step, &step->reads, (Operand){value, graph, (uint32_t)index});
}

static void add_result(Plan *plan, Step *step, Value *value, size_t index) {
    add_operand(plan, step, &step->results, (Operand){value, NULL, (uint32_t)index});
    if (is_to_change(plan, value))
        plan_of(plan, value)->maker = step;
}

// Up to IR version 3 every initializer is an input, and later some exporters still list them all. Otherwise a small
// default is a setting, which the caller is meant to feed.
static bool is_weight(const Model *model, const Value *value, bool lists_all) {
    return value->origin == FROM_INITIALIZER || value->graph != model->graph ||
           model->ir_version <= OLDEST_IR_VERSION || lists_all ||
           element_count(value->is_sparse ? value->sparse->dims : value->tensor->dims) > MAX_CARRIED_ELEMENTS;
}

static void list_initializers(Plan *plan, const Graph *graph, bool is_spared) {
    bool lists_all = graph->initializers.count > 1;
    EACH (value, graph->initializers)
        lists_all &= (*value)->origin == FROM_INPUT;
    EACH (value, graph->initializers) {
        if (!is_to_change(plan, *value) || (*value)->is_erased || plan_of(plan, *value)->maker ||
            !is_weight(plan->analysis->model, *value, lists_all))
            continue;
        Step *step = add_step(plan, (Step){STORED});
        add_result(plan, step, *value, 0);
        keep(step, is_spared || spares_value(plan->request, *value) ? FOR_SPARED : NO_REASON);
    }
}

static Step *add_interface(Plan *plan, const Graph *graph, const Value *value) {
    bool changes =
        graph == plan->analysis->model->graph && plan->request->converts_io && !spares_value(plan->request, value);
    // No operator takes a map of float16.
    for (const Type *type = &fact_of(plan->analysis, value)->type; type; type = type->inner)
        changes &= type->kind != TYPE_MAP;
    return add_step(plan, (Step){INTERFACE, .effect = MOVES, .kept = changes ? NO_REASON : FOR_SPARED});
}

static void list_with_interface(Plan *plan, Graph *graph, bool is_spared) {
    if (graph == plan->analysis->model->graph)
        list_initializers(plan, graph, is_spared);
    EACH (input, graph->inputs)
        if (is_to_change(plan, *input) && !plan_of(plan, *input)->maker)
            add_result(plan, add_interface(plan, graph, *input), *input, 0);
    list_graph(plan, graph, is_spared);
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (is_to_change(plan, graph->outputs.items[i]))
            add_read(plan, add_interface(plan, graph, graph->outputs.items[i]), graph->outputs.items[i], graph, i);
}

static void list_operation(Plan *plan, Node *node, bool is_spared) {
    bool has_floats = false;
    for (size_t i = 0; i < node->inputs.count + node->outputs.count; i++)
        has_floats |= is_to_change(plan, i < node->inputs.count ? node->inputs.items[i]
                                                                : node->outputs.items[i - node->inputs.count]);
    if (!has_floats)
        return;
    Site site = site_of(plan->analysis, node);
    Step *step = add_step(plan, (Step){OPERATION, node, PASSES, .kept = is_spared ? FOR_SPARED : NO_REASON});
    for (size_t i = 0; i < node->inputs.count; i++)
        add_read(plan, step, node->inputs.items[i], NULL, i);
    for (size_t i = 0; i < node->outputs.count; i++)
        add_result(plan, step, node->outputs.items[i], i);
    if (!node->op || node->regions || site.has_open_attribute || is_faulty(&site)) {
        keep(step, node->op && node->regions ? FOR_SUBGRAPHS : FOR_UNKNOWN);
        step->effect = BOUNDS;
        return;
    }
    describe_operation(plan, step, &site);
    if (!step->kept && step->kind != STORED && !suits_targets(plan, step, &site))
        keep(step, FOR_TARGET);
    EACH (result, step->results)
        plan_of(plan, result->value)->is_fixed = result->bond == FIXED;
}

// A node that runs other graphs.
typedef struct {
    Node *node;
    GraphList graphs;
    Carried carried;
    Reason kept;
} Holder;

static Step *add_port(Plan *plan, const Holder *holder) {
    return add_step(plan, (Step){PORT, holder->node, MOVES, .kept = holder->kept});
}

static bool is_handed_on(const Graph *body, Carried carried, size_t index) {
    const Value *output = body->outputs.items[carried.first_output + index];
    const Node *copy = output->producer;
    return (copy && has_trait(copy->op, VIEW) ? copy->inputs.items[0] : output) ==
           body->inputs.items[carried.first_input + index];
}

// Up to IR version 3 a subgraph's initializers follow the inputs that its node passes.
static size_t passed_count(const Graph *body, const Node *node) {
    size_t count = body->inputs.count;
    while (count > node->inputs.count && body->inputs.items[count - 1]->tensor)
        count--;
    return count;
}

// Gives the ports, by the body's inputs.
static Step **list_entries(Plan *plan, const Holder *holder, Graph *body) {
    Node *node = holder->node;
    size_t count = node->callee                               ? body->inputs.count
                   : has_trait(node->op, NO_REGION_ARGUMENTS) ? 0
                                                              : passed_count(body, node);
    size_t skipped = node->callee || count > node->inputs.count ? 0 : node->inputs.count - count;
    Step **ports = NEW_ARRAY(&plan->arena, Step *, body->inputs.count);
    for (size_t i = 0; i < count; i++) {
        Step *port = ports[i] = add_port(plan, holder);
        add_read(plan, port, value_at(node->inputs, skipped + i), NULL, skipped + i);
        add_result(plan, port, body->inputs.items[i], i);
        size_t index = i - holder->carried.first_input;
        if (i >= holder->carried.first_input && index < holder->carried.count &&
            !is_handed_on(body, holder->carried, index))
            port->own_risk = FOR_CARRIED;
    }
    return ports;
}

static void list_exits(Plan *plan, const Holder *holder, Step **entries) {
    Carried carried = holder->carried;
    for (size_t i = 0; i + carried.first_output < holder->graphs.items[0]->outputs.count; i++) {
        Step *port = add_port(plan, holder);
        size_t index = carried.first_output + i;
        EACH (graph, holder->graphs)
            add_read(plan, port, (*graph)->outputs.items[index], *graph, index);
        add_result(plan, port, value_at(holder->node->outputs, i), i);
        port->twin = i < carried.count ? entries[carried.first_input + i] : NULL;
        if (port->twin && narrows(plan->request))
            keep(port, port->twin->own_risk);
    }
}

static void list_holder(Plan *plan, const Holder *holder) {
    Step **entries = NULL;
    EACH (graph, holder->graphs) {
        entries = list_entries(plan, holder, *graph);
        list_graph(plan, *graph, holder->kept == FOR_SPARED);
    }
    list_exits(plan, holder, entries);
}

// Even a sound model may hold subgraphs that do not fit their node, where it never runs.
static bool is_well_formed(const Holder *holder) {
    const Graph *first = holder->graphs.items[0];
    Carried carried = holder->carried;
    bool fits = carried.first_input + carried.count <= first->inputs.count &&
                carried.first_output + carried.count <= first->outputs.count &&
                carried.first_output + holder->node->outputs.count <= first->outputs.count;
    EACH (graph, holder->graphs)
        fits &= (*graph)->outputs.count == first->outputs.count;
    return fits;
}

static void list_node(Plan *plan, Node *node, bool is_spared) {
    Holder holder = {node, .kept = is_spared ? FOR_SPARED : NO_REASON};
    Site site = site_of(plan->analysis, node);
    if (node->callee)
        PUSH(&plan->arena, holder.graphs, node->callee->body);
    else if (node->regions && node->op && !site.has_open_attribute && !is_faulty(&site) &&
             numerics_of(&site).effect == CONTROLS) {
        holder.graphs = node->regions->graphs;
        holder.carried = numerics_of(&site).carried;
    }
    bool is_open = holder.graphs.count && is_well_formed(&holder);
    if (node->regions && (node->callee || !is_open))
        EACH (region, node->regions->graphs)
            list_with_interface(plan, *region, is_spared);
    if (is_open)
        list_holder(plan, &holder);
    else
        list_operation(plan, node, is_spared);
}

static void list_graph(Plan *plan, Graph *graph, bool is_spared) {
    list_initializers(plan, graph, is_spared);
    for (Node *node = graph->first; node; node = node->next)
        list_node(plan, node, is_spared || spares_node(plan->request, node));
}

void list_steps(Plan *plan) {
    Model *model = plan->analysis->model;
    plan->values = NEW_ARRAY(&plan->arena, ValuePlan, model->value_count);
    list_with_interface(plan, model->graph, false);
}
