#include "onnx/repair/mender.h"

Analysis *current_analysis(Mender *m) {
    if (m->is_stale) {
        findings_free(&m->found);
        CheckOptions options = {.ignore_declared_shapes = true, .will_move_weights = true};
        m->r->analysis = check_rewritten(m->r, options, &m->found);
    }
    m->is_stale = false;
    return m->r->analysis;
}

void note_repair(Mender *m, const char *format, ...) {
    Arena *lasting = &m->model->document->arena;
    va_list arguments;
    va_start(arguments, format);
    PUSH(lasting, *m->done, (Repair){m->rule, text_from_list(lasting, format, arguments)});
    va_end(arguments);
    m->is_stale = true;
}

void note_counted(Mender *m, const char *before, size_t count, const char *noun, const char *after) {
    if (count)
        note_repair(m, "%s%s%s", before, counted(m->arena, count, noun), after);
}

bool has_node_of(const Graph *graph, const char *domain) {
    for (const Node *node = graph->first; node; node = node->next)
        if (same_text(node->domain, domain))
            return true;
    return false;
}
