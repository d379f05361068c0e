// The state of one check, shared by the files of this folder.
#pragma once

#include "onnx/check/infer.h"

typedef struct {
    bool visited;
    bool broken;         // A pass before inference found it at fault.
    bool unjudged;       // Its opset is newer than we know, so its errors are warnings.
    bool warned, failed; // On an earlier visit: a function's fault is told once.
} NodeState;

typedef struct {
    bool recursive; // It calls itself, or lies too deep: no call of it is followed.
    bool called, skipped;
    Table calls; // Results, by arguments.
} FunctionState;

struct Checker {
    Arena *arena;
    Model *model;
    Analysis *analysis;
    Findings *findings;
    NodeState *nodes;         // By id.
    FunctionState *functions; // By id.
    Fact *common;             // By value id: what has held in every call so far.
    bool *has_common;
    Table verdicts, required;                                              // By condition: as demanded, and simplified.
    Table faulty_files, linked_files, missing_imports, unjudged_operators; // Told once each.
    Table definitions;     // By graph and name: what holds of a name that is defined more than once.
    struct Bounds *bounds; // See bounds.h.

    Reach reach;
    bool quiet;       // A loop's body is being rehearsed, so nothing is reported or required.
    const Site *call; // The call whose function is being inferred.
    int call_depth;
    size_t repeated_visits;
    size_t suggestions;
};
