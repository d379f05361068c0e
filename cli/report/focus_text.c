#include "cli/report/focus_text.h"

#include "cli/report/operands.h"
#include "cli/report/section.h"
#include "onnx/proto/metadata.h"

// Without --values, the lists stop here.
enum { LISTED_PLACES = 8, LISTED_OPERANDS = 24, LISTED_READERS = 12, LISTED_NEIGHBOURS = 100, NEIGHBOUR_OPERANDS = 8 };

typedef LIST(const Condition *) Demands;

typedef struct {
    Sink *sink;
    Job *job;
    Arena *arena;
    const Focus *focus;
    bool lists_all;
    Table requirements; // By a node's pointer: its Demands.
} Printer;

static size_t listed(const Printer *p, size_t count, size_t most) {
    return p->lists_all || count <= most ? count : most;
}

static const char *rest_text(const Printer *p, size_t count) {
    return text(p->arena, "and %s more (--values lists all)", grouped(p->arena, (int64_t)count));
}

static void add_rest(const Printer *p, Grid *grid, size_t count) {
    if (count)
        ROW(grid, "", rest_text(p, count));
}

static void add_known(Grid *grid, const char *label, const char *fact) {
    if (fact)
        ROW(grid, label, fact);
}

static const char *node_text(const Printer *p, const Node *node) {
    Location location = node_location(p->arena, node);
    return place_text(p->arena, &location);
}

static const char *graph_text(const Printer *p, const Graph *graph) {
    return graph == p->job->model->graph ? "the main graph" : graph_path(p->arena, graph);
}

static const char *typed_name(const Printer *p, const Value *value) {
    return text(p->arena, "%s: %s", value->name, value_type_text(p->arena, p->job->analysis, value));
}

static const char *source_text(const Printer *p, const Value *value) {
    const char *weight = weight_text(p->arena, p->job->analysis, value);
    if (value->origin == FROM_NOWHERE)
        return "nothing defines it";
    if (value->origin == FROM_INITIALIZER)
        return weight;
    const char *source = value->producer ? text(p->arena, "from %s", node_text(p, value->producer))
                                         : text(p->arena, "input of %s", graph_text(p, value->graph));
    return weight ? text(p->arena, "%s; %s", weight, source) : source;
}

static void add_elements(const Printer *p, Grid *grid, const Value *value) {
    const char *elements = elements_text(p->arena, p->job->analysis, value);
    if (elements)
        ROW(grid, "", text(p->arena, "holds %s", elements));
}

static void add_readers(const Printer *p, Grid *grid, const Value *value) {
    size_t count = 0;
    EACH (reader, p->focus->readers[value->id]) {
        if (is_capture(reader) || (++count > LISTED_READERS && !p->lists_all))
            continue;
        ROW(grid, "",
            reader->node ? text(p->arena, "read by %s, as %s", node_text(p, reader->node),
                                input_role(p->arena, reader->node, reader->position))
                         : text(p->arena, "output of %s", graph_text(p, reader->graph)));
    }
    add_rest(p, grid, count - listed(p, count, LISTED_READERS));
    if (!count)
        ROW(grid, "", "nothing reads it");
}

static void add_input(const Printer *p, Grid *grid, const char *role, const Value *value) {
    ROW(grid, role, value ? typed_name(p, value) : "(left out)");
    if (!value)
        return;
    ROW(grid, "", source_text(p, value));
    if (!is_weight(value))
        add_elements(p, grid, value);
}

static void print_inputs(const Printer *p, const Node *node) {
    Grid grid = {.arena = p->arena, .columns = 2};
    size_t count = listed(p, dependency_count(node), LISTED_OPERANDS);
    for (size_t i = 0; i < count; i++)
        add_input(p, &grid, input_role(p->arena, node, i), dependency_at(node, i));
    add_rest(p, &grid, dependency_count(node) - count);
    print_section(p->sink, "Inputs", &grid);
}

