// Computing a node in a wider type, where its own is one that the operator's older version lacks.
#include "onnx/check/constants.h"
#include "onnx/rewrite/building.h"

// `to` holds every number of `from`. A row's `widening` says which of these keep its results.
static const struct {
    ElementSet from;
    Element to;
    Widening needs;
} carriers[] = {
#define E(name) ELEMENT_BIT(ELEMENT_##name)
#define TINY_INTEGERS (E(INT2) | E(UINT2) | E(INT4) | E(UINT4))
#define SHORT_INTEGERS (E(INT8) | E(UINT8) | E(INT16) | E(UINT16))
#define TINY_FLOATS (E(FLOAT8E4M3FN) | E(FLOAT8E4M3FNUZ) | E(FLOAT8E5M2FNUZ) | E(FLOAT4E2M1))
    {E(FLOAT16) | E(BFLOAT16), ELEMENT_FLOAT, WIDEN_FLOATS},
    {SHORT_INTEGERS, ELEMENT_INT32, WIDEN_INTEGERS},
    {SHORT_INTEGERS | E(INT32) | E(UINT32), ELEMENT_INT64, WIDEN_INTEGERS},
    {E(BOOL) | TINY_INTEGERS, ELEMENT_INT32, WIDEN_ALL},
    {E(BOOL) | TINY_INTEGERS | SHORT_INTEGERS | TINY_FLOATS, ELEMENT_FLOAT, WIDEN_ALL},
    // An int64 only where it holds sizes.
    {E(INT32) | E(UINT32) | E(INT64), ELEMENT_DOUBLE, WIDEN_ALL},
};

static Widening widening_of(const OpVersion *version) {
    if (version->row.widening)
        return version->row.widening;
    return has_trait(version, VIEW | STRIDED_VIEW | READS_ONLY_SHAPE) ? WIDEN_ALL : WIDEN_FLOATS;
}

static bool fits_a_double(Site *s, size_t index) {
    Dims dims;
    bool fits = input_dims(s, index, &dims);
    EACH (dim, dims)
        fits &= dim_is_known(*dim) && dim->value > -(INT64_C(1) << 53) && dim->value < INT64_C(1) << 53;
    return fits;
}

// Whether an input is one of those that would change from one type to the other.
static bool is_carried(Site *s, size_t index, Element from, Element to) {
    const Type *type = &input_fact(s, index)->type;
    const Formal *formal = formal_at(s->op->signature->inputs, index);
    return formal && type->kind == TYPE_TENSOR && type->element == from &&
           (formal->types->forms[FORM_TENSOR] & ELEMENT_BIT(to));
}

static bool try_carrier(Builder *b, Element from, Element to) {
    Site *s = b->site;
    Value **inputs = COPY_ARRAY(b->arena, Value *, s->node->inputs.items, input_count(s));
    bool any = false;
    for (size_t i = 0; i < input_count(s); i++) {
        if (!is_carried(s, i, from, to))
            continue;
        if (from == ELEMENT_INT64 && !fits_a_double(s, i))
            return false;
        inputs[i] = cast_to(b, inputs[i], to);
        any = true;
    }
    if (!any)
        return false;
    Values outputs =
        emit_version(b, s->op, (NodeSpec){NULL, {inputs, input_count(s)}, s->attributes, output_count(s)}, s->node);
    for (size_t i = 0; i < outputs.count; i++)
        b->results[i] = outputs.items[i] ? cast_to(b, outputs.items[i], output_element(s, i)) : NULL;
    return !b->refusal;
}

bool emit_widened(Builder *b) {
    Site *s = b->site;
    Widening allowed = widening_of(s->op);
    Journal *journal = &b->replacer->r->journal;
    ElementSet present = 0;
    for (size_t i = 0; i < input_count(s) && !s->node->regions; i++)
        present |= ELEMENT_BIT(input_element(s, i));
    for (size_t row = 0; row < COUNT(carriers); row++)
        for (Element from = ELEMENT_FLOAT; from < ELEMENT_COUNT && carriers[row].needs <= allowed; from++) {
            if (!(present & carriers[row].from & ELEMENT_BIT(from)))
                continue;
            Trial trial = begin_trial(journal);
            if (end_trial(journal, trial, try_carrier(b, from, carriers[row].to)))
                return true;
            b->refusal = NULL;
        }
    return false;
}

// NULL if the targets take it in no wider type.
static Value *restored(Builder *b, size_t index) {
    Value *constant = input_value(b->site, index);
    Element own = value_element(b, constant);
    Journal *journal = &b->replacer->r->journal;
    for (size_t row = 0; row < COUNT(carriers); row++) {
        if (!(carriers[row].from & ELEMENT_BIT(own)) || (own == ELEMENT_INT64 && !fits_a_double(b->site, index)))
            continue;
        Trial trial = begin_trial(journal);
        Value *back = cast_to(b, cast_to(b, constant, carriers[row].to), own);
        if (end_trial(journal, trial, !b->refusal))
            return back;
        b->refusal = NULL;
    }
    return NULL;
}

Value *with_wider_constants(Builder *b, Site *s) {
    for (size_t i = 0; i < input_count(s); i++) {
        const Value *input = input_value(s, i);
        Value *back = input && is_stored_constant(input) && !targets_take(b->replacer, input) ? restored(b, i) : NULL;
        if (back)
            set_input(b, i, back);
    }
    return NULL;
}
