// How a method reads a value: as a variable, as a weight that it can reach, or written out in place.
#include "onnx/module/block.h"
#include "onnx/module/method.h"

static Variable **variable_slot(Method *method, const Value *value) {
    return (Variable **)table_slot_at(method->arena, &method->by_value, value);
}

Variable *variable_for(Module *m, const Value *value) {
    Variable **slot = variable_slot(m->method, value);
    if (!*slot)
        *slot = add_variable(m->method, plan_of(&m->plan, value)->hint,
                             annotation_for(m->arena, &fact_of(m->plan.analysis, value)->type));
    return *slot;
}

bool share_variable(Module *m, const Value *copy, const Value *source) {
    Variable *variable = table_get_at(&m->method->by_value, source);
    if (variable)
        *variable_slot(m->method, copy) = variable;
    return variable != NULL;
}

Variable *take_value(Module *m, const Value *value, const char *hint) {
    const Type *type = &fact_of(m->plan.analysis, value)->type;
    Variable *variable =
        add_parameter_to(m->method, (Parameter){OF_VALUE, .value = value}, hint, annotation_for(m->arena, type));
    *variable_slot(m->method, value) = variable;
    if (type->kind == TYPE_TENSOR)
        offer_sizes(m->method, variable, type->shape);
    return variable;
}

// Of that type, or of any for ELEMENT_UNKNOWN.
static const Weight *weight_below(const Scope *scope, Element element) {
    EACH (slot, scope->used) {
        const Weight *found = slot->child ? weight_below(slot->child, element) : slot->weight;
        if (found && found->tensor && (!element || found->tensor->element == element))
            return found;
    }
    return NULL;
}

// A tensor that follows the module to another device or type. NULL if the method has none.
static const char *anchor(Module *m, Element element) {
    EACH (parameter, m->method->parameters) {
        const Type *type = &fact_of(m->plan.analysis, parameter->value)->type;
        if (type->kind == TYPE_TENSOR && (!element || type->element == element))
            return reference_to(m->method, parameter->variable);
    }
    const Weight *found = weight_below(m->method->scope, element);
    if (!found)
        return NULL;
    Weight as_held = *found;
    as_held.view = "";
    return weight_expression(m->arena, m->method->scope, &as_held);
}

static const char *property(Module *m, Variable **variable, ParameterKind kind, const char *otherwise) {
    Method *method = m->method;
    const char *name = kind == OF_DTYPE ? "dtype" : "device";
    if (*variable)
        return reference_to(method, *variable);
    const char *tensor = anchor(m, kind == OF_DTYPE ? m->plan.context.float_type : ELEMENT_UNKNOWN);
    if (!tensor && method->scope->parent)
        *variable = add_parameter_to(method, (Parameter){kind}, name, text(m->arena, "torch.%s", name));
    else {
        Line line = {.text = tensor ? text(m->arena, "%s.%s", tensor, name) : otherwise};
        PUSH(m->arena, line.targets, *variable = add_variable(method, name, NULL));
        PUSH(m->arena, method->prelude, line);
    }
    return reference_to(method, *variable);
}

const char *dtype_expression(Module *m) {
    return property(m, &m->method->dtype, OF_DTYPE,
                    text(m->arena, "torch.%s", torch_dtype(m->plan.context.float_type)));
}

const char *device_expression(Module *m) {
    return property(m, &m->method->device, OF_DEVICE, "torch.get_default_device()");
}

const char *tensor_options(Module *m, Element element) {
    const char *dtype = !torch_dtype(element)                   ? NULL
                        : element == m->plan.context.float_type ? dtype_expression(m)
                                                                : text(m->arena, "torch.%s", torch_dtype(element));
    return text(m->arena, "%s%s%sdevice=%s", dtype ? "dtype=" : "", dtype ? dtype : "", dtype ? ", " : "",
                device_expression(m));
}

static Names literal_elements(Module *m, const Value *value) {
    if (is_stored(&m->plan, value))
        return py_elements(&(Call){m->arena}, m->plan.analysis->model->document, value->tensor);
    Names sizes = {0};
    const Contents *contents = fact_of(m->plan.analysis, value)->contents;
    for (size_t i = 0; i < contents->count; i++)
        PUSH(m->arena, sizes, size_expression(m->method, contents->dims[i]));
    return sizes;
}

