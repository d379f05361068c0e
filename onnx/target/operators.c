// Whether a target has a node's operator for its types, and the way out if not.
#include "onnx/target/kernels.h"
#include "onnx/target/target.h"

#include <inttypes.h>

static bool is_listed(const Table *names, const Site *s) {
    return names->count && table_get(names, qualified_name(s->arena, s->node->domain, s->node->op_type));
}

// A constant is data, which a profile judges where it is read.
static bool is_constant(const Site *s) {
    return has_trait(s->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && output_fact(s, 0)->type.kind == TYPE_TENSOR;
}

// A constant shape, axis or index only configures the operator, and never reaches a device as a tensor.
static bool is_setting(const Site *s, size_t index) {
    const Formal *formal = s->op ? formal_at(s->op->signature->inputs, index) : NULL;
    const Value *value = s->node->inputs.items[index];
    ElementSet indices = ELEMENT_BIT(ELEMENT_INT32) | ELEMENT_BIT(ELEMENT_INT64);
    return formal && !(formal->types->forms[FORM_TENSOR] & ~indices) && value &&
           (value->origin == FROM_INITIALIZER || (value->producer && !value->producer->inputs.count));
}

static ElementSet elements_used(const Site *s) {
    ElementSet used = 0;
    for (size_t i = 0; i < input_count(s); i++)
        used |= is_setting(s, i) ? 0 : ELEMENT_BIT(input_element(s, i));
    for (size_t i = 0; i < output_count(s); i++)
        used |= ELEMENT_BIT(output_element(s, i));
    return used & ~ELEMENT_BIT(ELEMENT_UNKNOWN);
}

// Zero if the profile has no limit.
static ElementSet elements_allowed(const Target *target, const Site *s) {
    const ElementSet *own =
        target->operators.count
            ? table_get(&target->operators, qualified_name(s->arena, s->node->domain, s->node->op_type))
            : NULL;
    return own && *own ? *own : target->dtypes;
}

static bool profile_has_operator(const Target *target, const Site *s) {
    return is_constant(s) ||
           (!is_listed(&target->forbidden, s) &&
            (!target->operators.count || is_listed(&target->operators, s) || is_listed(&target->added, s)));
}

static bool profile_has_types(const Target *target, const Site *s) {
    ElementSet allowed = elements_allowed(target, s);
    return is_constant(s) || !allowed || !(elements_used(s) & ~allowed);
}

bool target_runs(Target *target, const Site *s, int64_t opset) {
    return profile_has_operator(target, s) && profile_has_types(target, s) &&
           (!target->release || is_listed(&target->added, s) ||
            has_kernel(target, s, (KernelQuery){target->release, opset}));
}

static const char *elements_text(Arena *arena, ElementSet elements, const char *last) {
    return joined(arena, type_set_names(arena, &(TypeSet){{elements}}, true), last);
}

static const char *conversion_help(const Target *target, const Site *s) {
    return text(s->arena, "try 'onnxvet convert --target %s'", target->source);
}

// Suggests an element type with which the node would have a kernel.
static const char *other_type_help(Target *target, const Site *s, int64_t opset) {
    static const Element common[] = {ELEMENT_FLOAT, ELEMENT_INT64, ELEMENT_INT32, ELEMENT_UINT8, ELEMENT_INT8};
    for (Element from = ELEMENT_FLOAT; from < ELEMENT_COUNT; from++)
        for (size_t i = 0; i < COUNT(common) && (elements_used(s) & ELEMENT_BIT(from)); i++) {
            Element to = common[(i + !element_is_float(from)) % COUNT(common)];
            if (has_kernel(target, s, (KernelQuery){target->release, opset, from, to}))
                return text(s->arena, "use %s in place of %s", element_name(to), element_name(from));
        }
    return NULL;
}

static const char *custom_help(const Target *target, const Site *s) {
    const char *listed = nearest_name(qualified_name(s->arena, s->node->domain, s->node->op_type), target->added_names);
    if (target->release && target->source == target->release->name)
        return text(s->arena,
                    "if a library of custom operators provides it, list it under \"custom_operators\" in a target file "
                    "that extends %s",
                    target->name);
    return text(s->arena, "if the target has it, list it under \"custom_operators\" in %s%s", target->source,
                listed ? text(s->arena, ", which has %s", listed) : "");
}

static const char *operator_help(const Target *target, const Site *s) {
    if (s->op && s->op->row.lower)
        return conversion_help(target, s);
    return builtin_domain(s->node->domain) || is_listed(&target->forbidden, s) ? "build the model from other operators"
                                                                               : custom_help(target, s);
}

static const char *kernel_help(Target *target, const Site *s, int64_t opset) {
    Names ways = {0};
    const char *retyped = other_type_help(target, s, opset);
    if (retyped)
        PUSH(s->arena, ways, retyped);
    for (const Release *later = target->release + 1; later < releases.items + releases.count; later++)
        if (has_kernel(target, s, (KernelQuery){later, opset})) {
            PUSH(s->arena, ways, text(s->arena, "update to %s, the first built-in target that has it", later->name));
            break;
        }
    const Domain *domain = builtin_domain(s->node->domain);
    bool at_other_opset = false;
    for (int64_t other = 1; domain && other <= domain->newest_opset; other++)
        at_other_opset |= has_kernel(target, s, (KernelQuery){target->release, other});
    if (s->op && (at_other_opset || s->op->row.lower || retyped || s->attributes.count))
        PUSH(s->arena, ways, conversion_help(target, s));
    if (!domain)
        PUSH(s->arena, ways, custom_help(target, s));
    return ways.count ? joined(s->arena, ways, ", or ")
                      : "no later built-in target has it either; build the model from other operators";
}

TargetFault operator_fault(Target *target, const Site *s, int64_t opset) {
    if (target_runs(target, s, opset))
        return (TargetFault){0};
    Arena *arena = s->arena;
    const char *name = qualified_name(arena, s->node->domain, s->node->op_type);
    if (!profile_has_operator(target, s))
        return (TargetFault){RULE_TARGET_OPERATOR, text(arena, "%s does not allow %s", target->name, name),
                             operator_help(target, s)};
    if (!profile_has_types(target, s))
        return (TargetFault){RULE_TARGET_TYPE,
                             text(arena, "%s does not allow %s for %s", target->name,
                                  elements_text(arena, elements_used(s) & ~elements_allowed(target, s), " or "), name),
                             text(arena, "use %s", elements_text(arena, elements_allowed(target, s), " or "))};
    KernelQuery query = {target->release, opset};
    const Kernel *exception = exception_for(target, s, query);
    const char *detail =
        exception && exception->attribute  ? text(arena, " with %s=%d", exception->attribute, exception->value)
        : has_any_kernel(target, s, query) ? text(arena, " with %s", elements_text(arena, elements_used(s), " and "))
                                           : "";
    return (TargetFault){
        RULE_TARGET_KERNEL,
        text(arena, "%s has no kernel for %s at opset %" PRId64 "%s", target->name, name, opset, detail),
        kernel_help(target, s, opset)};
}
