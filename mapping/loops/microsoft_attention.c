// The multiply-adds of ONNX Runtime's fused attention.
#include "mapping/loops/attention.h"
#include "mapping/loops/counts.h"

// One product first gives the queries, keys and values.
static Dim macs_of_projected_attention(Site *s) {
    Shape x = input_shape(s, 0);
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    Dim tokens = dim_mul(shape_dim(x, 0), shape_dim(x, 1));
    Dim width = sizes.count ? dim_of(sizes.items[0]) : shape_dim(output_shape(s, 0), -1);
    Dim keys = dim_add(shape_dim(x, 1), past_length(s, "past"));
    return dim_add(dim_mul(tokens, input_elements(s, 1)), attention_macs(s, dim_mul(tokens, width), keys));
}

static const OpDef rows[] = {
    {"Attention", .macs = macs_of_projected_attention},
    {"DecoderAttention", .macs = uncounted},
    {"DecoderMaskedMultiHeadAttention", .macs = uncounted},
    {"DecoderMaskedSelfAttention", .macs = uncounted},
    {"GatedRelativePositionBias", .macs = uncounted},
    {"LinearAttention", .macs = macs_of_linear_attention},
    {"LongformerAttention", .macs = uncounted},
    {"MultiHeadAttention", .macs = macs_of_attention},
    {"QAttention", .macs = macs_of_projected_attention},
};

const Family microsoft_attention_loops = FAMILY(MICROSOFT_DOMAIN, rows);
