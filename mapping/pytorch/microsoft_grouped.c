// The calls of ONNX Runtime's GroupQueryAttention and rotary positions.
#include "mapping/opsets/microsoft_heads.h"
#include "mapping/pytorch/attention.h"

static const char *write_rotary_embedding(Call *c, Site *s) {
    enum { X, POSITIONS };
    Shape x = input_shape(s, X), positions = input_shape(s, POSITIONS);
    if (x.rank < 3 || !positions.ranked || attr_int(s, "is_packed_batching") || attr_float_or(s, "scale", 1) != 1)
        return NULL;
    int64_t stated = attr_int(s, "rotary_embedding_dim");
    bool packed = x.rank == 3;
    // A single position is that of the first token.
    const char *rows =
        positions.rank == 2 ? "x1" : py(c, "x1 + torch.arange(%s, device=x0.device)[None]", py_size(c, X, -2));
    if (c->module)
        return turns_by_all_angles(s, 2) ? py_rotary_embedding(c, py(c, "x2[%s]", rows), py(c, "x3[%s]", rows)) : NULL;
    const char *heads = !packed  ? "x0"
                        : stated ? py(c, "x0.unflatten(2, (%s, -1))", py_int(c, attr_int(s, "num_heads")))
                                 : "x0.unflatten(2, (-1, 2 * x2.shape[1]))";
    const char *width = stated ? py_int(c, stated) : NULL;
    return py(c, "(lambda x, cos, sin: %s)(%s, *[t[%s].unsqueeze(%d) for t in (x2, x3)])%s", py_rotated(c, width),
              heads, rows, packed ? 2 : 1, packed ? ".flatten(2)" : "");
}

static const Definition cache_definition = {
    "extend_cache",
    "def extend_cache(past: Tensor, new: Tensor, positions: Tensor, total: int) -> Tensor:\n"
    "    \"\"\"Put new tokens at their positions, and zeros behind them. A cache with no room for `total` tokens "
    "grows.\"\"\"\n"
    "    cache = F.pad(past, (0, 0, 0, max(total, past.shape[2]) - past.shape[2]))\n"
    "    is_free = torch.arange(cache.shape[2], device=past.device).unsqueeze(1) >= positions[:, None, :1, None]\n"
    "    return cache.masked_fill(is_free, 0).scatter(2, positions[:, None, :, None].expand_as(new), new)",
};

// The lines that both forms of the attention have.
#define PLACED_HEADS                                                                                                   \
    "    \"\"\"Causal attention that also gives its caches. `last` is the position of each sample's last "             \
    "token.\"\"\"\n"                                                                                                   \
    "    q, k, v = (x.unflatten(2, (-1, past_key.shape[3])).transpose(1, 2) for x in (query, key, value))\n"           \
    "    start = (last.reshape(-1, 1) + 1 - q.shape[2]).clamp(min=0)  # A first prompt may be padded at its end.\n"    \
    "    positions = start + torch.arange(q.shape[2], device=q.device)\n"                                              \
    "    if cos is not None:\n"                                                                                        \
    "        q, k = (rotary_embedding(x, cos[positions], sin[positions], interleaved) for x in (q, k))\n"
#define CAUSAL_MASK                                                                                                    \
    "    age = positions[:, None, :, None] - torch.arange(k.shape[2], device=q.device)\n"                              \
    "    mask = age >= 0 if window is None else (age >= 0) & (age < window)\n"

static const Definition grouped_definition = {
    "group_query_attention",
    "def group_query_attention(\n"
    "    query: Tensor, key: Tensor, value: Tensor, past_key: Tensor, past_value: Tensor, last: Tensor, total: int,\n"
    "    cos: Tensor | None = None, sin: Tensor | None = None, interleaved: bool = False, window: int | None = "
    "None,\n"
    "    scale: float | None = None,\n"
    ") -> tuple[Tensor, Tensor, Tensor]:\n" PLACED_HEADS "    k, v = extend_cache(past_key, k, positions, total), "
    "extend_cache(past_value, v, positions, total)\n" CAUSAL_MASK
    "    y = F.scaled_dot_product_attention(q, k, v, mask, scale=scale, enable_gqa=True)\n"
    "    return y.transpose(1, 2).flatten(2), k, v",
    &cache_definition,
};

static const Definition slide_definition = {
    "slide_cache",
    "def slide_cache(past: Tensor, new: Tensor, positions: Tensor, window: int) -> tuple[Tensor, Tensor, Tensor]:\n"
    "    \"\"\"Give all tokens at hand, the next cache, and the new tokens' slots. A full cache drops what the "
    "window passed.\"\"\"\n"
    "    room, length, start = past.shape[2], new.shape[2], positions[:, :1]\n"
    "    ends = start, start + length\n"
    "    held, kept = (torch.where(end > room, (end - window) % (room - window + 1) + window, end) for end in ends)\n"
    "    slots = positions - start + held\n"
    "    tokens = extend_cache(past, new, slots, room + length)\n"
    "    sources = (held + length - kept + torch.arange(room, device=past.device))[:, None, :, None]\n"
    "    return tokens, F.pad(tokens, (0, 0, 0, room)).gather(2, sources.expand_as(past)), slots",
    &cache_definition,
};

