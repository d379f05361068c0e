#include "onnx/precision/numerics.h"

static const struct {
    const char *name, *words;
} reasons[REASON_COUNT] = {
#define REASON(id, name, words) [FOR_##id] = {name, words},
#include "onnx/precision/reasons.def"
#undef REASON
};

const char *reason_name(Reason reason) {
    return reasons[reason].name;
}

const char *reason_words(Reason reason) {
    return reasons[reason].words;
}

static Effect derived_effect(const OpVersion *op) {
    if (has_trait(op, VIEW | STRIDED_VIEW) || op->row.widening == WIDEN_ALL)
        return MOVES;
    return op->row.loops || op->row.macs ? PRODUCT : PASSES;
}

Numerics numerics_of(const Site *s) {
    const OpDef *row = &s->op->row;
    Numerics numerics = !row->numerics          ? (Numerics){0}
                        : row->numerics->decide ? row->numerics->decide(s)
                                                : *row->numerics;
    numerics.effect = numerics.effect ? numerics.effect : derived_effect(s->op);
    numerics.typed_by = numerics.typed_by ? numerics.typed_by : row->element_from;
    return numerics;
}
