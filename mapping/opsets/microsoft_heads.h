// What the lowerings of ONNX Runtime's forms of attention share. Heads are [batch, count, length, size].
#pragma once

#include "mapping/opsets/attention.h"
#include "mapping/opsets/spatial.h"

// An input as float, unless it is a double. NULL if it is left out.
Value *real_input(Builder *b, size_t index);
// Gives an output in its own type, if it is needed.
void give_result(Builder *b, size_t index, Value *value);
// ONNX Runtime adds to its operators under one version. Refuses a node with more inputs than a lowering reads, or
// with an attribute that is not among the words of `attributes`.
void refuse_later_forms(Builder *b, size_t inputs, const char *attributes);
// The name of such an attribute, or NULL.
const char *unknown_attribute(Arena *arena, const Site *s, const char *attributes);

#define PROJECTED_ATTRIBUTES                                                                                           \
    "do_rotary mask_filter_value num_heads past_present_share_buffer qkv_hidden_sizes rotary_embedding_dim scale "     \
    "unidirectional"
#define MULTI_HEAD_ATTRIBUTES "mask_filter_value num_heads scale unidirectional"
#define GROUPED_ATTRIBUTES                                                                                             \
    "do_rotary k_quant_type kv_cache_bit_width kv_num_heads local_window_size num_heads "                              \
    "qk_norm_epsilon qk_output rotary_interleaved scale sliding_window_cache smooth_softmax softcap v_quant_type"

// The way back from heads_of_tokens.
Value *tokens_of_heads(Builder *b, Value *heads);

// Queries times keys, scaled as the node's `scale` says. Each head of the keys serves `group` heads of the queries.
Value *scores_of(Builder *b, Value *query, Value *key, int64_t group);
// The values under those weights, as the node's first output.
Value *weighted_values(Builder *b, Value *weights, Value *value, int64_t group);

// All that Attention does after its projection, which is [batch, length, hidden sizes] in float. It finds the node's
// mask_index, past and attention_bias by their names, gives the cache, and returns the first output.
Value *attend_projected(Builder *b, Site *s, Value *projected);