static void print_attributes(const Printer *p, const Node *node) {
    Grid grid = {.arena = p->arena, .columns = 2};
    size_t count = listed(p, node->attributes.count, LISTED_OPERANDS);
    for (size_t i = 0; i < count; i++)
        ROW(&grid, node->attributes.items[i].name,
            attribute_detail(p->arena, p->job->model, &node->attributes.items[i]));
    add_rest(p, &grid, node->attributes.count - count);
    if (node->op)
        EACH (formal, node->op->signature->attributes)
            if (formal->has_default && !find_attribute(node->attributes, formal->usual.name))
                ROW(&grid, formal->usual.name,
                    text(p->arena, "%s (default)", attribute_text(p->arena, &formal->usual)));
    print_section(p->sink, "Attributes", &grid);
}

static void print_outputs(const Printer *p, const Place *place) {
    Grid grid = {.arena = p->arena, .columns = 2};
    Values outputs = place->node->outputs;
    size_t first = listed(p, outputs.count, LISTED_OPERANDS), left = outputs.count;
    for (size_t i = 0; i < outputs.count; i++) {
        const Value *value = outputs.items[i];
        if (i >= first && (!value || value != place->value))
            continue;
        left--;
        ROW(&grid, output_role(p->arena, place->node, i), value ? typed_name(p, value) : "(left out)");
        if (value) {
            add_elements(p, &grid, value);
            add_readers(p, &grid, value);
        }
    }
    add_rest(p, &grid, left);
    print_section(p->sink, "Outputs", &grid);
}

static const char *operator_text(const Printer *p, const Node *node) {
    if (node->callee)
        return text(p->arena, "the local function %s, with %s", function_name(p->arena, node->callee),
                    counted(p->arena, node->callee->body->nodes.count, "node"));
    const Opset *opset = find_opset(opsets_of(p->job->model, node->graph), node->domain);
    return text(p->arena, "%s, %s (%s %s)", node->op_type,
                node->op ? text(p->arena, "version %d", node->op->signature->since) : "no known version", node->domain,
                opset ? text(p->arena, "%lld", (long long)opset->version) : "is not imported");
}

// The list of all findings may fold these away.
static void add_findings(const Printer *p, Grid *grid, const Location *node) {
    EACH (finding, p->job->findings.list) {
        const Location *at = &finding->location;
        if (at->op_type && at->node_index == node->node_index && at->graph && same_text(at->graph, node->graph) &&
            is_shown(p->job, finding))
            ROW(grid, severity_name(finding_severity(finding)),
                text(p->arena, "%s [%s]", finding->message, rules[finding->rule].name));
    }
}

static void print_heading(const Printer *p, const Node *node) {
    Grid grid = {.arena = p->arena, .columns = 2};
    Location location = node_location(p->arena, node);
    Site site = site_of(p->job->analysis, node);
    Call call = shown_call(p->arena, &site);
    const Cost *cost = node->graph == p->job->model->graph ? p->job->inspection->cost : NULL;
    ROW(&grid, "operator", operator_text(p, node));
    ROW(&grid, "in", graph_text(p, node->graph));
    add_known(&grid, "from", origin_text(p->arena, &location));
    add_known(&grid, "PyTorch", call.expression ? call.expression : call.equivalent);
    if (cost && dim_is_known(cost->by_node[node->index]) && !dim_is(cost->by_node[node->index], 0)) {
        Dim macs = cost->by_node[node->index];
        ROW(&grid, "cost",
            text(p->arena, "%s multiply-adds",
                 dim_is_constant(macs) ? grouped(p->arena, macs.value) : dim_text(p->arena, macs)));
    }
    const Demands *conditions = table_get_at(&p->requirements, node);
    for (size_t i = 0; conditions && i < conditions->count; i++)
        ROW(&grid, "requires", condition_text(p->arena, conditions->items[i]));
    add_findings(p, &grid, &location);
    print_section(p->sink, place_text(p->arena, &location), &grid);
}

