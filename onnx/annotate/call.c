// Finding a node's call.
#include "onnx/annotate/call.h"

static const char *attribute_literal(Call *c, const char *name) {
    const Attribute *attribute = attr(c->site, name);
    switch (attribute ? attribute->type : ATTRIBUTE_UNDEFINED) {
    case ATTRIBUTE_INT:
        return py_int(c, attribute->i);
    case ATTRIBUTE_FLOAT:
        return py_float(c, attribute->f);
    case ATTRIBUTE_STRING:
        return py_string(c, attribute->s);
    case ATTRIBUTE_INTS:
        return py_tuple(c, attribute->ints);
    case ATTRIBUTE_FLOATS: {
        Buffer out = {.arena = c->arena};
        EACH (item, attribute->floats)
            append(&out, "%s, ", py_float(c, *item));
        return py(c, "(%s)", buffer_text(&out));
    }
    case ATTRIBUTE_UNDEFINED:
        return "None";
    default:
        no_call(c, "Its attribute %s has no Python literal.", name);
        return "";
    }
}

const char *py_template(Call *c, const char *template) {
    if (!strchr(template, '$'))
        return template;
    Buffer out = {.arena = c->arena};
    const char *value = "";
    size_t group = SIZE_MAX; // Where the open optional part starts.
    for (const char *at = template; *at;) {
        size_t length = 1;
        if (*at == '$') {
            length += strspn(at + 1, WORD_CHARACTERS);
            value = attribute_literal(c, text_copy(c->arena, at + 1, length - 1));
            append_string(&out, value);
        } else if (starts_with(at, "{,"))
            group = out.length;
        else if (*at == '|' && group != SIZE_MAX && strchr(at, '}')) {
            length += strcspn(at, "}");
            out.length = same_text(value, text_copy(c->arena, at + 1, length - 2)) ? group : out.length;
            group = SIZE_MAX;
        } else
            append_bytes(&out, at, 1);
        at += length;
    }
    return text_copy(c->arena, out.data, out.length);
}

static void refuse_foreign_types(Call *c, Values values) {
    EACH (value, values) {
        const Type *type = &fact_of(c->site->analysis, *value)->type;
        for (const Type *part = type; part; part = part->inner)
            if (part->kind == TYPE_MAP || part->kind == TYPE_OPAQUE || part->kind == TYPE_SPARSE)
                no_call(c, "PyTorch has no tensor for %s.", part->kind == TYPE_MAP ? "a map" : "this type");
        Element element = innermost_type(type)->element;
        if (element && !torch_dtype(element))
            no_call(c, "PyTorch has no tensors of %s.", element_name(element));
    }
}

Call module_call_for(Arena *arena, Site *s, const ModuleContext *module) {
    const OpDef *row = s->op ? &s->op->row : NULL;
    Call call = {arena, s, module, .equivalent = row ? row->torch : NULL, .note = row ? row->note : NULL}, *c = &call;
    if (!row) {
        no_call(c, s->node->callee ? "It calls a local function, whose own nodes are annotated."
                                   : "The operator is not in the registry.");
        return call;
    }
    refuse_foreign_types(c, s->node->inputs);
    refuse_foreign_types(c, s->node->outputs);
    if (s->has_open_attribute)
        no_call(c, "An attribute comes from the function's caller, so the call differs from one use to the next.");
    Loosening loosening = loosen_inputs(s);
    if (loosening.fault)
        no_call(c, "The node is not valid: %s.", loosening.fault);
    const char *expression = !c->refused && row->write_call ? row->write_call(c, s) : NULL;
    if (!expression && !c->refused && row->call)
        expression = py_template(c, row->call);
    restore_inputs(s, loosening);
    if (expression && strlen(expression) > MAX_CALL_BYTES)
        no_call(c, "Its call would be longer than %d bytes.", MAX_CALL_BYTES);
    call.expression = c->refused ? NULL : expression;
    if (!call.note && (!call.expression || !call.equivalent))
        call.note = !call.equivalent ? "PyTorch has no operator of its own for this."
                                     : "No call is known to compute exactly the same.";
    return call;
}

Call call_for(Arena *arena, Site *s) {
    return module_call_for(arena, s, NULL);
}
