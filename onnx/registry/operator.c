#include "onnx/registry/operator.h"

static const struct {
    const char *name, *meaning;
} traits[TRAIT_COUNT] = {
#define TRAIT(id, name, meaning) {name, meaning},
#include "onnx/registry/traits.def"
#undef TRAIT
};

const char *trait_name(TraitIndex trait) {
    return traits[trait].name;
}

const char *trait_meaning(TraitIndex trait) {
    return traits[trait].meaning;
}

const OpVersion *version_at(const Operator *op, int64_t opset) {
    for (size_t i = op->versions.count; i-- > 0;)
        if (op->versions.items[i].signature->since <= opset)
            return &op->versions.items[i];
    return NULL;
}

const OpVersion *next_version(const OpVersion *version) {
    const Operator *op = version->operator_;
    return version + 1 < op->versions.items + op->versions.count ? version + 1 : NULL;
}

static bool only_tensors_of(const TypeSet *set, ElementSet elements) {
    for (Form form = FORM_TENSOR + 1; form < FORM_COUNT; form++)
        if (set->forms[form])
            return false;
    return !(set->forms[FORM_TENSOR] & ~elements);
}

static bool all_are(Formals formals, ElementSet elements) {
    EACH (formal, formals)
        if (!only_tensors_of(formal->types, elements))
            return false;
    return formals.count > 0;
}

// Whether the operands of two formals always have one type.
static bool are_tied(const Formal *a, const Formal *b) {
    if (a->variable != FIXED_TYPE && a->variable == b->variable && a->option != OPTION_MIXED &&
        b->option != OPTION_MIXED)
        return true;
    ElementSet elements = a->types->forms[FORM_TENSOR];
    return !(elements & (elements - 1)) && only_tensors_of(a->types, elements) && only_tensors_of(b->types, elements);
}

static bool all_tied(Formals formals, const Formal *first) {
    EACH (formal, formals)
        if (!are_tied(first, formal))
            return false;
    return true;
}

static bool has_regions(const Signature *signature) {
    EACH (attribute, signature->attributes)
        if (attribute->usual.type == ATTRIBUTE_GRAPH || attribute->usual.type == ATTRIBUTE_GRAPHS)
            return true;
    return false;
}

static Traits derived_traits(const Signature *signature, const OpDef *row) {
    Formals inputs = signature->inputs, outputs = signature->outputs;
    ElementSet floats = elements_of_class(CLASS_FLOAT), bools = elements_of_class(CLASS_BOOL);
    ElementSet integers = elements_of_class(CLASS_SIGNED) | elements_of_class(CLASS_UNSIGNED);
    bool tied = inputs.count && all_tied(inputs, inputs.items) && all_tied(outputs, inputs.items);
    bool pure = row->traits & PURE, elementwise = row->traits & ELEMENTWISE, regions = has_regions(signature);
    const bool holds[TRAIT_COUNT] = {
        [TRAIT_SAME_RANK] = row->traits & SAME_SHAPE,
        [TRAIT_FIRST_SHAPE] = row->traits & (SAME_SHAPE | BROADCASTS_TO_FIRST | BROADCASTS_BY_ATTRIBUTE),
        [TRAIT_SAME_ELEMENT_TYPE] = tied,
        [TRAIT_SAME_TYPE] = tied && (row->traits & SAME_SHAPE),
        [TRAIT_FLOAT_OPERANDS] = all_are(inputs, floats),
        [TRAIT_INTEGER_OPERANDS] = all_are(inputs, integers),
        [TRAIT_BOOL_OPERANDS] = all_are(inputs, bools),
        [TRAIT_FLOAT_RESULTS] = all_are(outputs, floats),
        [TRAIT_INTEGER_RESULTS] = all_are(outputs, integers),
        [TRAIT_BOOL_RESULTS] = all_are(outputs, bools),
        [TRAIT_CONSTANT_LIKE] = pure && !inputs.count,
        [TRAIT_SPECULATABLE] = pure && !regions,
        [TRAIT_SCALARIZABLE] = elementwise,
        [TRAIT_VECTORIZABLE] = elementwise,
        [TRAIT_TENSORIZABLE] = elementwise,
        [TRAIT_VARIADIC_OPERANDS] = most_operands(inputs) == SIZE_MAX,
        [TRAIT_VARIADIC_RESULTS] = most_operands(outputs) == SIZE_MAX,
        [TRAIT_OPERAND_SEGMENTS] = row->input_segments,
        [TRAIT_RESULT_SEGMENTS] = row->output_segments,
        [TRAIT_HAS_REGIONS] = regions,
        [TRAIT_RECURSIVE_EFFECTS] = regions,
    };
    Traits derived = 0;
    for (TraitIndex trait = 0; trait < TRAIT_COUNT; trait++)
        derived |= holds[trait] ? TRAIT_BIT(trait) : 0;
    return derived;
}

static ElementSet first_elements(const Signature *signature) {
    Formals formals = signature->inputs.count ? signature->inputs : signature->outputs;
    ElementSet elements = 0;
    for (Form form = 0; form < FORM_COUNT && formals.count; form++)
        elements |= formals.items[0].types->forms[form];
    return elements;
}

void derive_properties(OpVersion *version) {
    const Signature *signature = version->signature;
    OpDef *row = &version->row;
    row->traits |= derived_traits(signature, row);
    bool broadcasts =
        (row->traits & (BROADCASTS | BROADCASTS_TO_FIRST | BROADCASTS_BY_ATTRIBUTE)) || (row->can & BROADCAST_INSIDE);
    version->capabilities = (Capabilities){
        .supports_in_place = row->can & RUN_IN_PLACE,
        .requires_contiguous = row->can & NEED_CONTIGUOUS,
        .preserves_shape = row->traits & FIRST_SHAPE,
        .modifies_dtype = signature->inputs.count && signature->outputs.count &&
                          !are_tied(signature->inputs.items, signature->outputs.items),
        .supports_broadcast = broadcasts,
        .supported_dtypes = first_elements(signature),
    };
}
