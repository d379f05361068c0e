// One round: the walk over all nodes, and the choice among the patterns for each.
#include "onnx/rewrite/imports.h"
#include "onnx/simplify/growth.h"
#include "onnx/simplify/pattern.h"

// They are tried in this order, and before an operator's own.
static const GeneralPattern *const general_patterns[] = {&storing_constants, &removing_no_ops, &merging_twins,
                                                         &folding_constants, &merging_sizes,   &removing_repeats};

Simplifier *open_simplifier(Rewriter *r, Targets targets, Names skipped, bool awaits_precision, Simplified *done) {
    Simplifier *sim = NEW(r->arena, Simplifier);
    *sim = (Simplifier){r, new_replacer(r, targets), skipped, done, .budget = fold_budget(r->model->document)};
    sim->rewrites_left = (size_t)bulk_of(r->model).nodes * MAX_REWRITES_PER_NODE;
    sim->awaits_precision = awaits_precision;
    sim->replacer->simplifier = sim;
    return sim;
}

bool has_met_limit(const Simplifier *sim) {
    return sim->budget.fell_short || (!sim->rewrites_left && sim->done->patterns.count);
}

void close_simplifier(Simplifier *sim) {
    arena_free(&sim->arena);
}

static bool runs_in_runtime(const Simplifier *sim, const Node *node) {
    Site s = site_of(sim->r->analysis, node);
    return target_runs(sim->replacer->usual_runtime, &s, opset_for(sim->r->model, node->graph, node->domain));
}

// The specification allows many types for which no runtime has a kernel.
static bool loses_kernel(const Simplifier *sim, const Node *old, size_t first_made) {
    NodeList made = sim->replacer->made;
    for (size_t i = first_made; i < made.count && !sim->replacer->targets.count; i++)
        if (!runs_in_runtime(sim, made.items[i]))
            return runs_in_runtime(sim, old);
    return false;
}

// If it applies, `next` is the first node that the round has yet to pass.
static bool try_pattern(Simplifier *sim, Site *s, GeneralPattern tried, Node **next) {
    Rewriter *r = sim->r;
    Node *node = (Node *)s->node, *previous = node->previous;
    if (is_skipped(sim, &tried.pattern) || (tried.pattern.awaits_precision && sim->awaits_precision))
        return false;
    Bulk before = r->gained;
    int64_t most_nodes = before.nodes - (tried.pattern.must_shrink ? 1 : 0);
    size_t first_made = sim->replacer->made.count, pins_lost = r->pins_lost;
    Trial trial = begin_trial(&r->journal);
    bool applies = tried.apply ? tried.apply(sim, s) : replace_by_pattern(sim->replacer, node, tried.pattern.rewrite);
    if (applies) {
        *next = previous ? previous->next : node->graph->first;
        sweep(r);
        applies = tried.apply || (r->gained.nodes <= most_nodes && !loses_kernel(sim, node, first_made));
    }
    if (!applies || r->pins_lost > pins_lost) {
        undo_trial(&r->journal, trial);
        return false;
    }
    keep_trial(&r->journal);
    credit_pattern(sim, &tried.pattern, before);
    sim->rewrites_left--;
    return true;
}

static bool can_rewrite(const Simplifier *sim, const Site *s) {
    bool feeds_fault = s->node->id < s->analysis->checked_nodes && sim->round.feeds_fault[s->node->id];
    if (feeds_fault || !s->op || s->node->callee || s->has_open_attribute || is_faulty(s))
        return false;
    for (size_t i = 0; i < output_count(s); i++)
        if (output_fact(s, i)->disputed)
            return false;
    return true;
}

static bool try_patterns(Simplifier *sim, Site *s, Node **next) {
    for (size_t i = 0; i < COUNT(general_patterns); i++)
        if (try_pattern(sim, s, *general_patterns[i], next))
            return true;
    for (const Pattern *pattern = s->op->row.patterns; pattern && pattern->rewrite; pattern++)
        if (try_pattern(sim, s, (GeneralPattern){*pattern}, next))
            return true;
    return false;
}

static void merge_constant_results(Simplifier *sim, const Node *node) {
    EACH (output, node->outputs)
        if (constant_tensor(sim->r->analysis, *output) && !(*output)->is_erased)
            merge_constant(sim, *output);
}

static void pass_graph(Simplifier *sim, Graph *graph) {
    for (size_t i = 0; i < graph->initializers.count; i++)
        if (constant_tensor(sim->r->analysis, graph->initializers.items[i]))
            merge_constant(sim, graph->initializers.items[i]);
    EACH (input, graph->inputs)
        note_shape_holder(sim, *input);
    for (Node *node = graph->first, *next; node; node = next) {
        next = node->next;
        if (node->is_erased)
            continue;
        Site s = site_of(sim->r->analysis, node);
        bool is_plain = can_rewrite(sim, &s),
             is_replaced = is_plain && sim->rewrites_left && try_patterns(sim, &s, &next);
        if (!is_replaced && node->regions)
            EACH (region, node->regions->graphs)
                pass_graph(sim, *region);
        next = is_replaced ? next : node->next;
        if (is_plain)
            merge_constant_results(sim, node);
        if (is_plain && !node->is_erased)
            note_passed(sim, &s);
    }
}

static size_t applications(const Simplifier *sim) {
    size_t count = 0;
    EACH (pattern, sim->done->patterns)
        count += pattern->count;
    return count;
}

static bool pass_model(Simplifier *sim) {
    Model *model = sim->r->model;
    Round *round = &sim->round;
    size_t earlier = applications(sim);
    *round = (Round){.key = {.arena = &round->arena}, .first_value = model->value_count};
    round->is_output = output_marks(&round->arena, model);
    round->feeds_fault = feeders_of_faults(&round->arena, sim->r->analysis);
    forget_bearers(&sim->r->names);
    pass_graph(sim, model->graph);
    EACH (function, model->functions)
        pass_graph(sim, (*function)->body);
    arena_free(&round->arena);
    return applications(sim) > earlier;
}

bool apply_patterns(Simplifier *sim) {
    Growth *growth = &sim->growth;
    *growth = growth_for(sim->r->model);
    if (pass_model(sim))
        return true;
    growth->is_allowed = growth->wanted && growth->wanted <= growth->most_for_all;
    growth->ceiling = sim->r->gained.constant_bytes + growth->most_for_all;
    return growth->is_allowed && pass_model(sim);
}

static void list_pattern(Arena *arena, Names *all, const Pattern *pattern) {
    EACH (listed, *all)
        if (same_text(*listed, pattern->name))
            return;
    PUSH(arena, *all, pattern->name);
}

Names pattern_names(Arena *arena, const Registry *registry) {
    Names all = {0};
    list_pattern(arena, &all, &removing_dead);
    list_pattern(arena, &all, &merging_constants);
    for (size_t i = 0; i < COUNT(general_patterns); i++)
        list_pattern(arena, &all, &general_patterns[i]->pattern);
    EACH (family, registry->families)
        EACH (row, (*family)->rows)
            for (const Pattern *pattern = row->patterns; pattern && pattern->rewrite; pattern++)
                list_pattern(arena, &all, pattern);
    return all;
}
