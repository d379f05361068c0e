// A node against its signature: operand types, type variables, and the types of its outputs.
#include "onnx/check/infer.h"
#include "onnx/check/report.h"
#include "onnx/check/signature.h"
#include "onnx/check/steps.h"

enum { LISTED_TYPES = 16 };

static const char *choices_text(Site *s, const TypeSet *set) {
    Names names = type_set_names(s->arena, set, true);
    if (names.count <= LISTED_TYPES)
        return joined(s->arena, names, " or ");
    return text(s->arena, "one of the %zu types that 'onnxvet ops %s' lists", names.count, s->node->op_type);
}

static const char *type_help(Site *s, const Formal *formal, const Type *type, bool is_input, size_t index) {
    if (is_input && type->kind == TYPE_OPTIONAL && type_set_admits(formal->types, type->inner))
        return "take its value out with OptionalGetElement";
    if (is_input && type->kind == TYPE_SEQUENCE && type_set_admits(formal->types, type->inner))
        return "take one item with SequenceAt, or join them with ConcatFromSequence";
    const char *help =
        text(s->arena, "%s %s",
             is_input && type->kind == TYPE_TENSOR && formal->types->forms[FORM_TENSOR] ? "Cast it to" : "it must be",
             choices_text(s, formal->types));
    for (const OpVersion *later = next_version(s->op); later; later = next_version(later)) {
        const Formal *then = formal_at(is_input ? later->signature->inputs : later->signature->outputs, index);
        if (then && !later->signature->deprecated && same_text(then->name, formal->name) &&
            type_set_admits(then->types, type))
            return text(s->arena, "that is allowed from opset %d on; at this opset, %s", later->signature->since, help);
    }
    return help;
}

static const char *bare_type_text(Site *s, const Type *type) {
    Type bare = type_without_shape(s->arena, *type);
    return type_text(s->arena, &bare);
}

// Leaves in `bound` the input that gives each type variable its type, counted from 1.
static void check_input_types(Site *s, uint32_t *bound) {
    for (size_t i = 0; i < input_count(s) && !s->failed; i++) {
        const Formal *formal = formal_at(s->op->signature->inputs, i);
        const Type *type = &input_fact(s, i)->type;
        if (!formal || !type->kind)
            continue;
        if (!type_set_admits(formal->types, type))
            fail_input(s, i, RULE_TYPE_NOT_ALLOWED, type_help(s, formal, type, true, i),
                       "%s does not take %s%s, and has %s", s->node->op_type, bare_type_text(s, type),
                       version_phrase(s), input_label(s, i));
        if (formal->variable == FIXED_TYPE || formal->option == OPTION_MIXED)
            continue;
        uint32_t *first = &bound[formal->variable];
        const Type *earlier = *first ? &input_fact(s, *first - 1)->type : NULL;
        if (earlier && types_clash(earlier, type))
            fail_input(s, i, RULE_TYPE_MISMATCH,
                       text(s->arena, "Cast '%s' to %s, or the other to %s", s->node->inputs.items[i]->name,
                            bare_type_text(s, earlier), bare_type_text(s, type)),
                       "%s needs one type for %s and %s", s->node->op_type, input_label(s, *first - 1),
                       input_label(s, i));
        else if (!earlier || !type_is_complete(earlier))
            *first = (uint32_t)i + 1;
    }
}

static void set_output_types(Site *s, const uint32_t *bound) {
    for (size_t i = 0; i < output_count(s); i++) {
        const Formal *formal = formal_at(s->op->signature->outputs, i);
        if (!formal)
            break;
        size_t source = formal->variable == FIXED_TYPE || formal->option == OPTION_MIXED ? 0 : bound[formal->variable];
        const Type *tied = source ? &input_fact(s, source - 1)->type : NULL;
        set_output_type(s, i,
                        tied && type_is_complete(tied) ? type_without_shape(s->arena, *tied)
                                                       : type_set_common(s->arena, formal->types));
    }
    const char *name = s->op->row.element_from;
    if (name && (attr(s, name) || !has_attr(s, name)))
        set_output_element(s, 0, attr_element(s, name, input_element(s, 0)));
}

void check_signature(Site *s) {
    // A node written for another opset is one fault, though both its attributes and its operands show it.
    bool attributes_sound = check_stated_attributes(s);
    bool counts_sound = check_operand_counts(s, attributes_sound);
    uint32_t bound[MAX_TYPE_VARIABLES] = {0};
    if (counts_sound)
        check_input_types(s, bound);
    s->failed |= !attributes_sound || !counts_sound;
    if (!s->failed)
        set_output_types(s, bound);
}

void check_output_types(Site *s) {
    for (size_t i = 0; i < output_count(s); i++) {
        const Formal *formal = formal_at(s->op->signature->outputs, i);
        const Type *type = &output_fact(s, i)->type;
        bool allowed = !formal || !type->kind || type_set_admits(formal->types, type);
        // Exporters wrote integer constants long before opset 9 allowed them.
        if (!allowed && s->checker && s->version == 1 && has_trait(s->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) &&
            element_info(type->element)->ir_version <= OLDEST_IR_VERSION)
            warn(s, RULE_OPERATOR_RUNTIME_ONLY, "for other runtimes, 'onnxvet convert --opset 9' makes it legal",
                 "%s cannot give %s%s; only ONNX Runtime accepts it there", s->node->op_type, bare_type_text(s, type),
                 version_phrase(s));
        else if (!allowed)
            fail(s, RULE_TYPE_NOT_ALLOWED, type_help(s, formal, type, false, i), "%s cannot give %s as %s%s",
                 s->node->op_type, bare_type_text(s, type), formal->name, version_phrase(s));
        for (int axis = 0; axis < type->shape.rank; axis++)
            if (dim_is_constant(type->shape.dims[axis]) && type->shape.dims[axis].value < 0)
                fail(s, RULE_SHAPE_MISMATCH, "check its attributes and constant inputs against the sizes of its data",
                     "%s would give the shape %s, with a negative size", s->node->op_type,
                     shape_text(s->arena, type->shape));
    }
}
