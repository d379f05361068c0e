// ONNX Runtime's attention for language models, where query heads share their keys and values; and its rotations.
#include "mapping/ops/indices.h"
#include "mapping/ops/microsoft_attention.h"

#include <inttypes.h>

enum { QUERY, KEY, VALUE, PAST_KEY, PAST_VALUE };

// The size of a head. Inputs 0 to 2 have `rank` axes, the last for all heads; without keys, the first holds all three.
static Dim grouped_head_size(Site *s, int rank) {
    expect_together(s, KEY, VALUE);
    Dim shared = dim_of(positive_attr(s, "kv_num_heads")), count = dim_of(positive_attr(s, "num_heads"));
    divide_exactly(s, "the count of query heads", count, shared);
    Shape x = input_of_rank(s, QUERY, rank);
    if (!has_input(s, KEY))
        return divide_exactly(s, "the packed hidden size", shape_dim(x, -1), dim_add(count, dim_times(shared, 2)));
    Dim size = divide_exactly(s, "the hidden size", shape_dim(x, -1), count);
    // Layers that read another layer's cache have keys of no tokens.
    Shape wanted = shape_with(s->arena, shape_with(s->arena, x, -1, dim_mul(shared, size)), rank - 2, UNKNOWN_DIM);
    Shape key = expect_shape(s, KEY, wanted, "the query and kv_num_heads");
    expect_dim_either(s, KEY, rank - 2, x.dims[rank - 2], dim_of(0), "the tokens of the query");
    expect_shape(s, VALUE, key, "the key");
    return better_dim(size, dim_div(shape_dim(key, -1), shared));
}

static Heads grouped_heads(Site *s) {
    Dim size = grouped_head_size(s, 3);
    Shape x = input_shape(s, QUERY);
    return (Heads){shape_dim(x, 0), dim_of(positive_attr(s, "num_heads")), shape_dim(x, 1), size};
}

static void expect_positions_up_to(Site *s, size_t cache, Dim count) {
    if (!demand(s, count, AT_MOST, shape_dim(input_shape(s, cache), 0)))
        fail_input(s, cache, RULE_SHAPE_INDEX, "make the caches longer, or the sequence shorter",
                   "%s needs %s positions, more than %s has", s->node->op_type, dim_text(s->arena, count),
                   input_label(s, cache));
}

// The caches have a row for each position, and a column for each pair that is rotated.
static void expect_rotation(Site *s, Dim head_size, Dim tokens) {
    size_t cosines = input_named(s, "cos_cache"), sines = cosines + 1;
    if (attr_int(s, "do_rotary") == 1)
        expect_input_for(s, cosines, "do_rotary=1");
    expect_together(s, cosines, sines);
    if (!has_input(s, cosines))
        return;
    Dim pairs =
        expect_shape(s, sines, shape_with(s->arena, input_of_rank(s, cosines, 2), 0, UNKNOWN_DIM), "cos_cache").dims[1];
    if (!demand(s, dim_times(pairs, 2), AT_MOST, head_size))
        fail_input(s, cosines, RULE_SHAPE_MISMATCH, "give the caches one column for each pair of a head, or fewer",
                   "%s has heads of size %s, too small for %s", s->node->op_type, dim_text(s->arena, head_size),
                   input_label(s, cosines));
    expect_positions_up_to(s, cosines, tokens);
    expect_positions_up_to(s, sines, tokens);
}

// Of the longest sample, cached and new.
static Dim total_tokens(Site *s) {
    size_t index = input_named(s, "total_sequence_length");
    expect_single(s, index);
    Dim total = input_dim(s, index);
    if (dim_proves(total, LESS, dim_of(1)))
        fail_input(s, index, RULE_SHAPE_OPERAND, "count the cached tokens and the new ones", "%s cannot have %s in %s",
                   s->node->op_type, dim_text(s->arena, total), input_label(s, index));
    return total;
}

static Shape expect_caches(Site *s, Dim batch, Dim size) {
    expect_together(s, PAST_KEY, PAST_VALUE);
    Shape wanted = SHAPE(s->arena, batch, dim_of(positive_attr(s, "kv_num_heads")), UNKNOWN_DIM, size);
    Shape past = expect_shape(s, PAST_KEY, wanted, "the batch, kv_num_heads and the head size");
    return expect_shape(s, PAST_VALUE, past, "past_key");
}

// Tells whether that cache is quantized.
static bool expect_cache_scale(Site *s, const char *attribute, size_t index, Dim head_size) {
    enum { NONE, PER_TENSOR, PER_CHANNEL };
    int kind = attr_choice(s, attribute, "NONE PER_TENSOR PER_CHANNEL");
    if (kind != NONE)
        expect_input_for(s, index, text(s->arena, "%s=%s", attribute, attr_string(s, attribute)));
    if (kind == PER_TENSOR)
        expect_single(s, index);
    if (kind == PER_CHANNEL)
        expect_elements(s, index, EQUAL, dim_times(head_size, attr_int(s, "kv_num_heads")),
                        "the channels of all heads");
    return kind != NONE;
}

