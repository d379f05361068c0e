// If, Loop, Scan and SequenceMap between opsets.
#include "mapping/opsets/emit.h"

// Inference does not enter the subgraphs of a new node, so its adapter states what it gives.
static Value *typed(Builder *b, Value *value, Type type) {
    if (value)
        b->site->analysis->facts.items[value->id] = (Fact){type};
    return value;
}

// Inference at the older opsets merges the two shapes, so a size that only one branch has would be taken for both.
static Value *with_matching_branches(Builder *b, Site *s) {
    const Graph *first = attr_graph(s, "then_branch"), *second = attr_graph(s, "else_branch");
    for (size_t i = 0; i < first->outputs.count && i < second->outputs.count; i++) {
        Shape one = value_shape(b, first->outputs.items[i]), other = value_shape(b, second->outputs.items[i]);
        if (!shape_same(one, other))
            return refuse(b, "its branches give the shapes %s and %s, and must be known to give one before opset 11",
                          shape_text(b->arena, one), shape_text(b->arena, other));
    }
    return NULL;
}

// Before opset 11 a Loop must carry something, so it gets a number that it passes on.
// Only a stored body can be spliced.
static Value *with_something_carried(Builder *b, Site *s) {
    if (input_count(s) > 2 || !attr_graph(s, "body")->message)
        return NULL;
    Type number = tensor_type(ELEMENT_INT64, SCALAR_SHAPE);
    const Graph *old = attr_graph(s, "body");
    Type types[] = {tensor_type(ELEMENT_INT64, value_shape(b, old->inputs.items[0])),
                    tensor_type(ELEMENT_BOOL, value_shape(b, old->inputs.items[1])), number};
    Values arguments = open_region(b, types, COUNT(types));
    Values results = splice_region(b, old, (Values){arguments.items, 2});
    ValueList given = {0};
    EACH (result, results) {
        PUSH(b->arena, given, *result);
        if (given.count == 1)
            PUSH(b->arena, given, arguments.items[2]);
    }
    Graph *body = close_region(b, (Values){given.items, given.count});
    // A loop that never runs takes the shapes of its results from these.
    for (size_t i = 2; i < body->outputs.count; i++)
        if (type_is_complete(&old->declared_outputs.items[i - 1]->type))
            declare_output(body, i, old->declared_outputs.items[i - 1]->type);
    Values outputs = emit(b, (NodeSpec){"Loop", VALUES(input_value(s, 0), input_value(s, 1), const_int(b, 0)),
                                        ATTRS(GRAPH_ATTR("body", body)), output_count(s) + 1});
    for (size_t i = 0; i < output_count(s); i++)
        give(b, i, typed(b, outputs.items[i + 1], output_fact(s, i)->type));
    return NULL;
}

static size_t scanned_count(Site *s) {
    return (size_t)attr_int(s, "num_scan_inputs");
}

static size_t state_count(Site *s) {
    return input_count(s) - scanned_count(s) - (s->version < 9);
}

static int64_t entry(Site *s, const char *list, size_t index) {
    return index < attr_ints(s, list).count ? attr_ints(s, list).items[index] : 0;
}

static void count_axes_from_zero(Builder *b, Site *s, const char *name, Shape (*shape_at)(const Site *, size_t)) {
    Ints axes = attr_ints(s, name);
    int64_t *positive = NEW_ARRAY(b->arena, int64_t, axes.count);
    for (size_t i = 0; i < axes.count; i++)
        positive[i] = positive_axis(b, axes.items[i], shape_at(s, state_count(s) + i));
    if (axes.count && memcmp(positive, axes.items, axes.count * sizeof *positive) != 0)
        set_attr(b, INTS_ATTR(name, ((Ints){positive, axes.count})));
}

static Value *scan_with_positive_axes(Builder *b, Site *s) {
    count_axes_from_zero(b, s, "scan_input_axes", input_shape);
    count_axes_from_zero(b, s, "scan_output_axes", output_shape);
    return NULL;
}

static Value *move_axis(Builder *b, Value *x, int64_t from, int64_t to) {
    if (from == to)
        return x;
    int64_t perm[MAX_RANK], rank = rank_of(b, x), other = 0;
    for (int64_t axis = 0; axis < rank; axis++) {
        other += other == from;
        perm[axis] = axis == to ? from : other++;
    }
    return transpose(b, x, (Ints){perm, (size_t)rank});
}

