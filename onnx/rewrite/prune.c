#include "onnx/rewrite/prune.h"

#include "onnx/check/dead.h"

typedef struct {
    Arena *arena;
    bool *needed_nodes, *needed_values; // By id.
    NodeList waiting;
    Table rivals; // Of ValueList, by graph and name: the definitions after the first.
} Search;

static ValueList *rivals_of(Search *search, const Value *value) {
    const char *key = text(search->arena, "%u %s", value->graph->id, value->name);
    ValueList **list = (ValueList **)table_slot(search->arena, &search->rivals, key);
    return *list = *list ? *list : NEW(search->arena, ValueList);
}

static void list_rivals(Search *search, const Graph *graph) {
    EACH (node, graph->nodes)
        EACH (output, (*node)->outputs) {
            ValueList *rivals = *output && (*output)->repeats_name ? rivals_of(search, *output) : NULL;
            if (rivals)
                PUSH(search->arena, *rivals, *output);
        }
}

static void need_node(Search *search, Node *node) {
    if (node && !search->needed_nodes[node->id]) {
        search->needed_nodes[node->id] = true;
        PUSH(search->arena, search->waiting, node);
    }
}

static void need_value(Search *search, const Value *value) {
    if (!value || search->needed_values[value->id])
        return;
    search->needed_values[value->id] = true;
    need_node(search, value->producer);
    ValueList rivals = value->name_is_repeated ? *rivals_of(search, value) : (ValueList){0};
    EACH (rival, rivals)
        need_node(search, (*rival)->producer);
}

static void need_graph(Search *search, const Graph *graph, bool with_effects) {
    EACH (output, graph->outputs)
        need_value(search, *output);
    EACH (node, graph->nodes)
        if (with_effects && has_effects(*node))
            need_node(search, *node);
}

static const bool *needed_nodes(Arena *arena, const Model *model, bool is_cut) {
    Search search = {arena, NEW_ARRAY(arena, bool, model->node_count), NEW_ARRAY(arena, bool, model->value_count)};
    find_effects(model);
    EACH (graph, model->graphs)
        list_rivals(&search, *graph);
    need_graph(&search, model->graph, !is_cut);
    // A default of a function's attribute may be a graph, which reads the function's values unseen.
    EACH (function, model->functions) {
        need_graph(&search, (*function)->body, true);
        EACH (parameter, (*function)->parameters)
            for (Node *node = (*function)->body->first; node && attribute_graphs(parameter).count; node = node->next)
                need_node(&search, node);
    }
    while (search.waiting.count) {
        const Node *node = search.waiting.items[--search.waiting.count];
        EACH (input, node->inputs)
            need_value(&search, *input);
        if (node->regions)
            EACH (region, node->regions->graphs)
                need_graph(&search, *region, true);
    }
    return search.needed_nodes;
}

size_t prune_nodes(Rewriter *r, bool is_cut) {
    Arena scratch = {0};
    const bool *needed = needed_nodes(&scratch, r->model, is_cut);
    size_t count = 0;
    EACH (graph, r->model->graphs)
        EACH (node, (*graph)->nodes)
            if (!(*node)->is_erased && !needed[(*node)->id]) {
                erase_node(r, *node);
                count++;
            }
    arena_free(&scratch);
    return count;
}

// A later definition of a name has no readers of its own, and stays for as long as the first is read.
static size_t prune_initializers_of(Rewriter *r, Arena *scratch, const Graph *graph) {
    Table read = {0};
    const ValueList sources[] = {graph->inputs, graph->initializers};
    for (size_t i = 0; i < COUNT(sources); i++)
        EACH (value, sources[i])
            if ((*value)->name_is_repeated && (*value)->uses)
                table_mark(scratch, &read, (*value)->name, strlen((*value)->name));
    size_t count = 0;
    EACH (each, graph->initializers) {
        Value *value = *each;
        bool is_input = value->origin == FROM_INPUT;
        if (value->uses || (is_input && graph->owner) || (value->repeats_name && table_get(&read, value->name)))
            continue;
        if (is_input)
            make_input_constant(r, value);
        erase_initializer(r, value);
        count++;
    }
    return count;
}

size_t prune_initializers(Rewriter *r) {
    Arena scratch = {0};
    size_t count = 0;
    EACH (graph, r->model->graphs)
        count += prune_initializers_of(r, &scratch, *graph);
    arena_free(&scratch);
    return count;
}
