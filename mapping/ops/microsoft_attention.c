// ONNX Runtime's fused attention, where each query head has a head of keys and values to itself.
#include "mapping/ops/microsoft_attention.h"

#include "mapping/ops/indices.h"
#include "mapping/ops/quantize.h"

enum { QUERY, KEY, VALUE };

// The hidden size of the values, in the weights that project queries, keys and values at once.
static Dim projected_values(Site *s, Dim columns, Dim heads) {
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    if (!sizes.count)
        return divide_exactly(s, "the columns of the weights", columns, dim_of(3));
    if (sizes.count != 3 || sizes.items[0] != sizes.items[1] || sizes.items[0] < 0 || sizes.items[2] < 0) {
        fail(s, RULE_ATTRIBUTE_VALUE, "give three sizes, of which the first two are equal",
             "%s cannot have qkv_hidden_sizes=%s", s->node->op_type, ints_text(s->arena, sizes));
        return UNKNOWN_DIM;
    }
    expect_dim(s, 1, 1, dim_plus(dim_times(dim_of(sizes.items[0]), 2), sizes.items[2]), "the sum of qkv_hidden_sizes");
    divide_exactly(s, "the hidden size of the queries", dim_of(sizes.items[0]), heads);
    if (has_input(s, input_named(s, "past")) && sizes.items[1] != sizes.items[2])
        fail(s, RULE_ATTRIBUTE_VALUE, "'past' stacks keys and values, so give both one size",
             "%s cannot have qkv_hidden_sizes=%s with a cache", s->node->op_type, ints_text(s->arena, sizes));
    return dim_of(sizes.items[2]);
}

Dim expect_projection(Site *s, Dim features) {
    enum { WEIGHTS = 1, BIAS };
    Shape weights = input_of_rank(s, WEIGHTS, 2);
    expect_dim(s, WEIGHTS, 0, features, "the hidden size of the input");
    Dim columns = expect_shape(s, BIAS, SHAPE(s->arena, weights.dims[1]), "the columns of the weights").dims[0];
    Dim heads = dim_of(positive_attr(s, "num_heads")), hidden = projected_values(s, columns, heads);
    divide_exactly(s, "the hidden size", hidden, heads);
    return hidden;
}

void expect_score_bias(Site *s, size_t index, Heads query, Dim keys) {
    if (!has_input(s, index))
        return;
    input_of_rank(s, index, 4);
    expect_dim_either(s, index, 0, query.batch, dim_of(1), "the batch");
    expect_dim_either(s, index, 1, query.count, dim_of(1), "num_heads");
    expect_dim(s, index, 2, query.length, "the count of queries");
    expect_dim(s, index, 3, keys, "the count of keys, cached and new");
}

void expect_joined_bias(Site *s, size_t index, Dim query_width, Dim value_width) {
    if (has_input(s, index))
        expect_shape(s, index, SHAPE(s->arena, dim_add(dim_times(query_width, 2), value_width)),
                     "the hidden sizes of the queries, keys and values together");
}

// The length of a mask that lists each sample's count of keys, then where its queries start, then where its keys do.
// Both lists of starts have one more entry, for the end.
static Dim lengths_and_starts(Dim batch) {
    return dim_plus(dim_times(batch, 3), 2);
}

static void expect_mask_of_queries(Site *s, size_t index, Heads query, Dim keys) {
    expect_shape(s, index, SHAPE(s->arena, query.batch, query.length, keys), "the batch, the queries and all keys");
}

