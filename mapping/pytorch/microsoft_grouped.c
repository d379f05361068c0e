// The call of ONNX Runtime's rotary positions.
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
    const char *heads = !packed  ? "x0"
                        : stated ? py(c, "x0.unflatten(2, (%s, -1))", py_int(c, attr_int(s, "num_heads")))
                                 : "x0.unflatten(2, (-1, 2 * x2.shape[1]))";
    const char *width = stated ? py_int(c, stated) : NULL;
    return py(c, "(lambda x, cos, sin: %s)(%s, *[t[%s].unsqueeze(%d) for t in (x2, x3)])%s", py_rotated(c, width),
              heads, rows, packed ? 2 : 1, packed ? ".flatten(2)" : "");
}

static const OpDef rows[] = {
    {"RotaryEmbedding", .statistics = 1U << 2 | 1U << 3, .write_call = write_rotary_embedding},
};

const Family microsoft_grouped_calls = FAMILY(MICROSOFT_DOMAIN, rows);
