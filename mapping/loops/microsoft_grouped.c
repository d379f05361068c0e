// The multiply-adds of ONNX Runtime's attention with shared keys and values.
#include "mapping/loops/attention.h"
#include "mapping/loops/counts.h"

static Dim macs_of_group_query_attention(Site *s) {
    return attention_macs(s, shape_elements(output_shape(s, 0)), input_dim(s, input_named(s, "total_sequence_length")));
}

static const OpDef rows[] = {
    {"GroupQueryAttention", .macs = macs_of_group_query_attention},
    {"PagedAttention", .macs = uncounted},
    {"SparseAttention", .macs = uncounted},
};

const Family microsoft_grouped_loops = FAMILY(MICROSOFT_DOMAIN, rows);
