// What `compare` found changed, in text and JSON.
#pragma once

#include "cli/report/report.h"

// What changed, in pieces that each format lays out. Without --all, long lists are folded.
typedef struct {
    Grid table;      // What, old, new and a remark, below a row of titles. Empty if nothing changed.
    Names operators; // "MatMul +2".
    Grid targets;    // Which, "no longer loads it" or "now loads it", and why.
    Names remarks;
} DifferenceSummary;

DifferenceSummary summarize_difference(Arena *arena, const Options *options, const Job *job);
void print_difference(Sink *sink, const Options *options, Job *job);
void write_difference_json(Sink *sink, Job *job);