static Type without_axis(Builder *b, Type type, int axis) {
    if (type.shape.ranked)
        type.shape =
            shape_concat(b->arena, shape_slice(type.shape, 0, axis), shape_slice(type.shape, axis + 1, MAX_RANK));
    return type;
}

static Type with_first_axis(Builder *b, Type type, Dim size) {
    if (type.shape.ranked)
        type.shape = shape_concat(b->arena, SHAPE(b->arena, size), type.shape);
    return type;
}

static Value *reversed_by_loop(Builder *b, Value *x) {
    Type number = tensor_type(ELEMENT_INT64, SCALAR_SHAPE);
    Value *length = size_of(b, x, 0);
    Values carried = open_region(b, (Type[]){number, tensor_type(ELEMENT_BOOL, SCALAR_SHAPE), number}, 3);
    Value *place = EMIT(b, "Sub", carried.items[2], const_int(b, 1));
    Graph *body = close_region(b, VALUES(carried.items[1], place, EMIT(b, "Gather", x, place)));
    Values inputs = VALUES(length, const_scalar(b, ELEMENT_BOOL, 1), length);
    Value *y = emit(b, (NodeSpec){"Loop", inputs, ATTRS(GRAPH_ATTR("body", body)), 2}).items[1];
    return typed(b, y, value_fact(b, x)->type);
}

// Slice cannot step backward before opset 10, but Scan can read so.
static Value *reversed(Builder *b, Value *x) {
    if (!target_has(b, "Scan"))
        return reversed_by_loop(b, x);
    Type whole = value_fact(b, x)->type, item = without_axis(b, whole, 0);
    Graph *body = close_region(b, open_region(b, &item, 1));
    Attributes backward = ATTRS(GRAPH_ATTR("body", body), INT_ATTR("num_scan_inputs", 1),
                                INTS_ATTR("scan_input_directions", INT_LIST(1)));
    return typed(b, EMIT_WITH(b, "Scan", backward, x), whole);
}

// Of an output with the scanned axis first.
static Type plain_output_type(Builder *b, Site *s, size_t index) {
    Type type = value_fact(b, attr_graph(s, "body")->outputs.items[index])->type;
    return index < state_count(s) ? type : with_first_axis(b, type, UNKNOWN_DIM);
}

// Gives such an output the direction and axis that the node asks for.
static Value *arranged(Builder *b, Site *s, size_t index, Value *y) {
    if (index < state_count(s))
        return y;
    size_t place = index - state_count(s);
    int64_t axis = positive_axis(b, entry(s, "scan_output_axes", place), value_shape(b, y));
    return move_axis(b, entry(s, "scan_output_directions", place) ? reversed(b, y) : y, 0, axis);
}

static Value *output_without_batch(Builder *b, Site *s, size_t index, Value *batch) {
    Type type = with_first_axis(b, plain_output_type(b, s, index), dim_of(1));
    return arranged(b, s, index, squeeze(b, typed(b, batch, type), INT_LIST(0)));
}

// At opset 8 every operand has a batch axis, and the scanned one comes next.
static Value *scan_a_batch_of_one(Builder *b, Site *s) {
    set_input(b, 0, NULL);
    for (size_t i = 0; i < input_count(s); i++) {
        int64_t axis = i < state_count(s) ? 0 : entry(s, "scan_input_axes", i - state_count(s));
        set_input(b, i + 1, unsqueeze(b, move_axis(b, input_value(s, i), axis, 0), INT_LIST(0)));
    }
    if (has_attr(s, "scan_input_directions"))
        set_attr(b, INTS_ATTR("directions", attr_ints(s, "scan_input_directions")));
    drop_attr(b, "scan_input_directions");
    drop_attr(b, "scan_input_axes");
    drop_attr(b, "scan_output_directions");
    drop_attr(b, "scan_output_axes");
    Values outputs = emit_step(b);
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.items[i])
            give(b, i, output_without_batch(b, s, i, outputs.items[i]));
    return NULL;
}

static Value *padded_at_the_end(Builder *b, Value *x, Value *count) {
    return EMIT(b, "Pad", x, concat(b, 0, VALUES(INTS(b, 0), count)), NULL, INTS(b, 0));
}

