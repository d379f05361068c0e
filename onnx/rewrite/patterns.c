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

static void enqueue_readers(Worklist *work, const Value *value) {
    EACH_READER(use, value)
    enqueue(work, use->node);
}

static const Pattern *apply_first(Worklist *work, Node *node) {
    Replacer *replacer = work->replacer;
    Site site = site_of(replacer->r->analysis, node);
    if (is_faulty(&site))
        return NULL;
    const Pattern *pattern = node->op->row.patterns;
    // A bypass moves the readers away from the node's outputs, so they are noted first.
    NodeList readers = {0};
    Arena scratch = ARENA_ON_STACK(256);
    EACH (output, node->outputs)
        if (*output)
            EACH_READER(use, *output)
    PUSH(&scratch, readers, use->node);
    size_t first_made = replacer->made.count;
    while (pattern->rewrite && !replace_by_pattern(replacer, node, pattern->rewrite))
        pattern++;
    if (pattern->rewrite) {
        sweep(replacer->r);
        for (size_t i = first_made; i < replacer->made.count; i++)
            enqueue(work, replacer->made.items[i]);
        EACH (reader, readers)
            enqueue(work, *reader);
        // A value that is left with one reader may now be fused into it.
        EACH (input, node->inputs)
            if (*input && (*input)->uses == 1)
                enqueue_readers(work, *input);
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