// Nested as the shape has it.
static const char *nested_list(Arena *arena, const char *const *elements, size_t count, Shape shape) {
    if (!shape.rank)
        return elements[0];
    Names items = {0};
    size_t rows = (size_t)shape.dims[0].value;
    for (size_t i = 0; i < rows; i++)
        PUSH(arena, items,
             nested_list(arena, elements + i * (count / rows), count / rows, shape_slice(shape, 1, shape.rank)));
    return text(arena, "[%s]", joined(arena, items, ", "));
}

static const char *literal_tensor(Module *m, const Value *value) {
    const Type *type = &fact_of(m->plan.analysis, value)->type;
    Names elements = literal_elements(m, value);
    int64_t dims[MAX_RANK];
    if (!elements.count)
        return text(m->arena, "torch.empty(%s, %s)", py_tuple(&(Call){m->arena}, static_dims(type->shape, dims)),
                    tensor_options(m, type->element));
    bool is_implied = type->element == ELEMENT_INT64 || type->element == ELEMENT_BOOL;
    return text(m->arena, "torch.tensor(%s, %s)", nested_list(m->arena, elements.items, elements.count, type->shape),
                tensor_options(m, is_implied ? ELEMENT_UNKNOWN : type->element));
}

const char *read_integer(Module *m, const Value *value) {
    const Type *type = &fact_of(m->plan.analysis, value)->type;
    bool is_one = value && is_written_out(&m->plan, value) && !element_is_float(type->element) &&
                  dim_is(shape_elements(type->shape), 1);
    return is_one ? joined(m->arena, literal_elements(m, value), "") : NULL;
}

const char *read_name(Module *m, const Value *value) {
    if (!value)
        return "None";
    if (is_written_out(&m->plan, value))
        return literal_tensor(m, value);
    const Variable *known = table_get_at(&m->method->by_value, value);
    if (known || !is_stored(&m->plan, value))
        return reference_to(m->method, known ? known : variable_for(m, value));
    const Weight *weight = weight_for(&m->plan, value, m->method->scope);
    if (lies_within(weight->owner, m->method->scope))
        return weight_expression(m->arena, m->method->scope, weight);
    return reference_to(m->method, take_value(m, value, plain_name(m->arena, weight->name)));
}

// What a name in a call stands for, or NULL if it stays. `length` may grow to take in what follows it.
static const char *meaning_of(Module *m, const Call *call, const char *name, size_t *length) {
    size_t position = input_position(name, *length);
    if ((!position || position < call->site->node->inputs.count) && starts_with(name + *length, ".device")) {
        *length += strlen(".device");
        return device_expression(m);
    }
    if (position < call->site->node->inputs.count)
        return read_name(m, call->site->node->inputs.items[position]);
    if (bytes_are((Bytes){*length, name}, MODULE_DTYPE))
        return dtype_expression(m);
    size_t size = size_position(name, *length);
    return size < call->sizes.count ? size_expression(m->method, call->sizes.items[size]) : NULL;
}

typedef struct {
    Module *m;
    const Call *call;
} Binder;

static const char *bound_name(void *context, Bytes before, const char *name, size_t *length) {
    const Binder *binder = context;
    const char *meaning = meaning_of(binder->m, binder->call, name, length);
    return meaning ? fitted(binder->m->arena, before, meaning, name + *length) : NULL;
}

const char *bound_call(Module *m, const Call *call, const char *expression) {
    return with_names_replaced(m->arena, expression, bound_name, &(Binder){m, call});
}

const char *result_annotation(const Module *m, Values results) {
    Names types = {0};
    bool are_tensors = true;
    EACH (result, results)
        if (*result) {
            PUSH(m->arena, types, annotation_for(m->arena, &fact_of(m->plan.analysis, *result)->type));
            are_tensors &= same_text(types.items[types.count - 1], "Tensor");
        }
    if (types.count < 2)
        return types.count ? types.items[0] : "None";
    return text(m->arena, "tuple[%s]", are_tensors && types.count > 3 ? "Tensor, ..." : joined(m->arena, types, ", "));
}
