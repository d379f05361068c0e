#include "onnx/check/calls.h"
#include "onnx/check/checker.h"
#include "onnx/check/walk.h"

static void append_type_key(Buffer *key, const Type *type) {
    int head[] = {(int)type->kind, (int)type->element, type->shape.ranked, type->shape.rank};
    append_bytes(key, head, sizeof head);
    append_bytes(key, type->shape.dims, (size_t)type->shape.rank * sizeof(Dim));
    if (type->inner)
        append_type_key(key, type->inner);
}

// Weights differ from call to call and decide no shape, so a body sees only their types.
static Fact argument_at(const Site *s, size_t index) {
    Fact fact = has_input(s, index) ? *input_fact(s, index) : (Fact){.absent = true};
    if (fact.tensor && tensor_count(fact.tensor) > MAX_CARRIED_ELEMENTS)
        return (Fact){.type = fact.type, .disputed = fact.disputed};
    return fact;
}

static void append_fact_key(Buffer *key, const Fact *fact) {
    const Contents *contents = fact->contents;
    bool by_value = contents && contents->dims && contents->denominator <= 1;
    const void *sources[] = {by_value ? NULL : fact->tensor, by_value || fact->tensor ? NULL : contents};
    bool flags[] = {fact->absent, fact->disputed, by_value};
    append_type_key(key, &fact->type);
    append_bytes(key, (const void *)sources, sizeof sources);
    append_bytes(key, flags, sizeof flags);
    if (by_value)
        append_bytes(key, contents->dims, contents->count * sizeof(Dim));
}

static void append_attribute_key(Buffer *key, const Attribute *attribute) {
    append(key, "%s %d %d ", attribute->name, (int)attribute->type, attribute->reference != NULL);
    if (attribute->type == ATTRIBUTE_INT)
        append_bytes(key, &attribute->i, sizeof attribute->i);
    else if (attribute->type == ATTRIBUTE_FLOAT)
        append_bytes(key, &attribute->f, sizeof attribute->f);
    else
        append_bytes(key, (const void *)&attribute->message, sizeof(void *));
}

static void join_value(Checker *checker, const Value *value) {
    if (!value)
        return;
    Fact fact = *fact_of(checker->analysis, value), *common = &checker->common[value->id];
    if (!checker->has_common[value->id])
        *common = fact;
    else if (!type_is_complete(&common->type) || !type_is_complete(&fact.type) ||
             types_clash(&common->type, &fact.type)) {
        // The element type varies, so only a tensor's shape can still be common.
        bool tensors = common->type.kind == TYPE_TENSOR && fact.type.kind == TYPE_TENSOR;
        Shape shape = shape_either(checker->arena, common->type.shape, fact.type.shape);
        *common = (Fact){.type = tensors ? tensor_type(ELEMENT_UNKNOWN, shape) : (Type){0},
                         .absent = common->absent && fact.absent};
    } else
        *common = fact_either(checker->arena, *common, fact);
    checker->has_common[value->id] = true;
}

static void join_graph(Checker *checker, const Graph *graph) {
    EACH (input, graph->inputs)
        join_value(checker, *input);
    EACH (node, graph->nodes) {
        EACH (output, (*node)->outputs)
            join_value(checker, *output);
        if ((*node)->regions)
            EACH (region, (*node)->regions->graphs)
                join_graph(checker, *region);
    }
}

// `call` is NULL to check a body for what holds whatever the call.
static const Fact *infer_body(Checker *checker, const Function *function, const Site *call, const Fact *arguments) {
    const Site *outer = checker->call;
    const Graph *body = function->body;
    checker->call = call;
    checker->call_depth++;
    infer_graph(checker, body, arguments, call ? input_count(call) : 0);
    checker->call_depth--;
    checker->call = outer;
    if (!checker->quiet) {
        checker->functions[function->id].called = true;
        join_graph(checker, body);
    }
    Fact *results = NEW_ARRAY(checker->arena, Fact, body->outputs.count);
    for (size_t i = 0; i < body->outputs.count; i++)
        results[i] = *fact_of(checker->analysis, body->outputs.items[i]);
    return results;
}

