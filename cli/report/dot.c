// The main graph for Graphviz, with shapes on the edges, fusions boxed and faults marked.
#include "cli/report/report.h"

enum { LONGEST_LABEL = 60 };

// Within a label's quotes, where a backslash starts an escape and & an entity.
static const char *label(Arena *arena, const char *string) {
    Buffer out = {.arena = arena};
    const char *cut = strlen(string) > LONGEST_LABEL ? text(arena, "%.*s...", LONGEST_LABEL, string) : string;
    for (const char *at = printable(arena, cut); *at; at++)
        append(&out, "%s%c%s", strchr("\"\\", *at) ? "\\" : "", *at, *at == '&' ? "amp;" : "");
    return buffer_text(&out);
}

// By the path of each subgraph: the node of the main graph that holds it, at any depth.
static Table subgraph_holders(Job *job) {
    Table holders = {0};
    EACH (graph, job->model->graphs) {
        const Node *holder = (*graph)->owner;
        while (holder && holder->graph != job->model->graph)
            holder = holder->graph->owner;
        if (holder)
            *table_slot(&job->arena, &holders, graph_path(&job->arena, *graph)) = (void *)holder;
    }
    return holders;
}

// By node index: its first error, or else its first warning. A fault in a subgraph marks the node that holds it.
static const Finding **faults_by_node(Job *job) {
    NodeList nodes = job->model->graph->nodes;
    const Finding **faults = NEW_ARRAY(&job->arena, const Finding *, nodes.count);
    Table holders = subgraph_holders(job);
    EACH (finding, job->findings.list) {
        const Location *at = &finding->location;
        if (!at->graph)
            continue;
        const Node *holder = table_get(&holders, at->graph);
        size_t index = holder ? holder->index : at->op_type && !*at->graph ? at->node_index : SIZE_MAX;
        if (index < nodes.count && finding_severity(finding) != SEVERITY_NOTE &&
            (!faults[index] || finding_severity(finding) < finding_severity(faults[index])))
            faults[index] = finding;
    }
    return faults;
}

// A constant without a finding would only crowd the picture.
static bool is_drawn(const Node *node, const Finding *const *faults) {
    return node->inputs.count || node->regions || faults[node->index] || !has_trait(node->op, PURE);
}

static void write_node(Sink *sink, Arena *arena, const Node *node, const Finding *fault) {
    static const char *const colors[] = {"#ffd6d6\", color=\"#c0182b", "#fff1c2\", color=\"#a06a00"};
    put(sink, text(arena, "  n%u [label=\"%s%s%s%s%s\"%s];\n", node->index, label(arena, node->op_type),
                   *node->name ? "\\n" : "", label(arena, node->name), fault ? "\\n" : "",
                   fault ? rules[fault->rule].name : "",
                   fault ? text(arena, ", fillcolor=\"%s\", penwidth=2", colors[finding_severity(fault)]) : ""));
}

static void write_edge(Sink *sink, Job *job, const Value *value, const char *to, const Finding *const *faults) {
    Arena *arena = &job->arena;
    if (!value || (value->producer ? !is_drawn(value->producer, faults) : value->tensor || value->origin != FROM_INPUT))
        return;
    const Type *type = &fact_of(job->analysis, value)->type;
    put(sink, text(arena, "  %c%u -> %s [label=\" %s\"];\n", value->producer ? 'n' : 'v',
                   value->producer ? value->producer->index : value->id, to,
                   innermost_type(type)->element || type->shape.ranked ? label(arena, type_text(arena, type)) : ""));
}

static void write_graph(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
    const Graph *graph = job->model->graph;
    const Finding **faults = faults_by_node(job);
    const char *terminal = "shape=oval, fillcolor=\"#e3ecf9\"";
    EACH (input, graph->inputs)
        if (!(*input)->tensor)
            put(sink, text(arena, "  v%u [label=\"%s\", %s];\n", (*input)->id, label(arena, (*input)->name), terminal));
    EACH (node, graph->nodes) {
        if (is_drawn(*node, faults))
            write_node(sink, arena, *node, faults[(*node)->index]);
        for (size_t i = 0; i < dependency_count(*node); i++)
            write_edge(sink, job, dependency_at(*node, i), text(arena, "n%u", (*node)->index), faults);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        put(sink,
            text(arena, "  o%zu [label=\"%s\", %s];\n", i, label(arena, graph->outputs.items[i]->name), terminal));
        write_edge(sink, job, graph->outputs.items[i], text(arena, "o%zu", i), faults);
    }
    EACH (fusion, job->inspection->fusions) {
        put(sink, text(arena,
                       "  subgraph cluster_%u { label=\"%s\"; labeljust=l; style=\"rounded,dashed,filled\"; "
                       "fillcolor=\"#eef8f1\"; "
                       "color=\"#2b7a4b\"; fontcolor=\"#2b7a4b\";",
                       fusion->nodes.items[0]->index, fusion->kind));
        EACH (node, fusion->nodes)
            put(sink, text(arena, " n%u;", (*node)->index));
        put(sink, " }\n");
    }
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    // Without newrank, Graphviz ranks each cluster by itself, and may then fail to fit them together.
    put(sink, "digraph model {\n  graph [fontname=Helvetica, fontsize=10, ranksep=0.25, newrank=true];\n"
              "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#f6f6f6\", fontname=Helvetica, fontsize=11];\n"
              "  edge [fontname=Helvetica, fontsize=9, color=\"#666666\"];\n");
    if (job->inspection)
        write_graph(sink, job);
    put(sink, "}\n");
    print_failures(report, job);
}

const Writer dot_writer = {"dot", NULL, write_job, NULL};
