#include "onnx/verify/choices.h"

#include "onnx/check/twins.h"
#include "onnx/precision/numerics.h"
#include "onnx/verify/deviation.h"

// It cuts a fraction off, as Floor or a cast to bytes does.
static bool rounds(Analysis *analysis, const Node *node) {
    Site site = site_of(analysis, node);
    Numerics numerics = is_faulty(&site) ? (Numerics){0} : numerics_of(&site);
    return numerics.exact == INPUT_BIT(0) && (numerics.effect == CONVERTS ? element_is_integer(output_element(&site, 0))
                                                                          : has_trait(node->op, IDEMPOTENT));
}

bool is_chosen(Analysis *analysis, const Value *value) {
    const Node *node = value ? value->producer : NULL;
    const Fact *fact = fact_of(analysis, value);
    if (!node || !node->op || has_trait(node->op, READS_ONLY_SHAPE) || fact->type.kind != TYPE_TENSOR || fact->contents)
        return false;
    bool reads_floats = false;
    for (size_t i = 0; i < dependency_count(node) && !reads_floats; i++)
        reads_floats = element_is_float(element_of(analysis, dependency_at(node, i)));
    return reads_floats && (holds_labels(fact->type.element) || rounds(analysis, node));
}

typedef struct {
    Arena *arena;
    Analysis *analysis;
    Method method;
    Table numbers; // Of values, in the order in which they were met.
} Describer;

static void add_number(Describer *d, size_t number) {
    append_bytes(&d->method.key, &number, sizeof number);
}

// Conversions drop copies, and casts to the same type.
static bool is_idle(Describer *d, const Node *node) {
    if (!node || !node->op || node->graph == d->analysis->model->graph)
        return false;
    Site site = site_of(d->analysis, node);
    return is_copy(node) || (!is_faulty(&site) && numerics_of(&site).effect == CONVERTS && input_element(&site, 0) &&
                             input_element(&site, 0) == output_element(&site, 0));
}

// Within a subgraph the types count too, as nothing shows what a narrower one does there.
static void add_value(Describer *d, Value *value, bool is_inner) {
    while (value && is_idle(d, value->producer))
        value = value_at(value->producer->inputs, 0);
    TableEntry *entry = table_entry_copying(d->arena, &d->numbers, (const void *)&value, sizeof(Value *));
    if (!entry->value && value && value->graph == d->analysis->model->graph)
        PUSH(d->arena, d->method.operands, value);
    entry->value = d;
    add_number(d, value ? (size_t)(entry - d->numbers.entries) + 1 : 0);
    add_number(d, is_inner ? element_of(d->analysis, value) : 0);
}

static void add_values(Describer *d, Values values, bool are_inner) {
    add_number(d, values.count);
    EACH (value, values)
        add_value(d, *value, are_inner);
}

static bool add_node(Describer *d, const Node *node, bool is_inner);

static bool add_graph(Describer *d, const Graph *graph) {
    add_values(d, (Values){graph->inputs.items, graph->inputs.count}, true);
    add_values(d, (Values){graph->initializers.items, graph->initializers.count}, true);
    EACH (value, graph->initializers)
        if (!*value || (*value)->is_sparse ||
            !append_attribute_key(&d->method.key, d->analysis->model->document,
                                  &(Attribute){.type = ATTRIBUTE_TENSOR, .tensor = (*value)->tensor}))
            return false;
    EACH (node, graph->nodes)
        if (!is_idle(d, *node) && !add_node(d, *node, true))
            return false;
    add_number(d, 0);
    add_values(d, (Values){graph->outputs.items, graph->outputs.count}, true);
    return true;
}

static bool add_node(Describer *d, const Node *node, bool is_inner) {
    if (!node->op)
        return false;
    add_number(d, (size_t)node->op->signature);
    add_values(d, node->inputs, is_inner);
    if (is_inner)
        add_values(d, node->outputs, true);
    EACH (formal, node->op->signature->attributes) {
        const Attribute *attribute = find_attribute(node->attributes, formal->usual.name);
        attribute = attribute || !formal->has_default ? attribute : &formal->usual;
        add_number(d, attribute != NULL);
        if (attribute && !(attribute_graphs(attribute).count == 1
                               ? add_graph(d, attribute_graphs(attribute).items[0])
                               : append_attribute_key(&d->method.key, d->analysis->model->document, attribute)))
            return false;
    }
    return true;
}

Method method_of(Arena *arena, Analysis *analysis, const Node *node) {
    Describer d = {arena, analysis, {{.arena = arena}}};
    return add_node(&d, node, false) ? d.method : (Method){0};
}
