#include "onnx/precision/merge.h"

#include "onnx/base/limits.h"

typedef struct {
    Rewriter *r;
    Arena scratch;
    Function **heirs;  // By function id: the first copy that equals it.
    uint32_t *numbers; // By value id, in the order in which its function mentions them.
    uint32_t last;
    Buffer key; // Two copies of one function are equal if their keys are.
} Merger;

static void add_word(Merger *m, uint64_t word) {
    append_bytes(&m->key, &word, sizeof word);
}

static void add_values(Merger *m, Values values) {
    add_word(m, values.count);
    EACH (value, values) {
        if (*value && !m->numbers[(*value)->id]) {
            m->numbers[(*value)->id] = ++m->last;
            for (const Declaration *it = (*value)->declarations; it; it = it->next)
                add_word(m, innermost_type(&it->type)->element);
        }
        add_word(m, *value ? m->numbers[(*value)->id] : 0);
    }
}

// Copies share the dimensions of a large tensor with their original, even once it is retyped.
static void add_tensor(Merger *m, const Tensor *tensor) {
    Bytes raw;
    add_word(m, tensor->element);
    add_word(m, tensor->dims.count);
    append_bytes(&m->key, tensor->dims.items, tensor->dims.count * sizeof(int64_t));
    if (tensor_count(tensor) <= MAX_CARRIED_ELEMENTS && tensor_raw(&m->scratch, m->r->model->document, tensor, &raw)) {
        append_bytes(&m->key, raw.data, raw.length);
        return;
    }
    bool is_retyped = tensor->recipe && !tensor->recipe->context && !tensor->recipe->needs_whole;
    add_word(m, (uintptr_t)(is_retyped ? (const void *)tensor->dims.items : (const void *)tensor));
}

static void add_graph(Merger *m, const Graph *graph);

static void add_attribute(Merger *m, const Attribute *attribute) {
    append(&m->key, "%zu %s %d ", strlen(attribute->name), attribute->name, (int)attribute->type);
    GraphSpan graphs = attribute_graphs(attribute);
    if (graphs.count)
        EACH (graph, graphs)
            add_graph(m, *graph);
    else if (attribute->type == ATTRIBUTE_TENSOR && !attribute->reference)
        add_tensor(m, attribute->tensor);
    else if (attribute->type == ATTRIBUTE_INT && !attribute->reference)
        add_word(m, (uint64_t)attribute->i);
    else if (attribute->type == ATTRIBUTE_FLOAT && !attribute->reference)
        append_bytes(&m->key, &attribute->f, sizeof attribute->f);
    else if (attribute->type == ATTRIBUTE_INTS && !attribute->reference) {
        add_word(m, attribute->ints.count);
        append_bytes(&m->key, attribute->ints.items, attribute->ints.count * sizeof(int64_t));
    } else
        add_word(m, (uintptr_t)(attribute->message ? (const void *)attribute->message : (const void *)attribute));
}

static void add_graph(Merger *m, const Graph *graph) {
    add_word(m, (uintptr_t)graph->message);
    add_values(m, (Values){graph->inputs.items, graph->inputs.count});
    add_values(m, (Values){graph->initializers.items, graph->initializers.count});
    EACH (value, graph->initializers)
        add_tensor(m, (*value)->is_sparse ? (*value)->sparse->values : (*value)->tensor);
    for (const Node *node = graph->first; node; node = node->next) {
        add_word(m, (uintptr_t)(node->callee ? (const void *)m->heirs[node->callee->id] : (const void *)node->op));
        add_word(m, (uintptr_t)node->message);
        add_values(m, node->inputs);
        add_values(m, node->outputs);
        add_word(m, node->attributes.count);
        EACH (attribute, node->attributes)
            add_attribute(m, attribute);
    }
    add_values(m, (Values){graph->outputs.items, graph->outputs.count});
}

void merge_equal_copies(Rewriter *r) {
    Model *model = r->model;
    Merger m = {r};
    m.heirs = NEW_ARRAY(&m.scratch, Function *, model->functions.count);
    m.numbers = NEW_ARRAY(&m.scratch, uint32_t, model->value_count);
    m.key.arena = &m.scratch;
    Table by_key = {0};
    FunctionList left = {0};
    EACH (function, model->functions) {
        m.key.length = m.last = 0;
        add_word(&m, (uintptr_t)(*function)->original);
        add_graph(&m, (*function)->body);
        TableEntry *entry = table_entry_copying(&m.scratch, &by_key, m.key.data, m.key.length);
        if (!entry->value) {
            entry->value = *function;
            PUSH(r->arena, left, *function);
        }
        m.heirs[(*function)->id] = entry->value;
    }
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            if ((*node)->callee && m.heirs[(*node)->callee->id] != (*node)->callee)
                set_callee(r, *node, m.heirs[(*node)->callee->id]);
    SET(&r->journal, model->functions, left);
    arena_free(&m.scratch);
}
