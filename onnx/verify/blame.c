// Following a difference, or a NaN, back to the node where it starts.
#include "onnx/verify/messages.h"

// A difference that has shrunk to this part of the tolerance is not followed further back.
static const double faded = 0.1;

enum { FEWEST_COUNTED_CHOICES = 8 };

typedef enum { CLEARED, ON_THE_WAY, SUSPECT } Standing;
typedef Standing (*Judge)(const Verifier *, const Pair *);

// Ties are few. A ranking is spared, as one tie can shift all of its list.
static bool is_beyond_ties(const Verifier *v, const Pair *pair) {
    Shape shape = fact_of(v->request->models[AFTER].analysis, pair->values[AFTER])->type.shape;
    return pair->choice->outputs.count == 1 && dim_is_known(shape_elements(shape)) &&
           pair->deviation.count >= FEWEST_COUNTED_CHOICES && 2 * pair->deviation.unequal > pair->deviation.count;
}

static Standing by_difference(const Verifier *v, const Pair *pair) {
    if (pair->is_pinned)
        return is_beyond_ties(v, pair) ? SUSPECT : CLEARED;
    if (pair->is_coincidence || pair->data[BEFORE]->kind == DATUM_OTHER)
        return ON_THE_WAY;
    if (!is_within(&pair->deviation, v->tolerance))
        return SUSPECT;
    return pair->deviation.relative_error > faded * v->tolerance.share ? ON_THE_WAY : CLEARED;
}

static Standing by_nan(const Verifier *v, const Pair *pair) {
    (void)v;
    return census_of(pair->data[AFTER]).nans ? SUSPECT : CLEARED;
}

// The earliest suspect from which a way leads to a reached value, with nothing cleared on it.
static const Pair *first_suspect(const Verifier *v, const Trace *trace, bool *reached, Judge judge) {
    const Pair *first = NULL;
    for (const Node *node = v->request->models[AFTER].analysis->model->graph->last; node; node = node->previous) {
        bool leads_on = false;
        EACH (output, node->outputs) {
            const Pair *pair = pair_of(trace, *output);
            Standing standing = !*output || !reached[(*output)->id] ? CLEARED : pair ? judge(v, pair) : ON_THE_WAY;
            first = standing == SUSPECT ? pair : first;
            leads_on |= standing != CLEARED;
        }
        for (size_t i = 0; leads_on && i < dependency_count(node); i++)
            if (dependency_at(node, i))
                reached[dependency_at(node, i)->id] = true;
    }
    return first;
}

// Marks the outputs, and the operands of choices, that are apart. Gives the first of them, or NULL.
static const Pair *mark_apart(Verifier *v, Trace *trace, bool *reached) {
    const Model *model = v->request->models[AFTER].analysis->model;
    const bool *is_output = output_marks(&trace->arena, model);
    const Pair *first = NULL;
    EACH (pair, trace->pairs) {
        const Value *value = pair->values[AFTER];
        bool matters = pair->is_pinned ? is_beyond_ties(v, pair) : pair->choice || is_output[value->id];
        if (matters && (pair->is_pinned || !is_within(&pair->deviation, v->tolerance))) {
            reached[value->id] = true;
            first = first ? first : pair;
        }
    }
    return first;
}

// Gives the outputs' deviations without the near ties, or NULL if there were none.
static const Deviation *settle_ties(Verifier *v, const Sample *sample, const Trace *trace) {
    const Pair *first = NULL;
    EACH (pair, trace->pairs)
        if (pair->is_pinned && (pair->deviation.unequal || pair->deviation.mismatch))
            first = first && first->choice->index < pair->choice->index ? first : pair;
    if (!first)
        return NULL;
    if (!v->agreement->has_ties)
        report_tie(v, sample, first);
    v->agreement->has_ties = true;
    Deviation *deviations = NEW_ARRAY(v->arena, Deviation, v->outputs.count);
    for (size_t i = 0; i < v->outputs.count; i++) {
        const Pair *pair = pair_of(trace, output_called(v, v->outputs.items[i]));
        deviations[i] = pair->deviation;
        deviations[i].is_of_ties = pair->is_pinned && !is_within(&pair->deviation, v->tolerance);
    }
    return deviations;
}

// The first model has now run twice on these inputs. If it differs from itself, the second is not to blame.
static bool report_unsteady(Verifier *v, const Sample *sample, const Trace *trace) {
    for (size_t i = 0; i < v->outputs.count; i++) {
        const Datum *again = pair_of(trace, output_called(v, v->outputs.items[i]))->data[BEFORE];
        Deviation deviation = measure_deviation(v->arena, &sample->outputs[BEFORE][i], again);
        if (is_within(&deviation, v->tolerance))
            continue;
        report_unverified(
            v,
            text(v->arena, "%s gives another '%s' each time that it runs on the same inputs",
                 v->request->models[BEFORE].label, v->outputs.items[i]),
            "a node may be random, or undefined for these inputs; give real ones with --input NAME=FILE.npy");
        return true;
    }
    return false;
}

const Deviation *explain_difference(Verifier *v, const Sample *sample, const Deviation *deviations) {
    Trace trace;
    bool is_traced = trace_sample(v, sample, true, &trace);
    if (!is_traced) {
        arena_free(&trace.arena);
        is_traced = trace_sample(v, sample, false, &trace);
    }
    bool *reached = NEW_ARRAY(&trace.arena, bool, v->request->models[AFTER].analysis->model->value_count);
    const Pair *apart = is_traced ? mark_apart(v, &trace, reached) : NULL;
    const Pair *start = apart ? first_suspect(v, &trace, reached, by_difference) : NULL;
    const Deviation *settled = is_traced && !apart ? settle_ties(v, sample, &trace) : NULL;
    if (!settled && !(is_traced && report_unsteady(v, sample, &trace))) {
        v->agreement->conclusion = OTHER_RESULTS;
        report_difference(v, sample, deviations, start ? start : apart);
    }
    arena_free(&trace.arena);
    return settled;
}

void explain_nan(Verifier *v, const Sample *sample, size_t output) {
    const Value *result = output_called(v, v->outputs.items[output]);
    Trace trace;
    bool is_traced = trace_sample(v, sample, false, &trace);
    bool *reached = NEW_ARRAY(&trace.arena, bool, v->request->models[AFTER].analysis->model->value_count);
    reached[result->id] = true;
    const Pair *start = is_traced ? first_suspect(v, &trace, reached, by_nan) : NULL;
    report_nan(v, sample, output, &trace, start);
    arena_free(&trace.arena);
}
