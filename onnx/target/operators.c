#include "onnx/target/operators.h"

#include "onnx/target/kernels.h"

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
static ElementSet elements_allowed(const Profile *profile, const Site *s) {
    const ElementSet *own =
        profile->operators.count
            ? table_get(&profile->operators, qualified_name(s->arena, s->node->domain, s->node->op_type))
            : NULL;
    return own && *own ? *own : profile->dtypes;
}

static bool profile_has_operator(const Target *target, const Profile *profile, const Site *s) {
    return !is_listed(&profile->forbidden, s) &&
           (!profile->operators.count || is_listed(&profile->operators, s) || is_listed(&target->added, s));
}

static const char *elements_text(Arena *arena, ElementSet elements, const char *last) {
    return joined(arena, type_set_names(arena, &(TypeSet){{elements}}, true), last);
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
    if (target->is_builtin)
        return text(s->arena,
                    "if a library of custom operators provides it, list it under \"custom_operators\" in a target file "
                    "that extends %s",
                    target->name);
    return text(s->arena, "if the target has it, list it under \"custom_operators\" in %s%s", target->source,
                listed ? text(s->arena, ", which has %s", listed) : "");
}

static const char *operator_help(const Target *target, const Profile *profile, const Site *s) {
    if (profile->falls_back)
        return s->op && s->op->row.lower && same_text(s->node->domain, MICROSOFT_DOMAIN)
                   ? "try 'onnxvet convert --standard'"
                   : NULL;
    if (s->op && (s->op->row.lower || s->op->row.workarounds))
        return conversion_help(s->arena, target);
    return builtin_domain(s->node->domain) || is_listed(&profile->forbidden, s) ? "build the model from other operators"
                                                                                : custom_help(target, s);
}

static const char *kernel_help(Target *target, const Site *s, int64_t opset, bool may_convert) {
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
    if (may_convert && s->op && (at_other_opset || s->op->row.lower || retyped || s->attributes.count))
        PUSH(s->arena, ways, conversion_help(s->arena, target));
    if (!domain)
        PUSH(s->arena, ways, custom_help(target, s));
    return ways.count ? joined(s->arena, ways, ", or ")
                      : "no later built-in target has it either; build the model from other operators";
}

static TargetFault profile_fault(const Target *target, const Profile *profile, const Site *s) {
    Arena *arena = s->arena;
    bool has_operator = profile_has_operator(target, profile, s);
    ElementSet allowed = elements_allowed(profile, s), lacked = allowed ? elements_used(s) & ~allowed : 0;
    if (is_constant(s) || (has_operator && !lacked))
        return (TargetFault){0};
    const char *name = qualified_name(arena, s->node->domain, s->node->op_type);
    const char *verb = profile->is_builtin || profile->falls_back ? "have" : "allow";
    if (!has_operator)
        return (TargetFault){RULE_TARGET_OPERATOR, text(arena, "%s does not %s %s", target->name, verb, name),
                             operator_help(target, profile, s)};
    const char *help = text(arena, "use %s", elements_text(arena, allowed, " or "));
    return (TargetFault){
        RULE_TARGET_TYPE,
        text(arena, "%s does not %s %s for %s", target->name, verb, elements_text(arena, lacked, " or "), name), help,
        .advice = help};
}

static TargetFault kernel_fault(Target *target, const Site *s, int64_t opset) {
    Arena *arena = s->arena;
    const char *name = qualified_name(arena, s->node->domain, s->node->op_type);
    KernelQuery query = {target->release, opset};
    const Kernel *exception = exception_for(target, s, query);
    const char *detail =
        exception && exception->attribute  ? text(arena, " with %s=%d", exception->attribute, exception->value)
        : has_any_kernel(target, s, query) ? text(arena, " with %s", elements_text(arena, elements_used(s), " and "))
                                           : "";
    const char *message =
        text(arena, "%s has no kernel for %s at opset %" PRId64 "%s", target->name, name, opset, detail);
    // Seeking the way out tries every release, opset and type.
    Arena *lasting = target->arena;
    TableEntry *entry = table_entry_copying(lasting, &target->kernel_faults, message, strlen(message));
    if (!entry->value) {
        TargetFault fault = {RULE_TARGET_KERNEL, text(lasting, "%s", message),
                             text(lasting, "%s", kernel_help(target, s, opset, true)),
                             .advice = text(lasting, "%s", kernel_help(target, s, opset, false))};
        entry->value = COPY_ARRAY(lasting, TargetFault, &fault, 1);
    }
    return *(TargetFault *)entry->value;
}

TargetFault operator_fault(Target *target, const Site *s, int64_t opset, bool falls_back) {
    EACH (profile, target->profiles) {
        TargetFault fault = profile->falls_back == falls_back ? profile_fault(target, profile, s) : (TargetFault){0};
        if (fault.message)
            return fault;
    }
    bool needs_kernel = !falls_back && target->release && !is_listed(&target->added, s);
    return needs_kernel && !has_kernel(target, s, (KernelQuery){target->release, opset})
               ? kernel_fault(target, s, opset)
               : (TargetFault){0};
}
