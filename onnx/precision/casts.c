#include "onnx/precision/casts.h"

#include "onnx/precision/numerics.h"
#include "onnx/precision/types.h"
#include "onnx/rewrite/imports.h"
#include "onnx/rewrite/replace.h"

#include <ctype.h>

Attribute type_attribute(Arena *arena, const OpVersion *op, const char *name, Element element) {
    if (formal_attribute(op->signature, name)->usual.type != ATTRIBUTE_STRING)
        return INT_ATTR(name, element);
    char *word = (char *)text(arena, "%s", element_name(element));
    for (char *letter = word; *letter; letter++)
        *letter = (char)toupper(*letter);
    return STRING_ATTR(name, word);
}

Value *insert_like(Rewriter *r, const char *op_type, Node contents, const Value *stem, Element element,
                   Position position) {
    Type type = with_element(r->arena, fact_of(r->analysis, stem)->type, element);
    Value *result = new_value(r, fresh_name_of_kind(&r->names, stem->name, element_name(element)), (Fact){type});
    contents.inputs.items = COPY_ARRAY(r->arena, Value *, contents.inputs.items, contents.inputs.count);
    contents.attributes.items = COPY_ARRAY(r->arena, Attribute, contents.attributes.items, contents.attributes.count);
    contents.outputs = (Values){COPY_ARRAY(r->arena, Value *, &result, 1), 1};
    insert_primitive(r, op_type, contents, position);
    return result;
}

static const OpVersion *cast_version(const Rewriter *r, const Graph *graph) {
    Registry *registry = r->analysis->registry;
    return registry_resolve(registry, ONNX_DOMAIN, registry->primitives->cast, opset_for(r->model, graph, ONNX_DOMAIN));
}

bool casts_by_name(const Rewriter *r) {
    const OpVersion *op = cast_version(r, r->model->graph);
    return op && !op->row.element_from;
}

Value *insert_cast(Rewriter *r, Value *value, Element element, Position position) {
    const Primitives *primitives = r->analysis->registry->primitives;
    const OpVersion *op = cast_version(r, position.graph);
    Attribute to = op ? type_attribute(r->arena, op, primitives->cast_attribute, element)
                      : INT_ATTR(primitives->cast_attribute, element);
    return insert_like(r, primitives->cast, (Node){.inputs = VALUES(value), .attributes = ATTRS(to)}, value, element,
                       position);
}

Position position_after(const Value *value) {
    return (Position){value->graph, value->producer ? value->producer->next : value->graph->first};
}

static bool is_cast(const Rewriter *r, const Node *node) {
    return is_made_by(value_at(node->outputs, 0), r->analysis->registry->primitives->cast);
}

static bool converts(const Site *s) {
    return s->op && !s->has_open_attribute && !is_faulty(s) && numerics_of(s).effect == CONVERTS;
}

void spell_out_casts(Rewriter *r, const Request *request) {
    Replacer *replacer = new_replacer(r, (Targets){0});
    EACH (graph, r->model->graphs)
        EACH (each, (*graph)->nodes) {
            Node *node = *each;
            Site site = site_of(r->analysis, node);
            if (node->op && node->op->row.lower && is_source(request, output_element(&site, 0)) && converts(&site) &&
                !spares_node(request, node))
                replace_by_pattern(replacer, node, node->op->row.lower);
        }
}

static bool is_idle_cast(const Rewriter *r, const Request *request, const Node *node) {
    if (!is_cast(r, node) || !value_at(node->inputs, 0))
        return false;
    Element element = element_of(r->analysis, node->outputs.items[0]);
    return (element == request->goal || is_source(request, element)) &&
           element == element_of(r->analysis, node->inputs.items[0]) && !spares_node(request, node);
}

// A graph's output keeps its name: the Cast's source takes that over if it can, and is copied if not.
static void remove_cast(Rewriter *r, Node *cast, const bool *is_output) {
    Value *source = cast->inputs.items[0], *result = cast->outputs.items[0];
    if (!is_output[result->id]) {
        replace_uses(r, result, source);
        erase_node(r, cast);
        return;
    }
    Position position = {cast->graph, cast->next};
    erase_node(r, cast);
    if (source->producer && source->graph == position.graph && !is_output[source->id])
        take_over(r, source, result);
    else
        insert_primitive(r, r->analysis->registry->primitives->copy,
                         (Node){.inputs = {COPY_ARRAY(r->arena, Value *, &source, 1), 1}, .outputs = cast->outputs},
                         position);
}

void remove_idle_casts(Rewriter *r, const Request *request) {
    Arena scratch = {0};
    const bool *is_output = output_marks(&scratch, r->model);
    EACH (graph, r->model->graphs)
        for (Node *node = (*graph)->first, *next; node; node = next) {
            next = node->next;
            if (is_idle_cast(r, request, node))
                remove_cast(r, node, is_output);
        }
    arena_free(&scratch);
}

size_t count_casts(const Rewriter *r) {
    size_t count = 0;
    EACH (graph, r->model->graphs)
        EACH (node, (*graph)->nodes) {
            Site site = site_of(r->analysis, *node);
            count += converts(&site);
        }
    return count;
}
