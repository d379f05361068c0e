#include "onnx/predicate/words.h"

static Term inputs_term(const Subject *subject) {
    return values_term(subject->arena, subject->site->node->inputs);
}

static Term outputs_term(const Subject *subject) {
    return values_term(subject->arena, subject->site->node->outputs);
}

// Runtimes pass over names that begin with two underscores.
static Term attributes_term(const Subject *subject) {
    Term list = {TERM_LIST};
    EACH (attribute, subject->site->node->attributes)
        if (!starts_with(attribute->name, "__"))
            PUSH(subject->arena, list.items, text_term(attribute->name));
    return list;
}

static Term opset_term(const Subject *subject) {
    return whole_term(dim_of(subject->opset));
}

static Term subgraphs_term(const Subject *subject) {
    const Regions *regions = subject->site->node->regions;
    return count_term(regions ? regions->graphs.count : 0);
}

static Term results_term(const Subject *subject) {
    const Regions *regions = subject->site->node->regions;
    Term list = {TERM_LIST};
    if (regions)
        EACH (graph, regions->graphs)
            PUSH(subject->arena, list.items,
                 values_term(subject->arena, (Values){(*graph)->outputs.items, (*graph)->outputs.count}));
    return list;
}

static Term captures_term(const Subject *subject) {
    const Regions *regions = subject->site->node->regions;
    return values_term(subject->arena,
                       regions ? (Values){regions->captures.items, regions->captures.count} : (Values){0});
}

static Term nested_term(const Subject *subject) {
    return truth_term(subject->site->node->graph->owner);
}

static Term exporter_term(const Subject *subject) {
    const char *name = subject->analysis->model->producer;
    return text_term(name ? name : "");
}

static Term model_inputs_term(const Subject *subject) {
    ValueList inputs = subject->analysis->model->graph->inputs;
    return inputs.count > MAX_TESTED_ELEMENTS ? UNKNOWN_TERM
                                              : values_term(subject->arena, (Values){inputs.items, inputs.count});
}

static Term forwards_term(const Subject *subject) {
    const Function *callee = subject->site->node->callee;
    Table returned = {0};
    for (size_t i = 0; callee && i < callee->body->outputs.count; i++) {
        const Value *output = callee->body->outputs.items[i];
        if (output && (output->origin == FROM_INPUT ||
                       !table_mark(subject->arena, &returned, output->name, strlen(output->name))))
            return truth_term(true);
    }
    return truth_term(false);
}

static const struct {
    const char *name;
    Term (*term)(const Subject *);
    Sort sort;
} words[] = {
    {"attributes", attributes_term, SORT_TEXT}, {"captures", captures_term, SORT_VALUE},
    {"exporter", exporter_term, SORT_TEXT},     {"forwards", forwards_term, SORT_TRUTH},
    {"inputs", inputs_term, SORT_VALUE},        {"model_inputs", model_inputs_term, SORT_VALUE},
    {"nested", nested_term, SORT_TRUTH},        {"opset", opset_term, SORT_NUMBER},
    {"outputs", outputs_term, SORT_VALUE},      {"results", results_term, SORT_VALUE},
    {"subgraphs", subgraphs_term, SORT_NUMBER},
};

static Term operand_term(const Subject *subject, Formals formals, Values values, size_t position) {
    if (formals.items[position].option <= OPTION_OPTIONAL)
        return value_term(value_at(values, position));
    return values_term(subject->arena, position < values.count
                                           ? (Values){values.items + position, values.count - position}
                                           : (Values){0});
}

static Term part_of_node(const Subject *subject, const char *name) {
    const Site *s = subject->site;
    const Attribute *attribute = attr(s, name);
    if (!attribute && s->op) {
        const Signature *signature = s->op->signature;
        int input = formal_position(signature->inputs, name), output = formal_position(signature->outputs, name);
        if (input >= 0)
            return operand_term(subject, signature->inputs, s->node->inputs, (size_t)input);
        if (output >= 0)
            return operand_term(subject, signature->outputs, s->node->outputs, (size_t)output);
    }
    // It comes from a function's caller, who may leave it out.
    if (!attribute && has_attr(s, name))
        return UNKNOWN_TERM;
    Term term = attribute_term(subject->arena, attribute);
    term.is_default = !has_attr(s, name);
    return term;
}

Term term_named(const Subject *subject, const char *name) {
    if (!subject->site)
        return same_text(name, VALUE_WORD) ? value_term(subject->value) : UNKNOWN_TERM;
    for (size_t i = 0; i < COUNT(words); i++)
        if (same_text(words[i].name, name))
            return words[i].term(subject);
    return part_of_node(subject, name);
}

void list_node_names(Arena *arena, const Operator *op, SortedNames *names) {
    for (size_t i = 0; i < COUNT(words); i++)
        PUSH(arena, *names, (SortedName){words[i].name, words[i].sort});
    for (size_t i = 0; op && i < op->versions.count; i++) {
        const Signature *signature = op->versions.items[i].signature;
        EACH (formal, signature->attributes) {
            // An attribute whose type has changed is known by its newest.
            const FormalAttribute *newest =
                formal_attribute(op->versions.items[op->versions.count - 1].signature, formal->usual.name);
            AttributeType type = (newest ? newest : formal)->usual.type;
            bool is_text = type == ATTRIBUTE_STRING || type == ATTRIBUTE_STRINGS;
            PUSH(arena, *names, (SortedName){formal->usual.name, is_text ? SORT_TEXT : SORT_NUMBER});
        }
        EACH (formal, signature->inputs)
            PUSH(arena, *names, (SortedName){formal->name, SORT_VALUE});
        EACH (formal, signature->outputs)
            PUSH(arena, *names, (SortedName){formal->name, SORT_VALUE});
    }
}
