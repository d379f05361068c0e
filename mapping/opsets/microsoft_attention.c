// ONNX Runtime's attention with a head of keys and values for each query head, in standard operators.
#include "mapping/opsets/indexing.h"
#include "mapping/opsets/microsoft_quantized.h"

#include <float.h>

enum { QUERY, KEY, VALUE };

// All are heads. The keys and values are the new ones.
typedef struct {
    Value *query, *key, *value, *past_key, *past_value;
    Value *mask;
    bool mask_may_have_starts, ignores_one_column;
} Operands;

static Value *samples_as_heads(Builder *b, Value *list) {
    return unsqueeze(b, cast_to(b, list, ELEMENT_INT64), INT_LIST(1, 2, 3));
}

// The list starts with the end of each sample's keys. Only if it is twice as long as the batch, their starts follow.
static Value *kept_by_lengths(Builder *b, const Operands *in, Value *key) {
    Dim listed = shape_dim(value_shape(b, in->mask), 0), batch = shape_dim(value_shape(b, in->query), 0);
    Value *columns = count_up_to(b, size_of(b, key, 2));
    if (dim_same(listed, batch))
        return index_less(b, columns, samples_as_heads(b, in->mask));
    Value *list = cast_to(b, in->mask, ELEMENT_INT64), *count = sizes_of(b, in->query, 0, 1);
    Value *kept = index_less(b, columns, samples_as_heads(b, EMIT(b, "Slice", list, INTS(b, 0), count)));
    if (!in->mask_may_have_starts || dim_proves(listed, NOT_EQUAL, dim_times(batch, 2)))
        return kept;
    Value *twice = times(b, count, 2);
    if (!dim_same(listed, dim_times(batch, 2))) {
        Value *has_starts = cast_to(b, EMIT(b, "Equal", EMIT(b, "Shape", list), twice), ELEMENT_INT64);
        list = EMIT(b, "Mul", concat(b, 0, VALUES(list, list)), has_starts);
    }
    Value *early = index_less(b, columns, samples_as_heads(b, EMIT(b, "Slice", list, count, twice)));
    return EMIT(b, "And", kept, EMIT(b, "Not", early));
}

// What the padding mask adds to the scores, or NULL.
static Value *padding_bias(Builder *b, const Operands *in, Value *key) {
    if (!in->mask)
        return NULL;
    int rank = rank_of(b, in->mask);
    if (rank == 4)
        return refuse(b, "ONNX Runtime takes a mask of rank 4 only on a GPU");
    Value *kept = rank == 1 ? kept_by_lengths(b, in, key)
                            : unsqueeze(b, EMIT(b, "Greater", in->mask, scalar_like(b, in->mask, 0)),
                                        rank == 2 ? INT_LIST(1, 2) : INT_LIST(1));
    // With as many columns as keys, one column changes nothing anyway.
    Dim columns = shape_dim(value_shape(b, in->mask), 1);
    if (rank == 2 && in->ignores_one_column && !dim_proves(columns, NOT_EQUAL, dim_of(1)) &&
        !dim_same(columns, shape_dim(value_shape(b, key), 2)))
        kept = EMIT(b, "Or", kept, index_less(b, size_of(b, in->mask, 1), const_int(b, 2)));
    float filter = attr_float_or(b->site, "mask_filter_value", -10000);
    return EMIT(b, "Where", kept, scalar_like(b, key, 0), scalar_like(b, key, filter));
}

// A query sees the cache, and the new keys up to its own place. The last one sees all, however many there are.
static Value *causal_bias(Builder *b, const Operands *in, Value *key, Value *padding) {
    Dim queries = shape_dim(value_shape(b, in->query), 2);
    if (!attr_int(b->site, "unidirectional") || dim_is(queries, 1))
        return padding;
    Value *length = size_of(b, in->query, 2), *rows = index_ramp(b, length, 1), *keys = size_of(b, key, 2);
    Value *last_seen = in->past_key ? EMIT(b, "Add", rows, size_of(b, in->past_key, 2)) : rows;
    if (!dim_same(queries, shape_dim(value_shape(b, in->key), 2)))
        last_seen = EMIT(b, "Where", index_less(b, rows, plus(b, length, -1)), last_seen, keys);
    return EMIT(b, "Where", index_less(b, last_seen, count_up_to(b, keys)), scalar_like(b, key, -FLT_MAX),
                padding ? padding : scalar_like(b, key, 0));
}

static Value *behind(Builder *b, Value *past, Value *fresh) {
    return past ? concat(b, 2, VALUES(past, fresh)) : fresh;
}

