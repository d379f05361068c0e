// The calls of attention and of rotary positions.
#include "mapping/pytorch/attention.h"

#include "onnx/check/infer.h"

enum { QUERY, KEY, VALUE, MASK, PAST_KEY, PAST_VALUE, KEY_LENGTHS };
enum { SCORES = 3 };

// Picks by whether the first input has its heads packed into its last axis.
static const char *by_packing(Call *c, const char *attribute, const char *packed, const char *split) {
    Shape x = input_shape(c->site, 0);
    if (x.rank == 4 || !attr_int(c->site, attribute))
        return split;
    return x.ranked ? packed : py(c, "(%s if x0.dim() == 3 else %s)", packed, split);
}

static const char *unpacked(Call *c, const char *x, const char *attribute) {
    return py(c, "%s.unflatten(2, (%s, -1))", x, py_int(c, attr_int(c->site, attribute)));
}

// As [batch, heads, length, size], behind any cache.
static const char *heads(Call *c, size_t index, const char *attribute, size_t past) {
    const char *x = py_input(c, index);
    x = by_packing(c, attribute, py(c, "%s.transpose(1, 2)", unpacked(c, x, attribute)), x);
    return has_input(c->site, past) ? py(c, "torch.cat([x%zu, %s], 2)", past, x) : x;
}

static bool may_share_heads(const Site *s) {
    if (attr_int(s, "q_num_heads") && attr_int(s, "kv_num_heads"))
        return attr_int(s, "q_num_heads") != attr_int(s, "kv_num_heads");
    return !dim_proves(shape_dim(input_shape(s, QUERY), 1), EQUAL, shape_dim(input_shape(s, KEY), 1));
}

static bool may_pad_mask(const Site *s) {
    Dim keys = shape_dim(input_shape(s, KEY), -2);
    if (has_input(s, PAST_KEY))
        keys = dim_add(keys, shape_dim(input_shape(s, PAST_KEY), 2));
    Shape mask = input_shape(s, MASK);
    return s->version >= 24 && (!mask.ranked || mask.rank) && !dim_proves(shape_dim(mask, -1), EQUAL, keys);
}

// What is added to the scores of `q` and `k`; NULL for nothing.
static const char *score_bias(Call *c, Site *s) {
    const char *bias = "q.new_zeros(q.shape[2], k.shape[2])";
    if (!has_input(s, MASK) && !has_input(s, KEY_LENGTHS) && !attr_int(s, "is_causal"))
        return NULL;
    if (has_input(s, MASK)) {
        const char *added = "x3.to(q.dtype)", *chosen = "torch.where(x3, 0.0, -torch.inf).to(q.dtype)";
        const char *mask = !input_element(s, MASK) ? py(c, "(%s if x3.dtype == torch.bool else %s)", chosen, added)
                           : input_element(s, MASK) == ELEMENT_BOOL ? chosen
                                                                    : added;
        if (may_pad_mask(s))
            mask = py(c, NN "pad(%s, (0, k.shape[2] - x3.shape[-1]), value=-torch.inf)", mask);
        bias = py(c, "%s + %s", bias, mask);
    }
    if (attr_int(s, "is_causal"))
        bias = py(c, "%s + q.new_full((q.shape[2], k.shape[2]), -torch.inf).triu(%s)", bias,
                  has_input(s, PAST_KEY) ? "x4.shape[2] + 1" : "1");
    if (has_input(s, KEY_LENGTHS))
        bias =
            py(c, "torch.where(torch.arange(k.shape[2], device=x0.device) < x6.reshape(-1, 1, 1, 1), %s, -torch.inf)",
               bias);
    return bias;
}

// The arguments that mask PyTorch's attention. NULL if it needs a bias worked out.
static const char *plain_masking(const Site *s) {
    bool causal = attr_int(s, "is_causal");
    if (has_input(s, KEY_LENGTHS) || (causal && (has_input(s, MASK) || has_input(s, PAST_KEY))))
        return NULL;
    if (!has_input(s, MASK))
        return causal ? ", is_causal=True" : "";
    Element element = input_element(s, MASK);
    bool fits = element && (element == ELEMENT_BOOL || element == input_element(s, QUERY));
    return fits && input_shape(s, MASK).rank >= 2 && !may_pad_mask(s) ? ", attn_mask=x3" : NULL;
}

static const char *fused_attention(Call *c, Site *s, const char *operands) {
    const char *masking = plain_masking(s);
    if (has_input(s, MASK) || has_input(s, KEY_LENGTHS))
        c->note = "A query whose keys are all masked gives zeros in PyTorch; ONNX's runtimes give NaN or a mean.";
    return py(c, NN "scaled_dot_product_attention(%s%s%s%s)", operands,
              masking ? masking : py_keyword(c, "attn_mask", score_bias(c, s), NULL),
              py_template(c, "{, scale=$scale|None}"), may_share_heads(s) ? ", enable_gqa=True" : "");
}