// `operands` has no sequence_lens; `length` is the entry's own, or NULL.
static Values scan_one_entry(Builder *b, Site *s, Values operands, Value *length) {
    size_t states = state_count(s);
    Value **inputs = COPY_ARRAY(b->arena, Value *, operands.items, operands.count);
    Value *end = length ? unsqueeze(b, length, INT_LIST(0)) : NULL;
    for (size_t i = states; end && i < operands.count; i++)
        inputs[i] = EMIT(b, "Slice", inputs[i], INTS(b, 0), end, INTS(b, 0));
    Attribute attributes[] = {*attr(s, "body"), *attr(s, "num_scan_inputs"),
                              INTS_ATTR("scan_input_directions", attr_ints(s, "directions"))};
    Attributes stated = {attributes, COUNT(attributes) - !attr_ints(s, "directions").count};
    Values scanned = emit(b, (NodeSpec){"Scan", {inputs, operands.count}, stated, output_count(s)});
    Value **outputs = NEW_ARRAY(b->arena, Value *, scanned.count);
    for (size_t i = 0; i < scanned.count; i++) {
        Type type = value_fact(b, attr_graph(s, "body")->outputs.items[i])->type;
        outputs[i] = typed(b, scanned.items[i], i < states ? type : with_first_axis(b, type, UNKNOWN_DIM));
        if (end && i >= states)
            outputs[i] =
                padded_at_the_end(b, outputs[i], EMIT(b, "Sub", sizes_of(b, operands.items[states], 0, 1), end));
    }
    return (Values){outputs, scanned.count};
}

// A new Scan runs over the batch, around one that runs over each entry.
static Value *scan_each_entry(Builder *b, Site *s) {
    size_t first = !has_input(s, 0), count = input_count(s) - first;
    Type *types = NEW_ARRAY(b->arena, Type, count);
    for (size_t i = 0; i < count; i++)
        types[i] = without_axis(b, input_fact(s, first + i)->type, 0);
    Values arguments = open_region(b, types, count);
    Values operands = {arguments.items + !first, input_count(s) - 1};
    Graph *body = close_region(b, scan_one_entry(b, s, operands, first ? NULL : arguments.items[0]));
    Values outputs = emit(b, (NodeSpec){"Scan",
                                        {s->node->inputs.items + first, count},
                                        ATTRS(GRAPH_ATTR("body", body), INT_ATTR("num_scan_inputs", (int64_t)count)),
                                        output_count(s)});
    for (size_t i = 0; i < outputs.count; i++)
        give(b, i, typed(b, outputs.items[i], output_fact(s, i)->type));
    return NULL;
}

static Value *scanned_item(Builder *b, Site *s, size_t index, Value *turn, Value *length) {
    size_t place = index - state_count(s);
    if (entry(s, "scan_input_directions", place))
        turn = EMIT(b, "Sub", EMIT(b, "Sub", length, const_int(b, 1)), turn);
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", entry(s, "scan_input_axes", place))), input_value(s, index),
                     turn);
}

