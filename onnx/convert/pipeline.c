#include "onnx/convert/pipeline.h"

#include "onnx/base/limits.h"

void record_change(Pipeline *p, const char *op_type, const char *action) {
    // Changes to the model are never merged, and there may be one for each of its inputs and outputs.
    for (size_t i = 0; op_type && i < p->conversion->changes.count; i++) {
        Change *change = &p->conversion->changes.items[i];
        if (change->op_type && same_text(change->op_type, op_type) && same_text(change->action, action)) {
            change->count++;
            return;
        }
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

void refuse_model(Pipeline *p, const char *message, const char *help) {
    findings_add(p->findings, (Finding){.rule = RULE_CONVERT_REFUSED, .message = message, .help = help});
}

void refuse_expansion(Pipeline *p) {
    const char *message =
        text(p->arena, "the model's function calls expand to more than %d further nodes", MAX_EXPANDED_NODES);
    findings_add(p->findings, (Finding){.rule = RULE_FILE_LIMIT, .message = message});
}

static void infer(Pipeline *p, bool ignores_declared_shapes) {
    Findings found = {0};
    CheckOptions options = {p->r->analysis->options.bindings, .ignore_declared_shapes = ignores_declared_shapes,
                            .will_move_weights = true};
    p->r->analysis = check_rewritten(p->r, options, &found);
    report_invalid(p->findings, &found);
    findings_free(&found);
}

void infer_again(Pipeline *p) {
    infer(p, false);
}

bool infer_by_proof(Pipeline *p) {
    infer(p, true);
    return !has_errors(p->findings);
}
