// Attention, its linear form and the rotation of positions, between opsets.
#include "mapping/opsets/attention.h"

#include <float.h>
#include <math.h>

enum { QUERY, KEY, VALUE, MASK, PAST_KEY, PAST_VALUE, KEY_LENGTHS };
// The values of qk_matmul_output_mode.
enum { AFTER_PRODUCT, AFTER_CAP, AFTER_MASK, AFTER_SOFTMAX };

// Runtimes sum 16-bit floats as float.
static Element working_element(Builder *b, Site *s) {
    if (!input_element(s, 0))
        refuse(b, "the type of %s is not known", input_label(s, 0));
    return input_element(s, 0) == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
}

// From [batch, length, count * size] to [batch, length, count, size].
static Value *unpack_heads(Builder *b, Value *x, int64_t count) {
    return reshape(b, x, VALUES(INTS(b, 0, 0, count), EMIT(b, "Div", sizes_of(b, x, 2, 3), INTS(b, count))));
}

static Value *pack_heads(Builder *b, Value *x) {
    return reshape(b, x, VALUES(INTS(b, 0, 0), EMIT(b, "Mul", sizes_of(b, x, 2, 3), sizes_of(b, x, 3, 4))));
}

static Value *swap_heads_and_length(Builder *b, Value *x) {
    return transpose(b, x, INT_LIST(0, 2, 1, 3));
}

Value *heads_of_tokens(Builder *b, Value *x, int64_t count) {
    return swap_heads_and_length(b, unpack_heads(b, x, count));
}

// Queries times `scale`, or else divided by the root of their last size.
static Value *scaled(Builder *b, Value *query, bool stated, double scale) {
    Dim size = shape_dim(value_shape(b, query), -1);
    if (!stated && !(dim_is_constant(size) && size.value > 0))
        return EMIT(b, "Div", query, EMIT(b, "Sqrt", cast_to(b, size_of(b, query, -1), value_element(b, query))));
    scale = stated ? scale : 1 / sqrt((double)size.value);
    return scale == 1 ? query : EMIT(b, "Mul", query, scalar_like(b, query, scale));
}

static Dim total_keys(Site *s) {
    Dim fresh = shape_dim(input_shape(s, KEY), -2);
    return has_input(s, PAST_KEY) ? dim_add(shape_dim(input_shape(s, PAST_KEY), 2), fresh) : fresh;
}

Value *count_keys(Builder *b, Site *s) {
    Value *fresh = sizes_of(b, input_value(s, KEY), -2, -1);
    return has_input(s, PAST_KEY) ? EMIT(b, "Add", sizes_of(b, input_value(s, PAST_KEY), 2, 3), fresh) : fresh;
}

static bool mask_may_be_short(Site *s) {
    return has_input(s, MASK) && !dim_same(shape_dim(input_shape(s, MASK), -1), total_keys(s));
}

Value *padded_mask(Builder *b, Site *s) {
    Value *mask = input_value(s, MASK);
    if (s->version < 24 || !mask_may_be_short(s) || !rank_of(b, mask))
        return mask;
    bool boolean = input_element(s, MASK) == ELEMENT_BOOL;
    mask = boolean ? mask : cast_to(b, mask, input_element(s, QUERY));
    int last = rank_of(b, mask) - 1;
    Value *sizes = EMIT(b, "Sub", count_keys(b, s), sizes_of(b, mask, last, last + 1));
    if (last)
        sizes = concat(b, 0, VALUES(sizes_of(b, mask, 0, last), sizes));
    return concat(b, last, VALUES(mask, EMIT(b, "Expand", scalar_like(b, mask, boolean ? 0 : -INFINITY), sizes)));
}

// A mask of one column spread over all keys at opset 23, and would now be padded.
static Value *attention_up_to_24(Builder *b, Site *s) {
    if (mask_may_be_short(s) && !dim_proves(shape_dim(input_shape(s, MASK), -1), GREATER, dim_of(1)))
        set_input(b, MASK, EMIT(b, "Expand", input_value(s, MASK), count_keys(b, s)));
    return NULL;
}

static Value *attention_down_from_24(Builder *b, Site *s) {
    if (has_input(s, KEY_LENGTHS))
        return refuse(b, "nonpad_kv_seqlen came with opset 24");
    if (mask_may_be_short(s))
        set_input(b, MASK, padded_mask(b, s));
    return NULL;
}

