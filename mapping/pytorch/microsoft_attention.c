// The calls of ONNX Runtime's fused attention.
#include "mapping/opsets/microsoft_heads.h"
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

static const Definition multi_head_definition = {
    "multi_head_attention",
    "def multi_head_attention(\n"
    "    query: Tensor, key: Tensor, value: Tensor, heads: int, past: tuple[Tensor, Tensor] | None = None,\n"
    "    mask: Tensor | None = None, is_causal: bool = False, scale: float | None = None,\n"
    ") -> tuple[Tensor, Tensor, Tensor]:\n"
    "    \"\"\"Attention that also gives its caches. The mask is added to the scores.\"\"\"\n"
    "    q, k, v = (x.unflatten(2, (heads, -1)).transpose(1, 2) if x.ndim == 3 else x for x in (query, key, value))\n"
    "    if past is not None:\n"
    "        k, v = torch.cat((past[0], k), 2), torch.cat((past[1], v), 2)\n"
    "    if is_causal:\n"
    "        later = q.new_full((q.shape[2], k.shape[2]), -torch.inf).triu(k.shape[2] - q.shape[2] + 1)\n"
    "        mask = later if mask is None else mask + later\n"
    "    return F.scaled_dot_product_attention(q, k, v, mask, scale=scale).transpose(1, 2).flatten(2), k, v",
};

enum { QUERY, KEY, VALUE, BIAS, MASK, SCORE_BIAS, PAST_KEY, PAST_VALUE, PAST_LENGTH };

// Whether a mask is absent, or has a length for each sample or a flag for each of so many keys, and no causal one too.
static bool has_plain_mask(const Site *s, size_t mask, Dim keys) {
    Shape shape = input_shape(s, mask);
    return !has_input(s, mask) || (!attr_int(s, "unidirectional") &&
                                   (shape.rank == 1 ? dim_same(shape.dims[0], shape_dim(input_shape(s, QUERY), 0))
                                                    : shape.rank == 2 && dim_same(shape.dims[1], keys)));
}

// `operands` are the queries, keys and values. `keyed` is an input with a row for each key.
static const char *attention_in_module(Call *c, const char *operands, const char *past, size_t mask, size_t bias,
                                       size_t keyed) {
    const Site *s = c->site;
    Names terms = {0};
    if (has_input(s, mask)) {
        const char *kept = input_shape(s, mask).rank == 1 ? py(c, "torch.arange(%s, device=x0.device) < x%zu[:, None]",
                                                               py_size(c, keyed, -2), mask)
                                                          : py(c, "x%zu > 0", mask);
        PUSH(c->arena, terms,
             py(c, "torch.where(%s, 0.0, %s).to(%s)[:, None, None]", kept,
                py_float(c, attr_float_or(s, "mask_filter_value", -10000)), py_dtype(c, input_element(s, QUERY))));
    }
    if (has_input(s, bias))
        PUSH(c->arena, terms, py_input(c, bias));
    return py(c, "%s(%s, heads=%s%s%s%s%s)", py_defined(c, &multi_head_definition), operands,
              py_int(c, attr_int(s, "num_heads")), py_keyword(c, "past", past, NULL),
              py_keyword(c, "mask", terms.count ? joined(c->arena, terms, " + ") : NULL, NULL),
              attr_int(s, "unidirectional") ? ", is_causal=True" : "",
              py_keyword(c, "scale", py_float(c, attr_float(s, "scale")), "0.0"));
}

// Any other is lowered.
static bool has_common_form(Call *c, const Site *s) {
    Shape query = input_shape(s, QUERY), key = input_shape(s, KEY);
    bool has_all_caches = has_input(s, PAST_VALUE) && has_output(s, KEY) && has_output(s, VALUE);
    return query.rank == 3 && (key.rank == 3 || key.rank == 4) && input_shape(s, VALUE).rank == key.rank &&
           !has_input(s, BIAS) && !has_input_from(s, PAST_LENGTH) && !has_output(s, 3) &&
           (has_input(s, PAST_KEY) ? has_all_caches && !has_input(s, MASK)
                                   : has_plain_mask(s, MASK, shape_dim(key, -2))) &&
           (!attr_int(s, "unidirectional") || dim_same(query.dims[1], shape_dim(key, -2))) &&
           !unknown_attribute(c->arena, s, MULTI_HEAD_ATTRIBUTES);
}

static const char *write_multi_head_attention(Call *c, Site *s) {
    if (c->module && has_common_form(c, s))
        return py_with_caches(
            c, attention_in_module(c, "x0, x1, x2", has_input(s, PAST_KEY) ? "(x6, x7)" : NULL, MASK, SCORE_BIAS, KEY));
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
    enum { PROJECTION_BIAS = 2, MASK_INDEX, PAST, ATTENTION_BIAS, CACHED_LENGTH };
    if (has_input(s, PAST) || has_input_from(s, CACHED_LENGTH) || attr_int(s, "do_rotary"))
        return no_call(c, "torch.nn.MultiheadAttention has neither a cache nor rotary positions.");
    Ints sizes = attr_ints(s, "qkv_hidden_sizes");
    const char *parts = py(c, NN "linear(x0, x1.T, %s).%s", py_input(c, PROJECTION_BIAS),
                           sizes.count ? py(c, "split(%s, 2)", py_tuple(c, sizes)) : "chunk(3, 2)");
    if (c->module && !has_output(s, 1) && has_plain_mask(s, MASK_INDEX, shape_dim(input_shape(s, 0), 1)) &&
        !unknown_attribute(c->arena, s, PROJECTED_ATTRIBUTES))
        return py(c, "%s[0]", attention_in_module(c, py(c, "*%s", parts), NULL, MASK_INDEX, ATTENTION_BIAS, 0));
    return py(c, "(lambda q, k, v: %s)(*[%s for p in %s])",
              PY_OUTPUTS(c, attended(c, s, MASK_INDEX, ATTENTION_BIAS), "torch.stack([k, v])"), split_heads_of(c, "p"),
              parts);
}

static const OpDef rows[] = {
    {"Attention", .write_call = write_projected_attention},
    {"MultiHeadAttention", .write_call = write_multi_head_attention},
};

const Family microsoft_attention_calls = FAMILY(MICROSOFT_DOMAIN, rows);
