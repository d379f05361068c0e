// Following a difference, or a NaN, back to the node where it starts.
#include "onnx/proto/metadata.h"
#include "onnx/verify/trace.h"

#include <math.h>

// A difference that has shrunk to this part of the tolerance is not followed further back.
static const double faded = 0.1;

typedef enum { CLEARED, ON_THE_WAY, SUSPECT } Standing;
typedef Standing (*Judge)(const Verifier *, const Pair *);

// Exporters number their values, so a name may mean something else in the other model.
static bool is_coincidence(const Pair *pair) {
    const Node *first = pair->values[BEFORE]->producer, *second = pair->values[AFTER]->producer;
    return pair->data[BEFORE]->kind == DATUM_OTHER ||
           (pair->deviation.mismatch && first && second && !same_text(first->op_type, second->op_type));
}

static Standing by_difference(const Verifier *v, const Pair *pair) {
    if (pair->is_pinned || is_coincidence(pair))
        return pair->is_pinned ? CLEARED : ON_THE_WAY;
    if (!is_within(&pair->deviation, v->tolerance))
        return SUSPECT;
    return relative_error(&pair->deviation) > faded * v->tolerance.share ? ON_THE_WAY : CLEARED;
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

static const Value *output_called(const Verifier *v, const char *name) {
    EACH (output, v->request->models[AFTER].analysis->model->graph->outputs)
        if (same_text((*output)->name, name))
            return *output;
    return NULL;
}

static Location location_of(Arena *arena, const Value *value) {
    Location location = value->producer ? node_location(arena, value->producer) : (Location){.graph = ""};
    location.value = value->name;
    return location;
}

// Words that follow the value's name.
static const char *deviation_text(Arena *arena, const Deviation *deviation) {
    if (deviation->mismatch)
        return deviation->mismatch;
    if (deviation->lost)
        return text(arena, "%s NaN or infinite in %zu of %s", deviation->is_spoiled ? "turns" : "is no longer",
                    deviation->lost, counted(arena, deviation->count, "element"));
    if (deviation->is_exact)
        return text(arena, "differs in %zu of %s", deviation->unequal, counted(arena, deviation->count, "element"));
    return text(arena, "differs by %.2g, which is %.2g of its largest element", deviation->largest_error,
                relative_error(deviation));
}

static bool have_same_bits(Verifier *v, const Tensor *first, const Tensor *second) {
    Arena scratch = {0};
    Bytes a, b;
    bool differ = first->element == second->element &&
                  tensor_raw(&scratch, v->request->models[BEFORE].analysis->model->document, first, &a) &&
                  tensor_raw(&scratch, v->request->models[AFTER].analysis->model->document, second, &b) &&
                  !same_bytes(a, b);
    arena_free(&scratch);
    return !differ;
}

static const Value *changed_weight(Verifier *v, const Node *first, const Node *second) {
    for (size_t i = 0; i < first->inputs.count && i < second->inputs.count; i++) {
        const Tensor *old = fact_of(v->request->models[BEFORE].analysis, first->inputs.items[i])->tensor;
        const Tensor *new = fact_of(v->request->models[AFTER].analysis, second->inputs.items[i])->tensor;
        if (old && new && !have_same_bits(v, old, new))
            return second->inputs.items[i];
    }
    return NULL;
}

static bool is_narrowed(const Pair *pair) {
    Element was = pair->data[BEFORE]->element, is = pair->data[AFTER]->element;
    return element_is_float(was) && element_is_float(is) && element_info(is)->bits < element_info(was)->bits;
}

static const char *advice(Verifier *v, const Pair *pair) {
    const Node *first = pair->values[BEFORE]->producer, *second = pair->values[AFTER]->producer;
    const Value *weight = first && second ? changed_weight(v, first, second) : NULL;
    if (second && is_narrowed(pair))
        return text(
            v->arena,
            "keep this node in %s, with --keep-precision %s; if it only magnifies an error, keep those before it too",
            element_name(pair->data[BEFORE]->element),
            shell_word(v->arena, *second->name ? second->name : second->op_type));
    if (first && second && !same_text(first->op_type, second->op_type))
        return text(v->arena, "%s computes this value with %s", v->request->models[BEFORE].label, first->op_type);
    if (weight)
        return text(v->arena, "its constant '%s' has other elements than in %s", weight->name,
                    v->request->models[BEFORE].label);
    return "if the difference is expected, allow it with --tolerance SHARE";
}

static void report_difference(Verifier *v, const Sample *sample, const Deviation *deviations, const Pair *start) {
    size_t output = 0;
    while (is_within(&deviations[output], v->tolerance))
        output++;
    Arena *arena = v->arena;
    const Value *result = output_called(v, v->outputs.items[output]), *value = start ? start->values[AFTER] : result;
    const char *message = text(arena, "%s, the output '%s' %s", run_text(arena, v->agreement, sample->sizes),
                               result->name, deviation_text(arena, &deviations[output]));
    if (value != result)
        message = text(arena, "%s; the models part at '%s', which %s", message, value->name,
                       deviation_text(arena, &start->deviation));
    findings_add(v->findings, (Finding){.rule = RULE_COMPARE_DIFFERS,
                                        .message = message,
                                        .help = start ? advice(v, start) : NULL,
                                        .location = location_of(arena, value)});
}

// Marks the outputs, and the operands of choices, that are apart. Gives the first of them, or NULL.
static const Pair *mark_apart(Verifier *v, Trace *trace, bool *reached) {
    const Model *model = v->request->models[AFTER].analysis->model;
    const bool *is_output = output_marks(&trace->arena, model);
    const Pair *first = NULL;
    EACH (pair, trace->pairs) {
        const Value *value = pair->values[AFTER];
        bool matters = pair->choice ? !pair->is_pinned : is_output[value->id];
        if (matters && !is_within(&pair->deviation, v->tolerance)) {
            reached[value->id] = true;
            first = first ? first : pair;
        }
    }
    return first;
}

// Gives the outputs' deviations without the near ties, or NULL if there were none.
static const Deviation *settle_ties(Verifier *v, const Sample *sample, const Trace *trace) {
    const Pair *first = NULL;
    size_t count = 0;
    EACH (pair, trace->pairs)
        if (pair->is_pinned && (pair->deviation.unequal || pair->deviation.mismatch)) {
            first = first && first->choice->index < pair->choice->index ? first : pair;
            count++;
        }
    if (!first)
        return NULL;
    if (!v->agreement->ties)
        findings_add(v->findings,
                     (Finding){.rule = RULE_COMPARE_TIE,
                               .message = text(v->arena, "%s, %s breaks near ties otherwise, so '%s' %s",
                                               run_text(v->arena, v->agreement, sample->sizes), first->choice->op_type,
                                               first->values[AFTER]->name, deviation_text(v->arena, &first->deviation)),
                               .help = text(v->arena,
                                            "its operands agree within the tolerance, so the rest was compared with "
                                            "the choices that %s makes",
                                            v->request->models[BEFORE].label),
                               .location = location_of(v->arena, first->values[AFTER])});
    v->agreement->ties = count > v->agreement->ties ? count : v->agreement->ties;
    Deviation *deviations = NEW_ARRAY(v->arena, Deviation, v->outputs.count);
    for (size_t i = 0; i < v->outputs.count; i++) {
        const Pair *pair = pair_of(trace, output_called(v, v->outputs.items[i]));
        deviations[i] =
            pair->is_pinned ? measure_deviation(v->arena, pair->data[BEFORE], pair->data[BEFORE]) : pair->deviation;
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

static Census census_of_operand(Verifier *v, const Sample *sample, Trace *trace, const Value *operand) {
    const Analysis *analysis = v->request->models[AFTER].analysis;
    const Pair *pair = pair_of(trace, operand);
    const Datum *datum = pair ? pair->data[AFTER] : datum_named(sample->feeds.models[AFTER], operand->name);
    const Tensor *stored = fact_of(analysis, operand)->tensor;
    Bytes raw;
    if (datum)
        return census_of(datum);
    if (!stored || !tensor_raw(&trace->arena, analysis->model->document, stored, &raw))
        return (Census){0};
    return census_of(
        &(Datum){DATUM_TENSOR, stored->element, stored->dims, (size_t)tensor_count(stored), (char *)raw.data});
}

static const char *nan_advice(Verifier *v, const Sample *sample, Trace *trace, const Node *node) {
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *operand = dependency_at(node, i);
        Census census = operand ? census_of_operand(v, sample, trace, operand) : (Census){0};
        if (census.nans || census.infinities)
            return text(v->arena, "its operand '%s' holds %s already", operand->name,
                        census.nans ? "NaN" : "an infinity");
    }
    return node->regions || node->callee
               ? "its operands are finite, so the cause lies within it"
               : "its operands are finite, so keep them where it is defined, as an epsilon or a Clip does";
}

void explain_nan(Verifier *v, const Sample *sample, size_t output) {
    Arena *arena = v->arena;
    const Value *result = output_called(v, v->outputs.items[output]);
    Trace trace;
    bool is_traced = trace_sample(v, sample, false, &trace);
    bool *reached = NEW_ARRAY(&trace.arena, bool, v->request->models[AFTER].analysis->model->value_count);
    reached[result->id] = true;
    const Pair *start = is_traced ? first_suspect(v, &trace, reached, by_nan) : NULL;
    const Value *value = start ? start->values[AFTER] : result;
    Census census = census_of(&sample->outputs[AFTER][output]);
    findings_add(v->findings,
                 (Finding){.rule = RULE_COMPARE_NAN,
                           .message = text(arena, "%s, both models give NaN in %zu of %s of '%s'%s",
                                           run_text(arena, v->agreement, sample->sizes), census.nans,
                                           counted(arena, census.count, "element"), result->name,
                                           value == result ? "" : text(arena, "; it starts at '%s'", value->name)),
                           .help = start ? nan_advice(v, sample, &trace, value->producer) : NULL,
                           .location = location_of(arena, value)});
    arena_free(&trace.arena);
}
