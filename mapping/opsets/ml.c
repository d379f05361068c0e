// LabelEncoder between the opsets of ai.onnx.ml.
#include "mapping/opsets/ml.h"

#include <math.h>

Reals attr_reals(Builder *b, Site *s, const char *name) {
    const Attribute *attribute = attr(s, name);
    Reals reals = {0};
    if (attribute && attribute->type == ATTRIBUTE_TENSOR) {
        if (!tensor_reals(b->arena, s->analysis->model->document, attribute->tensor, SIZE_MAX, &reals))
            refuse(b, "its attribute '%s' cannot be read", name);
        return reals;
    }
    Floats floats = attr_floats(s, name);
    double *values = NEW_ARRAY(b->arena, double, floats.count);
    for (size_t i = 0; i < floats.count; i++)
        values[i] = floats.items[i];
    return (Reals){values, floats.count};
}

Floats exact_floats(Builder *b, Reals reals, const char *name) {
    float *floats = NEW_ARRAY(b->arena, float, reals.count);
    for (size_t i = 0; i < reals.count; i++) {
        floats[i] = (float)reals.items[i];
        if (floats[i] != reals.items[i] && !isnan(reals.items[i]))
            refuse(b, "'%s' holds %.17g, which a list of floats cannot", name, reals.items[i]);
    }
    return (Floats){floats, reals.count};
}

Value *emit_ml(Builder *b, const char *op_type, Attributes attributes, Value *x) {
    return emit(b, (NodeSpec){op_type, VALUES(x), attributes, .domain = ML_DOMAIN}).items[0];
}

static Ints positions(Builder *b, size_t count) {
    int64_t *numbers = NEW_ARRAY(b->arena, int64_t, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int64_t)i;
    return (Ints){numbers, count};
}

// Version 1 maps between classes and their positions. A class that is listed twice has the later position.
static Value *with_keys_and_values(Builder *b, Site *s) {
    Strings classes = attr_strings(s, "classes_strings");
    drop_attr(b, "classes_strings");
    if (input_element(s, 0) == ELEMENT_INT64) {
        set_attr(b, INTS_ATTR("keys_int64s", positions(b, classes.count)));
        set_attr(b, STRINGS_ATTR("values_strings", classes));
        drop_attr(b, "default_int64");
        return NULL;
    }
    if (input_element(s, 0) != ELEMENT_STRING)
        return refuse(b, "the element type of its input is not known");
    Table seen = {0};
    int64_t *values = NEW_ARRAY(b->arena, int64_t, classes.count);
    for (size_t i = classes.count; i-- > 0;) {
        TableEntry *entry =
            table_entry(b->arena, &seen, classes.items[i].length ? classes.items[i].data : "", classes.items[i].length);
        values[i] = entry->value ? *(int64_t *)entry->value : (int64_t)i;
        entry->value = &values[i];
    }
    set_attr(b, STRINGS_ATTR("keys_strings", classes));
    set_attr(b, INTS_ATTR("values_int64s", ((Ints){values, classes.count})));
    drop_attr(b, "default_string");
    return NULL;
}

// The list attribute with a tensor's elements, under a name such as "keys_floats" for the stem "keys".
static Attribute as_list(Builder *b, Site *s, const char *stem) {
    const char *name = text(b->arena, "%s_tensor", stem);
    const Tensor *tensor = attr_tensor(s, name);
    drop_attr(b, name);
    if (tensor->element == ELEMENT_STRING)
        return STRINGS_ATTR(text(b->arena, "%s_strings", stem), tensor->strings);
    if (element_is_float(tensor->element))
        return FLOATS_ATTR(text(b->arena, "%s_floats", stem), exact_floats(b, attr_reals(b, s, name), name));
    Ints ints = {0};
    if (!tensor_ints(b->arena, s->analysis->model->document, tensor, SIZE_MAX, &ints))
        refuse(b, "its attribute '%s' cannot be read", name);
    return INTS_ATTR(text(b->arena, "%s_int64s", stem), ints);
}

static void set_default(Builder *b, Attribute list) {
    if (list.type == ATTRIBUTE_STRINGS && list.strings.count)
        set_attr(b,
                 (Attribute){"default_string", .type = ATTRIBUTE_STRING,
                             .s = {list.strings.items[0].length,
                                   text_copy(b->arena, list.strings.items[0].length ? list.strings.items[0].data : "",
                                             list.strings.items[0].length)}});
    else if (list.type == ATTRIBUTE_FLOATS && list.floats.count)
        set_attr(b, FLOAT_ATTR("default_float", list.floats.items[0]));
    else if (list.type == ATTRIBUTE_INTS && list.ints.count)
        set_attr(b, INT_ATTR("default_int64", list.ints.items[0]));
}

