#include "onnx/repair/outlook.h"

#include "onnx/check/dead.h"
#include "onnx/proto/import.h"
#include "onnx/repair/repair.h"

// A set of findings, which knows each by its rule and its place.
typedef struct {
    Arena arena;
    Table keys;
} Known;

// A finding that folds stands for all of its rule.
static const char *key_of(Arena *arena, const Finding *finding) {
    const Location *at = &finding->location;
    if (rules[finding->rule].folds)
        return text(arena, "%d", finding->rule);
    return text(arena, "%d %d %u %s", finding->rule, at->op_type != NULL, at->node_id, at->value ? at->value : "");
}

static void learn(Known *known, const Findings *findings) {
    *known = (Known){0};
    EACH (finding, findings->list)
        *table_slot(&known->arena, &known->keys, key_of(&known->arena, finding)) = known;
}

static bool is_known(const Finding *finding, const void *set) {
    Arena scratch = ARENA_ON_STACK(512);
    bool found = table_get(&((const Known *)set)->keys, key_of(&scratch, finding));
    arena_free(&scratch);
    return found;
}

static bool is_error(const Finding *finding) {
    return finding_severity(finding) == SEVERITY_ERROR;
}

static void copy_new_errors(const Findings *earlier, const Findings *left, Findings *fresh) {
    Known known;
    learn(&known, earlier);
    EACH (finding, left->list)
        if (is_error(finding) && !is_known(finding, &known))
            findings_add(fresh, *finding);
    arena_free(&known.arena);
}

void keep_outlasting(Findings *findings, const Findings *left, Findings *fresh) {
    copy_new_errors(findings, left, fresh);
    Known known;
    learn(&known, left);
    findings_filter(findings, is_known, &known);
    arena_free(&known.arena);
}

static void check_repaired_copy(const Analysis *analysis, const bool *ignored, Findings *left) {
    Arena arena = {0};
    Repairs done = {0};
    Analysis blank = {&arena, import_model(&arena, analysis->model->document), analysis->registry};
    Rewriter *r = open_rewriter(&blank);
    repair_model(r, (RepairOptions){ignored}, &done);
    check_rewritten(r, analysis->options, left);
    close_rewriter(r);
    arena_free(&arena);
}

// No check gives the warning of a misstated opset, so it is never among those left. It goes with the errors.
static bool has_repair_after(RuleId rule, const Findings *left) {
    return rules[rule].repair && !(rule == RULE_OPSET_MISSTATED && has_errors(left));
}

// An error may go by the repair of another rule, as one in a dead node does. None counts as repaired if that only
// brings others to light.
static void mark_by_trial(const Analysis *analysis, Findings *findings) {
    Findings left = {0}, fresh = {0};
    check_repaired_copy(analysis, findings->ignored, &left);
    copy_new_errors(findings, &left, &fresh);
    Known known;
    learn(&known, &left);
    size_t listed_errors = 0;
    EACH (finding, findings->list) {
        listed_errors += is_error(finding);
        bool is_repaired = is_error(finding) ? !has_errors(&fresh) : has_repair_after(finding->rule, &left);
        finding->fixable = is_repaired && !is_known(finding, &known);
    }
    findings->fixable_omitted = has_errors(&left) ? 0 : findings->totals[SEVERITY_ERROR] - listed_errors;
    arena_free(&known.arena);
    findings_free(&left);
    findings_free(&fresh);
}

void mark_fixable(const Analysis *analysis, Findings *findings) {
    bool any = false, in_doubt = has_errors(findings);
    if (analysis->is_past_limit)
        return;
    EACH (finding, findings->list) {
        finding->fixable = rules[finding->rule].repair != NULL;
        any |= finding->fixable;
        in_doubt |= finding->fixable && !repair_is_sure(finding->rule);
    }
    if (in_doubt || (any && user_of_names(analysis->model)))
        mark_by_trial(analysis, findings);
}
