// The pass for --dim and --refresh-shapes. The model was checked with those options, so its facts hold on.
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/declare.h"

#include <inttypes.h>

bool wants_new_declarations(const Pipeline *p) {
    return p->r->analysis->options.bindings.count || p->goal.refresh_shapes;
}

void renew_declarations(Pipeline *p) {
    EACH (binding, p->r->analysis->options.bindings) {
        fix_size(p->r, *binding);
        record_change(p, NULL, text(p->arena, "fixed '%s' at %" PRId64, binding->symbol, binding->size));
    }
    if (p->goal.refresh_shapes)
        record_change(p, NULL, "replaced the declared shapes by inferred ones");
    refresh_declared_types(p->r);
}
