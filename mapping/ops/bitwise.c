// Operations on the bits of integers.
#include "mapping/ops/elementwise.h"
#include "onnx/check/infer.h"

static void infer_bit_shift(Site *s) {
    attr_choice(s, "direction", "LEFT RIGHT");
}

static const OpDef rows[] = {
    {"BitShift", BINARY, IN_PLACE, .infer = infer_bit_shift, .torch = "torch.bitwise_left_shift"},
    {"BitwiseAnd", BINARY | COMMUTATIVE, IN_PLACE, .torch = "torch.bitwise_and", .call = "x0 & x1"},
    {"BitwiseNot", UNARY | INVOLUTION, IN_PLACE, .torch = "torch.bitwise_not"},
    {"BitwiseOr", BINARY | COMMUTATIVE, IN_PLACE, .torch = "torch.bitwise_or", .call = "x0 | x1"},
    {"BitwiseXor", BINARY | COMMUTATIVE, IN_PLACE, .torch = "torch.bitwise_xor", .call = "x0 ^ x1"},
};

const Family bitwise_ops = FAMILY(ONNX_DOMAIN, rows);
