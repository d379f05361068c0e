// The pass that applies the operators' patterns.
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/patterns.h"

bool wants_patterns(const Pipeline *p) {
    return p->goal.simplify;
}

void simplify(Pipeline *p) {
    Applications applied = apply_patterns(new_replacer(p->r, p->goal.targets));
    EACH (application, applied)
        record_change(p, application->op_type, application->pattern->action);
}