// An input as [batch, heads, length, size].
static Value *split_input(Builder *b, Site *s, size_t index, const char *attribute) {
    Value *x = input_value(s, index);
    return rank_of(b, x) == 3 ? heads_of_tokens(b, x, attr_int(s, attribute)) : x;
}

// Keys or values behind their cache, with a head for each head of the queries.
static Value *attended(Builder *b, Site *s, size_t index, Value *query) {
    Value *x = split_input(b, s, index, "kv_num_heads"), *past = input_value(s, index - KEY + PAST_KEY);
    x = past ? concat(b, 2, VALUES(past, x)) : x;
    if (has_output(s, index))
        give(b, index, x);
    x = cast_to(b, x, value_element(b, query));
    Dim heads = shape_dim(value_shape(b, x), 1);
    if (dim_is(heads, 1) || dim_same(heads, shape_dim(value_shape(b, query), 1)))
        return x;
    Value *wanted = size_of(b, query, 1), *group = EMIT(b, "Div", wanted, size_of(b, x, 1));
    return EMIT_WITH(b, "Gather", ATTRS(INT_ATTR("axis", 1)), x, EMIT(b, "Div", count_up_to(b, wanted), group));
}

// Narrows `allowed`, which is NULL for all, to the columns before `ends`. Both are 1 or 0 in the type of the scores.
static Value *before_ends(Builder *b, Value *allowed, Value *columns, Value *ends, Element element) {
    Value *room = cast_to(b, EMIT(b, "Sub", ends, columns), ELEMENT_FLOAT);
    Value *early = cast_to(b, EMIT(b, "Clip", room, scalar_like(b, room, 0), scalar_like(b, room, 1)), element);
    return allowed ? EMIT(b, "Mul", allowed, early) : early;
}

// Narrows `allowed` to the keys that come early enough and are not padding.
static Value *allowed_keys(Builder *b, Site *s, Value *allowed, Value *query, Value *key) {
    if (!attr_int(s, "is_causal") && !has_input(s, KEY_LENGTHS))
        return allowed;
    Element element = value_element(b, query);
    Value *columns = count_up_to(b, size_of(b, key, 2));
    if (attr_int(s, "is_causal")) {
        Value *seen = const_int(b, 1);
        if (has_input(s, PAST_KEY))
            seen = EMIT(b, "Add", seen, size_of(b, input_value(s, PAST_KEY), 2));
        Value *ends = EMIT(b, "Add", count_up_to(b, size_of(b, query, 2)), seen);
        allowed = before_ends(b, allowed, columns, unsqueeze(b, ends, INT_LIST(1)), element);
    }
    if (has_input(s, KEY_LENGTHS))
        allowed =
            before_ends(b, allowed, columns, unsqueeze(b, input_value(s, KEY_LENGTHS), INT_LIST(1, 2, 3)), element);
    return allowed;
}

static bool shows(Site *s, int stage) {
    return has_output(s, 3) && attr_int(s, "qk_matmul_output_mode") == stage;
}

static Value *show(Builder *b, Site *s, int stage, Value *scores) {
    if (shows(s, stage))
        give(b, 3, cast_to(b, scores, input_element(s, QUERY)));
    return scores;
}

static Value *masked_scores(Builder *b, Site *s, Value *scores, Value *query, Value *key) {
    Element element = value_element(b, query);
    Value *mask = padded_mask(b, s);
    bool boolean = input_element(s, MASK) == ELEMENT_BOOL;
    if (mask && !input_element(s, MASK))
        return refuse(b, "the type of %s is not known", input_label(s, MASK));
    if (mask && !boolean)
        scores = EMIT(b, "Add", scores, cast_to(b, mask, element));
    Value *allowed = allowed_keys(b, s, boolean ? cast_to(b, mask, element) : NULL, query, key);
    if (!allowed)
        return show(b, s, AFTER_MASK, scores);
    if (shows(s, AFTER_MASK))
        show(b, s, AFTER_MASK, EMIT(b, "Add", scores, EMIT(b, "Log", allowed)));
    // Minus infinity would give NaN for a query whose keys are all masked. With the lowest finite number it gets the
    // mean of the values, as in ONNX Runtime.
    Value *lowest = const_scalar(b, element, element == ELEMENT_DOUBLE ? -DBL_MAX : -FLT_MAX);
    Value *barred = EMIT(b, "Sub", const_scalar(b, element, 1), allowed);
    return EMIT(b, "Add", scores, EMIT(b, "Mul", barred, lowest));
}

