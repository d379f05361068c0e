// Making, setting and joining facts.
#include "onnx/check/facts.h"
#include "onnx/check/infer.h"

Fact stored_fact(Arena *arena, const Value *value) {
    if (value->is_sparse)
        return (Fact){.type = sparse_type_of(arena, value->sparse)};
    return (Fact){.type = tensor_type_of(arena, value->tensor), .tensor = value->is_tunable ? NULL : value->tensor};
}

static bool same_items(const void *a, const void *b, size_t bytes) {
    return a && b && memcmp(a, b, bytes) == 0;
}

static const Contents *items_either(Arena *arena, const Contents *a, const Contents *b) {
    Type *items = NEW_ARRAY(arena, Type, a->count);
    bool changed = false;
    for (size_t i = 0; i < a->count; i++) {
        items[i] = type_either(arena, a->items[i], b->items[i]);
        changed |= !type_same(&items[i], &a->items[i]);
    }
    return changed ? COPY_ARRAY(arena, Contents, (&(Contents){a->count, .items = items}), 1) : a;
}

static Dim element_at(const Contents *contents, size_t index) {
    return contents->dims ? contents->dims[index] : contents->ints ? dim_of(contents->ints[index]) : UNKNOWN_DIM;
}

// Gives `a` itself if all that it says holds of `b` too, which tells a loop that its facts are stable.
static const Contents *contents_either(Arena *arena, const Contents *a, const Contents *b) {
    if (a == b || !a || !b || a->count != b->count || a->denominator != b->denominator)
        return a == b ? a : NULL;
    if (a->items || b->items)
        return a->items && b->items ? items_either(arena, a, b) : NULL;
    if (same_items(a->ints, b->ints, a->count * sizeof(int64_t)) ||
        (!a->dims && !a->ints && same_items(a->reals, b->reals, a->count * sizeof(double))))
        return a;
    if ((!a->dims && !a->ints) || a->count > MAX_CARRIED_ELEMENTS)
        return NULL;
    Dim *dims = NEW_ARRAY(arena, Dim, a->count);
    bool changed = false;
    for (size_t i = 0; i < a->count; i++) {
        dims[i] = dim_same(element_at(a, i), element_at(b, i)) ? element_at(a, i) : UNKNOWN_DIM;
        changed |= dim_is_known(element_at(a, i)) && !dim_is_known(dims[i]);
    }
    return changed ? COPY_ARRAY(arena, Contents, (&(Contents){a->count, dims, a->denominator}), 1) : a;
}

static bool is_empty_sequence(const Fact *fact) {
    return fact->contents && fact->contents->items && !fact->contents->count;
}

Fact fact_either(Arena *arena, Fact a, Fact b) {
    // Whatever holds of the other's items holds of no items too.
    if (a.type.kind == b.type.kind && is_empty_sequence(&a) != is_empty_sequence(&b))
        a.type = b.type = is_empty_sequence(&a) ? b.type : a.type;
    Fact either = {.type = type_either(arena, a.type, b.type),
                   .absent = a.absent && b.absent,
                   .disputed = a.disputed || b.disputed};
    if (type_same(&a.type, &b.type)) {
        either.contents = contents_either(arena, a.contents, b.contents);
        either.tensor = a.tensor == b.tensor ? a.tensor : NULL;
    }
    return either;
}

static Fact *output_slot(Site *s, size_t index) {
    const Value *value = value_at(s->node->outputs, index);
    return value ? fact_slot(s->analysis, value) : NULL;
}

void set_output_fact(Site *s, size_t index, Fact fact) {
    Fact *slot = output_slot(s, index);
    if (slot)
        *slot = fact;
}

void set_output_type(Site *s, size_t index, Type type) {
    Fact *slot = output_slot(s, index);
    if (slot)
        slot->type = type;
}

void set_output_shape(Site *s, size_t index, Shape shape) {
    Fact *slot = output_slot(s, index);
    if (slot && !slot->type.inner && (shape.ranked || slot->type.kind)) {
        slot->type.kind = slot->type.kind ? slot->type.kind : TYPE_TENSOR;
        slot->type.shape = shape;
    }
}

void set_output_element(Site *s, size_t index, Element element) {
    Fact *slot = output_slot(s, index);
    if (slot)
        slot->type = tensor_type(element, slot->type.shape);
}

void set_output_contents(Site *s, size_t index, Contents contents) {
    Fact *slot = output_slot(s, index);
    if (slot && contents.count <= MAX_CARRIED_ELEMENTS)
        slot->contents = COPY_ARRAY(s->arena, Contents, &contents, 1);
}

void set_output_dims(Site *s, size_t index, Dims dims) {
    set_output_contents(s, index, (Contents){dims.count, dims.items});
}
