#include "onnx/check/misstated.h"

#include "onnx/base/limits.h"
#include "onnx/check/infer.h"
#include "onnx/proto/import.h"

#include <inttypes.h>

// Fewer errors are read one by one, and each names the opset that it needs.
enum { FLOOD = 3 };

// No opset cures these, so a model with one need not be checked again.
static const bool breaks_every_opset[RULE_COUNT] = {
    [RULE_GRAPH_UNDEFINED] = true,       [RULE_GRAPH_DUPLICATE] = true, [RULE_GRAPH_DUPLICATE_NODE_NAME] = true,
    [RULE_GRAPH_UNSORTED] = true,        [RULE_GRAPH_CYCLE] = true,     [RULE_TENSOR_EXTERNAL_FILE] = true,
    [RULE_TENSOR_EXTERNAL_RANGE] = true,
};

static bool may_blame_opset(const Findings *findings) {
    EACH (finding, findings->list)
        if (breaks_every_opset[finding->rule] && finding_severity(finding) == SEVERITY_ERROR)
            return false;
    return findings->totals[SEVERITY_ERROR] >= FLOOD;
}

static int64_t stated_opset(Opsets opsets) {
    const Opset *stated = find_opset(opsets, ONNX_DOMAIN);
    return stated ? stated->version : 0;
}

static bool has_malformed_attribute(const Node *node) {
    EACH (attribute, node->attributes)
        if (attribute->malformed)
            return true;
    return false;
}

bool may_fit(Analysis *analysis, Opset opset) {
    EACH (graph, analysis->model->graphs)
        EACH (each, (*graph)->nodes) {
            Node node = **each;
            if (!same_text(node.domain, opset.domain))
                continue;
            node.op = registry_resolve(analysis->registry, opset.domain, node.op_type, opset.version);
            // An operator of its name would take the function's place.
            if (node.callee && node.op)
                return false;
            if (node.callee)
                continue;
            if (!node.op || node.op->signature->deprecated)
                return false;
            if (!analysis->flaws[node.id] || node.graph->function)
                continue;
            if (node.op == (*each)->op || has_malformed_attribute(&node) || node_fault(analysis, &node, false))
                return false;
        }
    return true;
}

static void relabel(Opsets opsets, int64_t from, int64_t to) {
    EACH (import, opsets)
        if (same_text(import->domain, ONNX_DOMAIN) && import->version == from)
            import->version = to;
}

static bool is_sound_at(const Analysis *analysis, int64_t opset) {
    Arena arena = {0};
    Findings findings = {0};
    Model *model = import_model(&arena, analysis->model->document);
    int64_t stated = stated_opset(model->opsets);
    relabel(model->opsets, stated, opset);
    EACH (function, model->functions)
        relabel((*function)->opsets, stated, opset);
    bool sound = check_model(model, analysis->registry, analysis->options, &findings)->is_sound;
    findings_free(&findings);
    arena_free(&arena);
    return sound;
}

// The nearest opset at which the whole model, as it stands, has no error; or 0.
static int64_t fitting_opset(Analysis *analysis) {
    int64_t stated = stated_opset(analysis->model->opsets), newest = builtin_domain(ONNX_DOMAIN)->newest_opset;
    if (stated < 1 || stated > newest)
        return 0;
    int tried = 0;
    for (int64_t step = 2; step < 2 * newest && tried < MAX_TRIED_OPSETS; step++) {
        int64_t opset = stated + (step % 2 ? -(step / 2) : step / 2);
        if (opset < 1 || opset > newest || !may_fit(analysis, (Opset){ONNX_DOMAIN, opset}))
            continue;
        tried++;
        if (is_sound_at(analysis, opset))
            return opset;
    }
    return 0;
}

void advise_fitting_opset(Analysis *analysis, Findings *findings) {
    int64_t opset = may_blame_opset(findings) ? fitting_opset(analysis) : 0;
    if (!opset)
        return;
    const char *message = text(analysis->arena,
                               "the model imports opset %" PRId64 ", but is valid at opset %" PRId64
                               ", where none of its %zu errors arises",
                               stated_opset(analysis->model->opsets), opset, findings->totals[SEVERITY_ERROR]);
    findings_add_first(findings,
                       (Finding){.rule = RULE_OPSET_MISSTATED,
                                 .message = message,
                                 .help = "import the opset that the nodes were written for; this one is the nearest "
                                         "that fits, and at a further one an operator may mean something else"});
}
