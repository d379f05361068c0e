// Sequences and optionals. While the length of a sequence is known, each item keeps a type of its own.
#include "mapping/ops/sequence.h"

#include <inttypes.h>

Dim sequence_length(const Site *s, size_t index) {
    const Contents *contents = input_fact(s, index)->contents;
    if (!contents || input_fact(s, index)->type.kind != TYPE_SEQUENCE)
        return UNKNOWN_DIM;
    return contents->items ? dim_of((int64_t)contents->count) : contents->dims ? contents->dims[0] : UNKNOWN_DIM;
}

void set_output_sequence(Site *s, size_t index, Type item, Dim count) {
    set_output_type(s, index, container_type(s->arena, TYPE_SEQUENCE, item));
    if (!dim_is_constant(count) || count.value < 0 || count.value > MAX_CARRIED_ELEMENTS) {
        set_output_dims(s, index, (Dims){COPY_ARRAY(s->arena, Dim, &count, 1), 1});
        return;
    }
    Type *items = NEW_ARRAY(s->arena, Type, (size_t)count.value);
    for (int64_t i = 0; i < count.value; i++)
        items[i] = item;
    set_output_contents(s, index, (Contents){(size_t)count.value, .items = items});
}

static void set_items(Site *s, Element element, const Type *items, size_t count) {
    Type common = tensor_type(element, count ? items[0].shape : UNKNOWN_SHAPE);
    for (size_t i = 1; i < count; i++)
        common.shape = shape_either(s->arena, common.shape, items[i].shape);
    set_output_sequence(s, 0, common, dim_of((int64_t)count));
    set_output_contents(s, 0, (Contents){count, .items = items});
}

// The place that an input names among the known items, or -1. `beyond` is 1 if the end is a place too.
static int64_t place_of(Site *s, size_t index, int64_t beyond) {
    const Contents *known = known_items(s, 0);
    int64_t position = 0, count = known ? (int64_t)known->count : 0;
    expect_scalar(s, index);
    if (!known || (has_input(s, index) && !input_int(s, index, &position)))
        return -1;
    if (!has_input(s, index))
        position = beyond ? count : -1;
    if (position >= -count && position < count + beyond)
        return position < 0 ? position + count : position;
    fail(s, RULE_SHAPE_INDEX,
         count + beyond ? text(s->arena, "use a position from %" PRId64 " to %" PRId64, -count, count + beyond - 1)
                        : "insert an item first",
         "%s has the position %" PRId64 ", but %s has %s", s->node->op_type, position, input_label(s, 0),
         counted(s->arena, known->count, "item"));
    return -1;
}

static void infer_empty(Site *s) {
    set_output_sequence(s, 0, tensor_type(attr_element(s, "dtype", ELEMENT_FLOAT), UNKNOWN_SHAPE), dim_of(0));
}

static void infer_construct(Site *s) {
    Type *items = NEW_ARRAY(s->arena, Type, input_count(s));
    Element element = ELEMENT_UNKNOWN;
    for (size_t i = 0; i < input_count(s) && !element; i++)
        element = input_element(s, i);
    for (size_t i = 0; i < input_count(s); i++)
        items[i] = tensor_type(element, input_shape(s, i));
    set_items(s, element, items, input_count(s));
}

static void infer_at(Site *s) {
    int64_t place = place_of(s, 1, 0);
    set_output_type(s, 0, place < 0 ? item_type(s, 0) : known_items(s, 0)->items[place]);
}

static void infer_insert(Site *s) {
    Type old = item_type(s, 0), added = tensor_type(old.element ? old.element : input_element(s, 1), input_shape(s, 1));
    if (types_clash(&old, &input_fact(s, 1)->type))
        fail_input(s, 1, RULE_TYPE_MISMATCH, text(s->arena, "Cast it to %s", element_name(old.element)),
                   "SequenceInsert cannot put %s into %s", input_label(s, 1), input_label(s, 0));
    const Contents *known = known_items(s, 0);
    int64_t place = place_of(s, 2, 1);
    if (place < 0) {
        set_output_sequence(s, 0, known && !known->count ? added : type_either(s->arena, old, added),
                            dim_plus(sequence_length(s, 0), 1));
        return;
    }
    Type *items = NEW_ARRAY(s->arena, Type, known->count + 1);
    for (size_t i = 0; i < known->count; i++)
        items[i + (i >= (size_t)place)] = known->items[i];
    items[place] = added;
    set_items(s, added.element, items, known->count + 1);
}

bool has_one_more_item(const Value *after, const Value *before) {
    const Node *node = after ? after->producer : NULL;
    return node && node->op && node->op->row.infer == infer_insert && value_at(node->inputs, 0) == before;
}

