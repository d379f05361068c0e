#include "onnx/verify/feeds.h"

#include <math.h>
#include <stdlib.h>

enum { SEQUENCE_ITEMS = 3, UNSTATED_SIZE = 2, SMALL_INTEGERS = 9, BYTE_VALUES = 256, WORDS_IN_TEXT = 4 };

typedef struct {
    Arena *arena;
    const Axes *axes;
    Draw draw;
    NumberLists listed;    // Only the second run has any.
    int64_t cache, length; // The chosen sizes of those kinds, or 0.
    size_t switches;       // Made so far.
    int64_t bytes;         // Made so far.
    const char *failure;
    // Of the input in hand.
    const char *name;
    Role role;
    Hint hint;
    bool names_positions, names_lengths;
    unsigned short random[3];
} Maker;

// An input's numbers depend on its name, and not on its place among the others.
static void seed_input(Maker *maker, uint64_t seed) {
    uint64_t state = 2 * seed + maker->draw.run;
    for (const char *letter = maker->name; *letter; letter++)
        state = (state + (unsigned char)*letter) * 0x9E3779B97F4A7C15U;
    state >>= 16;
    memcpy(maker->random, &state, sizeof maker->random);
}

static double uniform(Maker *maker) {
    return 1 - erand48(maker->random);
}

static double below(Maker *maker, int64_t bound) {
    return floor(erand48(maker->random) * (double)bound);
}

static double normal(Maker *maker) {
    double radius = sqrt(-2 * log(uniform(maker)));
    return radius * cos(2 * M_PI * uniform(maker));
}

// A model of features gets numbers near its own thresholds and offsets, which a normal distribution may never reach.
static double float_for(Maker *maker) {
    if (maker->draw.flavour != VARIED)
        return uniform(maker);
    if (!maker->listed.count)
        return normal(maker);
    Reals list = maker->listed.items[(size_t)below(maker, (int64_t)maker->listed.count)];
    double listed = list.items[(size_t)below(maker, (int64_t)list.count)];
    return (isfinite(listed) ? listed : 1) * (0.8 + 0.4 * uniform(maker));
}

// "attention_mask" or "masks", and not "masked_image".
static bool is_named_mask(const char *name) {
    for (const char *word = name; (word = strcasestr(word, "mask")); word++)
        if (!starts_with(word + strlen("mask"), "ed"))
            return true;
    return false;
}

// Each row has padding, which suits a mask whichever value hides. With a cache it comes first, as when generating.
static double mask_at(const Maker *maker, const Datum *tensor, size_t column, size_t width) {
    bool pads = maker->draw.flavour == VARIED && (!maker->draw.run || tensor->element == ELEMENT_BOOL);
    return !(pads && width > 2 && column == (maker->cache ? 0 : width - 1));
}

static double integer_at(Maker *maker, const Datum *tensor, size_t column) {
    int64_t table = maker->hint.table_size, length = maker->length;
    if (maker->draw.flavour == ZEROS)
        return 0;
    if (maker->names_positions) {
        int64_t position = maker->cache + (int64_t)column;
        return (double)(table ? position % table : position);
    }
    if (maker->draw.flavour == POSITIVE)
        return table ? below(maker, table < 2 ? table : 2) : 1;
    if (length && tensor->dims.count < 2 && maker->names_lengths)
        return (double)(length - (length > 1 && column % 2));
    if (table)
        return below(maker, table);
    if (element_info(tensor->element)->bits == 8)
        return below(maker, BYTE_VALUES) - (tensor->element == ELEMENT_INT8) * (BYTE_VALUES / 2.0);
    return 1 + below(maker, SMALL_INTEGERS);
}

static double number_for(Maker *maker, const Datum *tensor, bool is_mask, size_t index) {
    size_t width = tensor->dims.count ? (size_t)tensor->dims.items[tensor->dims.count - 1] : 1;
    if (is_mask)
        return mask_at(maker, tensor, index % width, width);
    if (element_is_float(tensor->element))
        return float_for(maker);
    if (tensor->element == ELEMENT_BOOL)
        return tensor->count == 1 ? (double)((++maker->switches + maker->draw.flips) % 2) : below(maker, 2);
    return integer_at(maker, tensor, index % width);
}

