// The wording that several formats share.
#include "cli/report/report.h"

const char *place_text(Arena *arena, const Location *at) {
    bool nested = at->graph && *at->graph;
    Buffer out = {.arena = arena};
    if (at->op_type && at->node_name)
        append(&out, "node %zu '%s' (%s)", at->node_index, at->node_name, at->op_type);
    else if (at->op_type)
        append(&out, "node %zu (%s)", at->node_index, at->op_type);
    if (nested)
        append(&out, "%s%s", out.length ? " in " : "", at->graph);
    return out.length ? out.data : NULL;
}

const char *origin_text(Arena *arena, const Location *at) {
    Buffer out = {.arena = arena};
    if (at->module)
        append(&out, "module %s", at->module);
    if (at->module_class)
        append(&out, " (%s)", at->module_class);
    if (at->source)
        append(&out, "%s%s", out.length ? ", " : "", at->source);
    return out.length ? out.data : NULL;
}

const char *message_text(Arena *arena, const Finding *finding) {
    return finding->count > 1 ? text(arena, "%s (and %zu more like it)", finding->message, finding->count - 1)
                              : finding->message;
}

const char *versions_text(Arena *arena, Opsets opsets, int64_t ir_version) {
    Names names = {0};
    EACH (opset, opsets)
        PUSH(arena, names, text(arena, "%s %lld", opset->domain, (long long)opset->version));
    return text(arena, "%s; IR version %lld", joined(arena, names, ", "), (long long)ir_version);
}
