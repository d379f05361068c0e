// The pass that mends what a target refuses in how a model is written down, and that no node has a part in.
#include "onnx/check/constants.h"
#include "onnx/convert/pipeline.h"
#include "onnx/proto/external.h"
#include "onnx/rewrite/declare.h"
#include "onnx/target/judge.h"

static bool is_refused(const Pipeline *p, Scope scope, const Value *value) {
    EACH (target, p->goal.targets)
        if (value_refusal(*target, p->r->analysis, scope, value).message)
            return true;
    return false;
}

static bool has_refused_declaration(const Pipeline *p) {
    EACH (graph, p->model->graphs)
        EACH (declaration, (*graph)->declared_values)
            if (!(*graph)->function && is_refused(p, OF_DECLARATIONS, (*declaration)->value))
                return true;
    return false;
}

static bool drop_refused_keys_of(const Pipeline *p, const Value *value) {
    const Tensor *tensor = value ? stored_tensor_of(p->r->analysis, value) : NULL;
    return tensor && tensor->is_external && is_refused(p, OF_CONSTANTS, value) && drop_extra_data_keys(tensor);
}

static bool drop_refused_keys(const Pipeline *p) {
    bool dropped = false;
    EACH (graph, p->model->graphs) {
        EACH (initializer, (*graph)->initializers)
            dropped |= drop_refused_keys_of(p, *initializer);
        EACH (node, (*graph)->nodes)
            dropped |= drop_refused_keys_of(p, first_result(*node));
    }
    return dropped;
}

void mend_forms(Pipeline *p) {
    if (drop_refused_keys(p))
        record_change(p, NULL, "dropped the keys of external data that ONNX does not define");
    if (has_refused_declaration(p)) {
        refresh_declared_types(p->r);
        record_change(p, NULL, "replaced the declared shapes by inferred ones, as the target would not take them");
    }
}
