// What users see of simplifying: the patterns, and what each has done.
#pragma once

#include "onnx/registry/registry.h"

// What one pattern has done. It lives in the document's arena.
typedef struct {
    const char *name, *summary;
    size_t count;
    Bulk removed;
} PatternTally;

typedef struct {
    Bulk before, after;
    LIST(PatternTally) patterns; // In the order in which they first applied.
} Simplified;

// Each once: those for any operator, then those of the registry's rows.
Names pattern_names(Arena *arena, const Registry *registry);
