// The call of Einsum.
#include "mapping/ops/einsum.h"
#include "onnx/annotate/call.h"

static void append_term(Buffer *out, const char *term) {
    for (; *term; term++)
        append_bytes(out, *term == ELLIPSIS ? "..." : term, *term == ELLIPSIS ? 3 : 1);
}

static const char *write_einsum(Call *c, Site *s) {
    Equation equation;
    if (!read_equation(s, &equation))
        return no_call(c, "Its equation cannot be read.");
    // PyTorch sums narrower integers in int64, and lacks kernels for some.
    bool widens = element_is_integer(input_element(s, 0)) && input_element(s, 0) != ELEMENT_INT64;
    Buffer terms = {.arena = c->arena}, operands = {.arena = c->arena};
    for (size_t i = 0; i < equation.inputs.count; i++) {
        append_term(&terms, equation.inputs.items[i]);
        append_string(&terms, i + 1 < equation.inputs.count ? "," : "->");
        append(&operands, ", x%zu%s", i, widens ? ".long()" : "");
    }
    append_term(&terms, equation.output);
    return py(c, "torch.einsum(%s%s)%s", py_string(c, (Bytes){.data = terms.data, .length = terms.length}),
              buffer_text(&operands), widens || !input_element(s, 0) ? ".to(x0.dtype)" : "");
}

static const OpDef rows[] = {
    {"Einsum", .write_call = write_einsum},
};

const Family einsum_calls = FAMILY(ONNX_DOMAIN, rows);
