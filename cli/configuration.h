// A configuration file, with those that it extends. See onnxvet-config(5).
#pragma once

#include "onnx/check/check.h"

// A shell pattern for paths.
typedef struct {
    const char *folder; // Where it starts, as it is named from the working folder.
    const char *text;
} PathPattern;

typedef LIST(PathPattern) PathPatterns;

// What holds for some models, or some places in them. An empty list of models, nodes or values means any.
typedef struct {
    PathPatterns models;
    Names nodes, values;
    bool ignored[RULE_COUNT];
    Bindings dims;
} Override;

typedef LIST(Override) Overrides;

typedef struct {
    Names files; // All that were read.
    Names select, ignore, targets, ops;
    bool strict, quiet, weights;
    const char *format, *baseline;
    PathPatterns excluded;
    Overrides overrides; // Of two sizes for one symbol, the later holds.
} Configuration;

// A mistake in any of the files is a usage error.
Configuration read_configuration(Arena *arena, const char *path);
// Whether a target is a user's file, and not a built-in one.
bool names_a_file(const char *target);
