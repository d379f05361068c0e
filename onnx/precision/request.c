#include "onnx/precision/request.h"

bool is_source(const Request *request, Element element) {
    return element != request->goal &&
           (element == ELEMENT_FLOAT || element == ELEMENT_FLOAT16 || element == ELEMENT_BFLOAT16);
}

// Inlining names a copy "call__7/node", and the user knows only the two parts.
static bool is_listed(const Table *names, const char *name) {
    if (table_get(names, name))
        return true;
    const char *part = name;
    for (const char *at = name; (at = strstr(at, "__")); at++) {
        size_t digits = strspn(at + 2, DIGITS);
        if (!digits || at[2 + digits] != '/')
            continue;
        if (table_find(names, part, (size_t)(at - part)))
            return true;
        part = at + 3 + digits;
    }
    return part != name && table_get(names, part);
}

bool spares_value(const Request *request, const Value *value) {
    return request->spared.count && value && is_listed(&request->spared, value->name);
}

static void add_names_of(Arena *arena, Names *names, const Node *node) {
    PUSH(arena, *names, node->op_type);
    PUSH(arena, *names, qualified_name(arena, node->domain, node->op_type));
    if (node->callee && node->callee->original) {
        PUSH(arena, *names, node->callee->original->name);
        PUSH(arena, *names, qualified_name(arena, node->domain, node->callee->original->name));
    }
    if (*node->name)
        PUSH(arena, *names, node->name);
    EACH (output, node->outputs)
        if (*output)
            PUSH(arena, *names, (*output)->name);
}

bool spares_node(const Request *request, const Node *node) {
    if (!request->spared.count)
        return false;
    Arena scratch = ARENA_ON_STACK(512);
    Names names = {0};
    bool is_spared = false;
    add_names_of(&scratch, &names, node);
    EACH (name, names)
        is_spared |= is_listed(&request->spared, *name);
    arena_free(&scratch);
    return is_spared;
}

Names sparing_names(Arena *arena, const Model *model) {
    Names names = {0};
    EACH (input, model->graph->inputs)
        PUSH(arena, names, (*input)->name);
    EACH (graph, model->graphs) {
        EACH (initializer, (*graph)->initializers)
            PUSH(arena, names, (*initializer)->name);
        EACH (node, (*graph)->nodes)
            add_names_of(arena, &names, *node);
    }
    return names;
}
