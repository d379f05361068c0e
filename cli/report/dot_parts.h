// The nodes and edges of a picture for Graphviz.
#pragma once

#include "cli/report/report.h"

typedef struct {
    Sink *sink;
    Job *job;
    Arena *arena;
    const Finding **faults; // By node id: its first error, or else its first warning, those in its subgraphs included.
} Drawing;

Drawing start_drawing(Sink *sink, Job *job);
// Inert and short, for a place within a label's quotes.
const char *dot_label(Arena *arena, const char *string);
const char *dot_node_id(const Drawing *d, const Node *node);
// That of its producer, or of its own oval.
const char *dot_source_id(const Drawing *d, const Value *value);
// `extra` is further attributes, each after a comma.
void draw_node(const Drawing *d, const Node *node, const char *extra);
void draw_oval(const Drawing *d, const char *id, const Value *value, const char *extra);
void draw_edge(const Drawing *d, const char *from, const char *to, const Value *value, const char *extra);