void expect_mask_index(Site *s, size_t index, Heads query, Dim keys) {
    Shape mask = input_of_ranks(s, index, 1, 4);
    Dim first = shape_dim(mask, 0), one = dim_of(1);
    if (mask.rank == 1) {
        if (!demand_any(s, ANY_OF({first, EQUAL, query.batch}, {first, EQUAL, dim_times(query.batch, 2)},
                                  {first, EQUAL, lengths_and_starts(query.batch)})))
            fail_input(s, index, RULE_SHAPE_MISMATCH, "give it one length for each sample",
                       "%s needs batch, 2*batch or 3*batch+2 values in %s, for a batch of %s", s->node->op_type,
                       input_label(s, index), dim_text(s->arena, query.batch));
        if (dim_same(first, query.batch))
            expect_picks_among(s, index, UNKNOWN_DIM, "keys");
    } else if (mask.rank == 2) {
        // A single column masks all keys alike, and may then be one for all samples.
        expect_dim_either(s, index, 1, keys, one, "the count of keys, cached and new");
        expect_dim_either(s, index, 0, query.batch, dim_proves(mask.dims[1], NOT_EQUAL, one) ? query.batch : one,
                          "the batch");
    } else if (mask.rank == 3) {
        expect_mask_of_queries(s, index, query, keys);
    } else if (mask.rank == 4) {
        Dim side = mask.dims[2];
        expect_shape(s, index, SHAPE(s->arena, query.batch, one, side, side), "a square for each sample");
        if (!demand(s, side, AT_LEAST, keys))
            fail_input(s, index, RULE_SHAPE_MISMATCH, "make the mask as large as the longest sequence",
                       "%s has %s keys, more than %s covers", s->node->op_type, dim_text(s->arena, keys),
                       input_label(s, index));
    }
}

// The count of tokens in a cache. A preallocated cache has it as an input.
static Dim cached_tokens(Site *s, size_t cache, bool is_buffer) {
    size_t stated = input_named(s, "past_sequence_length");
    if (!has_input(s, cache))
        return dim_of(0);
    if (!is_buffer)
        return shape_dim(input_shape(s, cache), -2);
    if (stated != SIZE_MAX)
        expect_input_for(s, stated, "past_present_share_buffer=1");
    expect_single(s, stated);
    return input_dim(s, stated);
}

// For each beam of each sample, the beam that each cached token comes from.
static void expect_beams(Site *s, Dim batch, Dim capacity) {
    size_t sources = input_named(s, "cache_indirection");
    expect_single(s, input_named(s, "beam_width"));
    if (!has_input(s, sources))
        return;
    Shape shape = input_of_rank(s, sources, 3);
    expect_dim(s, sources, 2, capacity, "the length of the cache");
    // Exporters give the samples and their beams one symbol, so nothing is required of symbols.
    if (dim_is_constant(batch) && shape_is_static(shape_slice(shape, 0, 2)) &&
        !dim_same(shape_elements(shape_slice(shape, 0, 2)), batch))
        fail_input(s, sources, RULE_SHAPE_MISMATCH, "make the samples times the beams equal the batch of the queries",
                   "%s has a batch of %s, which does not fit %s", s->node->op_type, dim_text(s->arena, batch),
                   input_label(s, sources));
}

static void infer_projected_attention(Site *s) {
    Shape x = input_of_rank(s, 0, 3);
    Dim hidden = expect_projection(s, x.dims[2]), count = dim_of(positive_attr(s, "num_heads"));
    Heads y = {x.dims[0], count, x.dims[1], dim_div(hidden, count)};
    size_t past = input_named(s, "past");
    Shape state = expect_shape(s, past, SHAPE(s->arena, dim_of(2), y.batch, count, UNKNOWN_DIM, y.size),
                               "the keys and values of the input");
    bool is_buffer = attr_int(s, "past_present_share_buffer");
    Dim keys = dim_add(cached_tokens(s, past, is_buffer), y.length);
    expect_mask_index(s, input_named(s, "mask_index"), y, keys);
    expect_score_bias(s, input_named(s, "attention_bias"), y, keys);
    expect_beams(s, y.batch, state.dims[3]);
    set_output_shape(s, 0, shape_with(s->arena, x, 2, hidden));
    set_output_shape(s, 1, is_buffer ? state : shape_with(s->arena, state, 3, keys));
}

static void expect_one_token(Site *s) {
    expect_dim(s, 0, 1, dim_of(1), "one step of decoding");
}

static void infer_self_attention_step(Site *s) {
    infer_projected_attention(s);
    expect_one_token(s);
}

static void infer_quantized_attention(Site *s) {
    enum { INPUT_SCALE = 3, WEIGHT_SCALE, INPUT_ZERO_POINT = 6, WEIGHT_ZERO_POINT };
    infer_projected_attention(s);
    Dim columns = shape_dim(input_shape(s, 1), 1);
    expect_per_tensor(s, INPUT_SCALE);
    expect_per_tensor(s, INPUT_ZERO_POINT);
    expect_one_or_each(s, WEIGHT_SCALE, columns, "columns");
    expect_one_or_each(s, WEIGHT_ZERO_POINT, columns, "columns");
}

