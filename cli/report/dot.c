// The main graph for Graphviz, with values on the edges, weights in the nodes, fusions boxed and faults marked.
#include "cli/report/dot_focus.h"

// A constant without a finding would only crowd the picture.
static bool is_drawn(const Drawing *d, const Node *node) {
    return !gives_weights(node) || d->faults[node->id];
}

static void write_edge(const Drawing *d, const Value *value, const char *to) {
    if (value && (value->producer ? is_drawn(d, value->producer) : !value->tensor && value->origin == FROM_INPUT))
        draw_edge(d, dot_source_id(d, value), to, value, "");
}

static void write_graph(const Drawing *d) {
    const Graph *graph = d->job->model->graph;
    EACH (input, graph->inputs)
        if (!(*input)->tensor)
            draw_oval(d, dot_source_id(d, *input), *input, "");
    EACH (node, graph->nodes) {
        if (is_drawn(d, *node))
            draw_node(d, *node, "");
        for (size_t i = 0; i < dependency_count(*node); i++)
            write_edge(d, dependency_at(*node, i), dot_node_id(d, *node));
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const char *id = text(d->arena, "o%zu", i);
        draw_oval(d, id, graph->outputs.items[i], "");
        write_edge(d, graph->outputs.items[i], id);
    }
}

static void write_fusions(Sink *sink, Job *job) {
    Arena *arena = &job->arena;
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
    if (job->inspection) {
        Drawing drawing = start_drawing(sink, job);
        if (job->inspection->focus) {
            draw_focus(&drawing, report->options);
        } else {
            write_graph(&drawing);
            write_fusions(sink, job);
        }
    }
    put(sink, "}\n");
    print_failures(report, job);
}

const Writer dot_writer = {"dot", NULL, write_job, NULL};