// The body of a Loop that does what the Scan does. It carries the length too, since it must carry something.
static Graph *scanning_body(Builder *b, Site *s) {
    size_t states = state_count(s);
    Type *types = NEW_ARRAY(b->arena, Type, 3 + states);
    types[0] = types[2] = tensor_type(ELEMENT_INT64, SCALAR_SHAPE);
    types[1] = tensor_type(ELEMENT_BOOL, SCALAR_SHAPE);
    for (size_t i = 0; i < states; i++)
        types[3 + i] = input_fact(s, i)->type;
    Values carried = open_region(b, types, 3 + states);
    Value **arguments = NEW_ARRAY(b->arena, Value *, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        arguments[i] = i < states ? carried.items[3 + i] : scanned_item(b, s, i, carried.items[0], carried.items[2]);
    Values results = splice_region(b, attr_graph(s, "body"), (Values){arguments, input_count(s)});
    ValueList outputs = {0};
    PUSH(b->arena, outputs, carried.items[1]);
    PUSH(b->arena, outputs, carried.items[2]);
    EACH (result, results)
        PUSH(b->arena, outputs, *result);
    return close_region(b, (Values){outputs.items, outputs.count});
}

static Value *lower_scan(Builder *b, Site *s) {
    if (!attr_graph(s, "body")->message)
        return refuse(b, "that opset has no such Scan");
    size_t states = state_count(s);
    Value **inputs = NEW_ARRAY(b->arena, Value *, 3 + states);
    inputs[0] = inputs[2] = size_of(b, input_value(s, states), entry(s, "scan_input_axes", 0));
    inputs[1] = const_scalar(b, ELEMENT_BOOL, 1);
    for (size_t i = 0; i < states; i++)
        inputs[3 + i] = input_value(s, i);
    Graph *body = scanning_body(b, s);
    Values outputs =
        emit(b, (NodeSpec){"Loop", {inputs, 3 + states}, ATTRS(GRAPH_ATTR("body", body)), output_count(s) + 1});
    for (size_t i = 0; i < output_count(s); i++) {
        Value *y = typed(b, outputs.items[i + 1], plain_output_type(b, s, i));
        give(b, i, arranged(b, s, i, y));
    }
    return NULL;
}

// The body of a Loop that appends each result to a sequence of its own.
static Graph *mapping_body(Builder *b, Site *s) {
    size_t count = 2 + output_count(s);
    const Graph *body = attr_graph(s, "body");
    Type *types = NEW_ARRAY(b->arena, Type, count);
    types[0] = tensor_type(ELEMENT_INT64, SCALAR_SHAPE);
    types[1] = tensor_type(ELEMENT_BOOL, SCALAR_SHAPE);
    for (size_t i = 2; i < count; i++)
        types[i] = container_type(b->arena, TYPE_SEQUENCE,
                                  tensor_type(value_element(b, body->outputs.items[i - 2]), UNKNOWN_SHAPE));
    Values carried = open_region(b, types, count);
    Value **items = COPY_ARRAY(b->arena, Value *, s->node->inputs.items, input_count(s));
    for (size_t i = 0; i < input_count(s); i++)
        if (input_fact(s, i)->type.kind == TYPE_SEQUENCE)
            items[i] = EMIT(b, "SequenceAt", items[i], carried.items[0]);
        else if (input_fact(s, i)->type.kind != TYPE_TENSOR)
            refuse(b, "it is not known whether %s is a sequence", input_label(s, i));
    Values results = splice_region(b, body, (Values){items, input_count(s)});
    Value **outputs = COPY_ARRAY(b->arena, Value *, carried.items + 1, count - 1);
    for (size_t i = 1; i < count - 1; i++)
        outputs[i] = EMIT(b, "SequenceInsert", outputs[i], results.items[i - 1]);
    return close_region(b, (Values){outputs, count - 1});
}

static Value *lower_sequence_map(Builder *b, Site *s) {
    if (target_opset(b) < 13)
        return refuse_for_lack(b, "a Loop that carries sequences, which came with opset 13");
    Value **inputs = NEW_ARRAY(b->arena, Value *, 2 + output_count(s));
    inputs[0] = EMIT(b, "SequenceLength", input_value(s, 0));
    inputs[1] = const_scalar(b, ELEMENT_BOOL, 1);
    for (size_t i = 0; i < output_count(s); i++) {
        Element element = value_element(b, attr_graph(s, "body")->outputs.items[i]);
        inputs[2 + i] = emit(b, (NodeSpec){"SequenceEmpty", .attributes = ATTRS(INT_ATTR("dtype", element))}).items[0];
    }
    Graph *body = mapping_body(b, s);
    Values outputs =
        emit(b, (NodeSpec){"Loop", {inputs, 2 + output_count(s)}, ATTRS(GRAPH_ATTR("body", body)), output_count(s)});
    for (size_t i = 0; i < outputs.count; i++)
        give(b, i, typed(b, outputs.items[i], output_fact(s, i)->type));
    return NULL;
}

static const OpDef rows[] = {
    {"If", .since = 11, .down = with_matching_branches},
    {"Loop", .since = 11, .down = with_something_carried},
    {"Scan", .since = 9, .up = scan_each_entry, .down = scan_a_batch_of_one, .lower = lower_scan},
    {"Scan", .since = 11, .down = scan_with_positive_axes},
    {"SequenceMap", .lower = lower_sequence_map},
};

const Family control_flow_opsets = FAMILY(ONNX_DOMAIN, rows);
