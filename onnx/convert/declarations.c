// The passes that renew declared shapes for --dim and --refresh-shapes, and that list a new interface.
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/declare.h"

#include <inttypes.h>

bool wants_new_declarations(const Pipeline *p) {
    return p->r->analysis->options.bindings.count || p->goal.refresh_shapes;
}

// The model was checked with those options, so its facts hold on.
void renew_declarations(Pipeline *p) {
    EACH (binding, p->r->analysis->options.bindings) {
        fix_size(p->r, *binding);
        record_change(p, NULL, text(p->arena, "fixed '%s' at %" PRId64, binding->symbol, binding->size));
    }
    if (p->goal.refresh_shapes)
        record_change(p, NULL, "replaced the declared shapes by inferred ones");
    refresh_declared_types(p->r);
}

bool has_new_interface(const Pipeline *p) {
    return is_cut(p->goal.cut) || p->goal.shapes.count;
}

static void record_declaration(Pipeline *p, const char *kind, const Declaration *declaration) {
    const char *type = type_is_complete(&declaration->type) ? type_text(p->arena, &declaration->type) : "type unknown";
    bool lacks_rank = declaration->type.kind == TYPE_TENSOR && !declaration->type.shape.ranked;
    record_change(p, NULL,
                  text(p->arena, "%s '%s': %s%s", kind, declaration->value->name, type,
                       lacks_rank ? " of unknown rank, which ONNX Runtime takes and onnx.checker does not" : ""));
}

void record_interface(Pipeline *p) {
    EACH (input, p->model->graph->inputs)
        if (!(*input)->tensor)
            record_declaration(p, "input", (*input)->declarations);
    EACH (output, p->model->graph->declared_outputs)
        record_declaration(p, "output", *output);
}
