// The file, the parameters and the multiply-adds of both models, and whether they grew too much.
#include "onnx/analyze/cost.h"
#include "onnx/analyze/count.h"
#include "onnx/analyze/weights.h"
#include "onnx/compare/pair.h"
#include "onnx/proto/document.h"

#include <math.h>

// At 1, a term in a sequence's square would not show.
enum { USUAL_SIZE = 128, GIVEN_RELUCTANCE = 8, NAMED_SIZES = 4 };

static void give_size(Sizes *sizes, Dim symbol, Size size) {
    Size *own = dim_symbol_name(symbol) ? size_of_symbol(sizes, dim_symbol_name(symbol)) : NULL;
    if (own)
        *own = size;
}

static void give_new_size(const Pair *pair, Sizes *sizes, const char *symbol, Size size) {
    const Counterpart *counterpart = symbol ? table_get(&pair->counterparts, symbol) : NULL;
    if (counterpart)
        give_size(sizes, counterpart->size, size);
}

// A symbol that leads an input is taken for a batch.
static Sizes wished_sizes(const Pair *pair, Bindings old_given, Bindings new_given) {
    Sizes sizes = uniform_sizes(pair->arena, pair->dims, USUAL_SIZE);
    EACH (ports, pair->inputs) {
        if (ports->before.value)
            give_size(&sizes, size_from_old(pair, shape_dim(ports->before.type->shape, 0)), (Size){1, 1});
        if (ports->after.value)
            give_new_size(pair, &sizes, dim_symbol_name(shape_dim(ports->after.type->shape, 0)), (Size){1, 1});
    }
    EACH (binding, old_given)
        give_size(&sizes, dim_find_symbol(pair->dims, binding->symbol), (Size){binding->size, GIVEN_RELUCTANCE});
    EACH (binding, new_given)
        give_new_size(pair, &sizes, binding->symbol, (Size){binding->size, GIVEN_RELUCTANCE});
    return sizes;
}

static Dim bound(Dim symbol, const void *sizes) {
    const Binding *binding = table_get(sizes, dim_symbol_name(symbol));
    return binding ? dim_of(binding->size) : UNKNOWN_DIM;
}

// Tells whether the count depends on the sizes.
static bool count_macs(const Pair *pair, Analysis *analysis, const Sizes *sizes, int64_t *macs, size_t *uncounted) {
    const Cost *cost = count_cost(analysis);
    Bindings bindings = bindings_for(pair, analysis, sizes);
    Table by_symbol = {0};
    EACH (binding, bindings)
        *table_slot(pair->arena, &by_symbol, binding->symbol) = binding;
    Dim sum = dim_map(cost->known, bound, &by_symbol);
    *macs = dim_is_constant(sum) ? sum.value : cost->total;
    *uncounted = dim_is_constant(sum) ? cost->unknown : cost->uncounted;
    if (!*uncounted || !bindings.count)
        return !dim_is_constant(cost->known);
    // Some nodes have no formula, and yet a number once the sizes are fixed.
    Findings findings = {0};
    Analysis *fixed = check_at(pair, analysis, sizes, &findings);
    findings_free(&findings);
    const Cost *better = fixed->is_sound ? count_cost(fixed) : NULL;
    if (!better || better->uncounted >= *uncounted)
        return !dim_is_constant(cost->known);
    *macs = better->total;
    *uncounted = better->uncounted;
    return true;
}

static void measure_macs(Pair *pair, Bindings old_given, Bindings new_given) {
    Difference *difference = pair->difference;
    Measure *macs = &difference->macs;
    Sizes sizes = wished_sizes(pair, old_given, new_given);
    if (!fit_sizes(&sizes, 1, pair->common_sizes, (Conditions){0}))
        sizes = wished_sizes(pair, old_given, new_given);
    bool varies = count_macs(pair, pair->before, &sizes, &macs->before, &macs->uncounted_before);
    varies |= count_macs(pair, pair->after, &sizes, &macs->after, &macs->uncounted_after);
    difference->has_macs = true;
    EACH (symbol, pair->dims->symbols)
        if (varies)
            PUSH(pair->arena, difference->macs_at, (Binding){*symbol, size_of_symbol(&sizes, *symbol)->value});
}