static const char *word_at(Maker *maker, size_t index) {
    Strings words = maker->hint.words;
    return index < words.count ? text_copy(maker->arena, words.items[index].data ? words.items[index].data : "",
                                           words.items[index].length)
                               : text(maker->arena, "%zu", index);
}

// Single words suit categories, and several suit a tokenizer.
static Bytes random_string(Maker *maker) {
    size_t known = maker->hint.words.count;
    Buffer string = {.arena = maker->arena};
    for (int i = 0; i < (maker->draw.run && maker->draw.flavour == VARIED ? WORDS_IN_TEXT : 1); i++)
        append(&string, "%s%s", i ? " " : "",
               word_at(maker, (size_t)below(maker, known ? (int64_t)known : SMALL_INTEGERS)));
    return bytes_of(buffer_text(&string));
}

// For floats of 8 bits, and types of fewer. Only the former have codes that are no numbers.
static Datum with_random_codes(Maker *maker, Datum tensor) {
    for (size_t i = 0; i < datum_bytes(&tensor); i++)
        do
            tensor.data[i] = (char)(int)below(maker, BYTE_VALUES);
        while (!isfinite(number_at(&tensor, i)));
    return tensor;
}

static Datum make_tensor(Maker *maker, Element element, Ints dims) {
    int64_t count = element_count(dims);
    int width = element == ELEMENT_STRING ? 4 * (int)sizeof(Bytes) : (element_info(element)->bits + 7) / 8;
    if (!is_passable(element))
        maker->failure =
            text(maker->arena, "no numbers can be made for '%s', which holds %s", maker->name, element_name(element));
    else if (count < 0 || count > (MAX_MADE_INPUT_BYTES - maker->bytes) / width)
        maker->failure =
            text(maker->arena, "with '%s' of the shape %s, the inputs would pass the limit of %s", maker->name,
                 ints_text(maker->arena, dims), size_text(maker->arena, MAX_MADE_INPUT_BYTES));
    if (maker->failure)
        return (Datum){0};
    maker->bytes += count * width;
    Datum tensor = new_tensor_datum(maker->arena, element, dims);
    if (element != ELEMENT_STRING && !is_writable(element))
        return with_random_codes(maker, tensor);
    bool is_mask = is_named_mask(maker->name) && count > 1;
    for (size_t i = 0; i < tensor.count; i++)
        if (element == ELEMENT_STRING)
            tensor.strings[i] = random_string(maker);
        else
            set_number(&tensor, i, number_for(maker, &tensor, is_mask, i));
    return tensor;
}

static Datum make_map(Maker *maker, Element key, Element element) {
    int64_t count = maker->hint.words.count ? (int64_t)maker->hint.words.count : SMALL_INTEGERS;
    Datum map = new_container_datum(maker->arena, DATUM_MAP, 2);
    map.items[0] = new_tensor_datum(maker->arena, key, (Ints){&count, 1});
    for (size_t i = 0; i < map.items[0].count; i++)
        if (key == ELEMENT_STRING)
            map.items[0].strings[i] = bytes_of(word_at(maker, i));
        else
            set_number(&map.items[0], i, (double)i);
    map.items[1] = make_tensor(maker, element, (Ints){&count, 1});
    return map;
}

