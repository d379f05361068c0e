#include "cli/report/dot_parts.h"

#include "cli/report/operands.h"

enum { LONGEST_LABEL = 60, LONGEST_VALUE_NAME = 40, LONGEST_ELEMENTS = 30, LISTED_WEIGHTS = 8 };

// A backslash starts an escape, and & an entity.
const char *dot_label(Arena *arena, const char *string) {
    Buffer out = {.arena = arena};
    const char *cut = strlen(string) > LONGEST_LABEL ? text(arena, "%.*s...", LONGEST_LABEL, string) : string;
    for (const char *at = printable(arena, cut); *at; at++)
        append(&out, "%s%c%s", strchr("\"\\", *at) ? "\\" : "", *at, *at == '&' ? "amp;" : "");
    return buffer_text(&out);
}

// Exporters' names are paths, whose ends tell them apart.
static const char *value_label(Arena *arena, const Value *value) {
    size_t length = strlen(value->name);
    if (length <= LONGEST_VALUE_NAME)
        return dot_label(arena, value->name);
    const char *tail = value->name + length - LONGEST_VALUE_NAME + strlen("...");
    while ((*tail & 0xC0) == 0x80)
        tail++;
    return text(arena, "...%s", dot_label(arena, tail));
}

Drawing start_drawing(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
    const Finding **faults = NEW_ARRAY(arena, const Finding *, job->model->node_count);
    Table graphs = {0};
    EACH (graph, job->model->graphs)
        *table_slot(arena, &graphs, graph_path(arena, *graph)) = *graph;
    EACH (finding, job->findings.list) {
        const Location *at = &finding->location;
        const Graph *graph = at->graph ? table_get(&graphs, at->graph) : NULL;
        if (!graph || finding_severity(finding) == SEVERITY_NOTE)
            continue;
        bool is_at_node = at->op_type && at->node_index < graph->nodes.count;
        for (const Node *node = is_at_node ? graph->nodes.items[at->node_index] : graph->owner; node;
             node = node->graph->owner)
            if (!faults[node->id] || finding_severity(finding) < finding_severity(faults[node->id]))
                faults[node->id] = finding;
    }
    return (Drawing){sink, job, arena, faults};
}

const char *dot_node_id(const Drawing *d, const Node *node) {
    return node->graph == d->job->model->graph ? text(d->arena, "n%u", node->index)
                                               : text(d->arena, "g%u_%u", node->graph->id, node->index);
}

const char *dot_source_id(const Drawing *d, const Value *value) {
    return value->producer ? dot_node_id(d, value->producer) : text(d->arena, "v%u", value->id);
}

static const char *weight_label(const Drawing *d, const Value *value) {
    if (value->origin == FROM_NOWHERE)
        return "(undefined)";
    const char *elements = elements_text(d->arena, d->job->analysis, value);
    return elements && strlen(elements) <= LONGEST_ELEMENTS
               ? text(d->arena, "= %s", dot_label(d->arena, elements))
               : dot_label(d->arena, value_type_text(d->arena, d->job->analysis, value));
}

// An edge for each of these would crowd the picture, so they are lines of the node's label.
static void append_weights(const Drawing *d, Buffer *label, const Node *node) {
    size_t count = 0;
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *value = dependency_at(node, i);
        if (!value || !(is_weight(value) || value->origin == FROM_NOWHERE) || ++count > LISTED_WEIGHTS)
            continue;
        append(label, "%s%s: %s %s\\l", count == 1 ? "\\n" : "", dot_label(d->arena, input_role(d->arena, node, i)),
               value_label(d->arena, value), weight_label(d, value));
    }
    if (count > LISTED_WEIGHTS)
        append(label, "and %zu more\\l", count - LISTED_WEIGHTS);
}

void draw_node(const Drawing *d, const Node *node, const char *extra) {
    static const char *const colors[] = {"#ffd6d6\", color=\"#c0182b", "#fff1c2\", color=\"#a06a00"};
    const Finding *fault = d->faults[node->id];
    Buffer label = {.arena = d->arena};
    append(&label, "%s%s%s", dot_label(d->arena, node->op_type), *node->name ? "\\n" : "",
           dot_label(d->arena, node->name));
    if (fault)
        append(&label, "\\n%s", rules[fault->rule].name);
    append_weights(d, &label, node);
    put(d->sink,
        text(d->arena, "  %s [label=\"%s\"%s%s];\n", dot_node_id(d, node), buffer_text(&label),
             fault ? text(d->arena, ", fillcolor=\"%s\", penwidth=2", colors[finding_severity(fault)]) : "", extra));
}

void draw_oval(const Drawing *d, const char *id, const Value *value, const char *extra) {
    put(d->sink, text(d->arena, "  %s [label=\"%s\", shape=oval, fillcolor=\"#e3ecf9\"%s];\n", id,
                      dot_label(d->arena, value->name), extra));
}

void draw_edge(const Drawing *d, const char *from, const char *to, const Value *value, const char *extra) {
    const Type *type = &fact_of(d->job->analysis, value)->type;
    Buffer label = {.arena = d->arena};
    // Any other value comes from an oval that has its name.
    if (value->producer)
        append(&label, " %s\\l", value_label(d->arena, value));
    if (innermost_type(type)->element || type->shape.ranked)
        append(&label, " %s\\l", dot_label(d->arena, type_text(d->arena, type)));
    put(d->sink, text(d->arena, "  %s -> %s [label=\"%s\"%s];\n", from, to, buffer_text(&label), extra));
}
