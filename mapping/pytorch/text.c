// The call that counts n-grams of integers.
#include "onnx/annotate/call.h"

// For each length that counts, a tuple of it, its n-grams and their places in the output.
static const char *gram_table(Call *c, Site *s) {
    Ints pool = attr_ints(s, "pool_int64s"), starts = attr_ints(s, "ngram_counts");
    Ints places = attr_ints(s, "ngram_indexes");
    Buffer out = {.arena = c->arena};
    size_t seen = 0;
    for (size_t n = 1; n <= starts.count && !c->refused; n++) {
        size_t start = (size_t)starts.items[n - 1], end = n < starts.count ? (size_t)starts.items[n] : pool.count;
        size_t grams = (end - start) / n;
        if (start > end || end > pool.count || (end - start) % n || grams > places.count - seen)
            no_call(c, "Its pool does not divide into the n-grams that it lists.");
        else if (grams && (int64_t)n >= attr_int(s, "min_gram_length") && (int64_t)n <= attr_int(s, "max_gram_length"))
            append(&out, "(%zu, %s, %s), ", n, py_tuple(c, (Ints){.items = pool.items + start, .count = end - start}),
                   py_tuple(c, (Ints){.items = places.items + seen, .count = grams}));
        seen += grams;
    }
    return buffer_text(&out);
}

static const char *write_tf_idf(Call *c, Site *s) {
    Ints places = attr_ints(s, "ngram_indexes");
    bool weighs = attr_floats(s, "weights").count && !attr_is(s, "mode", "TF");
    if (!attr_ints(s, "pool_int64s").count)
        return NULL;
    int64_t last = 0;
    for (size_t i = 0; i < places.count; i++) {
        last = places.items[i] > last ? places.items[i] : last;
        if (weighs && places.items[i] != (int64_t)i)
            return no_call(c, "Runtimes give the weights to the outputs, and the specification to the n-grams.");
    }
    return py(c,
              "(lambda z, size: sum([z.index_add(-1, torch.tensor(places, device=x0.device), "
              "(x0.unfold(-1, (n - 1) * d + 1, 1)[..., None, ::d] == torch.tensor(grams, device=x0.device)"
              ".reshape(-1, n)).all(-1).sum(-2).float()) for n, grams, places in (%s) "
              "for d in range(1, 2 + (min(%s, size) if n > 1 else 0)) if (n - 1) * d < size], z))"
              "(x0.new_zeros(*x0.shape[:-1], %s + 1).float(), x0.shape[-1])%s%s",
              gram_table(c, s), py_int(c, attr_int(s, "max_skip_count")), py_int(c, last),
              attr_is(s, "mode", "IDF") ? ".clamp(max=1)" : "",
              weighs ? py_template(c, " * torch.tensor($weights, device=x0.device)") : "");
}

static const OpDef rows[] = {
    {"TfIdfVectorizer", .write_call = write_tf_idf},
};

const Family text_calls = FAMILY(ONNX_DOMAIN, rows);
