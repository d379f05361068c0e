#include "onnx/base/rule.h"

#include "onnx/base/text.h"

const Rule rules[RULE_COUNT] = {
#define RULE(id, rule_name, level, ...) {.name = rule_name, .severity = SEVERITY_##level, __VA_ARGS__},
#include "onnx/base/rules.def"
#undef RULE
};

const Rule *rule_named(const char *name) {
    for (size_t i = 0; i < RULE_COUNT; i++)
        if (same_text(rules[i].name, name))
            return &rules[i];
    return NULL;
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {"error", "warning", "note"};
    return names[severity];
}
