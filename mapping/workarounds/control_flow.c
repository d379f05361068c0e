// Branches and loops written out as plain nodes, for targets without subgraphs.
#include "mapping/opsets/indexing.h"
#include "onnx/check/twins.h"

static Value **copy_of(Builder *b, Table *copies, const Value *value) {
    return (Value **)table_slot_at(b->arena, copies, value);
}

// A value from around the subgraph stands for itself.
static Values copies_of(Builder *b, Table *copies, Values values) {
    Value **items = NEW_ARRAY(b->arena, Value *, values.count);
    for (size_t i = 0; i < values.count; i++) {
        Value *copy = *copy_of(b, copies, values.items[i]);
        items[i] = copy ? copy : values.items[i];
    }
    return (Values){items, values.count};
}

// Emits a subgraph's nodes anew, and gives its outputs.
static Values replay(Builder *b, const Graph *region, Value *const *arguments) {
    Table copies = {0};
    EACH (initializer, region->initializers)
        if (!(*initializer)->is_erased)
            *copy_of(b, &copies, *initializer) = (*initializer)->tensor && !(*initializer)->is_sparse
                                                     ? const_tensor(b, (*initializer)->tensor)
                                                     : refuse(b, "its subgraph has a sparse initializer");
    for (size_t i = 0; i < region->inputs.count; i++)
        *copy_of(b, &copies, region->inputs.items[i]) = arguments[i];
    for (const Node *node = region->first; node && !b->refusal; node = node->next) {
        Site site = site_of(b->site->analysis, node);
        if (!node->op || node->callee || node->regions || site.has_open_attribute) {
            refuse(b, "its subgraph holds %s", node->op_type);
            break;
        }
        Values inputs = copies_of(b, &copies, node->inputs);
        Values outputs = is_copy(node) ? inputs : emit_like(b, &site, inputs);
        for (size_t i = 0; i < node->outputs.count; i++)
            if (node->outputs.items[i])
                *copy_of(b, &copies, node->outputs.items[i]) = outputs.items[i];
    }
    return copies_of(b, &copies, (Values){region->outputs.items, region->outputs.count});
}

// With all sizes fixed, only a computed integer, such as an index or a divisor, can make a node fail.
static bool is_harmless(Builder *b, const Graph *branch) {
    bool harmless = !branch->inputs.count;
    for (const Node *node = branch->first; node && harmless; node = node->next) {
        Site s = site_of(b->site->analysis, node);
        harmless = node->op && has_trait(node->op, PURE) && !is_faulty(&s);
        Ints ints;
        for (size_t i = 0; i < input_count(&s); i++)
            harmless &= !has_input(&s, i) || (shape_is_static(input_shape(&s, i)) &&
                                              (!element_is_integer(input_element(&s, i)) || input_ints(&s, i, &ints)));
        for (size_t i = 0; i < output_count(&s); i++)
            harmless &= !has_output(&s, i) || shape_is_static(output_shape(&s, i));
    }
    return harmless;
}

static Value *choose_after_both_branches(Builder *b, Site *s) {
    const Graph *branches[] = {attr_graph(s, "then_branch"), attr_graph(s, "else_branch")};
    // Under a proven condition, simplifying keeps one branch only.
    if (dim_is_constant(input_dim(s, 0)) || !is_harmless(b, branches[0]) || !is_harmless(b, branches[1]) ||
        !shape_is_static(input_shape(s, 0)))
        return NULL;
    Values results[] = {replay(b, branches[0], NULL), replay(b, branches[1], NULL)};
    for (size_t i = 0; i < output_count(s) && !b->refusal; i++) {
        Shape shape = value_shape(b, results[0].items[i]);
        if (!shape_same(shape, value_shape(b, results[1].items[i])) || !shape.ranked)
            return refuse(b, "its branches give different shapes");
        Value *condition = input_value(s, 0);
        condition = input_shape(s, 0).rank > shape.rank ? as_scalar(b, condition) : condition;
        give(b, i, EMIT(b, "Where", condition, results[0].items[i], results[1].items[i]));
    }
    return NULL;
}

