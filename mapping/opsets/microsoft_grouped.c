// ONNX Runtime's GroupQueryAttention and RotaryEmbedding, in standard operators.
#include "mapping/opsets/indexing.h"
#include "mapping/opsets/microsoft_heads.h"

#include <math.h>

enum { QUERY, KEY, VALUE, PAST_KEY, PAST_VALUE, LAST_KEYS, TOTAL, COSINES, SINES, POSITIONS, SCORE_BIAS, SINKS };
enum { QUERY_NORM = 14, KEY_NORM };
enum { SCORES = 3 };

// One call: a prompt, or a step of decoding. The counts are int64 scalars.
typedef struct {
    Value *heads[VALUE + 1]; // Of the new tokens.
    Value *queries, *keys;   // A layer that reads another's cache has no new keys.
    Value *cached, *total;   // The length of past_key, and of the longest sample.
    Value *is_first;         // The first prompt ignores the cache, and may be padded at its end.
    Value *ends, *starts;    // [batch, 1]: each sample's count of tokens after this call, and before it.
} Step;

static void read_heads(Builder *b, Site *s, Value **heads) {
    int64_t count = attr_int(s, "num_heads"), shared = attr_int(s, "kv_num_heads"), all;
    if (has_input(s, KEY)) {
        for (size_t i = QUERY; i <= VALUE; i++)
            heads[i] = heads_of_tokens(b, real_input(b, i), i == QUERY ? count : shared);
    } else if (__builtin_add_overflow(count, shared, &all) || __builtin_add_overflow(all, shared, &all)) {
        refuse(b, "it has more heads than 64 bits can count");
    } else {
        Values parts = split_into(b, heads_of_tokens(b, real_input(b, QUERY), all), 1, INT_LIST(count, shared, shared));
        memcpy((void *)heads, (const void *)parts.items, parts.count * sizeof *heads);
    }
    Attributes norm = ATTRS(FLOAT_ATTR("epsilon", attr_float_or(s, "qk_norm_epsilon", 1e-6F)));
    for (size_t i = QUERY; i <= KEY; i++)
        if (has_input(s, QUERY_NORM + i))
            heads[i] = EMIT_WITH(b, "RMSNormalization", norm, heads[i], real_input(b, QUERY_NORM + i));
}

static Step read_step(Builder *b, Site *s) {
    Step step = {0};
    read_heads(b, s, step.heads);
    step.queries = size_of(b, input_value(s, QUERY), 1);
    bool has_all_keys =
        !has_input(s, KEY) || dim_same(shape_dim(input_shape(s, KEY), 1), shape_dim(input_shape(s, QUERY), 1));
    step.keys = has_all_keys ? step.queries : size_of(b, input_value(s, KEY), 1);
    step.cached = has_input(s, PAST_KEY) ? size_of(b, input_value(s, PAST_KEY), 2) : const_int(b, 0);
    step.total = index_scalar(b, TOTAL);
    step.is_first = EMIT(b, "Equal", step.total, step.queries);
    step.ends = plus(b, EMIT(b, "Reshape", index_input(b, LAST_KEYS), INTS(b, -1, 1)), 1);
    step.starts = EMIT(b, "Where", step.is_first, const_int(b, 0), EMIT(b, "Sub", step.ends, step.queries));
    return step;
}

static Value *prefix_of(Builder *b, Value *x, int64_t axis, Value *count) {
    return EMIT(b, "Slice", x, INTS(b, 0), unsqueeze(b, count, INT_LIST(0)), INTS(b, axis));
}

// As [batch, length]. The runtime reads position_ids as one list, and for a first prompt only its first entry.
static Value *positions_of(Builder *b, Site *s, const Step *step) {
    Value *places = count_up_to(b, step->queries);
    if (!has_input(s, POSITIONS))
        return EMIT(b, "Add", step->starts, places);
    Value *given = input_value(s, POSITIONS), *list = EMIT(b, "Reshape", given, INTS(b, -1));
    if (!dim_same(shape_dim(input_shape(s, POSITIONS), 1), shape_dim(input_shape(s, QUERY), 1))) {
        Value *firsts = EMIT(b, "Mul", index_ramp(b, size_of(b, given, 0), 1), step->queries);
        given = gather_forward(b, list, EMIT(b, "Add", firsts, places), 0);
    }
    return EMIT(b, "Where", step->is_first, EMIT(b, "Add", index_at(b, list, 0), places), given);
}