static Value *with_plain_lists(Builder *b, Site *s) {
    if (input_element(s, 0) == ELEMENT_DOUBLE)
        return refuse(b, "keys of double came with opset 4");
    Reals keys = element_is_float(input_element(s, 0))
                     ? attr_reals(b, s, has_attr(s, "keys_tensor") ? "keys_tensor" : "keys_floats")
                     : (Reals){0};
    EACH (key, keys)
        if (isnan(*key))
            return refuse(b, "a key that matches every NaN came with opset 4");
    if (element_is_integer(input_element(s, 0)))
        set_input(b, 0, cast_to(b, input_value(s, 0), ELEMENT_INT64));
    if (has_attr(s, "keys_tensor"))
        set_attr(b, as_list(b, s, "keys"));
    if (has_attr(s, "default_tensor"))
        set_default(b, as_list(b, s, "default"));
    if (!has_attr(s, "values_tensor"))
        return NULL;
    set_attr(b, as_list(b, s, "values"));
    return cast_to(b, emit_step(b).items[0], output_element(s, 0));
}

// Runtimes disagree on which of two equal keys counts.
static void need_distinct_keys(Builder *b, Site *s) {
    Table seen = {0};
    Strings strings = attr_strings(s, "keys_strings");
    Ints ints = attr_ints(s, "keys_int64s");
    EACH (key, strings)
        table_mark(b->arena, &seen, key->length ? key->data : "", key->length);
    EACH (key, ints)
        table_mark(b->arena, &seen, key, sizeof *key);
    if (seen.count < strings.count + ints.count)
        refuse(b, "it has a key twice");
}

static Value *map_categories(Builder *b, Value *x, Strings strings, Ints ints, Attribute otherwise) {
    return emit_ml(b, "CategoryMapper",
                   ATTRS(STRINGS_ATTR("cats_strings", strings), INTS_ATTR("cats_int64s", ints), otherwise), x);
}

// Gives the number that stands beside each element's key. CategoryMapper has strings on one side.
static Value *look_up(Builder *b, Site *s, Ints numbers, int64_t otherwise) {
    Value *x = input_value(s, 0);
    Strings keys = attr_strings(s, "keys_strings");
    if (input_element(s, 0) == ELEMENT_INT64) {
        Bytes *names = NEW_ARRAY(b->arena, Bytes, numbers.count);
        for (size_t i = 0; i < numbers.count; i++)
            names[i] = bytes_of(text(b->arena, "%zu", i));
        keys = (Strings){names, numbers.count};
        x = map_categories(b, x, keys, attr_ints(s, "keys_int64s"), STRING_ATTR("default_string", "none"));
    }
    return map_categories(b, x, keys, numbers, INT_ATTR("default_int64", otherwise));
}

static Value *as_category_mapper(Builder *b, Site *s) {
    if (input_element(s, 0) != ELEMENT_STRING && input_element(s, 0) != ELEMENT_INT64)
        return refuse(b, "keys other than strings and int64 came with opset 2");
    need_distinct_keys(b, s);
    if (output_element(s, 0) == ELEMENT_INT64)
        return look_up(b, s, attr_ints(s, "values_int64s"), attr_int(s, "default_int64"));
    if (output_element(s, 0) == ELEMENT_STRING) {
        Strings values = attr_strings(s, "values_strings");
        Attribute otherwise = {"default_string", .type = ATTRIBUTE_STRING, .s = attr(s, "default_string")->s};
        if (input_element(s, 0) == ELEMENT_INT64)
            return map_categories(b, input_value(s, 0), values, attr_ints(s, "keys_int64s"), otherwise);
        Ints places = positions(b, values.count);
        return map_categories(b, look_up(b, s, places, -1), values, places, otherwise);
    }
    Floats values = attr_floats(s, "values_floats");
    double *table = NEW_ARRAY(b->arena, double, values.count + 1);
    for (size_t i = 0; i <= values.count; i++)
        table[i] = i < values.count ? values.items[i] : attr_float(s, "default_float");
    return EMIT(b, "Gather", const_reals(b, ELEMENT_FLOAT, INT_LIST((int64_t)values.count + 1), table),
                look_up(b, s, positions(b, values.count), (int64_t)values.count));
}

static const OpDef rows[] = {
    {"LabelEncoder", .since = 2, .up = with_keys_and_values, .down = as_category_mapper},
    {"LabelEncoder", .since = 4, .down = with_plain_lists},
};

const Family ml_opsets = FAMILY(ML_DOMAIN, rows);
