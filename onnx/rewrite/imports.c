#include "onnx/rewrite/imports.h"

// For a model that has no import of ai.onnx, and now needs one.
enum { DEFAULT_OPSET = 13 };

void set_import(Rewriter *r, Opsets *imports, Opset opset) {
    bool is_missing = !find_opset(*imports, opset.domain), differs = is_missing;
    EACH (own, *imports)
        differs |= own->version != opset.version && same_text(own->domain, opset.domain);
    if (!differs)
        return;
    Opsets changed = {0};
    EACH (own, *imports)
        PUSH(r->arena, changed, same_text(own->domain, opset.domain) ? opset : *own);
    if (is_missing)
        PUSH(r->arena, changed, opset);
    SET(&r->journal, *imports, changed);
}

static void drop_from(Rewriter *r, Opsets *imports, const char *domain) {
    Opsets left = {0};
    EACH (own, *imports)
        if (!same_text(own->domain, domain))
            PUSH(r->arena, left, *own);
    SET(&r->journal, *imports, left);
}

void drop_import(Rewriter *r, const char *domain) {
    drop_from(r, &r->model->opsets, domain);
    EACH (function, r->model->functions)
        if (find_opset((*function)->opsets, domain))
            drop_from(r, &(*function)->opsets, domain);
}

int64_t opset_for(const Model *model, const Graph *graph, const char *domain) {
    const Opset *opset = find_opset(model->opsets, domain);
    opset = opset ? opset : find_opset(opsets_of(model, graph), domain);
    return opset ? opset->version : same_text(domain, ONNX_DOMAIN) ? DEFAULT_OPSET : 1;
}

void import_for(Rewriter *r, const Graph *graph, const char *domain) {
    Opset opset = {domain, opset_for(r->model, graph, domain)};
    set_import(r, &r->model->opsets, opset);
    if (graph->function)
        set_import(r, &graph->function->opsets, opset);
}

void insert_primitive(Rewriter *r, const char *op_type, Node contents, Position position) {
    import_for(r, position.graph, ONNX_DOMAIN);
    contents.op_type = op_type;
    contents.name = "";
    contents.domain = ONNX_DOMAIN;
    contents.op =
        registry_resolve(r->analysis->registry, ONNX_DOMAIN, op_type, opset_for(r->model, position.graph, ONNX_DOMAIN));
    insert_node(r, new_node(r, contents), position);
}