// The angles are [batch, length, pairs]. What lies beyond those pairs in a head stays as it is.
static Value *rotated(Builder *b, Value *heads, Value *cosines, Value *sines) {
    Attribute order = INT_ATTR("interleaved", attr_int(b->site, "rotary_interleaved") == 1);
    Dim size = dim_times(shape_dim(value_shape(b, cosines), 2), 2);
    if (dim_same(size, shape_dim(value_shape(b, heads), 3)))
        return EMIT_WITH(b, "RotaryEmbedding", ATTRS(order), heads, cosines, sines);
    Value *end = times(b, sizes_of(b, cosines, 2, 3), 2), *front = EMIT(b, "Slice", heads, INTS(b, 0), end, INTS(b, 3));
    front = EMIT_WITH(b, "RotaryEmbedding", ATTRS(order), front, cosines, sines);
    return concat(b, 3, VALUES(front, EMIT(b, "Slice", heads, end, INTS(b, INT64_MAX), INTS(b, 3))));
}

static void rotate_heads(Builder *b, Site *s, Step *step) {
    Value *positions = positions_of(b, s, step), *angles[2];
    for (size_t i = 0; i < COUNT(angles); i++)
        angles[i] = as_real(b, gather_forward(b, input_value(s, COSINES + i), positions, 0));
    step->heads[QUERY] = rotated(b, step->heads[QUERY], angles[0], angles[1]);
    for (size_t i = 0; i < COUNT(angles) && step->keys != step->queries; i++)
        angles[i] = prefix_of(b, angles[i], 1, step->keys);
    step->heads[KEY] = rotated(b, step->heads[KEY], angles[0], angles[1]);
}

// Each head's cached tokens, then its new ones, then a token of zeros.
static Value *pool_of(Builder *b, const Step *step, size_t index) {
    Value *past = real_input(b, index - KEY + PAST_KEY), *fresh = step->heads[index];
    return EMIT(b, "Pad", past ? concat(b, 2, VALUES(past, fresh)) : fresh, INTS(b, 0, 0, 0, 0, 0, 0, 1, 0));
}

// Fills the `slots` of a cache from the pools of the keys and the values: each sample keeps `kept` cached tokens, and
// the new ones follow. So it is the same whether the cache grows or has room to spare.
static void fill_caches(Builder *b, const Step *step, Value *const *pools, Value *slots, Value *kept, Value **caches) {
    Value *offsets = EMIT(b, "Sub", slots, kept);
    offsets = EMIT(b, "Where", index_less(b, offsets, step->keys), offsets, step->keys);
    Value *is_cached = index_less(b, slots, kept);
    Value *sources = EMIT(b, "Where", is_cached, slots, index_add(b, offsets, step->cached));
    bool is_single = dim_is(shape_dim(value_shape(b, sources), 0), 1);
    if (is_single) {
        sources = squeeze(b, sources, INT_LIST(0));
    } else {
        // Samples differ in what they keep, so the tokens of all heads are taken as the rows of one matrix.
        int64_t count = attr_int(b->site, "kv_num_heads");
        Value *heads = count_up_to(b, EMIT(b, "Mul", size_of(b, pools[0], 0), const_int(b, count)));
        Value *firsts = EMIT(b, "Reshape", EMIT(b, "Mul", heads, size_of(b, pools[0], 2)), INTS(b, -1, count, 1));
        sources = EMIT(b, "Add", firsts, unsqueeze(b, sources, INT_LIST(1)));
    }
    for (size_t i = 0; i < 2; i++) {
        Value *rows = is_single ? pools[i] : EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", 3)), pools[i]);
        caches[i] = gather_forward(b, rows, sources, is_single ? 2 : 0);
    }
}

// How many of a sample's tokens a sliding cache holds. When it overflows, it drops all that the window has passed.
static Value *held_tokens(Builder *b, const Step *step, Value *tokens) {
    Value *window = const_int(b, attr_int(b->site, "local_window_size"));
    Value *dropped = plus(b, EMIT(b, "Sub", step->cached, window), 1);
    Value *refilled = EMIT(b, "Add", index_mod(b, EMIT(b, "Sub", tokens, window), dropped), window);
    return EMIT(b, "Where", index_less(b, step->cached, tokens), refilled, tokens);
}

// What the queries attend to.
typedef struct {
    Value *caches[2]; // The keys and the values.
    Value *slots;     // 0, 1, ... for their tokens.
    Value *starts;    // [batch, 1]: the slot of each sample's first query.
} Context;

