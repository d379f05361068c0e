// What a change of precision is asked to do.
#pragma once

#include "onnx/target/target.h"

typedef struct {
    Element goal; // Float or float16.
    bool converts_io;
    Table spared; // The names of nodes, operators and values that keep their types.
    Targets targets;
    Opsets opsets; // Those that the model goes to afterwards.
} Request;

// Whether values of this type are to change: float, float16 and bfloat16, other than the goal.
bool is_source(const Request *request, Element element);

static inline bool narrows(const Request *request) {
    return request->goal == ELEMENT_FLOAT16;
}

// A node goes by its name, its operator, and its outputs.
bool spares_node(const Request *request, const Node *node);
bool spares_value(const Request *request, const Value *value);
// Every name that would spare something in the model. Some come more than once.
Names sparing_names(Arena *arena, const Model *model);
