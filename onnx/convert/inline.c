// The pass that inlines local functions.
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/calls.h"
#include "onnx/rewrite/declare.h"
#include "onnx/rewrite/imports.h"
#include "onnx/target/judge.h"

static bool refuses_a_call(const Pipeline *p, Target *target) {
    for (size_t i = 0; i < p->model->graphs.count && target->restrictions[OF_CALLS].count; i++)
        EACH (node, p->model->graphs.items[i]->nodes) {
            Site s = site_of(p->r->analysis, *node);
            if ((*node)->callee && !target_runs(target, &s, 1))
                return true;
        }
    return false;
}

// Functions came with IR version 8, and more of their parts later. Before opset 9, they cannot hold integer constants.
bool wants_inlining(const Pipeline *p) {
    const Goal *goal = &p->goal;
    const Opset *opset = find_opset(goal->opsets, ONNX_DOMAIN);
    int needed = ir_version_for_functions(p->model);
    bool wants =
        goal->inline_functions || (opset && opset->version < 9) || (goal->ir_version && goal->ir_version < needed);
    EACH (target, goal->targets)
        wants |= ((*target)->ir_version && (*target)->ir_version < needed) || refuses_a_call(p, *target);
    // A call is spared by its name, so it must still be there when the precision changes.
    bool waits = goal->kept_precision.count && !p->conversion->precision;
    return wants && !waits && p->model->functions.count;
}

// A domain goes with its functions, unless it has other operators in use.
static void drop_domains_of(Pipeline *p, FunctionList functions) {
    settle(p->r);
    Opsets unused = unused_imports(p->model);
    EACH (function, functions)
        if (find_opset(unused, (*function)->domain))
            drop_import(p->r, (*function)->domain);
}

// What a function declares holds for the call that its exporter saw, and perhaps not for the others.
static void fit_to_calls(Pipeline *p, GraphList subgraphs) {
    const Analysis *analysis = check_rewritten(p->r, (CheckOptions){.ignore_declared_shapes = true}, NULL);
    EACH (graph, subgraphs)
        fit_interface(p->r, *graph, analysis);
}

void inline_calls(Pipeline *p) {
    FunctionList functions = p->model->functions;
    GraphList subgraphs = {0};
    if (!inline_functions(p->r, &subgraphs)) {
        refuse_expansion(p);
        return;
    }
    record_change(p, NULL, text(p->arena, "inlined %s", counted(p->arena, functions.count, "local function")));
    drop_domains_of(p, functions);
    if (subgraphs.count)
        fit_to_calls(p, subgraphs);
    infer_again(p);
}