static void check_call_form(Site *s) {
    const Function *function = s->node->callee;
    // Runtimes count the operands that are left out, too.
    size_t inputs = s->node->inputs.count, outputs = s->node->outputs.count;
    bool too_many_inputs = inputs > function->body->inputs.count;
    if (too_many_inputs || outputs > function->body->outputs.count)
        fail(s, RULE_FUNCTION_CALL, "make the call and the function's definition agree",
             "the function %s has %s, but this call has %zu", function_name(s->arena, function),
             too_many_inputs ? counted(s->arena, function->body->inputs.count, "input")
                             : counted(s->arena, function->body->outputs.count, "output"),
             too_many_inputs ? inputs : outputs);
    if (s->attributes.count > MAX_FUNCTION_ATTRIBUTES) {
        fail(s, RULE_FILE_LIMIT, "remove those that the function does not declare",
             "this call has %zu attributes; the limit is %d", s->attributes.count, MAX_FUNCTION_ATTRIBUTES);
        return;
    }
    EACH (attribute, s->attributes) {
        if (find_attribute(function->parameters, attribute->name))
            continue;
        mark_needless(s, RULE_FUNCTION_IGNORED_ATTRIBUTE, attribute->name);
        warn(s, RULE_FUNCTION_IGNORED_ATTRIBUTE, "remove it, or add it to the function's attributes",
             "the function %s has no attribute '%s', so it is ignored", function_name(s->arena, function),
             attribute->name);
    }
}

static const Fact *results_of(Site *s) {
    Checker *checker = s->checker;
    Arena scratch = {0};
    Buffer key = {.arena = &scratch};
    Fact *arguments = NEW_ARRAY(&scratch, Fact, input_count(s));
    append(&key, "%d %d %zu ", (int)checker->reach, checker->quiet, input_count(s));
    for (size_t i = 0; i < input_count(s); i++) {
        arguments[i] = argument_at(s, i);
        append_fact_key(&key, &arguments[i]);
    }
    EACH (attribute, s->attributes)
        append_attribute_key(&key, attribute);
    Table *calls = &checker->functions[s->node->callee->id].calls;
    const Fact *results = table_find(calls, key.data, key.length);
    if (!results) {
        // A call costs its key and results on top of its nodes.
        checker->repeated_visits += calls->count ? 8 : 0;
        results = infer_body(checker, s->node->callee, s, arguments);
        table_entry_copying(s->arena, calls, key.data, key.length)->value = (void *)results;
    }
    arena_free(&scratch);
    return results;
}

void infer_call(Site *s) {
    Checker *checker = s->checker;
    FunctionState *state = &checker->functions[s->node->callee->id];
    check_call_form(s);
    s->failed |= state->recursive;
    state->skipped |=
        s->failed || checker->repeated_visits > MAX_REPEATED_VISITS || checker->call_depth >= MAX_CALL_DEPTH;
    if (s->failed || checker->repeated_visits > MAX_REPEATED_VISITS || checker->call_depth >= MAX_CALL_DEPTH)
        return;
    const Fact *results = results_of(s);
    for (size_t i = 0; i < output_count(s) && i < s->node->callee->body->outputs.count; i++) {
        Fact result = results[i];
        result.absent = false;
        set_output_fact(s, i, result);
    }
}

void finish_functions(Checker *checker) {
    // A body that no call was followed into may never run.
    checker->reach = MAY_RUN;
    EACH (function, checker->model->functions) {
        const FunctionState *state = &checker->functions[(*function)->id];
        if (!state->called || state->skipped)
            infer_body(checker, *function, NULL, NULL);
    }
    for (uint32_t id = 0; checker->has_common && id < checker->model->value_count; id++)
        if (checker->has_common[id])
            checker->analysis->facts.items[id] = checker->common[id];
}
