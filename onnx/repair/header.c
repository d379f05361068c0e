// Repairs of what a model says about itself: its list of imports, its IR version, its inputs and its name.
#include "onnx/repair/mender.h"
#include "onnx/rewrite/defaults.h"
#include "onnx/rewrite/imports.h"

#include <inttypes.h>

static const Opset *last_import(Opsets imports, const char *domain) {
    for (size_t i = imports.count; i-- > 0;)
        if (same_text(imports.items[i].domain, domain))
            return &imports.items[i];
    return NULL;
}

// The specification has the highest import hold, and ONNX Runtime the last.
static size_t drop_repeated_from(Mender *m, Opsets *imports) {
    Opsets all = *imports, left = {0};
    EACH (opset, all) {
        const Opset *highest = find_opset(all, opset->domain), *last = last_import(all, opset->domain);
        if (opset == highest || (last->version != highest->version && !means_one_thing(m, *last)))
            PUSH(m->arena, left, *opset);
    }
    if (left.count < all.count)
        SET(&m->r->journal, *imports, left);
    return all.count - left.count;
}

void drop_repeated_imports(Mender *m) {
    size_t count = drop_repeated_from(m, &m->model->opsets);
    EACH (function, m->model->functions)
        count += drop_repeated_from(m, &(*function)->opsets);
    note_counted(m, "dropped ", count, "repeated import", "");
}

// A model must import something, so ai.onnx.ml stays in one that has no node at all.
void drop_needless_imports(Mender *m) {
    Opsets unused = unused_imports(m->model);
    EACH (opset, unused)
        if (m->model->opsets.count > 1) {
            drop_import(m->r, opset->domain);
            note_repair(m, "dropped the import of %s", opset->domain);
        }
}

void raise_ir_version(Mender *m) {
    int64_t stated = m->model->ir_version;
    if ((stated < OLDEST_IR_VERSION) != (m->rule == RULE_MODEL_IR_VERSION))
        return;
    int lowest = lowest_ir_version(m->model).version;
    if (stated >= lowest)
        return;
    note_repair(m, "raised the IR version from %" PRId64 " to %d", stated, lowest);
    // Up to version 3 they are constants, and must stay so.
    if (stated <= OLDEST_IR_VERSION && lowest > OLDEST_IR_VERSION) {
        unlist_inner_initializers(m->r);
        note_counted(m, "took ", unlist_initializers(m->r), "initializer", " out of the inputs");
    }
    SET(&m->r->journal, m->model->ir_version, lowest);
}

void unlist_defaults(Mender *m) {
    if (m->model->ir_version > OLDEST_IR_VERSION)
        note_counted(m, "took ", unlist_initializers(m->r), "initializer", " out of the inputs");
}

void name_graph(Mender *m) {
    if (*m->model->graph->name)
        return;
    SET(&m->r->journal, m->model->graph->name, "main");
    note_repair(m, "named the graph 'main'");
}