static Datum make_datum(Maker *maker, const Type *type, Element element) {
    type = without_optional(type);
    if (type->kind == TYPE_MAP && (type->element == ELEMENT_STRING || type->element == ELEMENT_INT64))
        return make_map(maker, type->element, element);
    const Type *tensor = type->kind == TYPE_SEQUENCE ? type->inner : type;
    if (tensor->kind != TYPE_TENSOR || (tensor == type && !tensor->shape.ranked)) {
        maker->failure = text(maker->arena, "no numbers can be made for '%s', which is %s%s", maker->name,
                              type_text(maker->arena, type), tensor->kind == TYPE_TENSOR ? " of unknown rank" : "");
        return (Datum){0};
    }
    int64_t sizes[MAX_RANK] = {UNSTATED_SIZE};
    for (int axis = 0; axis < tensor->shape.rank; axis++) {
        int64_t size = size_value(maker->axes, maker->role, tensor->shape.dims[axis]);
        sizes[axis] = size < 0 ? UNSTATED_SIZE : size;
    }
    Ints dims = {sizes, tensor->shape.ranked ? (size_t)tensor->shape.rank : 1};
    if (tensor == type)
        return make_tensor(maker, element, dims);
    Datum sequence = new_container_datum(maker->arena, DATUM_SEQUENCE, SEQUENCE_ITEMS);
    for (size_t i = 0; i < sequence.count; i++)
        sequence.items[i] = make_tensor(maker, element, dims);
    return sequence;
}

// Numbers are made in the narrower of two types, so that both models get the very same.
static Datum make_input(Maker *maker, const Verification *request, const Value *input, const Hint *hints) {
    const Analysis *before = request->models[BEFORE].analysis, *after = request->models[AFTER].analysis;
    const Value *other = input_called(after, input->name);
    const Type *type = &fact_of(before, input)->type, *other_type = &fact_of(after, other)->type;
    Element element = element_of(before, input), other_element = element_of(after, other);
    bool is_narrower = other_element && element_is_float(element) == element_is_float(other_element) &&
                       element_info(other_element)->bits < element_info(element)->bits;
    maker->name = input->name;
    maker->role = !innermost_type(type)->shape.ranked && other_type->shape.ranked ? AFTER : BEFORE;
    maker->hint = hints[input->id];
    maker->names_positions = strcasestr(input->name, "position");
    maker->names_lengths = strcasestr(input->name, "len");
    seed_input(maker, request->seed);
    return make_datum(maker, maker->role == AFTER ? other_type : type, is_narrower ? other_element : element);
}

static NamedData inputs_for(Maker *maker, const Verification *request, Role role, NamedData all) {
    const Subject *subject = &request->models[role];
    NamedData inputs = {0};
    EACH (input, subject->analysis->model->graph->inputs) {
        const char *name = (*input)->name;
        const Datum *datum = datum_named(all, name);
        Element element = element_of(subject->analysis, *input);
        Datum converted;
        if (maker->failure || !is_fed(request, *input))
            continue;
        if (!datum)
            maker->failure = text(maker->arena, "only %s needs the input '%s'", subject->label, name);
        else if (!convert_datum(maker->arena, datum, element, &converted))
            maker->failure = text(maker->arena, "no input fits both: '%s' has another type in %s", name,
                                  request->models[AFTER].label);
        else
            PUSH(maker->arena, inputs, (NamedDatum){name, converted});
    }
    return inputs;
}

Feeds make_feeds(Arena *arena, const Verification *request, const Axes *axes, Draw draw) {
    const Analysis *before = request->models[BEFORE].analysis;
    const Hint *hints = gather_hints(arena, before, axes);
    Maker maker = {arena,
                   axes,
                   draw,
                   draw.run ? listed_numbers(arena, before) : (NumberLists){0},
                   size_of_kind(axes, CACHE_AXIS),
                   size_of_kind(axes, LENGTH_AXIS)};
    NamedData all = {0};
    EACH (given, request->given)
        PUSH(arena, all, *given);
    EACH (input, before->model->graph->inputs)
        if (!maker.failure && is_made(request, *input))
            PUSH(arena, all, (NamedDatum){(*input)->name, make_input(&maker, request, *input, hints)});
    Feeds feeds = {0};
    for (Role role = 0; role < ROLE_COUNT; role++)
        feeds.models[role] = inputs_for(&maker, request, role, all);
    feeds.failure = maker.failure;
    return feeds;
}

const char *first_switch(const Verification *request) {
    const Analysis *before = request->models[BEFORE].analysis;
    EACH (input, before->model->graph->inputs) {
        const char *name = (*input)->name;
        Type type = fact_of(before, *input)->type;
        if (type.element == ELEMENT_BOOL && dim_is(shape_elements(type.shape), 1) && is_made(request, *input))
            return name;
    }
    return NULL;
}
