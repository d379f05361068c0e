#include "onnx/reshape/trial_sizes.h"

typedef struct {
    Dim symbol;
    int64_t size;
} Sample;

// Many conditions hold for an empty input, whatever the other sizes.
static Dim sampled(Dim symbol, const void *context) {
    const Sample *sample = context;
    return dim_same(symbol, sample->symbol) ? dim_of(sample->size) : dim_plus(symbol, 1);
}

static bool mentions(const Condition *condition, Dim symbol) {
    for (size_t i = 0; i < condition->count; i++) {
        Dim sides[] = {condition->any[i].left, condition->any[i].right};
        for (size_t j = 0; j < COUNT(sides); j++)
            if (!dim_same(sides[j], dim_substitute(sides[j], symbol, dim_of(0))))
                return true;
    }
    return false;
}

// A table that the model indexes sets a limit, below which the size is free all the same.
static bool is_upper_limit(const Condition *condition, Dim symbol) {
    Comparison only = condition->any[0];
    return condition->count == 1 && dim_same(only.left, symbol) && only.relation == AT_MOST &&
           dim_proves(only.right, GREATER, dim_of(1));
}

static const Requirement *first_unmet(const Analysis *analysis, Sample sample) {
    EACH (requirement, analysis->requirements) {
        const Condition *condition = &requirement->condition;
        if (mentions(condition, sample.symbol) && !is_upper_limit(condition, sample.symbol) &&
            condition_with(condition, sampled, &sample) == NO)
            return requirement;
    }
    return NULL;
}

// A size that fits, well above the old one; or 0. One alone may fit by chance, so it is the second that does.
static int64_t fitting_size(const Analysis *analysis, Dim symbol, int64_t old_size) {
    int fitting = 0;
    for (int64_t i = 0; i < MAX_SAMPLED_SIZES; i++) {
        // The first few are multiples, which meet any demand for whole blocks.
        Dim size = i < 4 ? dim_times(dim_of(old_size), i + 2) : dim_plus(dim_times(dim_of(old_size), 6), i);
        if (dim_is_constant(size) && !first_unmet(analysis, (Sample){symbol, size.value}) && ++fitting == 2)
            return size.value;
    }
    return 0;
}

static Obstacle unmet_requirement(const Analysis *analysis, Dim symbol, int64_t old_size) {
    for (int64_t factor = 2; factor < 6; factor++) {
        const Requirement *unmet = first_unmet(analysis, (Sample){symbol, old_size * factor});
        if (unmet)
            return (Obstacle){unmet->node,
                              text(analysis->arena, "it needs %s", condition_text(analysis->arena, &unmet->condition))};
    }
    return (Obstacle){0};
}

Obstacle try_other_sizes(Rewriter *r, const Freeing *freeing, NodeList inner_nodes) {
    CheckOptions options = {.ignore_declared_shapes = true, .will_move_weights = true};
    const Analysis *analysis = check_rewritten(r, options, NULL);
    Dim symbol = dim_find_symbol(r->model->dims, freeing->symbol);
    Binding binding = {freeing->symbol, fitting_size(analysis, symbol, freeing->old_size)};
    if (!binding.size)
        return unmet_requirement(analysis, symbol, freeing->old_size);
    options.bindings = (Bindings){&binding, 1};
    analysis = inner_nodes.count ? check_rewritten(r, options, NULL) : analysis;
    EACH (node, inner_nodes)
        if (!(*node)->is_erased && analysis->flaws[(*node)->id])
            return (Obstacle){*node, "it fails at other sizes"};
    return (Obstacle){0};
}
