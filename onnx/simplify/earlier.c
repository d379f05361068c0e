// Reusing what an earlier node has computed.
#include "onnx/check/twins.h"
#include "onnx/simplify/pattern.h"
#include "onnx/simplify/simplifier.h"

// The values that are kept as sources of one symbolic size. Each is looked at for every list of sizes.
enum { MOST_HOLDERS = 16 };

static bool set_twin_key(Simplifier *sim, const Node *node) {
    sim->round.key.length = 0;
    return may_have_twin(node) && append_node_key(&sim->round.key, sim->r->model->document, node);
}

static bool merge_twin(Simplifier *sim, Site *s) {
    Buffer *key = &sim->round.key;
    const Node *twin = set_twin_key(sim, s->node) ? table_find(&sim->round.twins, key->data, key->length) : NULL;
    if (!twin || twin->is_erased)
        return false;
    EACH (output, twin->outputs)
        if (*output && !is_in_reach(*output, s->node->graph))
            return false;
    return replace_by_values(sim->replacer, (Node *)s->node, twin->outputs.items);
}

Dims listed_symbols(const Fact *fact) {
    const Contents *contents = fact->contents;
    if (!contents || !contents->dims || fact->type.kind != TYPE_TENSOR || !element_is_integer(fact->type.element) ||
        !shape_is_static(fact->type.shape) || !dim_is(shape_elements(fact->type.shape), (int64_t)contents->count))
        return (Dims){0};
    bool is_symbolic = false;
    for (size_t i = 0; i < contents->count; i++) {
        if (!dim_is_known(contents->dims[i]))
            return (Dims){0};
        is_symbolic |= !dim_is_constant(contents->dims[i]);
    }
    return (Dims){contents->dims, is_symbolic ? contents->count : 0};
}

static bool set_size_key(Simplifier *sim, const Fact *fact) {
    Buffer *key = &sim->round.key;
    Dims sizes = listed_symbols(fact);
    int form[] = {(int)fact->type.element, fact->type.shape.rank};
    if (!sizes.count)
        return false;
    key->length = 0;
    append_bytes(key, form, sizeof form);
    for (int axis = 0; axis < fact->type.shape.rank; axis++)
        append_bytes(key, &fact->type.shape.dims[axis], sizeof(Dim));
    append_bytes(key, sizes.items, sizes.count * sizeof(Dim));
    return true;
}

static bool merge_size(Simplifier *sim, Site *s) {
    Buffer *key = &sim->round.key;
    if (output_count(s) != 1 || !has_trait(s->op, PURE) || is_copy(s->node) || !set_size_key(sim, output_fact(s, 0)))
        return false;
    Value *earlier = table_find(&sim->round.sizes, key->data, key->length);
    return earlier && is_in_reach(earlier, s->node->graph) &&
           replace_by_values(sim->replacer, (Node *)s->node, &earlier);
}

const GeneralPattern merging_twins = {{"merge-twins", "computes equal nodes once"}, merge_twin};
const GeneralPattern merging_sizes = {{"merge-sizes", "computes sizes that are proven equal once"}, merge_size};

static void note_holder(Round *round, Value *value, Dims sizes) {
    EACH (size, sizes) {
        if (dim_is_constant(*size) || !dim_is_known(*size))
            continue;
        TableEntry *entry = table_entry_copying(&round->arena, &round->size_holders, size, sizeof *size);
        ValueList *holders = entry->value = entry->value ? entry->value : NEW(&round->arena, ValueList);
        size_t kept = 0;
        EACH (holder, *holders)
            if (*holder != value && is_in_reach(*holder, value->graph))
                holders->items[kept++] = *holder;
        holders->count = kept;
        if (kept < MOST_HOLDERS)
            PUSH(&round->arena, *holders, value);
    }
}

void note_shape_holder(Simplifier *sim, Value *value) {
    const Type *type = &fact_of(sim->r->analysis, value)->type;
    if (type->kind == TYPE_TENSOR)
        note_holder(&sim->round, value, (Dims){type->shape.dims, (size_t)type->shape.rank});
}

// A size that is no input's own is cheapest to read from a value that is about to be used anyway.
static void note_last_holder(Round *round, Value *value, Type type) {
    for (int axis = 0; axis < type.shape.rank && type.kind == TYPE_TENSOR; axis++) {
        Dim size = type.shape.dims[axis];
        if (!dim_is_constant(size) && dim_is_known(size) && !dim_symbol_name(size))
            table_entry_copying(&round->arena, &round->last_holders, &size, sizeof size)->value = value;
    }
}

void note_passed(Simplifier *sim, Site *s) {
    Round *round = &sim->round;
    while (round->is_passed.count <= s->node->id)
        PUSH(&round->arena, round->is_passed, false);
    round->is_passed.items[s->node->id] = true;
    if (set_twin_key(sim, s->node))
        table_entry_copying(&round->arena, &round->twins, round->key.data, round->key.length)->value = (void *)s->node;
    if (has_trait(s->op, READS_ONLY_SHAPE) && has_input(s, 0))
        note_shape_holder(sim, s->node->inputs.items[0]);
    for (size_t i = 0; i < output_count(s) && !is_copy(s->node); i++) {
        note_last_holder(round, s->node->outputs.items[i], output_fact(s, i)->type);
        if (!set_size_key(sim, output_fact(s, i)))
            continue;
        Value *output = s->node->outputs.items[i];
        table_entry_copying(&round->arena, &round->sizes, round->key.data, round->key.length)->value = output;
        note_holder(round, output, listed_symbols(output_fact(s, i)));
    }
}

Values size_holders(Builder *b, Dim size) {
    Round *round = &b->replacer->simplifier->round;
    const ValueList *all = table_find(&round->size_holders, &size, sizeof size);
    ValueList holders = {0};
    for (size_t i = 0; all && i < all->count; i++)
        if (is_in_reach(all->items[i], b->site->node->graph))
            PUSH(&round->arena, holders, all->items[i]);
    Value *last = table_find(&round->last_holders, &size, sizeof size);
    if (last && is_in_reach(last, b->site->node->graph))
        PUSH(&round->arena, holders, last);
    return (Values){holders.items, holders.count};
}

bool can_redirect(const Builder *b, const Node *node) {
    const Simplifier *sim = b->replacer->simplifier;
    bool is_passed = node->id < sim->round.is_passed.count && sim->round.is_passed.items[node->id];
    return node->graph == b->site->node->graph && !is_passed && node->outputs.count == 1 &&
           !is_graph_output(sim, node->outputs.items[0]);
}

void redirect(Builder *b, const Node *node, Value *result) {
    if (result)
        replace_uses(b->replacer->r, node->outputs.items[0], result);
}
