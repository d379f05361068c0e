#include "onnx/check/checker.h"
#include "onnx/check/dead.h"
#include "onnx/check/lints.h"
#include "onnx/check/passes.h"
#include "onnx/check/require.h"
#include "onnx/check/walk.h"

Analysis *check_model(Model *model, Registry *registry, CheckOptions options, Findings *findings) {
    Arena *arena = model->arena;
    Analysis *analysis = NEW(arena, Analysis);
    *analysis =
        (Analysis){.arena = arena,
                   .model = model,
                   .registry = registry,
                   .options = options,
                   .facts = {NEW_ARRAY(arena, Fact, model->value_count), model->value_count, model->value_count}};
    analysis->flaws = NEW_ARRAY(arena, uint8_t, model->node_count);
    analysis->orders = NEW_ARRAY(arena, NodeList, model->graphs.count);
    analysis->checked_nodes = model->node_count;
    Checker checker = {.arena = arena,
                       .model = model,
                       .analysis = analysis,
                       .findings = findings,
                       .nodes = NEW_ARRAY(arena, NodeState, model->node_count),
                       .functions = NEW_ARRAY(arena, FunctionState, model->functions.count)};
    if (model->functions.count) {
        checker.common = NEW_ARRAY(arena, Fact, model->value_count);
        checker.has_common = NEW_ARRAY(arena, bool, model->value_count);
    }
    check_header(&checker);
    check_functions(&checker);
    EACH (graph, model->graphs) {
        check_names(&checker, *graph);
        check_order(&checker, *graph);
        check_tensors(&checker, *graph);
        resolve_operators(&checker, *graph);
        check_node_names(&checker, *graph);
    }
    infer_model(&checker);
    prune_requirements(&checker);
    analysis->is_sound = !findings->has_fault;
    if (analysis->is_sound) {
        find_effects(model);
        check_lints(&checker);
    }
    return analysis;
}
