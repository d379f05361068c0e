// Repairs of names that are used twice.
#include "onnx/check/twins.h"
#include "onnx/proto/pieces.h"
#include "onnx/repair/mender.h"

// The tensor that an initializer or a constant's node stores.
static const Tensor *tensor_stored_in(const Value *value) {
    const Node *node = value->producer;
    if (!node)
        return value->origin == FROM_INITIALIZER && !value->is_sparse ? value->tensor : NULL;
    const Attribute *only = node->attributes.count == 1 ? node->attributes.items : NULL;
    bool stores = has_trait(node->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && only && only->type == ATTRIBUTE_TENSOR &&
                  !only->malformed && !only->reference;
    return stores ? only->tensor : NULL;
}

static bool compute_the_same(Mender *m, const Node *first, const Node *second) {
    Arena scratch = {0};
    Buffer one = {.arena = &scratch}, other = {.arena = &scratch};
    bool same = has_trait(first->op, TRAIT_BIT(TRAIT_SPECULATABLE)) && second->op == first->op &&
                append_node_key(&one, m->model->document, first) &&
                append_node_key(&other, m->model->document, second) &&
                same_bytes((Bytes){one.length, one.data}, (Bytes){other.length, other.data});
    arena_free(&scratch);
    return same;
}

static bool is_copy_of(Mender *m, const Value *first, const Value *later) {
    if (later->producer && later->producer->outputs.count > 1)
        return false;
    if (later->origin == FROM_INPUT)
        return later->graph == m->model->graph && type_same(&first->declarations->type, &later->declarations->type);
    // A second initializer for an input repeats its default.
    bool has_default = first->origin == FROM_INPUT && !first->is_sparse && !later->producer;
    const Tensor *one = has_default ? first->tensor : tensor_stored_in(first), *other = tensor_stored_in(later);
    if (one && other)
        return tensors_equal(m->model->document, one, other);
    return first->producer && later->producer && compute_the_same(m, first->producer, later->producer);
}

// The definitions of one name.
typedef struct {
    Value *first;
    bool has_rival;
} Definitions;

// Tells whether it removed the value.
static bool judge_definition(Mender *m, Table *names, Value *value) {
    if (!value || !(value->name_is_repeated || value->repeats_name))
        return false;
    Definitions **slot = (Definitions **)table_slot(m->arena, names, value->name);
    if (!value->repeats_name)
        *slot = COPY_ARRAY(m->arena, Definitions, (&(Definitions){value}), 1);
    if (!value->repeats_name || !*slot)
        return false;
    if (!is_copy_of(m, (*slot)->first, value)) {
        (*slot)->has_rival = true;
        return false;
    }
    if (value->producer)
        erase_node(m->r, value->producer);
    else if (value->origin == FROM_INPUT)
        erase_input(m->r, value);
    else
        erase_initializer(m->r, value);
    return true;
}

static size_t drop_repeated_in(Mender *m, const Graph *graph) {
    Table names = {0};
    size_t count = 0;
    EACH (input, graph->inputs)
        count += judge_definition(m, &names, *input);
    EACH (initializer, graph->initializers)
        count += (*initializer)->origin == FROM_INITIALIZER && judge_definition(m, &names, *initializer);
    EACH (node, graph->nodes)
        EACH (output, (*node)->outputs)
            count += judge_definition(m, &names, *output);
    for (size_t i = 0; i < names.count; i++) {
        const Definitions *all = names.entries[i].value;
        if (all)
            SET(&m->r->journal, all->first->name_is_repeated, all->has_rival);
    }
    return count;
}

void drop_repeated_definitions(Mender *m) {
    size_t count = 0;
    EACH (graph, m->model->graphs)
        count += drop_repeated_in(m, *graph);
    note_counted(m, "removed ", count, "repeated definition", "");
}

static size_t rename_nodes_of(Mender *m, const Graph *graph) {
    Arena scratch = {0};
    Table names = {0};
    size_t count = 0;
    EACH (node, graph->nodes)
        if (*(*node)->name && !table_mark(&scratch, &names, (*node)->name, strlen((*node)->name))) {
            rename_node(m->r, *node, fresh_name(&m->r->names, (*node)->name, ""));
            count++;
        }
    arena_free(&scratch);
    return count;
}

void rename_repeated_nodes(Mender *m) {
    size_t count = 0;
    EACH (graph, m->model->graphs)
        count += (*graph)->function ? 0 : rename_nodes_of(m, *graph);
    note_counted(m, "renamed ", count, "node", "");
}

// Tells whether it did. A name that is defined twice in one graph would no longer show as such.
static bool unshadow(Mender *m, Value *value) {
    if (!value || !value->shadows || value->name_is_repeated || value->repeats_name)
        return false;
    rename_value(m->r, value, fresh_name(&m->r->names, value->name, ""));
    SET(&m->r->journal, value->shadows, false);
    return true;
}

// In a graph that is out of order, an early reader may mean the outer value.
void rename_shadowing_results(Mender *m) {
    size_t count = 0;
    EACH (graph, m->model->graphs)
        for (Node *node = (*graph)->reads_ahead ? NULL : (*graph)->first; node; node = node->next)
            EACH (output, node->outputs)
                count += unshadow(m, *output);
    note_counted(m, "renamed ", count, "value", " in subgraphs");
}

// A graph comes after those around it in the model's list.
static void mark_outer_reads(Mender *m, Table *names, const Graph *graph, const Graph *region) {
    EACH (node, graph->nodes) {
        EACH (input, (*node)->inputs)
            if (*input && (*input)->graph->id < region->id)
                table_mark(m->arena, names, (*input)->name, strlen((*input)->name));
        if ((*node)->regions)
            EACH (inner, (*node)->regions->graphs)
                mark_outer_reads(m, names, *inner, region);
    }
    EACH (output, graph->outputs)
        if ((*output)->graph->id < region->id)
            table_mark(m->arena, names, (*output)->name, strlen((*output)->name));
}

// Where another branch of the node reads the outer value, runtimes give that to this branch too.
static size_t rename_sources_under(Mender *m, const Node *node) {
    Table read = {0};
    size_t count = 0;
    for (size_t i = 0; i < node->regions->graphs.count && node->regions->graphs.count > 1; i++)
        mark_outer_reads(m, &read, node->regions->graphs.items[i], node->regions->graphs.items[i]);
    EACH (graph, node->regions->graphs) {
        EACH (input, (*graph)->inputs)
            count += !table_get(&read, (*input)->name) && unshadow(m, *input);
        EACH (initializer, (*graph)->initializers)
            count += !table_get(&read, (*initializer)->name) && unshadow(m, *initializer);
    }
    return count;
}

void rename_hiding_sources(Mender *m) {
    size_t count = 0;
    EACH (graph, m->model->graphs)
        EACH (node, (*graph)->nodes)
            count += (*node)->regions ? rename_sources_under(m, *node) : 0;
    note_counted(m, "renamed ", count, "value", " in subgraphs");
}