// Also gives the present keys and values.
static Context update_caches(Builder *b, Site *s, const Step *step) {
    Value *pools[2], *present[2];
    for (size_t i = 0; i < 2; i++)
        pools[i] = pool_of(b, step, KEY + i);
    Context context = {.starts = has_input(s, PAST_KEY) ? step->starts : times(b, step->starts, 0)};
    if (attr_int(s, "sliding_window_cache")) {
        context.starts = held_tokens(b, step, step->starts);
        context.slots = count_up_to(b, EMIT(b, "Add", step->cached, step->queries));
        fill_caches(b, step, pools, context.slots, context.starts, context.caches);
        Value *held = held_tokens(b, step, EMIT(b, "Add", step->starts, step->queries));
        Value *dropped = EMIT(b, "Sub", EMIT(b, "Add", context.starts, step->queries), held);
        fill_caches(b, step, pools, EMIT(b, "Add", dropped, count_up_to(b, step->cached)), context.starts, present);
    } else {
        Value *kept = context.starts;
        if (step->keys != step->queries)
            kept = EMIT(b, "Where", EMIT(b, "Equal", step->keys, const_int(b, 0)), step->ends, kept);
        context.slots =
            count_up_to(b, has_input(s, PAST_KEY) ? EMIT(b, "Max", step->cached, step->total) : step->total);
        fill_caches(b, step, pools, context.slots, kept, context.caches);
        memcpy((void *)present, (const void *)context.caches, sizeof present);
    }
    for (size_t i = 0; i < 2; i++)
        give_result(b, KEY + i, present[i]);
    return context;
}

// As [batch, 1, queries, keys]: the keys after a query, and those that its window has passed.
static Value *hidden_keys(Builder *b, Site *s, const Step *step, const Context *context) {
    Value *places = unsqueeze(b, EMIT(b, "Add", context->starts, count_up_to(b, step->queries)), INT_LIST(1, 3));
    Value *hidden = index_less(b, places, context->slots);
    int64_t window = attr_int(s, "local_window_size");
    if (window <= 0)
        return hidden;
    return EMIT(b, "Or", hidden, index_less(b, context->slots, index_sub(b, places, const_int(b, window - 1))));
}

// A sink is one more score, whose weight goes to no value.
static Value *weights_of(Builder *b, Site *s, Value *scores) {
    Attributes over_keys = ATTRS(INT_ATTR("axis", 3));
    if (!has_input(s, SINKS) && attr_int(s, "smooth_softmax") != 1)
        return EMIT_WITH(b, "Softmax", over_keys, scores);
    Value *sinks = has_input(s, SINKS) ? unsqueeze(b, real_input(b, SINKS), INT_LIST(1, 2)) : scalar_like(b, scores, 0);
    sinks = EMIT(b, "Expand", sinks, concat(b, 0, VALUES(sizes_of(b, scores, 0, 3), INTS(b, 1))));
    return slice(b, EMIT_WITH(b, "Softmax", over_keys, concat(b, 3, VALUES(scores, sinks))), 3, 0, -1);
}

static bool has_plain_form(Builder *b, Site *s) {
    refuse_later_forms(b, KEY_NORM + 1, GROUPED_ATTRIBUTES);
    if (!attr_is(s, "k_quant_type", "NONE") || !attr_is(s, "v_quant_type", "NONE") || attr_int(s, "kv_cache_bit_width"))
        refuse(b, "its cache is quantized");
    if (attr_int(s, "local_window_size") == 0)
        refuse(b, "releases of ONNX Runtime differ in what local_window_size=0 means");
    if (attr_int(s, "sliding_window_cache") && (attr_int(s, "local_window_size") < 0 || !has_input(s, PAST_KEY) ||
                                                has_input(s, SCORE_BIAS) || has_output(s, SCORES)))
        refuse(b, "a sliding cache needs past_key and a window, and neither attention_bias nor output_qk");
    return !b->refusal && attr_int(s, "kv_num_heads") > 0;
}