static bool is_true(const Builder *b, const Value *value) {
    int64_t number;
    return index_known(b, value, &number) && number;
}

// What each turn adds to the outputs that follow the states.
static void collect(Builder *b, ValueList *lists, size_t states, Value *const *results) {
    for (size_t i = states; i < output_count(b->site); i++)
        PUSH(b->arena, lists[i], unsqueeze(b, results[i], INT_LIST(0)));
}

static void give_results(Builder *b, const ValueList *lists, size_t states, Value *const *last) {
    for (size_t i = 0; i < output_count(b->site) && !b->refusal; i++)
        give(b, i, i < states ? last[i] : concat(b, 0, (Values){lists[i].items, lists[i].count}));
}

static Value *unroll_loop(Builder *b, Site *s) {
    int64_t turns;
    const Graph *body = attr_graph(s, "body");
    size_t states = input_count(s) > 2 ? input_count(s) - 2 : 0;
    if (!input_int(s, 0, &turns) || turns < 1 || turns > MAX_UNROLLED_STEPS || body->inputs.count != 2 + states ||
        body->outputs.count != 1 + output_count(s) || (has_input(s, 1) && !is_true(b, input_value(s, 1))) ||
        value_shape(b, body->inputs.items[0]).rank || value_shape(b, body->inputs.items[1]).rank)
        return NULL;
    Value **arguments = NEW_ARRAY(b->arena, Value *, 2 + states);
    ValueList *lists = NEW_ARRAY(b->arena, ValueList, output_count(s));
    for (size_t i = 2; i < 2 + states; i++)
        arguments[i] = input_value(s, i);
    arguments[1] = const_scalar(b, ELEMENT_BOOL, 1);
    for (int64_t turn = 0; turn < turns && !b->refusal; turn++) {
        arguments[0] = const_int(b, turn);
        Values results = replay(b, body, arguments);
        if (b->refusal || !is_true(b, results.items[0]))
            return refuse(b, "it may end early");
        memcpy((void *)(arguments + 2), (const void *)(results.items + 1), states * sizeof *arguments);
        collect(b, lists, states, results.items + 1);
    }
    give_results(b, lists, states, arguments + 2);
    return NULL;
}

static bool scans_first_axes_forward(const Site *s) {
    bool plain = s->version >= 9;
    EACH (attribute, s->attributes)
        for (size_t i = 0; attribute->type == ATTRIBUTE_INTS && i < attribute->ints.count; i++)
            plain &= !attribute->ints.items[i];
    return plain;
}

static Value *unroll_scan(Builder *b, Site *s) {
    const Graph *body = attr_graph(s, "body");
    size_t states = input_count(s) - (size_t)attr_int(s, "num_scan_inputs");
    Dim turns = shape_dim(input_shape(s, states), 0);
    if (!scans_first_axes_forward(s) || !dim_is_constant(turns) || turns.value < 1 ||
        turns.value > MAX_UNROLLED_STEPS || body->inputs.count != input_count(s) ||
        body->outputs.count != output_count(s))
        return NULL;
    Value **arguments = COPY_ARRAY(b->arena, Value *, s->node->inputs.items, input_count(s));
    ValueList *lists = NEW_ARRAY(b->arena, ValueList, output_count(s));
    for (int64_t turn = 0; turn < turns.value && !b->refusal; turn++) {
        for (size_t i = states; i < input_count(s); i++)
            arguments[i] = gather_forward(b, input_value(s, i), const_int(b, turn), 0);
        Values results = replay(b, body, arguments);
        memcpy((void *)arguments, (const void *)results.items, states * sizeof *arguments);
        collect(b, lists, states, results.items);
    }
    give_results(b, lists, states, arguments);
    return NULL;
}

static const OpDef rows[] = {
    {"If", .workarounds = WORKAROUNDS(choose_after_both_branches)},
    {"Loop", .workarounds = WORKAROUNDS(unroll_loop)},
    {"Scan", .workarounds = WORKAROUNDS(unroll_scan)},
};

const Family control_flow_workarounds = FAMILY(ONNX_DOMAIN, rows);