// From [batch, length, count, parts, size].
static Heads stacked_heads(Site *s, size_t index, int64_t parts) {
    Shape wanted =
        SHAPE(s->arena, UNKNOWN_DIM, UNKNOWN_DIM, dim_of(positive_attr(s, "num_heads")), dim_of(parts), UNKNOWN_DIM);
    Shape x = expect_shape(s, index, wanted, parts == 2 ? "num_heads of keys and values" : "num_heads of all three");
    return (Heads){x.dims[0], x.dims[2], x.dims[1], x.dims[4]};
}

typedef struct {
    Heads query, key, value;
} Operands;

// Without keys, the first input holds all three: stacked, or side by side in a step of decoding.
static Operands operands_in_query(Site *s, bool is_step) {
    expect_no_input_with(s, VALUE, "no key");
    if (!is_step && input_shape(s, QUERY).rank == 3)
        expect_input_for(s, KEY, "a query of rank 3");
    if (!is_step) {
        Heads all = stacked_heads(s, QUERY, 3);
        return (Operands){all, all, all};
    }
    Heads all = packed_heads(s, QUERY, "num_heads");
    all.size = divide_exactly(s, "the packed size of a head", all.size, dim_of(3));
    return (Operands){all, all, all};
}

static Operands read_operands(Site *s, bool is_step) {
    if (!has_input(s, KEY))
        return operands_in_query(s, is_step);
    Heads query = packed_heads(s, QUERY, "num_heads");
    int rank = input_of_ranks(s, KEY, 3, 5).rank;
    if (rank == 3 || rank == 4)
        expect_input_for(s, VALUE, "a key that does not hold the values too");
    if (rank == 5 || !has_input(s, VALUE)) {
        expect_no_input_with(s, VALUE, "a key of rank 5");
        Heads both = stacked_heads(s, KEY, 2);
        return (Operands){query, both, both};
    }
    rank = rank ? rank : input_of_ranks(s, VALUE, 3, 4).rank;
    if (rank == 3)
        return (Operands){query, packed_heads(s, KEY, "num_heads"), packed_heads(s, VALUE, "num_heads")};
    Heads unknown = {UNKNOWN_DIM, query.count, UNKNOWN_DIM, UNKNOWN_DIM};
    if (!rank)
        return (Operands){query, unknown, unknown};
    expect_dim(s, KEY, 1, query.count, "num_heads");
    expect_shape(s, VALUE, input_shape(s, KEY), "the key");
    return (Operands){query, split_heads(s, KEY), split_heads(s, VALUE)};
}

static void expect_key_mask(Site *s, size_t index, Heads query, Dim new_keys, Dim keys) {
    int rank = input_of_ranks(s, index, 1, 3).rank;
    if (rank == 1)
        expect_dim_either(s, index, 0, query.batch, lengths_and_starts(query.batch), "the batch");
    if (rank == 2) {
        expect_dim(s, index, 0, query.batch, "the batch");
        expect_dim_either(s, index, 1, keys, new_keys, "the count of keys");
    }
    if (rank == 3)
        expect_mask_of_queries(s, index, query, keys);
}

static void attend_with_heads(Site *s, size_t mask, bool is_step, bool is_buffer) {
    size_t past_key = input_named(s, "past_key"), past_value = past_key + 1;
    expect_together(s, past_key, past_value);
    Operands in = read_operands(s, is_step);
    Heads y = attend(s, in.query, in.key, in.value);
    expect_joined_bias(s, input_named(s, "bias"), dim_mul(y.count, in.query.size), dim_mul(y.count, y.size));
    Heads key = after_cache(s, past_key, in.key), value = after_cache(s, past_value, in.value);
    Dim capacity = expect_dim(s, past_value, 2, shape_dim(input_shape(s, past_key), 2), "the length of past_key");
    Dim keys = dim_add(cached_tokens(s, past_key, is_buffer), in.key.length);
    if (is_buffer && has_input(s, past_key))
        key.length = value.length = capacity;
    expect_key_mask(s, mask, y, in.key.length, keys);
    expect_score_bias(s, input_named(s, "attention_bias"), y, keys);
    expect_beams(s, y.batch, capacity);
    set_output_shape(s, 0, packed_shape(s, y));
    set_output_shape(s, 1, split_shape(s, key));
    set_output_shape(s, 2, split_shape(s, value));
    set_output_shape(s, 3, SHAPE(s->arena, y.batch, y.count, y.length, keys));
}

