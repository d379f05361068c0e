// Applying the operators' patterns until none applies.
#pragma once

#include "onnx/rewrite/replace.h"

typedef struct {
    const Pattern *pattern;
    const char *op_type; // Of the node that it replaced.
} Application;

typedef LIST(Application) Applications;

// What the patterns leave dead is erased as they go, so each sees how many readers a value really has.
Applications apply_patterns(Replacer *replacer);