static void expect_given_positions(Site *s, size_t index, Heads query, Dim total) {
    if (!has_input(s, index))
        return;
    Shape positions = expect_shape(s, index, SHAPE(s->arena, query.batch, UNKNOWN_DIM), "the batch");
    if (!demand(s, positions.dims[1], AT_LEAST, query.length))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "give each token a position", "%s has %s tokens, more than %s covers",
                   s->node->op_type, dim_text(s->arena, query.length), input_label(s, index));
    // For a first prompt the runtime reads only the first position, so the others may be anything.
    if (attr_int(s, "do_rotary") == 1 && dim_proves(total, NOT_EQUAL, query.length))
        expect_picks_among(s, index, shape_dim(input_shape(s, input_named(s, "cos_cache")), 0), "rows of cos_cache");
}

static void infer_group_query_attention(Site *s) {
    enum { LAST_KEYS = 5, POSITIONS = 9, SCORE_BIAS, SINKS, KEY_SCALE, VALUE_SCALE, SCORES = 3 };
    Heads y = grouped_heads(s);
    bool nibbles = attr_int(s, "kv_cache_bit_width") == 4;
    Shape past = expect_caches(s, y.batch, nibbles ? dim_ceil_div(y.size, dim_of(2)) : y.size);
    bool quantized = expect_cache_scale(s, "k_quant_type", KEY_SCALE, y.size);
    quantized |= expect_cache_scale(s, "v_quant_type", VALUE_SCALE, y.size);
    Dim total = total_tokens(s);
    // A cache that slides drops its oldest tokens. One that is already long enough is a buffer, and keeps its size.
    Dim keys = attr_int(s, "sliding_window_cache") ? UNKNOWN_DIM : total;
    Dim kept = has_input(s, PAST_KEY) ? dim_max(past.dims[2], keys) : keys;
    input_of_ranks(s, LAST_KEYS, 1, MAX_RANK);
    expect_elements(s, LAST_KEYS, EQUAL, y.batch, "the batch");
    expect_picks_among(s, LAST_KEYS, kept, "keys");
    expect_rotation(s, y.size, total);
    expect_given_positions(s, POSITIONS, y, total);
    expect_score_bias(s, SCORE_BIAS, y, keys);
    expect_shape(s, SINKS, SHAPE(s->arena, y.count), "num_heads");
    if ((attr_in_range(s, "qk_output", 0, 2) > 0) != has_output(s, SCORES))
        fail(s, RULE_OPERATOR_OUTPUTS, "give it that output with qk_output=1 or 2, and only then",
             "GroupQueryAttention has qk_output=%" PRId64 " %s output_qk", attr_int(s, "qk_output"),
             has_output(s, SCORES) ? "with" : "without");
    set_output_shape(s, 0, packed_shape(s, y));
    for (size_t i = 1; i < SCORES; i++) {
        set_output_shape(s, i, shape_with(s->arena, past, 2, kept));
        if (!quantized && !has_input(s, PAST_KEY))
            set_output_element(s, i, input_element(s, QUERY));
    }
    set_output_shape(s, SCORES, SHAPE(s->arena, y.batch, y.count, y.length, keys));
}

// Each layout is a sparse matrix of blocks, in compressed rows. The heads take the layouts in turn.
static void infer_sparse_attention(Site *s) {
    enum { ROW_STARTS = 5, COLUMNS, KEY_LENGTHS = 8 };
    Heads y = grouped_heads(s);
    Shape cache = expect_caches(s, y.batch, y.size), starts = input_of_rank(s, ROW_STARTS, 2);
    divide_exactly(s, "num_heads", y.count, starts.dims[0]);
    expect_shape(s, COLUMNS, shape_with(s->arena, starts, 1, UNKNOWN_DIM), "the layouts of block_row_indices");
    Dim total = total_tokens(s),
        covered = dim_times(dim_plus(starts.dims[1], -1), positive_attr(s, "sparse_block_size"));
    if (!demand(s, total, AT_MOST, covered))
        fail_input(s, ROW_STARTS, RULE_SHAPE_MISMATCH, "give the layouts more blocks, or raise sparse_block_size",
                   "SparseAttention has %s tokens, but %s covers %s", dim_text(s->arena, total),
                   input_label(s, ROW_STARTS), dim_text(s->arena, covered));
    expect_shape(s, KEY_LENGTHS, SHAPE(s->arena, y.batch), "the batch");
    expect_picks_among(s, KEY_LENGTHS, dim_plus(total, 1), "possible lengths");
    expect_rotation(s, y.size, total);
    set_output_shape(s, 0, packed_shape(s, y));
    set_output_shape(s, 1, cache);
    set_output_shape(s, 2, cache);
}

