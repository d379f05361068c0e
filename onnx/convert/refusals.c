// Telling why a model cannot be converted, and how far it can.
#include "onnx/check/bindings.h"
#include "onnx/convert/converter.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>
#include <stdlib.h>

Steps refused_steps(const Converter *converter) {
    Steps refused = {0};
    for (size_t id = 0; id < converter->analysis->model->graphs.count; id++)
        EACH (step, converter->plans[id].steps)
            if (step->refusal)
                PUSH(converter->arena, refused, *step);
    return refused;
}

static bool can_reach(const Converter *failed, Steps refused, Opset opset) {
    Goal goal = *failed->goal;
    goal.opsets = (Opsets){0};
    EACH (other, failed->goal->opsets)
        PUSH(failed->arena, goal.opsets, same_text(other->domain, opset.domain) ? opset : *other);
    Converter trial = new_converter(failed->analysis, &goal);
    trial.functions_are_special = failed->functions_are_special;
    // The nodes that blocked before are likely to block again, and are few.
    EACH (step, refused)
        if (step->node->inputs.count && plan_node(&trial, step->node))
            return false;
    plan_conversion(&trial);
    return !refused_steps(&trial).count;
}

// The opset nearest to the goal, on the way from the model's own.
static Opset nearest_reachable(const Converter *converter, Steps refused) {
    const char *domain = refused.items[0].node->domain;
    const Opset *from = find_opset(converter->analysis->model->opsets, domain),
                *to = find_opset(converter->goal->opsets, domain);
    const Domain *known = builtin_domain(domain);
    if (!from || !to || !known || from->version > known->newest_opset)
        return (Opset){0};
    Opset opset = {known->name, to->version};
    while (opset.version != from->version) {
        opset.version += opset.version < from->version ? 1 : -1;
        if (can_reach(converter, refused, opset))
            return opset;
    }
    return (Opset){0};
}

// Marks those of the refused nodes that convert once every symbol has that size.
static void try_fixed_size(const Converter *failed, Steps refused, int64_t size, bool *freed) {
    Arena arena = {0};
    Findings findings = {0};
    CheckOptions options = {.will_move_weights = true};
    EACH (symbol, failed->analysis->model->dims->symbols)
        PUSH(&arena, options.bindings, (Binding){*symbol, size});
    Model *model = import_model(&arena, failed->analysis->model->document);
    Analysis *analysis = check_model(model, failed->analysis->registry, options, &findings);
    Converter trial = new_converter(analysis, failed->goal);
    trial.functions_are_special = failed->functions_are_special;
    for (size_t i = 0; i < refused.count; i++) {
        const Node *own = refused.items[i].node;
        Node *node = model->graphs.items[own->graph->id]->nodes.items[own->index];
        freed[i] = freed[i] || (!analysis->flaws[node->id] && !plan_node(&trial, node));
    }
    findings_free(&findings);
    arena_free(&arena);
}

// For each refused node, whether --dim has been seen to free it.
static bool *freed_by_sizes(const Converter *failed, Steps refused) {
    // Some rewrites take only small sizes, and some models only large ones.
    static const int64_t sizes[] = {1, 2, 256};
    bool *freed = NEW_ARRAY(failed->arena, bool, refused.count);
    for (size_t i = 0; i < COUNT(sizes) && unbound_symbols(failed->analysis).count; i++)
        try_fixed_size(failed, refused, sizes[i], freed);
    return freed;
}

static const char *way_out(Arena *arena, Opset nearest, int64_t goal, bool sizes_help) {
    if (!nearest.domain)
        return sizes_help ? "fixing the model's sizes with --dim may let it convert" : NULL;
    return text(arena, "the %s opset that this model can reach is %" PRId64 "%s",
                nearest.version > goal ? "lowest" : "highest", nearest.version,
                sizes_help ? "; fixing its sizes with --dim may let it go further" : "");
}

// The user knows a function by its own name, not by that of a call's copy.
static Location location_in_source(const Converter *converter, const Node *node) {
    Location location = node_location(converter->arena, node);
    if (!node->graph->function || !converter->first_copy_number)
        return location;
    const char *suffix = NULL;
    for (const char *at = node->graph->function->name; (at = strstr(at, "__")); at++)
        suffix = at;
    if (!suffix || strspn(suffix + 2, "0123456789") != strlen(suffix + 2) ||
        strtoul(suffix + 2, NULL, 10) < converter->first_copy_number)
        return location;
    const char *cut = strstr(location.graph, suffix);
    if (cut)
        location.graph =
            text(converter->arena, "%.*s%s", (int)(cut - location.graph), location.graph, cut + strlen(suffix));
    return location;
}

void report_refusals(Converter *converter, Conversion *conversion, Findings *findings) {
    Arena *arena = converter->arena;
    Steps refused = refused_steps(converter);
    if (!refused.count)
        return;
    Opset nearest = conversion->nearest_opset = nearest_reachable(converter, refused);
    const bool *freed = freed_by_sizes(converter, refused);
    Table told = {0};
    EACH (step, refused) {
        Location location = location_in_source(converter, step->node);
        const char *key = text(arena, "%" PRIu32 " %s %s", step->node->index, location.graph, step->refusal);
        if (!table_mark(arena, &told, key, strlen(key)))
            continue;
        converter->origin = step->node;
        int64_t goal = goal_opset(converter, step->node->domain);
        const Opset *own = find_opset(opsets_of(converter->analysis->model, step->node->graph), step->node->domain);
        const char *aim = own->version == goal ? "be rewritten" : text(arena, "go to opset %" PRId64, goal);
        if (!findings_absorb(findings, RULE_CONVERT_REFUSED, false))
            findings_add(findings,
                         (Finding){.rule = RULE_CONVERT_REFUSED,
                                   .message = text(arena, "%s cannot %s: %s", step->node->op_type, aim, step->refusal),
                                   .help = way_out(arena, nearest, goal, freed[step - refused.items]),
                                   .location = location});
    }
}
