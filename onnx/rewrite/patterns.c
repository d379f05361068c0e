#include "onnx/rewrite/patterns.h"

typedef struct {
    Replacer *replacer;
    Arena scratch;
    NodeList queue;
    LIST(bool) is_queued; // By node id.
} Worklist;

static void enqueue(Worklist *work, Node *node) {
    if (!node || node->is_erased || !node->op || node->callee || !node->op->row.patterns)
        return;
    while (work->is_queued.count <= node->id)
        PUSH(&work->scratch, work->is_queued, false);
    if (!work->is_queued.items[node->id])
        PUSH(&work->scratch, work->queue, node);
    work->is_queued.items[node->id] = true;
}

static NodeList readers_of(Arena *arena, const Node *node) {
    NodeList readers = {0};
    EACH (output, node->outputs)
        if (*output)
            EACH_READER (use, *output)
                PUSH(arena, readers, use->node);
    return readers;
}

// The nodes to which a pattern may apply now that `node` has been replaced.
static void enqueue_neighbours(Worklist *work, const Node *node, NodeList readers, size_t first_made) {
    NodeList made = work->replacer->made;
    for (size_t i = first_made; i < made.count; i++)
        enqueue(work, made.items[i]);
    EACH (reader, readers)
        enqueue(work, *reader);
    // A value that is left with one reader may now be fused into it.
    EACH (input, node->inputs)
        if (*input && (*input)->uses == 1 && (*input)->readers)
            enqueue(work, (*input)->readers->node);
}

// NULL if none applies.
static const Pattern *apply_first(Worklist *work, Node *node) {
    Replacer *replacer = work->replacer;
    Site site = site_of(replacer->r->analysis, node);
    if (is_faulty(&site))
        return NULL;
    Arena scratch = ARENA_ON_STACK(256);
    // A replacement may take the readers away from the node's outputs.
    NodeList readers = readers_of(&scratch, node);
    size_t first_made = replacer->made.count;
    const Pattern *pattern = node->op->row.patterns;
    while (pattern->rewrite && !replace_by_pattern(replacer, node, pattern->rewrite))
        pattern++;
    if (pattern->rewrite) {
        sweep(replacer->r);
        enqueue_neighbours(work, node, readers, first_made);
    }
    arena_free(&scratch);
    return pattern->rewrite ? pattern : NULL;
}

Applications apply_patterns(Replacer *replacer) {
    Model *model = replacer->r->model;
    Worklist work = {replacer};
    Applications applied = {0};
    size_t most = (size_t)model->node_count * MAX_REWRITES_PER_NODE;
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            enqueue(&work, *node);
    for (size_t next = 0; next < work.queue.count && applied.count < most; next++) {
        Node *node = work.queue.items[next];
        work.is_queued.items[node->id] = false;
        const Pattern *pattern = node->is_erased ? NULL : apply_first(&work, node);
        if (pattern)
            PUSH(model->arena, applied, (Application){pattern, node->op_type});
    }
    arena_free(&work.scratch);
    return applied;
}