// `key` and `value` are those of `in` behind their caches.
static Value *attend_all(Builder *b, Site *s, const Operands *in, Value *key, Value *value) {
    enum { SCORES = 3 };
    if (attr_int(s, "past_present_share_buffer") || has_input(s, input_named(s, "past_sequence_length")))
        return refuse(b, "it writes into a cache that its caller must share between past and present");
    Value *mask = causal_bias(b, in, key, padding_bias(b, in, key));
    Value *bias = real_input(b, input_named(s, "attention_bias"));
    bias = bias && mask ? EMIT(b, "Add", bias, mask) : bias ? bias : mask;
    Value *scores = scores_of(b, in->query, key, 1);
    scores = bias ? EMIT(b, "Add", scores, bias) : scores;
    give_result(b, SCORES, scores);
    return weighted_values(b, EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", 3)), scores), value, 1);
}

static Value *part_at(Builder *b, Value *x, int64_t axis, int64_t index) {
    return gather_forward(b, x, const_int(b, index), axis);
}

static Operands projected_heads(Builder *b, Site *s, Value *projected) {
    int64_t count = attr_int(s, "num_heads");
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    Values parts = sizes.count == 3 ? split_into(b, projected, 2, sizes)
                                    : emit(b, (NodeSpec){"Split", VALUES(projected),
                                                         ATTRS(INT_ATTR("axis", 2), INT_ATTR("num_outputs", 3)), 3});
    Operands in = {heads_of_tokens(b, parts.items[QUERY], count)};
    in.key = heads_of_tokens(b, parts.items[KEY], count);
    in.value = heads_of_tokens(b, parts.items[VALUE], count);
    return in;
}

Value *attend_projected(Builder *b, Site *s, Value *projected) {
    if (attr_int(s, "do_rotary"))
        return refuse(b, "ONNX Runtime computes its do_rotary=1 only on a GPU");
    Operands in = projected_heads(b, s, projected);
    Value *past = real_input(b, input_named(s, "past"));
    if (past) {
        in.past_key = part_at(b, past, 0, 0);
        in.past_value = part_at(b, past, 0, 1);
    }
    size_t mask = input_named(s, "mask_index");
    // The runtime ignores a mask of one column.
    if (input_shape(s, mask).rank != 2 || !dim_is(input_shape(s, mask).dims[1], 1))
        in.mask = input_value(s, mask);
    in.mask_may_have_starts = in.ignores_one_column = true;
    Value *key = behind(b, in.past_key, in.key), *value = behind(b, in.past_value, in.value);
    if (needs_output(b, 1)) {
        Value *first = unsqueeze(b, key, INT_LIST(0));
        give_result(b, 1, concat(b, 0, VALUES(first, unsqueeze(b, value, INT_LIST(0)))));
    }
    return attend_all(b, s, &in, key, value);
}

static Value *lower_projected_attention(Builder *b, Site *s) {
    enum { INPUT, WEIGHTS, BIAS, INPUT_COUNT = 7 };
    refuse_later_forms(b, INPUT_COUNT, PROJECTED_ATTRIBUTES);
    Value *x = real_input(b, INPUT), *projected = EMIT(b, "MatMul", x, real_input(b, WEIGHTS));
    return attend_projected(b, s, has_input(s, BIAS) ? EMIT(b, "Add", projected, real_input(b, BIAS)) : projected);
}

static Value *lower_quantized_attention(Builder *b, Site *s) {
    enum { X, W, X_SCALE = 3, W_SCALE, X_ZERO_POINT = 6, W_ZERO_POINT, INPUT_COUNT = 9 };
    refuse_later_forms(b, INPUT_COUNT,
                       "do_rotary mask_filter_value num_heads past_present_share_buffer scale unidirectional");
    Values operands =
        VALUES(input_value(s, X), input_value(s, W), input_value(s, X_ZERO_POINT), input_value(s, W_ZERO_POINT));
    return attend_projected(b, s, scaled_product(b, s, operands, input_value(s, X_SCALE), input_value(s, W_SCALE)));
}

// One third of the bias. Those of the queries and the keys are as long as `width`.
static Value *bias_part(Builder *b, size_t part, Value *width) {
    Value *end = part == VALUE ? INTS(b, INT64_MAX) : times(b, width, (double)part + 1);
    Value *start = part == QUERY ? INTS(b, 0) : times(b, width, (double)part);
    return EMIT(b, "Slice", real_input(b, input_named(b->site, "bias")), start, end);
}

// The queries, keys or values as [batch, length, hidden size], or as heads if the node has them so.
static Value *unstacked(Builder *b, Site *s, size_t part) {
    size_t holder = has_input(s, part) ? part : has_input(s, KEY) ? KEY : QUERY;
    Value *x = real_input(b, holder);
    if (rank_of(b, x) != 5)
        return x;
    Value *width = EMIT(b, "Mul", sizes_of(b, x, 2, 3), sizes_of(b, x, 4, 5));
    return reshape(b, part_at(b, x, 3, (int64_t)(part - holder)), VALUES(INTS(b, 0, 0), width));
}

static Value *lower_multi_head_attention(Builder *b, Site *s) {
    enum { BIAS = 3, MASK, PAST_KEY = 6, PAST_VALUE, INPUT_COUNT = 10 };
    refuse_later_forms(b, INPUT_COUNT, MULTI_HEAD_ATTRIBUTES);
    if (has_input(s, PAST_KEY) && !(has_output(s, KEY) && has_output(s, VALUE)))
        return refuse(b, "ONNX Runtime reads past_key and past_value only if it also gives both present ones");
    Value *heads[VALUE + 1], *width = NULL;
    for (size_t part = QUERY; part <= VALUE; part++) {
        Value *x = unstacked(b, s, part);
        // Keys and values that come as heads have their bias already.
        bool is_split = value_shape(b, x).rank == 4;
        if (has_input(s, BIAS) && !is_split) {
            width = part == QUERY ? sizes_of(b, x, 2, 3) : width;
            x = EMIT(b, "Add", x, bias_part(b, part, width));
        }
        heads[part] = is_split ? x : heads_of_tokens(b, x, attr_int(s, "num_heads"));
    }
    Operands in = {heads[QUERY], heads[KEY], heads[VALUE], real_input(b, PAST_KEY), .mask = input_value(s, MASK)};
    in.past_value = real_input(b, PAST_VALUE);
    Value *key = behind(b, in.past_key, in.key), *value = behind(b, in.past_value, in.value);
    give_result(b, KEY, key);
    give_result(b, VALUE, value);
    return attend_all(b, s, &in, key, value);
}

// Repeats each of the `count` heads in [batch, length, count * size], until there are `wanted`.
static Value *with_more_heads(Builder *b, Value *x, int64_t count, int64_t size, int64_t wanted) {
    if (count >= wanted)
        return x;
    Value *heads = EMIT(b, "Reshape", x, INTS(b, 0, 0, count, size));
    Value *sources = EMIT(b, "Div", count_up_to(b, const_int(b, wanted)), const_int(b, wanted / count));
    Value *width = EMIT(b, "Mul", INTS(b, wanted), INTS(b, size));
    return reshape(b, gather_forward(b, heads, sources, 2), VALUES(INTS(b, 0, 0), width));
}

// ONNX's own operator needs a head of keys, and at least one of queries, for each head of values.
static Value *lower_loose_linear_attention(Builder *b, Site *s) {
    enum { INPUT_COUNT = 6 };
    refuse_later_forms(b, INPUT_COUNT, "chunk_size kv_num_heads q_num_heads scale update_rule");
    int64_t queries = attr_int(s, "q_num_heads"), values = attr_int(s, "kv_num_heads");
    Dim size = dim_div(shape_dim(input_shape(s, QUERY), 2), dim_of(queries));
    Dim keys = dim_div(shape_dim(input_shape(s, KEY), 2), size);
    if (!dim_is_constant(size) || !dim_is_constant(keys) || keys.value < 1)
        return refuse(b, "the count of its key heads is not known");
    Value **inputs = COPY_ARRAY(b->arena, Value *, s->node->inputs.items, input_count(s));
    inputs[QUERY] = with_more_heads(b, inputs[QUERY], queries, size.value, values);
    inputs[KEY] = with_more_heads(b, inputs[KEY], keys.value, size.value, values);
    Attributes attributes =
        ATTRS(INT_ATTR("q_num_heads", queries > values ? queries : values), INT_ATTR("kv_num_heads", values),
              FLOAT_ATTR("scale", attr_float(s, "scale")), STRING_ATTR("update_rule", attr_string(s, "update_rule")));
    Values outputs = emit(b, (NodeSpec){"LinearAttention", {inputs, input_count(s)}, attributes, 2});
    give_result(b, 1, outputs.items[1]);
    return outputs.items[0];
}

static const OpDef rows[] = {
    {"Attention", .lower = lower_projected_attention},
    {"LinearAttention", .lower = lower_loose_linear_attention},
    {"MultiHeadAttention", .lower = lower_multi_head_attention},
    {"QAttention", .lower = lower_quantized_attention},
};

const Family microsoft_attention_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
