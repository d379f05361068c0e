// The call of a product with weights that are packed in blocks.
#include "onnx/annotate/call.h"
#include "onnx/registry/registry.h"

// Each byte holds several numbers, the first in its lowest bits.
static const char *unpacked_rows(Call *c, size_t index, int bits, const char *rows) {
    return py(c, "((x%zu.reshape(%s, -1, 1) >> torch.arange(0, 8, %d, device=x0.device)) & %d).flatten(1)", index, rows,
              bits, (1 << bits) - 1);
}

static const char *write_matmul_nbits(Call *c, Site *s) {
    enum { A, B, SCALES, ZERO_POINTS, GROUPS, BIAS };
    int64_t bits = attr_int(s, "bits");
    bool has_zero = has_input(s, ZERO_POINTS);
    if ((bits != 2 && bits != 4 && bits != 8) || has_input(s, GROUPS) || (has_zero && !input_element(s, ZERO_POINTS)))
        return NULL;
    if (attr_int(s, "accuracy_level") > 1)
        c->note = "The call multiplies in the input's type, where accuracy_level lets a runtime use a coarser one.";
    const char *rows = py_int(c, attr_int(s, "N")), *columns = py_int(c, attr_int(s, "K"));
    const char *zero = !has_zero ? py_int(c, 1 << (bits - 1))
                       : input_element(s, ZERO_POINTS) == ELEMENT_UINT8
                           ? py(c, "%s[:, block]", unpacked_rows(c, ZERO_POINTS, (int)bits, rows))
                           : py(c, "x3.reshape(%s, -1)[:, block]", rows);
    return py(c,
              NN "linear(x0, (lambda block: (%s[:, :%s] - %s) * x2.reshape(%s, -1)[:, block])"
                 "(torch.arange(%s, device=x0.device) // %s)%s)",
              unpacked_rows(c, B, (int)bits, rows), columns, zero, rows, columns, py_int(c, attr_int(s, "block_size")),
              has_input(s, BIAS) ? ", x5" : "");
}

static const OpDef rows[] = {
    {"MatMulNBits", .write_call = write_matmul_nbits},
};

const Family microsoft_blocks_calls = FAMILY(MICROSOFT_DOMAIN, rows);
