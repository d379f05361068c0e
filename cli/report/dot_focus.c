#include "cli/report/dot_focus.h"

// Without --values. Graphviz takes minutes for many more, and nobody could read the result.
enum { DRAWN_NODES = 200, DRAWN_ENDS = 12 };

#define CHOSEN ", penwidth=3, peripheries=2"
#define CUT ", style=dashed"

typedef struct {
    const Drawing *d;
    const Focus *focus;
    size_t most_ends;     // The edges on each side of a node that lead to no other node of the picture.
    const bool *is_drawn; // By node id.
    bool *has_source;     // By value id: an oval or a stub stands for where it comes from.
    Buffer *members;      // By graph id.
} Picture;

static void add_member(const Picture *p, const Graph *graph, const char *id) {
    p->members[graph->id].arena = p->d->arena;
    append(&p->members[graph->id], " %s;", id);
}

static void draw_stub(const Drawing *d, const char *id, const char *words) {
    put(d->sink, text(d->arena, "  %s [label=\"%s\", shape=plaintext, style=\"\", fontcolor=\"#666666\"];\n", id,
                      dot_label(d->arena, words)));
}

static const char *stub_words(const Drawing *d, const Node *node) {
    return text(d->arena, "%.30s %s", node->op_type, node_address(d->arena, node));
}

static void draw_source(const Picture *p, const Value *value, const char *extra) {
    if (p->has_source[value->id])
        return;
    p->has_source[value->id] = true;
    const char *id = dot_source_id(p->d, value);
    if (value->producer) {
        draw_stub(p->d, id, stub_words(p->d, value->producer));
    } else {
        draw_oval(p->d, id, value, extra);
        add_member(p, value->graph, id);
    }
}

static void draw_folded_ends(const Picture *p, const Node *node, size_t count, bool are_inputs) {
    const Drawing *d = p->d;
    if (count <= p->most_ends)
        return;
    const char *id = dot_node_id(d, node), *stub = text(d->arena, "%s_%s", id, are_inputs ? "in" : "out");
    draw_stub(d, stub, counted(d->arena, count - p->most_ends, are_inputs ? "more input" : "more output"));
    put(d->sink, text(d->arena, "  %s -> %s [style=dashed];\n", are_inputs ? stub : id, are_inputs ? id : stub));
}

static void draw_inputs(const Picture *p, const Node *node) {
    size_t ends = 0;
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *value = dependency_at(node, i);
        if (!value)
            continue;
        bool is_inside = value->producer ? p->is_drawn[value->producer->id] : p->has_source[value->id];
        if (!is_inside && (is_weight(value) || value->origin == FROM_NOWHERE || ++ends > p->most_ends))
            continue;
        if (!is_inside)
            draw_source(p, value, "");
        draw_edge(p->d, dot_source_id(p->d, value), dot_node_id(p->d, node), value,
                  value->producer && !is_inside ? CUT : "");
    }
    draw_folded_ends(p, node, ends, true);
}

// Where a value leaves the picture.
typedef struct {
    const Graph *output_of;
    const Node *last_reader;
    size_t readers;
} Exits;

static Exits exits_of(const Picture *p, const Value *value) {
    Exits exits = {0};
    EACH (reader, p->focus->readers[value->id]) {
        if (!reader->node && !exits.output_of)
            exits.output_of = reader->graph;
        if (reader->node && !is_capture(reader) && !p->is_drawn[reader->node->id] && reader->node != exits.last_reader)
            exits = (Exits){exits.output_of, reader->node, exits.readers + 1};
    }
    return exits;
}

static void draw_exits(const Picture *p, const Value *value, Exits exits) {
    const Drawing *d = p->d;
    if (exits.output_of) {
        const char *id = text(d->arena, "o%u", value->id);
        draw_oval(d, id, value, "");
        add_member(p, exits.output_of, id);
        draw_edge(d, dot_source_id(d, value), id, value, "");
    }
    if (exits.readers) {
        const char *id = text(d->arena, "r%u", value->id);
        draw_stub(d, id,
                  exits.readers == 1 ? stub_words(d, exits.last_reader)
                                     : text(d->arena, "%s readers", grouped(d->arena, (int64_t)exits.readers)));
        draw_edge(d, dot_source_id(d, value), id, value, CUT);
    }
}

static void draw_outputs(const Picture *p, const Node *node) {
    size_t ends = 0;
    EACH (output, node->outputs) {
        Exits exits = *output ? exits_of(p, *output) : (Exits){0};
        if ((exits.output_of || exits.readers) && ++ends <= p->most_ends)
            draw_exits(p, *output, exits);
    }
    draw_folded_ends(p, node, ends, false);
}

static void draw_subgraph_boxes(const Picture *p) {
    const Drawing *d = p->d;
    EACH (graph, d->job->model->graphs)
        if (*graph != d->job->model->graph && p->members[(*graph)->id].length)
            put(d->sink, text(d->arena, "  subgraph cluster_%u { label=\"%s\"; labeljust=l; color=\"#999999\";%s }\n",
                              (*graph)->id, dot_label(d->arena, graph_path(d->arena, *graph)),
                              buffer_text(&p->members[(*graph)->id])));
}

void draw_focus(const Drawing *d, const Options *options) {
    const Model *model = d->job->model;
    const Focus *focus = d->job->inspection->focus;
    size_t all = focus->nearest_first.count, most = options->values ? SIZE_MAX : DRAWN_NODES;
    size_t count = all < most ? all : most;
    Picture p = {d,
                 focus,
                 options->values ? SIZE_MAX : DRAWN_ENDS,
                 nearest_nodes(model, focus, count),
                 NEW_ARRAY(d->arena, bool, model->value_count),
                 NEW_ARRAY(d->arena, Buffer, model->graphs.count)};
    for (size_t i = 0; i < focus->places.count && i < most; i++) {
        const Place *place = &focus->places.items[i];
        if (!place->node) {
            draw_source(&p, place->value, CHOSEN);
            draw_exits(&p, place->value, exits_of(&p, place->value));
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Neighbour *neighbour = focus->nearest_first.items[i];
        draw_node(d, neighbour->node, neighbour->steps ? "" : CHOSEN);
        add_member(&p, neighbour->node->graph, dot_node_id(d, neighbour->node));
        draw_inputs(&p, neighbour->node);
        draw_outputs(&p, neighbour->node);
    }
    draw_subgraph_boxes(&p);
    // Set last, so that the boxes do not inherit it.
    if (count < all)
        put(d->sink, text(d->arena, "  label=\"The nearest %zu of %s nodes; --values draws all\";\n", count,
                          grouped(d->arena, (int64_t)all)));
}