static void infer_erase(Site *s) {
    const Contents *known = known_items(s, 0);
    int64_t place = place_of(s, 1, 0);
    if (place < 0) {
        set_output_sequence(s, 0, item_type(s, 0), dim_plus(sequence_length(s, 0), -1));
        return;
    }
    Type *items = NEW_ARRAY(s->arena, Type, known->count - 1);
    for (size_t i = 0; i + 1 < known->count; i++)
        items[i] = known->items[i + (i >= (size_t)place)];
    set_items(s, input_element(s, 0), items, known->count - 1);
}

static void set_scalar(Site *s, Dim value) {
    set_output_shape(s, 0, SCALAR_SHAPE);
    set_output_dims(s, 0, (Dims){COPY_ARRAY(s->arena, Dim, &value, 1), 1});
}

static void infer_length(Site *s) {
    set_scalar(s, sequence_length(s, 0));
}

static Type piece_of(Site *s, int axis, Dim size) {
    Shape whole = input_shape(s, 0);
    return tensor_type(input_element(s, 0), whole.rank ? shape_with(s->arena, whole, axis, size) : UNKNOWN_SHAPE);
}

static void split_by_list(Site *s, int axis, Dims sizes) {
    Type *items = NEW_ARRAY(s->arena, Type, sizes.count);
    Dim total = dim_of(0);
    for (size_t i = 0; i < sizes.count; i++) {
        if (!demand(s, sizes.items[i], AT_LEAST, dim_of(0)))
            fail_input(s, 1, RULE_SHAPE_OPERAND, "give each piece a size of 0 or more",
                       "SplitToSequence cannot cut a piece of size %s", dim_text(s->arena, sizes.items[i]));
        total = dim_add(total, sizes.items[i]);
        items[i] = piece_of(s, axis, sizes.items[i]);
    }
    if (!demand(s, total, EQUAL, shape_dim(input_shape(s, 0), axis)))
        fail_input(s, 1, RULE_SHAPE_OPERAND, "make the pieces add up to the size of that axis",
                   "SplitToSequence has pieces that add up to %s, for axis %d of %s", dim_text(s->arena, total), axis,
                   input_label(s, 0));
    set_items(s, input_element(s, 0), items, sizes.count);
}

// The last piece takes what is left.
static void split_by_size(Site *s, int axis, Dim size) {
    if (!demand(s, size, AT_LEAST, dim_of(1)))
        fail_input(s, 1, RULE_SHAPE_OPERAND, "give the pieces a size of 1 or more",
                   "SplitToSequence cannot cut pieces of size %s", dim_text(s->arena, size));
    Dim whole = shape_dim(input_shape(s, 0), axis), count = dim_ceil_div(whole, size), rest = dim_mod(whole, size);
    bool even = dim_is(rest, 0) || dim_is(size, 1);
    if (even || !dim_is_constant(count) || count.value < 1 || count.value > MAX_CARRIED_ELEMENTS) {
        set_output_sequence(s, 0, piece_of(s, axis, even ? size : UNKNOWN_DIM), count);
        return;
    }
    Type *items = NEW_ARRAY(s->arena, Type, (size_t)count.value);
    for (int64_t i = 0; i < count.value; i++)
        items[i] = piece_of(s, axis, i + 1 < count.value ? size : dim_sub(whole, dim_times(size, i)));
    set_items(s, input_element(s, 0), items, (size_t)count.value);
}

static void infer_split(Site *s) {
    Shape whole = input_of_ranks(s, 0, 1, MAX_RANK), split = input_of_ranks(s, 1, 0, 1);
    int axis = whole.ranked ? checked_axis(s, attr_int(s, "axis"), whole.rank) : 0;
    Dims sizes;
    if (!has_input(s, 1) && !attr_int(s, "keepdims") && whole.ranked) {
        Shape item = shape_concat(s->arena, shape_slice(whole, 0, axis), shape_slice(whole, axis + 1, whole.rank));
        set_output_sequence(s, 0, tensor_type(input_element(s, 0), item), whole.dims[axis]);
    } else if (!has_input(s, 1) || (split.ranked && !split.rank))
        split_by_size(s, axis, has_input(s, 1) ? input_dim(s, 1) : dim_of(1));
    else if (input_dims(s, 1, &sizes))
        split_by_list(s, axis, sizes);
    else
        set_output_sequence(s, 0, piece_of(s, axis, UNKNOWN_DIM), UNKNOWN_DIM);
}

