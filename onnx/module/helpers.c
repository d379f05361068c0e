// The calls that are too much for one line, as functions that are named after their operators.
#include "onnx/module/method.h"

#include "onnx/python/unnest.h"

enum { LONGEST_CALL = 100 };

// What is known of a helper while its expression is gone through.
typedef struct {
    Module *m;
    const Call *call;
    Identifiers names;
    Table by_source; // Each parameter's name, by what the call has for it.
    Names parameters, annotated, sources;
} Draft;

// The dot stays, so that what follows is still seen as an attribute.
static const char *shortened(void *context, Bytes before, const char *name, size_t *length) {
    (void)context;
    (void)before;
    if (!starts_with(name, NN))
        return NULL;
    *length = strlen(NN) - 1;
    return "F";
}

static bool needs_helper(const Step *step, const char *expression) {
    // A user's call may end in a comment.
    bool stands_alone = strstr(expression, ":=") || (step->node->op->has_users_call && strchr(expression, '#')) ||
                        mentions_name(expression, "lambda") || mentions_name(expression, "for");
    // A long list of operands is no easier to read in a function.
    return stands_alone ||
           (!step->call.definitions.count &&
            (strlen(expression) > LONGEST_CALL && !has_trait(step->node->op, TRAIT_BIT(TRAIT_VARIADIC_OPERANDS)) &&
             strchr(expression, '(') != strrchr(expression, '(')));
}

static const char *parameter_for(Draft *h, const char *source, const char *stem, const char *annotation) {
    Arena *arena = h->m->arena;
    const char **name = (const char **)table_slot(arena, &h->by_source, source);
    if (!*name) {
        *name = new_identifier(&h->names, stem);
        PUSH(arena, h->parameters, *name);
        PUSH(arena, h->annotated, text(arena, "%s: %s", *name, annotation));
        PUSH(arena, h->sources, source);
    }
    return *name;
}

static void take_operands(Draft *h, const char *expression) {
    Arena *arena = h->m->arena;
    const Site *s = h->call->site;
    bool *is_read = NEW_ARRAY(arena, bool, input_count(s));
    for (size_t length; (length = next_name(&expression)); expression += length)
        if (input_position(expression, length) < input_count(s) && !starts_with(expression + length, ".device"))
            is_read[input_position(expression, length)] = true;
    Formals formals = s->op->signature->inputs;
    for (size_t i = 0; i < input_count(s); i++)
        if (is_read[i])
            parameter_for(
                h, text(arena, "x%zu", i),
                formals.count ? snake_case(arena, formals.items[i < formals.count ? i : formals.count - 1].name) : "x",
                has_input(s, i) ? annotation_for(arena, &input_fact(s, i)->type) : "None");
}

static const char *name_in_helper(void *context, Bytes before, const char *name, size_t *length) {
    Draft *h = context;
    (void)before;
    Arena *arena = h->m->arena;
    const char *source = text_copy(arena, name, *length), *known = table_get(&h->by_source, source);
    if (!known && (same_text(source, "x0") || input_position(name, *length) < input_count(h->call->site))) {
        *length += strlen(".device");
        bool has_tensor = h->annotated.count && ends_with(h->annotated.items[0], ": Tensor");
        return has_tensor ? text(arena, "%s.device", h->parameters.items[0])
                          : parameter_for(h, "x0.device", "device", "torch.device");
    }
    if (same_text(source, MODULE_DTYPE))
        return parameter_for(h, source, "dtype", "torch.dtype");
    if (size_position(name, *length) < h->call->sizes.count)
        return parameter_for(h, source, size_hint(arena, h->call->sizes.items[size_position(name, *length)]), "int");
    return known;
}

static Helper *new_helper(Module *m, const Step *step, const char *header, const Draft *h, const char *body) {
    Helper *helper = NEW(m->arena, Helper);
    helper->name = numbered_identifier(&m->globals, snake_case(m->arena, step->node->op_type), "_");
    PUSH(m->arena, helper->lines, text(m->arena, "def %s%s", helper->name, header));
    Names lines = unnested(m->arena, body, h->parameters);
    EACH (line, lines)
        PUSH(m->arena, helper->lines, **line ? text(m->arena, "    %s", *line) : "");
    return helper;
}

void define_functions(Module *m) {
    EACH (step, m->plan.all)
        if ((*step)->call.expression && (*step)->node->op->has_users_call)
            reserve_names_in(&m->globals, (*step)->call.expression);
    EACH (step, m->plan.all)
        EACH (each, (*step)->call.definitions) {
            const Definition *definition = *each;
            if ((*step)->layer || table_get(&m->helpers, definition->name))
                continue;
            Helper **helper = (Helper **)table_slot(m->arena, &m->helpers, definition->name);
            *helper = COPY_ARRAY(m->arena, Helper, &(Helper){new_identifier(&m->globals, definition->name)}, 1);
            for (const char *at = definition->source; *at; at += *at == '\n') {
                PUSH(m->arena, (*helper)->lines, text_copy(m->arena, at, strcspn(at, "\n")));
                at += strcspn(at, "\n");
            }
        }
}

const char *call_or_helper(Module *m, const Step *step) {
    const char *expression = with_names_replaced(m->arena, step->call.expression, shortened, NULL);
    if (!needs_helper(step, expression))
        return expression;
    Draft h = {m, &step->call, new_identifiers(m->arena, RESERVED_NAMES)};
    reserve_names_in(&h.names, expression);
    take_operands(&h, expression);
    const char *body = with_names_replaced(m->arena, expression, name_in_helper, &h);
    const char *header =
        text(m->arena, "(%s) -> %s:", joined(m->arena, h.annotated, ", "), result_annotation(m, step->node->outputs));
    Helper **helper = (Helper **)table_slot(m->arena, &m->helpers, text(m->arena, "%s%s", header, body));
    *helper = *helper ? *helper : new_helper(m, step, header, &h, body);
    return text(m->arena, "%s(%s)", (*helper)->name, joined(m->arena, h.sources, ", "));
}
