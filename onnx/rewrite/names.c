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
    NameSupply names = {model->arena};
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
