#include "onnx/convert/pipeline.h"

void record_change(Pipeline *p, const char *op_type, const char *action) {
    EACH (change, p->conversion->changes)
        if (op_type && change->op_type && same_text(change->op_type, op_type) && same_text(change->action, action)) {
            change->count++;
            return;
        }
    Arena *lasting = &p->model->document->arena;
    PUSH(lasting, p->conversion->changes,
         (Change){op_type ? text(lasting, "%s", op_type) : NULL, text(lasting, "%s", action), 1});
}

void report_invalid(Findings *findings, const Findings *of_check) {
    EACH (finding, of_check->list) {
        if (finding_severity(finding) != SEVERITY_ERROR)
            continue;
        Finding fault = *finding;
        fault.rule = RULE_CONVERT_INVALID;
        fault.message = text(&findings->arena, "the converted model would be invalid: %s", finding->message);
        findings_add(findings, fault);
    }
}

void infer_again(Pipeline *p) {
    Findings found = {0};
    CheckOptions options = {p->r->analysis->options.bindings, .will_move_weights = true};
    p->r->analysis = check_rewritten(p->r, options, &found);
    report_invalid(p->findings, &found);
    findings_free(&found);
}