// Demands that an item match those before it on all axes but `free_axis`, and gives what is then known of them all.
static Shape matched_item(Site *s, Shape others, Shape item, int free_axis) {
    bool fits = !item.ranked || item.rank == others.rank;
    for (int axis = 0; axis < item.rank && fits; axis++)
        if (axis != free_axis && (fits = demand(s, item.dims[axis], EQUAL, others.dims[axis])))
            others = shape_with(s->arena, others, axis, better_dim(others.dims[axis], item.dims[axis]));
    if (!fits)
        fail_input(s, 0, item.rank == others.rank ? RULE_SHAPE_MISMATCH : RULE_SHAPE_RANK,
                   "give all items one shape, but for the axis on which they are joined",
                   "ConcatFromSequence cannot join items of the shapes %s and %s", shape_text(s->arena, others),
                   shape_text(s->arena, item));
    return others;
}

static void infer_concat(Site *s) {
    const Contents *known = known_items(s, 0);
    int stacks = (int)attr_in_range(s, "new_axis", 0, 1);
    if (known && !known->count)
        fail_input(s, 0, RULE_SHAPE_MISMATCH, "insert an item first", "ConcatFromSequence has nothing to join in %s",
                   input_label(s, 0));
    Shape shape = item_type(s, 0).shape;
    for (size_t i = 0; known && i < known->count && !shape.ranked; i++)
        shape = known->items[i].shape;
    set_output_element(s, 0, input_element(s, 0));
    if (!shape.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "axis"), shape.rank + stacks);
    Dim size = known ? dim_of(0) : dim_mul(sequence_length(s, 0), stacks ? dim_of(1) : shape_dim(shape, axis));
    for (size_t i = 0; known && i < known->count; i++) {
        shape = matched_item(s, shape, known->items[i].shape, stacks ? -1 : axis);
        size = dim_add(size, stacks ? dim_of(1) : shape_dim(known->items[i].shape, axis));
    }
    Shape head = shape_concat(s->arena, shape_slice(shape, 0, axis), SHAPE(s->arena, size));
    set_output_shape(s, 0, shape_concat(s->arena, head, shape_slice(shape, axis + !stacks, shape.rank)));
}

static void infer_optional(Site *s) {
    const Attribute *stated = attr(s, "type");
    if (!has_input(s, 0) && !stated)
        fail(s, RULE_ATTRIBUTE_MISSING, "give it an input, or set 'type' to what it would hold",
             "Optional has neither an input nor the attribute 'type'");
    else
        set_output_type(
            s, 0,
            container_type(s->arena, TYPE_OPTIONAL, has_input(s, 0) ? input_fact(s, 0)->type : *stated->type_value));
}

static void infer_get_element(Site *s) {
    const Fact *fact = input_fact(s, 0);
    const Node *maker = has_input(s, 0) ? s->node->inputs.items[0]->producer : NULL;
    if (maker && maker->op && maker->op->row.infer == infer_optional && !value_at(maker->inputs, 0))
        fail_input(s, 0, RULE_SHAPE_OPERAND, "give the Optional an input, or test with OptionalHasElement first",
                   "OptionalGetElement has %s, which is always empty", input_label(s, 0));
    set_output_fact(s, 0, fact->type.kind == TYPE_OPTIONAL ? (Fact){*fact->type.inner} : *fact);
}

static void infer_has_element(Site *s) {
    TypeKind kind = input_fact(s, 0)->type.kind;
    set_scalar(s, !has_input(s, 0) ? dim_of(0) : kind && kind != TYPE_OPTIONAL ? dim_of(1) : UNKNOWN_DIM);
}

static const OpDef rows[] = {
    {"ConcatFromSequence", PURE, .infer = infer_concat, .torch = "torch.cat"},
    {"Optional", PURE, .infer = infer_optional, .note = "PyTorch code holds a value or None."},
    {"OptionalGetElement", PURE, .infer = infer_get_element, .note = "PyTorch code uses the value itself.",
     .call = "x0"},
    {"OptionalHasElement", PURE, .infer = infer_has_element, .note = "PyTorch code tests 'is not None'."},
    {"SequenceAt", PURE, .infer = infer_at, .note = "PyTorch code indexes a Python list."},
    {"SequenceConstruct", PURE, .infer = infer_construct, .note = "PyTorch code writes a Python list."},
    {"SequenceEmpty", PURE, .infer = infer_empty, .note = "PyTorch code writes an empty Python list.", .call = "[]"},
    {"SequenceErase", PURE, .infer = infer_erase, .note = "PyTorch code pops from a Python list."},
    {"SequenceInsert", PURE, .infer = infer_insert, .note = "PyTorch code inserts into a Python list."},
    {"SequenceLength", PURE, .infer = infer_length, .note = "PyTorch code calls len on a Python list.",
     .call = "torch.tensor(len(x0))"},
    {"SplitToSequence", PURE, .infer = infer_split, .torch = "torch.split"},
};

const Family sequence_ops = FAMILY(ONNX_DOMAIN, rows);
