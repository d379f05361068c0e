#include "onnx/reshape/lookup.h"

#include "onnx/base/limits.h"

enum { NEAR_NAMES = 3 };

static void enter(Arena *arena, Table *table, Values values) {
    EACH (value, values)
        if (*value && !(*value)->repeats_name)
            *table_slot(arena, table, (*value)->name) = *value;
}

Table main_values(Arena *arena, const Model *model) {
    const Graph *graph = model->graph;
    Table table = {0};
    enter(arena, &table, (Values){graph->inputs.items, graph->inputs.count});
    enter(arena, &table, (Values){graph->initializers.items, graph->initializers.count});
    EACH (node, graph->nodes) {
        enter(arena, &table, (*node)->outputs);
        EACH (input, (*node)->inputs)
            if (*input && (*input)->origin == FROM_NOWHERE)
                enter(arena, &table, (Values){input, 1});
    }
    return table;
}

static const char *quoted(Arena *arena, const char *name) {
    return text(arena, "'%.200s'", name);
}

// What else has the name, or NULL.
static const char *other_bearer(const Model *model, const char *name) {
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes) {
            Names results = {0};
            bool is_named = same_text((*node)->name, name) && *graph == model->graph;
            EACH (output, (*node)->outputs) {
                if (*output && *graph != model->graph && same_text((*output)->name, name))
                    return text(model->arena, "it is defined inside %s; name a value of the main graph",
                                graph_path(model->arena, *graph));
                if (*output && is_named)
                    PUSH(model->arena, results, quoted(model->arena, (*output)->name));
            }
            if (results.count)
                return text(model->arena, "that is the name of a node, which gives %s",
                            joined(model->arena, results, " and "));
        }
    return NULL;
}

static bool is_listed(Names names, const char *name) {
    EACH (each, names)
        if (*each == name)
            return true;
    return false;
}

// Misspellings come first, then the names that hold the wanted one: exporters wrap names in paths and suffixes.
static Names near_names(Arena *arena, const Table *values, const char *wanted) {
    Names near = {0};
    while (near.count < NEAR_NAMES) {
        Nearest nearest = {.wanted = wanted};
        for (size_t i = 0; i < values->count; i++)
            if (!is_listed(near, values->entries[i].key))
                nearest_offer(&nearest, values->entries[i].key);
        if (!nearest.best)
            break;
        PUSH(arena, near, nearest.best);
    }
    for (size_t i = 0; i < values->count && near.count < NEAR_NAMES; i++)
        if (strcasestr(values->entries[i].key, wanted) && !is_listed(near, values->entries[i].key))
            PUSH(arena, near, values->entries[i].key);
    EACH (name, near)
        *name = quoted(arena, *name);
    return near;
}

Value *value_named(const Model *model, const Table *values, const char *option, const char *name, Findings *findings) {
    Arena *arena = model->arena;
    Value *value = table_get(values, name);
    if (value)
        return value;
    bool searches = *name && findings->totals[SEVERITY_ERROR] < MAX_SUGGESTIONS;
    const char *help = searches ? other_bearer(model, name) : NULL;
    Names near = help || !searches ? (Names){0} : near_names(arena, values, name);
    if (!help)
        help = near.count ? text(arena, "did you mean %s?", joined(arena, near, " or "))
                          : "'onnxvet inspect --values' lists the values";
    findings_add(findings,
                 (Finding){.rule = RULE_CONVERT_NO_SUCH_NAME,
                           .message = text(arena, "%s names '%s', but the main graph has no such value", option, name),
                           .help = help});
    return NULL;
}