// The tokens of all samples form one axis, and the caches are [blocks, tokens, heads, size].
static void infer_paged_attention(Site *s) {
    enum { STARTS = 5, PAST_LENGTHS, BLOCK_TABLE };
    if (is_of_later_release(s))
        return;
    Dim size = grouped_head_size(s, 2);
    Shape wanted = SHAPE(s->arena, UNKNOWN_DIM, UNKNOWN_DIM, dim_of(positive_attr(s, "kv_num_heads")), size);
    Shape cache = expect_shape(s, PAST_KEY, wanted, "kv_num_heads and the head size");
    cache = expect_shape(s, PAST_VALUE, cache, "key_cache");
    Dim batch = input_of_rank(s, PAST_LENGTHS, 1).dims[0];
    expect_shape(s, STARTS, SHAPE(s->arena, dim_plus(batch, 1)), "the start of each sample, and an end");
    expect_shape(s, BLOCK_TABLE, SHAPE(s->arena, batch, UNKNOWN_DIM), "the batch");
    expect_rotation(s, size, UNKNOWN_DIM);
    if (has_output(s, 1) != has_output(s, 2))
        fail(s, RULE_OPERATOR_OUTPUTS, "give both or neither", "PagedAttention gives only one of its two caches");
    set_output_shape(s, 0,
                     SHAPE(s->arena, shape_dim(input_shape(s, QUERY), 0), dim_times(size, attr_int(s, "num_heads"))));
    set_output_shape(s, 1, cache);
    set_output_shape(s, 2, cache);
}

enum { X, POSITIONS, COSINES, SINES };

// Where neither the input's axes nor num_heads tell the size of a head, the caches do.
static void expect_rotated_pairs(Site *s, Shape x, Dim pairs) {
    int64_t count = attr_in_range(s, "num_heads", 0, INT64_MAX);
    int64_t stated = attr_in_range(s, "rotary_embedding_dim", 0, INT64_MAX);
    if (stated && !count)
        fail(s, RULE_ATTRIBUTE_MISSING, "set it to the count of heads",
             "RotaryEmbedding needs 'num_heads' for rotary_embedding_dim=%" PRId64, stated);
    if (!x.ranked)
        return;
    Dim size = shape_dim(x, -1);
    if (x.rank < 4 && !count) {
        divide_exactly(s, "the hidden size", size, dim_times(pairs, 2));
        return;
    }
    if (x.rank < 4)
        size = divide_exactly(s, "the hidden size", size, dim_of(count));
    expect_rotated_size(s, size, stated);
    Dim half = dim_div(size, dim_of(2));
    expect_dim_either(s, COSINES, 1, stated ? dim_of(stated / 2) : half, half, "half the rotated size");
}

static void infer_rotary_embedding(Site *s) {
    bool packed = attr_int(s, "is_packed_batching");
    Shape x = input_of_ranks(s, X, packed ? 2 : 3, 4), positions = input_of_ranks(s, POSITIONS, 0, 2);
    Shape cache = expect_shape(s, SINES, input_of_rank(s, COSINES, 2), "cos_cache");
    expect_picks_among(s, POSITIONS, cache.dims[0], "rows of cos_cache");
    if (packed)
        return;
    expect_rotated_pairs(s, x, cache.dims[1]);
    Dim length = shape_dim(x, -2);
    if (positions.rank == 2) {
        expect_shape(s, POSITIONS, SHAPE(s->arena, shape_dim(x, 0), length), "the batch and the tokens of the input");
    } else if (positions.ranked) {
        expect_elements(s, POSITIONS, EQUAL, dim_of(1), "the position of the first token");
        expect_positions_up_to(s, COSINES, dim_add(input_dim(s, POSITIONS), length));
    }
}

// After the angles come the queries, their rotated halves, and the same of the keys.
static void infer_gemma_rotation(Site *s) {
    Shape angles = input_of_rank(s, 0, 3);
    Shape y = SHAPE(s->arena, angles.dims[0], UNKNOWN_DIM, angles.dims[1], angles.dims[2]);
    for (size_t i = 0; i < 2; i++)
        set_output_shape(s, i, expect_shape(s, 2 + 2 * i, expect_shape(s, 1 + 2 * i, y, "emb"), "what it rotates"));
}

#define FUSED PURE, .can = NEED_CONTIGUOUS

static const OpDef rows[] = {
    {"GemmaRotaryEmbedding", FUSED, .infer = infer_gemma_rotation, ROTARY_NOTE},
    {"GroupQueryAttention", FUSED, .infer = infer_group_query_attention, TORCH_ATTENTION},
    // It writes into its caches, whether or not it gives them as outputs.
    {"PagedAttention", NO_TRAITS, .can = NEED_CONTIGUOUS, .infer = infer_paged_attention, TORCH_ATTENTION},
    {"RotaryEmbedding", FIRST_SHAPE | FUSED, .infer = infer_rotary_embedding, ROTARY_NOTE},
    {"SparseAttention", FUSED, .infer = infer_sparse_attention,
     .torch = "torch.nn.attention.flex_attention.flex_attention"},
};

const Family microsoft_grouped_ops = FAMILY(MICROSOFT_DOMAIN, rows);
