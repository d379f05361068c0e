// Hints pass backward from node to node, as long as the values are integers or strings.
#include "onnx/verify/hints.h"

typedef struct {
    const Analysis *analysis;
    Hint *hints;
    bool has_changed;
} Spreader;

static void add_hint(Spreader *spreader, const Value *value, Hint hint) {
    if (!value)
        return;
    Hint *known = &spreader->hints[value->id];
    const Type *type = &fact_of(spreader->analysis, value)->type;
    Element element = type->kind == TYPE_MAP ? type->element : innermost_type(type)->element;
    if (hint.table_size > 0 && (!element || element_is_integer(element)) &&
        (!known->table_size || hint.table_size < known->table_size)) {
        known->table_size = hint.table_size;
        spreader->has_changed = true;
    }
    if (element == ELEMENT_STRING && hint.words.count > known->words.count) {
        known->words = hint.words;
        spreader->has_changed = true;
    }
}

static void pass_node(Spreader *spreader, const Node *node) {
    for (size_t i = 0; i < node->inputs.count && !has_trait(node->op, READS_ONLY_SHAPE); i++) {
        Value *input = node->inputs.items[i];
        if (node->callee && i < node->callee->body->inputs.count)
            add_hint(spreader, input, spreader->hints[node->callee->body->inputs.items[i]->id]);
        EACH (attribute, node->attributes)
            if (attribute->type == ATTRIBUTE_STRINGS && !attribute->reference && !attribute->malformed)
                add_hint(spreader, input, (Hint){.words = attribute->strings});
        if (first_result(node))
            add_hint(spreader, input, spreader->hints[first_result(node)->id]);
    }
}

const Hint *gather_hints(Arena *arena, const Analysis *analysis, const Axes *axes) {
    const Model *model = analysis->model;
    Spreader spreader = {analysis, NEW_ARRAY(arena, Hint, model->value_count), true};
    EACH (use, analysis->index_uses)
        add_hint(&spreader, use->indices, (Hint){size_value(axes, BEFORE, use->size)});
    // One round for each level of calls.
    for (int round = 0; spreader.has_changed && round <= MAX_CALL_DEPTH; round++) {
        spreader.has_changed = false;
        for (size_t graph = model->graphs.count; graph-- > 0;)
            for (const Node *node = model->graphs.items[graph]->last; node; node = node->previous)
                pass_node(&spreader, node);
    }
    return spreader.hints;
}

static Reals numbers_of(Arena *arena, const Model *model, const Attribute *attribute) {
    Reals numbers = {0};
    if (attribute->reference || attribute->malformed)
        return numbers;
    if (attribute->type == ATTRIBUTE_TENSOR && element_is_float(attribute->tensor->element))
        tensor_reals(arena, model->document, attribute->tensor, MAX_READ_ELEMENTS, &numbers);
    if (attribute->type != ATTRIBUTE_FLOATS)
        return numbers;
    size_t count = attribute->floats.count < MAX_READ_ELEMENTS ? attribute->floats.count : MAX_READ_ELEMENTS;
    double *items = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        items[i] = attribute->floats.items[i];
    return (Reals){items, count};
}

NumberLists listed_numbers(Arena *arena, const Analysis *analysis) {
    NumberLists lists = {0};
    EACH (node, analysis->model->graph->nodes)
        for (size_t i = 0; same_text((*node)->domain, ML_DOMAIN) && i < (*node)->attributes.count; i++) {
            Reals numbers = numbers_of(arena, analysis->model, &(*node)->attributes.items[i]);
            if (numbers.count)
                PUSH(arena, lists, numbers);
        }
    return lists;
}