static const char *attention_outputs(Call *c, const char *y, const char *scores) {
    return PY_OUTPUTS(c, by_packing(c, "q_num_heads", py(c, "%s.transpose(1, 2).flatten(2)", y), y), "k", "v", scores);
}

static const char *stepwise_attention(Call *c, Site *s, const char *v, Element precision) {
    static const char *const stages[] = {"product", "capped", "biased", "weights"};
    uint64_t mode = (uint64_t)attr_int(s, "qk_matmul_output_mode");
    const char *shared = may_share_heads(s) ? ".repeat_interleave(q.shape[1] // k.shape[1], 1)" : "";
    const char *bias = score_bias(c, s), *cap = py_float(c, attr_float(s, "softcap"));
    const char *values[] = {
        py(c, "(q * %s) @ k%s.mT", has_attr(s, "scale") ? py_template(c, "$scale") : "q.shape[3] ** -0.5", shared),
        attr_float(s, "softcap") > 0 ? py(c, "torch.tanh(product / %s) * %s", cap, cap) : "product",
        bias ? py(c, "capped + %s", bias) : "capped",
        precision ? py(c, "biased.softmax(-1, dtype=%s).to(q.dtype)", py_dtype(c, precision)) : "biased.softmax(-1)",
    };
    const char *result = attention_outputs(c, py(c, "(weights @ %s%s)", v, shared), stages[mode % COUNT(stages)]);
    for (size_t i = COUNT(stages); i-- > 0;)
        result = py(c, "(lambda %s: %s)(%s)", stages[i], result, values[i]);
    if (!c->refused)
        c->note =
            "PyTorch's own attention neither caps nor gives its scores, and chooses the precision of its softmax.";
    return result;
}

const char *py_with_caches(Call *c, const char *call) {
    const Site *s = c->site;
    if (has_output(s, QUERY) && has_output(s, KEY) == has_output(s, VALUE))
        return has_output(s, KEY) ? call : py(c, "%s[0]", call);
    return py(c, "(lambda y, k, v: %s)(*%s)", PY_OUTPUTS(c, "y", "k", "v"), call);
}

static const char *write_attention(Call *c, Site *s) {
    const char *q = heads(c, QUERY, "q_num_heads", SIZE_MAX), *k = heads(c, KEY, "kv_num_heads", PAST_KEY);
    const char *v = heads(c, VALUE, "kv_num_heads", PAST_VALUE);
    Element element = input_element(s, QUERY), precision = attr_element(s, "softmax_precision", ELEMENT_UNKNOWN);
    const char *retype = element && element == input_element(s, VALUE) ? "" : ".to(x0.dtype)";
    bool fuses = attr_float(s, "softcap") <= 0 && !has_output(s, SCORES) &&
                 (!precision || precision == element || precision == ELEMENT_FLOAT);
    if (fuses && plain_masking(s) && !has_output(s, 1) && !has_output(s, 2))
        return attention_outputs(c, fused_attention(c, s, py(c, "%s, %s, %s%s", q, k, v, retype)), NULL);
    const char *result = fuses ? attention_outputs(c, fused_attention(c, s, py(c, "q, k, v%s", retype)), NULL)
                               : stepwise_attention(c, s, py(c, "v%s", retype), precision);
    return py(c, "(lambda q, k, v: %s)(%s, %s, %s)", result, q, k, v);
}

static const char *write_linear_attention(Call *c, Site *s) {
    enum { PAST_STATE = 3 };
    bool both = attr_is(s, "update_rule", "gated_delta");
    const char *count = py_int(c, attr_int(s, "kv_num_heads"));
    const char *written = both || attr_is(s, "update_rule", "delta")
                              ? "x5[:, t, :, None].float() * (v[:, t] - torch.einsum(\"bhdm,bhd->bhm\", s, k[:, t]))"
                              : "v[:, t]";
    const char *step = py(c, "s + torch.einsum(\"bhd,bhm->bhdm\", k[:, t], %s)", written);
    if (both || attr_is(s, "update_rule", "gated"))
        step = py(c, "(lambda s: %s)(s * x4[:, t].float().unflatten(1, (%s, -1, 1)).exp())", step, count);
    const char *y = py(c,
                       "(torch.stack([torch.einsum(\"bhgd,bhdm->bhgm\", q[:, t], s := %s) "
                       "for t in range(q.shape[1])], 1).flatten(2) * %s).to(x0.dtype)",
                       step, attr_float(s, "scale") != 0 ? py_template(c, "$scale") : "k.shape[3] ** -0.5");
    bool resumes = has_input(s, PAST_STATE);
    return py(c, "(lambda k, v: (lambda q, s: %s)(x0.float().unflatten(2, (%s, -1, k.shape[3])), %s))(%s, %s)",
              PY_OUTPUTS(c, y, resumes ? "s.to(x3.dtype)" : "s.to(x0.dtype)"), count,
              resumes ? "x3.float()" : py(c, "k.new_zeros(len(k), %s, k.shape[3], v.shape[3])", count),
              unpacked(c, "x1.float()", "kv_num_heads"), unpacked(c, "x2.float()", "kv_num_heads"));
}

