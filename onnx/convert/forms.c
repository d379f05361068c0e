// The pass that mends what a target refuses in how a model is written down, and that no node has a part in.
#include "onnx/analyze/fitness.h"
#include "onnx/check/constants.h"
#include "onnx/convert/pipeline.h"
#include "onnx/proto/external.h"
#include "onnx/rewrite/declare.h"
#include "onnx/target/judge.h"

static bool is_refused(const Pipeline *p, Scope scope, const Value *value) {
    return !all_take(p->goal.targets, p->r->analysis, scope, value);
}

static bool has_refused_declaration(const Pipeline *p) {
    EACH (graph, p->model->graphs)
        EACH (declaration, (*graph)->declared_values)
            if (!(*graph)->function && is_refused(p, OF_DECLARATIONS, (*declaration)->value))
                return true;
    return false;
}

static void add_if_refused(const Pipeline *p, Value *value, ValueList *refused) {
    const Tensor *tensor = value ? stored_tensor_of(p->r->analysis, value) : NULL;
    if (tensor && tensor->is_external && is_refused(p, OF_CONSTANTS, value))
        PUSH(p->arena, *refused, value);
}

static ValueList refused_external_constants(const Pipeline *p) {
    ValueList refused = {0};
    EACH (graph, p->model->graphs) {
        EACH (initializer, (*graph)->initializers)
            add_if_refused(p, *initializer, &refused);
        EACH (node, (*graph)->nodes)
            add_if_refused(p, first_result(*node), &refused);
    }
    return refused;
}

static void mend_external_data(Pipeline *p) {
    ValueList refused = refused_external_constants(p);
    bool dropped = false;
    EACH (value, refused)
        dropped |= drop_extra_data_keys(stored_tensor_of(p->r->analysis, *value));
    if (dropped)
        record_change(p, NULL, "dropped the keys of external data that ONNX does not define");
    SaveOptions *planned = &p->model->document->planned;
    if (!refused.count || planned->embed_data || planned->external_data)
        return;
    size_t while_outside = refused_external_constants(p).count;
    planned->embed_data = true;
    planned->embed_data = refused_external_constants(p).count < while_outside;
    if (planned->embed_data)
        record_change(p, NULL, "moved the external weights into the model, as the target would not read them");
}

void mend_forms(Pipeline *p) {
    mend_external_data(p);
    p->goal.inline_functions |= has_fault_in_calls(p->goal.targets, p->r->analysis);
    if (has_refused_declaration(p)) {
        refresh_declared_types(p->r);
        record_change(p, NULL, "replaced the declared shapes by inferred ones, as the target would not take them");
    }
}

// Tells whether that ends the refusal. If not, the reader is gone again.
static bool give_reader(Pipeline *p, Value *input) {
    Rewriter *r = p->r;
    const char *copy = r->analysis->registry->primitives->copy;
    Trial trial = begin_trial(&r->journal);
    Value *result = new_value(r, fresh_name_of_kind(&r->names, input->name, copy), *fact_of(r->analysis, input));
    Node *reader = new_node(r, (Node){copy,
                                      "",
                                      ONNX_DOMAIN,
                                      {COPY_ARRAY(p->arena, Value *, &input, 1), 1},
                                      {COPY_ARRAY(p->arena, Value *, &result, 1), 1}});
    insert_node(r, reader, (Position){p->model->graph, p->model->graph->first});
    return end_trial(&r->journal, trial, !is_refused(p, OF_INPUTS, input));
}

void read_idle_inputs(Pipeline *p) {
    EACH (input, p->model->graph->inputs)
        if (!(*input)->uses && !(*input)->tensor && is_refused(p, OF_INPUTS, *input) && give_reader(p, *input))
            record_change(
                p, NULL,
                text(p->arena, "gave the unread input '%s' a reader, as the target needs one", (*input)->name));
}
