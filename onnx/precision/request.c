#include "onnx/precision/request.h"

bool is_source(const Request *request, Element element) {
    return element != request->goal &&
           (element == ELEMENT_FLOAT || element == ELEMENT_FLOAT16 || element == ELEMENT_BFLOAT16);
}

bool spares_value(const Request *request, const Value *value) {
    return request->spared.count && value && table_get(&request->spared, value->name);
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
        is_spared |= table_get(&request->spared, *name) != NULL;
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
