// Arithmetic, comparison, logic and casts: one result element for each place in the inputs.
#include "mapping/ops/elementwise.h"

#include "onnx/check/infer.h"

static void infer_bit_shift(Site *s) {
    attr_choice(s, "direction", "LEFT RIGHT");
}

static void infer_clip(Site *s) {
    expect_scalar(s, 1);
    expect_scalar(s, 2);
}

static void infer_mod(Site *s) {
    if (!attr_in_range(s, "fmod", 0, 1) && element_is_float(input_element(s, 0)))
        fail(s, RULE_ATTRIBUTE_VALUE, "set fmod=1; the result then has the sign of the dividend",
             "Mod needs fmod=1 for %s", input_label(s, 0));
}

static const OpDef rows[] = {
    {"Abs", UNARY | IDEMPOTENT, IN_PLACE, .torch = "torch.abs"},
    {"Add", OLD_BINARY, IN_PLACE, .torch = "torch.add"},
    {"Add", BINARY | COMMUTATIVE, .since = 7},
    {"BitShift", BINARY, IN_PLACE, .infer = infer_bit_shift, .torch = "torch.bitwise_left_shift"},
    {"Clip", PURE | ELEMENTWISE | FIRST_SHAPE | IDEMPOTENT, IN_PLACE, .infer = infer_clip, .torch = "torch.clamp"},
    {"Mod", BINARY, IN_PLACE, .infer = infer_mod, .torch = "torch.remainder"},
    {"Neg", UNARY | INVOLUTION, IN_PLACE, .torch = "torch.neg"},
};

const Family elementwise_ops = FAMILY(ONNX_DOMAIN, rows);
