#include "onnx/convert/opset_change.h"

#include "onnx/rewrite/imports.h"

#include <inttypes.h>

OpsetChange begin_opset_change(Rewriter *r, const Goal *goal, bool trusts_calls) {
    Model *model = r->model;
    OpsetChange change = {new_replacer(r, goal->targets),
                          begin_trial(&r->journal),
                          goal->opsets,
                          goal->standard,
                          model->opsets,
                          NEW_ARRAY(r->arena, Opsets, model->functions.count)};
    change.replacer->trusts_calls = trusts_calls;
    EACH (function, model->functions)
        change.function_sources[(*function)->id] = (*function)->opsets;
    EACH (opset, goal->opsets) {
        if (find_opset(model->opsets, opset->domain) || same_text(opset->domain, ONNX_DOMAIN))
            set_import(r, &model->opsets, *opset);
        EACH (function, model->functions)
            if (find_opset((*function)->opsets, opset->domain))
                set_import(r, &(*function)->opsets, *opset);
    }
    return change;
}

// ONNX Runtime takes a few operators of its own in the default domain. Most became standard operators later.
static const OpVersion *standard_version(const Rewriter *r, const Node *node) {
    if (!node->op->signature->alias || !same_text(node->domain, ONNX_DOMAIN))
        return node->op;
    const Operator *op = registry_find(r->analysis->registry, ONNX_DOMAIN, node->op_type);
    return op && version_at(op, opset_for(r->model, node->graph, ONNX_DOMAIN)) ? op->versions.items : NULL;
}

static bool is_runtimes_own(const Node *node) {
    return starts_with(node->domain, MICROSOFT_DOMAIN) || (node->op && node->op->signature->alias);
}

// `fault` is what is wrong with the node, or NULL.
static const Refusal *convert(OpsetChange *change, Node *node, const char *fault) {
    Rewriter *r = change->replacer->r;
    const Function *function = node->graph->function;
    const Opset *from =
        find_opset(function ? change->function_sources[function->id] : change->model_source, node->domain);
    const Opset *to = find_opset(change->goal, node->domain);
    const Domain *domain = builtin_domain(node->domain);
    bool moves = to && to->version != from->version;
    bool must_go = change->keeps_standard_only && is_runtimes_own(node);
    if (node->callee || (!moves && !must_go && (!node->op || !change->replacer->targets.count)))
        return NULL;
    if (!node->op || (domain && from->version > domain->newest_opset))
        return no_equal_form(r->arena, text(r->arena, "onnxvet does not know it at opset %" PRId64, from->version));
    if (fault)
        return no_equal_form(r->arena, text(r->arena, "it is not valid: %s", fault));
    const OpVersion *standard = standard_version(r, node);
    if (!standard)
        return must_go || !runs_on_targets(change->replacer, node) ? replace_by_lowering(change->replacer, node) : NULL;
    // With a successor, the standard operator of that name computes something else.
    if (standard == node->op ? must_go : node->op->row.successor != NULL)
        return replace_by_lowering(change->replacer, node);
    if (standard == node->op && replace_without_spare_outputs(change->replacer, node))
        return NULL;
    return bring_to_opset(change->replacer, node, standard);
}

bool change_node(OpsetChange *change, Node *node) {
    Replacer *replacer = change->replacer;
    size_t first = replacer->made.count;
    Site site = site_of(replacer->r->analysis, node);
    Loosening loosening = loosen_inputs(&site);
    replacer->met_warning = false;
    const Refusal *refusal = convert(change, node, loosening.fault);
    replacer->is_lenient = refusal && replacer->met_warning;
    refusal = replacer->is_lenient ? convert(change, node, loosening.fault) : refusal;
    replacer->is_lenient = false;
    restore_inputs(&site, loosening);
    if (refusal)
        PUSH(site.arena, change->refused, (Refused){node, refusal});
    else if (node->is_erased)
        PUSH(site.arena, change->replaced, (Replaced){node, first, replacer->made.count - first});
    return !refusal;
}

void change_all_nodes(OpsetChange *change) {
    Rewriter *r = change->replacer->r;
    EACH (graph, r->model->graphs)
        EACH (node, (*graph)->nodes)
            if (!(*node)->is_erased)
                change_node(change, *node);
    sweep(r);
    size_t left = 0;
    EACH (refused, change->refused)
        if (!refused->node->is_erased)
            change->refused.items[left++] = *refused;
    change->refused.count = left;
}

bool has_used_up_budget(const OpsetChange *change) {
    FoldBudget left = change->replacer->budget, whole = fold_budget(change->replacer->r->model->document);
    return change->refused.count && left.fell_short &&
           (left.steps < whole.steps / 2 || left.result_bytes < whole.result_bytes / 2);
}

void keep_opset_change(OpsetChange *change) {
    keep_trial(&change->replacer->r->journal);
}

void undo_opset_change(OpsetChange *change) {
    undo_trial(&change->replacer->r->journal, change->trial);
}
