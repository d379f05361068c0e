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
    Term list = list_term(subject->arena, regions ? regions->graphs.count : 0);
    for (size_t i = 0; i < list.items.count; i++) {
        const Graph *graph = regions->graphs.items[i];
        list.items.items[i] = values_term(subject->arena, (Values){graph->outputs.items, graph->outputs.count});
    }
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
    bool is_truth;
} words[] = {
    {"attributes", attributes_term},   {"captures", captures_term},   {"exporter", exporter_term},
    {"forwards", forwards_term, true}, {"inputs", inputs_term},       {"model_inputs", model_inputs_term},
    {"nested", nested_term, true},     {"opset", opset_term},         {"outputs", outputs_term},
    {"results", results_term},         {"subgraphs", subgraphs_term},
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
    const Signature *signature = s->op ? s->op->signature : &(Signature){0};
    int input = formal_position(signature->inputs, name), output = formal_position(signature->outputs, name);
    if (!attribute && input >= 0)
        return operand_term(subject, signature->inputs, s->node->inputs, (size_t)input);
    if (!attribute && output >= 0)
        return operand_term(subject, signature->outputs, s->node->outputs, (size_t)output);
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

bool is_truth_word(const char *name) {
    for (size_t i = 0; i < COUNT(words); i++)
        if (same_text(words[i].name, name))
            return words[i].is_truth;
    return false;
}

void list_node_names(Arena *arena, const Operator *op, Names *names) {
    for (size_t i = 0; i < COUNT(words); i++)
        PUSH(arena, *names, words[i].name);
    for (size_t i = 0; op && i < op->versions.count; i++) {
        const Signature *signature = op->versions.items[i].signature;
        EACH (formal, signature->attributes)
            PUSH(arena, *names, formal->usual.name);
        EACH (formal, signature->inputs)
            PUSH(arena, *names, formal->name);
        EACH (formal, signature->outputs)
            PUSH(arena, *names, formal->name);
    }
}