const char *py_rotated(Call *c, const char *width) {
    bool interleaved = attr_int(c->site, "interleaved");
    const char *y =
        py(c, "(lambda a, b: torch.%s([a * cos - b * sin, a * sin + b * cos], -1)%s)(*%s.%s)",
           interleaved ? "stack" : "cat", interleaved ? ".flatten(-2)" : "", width ? py(c, "x[..., :%s]", width) : "x",
           interleaved ? "unflatten(-1, (-1, 2)).unbind(-1)" : "chunk(2, -1)");
    return width ? py(c, "torch.cat([%s, x[..., %s:]], -1)", y, width) : y;
}

const Definition rotary_definition = {
    "rotary_embedding",
    "def rotary_embedding(x: Tensor, cos: Tensor, sin: Tensor, interleaved: bool = False) -> Tensor:\n"
    "    \"\"\"Turn the first features of x, [batch, heads, length, size], by angles of [batch, length, "
    "pairs].\"\"\"\n"
    "    cos, sin, width = cos.unsqueeze(1), sin.unsqueeze(1), 2 * cos.shape[-1]\n"
    "    a, b = (x[..., 0:width:2], x[..., 1:width:2]) if interleaved else x[..., :width].chunk(2, -1)\n"
    "    pairs = torch.stack((a * cos - b * sin, a * sin + b * cos), -1 if interleaved else -2)\n"
    "    return torch.cat((pairs.flatten(-2), x[..., width:]), -1)",
};

static const Definition packed_rotary_definition = {
    "packed_rotary_embedding",
    "def packed_rotary_embedding(x: Tensor, cos: Tensor, sin: Tensor, heads: int = 0, interleaved: bool = False) "
    "-> Tensor:\n"
    "    \"\"\"The same for [batch, length, heads * size]. Without a count of heads, the angles tell the size of "
    "one.\"\"\"\n"
    "    x = x.unflatten(2, (heads, -1) if heads else (-1, 2 * cos.shape[-1])).transpose(1, 2)\n"
    "    return rotary_embedding(x, cos, sin, interleaved).transpose(1, 2).flatten(2)",
    &rotary_definition,
};

const char *py_rotary_embedding(Call *c, const char *cos, const char *sin) {
    bool is_packed = input_shape(c->site, 0).rank == 3;
    return py(c, "%s(x0, %s, %s%s%s)", py_defined(c, is_packed ? &packed_rotary_definition : &rotary_definition), cos,
              sin, py_keyword(c, "heads", is_packed ? py_int(c, attr_int(c->site, "num_heads")) : NULL, "0"),
              attr_int(c->site, "interleaved") ? ", interleaved=True" : "");
}

bool turns_by_all_angles(const Site *s, size_t angles) {
    int64_t stated = attr_int(s, "rotary_embedding_dim");
    return !stated || dim_is(dim_times(shape_dim(input_shape(s, angles), -1), 2), stated);
}

static const char *write_rotary_embedding(Call *c, Site *s) {
    int64_t stated = attr_int(s, "rotary_embedding_dim");
    if (c->module && input_shape(s, 0).ranked && turns_by_all_angles(s, 1))
        return py_rotary_embedding(c, has_input(s, 3) ? "x1[x3]" : "x1", has_input(s, 3) ? "x2[x3]" : "x2");
    const char *y = py_rotated(c, stated ? py_int(c, stated) : NULL);
    const char *lookup = has_input(s, 3) ? "[x3]" : "", *axis = by_packing(c, "num_heads", "2", "1");
    return py(c, "(lambda x, cos, sin: %s)(%s, x1%s.unsqueeze(%s), x2%s.unsqueeze(%s))%s", y,
              by_packing(c, "num_heads", unpacked(c, "x0", "num_heads"), "x0"), lookup, axis, lookup, axis,
              input_shape(s, 0).rank == 4 ? "" : ".reshape(x0.shape)");
}

static const OpDef rows[] = {
    {"Attention", .write_call = write_attention},
    {"LinearAttention", .write_call = write_linear_attention},
    {"RotaryEmbedding", .write_call = write_rotary_embedding},
};

const Family attention_calls = FAMILY(ONNX_DOMAIN, rows);
