// A conversion: its passes change the graph, which is then exported once and checked as a reader would see it.
#include "onnx/analyze/fitness.h"
#include "onnx/convert/pipeline.h"
#include "onnx/proto/export.h"
#include "onnx/proto/import.h"

typedef struct {
    bool (*is_wanted)(const Pipeline *);
    void (*run)(Pipeline *); // It finds the rewriter settled.
} Pass;

static const Pass passes[] = {
    {wants_kept_names, check_kept_names},
    {wants_input_shapes, set_input_shapes},
    {wants_new_declarations, renew_declarations},
    {wants_targets, mend_forms},
    {wants_inlining, inline_calls},
    {wants_simplifying, simplify},
    {wants_targets, aim_at_targets},
    {wants_precision, change_precision},
    // The targets may have chosen an opset that cannot keep functions, or --keep-precision needed their names.
    {wants_inlining, inline_calls},
    {wants_opsets, change_opsets},
    {wants_simplifying_again, simplify},
    {wants_refitting, change_opsets},
    {wants_targets, read_idle_inputs},
    {wants_less_metadata, drop_metadata},
    {wants_fewer_imports, drop_unused_imports},
    {wants_ir_version, choose_ir_version},
    {wants_oldest_ir_version, return_to_oldest_ir_version},
    {has_new_interface, record_interface},
};

// A repair or a new interface can bring warnings to light that the input's check could not give.
static void report_new_warnings(Findings *findings, const Findings *of_output) {
    bool is_told[RULE_COUNT] = {0};
    EACH (finding, findings->list)
        is_told[finding->rule] = true;
    EACH (finding, of_output->list) {
        if (finding_severity(finding) != SEVERITY_WARNING || is_told[finding->rule])
            continue;
        Finding warning = *finding;
        warning.message = text(&findings->arena, "in the output, %s", finding->message);
        findings_add(findings, warning);
    }
}

// The old graph is freed first, so that the two are never held together.
static Analysis *check_output(Pipeline *p) {
    Document *document = p->model->document;
    Registry *registry = p->r->analysis->registry;
    export_model(p->model);
    arena_free(p->arena);
    Findings found = {0};
    Model *output = import_model(p->arena, document);
    Analysis *analysis = check_model(output, registry, (CheckOptions){.will_move_weights = true}, &found);
    report_invalid(p->findings, &found);
    // Many warnings about the input are what the conversion was asked to mend.
    if (!has_errors(p->findings))
        findings_keep_rules_of(p->findings, &found);
    if (p->goal.fix || has_new_interface(p))
        report_new_warnings(p->findings, &found);
    findings_free(&found);
    check_targets(p->goal.targets, analysis, AFTER_CONVERTING, p->findings);
    p->conversion->ir_version = (int)output->ir_version;
    EACH (opset, output->opsets)
        PUSH(&document->arena, p->conversion->opsets, *opset);
    return analysis;
}

const Conversion *convert_model(Analysis **analysis, const Goal *goal, Findings *findings) {
    Model *model = (*analysis)->model;
    Pipeline p = {
        open_rewriter(*analysis), model, model->arena, *goal, NEW(&model->document->arena, Conversion), findings};
    if (mends_faults(goal))
        mend(&p);
    for (const Pass *pass = passes; pass < passes + COUNT(passes) && !has_errors(findings); pass++)
        if (pass->is_wanted(&p)) {
            pass->run(&p);
            settle(p.r);
        }
    close_rewriter(p.r);
    *analysis = has_errors(findings) ? p.r->analysis : check_output(&p);
    return p.conversion;
}
