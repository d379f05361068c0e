#include "onnx/convert/refusals.h"

#include "onnx/check/bindings.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>

static bool can_reach(Pipeline *p, const OpsetChange *failed, Opset opset) {
    Goal goal = p->goal;
    goal.opsets = (Opsets){0};
    EACH (other, p->goal.opsets)
        PUSH(p->arena, goal.opsets, same_text(other->domain, opset.domain) ? opset : *other);
    OpsetChange change = begin_opset_change(p->r, &goal, failed->replacer->trusts_calls);
    // The nodes that blocked before are likely to block again, and are few.
    EACH (refused, failed->refused)
        if (!change.refused.count && refused->node->inputs.count && !refused->node->is_erased)
            change_node(&change, refused->node);
    if (!change.refused.count) {
        undo_opset_change(&change);
        change = begin_opset_change(p->r, &goal, failed->replacer->trusts_calls);
        change_all_nodes(&change);
    }
    undo_opset_change(&change);
    return !change.refused.count;
}

// The opset nearest to the goal, on the way from the model's own.
static Opset nearest_reachable(Pipeline *p, const OpsetChange *failed) {
    const char *domain = failed->refused.items[0].node->domain;
    const Opset *from = find_opset(p->model->opsets, domain), *to = find_opset(p->goal.opsets, domain);
    const Domain *known = builtin_domain(domain);
    if (!from || !to || !known || from->version > known->newest_opset || has_used_up_budget(failed))
        return (Opset){0};
    Opset opset = {known->name, to->version};
    while (opset.version != from->version) {
        opset.version += opset.version < from->version ? 1 : -1;
        if (can_reach(p, failed, opset))
            return opset;
    }
    return (Opset){0};
}

// Marks those of the refused nodes that convert once every open symbol has that size.
static void try_fixed_size(Pipeline *p, const OpsetChange *failed, int64_t size, bool *freed) {
    Analysis *own = p->r->analysis;
    CheckOptions options = {.will_move_weights = true};
    EACH (symbol, p->model->dims->symbols)
        PUSH(p->arena, options.bindings, (Binding){*symbol, size});
    p->r->analysis = check_rewritten(p->r, options, NULL);
    OpsetChange change = begin_opset_change(p->r, &p->goal, failed->replacer->trusts_calls);
    for (size_t i = 0; i < failed->refused.count && i < MAX_FINDINGS; i++) {
        Node *node = failed->refused.items[i].node;
        Site site = site_of(p->r->analysis, node);
        freed[i] = freed[i] || node->is_erased || (!is_faulty(&site) && change_node(&change, node));
    }
    undo_opset_change(&change);
    p->r->analysis = own;
}

// For each refused node, whether --dim has been seen to free it.
static bool *freed_by_sizes(Pipeline *p, const OpsetChange *failed) {
    // Some rewrites take only small sizes, and some models only large ones.
    static const int64_t sizes[] = {1, 2, 256};
    bool *freed = NEW_ARRAY(p->arena, bool, failed->refused.count);
    for (size_t i = 0; i < COUNT(sizes) && unbound_symbols(p->r->analysis).count && !has_used_up_budget(failed); i++)
        try_fixed_size(p, failed, sizes[i], freed);
    return freed;
}

static const char *way_out(Arena *arena, Opset nearest, int64_t goal, bool sizes_help) {
    if (!nearest.domain)
        return sizes_help ? "fixing the model's sizes with --dim may let it convert" : NULL;
    return text(arena, "the %s opset that this model can reach is %" PRId64 "%s",
                nearest.version > goal ? "lowest" : "highest", nearest.version,
                sizes_help ? "; fixing its sizes with --dim may let it go further" : "");
}

void report_refusals(Pipeline *p, const OpsetChange *failed) {
    Arena *arena = p->arena;
    Opset nearest = p->conversion->nearest_opset = nearest_reachable(p, failed);
    const bool *freed = freed_by_sizes(p, failed);
    // The copies of a function have one location, and often one reason.
    Table told = {0};
    EACH (refused, failed->refused) {
        const Node *node = refused->node;
        Location location = node_location(arena, node);
        const char *key = text(arena, "%" PRIu32 " %s %s", node->index, location.graph, refused->refusal->words);
        if (!table_mark(arena, &told, key, strlen(key)) || findings_absorb(p->findings, RULE_CONVERT_REFUSED, false))
            continue;
        const Opset *own = find_opset(opsets_of(p->model, node->graph), node->domain),
                    *wanted = find_opset(p->goal.opsets, node->domain);
        int64_t goal = wanted ? wanted->version : own->version;
        const char *aim = own->version == goal ? "be rewritten" : text(arena, "go to opset %" PRId64, goal);
        const char *help = way_out(arena, nearest, goal, freed[refused - failed->refused.items]);
        findings_add(p->findings,
                     (Finding){.rule = RULE_CONVERT_REFUSED,
                               .message = text(arena, "%s cannot %s: %s", node->op_type, aim, refused->refusal->words),
                               .help = help ? help : refused->refusal->advice,
                               .location = location});
    }
}
