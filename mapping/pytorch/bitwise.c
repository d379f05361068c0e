// The calls of bit operations that need code.
#include "mapping/pytorch/stand_in.h"

static const char *shifted(Call *c, const char *symbol) {
    return from_wrapping(c, py(c, "%s %s %s", to_wrapping(c, "x0"), symbol, to_wrapping(c, "x1")));
}

static const char *write_bit_shift(Call *c, Site *s) {
    if (attr_is(s, "direction", "LEFT"))
        return shifted(c, "<<");
    c->equivalent = "torch.bitwise_right_shift";
    if (input_element(s, 0) != ELEMENT_UINT64)
        return shifted(c, ">>");
    // Shifting an int64 copies its sign, so the first step clears that bit.
    return in_first_type(c,
                         "(lambda a, b: torch.where(b == 0, a, (a >> 1 & 2**63 - 1) >> b - 1))(x0.long(), x1.long())");
}

static const char *write_bitwise_not(Call *c, Site *s) {
    (void)s;
    return from_wrapping(c, py(c, "~%s", to_wrapping(c, "x0")));
}

static const OpDef rows[] = {
    {"BitShift", .write_call = write_bit_shift},
    {"BitwiseNot", .write_call = write_bitwise_not},
};

const Family bitwise_calls = FAMILY(ONNX_DOMAIN, rows);