// For what PyTorch's own attention cannot do.
static const Definition stepwise_definition = {
    "stepwise_group_query_attention",
    "def stepwise_group_query_attention(\n"
    "    query: Tensor, key: Tensor, value: Tensor, past_key: Tensor, past_value: Tensor, last: Tensor, total: int,\n"
    "    cos: Tensor | None = None, sin: Tensor | None = None, interleaved: bool = False, window: int | None = "
    "None,\n"
    "    scale: float | None = None, softcap: float = 0.0, sinks: Tensor | None = None, cache_slides: bool = False,\n"
    ") -> tuple[Tensor, Tensor, Tensor]:\n" PLACED_HEADS "    if cache_slides:\n"
    "        k, present_key, _ = slide_cache(past_key, k, positions, window)\n"
    "        v, present_value, positions = slide_cache(past_value, v, positions, window)\n"
    "    else:\n"
    "        k = present_key = extend_cache(past_key, k, positions, total)\n"
    "        v = present_value = extend_cache(past_value, v, positions, total)\n" CAUSAL_MASK
    "    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], 1) for x in (k, v))\n"
    "    scores = (q.float() * (scale or q.shape[3] ** -0.5)) @ k.float().mT\n"
    "    scores = (torch.tanh(scores / softcap) * softcap if softcap else scores).masked_fill(~mask, -torch.inf)\n"
    "    if sinks is not None:  # A sink is one more score, whose weight goes to no value.\n"
    "        scores = torch.cat((scores, sinks.float().reshape(-1, 1, 1).expand(*scores.shape[:3], 1)), -1)\n"
    "    y = scores.softmax(-1)[..., : v.shape[2]].to(v.dtype) @ v\n"
    "    return y.transpose(1, 2).flatten(2), present_key, present_value",
    &slide_definition,
};

enum { QUERY, KEY, VALUE, PAST_KEY, PAST_VALUE, LAST_KEYS, TOTAL, COSINES, SINES, POSITIONS, SCORE_BIAS, SINKS };
enum { QUERY_NORM = 14, KEY_NORM };
enum { SCORES = 3 };

// Any other is lowered.
static bool has_common_form(Call *c, const Site *s) {
    for (size_t i = POSITIONS; i < input_count(s); i++)
        if (has_input(s, i) && i != SINKS && !((i == QUERY_NORM || i == KEY_NORM) && has_input(s, KEY)))
            return false;
    bool has_all_keys =
        !has_input(s, KEY) || dim_same(shape_dim(input_shape(s, KEY), 1), shape_dim(input_shape(s, QUERY), 1));
    return has_all_keys && has_input(s, PAST_KEY) && has_input(s, PAST_VALUE) && !has_output(s, SCORES) &&
           input_element(s, PAST_KEY) == input_element(s, QUERY) &&
           !unknown_attribute(c->arena, s, GROUPED_ATTRIBUTES) && attr_is(s, "k_quant_type", "NONE") &&
           attr_is(s, "v_quant_type", "NONE") && !attr_int(s, "kv_cache_bit_width") &&
           attr_int(s, "local_window_size") &&
           (!attr_int(s, "sliding_window_cache") || attr_int(s, "local_window_size") > 0);
}

// The queries or the keys, with each head normalized if the node has weights for that.
static const char *normalized_heads(Call *c, size_t index, const char *size) {
    if (!has_input(c->site, QUERY_NORM + index))
        return py_input(c, index);
    return py(c, NN "rms_norm(x%zu.unflatten(2, (-1, %s)), (%s,), x%zu, %s).flatten(2)", index, size, size,
              QUERY_NORM + index, py_float(c, attr_float_or(c->site, "qk_norm_epsilon", 1e-6F)));
}

// NULL if the size of a head is not known.
static const char *new_tokens(Call *c, const Site *s) {
    Dim count = dim_of(attr_int(s, "num_heads")), shared = dim_of(attr_int(s, "kv_num_heads"));
    Dim size =
        dim_div(shape_dim(input_shape(s, QUERY), 2), has_input(s, KEY) ? count : dim_add(count, dim_times(shared, 2)));
    if (!dim_is_constant(size) || size.value <= 0)
        return NULL;
    if (has_input(s, KEY))
        return py(c, "%s, %s, x2", normalized_heads(c, QUERY, py_dim(c, size)),
                  normalized_heads(c, KEY, py_dim(c, size)));
    const char *width = py_dim(c, dim_times(shared, size.value));
    return py(c, "*x0.split((%s, %s, %s), dim=2)", py_dim(c, dim_times(count, size.value)), width, width);
}

static const char *write_group_query_attention(Call *c, Site *s) {
    const char *tokens = c->module && has_common_form(c, s) ? new_tokens(c, s) : NULL;
    if (!tokens)
        return NULL;
    bool rotates = attr_int(s, "do_rotary") == 1;
    int64_t window = attr_int(s, "local_window_size");
    const char *sinks = has_input(s, SINKS) ? "x11" : attr_int(s, "smooth_softmax") == 1 ? "x0.new_zeros(1)" : NULL;
    const char *rare =
        py(c, "%s%s%s", attr_float(s, "softcap") > 0 ? py_template(c, ", softcap=$softcap") : "",
           py_keyword(c, "sinks", sinks, NULL), attr_int(s, "sliding_window_cache") ? ", cache_slides=True" : "");
    py_defined(c, &rotary_definition);
    return py_with_caches(c, py(c, "%s(%s, x3, x4, x5, %s%s%s%s%s%s)",
                                py_defined(c, *rare ? &stepwise_definition : &grouped_definition), tokens,
                                py_scalar(c, TOTAL), rotates ? ", x7, x8" : "",
                                rotates && attr_int(s, "rotary_interleaved") == 1 ? ", interleaved=True" : "",
                                py_keyword(c, "window", window > 0 ? py_int(c, window) : NULL, NULL),
                                py_keyword(c, "scale", py_float(c, attr_float(s, "scale")), "0.0"), rare));
}

static const OpDef rows[] = {
    {"GroupQueryAttention", .write_call = write_group_query_attention},
    {"RotaryEmbedding", .statistics = 1U << 2 | 1U << 3, .write_call = write_rotary_embedding},
};

const Family microsoft_grouped_calls = FAMILY(MICROSOFT_DOMAIN, rows);
