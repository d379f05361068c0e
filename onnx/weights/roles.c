#include "onnx/weights/roles.h"

#include "onnx/precision/numerics.h"

static bool is_understood(const Site *s) {
    return s->op && s->analysis->flaws[s->node->id] != MALFORMED;
}

const Roles *roles_of(const Site *s) {
    return is_understood(s) ? s->op->row.roles : NULL;
}

const Scale *scale_at(const Site *s, size_t input) {
    const Roles *roles = roles_of(s);
    for (const Scale *scale = roles ? roles->scales : NULL; scale && scale->name; scale++)
        if (input_named(s, scale->name) == input)
            return scale;
    return NULL;
}

// Indices and sizes have a type of their own.
static bool is_data(const Site *s, size_t input) {
    const Formal *first = formal_at(s->op->signature->inputs, 0), *own = formal_at(s->op->signature->inputs, input);
    return !input || (first && own && own->variable != FIXED_TYPE && own->variable == first->variable);
}

static Role derived_role(const Site *s, size_t input) {
    if (has_trait(s->op, READS_ONLY_SHAPE))
        return IGNORED;
    if (has_trait(s->op, VIEW))
        return input ? MIXED : KEPT;
    bool sums = s->op->row.loops || s->op->row.macs;
    // The numerics take the node to be sound.
    if (s->op->from_user || is_faulty(s))
        return sums ? WEIGHTED : OPAQUE;
    Numerics numerics = numerics_of(s);
    if (numerics.mask && input_named(s, numerics.mask) == input)
        return SOFTMAXED;
    switch (numerics.effect) {
    case MOVES:
        return is_data(s, input) ? PICKED : MIXED;
    case MULTIPLIES:
        return FACTOR;
    case DIVIDES:
        return input ? DIVISOR : FACTOR;
    case INVERTS:
        return input ? MIXED : INVERTED;
    case CONVERTS:
        return input ? IGNORED : CAST;
    case CONTROLS:
        return HANDED;
    default:
        return sums ? WEIGHTED : MIXED;
    }
}

Role role_of(const Site *s, size_t input) {
    if (s->node->callee)
        return HANDED;
    if (!is_understood(s))
        return OPAQUE;
    const Roles *roles = roles_of(s);
    if (!roles)
        return derived_role(s, input);
    if (roles->score && input_named(s, roles->score) == input)
        return SOFTMAXED;
    const Scale *scale = scale_at(s, input);
    Role role = scale                                          ? scale->role
                : roles->decide                                ? roles->decide(s, input)
                : input < LISTED_ROLES && roles->inputs[input] ? roles->inputs[input]
                                                               : roles->others;
    return role ? role : derived_role(s, input);
}
