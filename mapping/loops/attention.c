// The multiply-adds of attention.
#include "mapping/loops/attention.h"

#include "mapping/loops/counts.h"

enum { QUERY, KEY, VALUE };

Dim past_length(const Site *s, const char *cache) {
    size_t past = input_named(s, cache), stated = input_named(s, "past_sequence_length");
    if (!has_input(s, past))
        return dim_of(0);
    return has_input(s, stated) ? input_dim(s, stated) : shape_dim(input_shape(s, past), -2);
}

Dim attention_macs(const Site *s, Dim query_elements, Dim keys) {
    return dim_mul(dim_add(query_elements, shape_elements(output_shape(s, 0))), keys);
}

Dim macs_of_attention(Site *s) {
    // At rank 4, the heads come before the tokens.
    Shape key = input_shape(s, has_input(s, KEY) ? KEY : QUERY);
    Dim keys = dim_add(shape_dim(key, key.rank == 4 ? 2 : 1), past_length(s, "past_key"));
    // Queries of rank 5 are packed with the keys and values, and are as large as the result.
    Shape query = input_shape(s, QUERY).rank == 5 ? output_shape(s, 0) : input_shape(s, QUERY);
    return attention_macs(s, shape_elements(query), keys);
}

Dim macs_of_linear_attention(Site *s) {
    bool delta = !attr_is(s, "update_rule", "linear") && !attr_is(s, "update_rule", "gated");
    Dim key_size = dim_div(shape_dim(input_shape(s, QUERY), -1), dim_of(attr_int(s, "q_num_heads")));
    return dim_mul(key_size,
                   dim_add(dim_times(input_elements(s, VALUE), delta ? 2 : 1), shape_elements(output_shape(s, 0))));
}

static const OpDef rows[] = {
    {"Attention", .macs = macs_of_attention},
    {"FlexAttention", .domain = "ai.onnx.preview", .macs = macs_of_attention},
    {"LinearAttention", .macs = macs_of_linear_attention},
};

const Family attention_loops = FAMILY(ONNX_DOMAIN, rows);