static void print_node(const Printer *p, const Place *place) {
    print_heading(p, place->node);
    print_inputs(p, place->node);
    print_attributes(p, place->node);
    print_outputs(p, place);
}

static void print_value(const Printer *p, const Value *value) {
    Grid grid = {.arena = p->arena, .columns = 2};
    const char *path = graph_path(p->arena, value->graph);
    add_input(p, &grid, "", value);
    add_readers(p, &grid, value);
    styled_line(p->sink, BOLD, "value '%s'%s%s", value->name, *path ? " in " : "", path);
    // The empty column of labels indents it.
    print_grid(p->sink, 0, &grid);
}

static const char *names_text(const Printer *p, Values values, bool with_types) {
    Names names = {0};
    size_t count = listed(p, values.count, NEIGHBOUR_OPERANDS);
    for (size_t i = 0; i < count; i++) {
        const Value *value = values.items[i];
        PUSH(p->arena, names, !value ? "\"\"" : with_types ? typed_name(p, value) : value->name);
    }
    if (count < values.count)
        PUSH(p->arena, names, rest_text(p, values.count - count));
    return joined(p->arena, names, ", ");
}

static void add_neighbour(const Printer *p, Grid *grid, const Neighbour *neighbour) {
    static const char *const sides[] = {"here", "before", "after", "beside"};
    const Node *node = neighbour->node;
    ROW(grid, neighbour->steps ? text(p->arena, "%zu %s", neighbour->steps, sides[neighbour->side]) : sides[SIDE_HERE],
        node_text(p, node));
    if (node->inputs.count)
        ROW(grid, "", text(p->arena, "  reads   %s", names_text(p, node->inputs, false)));
    if (node->outputs.count)
        ROW(grid, "", text(p->arena, "  writes  %s", names_text(p, node->outputs, true)));
}

// The nearest are kept, and listed in the model's order.
static void print_context(const Printer *p) {
    Grid grid = {.arena = p->arena, .columns = 2};
    size_t all = p->focus->nearest_first.count, count = listed(p, all, LISTED_NEIGHBOURS);
    const bool *is_listed = nearest_nodes(p->job->model, p->focus, count);
    EACH (graph, p->job->model->graphs)
        EACH (node, (*graph)->nodes)
            if (is_listed[(*node)->id])
                add_neighbour(p, &grid, as_neighbour(p->focus, *node));
    add_rest(p, &grid, all - count);
    print_section(p->sink, text(p->arena, "Within %s", counted(p->arena, p->focus->most_steps, "step")), &grid);
}

static Table requirements_by_node(Job *job) {
    Table table = {0};
    EACH (requirement, job->analysis->requirements) {
        void **slot = table_slot_at(&job->arena, &table, requirement->node);
        Demands *conditions = *slot = *slot ? *slot : NEW(&job->arena, Demands);
        PUSH(&job->arena, *conditions, &requirement->condition);
    }
    return table;
}

void print_focus(Sink *sink, const Options *options, Job *job) {
    Printer p = {sink, job, &job->arena, job->inspection->focus, options->values, requirements_by_node(job)};
    Places places = p.focus->places;
    size_t count = listed(&p, places.count, LISTED_PLACES);
    if (places.count > 1)
        line(sink, "%s places are named '%s'%s", grouped(p.arena, (int64_t)places.count), options->node,
             count < places.count ? text(p.arena, "; these are the first %zu (--values lists all)", count) : "");
    for (size_t i = 0; i < count; i++) {
        put(sink, places.count > 1 ? "\n" : "");
        if (places.items[i].node)
            print_node(&p, &places.items[i]);
        else
            print_value(&p, places.items[i].value);
    }
    if (options->context && p.focus->most_steps)
        print_context(&p);
    put(sink, "\n");
}
