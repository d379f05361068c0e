#include "onnx/verify/probe.h"

#include "onnx/precision/casts.h"
#include "onnx/proto/export.h"
#include "onnx/rewrite/builder.h"
#include "onnx/run/child.h"

#define SEED "seed"

// ONNX Runtime computes float16 in float on a CPU, which would hide an overflow that a GPU meets. Two copies in a row
// make it round; a single one it runs in float too.
static void round_result(Rewriter *r, Value *value) {
    const char *copy = r->analysis->registry->primitives->copy;
    Value *first = insert_like(r, copy, (Node){.inputs = VALUES(value)}, value, ELEMENT_FLOAT16, position_after(value));
    Value *held = insert_like(r, copy, (Node){.inputs = VALUES(first)}, value, ELEMENT_FLOAT16, position_after(first));
    replace_uses(r, value, held);
    replace_input(r, first->producer, 0, value);
}

// A view of rounded numbers is rounded already.
static bool needs_rounding(const Analysis *analysis, const Value *value) {
    const Fact *fact = fact_of(analysis, value);
    return fact->type.kind == TYPE_TENSOR && fact->type.element == ELEMENT_FLOAT16 && !fact->tensor && value->readers &&
           !has_trait(value->producer->op, VIEW | STRIDED_VIEW);
}

static const FormalAttribute *seed_of(const Node *node) {
    return node->op && !has_trait(node->op, PURE) ? formal_attribute(node->op->signature, SEED) : NULL;
}

bool draws_numbers(const Model *model) {
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            if (seed_of(*node))
                return true;
    return false;
}

// So that both models draw the same numbers. Dropout has a whole seed, and is not counted, as simplifying may drop it.
static bool seed_node(Rewriter *r, Node *node, int *count) {
    const FormalAttribute *formal = seed_of(node);
    if (!formal || find_attribute(node->attributes, SEED))
        return false;
    LIST(Attribute) attributes = {0};
    EACH (attribute, node->attributes)
        PUSH(r->arena, attributes, *attribute);
    PUSH(r->arena, attributes,
         formal->usual.type == ATTRIBUTE_INT ? INT_ATTR(SEED, 1) : FLOAT_ATTR(SEED, (float)++*count));
    set_attributes(r, node, (Attributes){attributes.items, attributes.count});
    return true;
}

static bool steady_nodes(Rewriter *r) {
    bool has_changed = false;
    int seeded = 0;
    EACH (graph, r->model->graphs)
        EACH (node, (*graph)->nodes) {
            has_changed |= seed_node(r, *node, &seeded);
            EACH (output, (*node)->outputs)
                if (needs_rounding(r->analysis, *output)) {
                    round_result(r, *output);
                    has_changed = true;
                }
        }
    return has_changed;
}

static void add_pin(Rewriter *r, const Pin *pin) {
    const Datum *tensor = &pin->input.datum;
    Declaration declaration = {tensor_type(tensor->element, shape_of_ints(r->arena, tensor->dims))};
    Value *input = new_value(r, pin->input.name, (Fact){declaration.type});
    add_input(r, r->model->graph, input, &declaration);
    replace_uses(r, pin->value, input);
}

const char *write_probe(void *context, const char **failure) {
    const Probe *probe = context;
    Model *model = probe->subject->analysis->model;
    Rewriter *r = open_rewriter(probe->subject->analysis);
    bool *is_output = output_marks(model->arena, model);
    EACH (pin, probe->pins)
        add_pin(r, pin);
    EACH (tap, probe->taps)
        if (!is_output[(*tap)->id]) {
            Type type = type_without_shape(r->arena, fact_of(r->analysis, *tap)->type);
            add_output(r, model->graph, *tap, &(Declaration){type});
            is_output[(*tap)->id] = true;
        }
    bool has_changed = steady_nodes(r) || probe->taps.count;
    if (!has_changed && probe->subject->file)
        return probe->subject->file;
    if (has_changed) {
        settle(r);
        export_model(model);
    }
    const char *path = text(model->arena, "%s/model.onnx", probe->folder);
    Findings findings = {0};
    empty_folder(probe->folder);
    *failure = document_save(model->document, path, model->document->planned, &findings);
    if (has_errors(&findings))
        *failure = findings.list.items[0].message;
    return *failure ? NULL : path;
}
