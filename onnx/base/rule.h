// The rules that findings cite. They are data, in rules.def.
#pragma once

#include <stdbool.h>

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT } Severity;

typedef enum {
#define RULE(id, ...) RULE_##id,
#include "onnx/base/rules.def"
#undef RULE
    RULE_COUNT
} RuleId;

typedef struct {
    const char *name;
    Severity severity;
    // It is told once for each model, with a count.
    bool folds;
    // Only a node that runs can break it, so it is softened in a subgraph that may not run.
    bool depends_on_sizes;
    // --select and --ignore do not apply, since a file that was not read, or not run, must never pass.
    bool always_told;
    const char *why;
    // What `convert --fix` does about it, or NULL. onnx/repair/repair.c has the code for each.
    const char *repair;
    // Models in ONNX's text syntax; EXAMPLE_HEADER precedes those without a header of their own.
    const char *bad, *good;
    // The command that shows the rule on them, if plain `check` does not.
    const char *command;
    // What breaks and what meets the rule, in words, where the text syntax cannot show it.
    const char *bad_case, *good_case;
} Rule;

#define EXAMPLE_HEADER "<ir_version: 10, opset_import: [\"\": 18]>\n"

extern const Rule rules[RULE_COUNT];

const Rule *rule_named(const char *name);
const char *severity_name(Severity severity);
