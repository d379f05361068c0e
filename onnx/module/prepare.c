#include "onnx/module/prepare.h"

#include "onnx/annotate/call.h"
#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"
#include "onnx/module/records.h"
#include "onnx/proto/import.h"
#include "onnx/rewrite/defaults.h"

// It has the normalizations, activations and attention that PyTorch has as one call.
enum { MODULE_OPSET = 23 };
enum { LOWERING_ROUNDS = 4 };

// These would share work between blocks, so that no two were alike, or hide sizes that a module states by name.
#define SKIPPED_PATTERNS "merge-constants merge-twins merge-sizes rebuild-sizes fix-reshape-targets"

// Older opsets have exact calls too, so a model that cannot be raised stays.
static void raise_opset(Pipeline *p) {
    const Opset *opset = find_opset(p->model->opsets, ONNX_DOMAIN);
    if (opset && opset->version >= MODULE_OPSET)
        return;
    Goal goal = {0};
    PUSH(p->arena, goal.opsets, (Opset){ONNX_DOMAIN, MODULE_OPSET});
    OpsetChange change = begin_opset_change(p->r, &goal, false);
    change_all_nodes(&change);
    (change.refused.count ? undo_opset_change : keep_opset_change)(&change);
    settle(p->r);
}

// A fused node hides its layers. One that is quantized, or brings its own function, reads better than its lowering.
// A lowering that changes the results is never taken.
static bool is_better_lowered(Arena *scratch, Site *s) {
    bool is_fused = !same_text(s->node->domain, ONNX_DOMAIN) || s->op->signature->alias;
    Call call = module_call_for(scratch, s, &(ModuleContext){0});
    if (s->op->row.lowering_caveat && s->op->row.lowering_caveat(s->node))
        return false;
    if (!call.expression && !s->op->row.write_block)
        return true;
    return is_fused && !s->op->row.statistics && !s->op->row.layer && !call.definitions.count;
}

// Tells whether it changed anything.
static bool rewrite_nodes(Pipeline *p) {
    Replacer *replacer = new_replacer(p->r, (Targets){0});
    bool changed = false;
    EACH (graph, p->model->graphs)
        EACH (each, (*graph)->nodes) {
            Node *node = *each;
            Site s = site_of(p->r->analysis, node);
            if (node->is_erased || !node->op || is_faulty(&s) || node->op->has_users_call)
                continue;
            Arena scratch = {0};
            if (node->op->row.for_module)
                replace_if_needed(replacer, node, node->op->row.for_module);
            if (!node->is_erased && node->op->row.lower && is_better_lowered(&scratch, &s))
                replace_by_lowering(replacer, node);
            arena_free(&scratch);
            changed |= node->is_erased;
        }
    sweep(p->r);
    return changed;
}

static void improve(Pipeline *p) {
    raise_opset(p);
    // What a lowering emits may need one in turn.
    for (int round = 0; round < LOWERING_ROUNDS && infer_by_proof(p) && rewrite_nodes(p); round++)
        continue;
    settle(p->r);
    // Simplifying would drop a Dropout, which training needs.
    EACH (graph, p->model->graphs)
        EACH (node, (*graph)->nodes)
            (*node)->is_pinned = (*node)->op && (((*node)->op->row.layer && !has_trait((*node)->op, PURE)) ||
                                                 (*node)->op->has_users_call);
    if (!has_errors(p->findings))
        simplify(p);
}

// Some files give all open axes of an input one name, and runtimes let them differ.
static void tell_axes_apart(Model *model, Declaration *input) {
    Shape *shape = &input->type.shape;
    for (int axis = 1; axis < shape->rank; axis++)
        for (int earlier = 0; earlier < axis; earlier++) {
            const char *symbol = dim_symbol_name(shape->dims[axis]);
            const char *own = symbol && dim_same(shape->dims[earlier], shape->dims[axis])
                                  ? text(model->arena, "%s_%u_%d", symbol, input->value->id, axis)
                                  : NULL;
            if (own && !dim_is_known(dim_find_symbol(model->dims, own)))
                *shape = shape_with(model->arena, *shape, axis, dim_symbol(model->dims, own));
        }
}

Prepared prepare_model(Arena *arena, const Analysis *original, bool improves, Findings *findings) {
    Model *model = import_model(arena, original->model->document);
    Findings repeated = {0};
    Analysis *analysis = check_model(model, original->registry, (CheckOptions){.will_move_weights = true}, &repeated);
    findings_free(&repeated);
    Prepared prepared = {.first = first_names(analysis)};
    Goal goal = {.skipped = words_of(arena, SKIPPED_PATTERNS)};
    Pipeline pipeline = {open_rewriter(analysis), model, arena, goal, NEW(arena, Conversion), findings}, *p = &pipeline;
    if (model->ir_version <= OLDEST_IR_VERSION)
        leave_oldest_ir_version(p);
    unlist_initializers(p->r);
    settle(p->r);
    EACH (input, model->graph->inputs)
        tell_axes_apart(model, (*input)->declarations);
    if (model->functions.count) {
        name_calls_as_modules(model);
        inline_calls(p);
    }
    if (!has_errors(findings))
        store_constants(p->r, &prepared);
    if (improves && !has_errors(findings) && infer_by_proof(p))
        improve(p);
    if (!has_errors(findings))
        prepared.analysis = check_rewritten(
            p->r, (CheckOptions){.ignore_declared_shapes = improves, .names_unknown_sizes = improves}, NULL);
    close_rewriter(p->r);
    return prepared;
}
