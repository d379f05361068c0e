#include "onnx/module/method.h"

#include <stdlib.h>

Variable *add_variable(Method *method, const char *hint, const char *annotation) {
    Variable variable = {method->variables.count, hint, annotation};
    PUSH(method->arena, method->variables, COPY_ARRAY(method->arena, Variable, &variable, 1));
    return method->variables.items[variable.id];
}

const char *reference_to(const Method *method, const Variable *variable) {
    return variable ? text(method->arena, "%c%zu;", VARIABLE_MARK, variable->id) : "_";
}

Variable *next_reference(const Method *method, const char **at, const char **end) {
    const char *mark = strchr(*at, VARIABLE_MARK);
    *at = mark ? mark : *at + strlen(*at);
    if (!mark)
        return NULL;
    char *semicolon;
    size_t id = strtoul(mark + 1, &semicolon, 10);
    *end = semicolon + 1;
    return method->variables.items[id];
}

Variable *add_parameter_to(Method *method, Parameter parameter, const char *hint, const char *annotation) {
    parameter.variable = add_variable(method, hint, annotation);
    PUSH(method->arena, method->parameters, parameter);
    return parameter.variable;
}

void add_line(Method *method, Variables targets, const char *text) {
    PUSH(method->arena, method->lines, (Line){targets, text, method->depth});
}

const char *annotation_for(Arena *arena, const Type *type) {
    return type->kind == TYPE_SEQUENCE   ? text(arena, "list[%s]", annotation_for(arena, type->inner))
           : type->kind == TYPE_OPTIONAL ? text(arena, "%s | None", annotation_for(arena, type->inner))
                                         : "Tensor";
}

// `batch, _, width = x.shape`, or a part of that where less is shorter.
static void read_shape(Method *method, const Variable *variable) {
    if (!variable || !variable->sizes)
        return;
    int first = 0, end = variable->rank;
    while (!variable->sizes[first])
        first++;
    while (!variable->sizes[end - 1])
        end--;
    const char *shape = text(method->arena, "%s.shape", reference_to(method, variable));
    if (end - first == 1)
        shape = text(method->arena, "%s[%d]", shape, first);
    else if (first && end == variable->rank)
        shape = text(method->arena, "%s[%d:]", shape, first);
    else if (end < variable->rank) {
        shape = text(method->arena, "%s[:%d]", shape, end);
        first = 0;
    }
    Variables targets = {0};
    for (int axis = first; axis < end; axis++)
        PUSH(method->arena, targets, variable->sizes[axis]);
    PUSH(method->arena, method->lines, (Line){targets, shape});
}

const char *signature_of(const Method *method) {
    Buffer out = {.arena = method->arena};
    EACH (parameter, method->parameters)
        append(&out, "%zu:%s,", parameter->variable->id, parameter->variable->annotation);
    append_string(&out, method->returns);
    EACH (line, method->lines) {
        append(&out, "\n%d ", line->depth);
        EACH (target, line->targets)
            append_string(&out, reference_to(method, *target));
        append(&out, "=%s", line->text);
    }
    return out.data;
}

void close_method(Method *method) {
    __typeof__(method->lines) lines = method->lines;
    method->lines = (__typeof__(lines)){0};
    EACH (parameter, method->parameters)
        read_shape(method, parameter->variable);
    EACH (line, method->prelude)
        PUSH(method->arena, method->lines, *line);
    EACH (line, lines) {
        PUSH(method->arena, method->lines, *line);
        EACH (target, line->targets)
            read_shape(method, *target);
    }
    method->signature = signature_of(method);
}