static Value *lower_group_query_attention(Builder *b, Site *s) {
    enum { BEFORE_SOFTMAX = 1 };
    if (!has_plain_form(b, s))
        return NULL;
    int64_t group = attr_int(s, "num_heads") / attr_int(s, "kv_num_heads");
    Step step = read_step(b, s);
    if (attr_int(s, "do_rotary") == 1)
        rotate_heads(b, s, &step);
    Context context = update_caches(b, s, &step);
    // These two cover the tokens, and not the room that a cache has to spare.
    if (has_input(s, SCORE_BIAS) || has_output(s, SCORES)) {
        context.slots = count_up_to(b, step.total);
        for (size_t i = 0; i < 2; i++)
            context.caches[i] = prefix_of(b, context.caches[i], 2, step.total);
    }
    Value *scores = scores_of(b, step.heads[QUERY], context.caches[0], group);
    float cap = attr_float(s, "softcap");
    if (cap > 0)
        scores = times(b, EMIT(b, "Tanh", EMIT(b, "Div", scores, scalar_like(b, scores, cap))), cap);
    if (has_input(s, SCORE_BIAS))
        scores = EMIT(b, "Add", scores, real_input(b, SCORE_BIAS));
    Value *hidden = hidden_keys(b, s, &step, &context), *zero = scalar_like(b, scores, 0);
    Value *mask = EMIT(b, "Where", hidden, scalar_like(b, scores, -INFINITY), zero);
    Value *weights = weights_of(b, s, EMIT(b, "Add", scores, mask));
    give_result(b, SCORES,
                attr_int(s, "qk_output") == BEFORE_SOFTMAX ? EMIT(b, "Where", hidden, zero, scores) : weights);
    return weighted_values(b, weights, context.caches[1], group);
}

// As [batch, length]. A single position is that of the first token.
static Value *token_positions(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *given = input_value(s, 1);
    if (rank_of(b, given) == 2)
        return given;
    Value *length = size_of(b, x, -2), *row = EMIT(b, "Add", given, count_up_to(b, length));
    return EMIT(b, "Expand", row, concat(b, 0, VALUES(sizes_of(b, x, 0, 1), INTS(b, 1))));
}

static Value *angles_at(Builder *b, Site *s, size_t index, Value *positions) {
    Value *cache = input_value(s, index);
    Dim pairs = shape_dim(input_shape(s, index), 1);
    int64_t stated = attr_int(s, "rotary_embedding_dim") / 2;
    // The runtime takes rows of the rotated size, however wide the cache is.
    if (stated && dim_proves(pairs, NOT_EQUAL, dim_of(stated)))
        return refuse(b, "ONNX Runtime misreads %s, which is wider than what is rotated", input_label(s, index));
    if (stated && !dim_is(pairs, stated))
        cache = EMIT(b, "Reshape", cache, INTS(b, -1, stated));
    return as_real(b, gather_forward(b, cache, positions, 0));
}

static Value *lower_rotary_embedding(Builder *b, Site *s) {
    enum { X, COSINE_CACHE = 2, SINE_CACHE };
    refuse_later_forms(b, SINE_CACHE + 1, "interleaved is_packed_batching num_heads rotary_embedding_dim scale");
    Value *x = real_input(b, X), *positions = token_positions(b, s);
    Value *cosines = angles_at(b, s, COSINE_CACHE, positions), *sines = angles_at(b, s, SINE_CACHE, positions);
    bool has_heads = rank_of(b, x) == 4;
    Dim count = dim_of(has_heads ? 0 : attr_int(s, "num_heads"));
    if (!has_heads && !count.value)
        count = dim_div(shape_dim(input_shape(s, X), -1), dim_times(shape_dim(input_shape(s, COSINE_CACHE), 1), 2));
    bool is_counted = dim_is_constant(count);
    if (!is_counted) {
        Value *size = times(b, sizes_of(b, cosines, 2, 3), 2), *heads = EMIT(b, "Div", sizes_of(b, x, 2, 3), size);
        x = transpose(b, reshape(b, x, VALUES(INTS(b, 0, 0), heads, size)), INT_LIST(0, 2, 1, 3));
    }
    Attribute attributes[] = {INT_ATTR("interleaved", attr_int(s, "interleaved") == 1),
                              INT_ATTR("rotary_embedding_dim", attr_int(s, "rotary_embedding_dim")),
                              INT_ATTR("num_heads", count.value)};
    size_t stated = COUNT(attributes) - (has_heads || !is_counted);
    Value *y = EMIT_WITH(b, "RotaryEmbedding", ((Attributes){attributes, stated}), x, cosines, sines);
    return cast_to(b, is_counted ? y : tokens_of_heads(b, y), input_element(s, X));
}

static const OpDef rows[] = {
    {"GroupQueryAttention", .lower = lower_group_query_attention},
    {"RotaryEmbedding", .lower = lower_rotary_embedding},
};

const Family microsoft_grouped_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
