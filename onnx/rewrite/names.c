#include "onnx/rewrite/names.h"

#include <inttypes.h>
#include <stdio.h>

// Names that are made from made names would otherwise grow without end.
enum { LONGEST_STEM = 200 };

static void note_numbers_in(NameSupply *names, const char *name) {
    for (const char *at = name; (at = strstr(at, "__")); at++) {
        size_t digits = strspn(at + 2, DIGITS);
        if (digits)
            table_mark(names->arena, &names->taken, at + 2, digits);
    }
}

static void note_numbers_of(NameSupply *names, Values values) {
    EACH (value, values)
        if (*value)
            note_numbers_in(names, (*value)->name);
}

NameSupply name_supply_for(const Model *model) {
    NameSupply names = {model->arena, .model = model};
    EACH (each, model->graphs) {
        const Graph *graph = *each;
        note_numbers_in(&names, graph->name);
        note_numbers_of(&names, (Values){graph->inputs.items, graph->inputs.count});
        note_numbers_of(&names, (Values){graph->initializers.items, graph->initializers.count});
        // A stale declaration would apply to a new value of its name.
        EACH (declaration, graph->declared_values)
            if ((*declaration)->value->origin == FROM_NOWHERE)
                note_numbers_in(&names, (*declaration)->value->name);
        EACH (node, graph->nodes) {
            note_numbers_in(&names, (*node)->name);
            note_numbers_of(&names, (*node)->outputs);
        }
    }
    return names;
}

static uint64_t free_number(NameSupply *names) {
    char digits[sizeof "18446744073709551615"];
    do
        names->last++;
    while (names->taken.count &&
           table_find(&names->taken, digits, (size_t)snprintf(digits, sizeof digits, "%" PRIu64, names->last)));
    return names->last;
}

static const char *numbered(NameSupply *names, const char *stem, const char *separator, const char *ending) {
    return text(names->arena, "%.*s__%" PRIu64 "%s%s", LONGEST_STEM, stem, free_number(names), separator, ending);
}

const char *fresh_name(NameSupply *names, const char *stem, const char *ending) {
    return numbered(names, stem, "", ending);
}

const char *fresh_name_of_kind(NameSupply *names, const char *stem, const char *kind) {
    return numbered(names, stem, "_", kind);
}

// Stands for the bearer of a name that several have.
static const char several;

static void **bearer_slot(NameSupply *names, const Graph *graph, bool of_node, const char *name) {
    const void *key[] = {graph->function, of_node ? &several : NULL};
    TableEntry *scope = table_entry_copying(names->arena, &names->bearers, (const void *)key, sizeof key);
    scope->value = scope->value ? scope->value : NEW(names->arena, Table);
    return table_slot(names->arena, scope->value, name);
}

static void note_bearer(void **slot, void *bearer) {
    *slot = !*slot || *slot == bearer ? bearer : (void *)&several;
}

static void note_values(NameSupply *names, const Graph *graph, Values values) {
    EACH (value, values)
        if (*value)
            note_bearer(bearer_slot(names, graph, false, (*value)->name), *value);
}

static void list_bearers(NameSupply *names) {
    EACH (each, names->model->graphs) {
        const Graph *graph = *each;
        note_values(names, graph, (Values){graph->inputs.items, graph->inputs.count});
        note_values(names, graph, (Values){graph->initializers.items, graph->initializers.count});
        EACH (declaration, graph->declared_values)
            if ((*declaration)->value->origin == FROM_NOWHERE)
                note_values(names, graph, (Values){&(*declaration)->value, 1});
        EACH (node, graph->nodes) {
            note_bearer(bearer_slot(names, graph, true, (*node)->name), *node);
            note_values(names, graph, (*node)->outputs);
        }
    }
}

static bool is_sole(NameSupply *names, const Graph *graph, bool of_node, const char *name) {
    if (names->model->graphs.count == 1 + names->model->functions.count)
        return true;
    if (!names->bearers.count)
        list_bearers(names);
    return *bearer_slot(names, graph, of_node, name) != &several;
}

bool has_sole_name(NameSupply *names, const Value *value) {
    return is_sole(names, value->graph, false, value->name);
}

bool node_has_sole_name(NameSupply *names, const Node *node) {
    return !*node->name || is_sole(names, node->graph, true, node->name);
}

void forget_bearers(NameSupply *names) {
    names->bearers = (Table){0};
}
