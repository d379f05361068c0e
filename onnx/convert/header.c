// The passes for what a model says about itself: metadata, imports and the IR version.
#include "onnx/convert/pipeline.h"
#include "onnx/rewrite/defaults.h"
#include "onnx/rewrite/imports.h"

bool wants_less_metadata(const Pipeline *p) {
    return p->goal.strip_metadata;
}

void drop_metadata(Pipeline *p) {
    SET(&p->r->journal, p->model->sheds_metadata, true);
    record_change(p, NULL, "stripped doc strings and metadata");
}

bool wants_fewer_imports(const Pipeline *p) {
    return p->goal.drop_unused_imports;
}

void drop_unused_imports(Pipeline *p) {
    Opsets unused = unused_imports(p->model);
    EACH (opset, unused) {
        drop_import(p->r, opset->domain);
        record_change(p, NULL, text(p->arena, "dropped the unused import of %s", opset->domain));
    }
}

bool wants_ir_version(const Pipeline *p) {
    return p->goal.ir_version || wants_opsets(p);
}

// As IR version 3 demands.
static void list_initializers_as_inputs(Pipeline *p) {
    EACH (graph, p->model->graphs)
        EACH (value, (*graph)->initializers)
            if ((*value)->origin == FROM_INITIALIZER && !(*value)->is_sparse)
                add_input(p->r, *graph, *value, &(Declaration){tensor_type_of(p->arena, (*value)->tensor)});
}

void choose_ir_version(Pipeline *p) {
    Model *model = p->model;
    int wanted = p->goal.ir_version;
    if (wanted == OLDEST_IR_VERSION)
        list_initializers_as_inputs(p);
    IrNeed lowest = lowest_ir_version(model);
    // Up to version 3 an input's initializer is a constant, where it was a default.
    if (!wanted && lowest.version == OLDEST_IR_VERSION && model->ir_version > OLDEST_IR_VERSION &&
        model->graph->initializers.count)
        lowest.version++;
    if (wanted && wanted < lowest.version) {
        findings_add(p->findings,
                     (Finding){.rule = RULE_CONVERT_IR_VERSION,
                               .message = text(p->arena, "the model cannot have IR version %d: %s came with %d", wanted,
                                               lowest.reason, lowest.version),
                               .help = text(p->arena, "ask for IR version %d%s", lowest.version,
                                            lowest.is_for_opset ? ", or for a lower --opset as well" : "")});
        return;
    }
    int version = wanted ? wanted : lowest.version;
    if (model->ir_version <= OLDEST_IR_VERSION && version > OLDEST_IR_VERSION)
        unlist_inner_initializers(p->r);
    SET(&p->r->journal, model->ir_version, version);
}

void leave_oldest_ir_version(Pipeline *p) {
    unlist_inner_initializers(p->r);
    unlist_initializers(p->r);
    SET(&p->r->journal, p->model->ir_version, OLDEST_IR_VERSION + 1);
    p->left_oldest_ir = true;
    settle(p->r);
}

bool wants_oldest_ir_version(const Pipeline *p) {
    return p->left_oldest_ir && !wants_ir_version(p);
}

void return_to_oldest_ir_version(Pipeline *p) {
    list_initializers_as_inputs(p);
    SET(&p->r->journal, p->model->ir_version, OLDEST_IR_VERSION);
}