const char *sizes_text(Arena *arena, Bindings sizes) {
    Names parts = {0};
    for (size_t i = 0; i < sizes.count && i < NAMED_SIZES; i++)
        PUSH(arena, parts, text(arena, "%s=%lld", sizes.items[i].symbol, (long long)sizes.items[i].size));
    if (sizes.count > NAMED_SIZES)
        PUSH(arena, parts, text(arena, "%zu more", sizes.count - NAMED_SIZES));
    return joined(arena, parts, sizes.count > NAMED_SIZES ? " and " : ", ");
}

const char *growth_text(Arena *arena, Measure measure) {
    if (!measure.before)
        return measure.after ? "from nothing" : "+0%";
    double percent = 100 * (double)(measure.after - measure.before) / (double)measure.before;
    // The smallest change still shows a digit.
    int decimals = percent == 0 || fabs(percent) >= 0.1 ? 1 : (int)ceil(-log10(fabs(percent)));
    return text(arena, "%+.*f%%", decimals, percent);
}

static void hold_to_limit(const Pair *pair, Measure *measure, double limit, const char *what, const char *remark) {
    Arena *arena = pair->arena;
    // The margin keeps a growth of just the limit within it, where the limit has no exact binary form.
    if (100 * (double)(measure->after - measure->before) <= limit * (double)measure->before * (1 + 1e-12))
        return;
    // Nodes that could not be counted before may be all that is new.
    bool is_unproven = measure->uncounted_before > measure->uncounted_after;
    measure->is_past_limit = !is_unproven;
    const char *message = text(arena, "%s grew from %s to %s%s%s, and --max-growth allows %g%%", what,
                               grouped(arena, measure->before), grouped(arena, measure->after), remark,
                               measure->before ? text(arena, " (%s)", growth_text(arena, *measure)) : "", limit);
    report_break(pair,
                 (Finding){RULE_COMPARE_GROWTH, is_unproven, message,
                           is_unproven ? "some nodes of the old model could not be counted, so it may have cost as much"
                                       : "'onnxvet inspect' shows what each model holds and costs"},
                 NULL);
}

static void warn_of_uncounted(const Pair *pair, Measure macs) {
    if (macs.is_past_limit || macs.uncounted_after <= macs.uncounted_before)
        return;
    const char *message =
        text(pair->arena,
             "the multiply-adds may have grown past --max-growth: the cost of %s is not known, against %zu before",
             counted(pair->arena, macs.uncounted_after, "node"), macs.uncounted_before);
    report_break(pair, (Finding){RULE_COMPARE_GROWTH, true, message, "'onnxvet inspect' shows each node's cost"}, NULL);
}

static int64_t file_bytes(const Model *model, Weights weights) {
    return saturated_sum((int64_t)model->document->file.length, weights.external_bytes);
}

void compare_growth(Pair *pair, Bindings old_given, Bindings new_given, CompareOptions options) {
    Difference *difference = pair->difference;
    const Model *before = pair->before->model, *after = pair->after->model;
    Weights old_weights = count_weights(before), new_weights = count_weights(after);
    difference->parameters = (Measure){old_weights.elements, new_weights.elements};
    difference->file_bytes = (Measure){file_bytes(before, old_weights), file_bytes(after, new_weights)};
    if (pair->before->is_sound && pair->after->is_sound)
        measure_macs(pair, old_given, new_given);
    if (!options.limits_growth)
        return;
    Bindings at = difference->macs_at;
    hold_to_limit(pair, &difference->file_bytes, options.max_growth, "the file", " bytes");
    hold_to_limit(pair, &difference->parameters, options.max_growth, "the parameters", "");
    hold_to_limit(pair, &difference->macs, options.max_growth, "the multiply-adds",
                  at.count ? text(pair->arena, " at %s", sizes_text(pair->arena, at)) : "");
    warn_of_uncounted(pair, difference->macs);
}
