#include "onnx/proto/metadata.h"

#include "onnx/proto/message.h"

#include <stdlib.h>

Names repeated_metadata_keys(Arena *arena, const Model *model) {
    const ModelProto *message = model->document->message;
    Names repeated = {0};
    Table seen = {0};
    for (size_t i = 0; i < message->n_metadata_props; i++) {
        const char *key = or_empty(message->metadata_props[i]->key);
        if (!table_mark(arena, &seen, key, strlen(key)))
            PUSH(arena, repeated, key);
    }
    return repeated;
}

const char *node_metadata(const Node *node, const char *key) {
    const NodeProto *source = metadata_source(node);
    return source ? find_entry(source->metadata_props, source->n_metadata_props, key) : NULL;
}

const char *graph_metadata(const Graph *graph, const char *key) {
    return graph->message ? find_entry(graph->message->metadata_props, graph->message->n_metadata_props, key) : NULL;
}

bool has_metadata(const Node *node) {
    return metadata_source(node) && metadata_source(node)->n_metadata_props;
}

MetadataEntry *metadata_entry(Document *document, const char *key, const char *value) {
    return new_entry(&document->arena, key, text_copy(&document->arena, value, strlen(value)));
}

void replace_node_metadata(Document *document, const Node *node, const char *prefix, MetadataEntry *const *entries,
                           size_t count) {
    NodeProto *message = node->message;
    EntryProto **all = NEW_ARRAY(&document->arena, EntryProto *, message->n_metadata_props + count);
    size_t total = 0;
    for (size_t i = 0; i < message->n_metadata_props; i++)
        if (!starts_with(or_empty(message->metadata_props[i]->key), prefix))
            all[total++] = message->metadata_props[i];
    for (size_t i = 0; i < count; i++)
        all[total++] = entries[i];
    message->metadata_props = all;
    message->n_metadata_props = total;
}

// PyTorch's exporter writes Python lists whose last item is the operator itself, and the one before it the module.
static const char *innermost_module(Arena *arena, const char *list) {
    const char *quotes[4] = {0};
    for (const char *at = list; at && (at = strchr(at, '\'')); at++) {
        memmove((void *)quotes, (const void *)(quotes + 1), 3 * sizeof *quotes);
        quotes[3] = at;
    }
    size_t length = quotes[0] ? (size_t)(quotes[1] - quotes[0] - 1) : 0;
    return length ? text_copy(arena, quotes[0] + 1, length) : NULL;
}

// A namespace reads "scope: class/scope: class/operator: target".
static const char *module_in_namespace(Arena *arena, const char *namespace) {
    const char *end = namespace ? strrchr(namespace, '/') : NULL, *start = end;
    while (start && start > namespace && start[-1] != '/')
        start--;
    size_t length = start ? strcspn(start, ":/") : 0;
    return length ? text_copy(arena, start, length) : NULL;
}

// TorchScript names a node "/layer1/layer1.0/conv/Conv", where an item of a list repeats the list's name.
static const char *module_in_name(Arena *arena, const char *name) {
    Buffer path = {.arena = arena};
    const char *previous = "";
    size_t previous_length = 0;
    for (const char *scope = name + 1, *end; *name == '/' && (end = strchr(scope, '/')); scope = end + 1) {
        size_t length = (size_t)(end - scope);
        bool repeats = previous_length && length > previous_length && scope[previous_length] == '.' &&
                       strncmp(scope, previous, previous_length) == 0;
        size_t skipped = repeats ? previous_length + 1 : 0;
        append_string(&path, path.length ? "." : "");
        append_bytes(&path, scope + skipped, length - skipped);
        previous = scope;
        previous_length = length;
    }
    return path.length ? path.data : NULL;
}

// ONNX Runtime names a fused node after one that it replaces: "fused /a/Gemm", "/a/Mul/QuickGeluFusion/".
static const char *name_before_fusion(Arena *arena, const char *name) {
    static const char prefix[] = "fused ", suffix[] = "Fusion";
    name += starts_with(name, prefix) ? strlen(prefix) : 0;
    for (const char *at = name; (at = strstr(at, suffix)); at++) {
        const char *rest = at + strlen(suffix);
        if (*rest && !same_text(rest, "/") && !starts_with(rest, "//") && !starts_with(rest, "/_token_"))
            continue;
        while (at > name && *at != '/')
            at--;
        return text_copy(arena, name, (size_t)(at - name));
    }
    return name;
}

const char *node_module(Arena *arena, const Node *node) {
    const char *module = innermost_module(arena, node_metadata(node, "pkg.torch.onnx.name_scopes"));
    module = module ? module : module_in_namespace(arena, node_metadata(node, "namespace"));
    // The exporter's placeholder for a node that belongs to no module.
    if (module && starts_with(module, "_empty_nn_module_stack"))
        return NULL;
    return module ? module : module_in_name(arena, name_before_fusion(arena, node->name));
}

static const char *stack_trace(const Node *node) {
    const char *trace = node_metadata(node, "pkg.torch.onnx.stack_trace");
    return trace ? trace : node_metadata(node, "stack_trace");
}

// Reads the next `File "path", line N` of a Python traceback, and returns what follows it.
static const char *next_frame(Arena *arena, const char *trace, const char **path, long *line) {
    static const char opening[] = "File \"", closing[] = "\", line ";
    const char *start = trace ? strstr(trace, opening) : NULL;
    const char *end = start ? strstr(start + strlen(opening), closing) : NULL;
    if (!end)
        return NULL;
    start += strlen(opening);
    *path = text_copy(arena, start, (size_t)(end - start));
    *line = strtol(end + strlen(closing), NULL, 10);
    return end;
}

// The innermost frame outside PyTorch itself, since that is the line that its author can change.
static const char *source_line(Arena *arena, const Node *node) {
    const char *source = NULL, *path;
    long line;
    for (const char *rest = stack_trace(node); (rest = next_frame(arena, rest, &path, &line));)
        if (!source || !(strstr(path, "/torch/") || strstr(path, "\\torch\\")))
            source = text(arena, "%s:%ld", path, line);
    return source;
}

const char *node_leaked_path(Arena *arena, const Node *node) {
    const char *path;
    long line;
    for (const char *rest = stack_trace(node); (rest = next_frame(arena, rest, &path, &line));)
        if (path[0] == '/' || (path[0] && path[1] == ':'))
            return path;
    return NULL;
}

Location node_location(Arena *arena, const Node *node) {
    Location location = {.graph = graph_path(arena, node->graph),
                         .op_type = node->op_type,
                         .node_name = *node->name ? node->name : NULL,
                         .node_index = node->index,
                         .node_id = node->id,
                         .module = node_module(arena, node),
                         .source = source_line(arena, node)};
    if (location.module)
        location.module_class = innermost_module(arena, node_metadata(node, "pkg.torch.onnx.class_hierarchy"));
    return location;
}
