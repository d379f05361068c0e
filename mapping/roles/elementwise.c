#include "onnx/weights/roles.h"

// Before version 11 the bounds are attributes, with finite defaults.
static Role clip_role(const Site *s, size_t input) {
    if (input)
        return input == 1 ? GREATEST : LEAST;
    bool has_lower = s->version < 11 || has_input(s, 1), has_upper = s->version < 11 || has_input(s, 2);
    return has_lower && has_upper ? SATURATED : has_lower ? GREATEST : has_upper ? LEAST : KEPT;
}

static const OpDef rows[] = {
    {"Abs", ROLES({MAGNITUDE})},
    {"Add", ROLES(.others = ADDED)},
    {"Atan", ROLES({SATURATED})},
    {"Ceil", ROLES({ADDED})},
    {"Clip", ROLES(.decide = clip_role)},
    {"Dropout", ROLES({KEPT})},
    {"Equal", ROLES(.others = COMPARED)},
    {"Exp", ROLES({GREATEST})}, // It ends a mask in a softmax that is written out.
    {"Floor", ROLES({ADDED})},
    {"Greater", ROLES(.others = COMPARED)},
    {"GreaterOrEqual", ROLES(.others = COMPARED)},
    {"IsInf", ROLES({IGNORED})},
    {"IsNaN", ROLES({IGNORED})},
    {"Less", ROLES(.others = COMPARED)},
    {"LessOrEqual", ROLES(.others = COMPARED)},
    {"Max", ROLES(.others = GREATEST)},
    {"Mean", ROLES(.others = ADDED)},
    {"Min", ROLES(.others = LEAST)},
    {"Mod", ROLES({MIXED, MODULUS})},
    {"Neg", ROLES({SUBTRACTED})},
    {"Round", ROLES({ADDED})},
    {"Sign", ROLES({SATURATED})},
    {"Sqrt", ROLES({ROOTED})},
    {"Sub", ROLES({ADDED, SUBTRACTED})},
    {"Sum", ROLES(.others = ADDED)},
    {"Where", ROLES({MIXED, SELECTED, SELECTED})},
};

const Family elementwise_roles = FAMILY(ONNX_DOMAIN, rows);
