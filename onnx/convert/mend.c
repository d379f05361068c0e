// The first step of a conversion, for --fix and cuts. Only the faults that outlast it block the passes.
#include "onnx/convert/pipeline.h"
#include "onnx/repair/outlook.h"
#include "onnx/repair/repair.h"
#include "onnx/reshape/cut.h"

static bool cut(Pipeline *p) {
    Bulk before = bulk_of(p->model);
    if (!cut_model(p->r, p->goal.cut, p->findings))
        return false;
    Bulk after = bulk_of(p->model);
    record_change(p, NULL,
                  text(p->arena, "cut to %s of %s, with %s of %s of constants", grouped(p->arena, after.nodes),
                       counted(p->arena, (size_t)before.nodes, "node"),
                       size_text(p->arena, (uint64_t)after.constant_bytes),
                       size_text(p->arena, (uint64_t)before.constant_bytes)));
    return true;
}

// A cut needs the types that repairs bring to light, and may remove a node that kept the opset from being chosen. So
// repairs come both before and after it.
void mend(Pipeline *p) {
    CheckOptions options = p->r->analysis->options;
    bool cuts = is_cut(p->goal.cut);
    if (p->r->analysis->is_past_limit)
        return;
    if (cuts && p->goal.fix) {
        repair_model(p->r, (RepairOptions){p->findings->ignored, .keeps_unused = true}, &p->conversion->repairs);
        p->r->analysis = check_rewritten(p->r, options, NULL);
    }
    if (cuts && !cut(p))
        return;
    if (p->goal.fix)
        repair_model(p->r, (RepairOptions){p->findings->ignored}, &p->conversion->repairs);
    Findings left = {0}, fresh = {0};
    p->r->analysis = check_rewritten(p->r, options, &left);
    keep_outlasting(p->findings, &left, &fresh);
    report_invalid(p->findings, &fresh);
    findings_free(&left);
    findings_free(&fresh);
}
