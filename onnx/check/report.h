// Telling faults from outside a shape rule. Rules have `fail` and `warn`, in infer.h.
#pragma once

#include "onnx/check/site.h"

// Where a finding is: a node, or else a graph, or else the model; and perhaps a value.
typedef struct {
    const Node *node;
    const Graph *graph;
    const char *value;
} Place;

PRINTF_LIKE(5) void report(Checker *checker, RuleId rule, Place place, const char *help, const char *format, ...);
// A finding at a site that neither needs nor leaves the node failed. The site may have no node, and the value be NULL.
PRINTF_LIKE(5) void report_value(Site *s, const Value *value, RuleId rule, const char *help, const char *format, ...);
// Whether a finding may search for a near name. That is slow, so only the first findings do.
bool may_suggest(Checker *checker);
// " at opset 13", if the operator has other versions.
const char *version_phrase(Site *s);
