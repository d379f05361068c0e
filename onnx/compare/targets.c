// The built-in targets that load only one of the two models.
#include "onnx/analyze/fitness.h"
#include "onnx/compare/pair.h"
#include "onnx/config/builtin_targets.h"

// A model, with a copy of its functions for each call once a target needs that.
typedef struct {
    Analysis *analysis;
    SpecializedView view;
} Candidate;

// Why the target does not load the model, or NULL.
static const char *node_refusal(Arena *arena, Target *target, Candidate *candidate) {
    if (!candidate->view.analysis)
        candidate->view = open_view_of_calls(candidate->analysis);
    Analysis *analysis = candidate->view.analysis;
    Findings findings = {0};
    size_t own_requirements = analysis->requirements.count;
    check_target(target, analysis, BEFORE_CONVERTING, &findings);
    analysis->requirements.count = own_requirements;
    const char *reason = NULL;
    EACH (finding, findings.list)
        if (!reason && finding_severity(finding) == SEVERITY_ERROR)
            reason = text(arena, "%s", finding->message);
    findings_free(&findings);
    return reason;
}

void compare_targets(Pair *pair, CompareOptions options) {
    Arena *arena = pair->arena;
    Difference *difference = pair->difference;
    Candidate before = {pair->before}, after = {pair->after};
    bool is_large = !options.judges_all_targets &&
                    (difference->nodes.before > MAX_JUDGED_NODES || difference->nodes.after > MAX_JUDGED_NODES);
    Names names = builtin_target_names(arena);
    for (size_t i = 0; i < names.count; i++) {
        Target *target = builtin_target(arena, names.items[i]);
        const char *old_refusal = version_refusal(target, pair->before),
                   *new_refusal = version_refusal(target, pair->after);
        if (is_large && !old_refusal && !new_refusal) {
            difference->unjudged_targets++;
            continue;
        }
        old_refusal = old_refusal ? old_refusal : node_refusal(arena, target, &before);
        new_refusal = new_refusal ? new_refusal : node_refusal(arena, target, &after);
        if (!old_refusal == !new_refusal)
            continue;
        const char *reason = without_target_name(target->name, new_refusal ? new_refusal : old_refusal);
        PUSH(arena, difference->targets,
             (TargetChange){target->name, runtime_of(arena, target->name), i, target->documented_in, !new_refusal,
                            text(arena, "%s", reason)});
    }
    close_specialized_view(before.view);
    close_specialized_view(after.view);
}