static void infer_multi_head_attention(Site *s) {
    attend_with_heads(s, input_named(s, "key_padding_mask"), false,
                      has_input(s, input_named(s, "past_sequence_length")));
}

static void infer_multi_head_step(Site *s) {
    attend_with_heads(s, input_named(s, "mask_index"), true, attr_int(s, "past_present_share_buffer"));
    expect_one_token(s);
}

// The tokens come before the batch. What the caches hold depends on flags that are inputs.
static void infer_decoder_attention(Site *s) {
    enum { QUERY_WEIGHTS = 2, KEY_VALUE_WEIGHTS, BIAS, MASK, KEY_CACHE, VALUE_CACHE, FIRST_FLAG };
    Shape x = input_of_rank(s, QUERY, 3);
    Dim batch = x.dims[1], hidden = x.dims[2], count = dim_of(positive_attr(s, "num_heads"));
    expect_shape(s, KEY, shape_with(s->arena, x, 0, UNKNOWN_DIM), "the batch and hidden size of the query");
    expect_shape(s, QUERY_WEIGHTS, SHAPE(s->arena, hidden, hidden), "the hidden size");
    expect_shape(s, KEY_VALUE_WEIGHTS, SHAPE(s->arena, hidden, dim_times(hidden, 2)), "the hidden size");
    expect_joined_bias(s, BIAS, hidden, hidden);
    expect_shape(s, MASK, SHAPE(s->arena, batch, UNKNOWN_DIM), "the batch");
    Shape cache = SHAPE(s->arena, batch, count, UNKNOWN_DIM, divide_exactly(s, "the hidden size", hidden, count));
    expect_shape(s, VALUE_CACHE, expect_shape(s, KEY_CACHE, cache, "the batch and the heads"), "key_cache");
    for (size_t i = FIRST_FLAG; i < s->op->signature->inputs.count; i++)
        expect_single(s, i);
    set_output_shape(s, 1, cache);
    set_output_shape(s, 2, cache);
}

// The weights have two layouts, a matrix and a list, so only their sizes are judged.
static void infer_longformer_attention(Site *s) {
    enum { WEIGHTS = 1, MASK = 3, GLOBAL_WEIGHTS, GLOBAL = 6 };
    Shape x = input_of_rank(s, 0, 3);
    Dim hidden = x.dims[2], all = dim_times(dim_mul(hidden, hidden), 3);
    divide_exactly(s, "the hidden size", hidden, dim_of(positive_attr(s, "num_heads")));
    divide_exactly(s, "the sequence length", x.dims[1], dim_times(dim_of(positive_attr(s, "window")), 2));
    expect_elements(s, WEIGHTS, EQUAL, all, "three projections of the hidden size");
    expect_elements(s, GLOBAL_WEIGHTS, EQUAL, all, "three projections of the hidden size");
    expect_shape(s, MASK, shape_slice(x, 0, 2), "the tokens of the input");
    expect_shape(s, GLOBAL, shape_slice(x, 0, 2), "the tokens of the input");
}

static void infer_position_bias(Site *s) {
    enum { TABLE, QUERIES, KEYS };
    positive_attr(s, "max_distance");
    expect_single(s, QUERIES);
    expect_single(s, KEYS);
    Dim heads = input_of_rank(s, TABLE, 2).dims[1];
    set_output_shape(s, 0, SHAPE(s->arena, dim_of(1), heads, input_dim(s, QUERIES), input_dim(s, KEYS)));
}

