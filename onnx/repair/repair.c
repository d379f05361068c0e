// The table of repairs, which run in rounds until none finds more to do.
#include "onnx/base/limits.h"
#include "onnx/repair/mender.h"

typedef struct {
    RuleId rule;
    void (*run)(Mender *); // It finds the rewriter settled.
    bool is_sure;
} Row;

// Imports come first, as nodes have no meaning without them. Dead nodes go before the opset is judged by the nodes.
// Of attribute/value, only a few findings have a repair, so that rule names none.
static const Row rows[] = {
    {RULE_OPSET_IMPORT, add_missing_imports},
    {RULE_OPSET_REPEATED, drop_repeated_imports},
    {RULE_GRAPH_DUPLICATE, drop_repeated_definitions},
    {RULE_GRAPH_SHADOWED, rename_shadowing_results},
    {RULE_GRAPH_HIDDEN, rename_hiding_sources},
    {RULE_GRAPH_UNSORTED, sort_nodes},
    {RULE_LINT_DEAD_NODE, remove_dead_nodes, true},
    {RULE_LINT_UNUSED_INITIALIZER, remove_unused_initializers, true},
    {RULE_ATTRIBUTE_IGNORED, remove_needless_attributes},
    {RULE_FUNCTION_IGNORED_ATTRIBUTE, remove_needless_attributes},
    {RULE_ATTRIBUTE_VALUE, remove_needless_attributes},
    {RULE_OPSET_MISSTATED, correct_opsets},
    {RULE_GRAPH_OUTER_OUTPUT, copy_outer_outputs},
    {RULE_GRAPH_DUPLICATE_NODE_NAME, rename_repeated_nodes},
    {RULE_LINT_UNUSED_IMPORT, drop_needless_imports, true},
    {RULE_MODEL_IR_VERSION, raise_ir_version},
    {RULE_MODEL_IR_TOO_OLD, raise_ir_version, true},
    {RULE_LINT_INITIALIZER_INPUT, unlist_defaults, true},
    {RULE_SHAPE_NEGATIVE, unstate_negative_sizes, true},
    {RULE_TYPE_DECLARED, renew_stale_types},
    {RULE_SHAPE_SCALAR_CONSTANT, renew_stale_shapes, true},
    {RULE_SHAPE_DECLARED, renew_stale_shapes},
    {RULE_GRAPH_VAGUE_INTERFACE, name_graph},
};

bool repair_is_sure(RuleId rule) {
    for (const Row *row = rows; row < rows + COUNT(rows); row++)
        if (row->rule == rule)
            return row->is_sure;
    return false;
}

// The misstated opset is a warning that stands for errors.
static bool is_wanted(const Mender *m, RuleId rule) {
    return !m->options.ignored || !m->options.ignored[rule] || rules[rule].severity == SEVERITY_ERROR ||
           rule == RULE_OPSET_MISSTATED;
}

void repair_model(Rewriter *r, RepairOptions options, Repairs *done) {
    Mender m = {r, r->model, r->arena, options, done, .is_stale = true};
    if (current_analysis(&m)->is_past_limit) {
        findings_free(&m.found);
        return;
    }
    for (size_t round = 0, before = SIZE_MAX; round < MAX_REPAIR_ROUNDS && done->count != before; round++) {
        before = done->count;
        for (const Row *row = rows; row < rows + COUNT(rows); row++) {
            size_t earlier = done->count;
            m.rule = row->rule;
            if (is_wanted(&m, row->rule))
                row->run(&m);
            if (done->count > earlier)
                settle(r);
        }
    }
    findings_free(&m.found);
}
