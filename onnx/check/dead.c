#include "onnx/check/dead.h"

static void find_in_graph(Graph *graph, bool *seen) {
    if (seen[graph->id])
        return;
    seen[graph->id] = true;
    graph->has_effects = false;
    EACH (each, graph->nodes) {
        const Node *node = *each;
        if (node->callee)
            find_in_graph(node->callee->body, seen);
        if (node->regions)
            EACH (region, node->regions->graphs)
                find_in_graph(*region, seen);
        graph->has_effects |= has_effects(node);
    }
}

void find_effects(const Model *model) {
    bool *seen = NEW_ARRAY(model->arena, bool, model->graphs.count);
    EACH (graph, model->graphs)
        if (*graph != model->graph)
            find_in_graph(*graph, seen);
}

bool has_effects(const Node *node) {
    if (node->regions)
        EACH (region, node->regions->graphs)
            if ((*region)->has_effects)
                return true;
    if (node->callee)
        return node->callee->body->has_effects;
    if (has_trait(node->op, PURE))
        return false;
    const Domain *domain = builtin_domain(node->domain);
    return !node->op || !domain || domain->open;
}

bool has_needed_result(const Node *node, const bool *needed) {
    EACH (output, node->outputs)
        if (*output && (needed ? needed[(*output)->id] : (*output)->uses > 0))
            return true;
    return false;
}

bool is_dead(const Node *node, const bool *needed) {
    return !has_needed_result(node, needed) && !has_effects(node);
}

const char *user_of_names(const Model *model) {
    if (model->has_training_info)
        return "its training graphs";
    EACH (graph, model->graphs) {
        if ((*graph)->has_quantization_annotations)
            return "its quantization annotations";
        EACH (node, (*graph)->nodes)
            if ((*node)->op && (*node)->op->row.can & NAME_VALUES)
                return text(model->arena, "its %s nodes", (*node)->op_type);
    }
    return NULL;
}
