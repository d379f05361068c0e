#include "onnx/analyze/inspection.h"

#include "onnx/check/bindings.h"

static Inspection *inspect_without_plan(Analysis *analysis) {
    Inspection *inspection = NEW(analysis->arena, Inspection);
    Tallier operators = {analysis->arena};
    EACH (graph, analysis->model->graphs)
        EACH (node, (*graph)->nodes)
            tally(&operators, qualified_name(analysis->arena, (*node)->domain, (*node)->op_type), 0);
    *inspection = (Inspection){count_weights(analysis->model), sorted_tallies(&operators), unbound_symbols(analysis)};
    if (analysis->is_sound) {
        inspection->cost = count_cost(analysis);
        inspection->fusions = find_fusions(analysis);
    }
    return inspection;
}

const Inspection *inspect_model(Analysis *analysis) {
    Inspection *inspection = inspect_without_plan(analysis);
    if (analysis->is_sound && !inspection->unbound.count)
        inspection->memory = plan_memory(analysis);
    return inspection;
}

const Inspection *inspect_focus(Analysis *analysis, const Focus *focus) {
    Inspection *inspection = inspect_without_plan(analysis);
    inspection->focus = focus;
    return inspection;
}
