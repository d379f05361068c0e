// The pass for --precision, and the one that checks --keep-precision while the nodes still have their names.
#include "onnx/convert/pipeline.h"
#include "onnx/precision/casts.h"
#include "onnx/precision/merge.h"
#include "onnx/precision/retype.h"
#include "onnx/precision/summary.h"
#include "onnx/rewrite/calls.h"
#include "onnx/rewrite/replace.h"

bool wants_kept_names(const Pipeline *p) {
    return p->goal.kept_precision.count > 0;
}

void check_kept_names(Pipeline *p) {
    Arena scratch = {0};
    Names names = sparing_names(&scratch, p->model);
    Table known = {0};
    EACH (name, names)
        table_mark(&scratch, &known, *name, strlen(*name));
    EACH (name, p->goal.kept_precision) {
        if (table_get(&known, *name))
            continue;
        const char *nearest = nearest_name(*name, names);
        findings_add(
            p->findings,
            (Finding){.rule = RULE_CONVERT_NO_SUCH_NAME,
                      .message =
                          text(&scratch,
                               "--keep-precision names '%s', which is no node, operator or value of the model", *name),
                      .help = nearest ? text(&scratch, "did you mean '%s'?", nearest)
                                      : "'onnxvet inspect --values' lists the nodes"});
    }
    arena_free(&scratch);
}

static Request request_of(Pipeline *p) {
    Request request = {p->goal.precision, p->goal.converts_io, .targets = p->goal.targets, .opsets = p->goal.opsets};
    EACH (name, p->goal.kept_precision)
        table_mark(p->arena, &request.spared, *name, strlen(*name));
    return request;
}

void pin_spared(Pipeline *p, bool pins) {
    if (!wants_kept_names(p))
        return;
    Request request = request_of(p);
    EACH (graph, p->model->graphs) {
        EACH (value, (*graph)->initializers)
            (*value)->is_pinned = pins && spares_value(&request, *value);
        EACH (node, (*graph)->nodes)
            (*node)->is_pinned = pins && spares_node(&request, *node);
    }
}

bool wants_precision(const Pipeline *p) {
    return p->goal.precision != ELEMENT_UNKNOWN;
}

// Each call may need other types in the function's body.
static void copy_functions(Pipeline *p) {
    if (specialize_functions(p->r, NULL))
        infer_again(p);
    else
        refuse_expansion(p);
}

static void write_exact_forms(Pipeline *p, const Plan *plan) {
    Replacer *replacer = new_replacer(p->r, p->goal.targets);
    EACH (step, plan->steps) {
        if ((*step)->effect != PRODUCT || (*step)->kept != FOR_SIZES)
            continue;
        Node *node = (*step)->node;
        Site site = site_of(p->r->analysis, node);
        const Pattern *form = numerics_of(&site).exact_form;
        if (form && replace_by_pattern(replacer, node, form->rewrite))
            record_change(p, node->op_type, form->summary);
    }
}

static PrecisionSummary *retype_model(Pipeline *p, const Request *request) {
    Rewriter *r = p->r;
    spell_out_casts(r, request);
    remove_idle_casts(r, request);
    Plan plan = {.request = request, .analysis = r->analysis};
    list_steps(&plan);
    if (narrows(request)) {
        follow_risks(&plan);
        follow_demands(&plan);
    }
    decide_groups(&plan);
    PrecisionSummary *summary = summarize_plan(&plan);
    carry_out(r, &plan);
    write_exact_forms(p, &plan);
    arena_free(&plan.arena);
    remove_idle_casts(r, request);
    sweep(r);
    settle(r);
    return summary;
}

void change_precision(Pipeline *p) {
    if (p->model->has_training_info) {
        refuse_model(p, "the model has training graphs, whose precision cannot be changed",
                     "clear its training_info, or export it for inference");
        return;
    }
    Request request = request_of(p);
    size_t casts = count_casts(p->r), functions = p->model->functions.count;
    if (functions)
        copy_functions(p);
    if (has_errors(p->findings))
        return;
    PrecisionSummary *summary = retype_model(p, &request);
    if (functions)
        merge_equal_copies(p->r);
    if (p->model->functions.count > functions)
        record_change(p, NULL, "copied the functions whose calls differ in their types or attributes");
    infer_again(p);
    summary->casts_before = casts;
    summary->casts_after = count_casts(p->r);
    p->conversion->precision = summary;
    if (summary->casts_after > casts && casts_by_name(p->r) && !find_opset(p->goal.opsets, ONNX_DOMAIN))
        refuse_model(p, "the model needs Casts, and runtimes have none at its opset",
                     text(p->arena, "add --opset %d, or a later one", LOWEST_TARGET_OPSET));
}
