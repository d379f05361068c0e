#include "onnx/analyze/fitness.h"

SpecializedView open_view_of_calls(Analysis *analysis) {
    bool has_calls = analysis->is_sound && analysis->model->functions.count;
    return has_calls ? open_specialized_view(analysis) : (SpecializedView){analysis};
}

void check_targets(Targets targets, Analysis *analysis, Occasion occasion, Findings *findings) {
    if (!targets.count)
        return;
    SpecializedView view = open_view_of_calls(analysis);
    size_t own = view.analysis->requirements.count;
    EACH (target, targets)
        check_target(*target, view.analysis, occasion, findings);
    for (size_t i = own; view.analysis != analysis && i < view.analysis->requirements.count; i++)
        PUSH(analysis->arena, analysis->requirements, view.analysis->requirements.items[i]);
    close_specialized_view(view);
}

bool has_fault_in_calls(Targets targets, Analysis *analysis) {
    Findings in_general = {0}, by_call = {0};
    if (!analysis->model->functions.count)
        return false;
    EACH (target, targets)
        check_target(*target, analysis, BEFORE_CONVERTING, &in_general);
    check_targets(targets, analysis, BEFORE_CONVERTING, &by_call);
    bool has_more = by_call.totals[SEVERITY_ERROR] > in_general.totals[SEVERITY_ERROR];
    findings_free(&in_general);
    findings_free(&by_call);
    return has_more;
}
