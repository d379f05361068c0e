// Simpler forms of arithmetic, comparison and logic.
#include "mapping/patterns/channels.h"
#include "mapping/patterns/gelu.h"
#include "mapping/patterns/linear.h"
#include "mapping/patterns/match.h"
#include "mapping/patterns/normalize.h"
#include "mapping/patterns/sizes.h"

#include <math.h>

// The position of an operand that is filled with `unit` and widens nothing, or -1. `found` gets it with its sign.
static int unit_operand(const Builder *b, const Site *s, double unit, double *found) {
    int first = has_trait(s->op, COMMUTATIVE) ? 0 : 1;
    for (int i = 1; i >= first && broadcasts_plainly(s); i--)
        if (broadcasts_into(input_shape(s, (size_t)i), input_shape(s, !i)) &&
            is_uniform(b, input_value(s, (size_t)i), found) && *found == unit)
            return i;
    return -1;
}

static Value *without_unit(const Builder *b, const Site *s, double unit) {
    double found;
    int position = unit_operand(b, s, unit, &found);
    return position < 0 ? NULL : input_value(s, !position);
}

static Value *without_one(Builder *b, Site *s) {
    return without_unit(b, s, 1);
}

static Value *without_false(Builder *b, Site *s) {
    return without_unit(b, s, 0);
}

// Runtimes raise integers as floats, which rounds them.
static Value *without_exponent(Builder *b, Site *s) {
    return element_is_float(input_element(s, 0)) ? without_unit(b, s, 1) : NULL;
}

// In a sum of products, the sign of a zero is the runtime's choice anyway.
static bool is_sum_of_products(const Value *value) {
    return is_made_by(value, "MatMul") || is_made_by(value, "Gemm") || is_made_by(value, "Conv");
}

static bool ignores_sign_of_zero(const Node *node) {
    static const char *const others[] = {"Abs", "Cos", "Exp", "LogSoftmax", "Sigmoid", "Softmax"};
    const Value *result = value_at(node->outputs, 0);
    for (size_t i = 0; i < COUNT(others); i++)
        if (is_made_by(result, others[i]))
            return true;
    return is_sum_of_products(result);
}

static bool is_sign_of_zero_unseen(const Value *value) {
    uint32_t blind = 0;
    EACH_READER (use, value)
        blind += ignores_sign_of_zero(use->node);
    return blind == value->uses;
}

// Adding 0 turns -0 into 0, which a later division would tell by the sign of its infinity.
static Value *without_zero(Builder *b, Site *s) {
    double zero;
    int position = unit_operand(b, s, 0, &zero);
    if (position < 0)
        return NULL;
    Value *x = input_value(s, !position);
    bool adds_negative_zero = signbit(same_text(s->node->op_type, "Sub") ? -zero : zero);
    bool is_exact = element_is_integer(output_element(s, 0)) || adds_negative_zero;
    return is_exact || is_sum_of_products(x) || is_sign_of_zero_unseen(s->node->outputs.items[0]) ? x : NULL;
}

static Value *choose_side(Builder *b, Site *s) {
    double condition;
    if (!is_uniform(b, input_value(s, 0), &condition))
        return NULL;
    size_t taken = condition ? 1 : 2;
    bool is_whole = broadcasts_into(input_shape(s, 0), input_shape(s, taken)) &&
                    broadcasts_into(input_shape(s, 3 - taken), input_shape(s, taken));
    return is_whole ? input_value(s, taken) : NULL;
}

static Value *swap_sides(Builder *b, Site *s) {
    Site negation;
    if (!is_sole_result_of(b, input_value(s, 0), "Not", &negation))
        return NULL;
    return emit_like(b, s, VALUES(input_value(&negation, 0), input_value(s, 2), input_value(s, 1))).items[0];
}

static Value *remove_dropout(Builder *b, Site *s) {
    bool infers =
        attr_int_or(s, "is_test", 1) && (!value_at(s->node->inputs, 2) || is_filled_with(b, input_value(s, 2), 0));
    return infers ? input_value(s, 0) : NULL;
}

static Value *only_operand(Builder *b, Site *s) {
    (void)b;
    return input_count(s) == 1 ? input_value(s, 0) : NULL;
}