static void infer_gated_position_bias(Site *s) {
    enum { QUERY_BIAS = 1, POSITION_BIAS, WEIGHTS, BIAS, GAINS, TOKEN_OFFSET };
    bool packed = has_input(s, TOKEN_OFFSET);
    Shape x = input_of_rank(s, QUERY, packed ? 2 : 3), tokens = packed ? input_of_rank(s, TOKEN_OFFSET, 2) : x;
    Dim count = dim_of(positive_attr(s, "num_heads")), one = dim_of(1), length = tokens.dims[1];
    Dim hidden = expect_shape(s, QUERY_BIAS, SHAPE(s->arena, shape_dim(x, -1)), "the hidden size").dims[0];
    Dim size = divide_exactly(s, "the hidden size", hidden, count);
    Dim gates = expect_shape(s, WEIGHTS, SHAPE(s->arena, size, UNKNOWN_DIM), "the head size").dims[1];
    divide_exactly(s, "the columns of the weights", gates, dim_of(2));
    expect_shape(s, BIAS, SHAPE(s->arena, gates), "the columns of the weights");
    expect_shape(s, GAINS, SHAPE(s->arena, one, count, one, one), "num_heads");
    Shape y = expect_shape(s, POSITION_BIAS, SHAPE(s->arena, one, count, length, length), "num_heads and the tokens");
    set_output_shape(s, 0, shape_with(s->arena, y, 0, tokens.dims[0]));
}

// Unlike ONNX's own, this one may have more heads of values than of queries or keys.
static void infer_loose_linear_attention(Site *s) {
    enum { PAST_STATE = 3 };
    Heads query = packed_heads(s, QUERY, "q_num_heads"), value = packed_heads(s, VALUE, "kv_num_heads");
    Shape tokens = SHAPE(s->arena, query.batch, query.length, UNKNOWN_DIM);
    Dim key_width = expect_shape(s, KEY, tokens, "the tokens of the query").dims[2];
    expect_shape(s, VALUE, tokens, "the tokens of the query");
    divide_exactly(s, "kv_num_heads", value.count,
                   divide_exactly(s, "the hidden size of the key", key_width, query.size));
    Dim most = dim_max(query.count, value.count);
    divide_exactly(s, "the larger count of heads", most, dim_min(query.count, value.count));
    expect_gates(s, (Heads){query.batch, value.count, query.length, query.size});
    Shape state = SHAPE(s->arena, query.batch, value.count, query.size, value.size);
    set_output_shape(s, 0, packed_shape(s, (Heads){query.batch, most, query.length, value.size}));
    // Later releases may keep several states.
    if (!is_of_later_release(s))
        set_output_shape(s, 1,
                         expect_shape(s, PAST_STATE, state, "the batch, and the heads of the queries and values"));
    set_output_element(s, 1, input_element(s, has_input(s, PAST_STATE) ? PAST_STATE : QUERY));
}

#define FUSED PURE, .can = NEED_CONTIGUOUS
#define TORCH_MULTIHEAD .torch = "torch.nn.MultiheadAttention"
#define POSITION_BIAS_NOTE .note = "PyTorch models look the bias up themselves, in an Embedding of distances."

static const OpDef rows[] = {
    {"Attention", FUSED, .infer = infer_projected_attention, TORCH_MULTIHEAD},
    {"DecoderAttention", FIRST_SHAPE | FUSED, .infer = infer_decoder_attention, TORCH_MULTIHEAD},
    {"DecoderMaskedMultiHeadAttention", FUSED, .infer = infer_multi_head_step, TORCH_ATTENTION},
    {"DecoderMaskedSelfAttention", FUSED, .infer = infer_self_attention_step, TORCH_MULTIHEAD},
    {"GatedRelativePositionBias", FUSED, .infer = infer_gated_position_bias, POSITION_BIAS_NOTE},
    {"LinearAttention", FUSED, .infer = infer_loose_linear_attention, LINEAR_ATTENTION_NOTE},
    {"LongformerAttention", FIRST_SHAPE | FUSED, .infer = infer_longformer_attention,
     .note = "PyTorch has no attention with both a sliding window and global tokens."},
    {"MultiHeadAttention", FUSED, .infer = infer_multi_head_attention, TORCH_ATTENTION},
    {"QAttention", FUSED, .infer = infer_quantized_attention, .torch = "torch.ao.nn.quantized.MultiheadAttention"},
    {"RelativePositionBias", FUSED, .infer = infer_position_bias, POSITION_BIAS_NOTE},
};

const Family microsoft_attention_ops = FAMILY(MICROSOFT_DOMAIN, rows);
