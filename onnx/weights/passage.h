// What becomes of a hazard in one node.
#pragma once

#include "onnx/base/table.h"
#include "onnx/weights/hazard.h"
#include "onnx/weights/roles.h"

typedef enum { HARMLESS, POSSIBLE, CERTAIN } Harm;

// What a value may hold.
typedef struct {
    Hazard hazard;
    Layout layout;
    bool is_stored; // Its elements were only moved or cast since they were stored.
} Taint;

// A call of a function, by which a hazard came into its body.
typedef struct Frame {
    const Node *call;
    const struct Frame *outer;
    uint32_t id; // From 1.
} Frame;

// One input of one node.
typedef struct {
    Site site;
    size_t input;
    Role role;
    const Frame *frame; // NULL if the node is in no function, or the call is not known.
    bool is_probe;      // The weight has not been read yet, so its elements decide nothing.
    Table *pruned;      // See scales_only_pruned.
} Reading;

// The taint of the node's results, and how sure it is that they get it.
typedef struct {
    Taint taint;
    Harm harm;
} Passage;

// Not for an input that is HANDED.
Passage pass_through(const Reading *reading, Taint taint);
// What it means that an output of the model has the taint.
Harm harm_at_output(Taint taint);
// What a hazard becomes where a node puts it in some places of a tensor.
Taint in_chosen_places(Taint taint);