// Whether the other operands supply every axis and size that one has beyond `small`.
static bool others_supply(const Site *s, size_t index, Shape small) {
    Shape large = input_shape(s, index);
    for (int back = 1; back <= large.rank; back++) {
        Dim size = shape_dim(large, -back);
        bool is_supplied = back <= small.rank && dim_same(size, shape_dim(small, -back));
        for (size_t i = 0; i < input_count(s); i++)
            is_supplied |= i != index && back <= input_shape(s, i).rank &&
                           (dim_is(size, 1) || dim_same(size, shape_dim(input_shape(s, i), -back)));
        if (!is_supplied)
            return false;
    }
    return large.ranked && small.ranked;
}

static Value *leave_to_broadcasting(Builder *b, Site *s) {
    for (size_t i = 0; i < input_count(s) && input_count(s) <= MAX_FOLDED_INPUTS && broadcasts_plainly(s); i++) {
        Site maker;
        Value *large = input_value(s, i), *small = NULL;
        double number;
        if (is_result_of(b, large, "Expand", &maker) && others_supply(s, i, input_shape(&maker, 0)))
            small = input_value(&maker, 0);
        else if (is_made_by(large, "ConstantOfShape") && others_supply(s, i, SCALAR_SHAPE) &&
                 is_uniform(b, large, &number))
            small = scalar_like(b, large, number);
        if (small)
            return emit_like(b, s, inputs_with(b, s, i, small)).items[0];
    }
    return NULL;
}

#define UNIT(function)                                                                                                 \
    { "remove-units", "removes times 1, plus 0 and their kin", function }
#define BROADCAST                                                                                                      \
    { "skip-expands", "leaves to broadcasting what an Expand or ConstantOfShape did for it", leave_to_broadcasting }
#define ONLY_BROADCAST .patterns = PATTERNS(BROADCAST)
#define VARIADIC .patterns = PATTERNS({REMOVE_NO_OPS, only_operand}, BROADCAST)

static const OpDef rows[] = {
    {"Add", .patterns = PATTERNS(FUSE_NORM(fuse_norm_bias), UNIT(without_zero), REBUILD_SIZES, BROADCAST,
                                 FUSE_CHANNEL_CONSTANTS, FUSE_GEMM(fuse_addend))},
    {"And", .patterns = PATTERNS(UNIT(without_one), BROADCAST)},
    {"Div", .patterns = PATTERNS(UNIT(without_one), REBUILD_SIZES, BROADCAST, FUSE_CHANNEL_CONSTANTS,
                                 FUSE_NORM(fuse_norm), FUSE_GELU)},
    {"Dropout", .patterns = PATTERNS({REMOVE_NO_OPS, remove_dropout})},
    {"Equal", ONLY_BROADCAST},
    {"Greater", ONLY_BROADCAST},
    {"GreaterOrEqual", ONLY_BROADCAST},
    {"Less", ONLY_BROADCAST},
    {"LessOrEqual", ONLY_BROADCAST},
    {"Max", VARIADIC},
    {"Mean", VARIADIC},
    {"Min", VARIADIC},
    {"Mul", .patterns = PATTERNS(UNIT(without_one), REBUILD_SIZES, BROADCAST, FUSE_CHANNEL_CONSTANTS,
                                 FUSE_NORM(fuse_norm), FUSE_NORM(fuse_norm_scale), FUSE_GELU)},
    {"Or", .patterns = PATTERNS(UNIT(without_false), BROADCAST)},
    {"Pow", .patterns = PATTERNS(UNIT(without_exponent))},
    {"Sub", .patterns = PATTERNS(UNIT(without_zero), REBUILD_SIZES, BROADCAST, FUSE_CHANNEL_CONSTANTS)},
    {"Sum", VARIADIC},
    {"Where",
     .patterns = PATTERNS({REMOVE_NO_OPS, choose_side}, REBUILD_SIZES, BROADCAST,
                          {"swap-sides", "swaps the sides of a Where in place of a Not before it", swap_sides})},
    {"Xor", .patterns = PATTERNS(UNIT(without_false), BROADCAST)},
};

const Family elementwise_patterns = FAMILY(ONNX_DOMAIN, rows);
