#include "onnx/weights/stores.h"

#include "onnx/weights/roles.h"

typedef struct {
    Arena *arena;
    Analysis *analysis;
    const NodeList *callers;
    Stores stores;
    size_t calls_searched;
} Lister;

static void add_tensor(Lister *l, Store store, const Tensor *tensor) {
    if (!tensor || tensor_fault(l->arena, l->analysis->model->document, tensor).message)
        return;
    store.tensor = tensor;
    store.element = tensor->element;
    store.dims = tensor->dims;
    PUSH(l->arena, l->stores, store);
}

static void add_sparse(Lister *l, Store store, const SparseTensor *sparse) {
    if (!sparse || sparse->dims.count > MAX_RANK ||
        sparse_fault(l->arena, l->analysis->model->document, sparse).message)
        return;
    store.sparse = sparse;
    store.element = sparse->values->element;
    store.dims = sparse->dims;
    PUSH(l->arena, l->stores, store);
}

// A scalar has no `count`.
static void add_list(Lister *l, Store store, Element element, const void *items, const size_t *count) {
    store.listed = items;
    store.element = element;
    if (count)
        store.dims = (Ints){COPY_ARRAY(l->arena, int64_t, &(int64_t){(int64_t)*count}, 1), 1};
    if (items)
        PUSH(l->arena, l->stores, store);
}

static void add_attribute(Lister *l, Store store, const Attribute *attribute) {
    if (attribute->malformed)
        return;
    if (attribute->type == ATTRIBUTE_TENSOR)
        add_tensor(l, store, attribute->tensor);
    else if (attribute->type == ATTRIBUTE_SPARSE_TENSOR)
        add_sparse(l, store, attribute->sparse);
    else if (attribute->type == ATTRIBUTE_FLOAT)
        add_list(l, store, ELEMENT_FLOAT, &attribute->f, NULL);
    else if (attribute->type == ATTRIBUTE_FLOATS)
        add_list(l, store, ELEMENT_FLOAT, attribute->floats.items, &attribute->floats.count);
    else if (attribute->type == ATTRIBUTE_INT)
        add_list(l, store, ELEMENT_INT64, &attribute->i, NULL);
    else if (attribute->type == ATTRIBUTE_INTS)
        add_list(l, store, ELEMENT_INT64, attribute->ints.items, &attribute->ints.count);
}

// An attribute in a function may stand for a parameter. Then it has the numbers of each call.
static void add_all_meanings(Lister *l, Store store, const Attribute *attribute) {
    typedef struct {
        const Attribute *attribute;
        const Function *function;
    } Meaning;
    LIST(Meaning) meanings = {0};
    Table seen = {0};
    PUSH(l->arena, meanings, (Meaning){attribute, store.node->graph->function});
    for (size_t i = 0; i < meanings.count; i++) {
        Meaning meaning = meanings.items[i];
        const char *parameter = meaning.attribute->reference;
        if (!parameter)
            add_attribute(l, store, meaning.attribute);
        if (!parameter || !meaning.function)
            continue;
        EACH (call, l->callers[meaning.function->id]) {
            if (++l->calls_searched > MAX_PARAMETER_SEARCHES)
                break;
            const Attribute *given = find_attribute((*call)->attributes, parameter);
            given = given ? given : find_attribute(meaning.function->parameters, parameter);
            if (given && table_mark(l->arena, &seen, given, sizeof *given))
                PUSH(l->arena, meanings, (Meaning){given, (*call)->graph->function});
        }
    }
}

static void add_node(Lister *l, const Node *node) {
    static const float zero = 0;
    Site s = site_of(l->analysis, node);
    const Roles *roles = roles_of(&s);
    const Value *result = first_result(node);
    if (!roles || !result)
        return;
    if (roles->holds && !node->attributes.count && !is_faulty(&s))
        add_list(l, (Store){result, node}, ELEMENT_FLOAT, &zero, NULL);
    EACH (attribute, node->attributes)
        if (result->uses && has_word(roles->holds, attribute->name))
            add_all_meanings(l, (Store){result, node, attribute->name}, attribute);
        else if (has_word(roles->weights, attribute->name))
            add_all_meanings(l, (Store){NULL, node, attribute->name}, attribute);
}

Stores list_stores(Arena *arena, Analysis *analysis, const bool *called, const NodeList *callers) {
    Lister l = {arena, analysis, callers};
    EACH (graph, analysis->model->graphs) {
        if ((*graph)->function && !called[(*graph)->function->id])
            continue;
        EACH (value, (*graph)->initializers)
            if ((*value)->uses && (*value)->is_sparse)
                add_sparse(&l, (Store){*value}, (*value)->sparse);
            else if ((*value)->uses)
                add_tensor(&l, (Store){*value}, (*value)->tensor);
        EACH (node, (*graph)->nodes)
            add_node(&l, *node);
    }
    return l.stores;
}
