// The multiply-adds of operators that are more than one nest. Masks, gates and activations do not change them.
#include "onnx/check/site.h"

enum { QUERY, KEY, VALUE };

static Dim input_elements(const Site *s, size_t index) {
    return shape_elements(input_shape(s, index));
}

// The count of cached tokens that come before the new ones. A cache that is a buffer has it stated apart.
static Dim past_length(const Site *s, const char *cache) {
    size_t past = input_named(s, cache), stated = input_named(s, "past_sequence_length");
    if (!has_input(s, past))
        return dim_of(0);
    return has_input(s, stated) ? input_dim(s, stated) : shape_dim(input_shape(s, past), -2);
}

// Each element of the queries, and each of the result, takes one multiply-add for each key.
static Dim attend(const Site *s, Dim query_elements, Dim keys) {
    return dim_mul(dim_add(query_elements, shape_elements(output_shape(s, 0))), keys);
}

static Dim macs_of_attention(Site *s) {
    // With its heads split, a tensor has them before the tokens.
    Shape key = input_shape(s, has_input(s, KEY) ? KEY : QUERY);
    Dim keys = dim_add(shape_dim(key, key.rank == 4 ? 2 : 1), past_length(s, "past_key"));
    // Queries of rank 5 are packed with the keys and values, and are as large as the result.
    Shape query = input_shape(s, QUERY).rank == 5 ? output_shape(s, 0) : input_shape(s, QUERY);
    return attend(s, shape_elements(query), keys);
}

static Dim macs_of_group_query_attention(Site *s) {
    return attend(s, shape_elements(output_shape(s, 0)), input_dim(s, input_named(s, "total_sequence_length")));
}

// One product first gives the queries, keys and values.
static Dim macs_of_projected_attention(Site *s) {
    Shape x = input_shape(s, 0);
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    Dim tokens = dim_mul(shape_dim(x, 0), shape_dim(x, 1));
    Dim width = sizes.count ? dim_of(sizes.items[0]) : shape_dim(output_shape(s, 0), -1);
    Dim keys = dim_add(shape_dim(x, 1), past_length(s, "past"));
    return dim_add(dim_mul(tokens, input_elements(s, 1)), attend(s, dim_mul(tokens, width), keys));
}

// Each token writes the state by an outer product and reads it with its queries. The delta rules read it once more.
static Dim macs_of_linear_attention(Site *s) {
    bool delta = !attr_is(s, "update_rule", "linear") && !attr_is(s, "update_rule", "gated");
    Dim key_size = dim_div(shape_dim(input_shape(s, QUERY), -1), dim_of(attr_int(s, "q_num_heads")));
    return dim_mul(key_size,
                   dim_add(dim_times(input_elements(s, VALUE), delta ? 2 : 1), shape_elements(output_shape(s, 0))));
}

// Each step of each sequence takes every weight of W and R once, in all gates and directions.
static Dim macs_of_recurrent(Site *s) {
    Shape x = input_shape(s, 0);
    return dim_mul(dim_mul(shape_dim(x, 0), shape_dim(x, 1)), dim_add(input_elements(s, 1), input_elements(s, 2)));
}

static Dim macs_of_causal_conv(Site *s) {
    Shape weights = input_shape(s, 1);
    return dim_mul(input_elements(s, 0), shape_elements(shape_slice(weights, 1, weights.rank)));
}

static Dim macs_of_linear_model(Site *s) {
    return dim_times(shape_dim(output_shape(s, 0), 0), (int64_t)attr_floats(s, "coefficients").count);
}

// Each token passes through every layer of k experts.
static Dim macs_of_experts(Site *s) {
    static const char *const layers[] = {"fc1_experts_weights", "fc2_experts_weights", "fc3_experts_weights"};
    Shape x = input_shape(s, 0);
    Dim expert = dim_of(0);
    for (size_t i = 0; i < COUNT(layers); i++) {
        Shape weights = input_shape(s, input_named(s, layers[i]));
        if (has_input(s, input_named(s, layers[i])))
            expert = dim_add(expert, dim_mul(shape_dim(weights, 1), shape_dim(weights, 2)));
    }
    Dim tokens = x.rank ? shape_elements(shape_slice(x, 0, x.rank - 1)) : UNKNOWN_DIM;
    return dim_times(dim_mul(tokens, expert), attr_int(s, "k"));
}

// It multiplies, but no rule tells how often. Without a row it would count as 0.
static Dim uncounted(Site *s) {
    (void)s;
    return UNKNOWN_DIM;
}

static const OpDef rows[] = {
    {"Attention", .macs = macs_of_attention},
    {"CausalConvWithState", .macs = macs_of_causal_conv},
    {"FlexAttention", .domain = "ai.onnx.preview", .macs = macs_of_attention},
    {"GRU", .macs = macs_of_recurrent},
    {"LinearAttention", .macs = macs_of_linear_attention},
    {"LinearClassifier", .domain = ML_DOMAIN, .macs = macs_of_linear_model},
    {"LinearRegressor", .domain = ML_DOMAIN, .macs = macs_of_linear_model},
    {"LSTM", .macs = macs_of_recurrent},
    {"RNN", .macs = macs_of_recurrent},

    {"Attention", .domain = MICROSOFT_DOMAIN, .macs = macs_of_projected_attention},
    {"CausalConvWithState", .domain = MICROSOFT_DOMAIN, .macs = macs_of_causal_conv},
    {"DynamicQuantizeLSTM", .domain = MICROSOFT_DOMAIN, .macs = macs_of_recurrent},
    {"GroupQueryAttention", .domain = MICROSOFT_DOMAIN, .macs = macs_of_group_query_attention},
    {"LinearAttention", .domain = MICROSOFT_DOMAIN, .macs = macs_of_linear_attention},
    {"MoE", .domain = MICROSOFT_DOMAIN, .macs = macs_of_experts},
    {"MultiHeadAttention", .domain = MICROSOFT_DOMAIN, .macs = macs_of_attention},
    {"QAttention", .domain = MICROSOFT_DOMAIN, .macs = macs_of_projected_attention},

    {"Gradient", .domain = "ai.onnx.preview.training", .macs = uncounted},
    {"SVMClassifier", .domain = ML_DOMAIN, .macs = uncounted},
    {"SVMRegressor", .domain = ML_DOMAIN, .macs = uncounted},
    {"AttnLSTM", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"BeamSearch", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"CDist", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"ConvTransposeWithDynamicPads", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"DecoderAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"DecoderMaskedMultiHeadAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"DecoderMaskedSelfAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"EPContext", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"GatedRelativePositionBias", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"GemmFloat8", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"GreedySearch", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"LongformerAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"MatMulFpQ4", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"PackedAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"PackedMultiHeadAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"PagedAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"QMoE", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"QOrderedAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"QOrderedLongformerAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"QOrderedMatMul", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"Sampling", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"Snpe", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"SparseAttention", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"SparseToDenseMatMul", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"WhisperBeamSearch", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
    {"WordConvEmbedding", .domain = MICROSOFT_DOMAIN, .macs = uncounted},
};

const Family layers_loops = FAMILY(ONNX_DOMAIN, rows);
