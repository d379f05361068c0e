#include "onnx/compare/pair.h"
#include "onnx/proto/document.h"

#include <stdlib.h>

static Analysis *without_bindings(Analysis *analysis) {
    if (!analysis->options.bindings.count)
        return analysis;
    Findings findings = {0};
    Analysis *unbound = check_model(analysis->model, analysis->registry, (CheckOptions){0}, &findings);
    findings_free(&findings);
    return unbound;
}

static void list_renamed_symbols(const Pair *pair) {
    EACH (symbol, pair->after->model->dims->symbols) {
        const Counterpart *counterpart = table_get(&pair->counterparts, *symbol);
        const char *old_name = counterpart->is_matched ? dim_symbol_name(counterpart->size) : NULL;
        // Where the old name still stands for itself, an axis was only untied from it.
        const Counterpart *namesake = old_name ? table_get(&pair->counterparts, old_name) : NULL;
        if (old_name && !(namesake && namesake->is_matched && dim_same(namesake->size, counterpart->size)))
            PUSH(pair->arena, pair->difference->symbols, (Renaming){old_name, *symbol});
    }
}

static Count *count_named(Arena *arena, Table *counts, const char *name) {
    Count *count = table_get(counts, name);
    if (count)
        return count;
    count = COPY_ARRAY(arena, Count, &(Count){text(arena, "%s", name)}, 1);
    return *table_slot(arena, counts, count->name) = count;
}

static Counts changed_counts(Arena *arena, const Table *counts) {
    Counts changed = {0};
    for (size_t i = 0; i < counts->count; i++) {
        const Count *count = counts->entries[i].value;
        if (count->before != count->after)
            PUSH(arena, changed, *count);
    }
    return changed;
}

static Counts compare_opsets(Arena *arena, Opsets before, Opsets after) {
    Table counts = {0};
    EACH (opset, before)
        count_named(arena, &counts, opset->domain)->before = find_opset(before, opset->domain)->version;
    EACH (opset, after)
        count_named(arena, &counts, opset->domain)->after = find_opset(after, opset->domain)->version;
    return changed_counts(arena, &counts);
}

// Gives the count of all nodes. Those of a function count once, however often it is called.
static int64_t count_operators(Arena *arena, Table *counts, const Model *model, bool is_new) {
    int64_t nodes = 0;
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes) {
            Count *count = count_named(arena, counts, qualified_name(arena, (*node)->domain, (*node)->op_type));
            ++*(is_new ? &count->after : &count->before);
            nodes++;
        }
    return nodes;
}

static int by_falling_change(const void *first, const void *second) {
    const Count *a = first, *b = second;
    int64_t lead = llabs(b->after - b->before) - llabs(a->after - a->before);
    return lead ? (lead > 0) - (lead < 0) : strcmp(a->name, b->name);
}

static void compare_contents(const Pair *pair) {
    Arena *arena = pair->arena;
    Difference *difference = pair->difference;
    const Model *before = pair->before->model, *after = pair->after->model;
    Table counts = {0};
    difference->ir_version = (Count){.before = before->ir_version, .after = after->ir_version};
    difference->opsets = compare_opsets(arena, before->opsets, after->opsets);
    difference->nodes.before = count_operators(arena, &counts, before, false);
    difference->nodes.after = count_operators(arena, &counts, after, true);
    difference->operators = changed_counts(arena, &counts);
    if (difference->operators.count)
        qsort(difference->operators.items, difference->operators.count, sizeof(Count), by_falling_change);
}

Difference *compare_models(Analysis *before, Analysis *after, CompareOptions options, Findings *findings) {
    Arena *arena = after->arena;
    Pair pair = {arena, without_bindings(before), without_bindings(after), findings, NEW(arena, Difference)};
    pair.difference->old_path = text(arena, "%s", before->model->document->path);
    match_models(&pair);
    list_renamed_symbols(&pair);
    compare_contents(&pair);
    compare_inputs(&pair);
    compare_requirements(&pair);
    compare_outputs(&pair);
    compare_growth(&pair, before->options.bindings, after->options.bindings, options);
    if (pair.before->is_sound && pair.after->is_sound)
        compare_targets(&pair, options);
    return pair.difference;
}

static bool is_steady(Measure measure) {
    return measure.before == measure.after && measure.uncounted_before == measure.uncounted_after;
}

bool is_unchanged(const Difference *d) {
    return !d->inputs.changes.count && !d->outputs.changes.count && !d->inputs_moved && !d->outputs_moved &&
           !d->symbols.count && !d->dropped_requirements.count && !d->added_requirements.count &&
           d->ir_version.before == d->ir_version.after && !d->opsets.count && !d->operators.count &&
           !d->targets.count && is_steady(d->parameters) && is_steady(d->macs) && is_steady(d->file_bytes);
}
