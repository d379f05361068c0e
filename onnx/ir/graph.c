#include "onnx/ir/graph.h"

enum { PREFETCHED_TENSOR_BYTES = 4 * CACHE_LINE };

const Opset *find_opset(Opsets opsets, const char *domain) {
    // Of several imports of a domain, the specification has the highest hold.
    const Opset *found = NULL;
    EACH (opset, opsets)
        if (same_text(opset->domain, domain) && (!found || opset->version > found->version))
            found = opset;
    return found;
}

Opsets opsets_of(const Model *model, const Graph *graph) {
    return graph->function ? graph->function->opsets : model->opsets;
}

Opsets unused_imports(const Model *model) {
    if (model->opsets.count == 1 && same_text(model->opsets.items[0].domain, ONNX_DOMAIN))
        return (Opsets){0};
    Table used = {0};
    const char *last = ONNX_DOMAIN;
    table_mark(model->arena, &used, last, strlen(last));
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            if ((*node)->domain != last) {
                last = (*node)->domain;
                table_mark(model->arena, &used, last, strlen(last));
            }
    EACH (function, model->functions)
        table_mark(model->arena, &used, (*function)->domain, strlen((*function)->domain));
    Opsets unused = {0};
    EACH (opset, model->opsets)
        if (!model->has_training_info && table_mark(model->arena, &used, opset->domain, strlen(opset->domain)))
            PUSH(model->arena, unused, *opset);
    return unused;
}

const char *qualified_name(Arena *arena, const char *domain, const char *name) {
    return same_text(domain, ONNX_DOMAIN) ? name : text(arena, "%s.%s", domain, name);
}

const char *function_name(Arena *arena, const Function *function) {
    const char *name = qualified_name(arena, function->domain, function->name);
    return *function->overload ? text(arena, "%s:%s", name, function->overload) : name;
}

const char *graph_path(Arena *arena, const Graph *graph) {
    const Node *owner = graph->owner;
    const Function *function = graph->function;
    if (!owner)
        return function ? text(arena, "%s()", function_name(arena, function->original ? function->original : function))
                        : "";
    const char *outer = graph_path(arena, owner->graph);
    return text(arena, "%.1000s%s%.100s#%u.%.100s", outer, *outer ? "/" : "", owner->op_type, owner->index,
                graph->role);
}

const char *node_label(Arena *arena, const Node *node) {
    return *node->name ? text(arena, "%s '%s'", node->op_type, node->name)
                       : text(arena, "%s (node %u)", node->op_type, node->index);
}

bool *output_marks(Arena *arena, const Model *model) {
    bool *is_output = NEW_ARRAY(arena, bool, model->value_count);
    EACH (graph, model->graphs)
        EACH (output, (*graph)->outputs)
            is_output[(*output)->id] = true;
    return is_output;
}

Declarations declarations_of(Arena *arena, const Graph *graph) {
    Declarations all = {0};
    EACH (input, graph->inputs)
        if (!is_function_body(graph))
            PUSH(arena, all, (*input)->declarations);
    EACH (output, graph->declared_outputs)
        PUSH(arena, all, *output);
    EACH (declaration, graph->declared_values)
        PUSH(arena, all, *declaration);
    return all;
}

static void mark_called(const Graph *graph, bool *called);

static void mark_graphs_in(Attributes attributes, bool *called) {
    EACH (attribute, attributes) {
        GraphSpan graphs = attribute_graphs(attribute);
        EACH (graph, graphs)
            mark_called(*graph, called);
    }
}

static void mark_called(const Graph *graph, bool *called) {
    for (const Node *node = graph->first; node; node = node->next) {
        mark_graphs_in(node->attributes, called);
        if (!node->callee || called[node->callee->id])
            continue;
        called[node->callee->id] = true;
        mark_graphs_in(node->callee->parameters, called);
        mark_called(node->callee->body, called);
    }
}

bool *called_functions(Arena *arena, const Model *model) {
    bool *called = NEW_ARRAY(arena, bool, model->functions.count);
    mark_called(model->graph, called);
    return called;
}

bool is_output_of(const Graph *graph, const Value *value) {
    EACH (output, graph->outputs)
        if (*output == value)
            return true;
    return false;
}

// GCC drops a call that only prefetches.
__attribute__((always_inline)) static inline void prefetch_tensor(const Tensor *tensor) {
    if (!tensor || !tensor->message)
        return;
    __builtin_prefetch(tensor->dims.items);
    for (size_t offset = 0; offset < PREFETCHED_TENSOR_BYTES; offset += CACHE_LINE)
        __builtin_prefetch((const char *)tensor->message + offset);
}

void prefetch_initializer(const Graph *graph, size_t reached) {
    size_t ahead = reached + PREFETCH_DISTANCE;
    if (ahead < graph->initializers.count && !graph->initializers.items[ahead]->is_sparse)
        prefetch_tensor(graph->initializers.items[ahead]->tensor);
}

void prefetch_constant(NodeList nodes, size_t reached) {
    if (reached + 3 * (size_t)PREFETCH_DISTANCE >= nodes.count)
        return;
    // An attribute's tensor lies right behind it, and must be there before its message can be asked for.
    const Node *far = nodes.items[reached + 3 * (size_t)PREFETCH_DISTANCE],
               *near = nodes.items[reached + PREFETCH_DISTANCE];
    if (far->attributes.count) {
        __builtin_prefetch(far->attributes.items);
        __builtin_prefetch((const char *)far->attributes.items + CACHE_LINE);
    }
    const Attribute *first = near->attributes.items;
    if (near->attributes.count && first->type == ATTRIBUTE_TENSOR && !first->malformed && !first->reference)
        prefetch_tensor(first->tensor);
}