static Value *lower_attention(Builder *b, Site *s) {
    Element element = working_element(b, s);
    Value *query = cast_to(b, split_input(b, s, QUERY, "q_num_heads"), element);
    Value *key = attended(b, s, KEY, query), *value = attended(b, s, VALUE, query);
    Value *scores = EMIT(b, "MatMul", scaled(b, query, has_attr(s, "scale"), attr_float(s, "scale")),
                         transpose(b, key, INT_LIST(0, 1, 3, 2)));
    show(b, s, AFTER_PRODUCT, scores);
    if (attr_float(s, "softcap") > 0) {
        Value *cap = const_scalar(b, element, attr_float(s, "softcap"));
        scores = EMIT(b, "Mul", EMIT(b, "Tanh", EMIT(b, "Div", scores, cap)), cap);
    }
    scores = masked_scores(b, s, show(b, s, AFTER_CAP, scores), query, key);
    // The scores are at least float already, so only double needs a cast.
    if (attr_int(s, "softmax_precision") == ELEMENT_DOUBLE)
        scores = cast_to(b, scores, ELEMENT_DOUBLE);
    Value *weights = show(b, s, AFTER_SOFTMAX, EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", 3)), scores));
    Value *y = cast_to(b, EMIT(b, "MatMul", cast_to(b, weights, element), value), input_element(s, QUERY));
    return input_shape(s, QUERY).rank == 3 ? pack_heads(b, swap_heads_and_length(b, y)) : y;
}

static Value *part_of(Builder *b, Value *x, int64_t axis, Value *start, Value *end) {
    return EMIT(b, "Slice", x, start, end, INTS(b, axis));
}

// The cosines or sines of each token, lined up with its pairs.
static Value *angles_of_tokens(Builder *b, Site *s, size_t index) {
    Value *table = input_value(s, index);
    table = has_input(s, 3) ? EMIT(b, "Gather", table, input_value(s, 3)) : table;
    int64_t heads = input_shape(s, 0).rank == 3 ? 2 : 1;
    return unsqueeze(b, table, attr_int(s, "interleaved") ? INT_LIST(heads, 4) : INT_LIST(heads));
}

// Turns the pairs that the two halves of an axis make.
static Value *rotate(Builder *b, Site *s, Value *x, int64_t axis, Value *half) {
    Value *cosine = angles_of_tokens(b, s, 1), *sine = angles_of_tokens(b, s, 2);
    Value *first = part_of(b, x, axis, INTS(b, 0), half),
          *second = part_of(b, x, axis, half, EMIT(b, "Add", half, half));
    Value *real = EMIT(b, "Mul", first, cosine), *imaginary = EMIT(b, "Mul", second, cosine);
    real = EMIT(b, "Sub", real, EMIT(b, "Mul", second, sine));
    imaginary = EMIT(b, "Add", imaginary, EMIT(b, "Mul", first, sine));
    return concat(b, axis, VALUES(real, imaginary));
}

static Value *lower_rotary_embedding(Builder *b, Site *s) {
    bool packed = rank_of(b, input_value(s, 0)) == 3;
    Value *x = packed ? unpack_heads(b, input_value(s, 0), attr_int(s, "num_heads")) : input_value(s, 0), *y;
    int64_t stated = attr_int(s, "rotary_embedding_dim");
    bool partial = stated && !dim_is(shape_dim(value_shape(b, x), 3), stated);
    Value *size = stated ? INTS(b, stated) : sizes_of(b, x, 3, 4), *half = EMIT(b, "Div", size, INTS(b, 2));
    if (attr_int(s, "interleaved")) {
        Value *pairs = reshape(b, partial ? slice(b, x, 3, 0, stated) : x, VALUES(INTS(b, 0, 0, 0), half, INTS(b, 2)));
        y = reshape(b, rotate(b, s, pairs, 4, INTS(b, 1)), VALUES(INTS(b, 0, 0, 0), size));
    } else {
        y = rotate(b, s, x, 3, half);
    }
    if (partial)
        y = concat(b, 3, VALUES(y, slice(b, x, 3, stated, INT64_MAX)));
    return packed ? pack_heads(b, y) : y;
}

enum { PAST_STATE = 3, DECAY, BETA };

// An input of a linear attention as [length, batch, count, size].
static Value *steps_of(Builder *b, Site *s, size_t index, int64_t count) {
    Value *x = cast_to(b, input_value(s, index), working_element(b, s));
    return transpose(b, unpack_heads(b, x, count), INT_LIST(1, 0, 2, 3));
}

// `inputs` are the state [batch, heads, key size, value size] and then, for all steps, the queries, keys, values, and
// any decays and rates. Each step of those is a matrix for each head.
static Graph *linear_step(Builder *b, Values inputs, bool gated, bool delta) {
    Type types[BETA + 1];
    for (size_t i = 0; i < inputs.count; i++) {
        Shape shape = value_shape(b, inputs.items[i]);
        shape = shape.rank == 5 ? shape_slice(shape, 1, 5) : shape.rank == 4 ? shape : shape_of_rank(b->arena, 4);
        types[i] = tensor_type(value_element(b, inputs.items[i]), shape);
    }
    Values step = open_region(b, types, inputs.count);
    if (b->refusal)
        return NULL;
    Value *state = step.items[0], *query = step.items[1], *key = step.items[2], *value = step.items[3];
    if (gated)
        state = EMIT(b, "Mul", state, step.items[4]);
    if (delta)
        value = EMIT(b, "Mul", EMIT(b, "Sub", value, EMIT(b, "MatMul", key, state)), step.items[step.count - 1]);
    state = EMIT(b, "Add", state, EMIT(b, "Mul", transpose(b, key, INT_LIST(0, 1, 3, 2)), value));
    return close_region(b, VALUES(state, EMIT(b, "MatMul", query, state)));
}

static Value *first_state(Builder *b, Site *s, Value *key, Value *value) {
    if (has_input(s, PAST_STATE))
        return cast_to(b, input_value(s, PAST_STATE), value_element(b, key));
    Value *sizes = concat(b, 0, VALUES(sizes_of(b, key, 1, 4), sizes_of(b, value, 3, 4)));
    return EMIT(b, "Expand", scalar_like(b, key, 0), sizes);
}

static Value *lower_linear_attention(Builder *b, Site *s) {
    bool gated = strstr(attr_string(s, "update_rule"), "gated"), delta = strstr(attr_string(s, "update_rule"), "delta");
    int64_t heads = attr_int(s, "kv_num_heads"), query_heads = attr_int(s, "q_num_heads");
    if (heads < 1)
        return refuse(b, "it has no heads");
    float scale = attr_float(s, "scale");
    Value *query = scaled(b, steps_of(b, s, QUERY, query_heads), scale != 0, scale);
    Value *key = steps_of(b, s, KEY, heads), *value = steps_of(b, s, VALUE, heads), *inputs[BETA + 1];
    size_t count = 0;
    inputs[count++] = first_state(b, s, key, value);
    inputs[count++] = reshape(b, query, VALUES(INTS(b, 0, 0, heads, query_heads / heads), sizes_of(b, query, 3, 4)));
    inputs[count++] = unsqueeze(b, key, INT_LIST(3));
    inputs[count++] = unsqueeze(b, value, INT_LIST(3));
    if (gated)
        inputs[count++] = unsqueeze(b, EMIT(b, "Exp", steps_of(b, s, DECAY, heads)), INT_LIST(4));
    if (delta) {
        Value *rates = transpose(b, cast_to(b, input_value(s, BETA), value_element(b, key)), INT_LIST(1, 0, 2));
        inputs[count++] = unsqueeze(b, rates, INT_LIST(3, 4));
    }
    Graph *body = linear_step(b, (Values){inputs, count}, gated, delta);
    Attributes attributes = ATTRS(GRAPH_ATTR("body", body), INT_ATTR("num_scan_inputs", (int64_t)count - 1));
    Values results = emit(b, (NodeSpec){"Scan", {inputs, count}, attributes, 2});
    if (has_output(s, 1))
        give(b, 1, cast_to(b, results.items[0], output_element(s, 1)));
    Value *y = transpose(b, results.items[1], INT_LIST(1, 0, 2, 3, 4));
    y = reshape(b, y, VALUES(INTS(b, 0, 0), EMIT(b, "Mul", sizes_of(b, value, 3, 4), INTS(b, query_heads))));
    return cast_to(b, y, input_element(s, QUERY));
}

static const OpDef rows[] = {
    {"Attention", .lower = lower_attention},
    {"Attention", .since = 24, .up = attention_up_to_24, .down = attention_down_from_24},
    {"LinearAttention", .lower = lower_linear_attention},
    {"RotaryEmbedding", .lower = lower_rotary_embedding},
};

const Family attention_opsets = FAMILY(ONNX_DOMAIN, rows);
