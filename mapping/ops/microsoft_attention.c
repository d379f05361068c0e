// ONNX Runtime's fused attention and mixtures of experts.
#include "mapping/ops/attention.h"
#include "mapping/ops/quantize.h"

enum { QUERY, KEY, VALUE };

// The hidden size of the values, in the weights that project queries, keys and values at once.
static Dim projected_values(Site *s, Dim columns) {
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    if (!sizes.count)
        return divide_exactly(s, "the columns of the weights", columns, dim_of(3));
    if (sizes.count != 3 || sizes.items[0] != sizes.items[1] || sizes.items[0] < 0 || sizes.items[2] < 0) {
        fail(s, RULE_ATTRIBUTE_VALUE, "give three sizes, of which the first two are equal",
             "%s cannot have qkv_hidden_sizes=%s", s->node->op_type, ints_text(s->arena, sizes));
        return UNKNOWN_DIM;
    }
    expect_dim(s, 1, 1, dim_plus(dim_times(dim_of(sizes.items[0]), 2), sizes.items[2]), "the sum of qkv_hidden_sizes");
    return dim_of(sizes.items[2]);
}

static void infer_projected_attention(Site *s) {
    enum { INPUT, WEIGHTS, BIAS };
    Shape x = input_of_rank(s, INPUT, 3), weights = input_of_rank(s, WEIGHTS, 2);
    expect_dim(s, WEIGHTS, 0, x.dims[2], "the hidden size of the input");
    Dim columns = expect_shape(s, BIAS, SHAPE(s->arena, weights.dims[1]), "the columns of the weights").dims[0];
    Dim hidden = projected_values(s, columns), count = dim_of(positive_attr(s, "num_heads"));
    Dim size = divide_exactly(s, "the hidden size", hidden, count);
    size_t past = input_named(s, "past");
    Shape state = expect_shape(s, past, SHAPE(s->arena, dim_of(2), x.dims[0], count, UNKNOWN_DIM, size),
                               "the keys and values of the input");
    if (!attr_int(s, "past_present_share_buffer"))
        state = shape_with(s->arena, state, 3, has_input(s, past) ? dim_add(state.dims[3], x.dims[1]) : x.dims[1]);
    set_output_shape(s, 0, shape_with(s->arena, x, 2, hidden));
    set_output_shape(s, 1, state);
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

// From any of three layouts; the one of rank 5 is [batch, length, count, parts, size].
static Heads heads_of_any_layout(Site *s, size_t index) {
    Shape x = input_of_ranks(s, index, 3, 5);
    if (x.rank == 3)
        return packed_heads(s, index, "num_heads");
    if (x.rank == 4)
        return split_heads(s, index);
    return (Heads){shape_dim(x, 0), dim_of(positive_attr(s, "num_heads")), shape_dim(x, 1), shape_dim(x, 4)};
}

static void infer_multi_head_attention(Site *s) {
    enum { PAST_KEY = 6, PAST_VALUE, PAST_LENGTH };
    Heads query = heads_of_any_layout(s, QUERY);
    Heads key = has_input(s, KEY) ? heads_of_any_layout(s, KEY) : query;
    Heads value = has_input(s, VALUE) ? heads_of_any_layout(s, VALUE) : key;
    expect_together(s, PAST_KEY, PAST_VALUE);
    Heads y = attend(s, query, key, value);
    set_output_shape(s, 0, packed_shape(s, y));
    // With a stated past length, the caches are buffers that keep their size.
    bool shares = has_input(s, PAST_LENGTH) && has_input(s, PAST_KEY);
    key = shares ? split_heads(s, PAST_KEY) : after_cache(s, PAST_KEY, key);
    value = shares ? split_heads(s, PAST_VALUE) : after_cache(s, PAST_VALUE, value);
    set_output_shape(s, 1, split_shape(s, key));
    set_output_shape(s, 2, split_shape(s, value));
    set_output_shape(s, 3, SHAPE(s->arena, y.batch, y.count, y.length, shares ? UNKNOWN_DIM : key.length));
}

static void infer_group_query_attention(Site *s) {
    enum { PAST_KEY = 3, PAST_VALUE, TOTAL_LENGTH = 6 };
    expect_together(s, KEY, VALUE);
    expect_together(s, PAST_KEY, PAST_VALUE);
    Dim shared = dim_of(positive_attr(s, "kv_num_heads")), count = dim_of(positive_attr(s, "num_heads"));
    Heads y;
    if (has_input(s, KEY)) {
        Heads query = packed_heads(s, QUERY, "num_heads"), key = packed_heads(s, KEY, "kv_num_heads");
        y = attend(s, query, key, packed_heads(s, VALUE, "kv_num_heads"));
    } else {
        Shape x = input_of_rank(s, QUERY, 3);
        divide_exactly(s, "the count of query heads", count, shared);
        Dim size = divide_exactly(s, "the packed hidden size", x.dims[2], dim_add(count, dim_times(shared, 2)));
        y = (Heads){x.dims[0], count, x.dims[1], size};
    }
    set_output_shape(s, 0, packed_shape(s, y));
    Dim total = input_dim(s, TOTAL_LENGTH);
    Shape wanted =
        SHAPE(s->arena, y.batch, shared, UNKNOWN_DIM, attr_int(s, "kv_cache_bit_width") == 4 ? UNKNOWN_DIM : y.size);
    for (size_t i = 0; i < 2; i++) {
        Shape past = expect_shape(s, PAST_KEY + i, wanted, "the batch, kv_num_heads and the head size");
        // A cache that is already long enough is a buffer, and keeps its size.
        set_output_shape(s, 1 + i,
                         shape_with(s->arena, past, 2, has_input(s, PAST_KEY) ? dim_max(past.dims[2], total) : total));
    }
    set_output_shape(s, 3, SHAPE(s->arena, y.batch, y.count, y.length, total));
}

static void infer_rotary_embedding(Site *s) {
    enum { X, POSITIONS, COSINES, SINES };
    input_of_ranks(s, X, attr_int(s, "is_packed_batching") ? 2 : 3, 4);
    input_of_ranks(s, POSITIONS, 0, 2);
    expect_shape(s, SINES, input_of_rank(s, COSINES, 2), "cos_cache");
}

// Unlike ONNX's own, this one may have more heads of values than of queries or keys.
static void infer_loose_linear_attention(Site *s) {
    enum { PAST_STATE = 3 };
    attr_choice(s, "update_rule", "linear gated delta gated_delta");
    Heads query = packed_heads(s, QUERY, "q_num_heads"), value = packed_heads(s, VALUE, "kv_num_heads");
    Shape state = SHAPE(s->arena, query.batch, value.count, query.size, value.size);
    set_output_shape(
        s, 0, packed_shape(s, (Heads){query.batch, dim_max(query.count, value.count), query.length, value.size}));
    set_output_shape(s, 1, expect_shape(s, PAST_STATE, state, "the batch, and the heads of the queries and values"));
    set_output_element(s, 1, input_element(s, has_input(s, PAST_STATE) ? PAST_STATE : QUERY));
}

static void infer_experts(Site *s) {
    enum { INPUT, ROUTER, WEIGHTS };
    input_of_ranks(s, INPUT, 2, 3);
    expect_dim(s, WEIGHTS, 0, input_of_rank(s, ROUTER, 2).dims[1], "the experts of router_probs");
}

#define EXPERTS_NOTE .note = "PyTorch models route the tokens themselves, with torch.topk and a Linear for each expert."

static const OpDef rows[] = {
    {"Attention", PURE, .can = NEED_CONTIGUOUS, .infer = infer_projected_attention,
     .torch = "torch.nn.MultiheadAttention"},
    {"GroupQueryAttention", PURE, .can = NEED_CONTIGUOUS, .infer = infer_group_query_attention, TORCH_ATTENTION},
    {"LinearAttention", PURE, .can = NEED_CONTIGUOUS, .infer = infer_loose_linear_attention, LINEAR_ATTENTION_NOTE},
    {"MoE", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_experts, EXPERTS_NOTE},
    {"MultiHeadAttention", PURE, .can = NEED_CONTIGUOUS, .infer = infer_multi_head_attention, TORCH_ATTENTION},
    {"QAttention", PURE, .can = NEED_CONTIGUOUS, .infer = infer_quantized_attention,
     .torch = "torch.ao.nn.quantized.MultiheadAttention"},
    {"QMoE", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_experts, EXPERTS_NOTE},
    {"RotaryEmbedding", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_rotary_embedding, ROTARY_NOTE},
};

const Family microsoft_attention_ops = FAMILY(MICROSOFT_DOMAIN, rows);
