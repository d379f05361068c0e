#include "onnx/target/pieces.h"

size_t count_pieces(const Analysis *analysis, const bool *is_left, const bool *is_folded) {
    const Graph *graph = analysis->model->graph;
    // By a node's id: the pieces that have begun by the time that it runs.
    size_t *begun = NEW_ARRAY(analysis->arena, size_t, analysis->model->node_count), most = 0;
    EACH (each, graph->nodes) {
        const Node *node = *each;
        if (is_folded[node->id])
            continue;
        size_t own = !is_left[node->id];
        for (size_t i = 0; i < dependency_count(node); i++) {
            const Value *input = dependency_at(node, i);
            const Node *maker = input ? input->producer : NULL;
            size_t after = maker ? begun[maker->id] + (is_left[maker->id] && !is_left[node->id]) : 0;
            own = after > own ? after : own;
        }
        begun[node->id] = own;
        most = own > most ? own : most;
    }
    return most;
}
