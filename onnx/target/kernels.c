#include "onnx/target/kernels.h"

typedef LIST(const Kernel *) KernelList;

// The kernels for the node's operator, in all releases and opsets.
static KernelList kernels_of(Target *target, const Node *node) {
    Arena scratch = {0};
    const char *name = qualified_name(&scratch, node->domain, node->op_type);
    TableEntry *entry = table_entry_copying(target->arena, &target->kernels_by_operator, name, strlen(name));
    arena_free(&scratch);
    if (!entry->value) {
        KernelList *list = entry->value = NEW(target->arena, KernelList);
        EACH (kernel, kernels)
            if (same_text(kernel->name, node->op_type) && same_text(kernel->domain, node->domain))
                PUSH(target->arena, *list, kernel);
    }
    return *(KernelList *)entry->value;
}

static bool is_offered(const Kernel *kernel, KernelQuery query) {
    ptrdiff_t release = query.release - releases.items;
    return release >= kernel->first_release && (!kernel->end_release || release < kernel->end_release) &&
           query.opset >= kernel->first_opset && (!kernel->last_opset || query.opset <= kernel->last_opset);
}

static bool admits(const Site *s, const TypeVariable *constraint, Formals formals, Values values, KernelQuery query) {
    for (size_t i = 0; i < values.count; i++) {
        const Formal *formal = formal_at(formals, i);
        if (!formal || !values.items[i])
            continue;
        const char *variable =
            formal->variable == FIXED_TYPE ? formal->name : s->op->signature->variables.items[formal->variable].name;
        Type type = fact_of(s->analysis, values.items[i])->type;
        type.element = type.kind == TYPE_TENSOR && type.element == query.from ? query.to : type.element;
        if (same_text(variable, constraint->name) && !type_set_admits(constraint->types, &type))
            return false;
    }
    return true;
}

static bool matches(const Site *s, const Kernel *kernel, KernelQuery query) {
    if (kernel->mode && !attr_is(s, kernel->attribute, kernel->mode))
        return false;
    for (const TypeVariable *it = kernel->constraints; it->name && s->op; it++)
        if (!admits(s, it, s->op->signature->inputs, s->node->inputs, query) ||
            !admits(s, it, s->op->signature->outputs, s->node->outputs, query))
            return false;
    return true;
}

const Kernel *exception_for(Target *target, const Site *s, KernelQuery query) {
    KernelList list = kernels_of(target, s->node);
    Element first = input_element(s, 0) == query.from && query.to == ELEMENT_FLOAT ? query.to : input_element(s, 0);
    EACH (each, list) {
        const Kernel *it = *each;
        if (!it->constraints && is_offered(it, query) &&
            (it->attribute ? attr_int_or(s, it->attribute, -1) : (int64_t)first) == it->value)
            return it;
    }
    return NULL;
}

bool has_kernel(Target *target, const Site *s, KernelQuery query) {
    if (exception_for(target, s, query))
        return false;
    KernelList list = kernels_of(target, s->node);
    EACH (kernel, list)
        if ((*kernel)->constraints && is_offered(*kernel, query) && matches(s, *kernel, query))
            return true;
    // The runtime casts around a node that has float16 inputs and no kernel for them.
    for (size_t i = 0; i < input_count(s) && !query.from && !s->node->regions; i++)
        if (input_fact(s, i)->type.kind == TYPE_TENSOR && input_element(s, i) == ELEMENT_FLOAT16)
            return has_kernel(target, s, (KernelQuery){query.release, query.opset, ELEMENT_FLOAT16, ELEMENT_FLOAT});
    return false;
}

bool has_any_kernel(Target *target, const Site *s, KernelQuery query) {
    KernelList list = kernels_of(target, s->node);
    EACH (kernel, list)
        if (is_offered(*kernel, query))
            return true;
    return false;
}
