// The calls of ONNX Runtime's fused attention.
#include "mapping/pytorch/attention.h"

static bool has_input_from(const Site *s, size_t first) {
    for (size_t i = first; i < input_count(s); i++)
        if (has_input(s, i))
            return true;
    return false;
}

// A mask holds a length for each sample, or a flag for each key.
static const char *padding_bias(Call *c, Site *s, size_t mask) {
    Shape shape = input_shape(s, mask);
    bool lengths = shape.rank == 1 && dim_proves(shape.dims[0], EQUAL, shape_dim(input_shape(s, 0), 0));
    if ((!lengths && shape.rank != 2) || attr_int(s, "unidirectional"))
        no_call(c, "PyTorch has one mask, which it adds to the scores; this one follows other rules.");
    const char *kept = lengths ? py(c, "torch.arange(k.shape[2], device=x0.device) < x%zu.unsqueeze(1)", mask)
                               : py(c, "x%zu > 0", mask);
    return py(c, "torch.where(%s, 0.0, %s).to(q.dtype)[:, None, None]", kept,
              py_float(c, attr_float_or(s, "mask_filter_value", -10000)));
}

// Over `q`, `k` and `v` as [batch, heads, length, size].
static const char *attended(Call *c, Site *s, size_t mask, size_t bias) {
    Names terms = {0};
    if (has_input(s, mask))
        PUSH(c->arena, terms, padding_bias(c, s, mask));
    if (attr_int(s, "unidirectional"))
        PUSH(c->arena, terms, "q.new_full((q.shape[2], k.shape[2]), -torch.inf).triu(k.shape[2] - q.shape[2] + 1)");
    if (has_input(s, bias))
        PUSH(c->arena, terms, py_input(c, bias));
    return py(c, NN "scaled_dot_product_attention(q, k, v%s%s).transpose(1, 2).flatten(2)",
              py_keyword(c, "attn_mask", terms.count ? joined(c->arena, terms, " + ") : NULL, NULL),
              py_keyword(c, "scale", py_float(c, attr_float(s, "scale")), "0.0"));
}

static const char *split_heads_of(Call *c, const char *x) {
    return py(c, "%s.unflatten(2, (%s, -1)).transpose(1, 2)", x, py_int(c, attr_int(c->site, "num_heads")));
}

static const char *write_multi_head_attention(Call *c, Site *s) {
    enum { QUERY, KEY, VALUE, BIAS, MASK, SCORE_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH };
    static const char *const biases[] = {"x3[:x0.shape[2]]", "x3[x0.shape[2]:2 * x0.shape[2]]", "x3[2 * x0.shape[2]:]"};
    const char *operands[COUNT(biases)];
    for (size_t i = QUERY; i <= VALUE; i++) {
        if (input_shape(s, i).rank != 3)
            return no_call(c, "The call needs queries, keys and values apart, each of rank 3.");
        operands[i] = split_heads_of(c, has_input(s, BIAS) ? py(c, "(x%zu + %s)", i, biases[i]) : py_input(c, i));
        if (i != QUERY && has_input(s, PAST_KEY + i - KEY))
            operands[i] = py(c, "torch.cat([x%zu, %s], 2)", PAST_KEY + i - KEY, operands[i]);
    }
    if (has_input_from(s, PAST_LENGTH) || has_output(s, 3))
        return no_call(c, "PyTorch's attention neither writes into a cache nor gives its scores.");
    if (attr_int(s, "unidirectional") &&
        !dim_proves(shape_dim(input_shape(s, QUERY), 1), EQUAL, shape_dim(input_shape(s, KEY), 1)))
        return no_call(c, "A causal mask is the same in PyTorch only if there are as many new keys as queries.");
    return py(c, "(lambda q, k, v: %s)(%s, %s, %s)", PY_OUTPUTS(c, attended(c, s, MASK, SCORE_BIAS), "k", "v"),
              operands[QUERY], operands[KEY], operands[VALUE]);
}

static const char *write_projected_attention(Call *c, Site *s) {
    enum { BIAS = 2, MASK, PAST, SCORE_BIAS, PAST_LENGTH };
    if (has_input(s, PAST) || has_input_from(s, PAST_LENGTH) || attr_int(s, "do_rotary"))
        return no_call(c, "torch.nn.MultiheadAttention has neither a cache nor rotary positions.");
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    return py(c, "(lambda q, k, v: %s)(*[%s for p in " NN "linear(x0, x1.T, %s).%s])",
              PY_OUTPUTS(c, attended(c, s, MASK, SCORE_BIAS), "torch.stack([k, v])"), split_heads_of(c, "p"),
              py_input(c, BIAS), sizes.count ? py(c, "split(%s, 2)", py_tuple(c, sizes)) : "chunk(3, 2)");
}

static const OpDef rows[] = {
    {"Attention", .write_call = write_projected_attention},
    {"MultiHeadAttention", .write_call = write_multi_head_attention},
};

const Family microsoft_attention_calls = FAMILY(MICROSOFT_DOMAIN, rows);
