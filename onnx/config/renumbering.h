// What is left of a finding's text when nodes are numbered anew.
#pragma once

#include "onnx/base/text.h"

// Which numbers stay. Each level drops what the one before it drops.
typedef enum {
    ALL_NUMBERS,
    NO_INDICES,  // Not those of nodes: "If#3.then_branch", "node 3".
    NO_COUNTERS, // Nor those that exporters put in names: "node_Add_12", "/layer1/Add_1", "input.7", "n3", "109".
} Numbering;

// A node's or a value's name, or a graph's path. NULL is taken for "".
void append_name(Buffer *out, const char *name, Numbering kept);
void append_message(Buffer *out, const char *message, Numbering kept);

// What a message states, with no counters.
typedef struct {
    Names facts;         // Its quoted names, attributes, types, shapes and numbers, sorted.
    const char *text;    // All of it.
    const char *wording; // The text with a gap for each fact.
} Statement;

Statement statement_of(Arena *arena, const char *message);
// Whether one list of facts has all that the other has.
bool facts_agree(Names a, Names b);
// Whether they say the same, if perhaps in other words.
bool statements_agree(Statement a, Statement b);
