#include "cli/report/operands.h"

#include "onnx/analyze/weights.h"
#include "onnx/evaluate/number.h"

enum { SHOWN_ELEMENTS = 8, SHOWN_STRING_BYTES = 40 };

static const char *role_among(Arena *arena, Formals formals, ValueList of_function, size_t position) {
    if (position < of_function.count)
        return text(arena, "%.100s", of_function.items[position]->name);
    const Formal *formal = formal_at(formals, position);
    if (!formal)
        return text(arena, "%zu", position);
    return formal->option < OPTION_VARIADIC
               ? formal->name
               : text(arena, "%s[%zu]", formal->name, position - (size_t)(formal - formals.items));
}

const char *input_role(Arena *arena, const Node *node, size_t position) {
    if (position >= node->inputs.count)
        return "captured";
    return role_among(arena, node->op ? node->op->signature->inputs : (Formals){0},
                      node->callee ? node->callee->body->inputs : (ValueList){0}, position);
}

const char *output_role(Arena *arena, const Node *node, size_t position) {
    return role_among(arena, node->op ? node->op->signature->outputs : (Formals){0},
                      node->callee ? node->callee->body->outputs : (ValueList){0}, position);
}

const char *value_type_text(Arena *arena, const Analysis *analysis, const Value *value) {
    return type_text(arena, &fact_of(analysis, value)->type);
}

static const char *real_text(Arena *arena, double real, Element element) {
    return element == ELEMENT_DOUBLE || element == ELEMENT_UINT64 ? text(arena, "%.15g", real)
                                                                  : float_text(arena, (float)real);
}

static const char *string_text(Arena *arena, Bytes string) {
    Buffer out = {.arena = arena};
    bool is_long = string.length > SHOWN_STRING_BYTES;
    append_quoted(&out, (Bytes){is_long ? SHOWN_STRING_BYTES : string.length, string.data});
    append_string(&out, is_long ? "..." : "");
    return buffer_text(&out);
}

static Names stored_elements(Arena *arena, Document *document, const Tensor *tensor) {
    Names elements = {0};
    Ints ints;
    Reals reals;
    if (tensor->element == ELEMENT_STRING && tensor->strings.count <= SHOWN_ELEMENTS) {
        EACH (string, tensor->strings)
            PUSH(arena, elements, string_text(arena, *string));
    } else if (tensor_ints(arena, document, tensor, SHOWN_ELEMENTS, &ints)) {
        EACH (integer, ints)
            PUSH(arena, elements, text(arena, "%lld", (long long)*integer));
    } else if (tensor_reals(arena, document, tensor, SHOWN_ELEMENTS, &reals)) {
        EACH (real, reals)
            PUSH(arena, elements, real_text(arena, *real, tensor->element));
    }
    return elements;
}

static Names inferred_elements(Arena *arena, const Fact *fact) {
    Names elements = {0};
    if (fact->type.kind != TYPE_TENSOR || !fact->contents || fact->contents->count > SHOWN_ELEMENTS)
        return elements;
    bool knows_any = false;
    for (size_t i = 0; i < fact->contents->count; i++) {
        Number number = contents_number(fact->contents, fact->type.element, i);
        knows_any |= number.is_real || dim_is_known(number.top);
        PUSH(arena, elements,
             number.is_real      ? real_text(arena, number.real, fact->type.element)
             : number.bottom > 1 ? text(arena, "(%s)/%lld", dim_text(arena, number.top), (long long)number.bottom)
                                 : dim_text(arena, number.top));
    }
    return knows_any ? elements : (Names){0};
}

static const char *list_text(Arena *arena, Names elements, Shape shape) {
    if (!elements.count)
        return NULL;
    if (shape.ranked && !shape.rank)
        return elements.items[0];
    Buffer out = {.arena = arena};
    EACH (element, elements)
        append(&out, "%s%s", out.length ? "," : "[", *element);
    return text(arena, "%s]", buffer_text(&out));
}

const char *elements_text(Arena *arena, const Analysis *analysis, const Value *value) {
    const Fact *fact = fact_of(analysis, value);
    const Tensor *tensor = value->tensor && !value->is_sparse ? value->tensor : fact->tensor;
    return list_text(
        arena, tensor ? stored_elements(arena, analysis->model->document, tensor) : inferred_elements(arena, fact),
        fact->type.shape);
}

const char *weight_text(Arena *arena, const Analysis *analysis, const Value *value) {
    if (!is_weight(value))
        return NULL;
    Buffer out = {.arena = arena};
    append_string(&out, value->producer ? "constant" : value->is_sparse ? "sparse weight" : "weight");
    int64_t bytes = weight_bytes(analysis, value);
    if (bytes >= 0)
        append(&out, ", %s", size_text(arena, (uint64_t)bytes));
    if (value->tensor && !value->is_sparse && value->tensor->is_external)
        append_string(&out, " of external data");
    const char *elements = elements_text(arena, analysis, value);
    if (elements)
        append(&out, ": %s", elements);
    return buffer_text(&out);
}

const char *attribute_detail(Arena *arena, const Model *model, const Attribute *attribute) {
    bool has_value = !attribute->reference && !attribute->malformed;
    if (has_value && attribute->type == ATTRIBUTE_GRAPH)
        return text(arena, "%s, with %s", graph_path(arena, attribute->graph),
                    counted(arena, attribute->graph->nodes.count, "node"));
    if (has_value && attribute->type == ATTRIBUTE_TYPE_PROTO)
        return type_text(arena, attribute->type_value);
    if (!has_value || attribute->type != ATTRIBUTE_TENSOR)
        return attribute_text(arena, attribute);
    Type type = tensor_type_of(arena, attribute->tensor);
    const char *elements = list_text(arena, stored_elements(arena, model->document, attribute->tensor), type.shape);
    return elements ? text(arena, "%s: %s", type_text(arena, &type), elements) : type_text(arena, &type);
}
