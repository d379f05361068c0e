// Sequences and optionals in opsets that have none. A reader takes the tensors that went in, and the nodes that made
// the container fall away once nothing reads it.
#include "mapping/opsets/emit.h"

// A tensor, or a part of one.
typedef struct {
    Value *whole;
    bool is_part, drops_axis;
    int64_t axis, start, end;
} Item;

typedef LIST(Item) Items;

static bool list_parts(Builder *b, Site *split, Items *items) {
    Item part = {input_value(split, 0), true, !has_input(split, 1) && !attr_int(split, "keepdims"),
                 attr_int(split, "axis")};
    Ints lengths = INT_LIST(1);
    if (has_input(split, 1) && (!input_ints(split, 1, &lengths) || !input_shape(split, 1).ranked))
        return false;
    bool is_listed = input_shape(split, 1).rank > 0;
    Dim size = shape_dim(input_shape(split, 0), part.axis);
    if (!is_listed && (!dim_is_constant(size) || lengths.count != 1))
        return false;
    for (size_t i = 0; is_listed ? i < lengths.count : part.end < size.value; i++) {
        part.start = part.end;
        if (i == MAX_SEQUENCE_ITEMS || __builtin_add_overflow(part.start, lengths.items[is_listed ? i : 0], &part.end))
            return false;
        PUSH(b->arena, *items, part);
    }
    return true;
}

// The position in input `index`, counted from 0 and below `limit`. It stays as it is if the input is left out.
static bool read_position(Site *s, size_t index, size_t count, size_t limit, int64_t *position) {
    if (has_input(s, index) && !input_int(s, index, position))
        return false;
    *position += *position < 0 ? (int64_t)count : 0;
    return *position >= 0 && *position < (int64_t)limit;
}

static bool insert_item(Builder *b, Site *s, Items *items) {
    int64_t at = (int64_t)items->count;
    if (!read_position(s, 2, items->count, items->count + 1, &at))
        return false;
    PUSH(b->arena, *items, (Item){0});
    for (size_t i = items->count - 1; i > (size_t)at; i--)
        items->items[i] = items->items[i - 1];
    items->items[at] = (Item){input_value(s, 1)};
    return true;
}

static bool erase_item(Site *s, Items *items) {
    int64_t at = -1;
    if (!read_position(s, 1, items->count, items->count, &at))
        return false;
    for (size_t i = (size_t)at; i + 1 < items->count; i++)
        items->items[i] = items->items[i + 1];
    items->count--;
    return true;
}

static bool list_items(Builder *b, const Value *sequence, Items *items, int depth) {
    if (!sequence || !sequence->producer || !sequence->producer->op || depth == MAX_SEQUENCE_STEPS)
        return false;
    Site maker = site_of(b->site->analysis, sequence->producer);
    if (maker.has_open_attribute)
        return false;
    if (is_made_by(sequence, "SequenceInsert"))
        return list_items(b, input_value(&maker, 0), items, depth + 1) && insert_item(b, &maker, items);
    if (is_made_by(sequence, "SequenceErase"))
        return list_items(b, input_value(&maker, 0), items, depth + 1) && erase_item(&maker, items);
    if (is_made_by(sequence, "SplitToSequence"))
        return list_parts(b, &maker, items);
    if (!is_made_by(sequence, "SequenceConstruct") || input_count(&maker) > MAX_SEQUENCE_ITEMS)
        return is_made_by(sequence, "SequenceEmpty");
    EACH (input, maker.node->inputs)
        PUSH(b->arena, *items, (Item){*input});
    return true;
}

static Items items_of(Builder *b, Site *s) {
    Items items = {0};
    if (list_items(b, input_value(s, 0), &items, 0))
        return items;
    refuse(b, "sequences came with opset 11, and the items of %s are not known until the model runs",
           input_label(s, 0));
    return (Items){0};
}

static Value *item_value(Builder *b, Item item) {
    if (!item.is_part)
        return item.whole;
    Value *part = slice(b, item.whole, item.axis, item.start, item.end);
    return item.drops_axis ? squeeze(b, part, INT_LIST(item.axis)) : part;
}

static Value *lower_sequence_at(Builder *b, Site *s) {
    Items items = items_of(b, s);
    int64_t at = 0;
    if (!read_position(s, 1, items.count, items.count, &at) || !items.items)
        return refuse(b, "sequences came with opset 11, and its position is not known until the model runs");
    return item_value(b, items.items[at]);
}

static Value *lower_sequence_length(Builder *b, Site *s) {
    return const_int(b, (int64_t)items_of(b, s).count);
}

static Value *lower_concat_from_sequence(Builder *b, Site *s) {
    Items items = items_of(b, s);
    if (!items.count)
        return refuse(b, "its sequence is empty");
    int64_t axis = attr_int(s, "axis");
    Value **parts = NEW_ARRAY(b->arena, Value *, items.count);
    for (size_t i = 0; i < items.count; i++) {
        Value *part = item_value(b, items.items[i]);
        parts[i] = attr_int(s, "new_axis") ? unsqueeze(b, part, INT_LIST(axis)) : part;
    }
    return concat(b, axis, (Values){parts, items.count});
}

// What an optional, or a plain value in its place, holds: NULL for nothing. Fails if only a run can tell.
static bool find_content(Site *s, Value **content) {
    TypeKind kind = input_fact(s, 0)->type.kind;
    *content = has_input(s, 0) ? input_value(s, 0) : NULL;
    if (!is_made_by(*content, "Optional"))
        return !*content || kind == TYPE_TENSOR || kind == TYPE_SEQUENCE;
    *content = value_at((*content)->producer->inputs, 0);
    return true;
}

static Value *lower_has_element(Builder *b, Site *s) {
    Value *content;
    if (!find_content(s, &content))
        return refuse(b, "whether %s holds a value is not known until the model runs", input_label(s, 0));
    return const_scalar(b, ELEMENT_BOOL, content != NULL);
}

static Value *lower_get_element(Builder *b, Site *s) {
    Value *content;
    if (!find_content(s, &content) || !content)
        return refuse(b, "%s is not known to hold a value", input_label(s, 0));
    return content;
}

static Value *only_of_optionals(Builder *b, Site *s) {
    return input_fact(s, 0)->type.kind == TYPE_OPTIONAL ? NULL : s->op->row.lower(b, s);
}

static const OpDef rows[] = {
    {"ConcatFromSequence", .lower = lower_concat_from_sequence},
    {"OptionalGetElement", .lower = lower_get_element},
    {"OptionalGetElement", .since = 18, .down = only_of_optionals},
    {"OptionalHasElement", .lower = lower_has_element},
    {"OptionalHasElement", .since = 18, .down = only_of_optionals},
    {"SequenceAt", .lower = lower_sequence_at},
    {"SequenceLength", .lower = lower_sequence_length},
};

const Family sequence_opsets = FAMILY(ONNX_DOMAIN, rows);
