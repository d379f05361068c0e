#include "onnx/verify/messages.h"
#include "onnx/verify/tolerance.h"

#include <errno.h>

static Names shared_outputs(Arena *arena, const Verification *request) {
    Table later = {0}, seen = {0};
    Names shared = {0};
    EACH (output, request->models[AFTER].analysis->model->graph->outputs)
        *table_slot(arena, &later, (*output)->name) = *output;
    EACH (output, request->models[BEFORE].analysis->model->graph->outputs)
        if (table_get(&later, (*output)->name) && table_mark(arena, &seen, (*output)->name, strlen((*output)->name)))
            PUSH(arena, shared, text(arena, "%s", (*output)->name));
    return shared;
}

static Agreement *open_agreement(Arena *arena, const Verification *request) {
    Agreement *agreement = NEW(arena, Agreement);
    *agreement =
        (Agreement){.version = request->engine.version, .tolerance = request->tolerance, .seed = request->seed};
    if (request->tolerance < 0) {
        PrecisionClass lowest = lowest_precision(request->models[BEFORE].analysis, request->models[AFTER].analysis);
        agreement->tolerance = lowest.share;
        agreement->precision = lowest.name;
    }
    EACH (given, request->given)
        PUSH(arena, agreement->given, given->name);
    EACH (input, request->models[BEFORE].analysis->model->graph->inputs)
        agreement->has_made_inputs |= is_made(request, *input);
    return agreement;
}

static bool is_wider(const Deviation *deviation, const Deviation *than, Tolerance tolerance) {
    if (is_within(deviation, tolerance) != is_within(than, tolerance))
        return is_within(than, tolerance);
    return deviation->relative_error > than->relative_error ||
           (!has_numbers(than) && !than->mismatch && deviation->count >= than->count);
}

static bool report_unreadable(Verifier *v, const Sample *sample) {
    for (size_t i = 0; i < v->outputs.count; i++)
        if (sample->outputs[BEFORE][i].kind == DATUM_OTHER) {
            report_unverified(v, text(v->arena, "the output '%s' has a type that cannot be read", v->outputs.items[i]),
                              "cut it off with 'onnxvet convert --outputs'");
            return true;
        }
    return false;
}

// Only the first run that differs is explained: one fault gives one finding.
static void judge_sample(Verifier *v, const Sample *sample) {
    Agreement *agreement = v->agreement;
    Deviation *measured = NEW_ARRAY(v->arena, Deviation, v->outputs.count);
    bool differs = false;
    for (size_t i = 0; i < v->outputs.count; i++) {
        if (sample->is_spare && (!sample->outputs[AFTER] || is_poor(&sample->outputs[BEFORE][i])))
            continue;
        measured[i] = measure_deviation(v->arena, &sample->outputs[BEFORE][i], &sample->outputs[AFTER][i]);
        differs |= !is_within(&measured[i], v->tolerance);
    }
    const Deviation *settled =
        differs && agreement->conclusion == SAME_RESULTS ? explain_difference(v, sample, measured) : NULL;
    for (size_t i = 0; i < v->outputs.count; i++) {
        const Deviation *deviation = settled ? &settled[i] : &measured[i];
        OutputDeviation *widest = &agreement->outputs.items[i];
        if (is_wider(deviation, &widest->deviation, v->tolerance))
            *widest = (OutputDeviation){widest->name, *deviation, is_within(deviation, v->tolerance)};
    }
    if (!sample->is_spare)
        PUSH(v->arena, agreement->runs, sample->sizes);
}

static void seek_nan(Verifier *v) {
    EACH (sample, v->samples)
        for (size_t i = 0; i < v->outputs.count; i++)
            if (!sample->is_spare && census_of(&sample->outputs[AFTER][i]).nans) {
                explain_nan(v, sample, i);
                return;
            }
}

// An output that is empty whatever the inputs are is known by its shape.
static bool is_always_empty(const Analysis *analysis, const char *name) {
    return dim_is(shape_elements(fact_of(analysis, value_called(analysis->model->graph->outputs, name))->type.shape),
                  0);
}

static void report_unproven_outputs(Verifier *v) {
    EACH (output, v->agreement->outputs) {
        if (has_numbers(&output->deviation) || is_always_empty(v->request->models[BEFORE].analysis, output->name))
            continue;
        report_unverified(v,
                          text(v->arena, "the output '%s' is %s in both models, so it shows nothing", output->name,
                               output->deviation.blanks ? "all NaN or infinite" : "empty"),
                          output->deviation.blanks ? NULL
                                                   : "give inputs that lead to a result, with --input NAME=FILE.npy");
        return;
    }
}

static bool varies(const Verifier *v, size_t output) {
    EACH (sample, v->samples)
        if (starts_otherwise(&v->samples.items[0].outputs[BEFORE][output], &sample->outputs[BEFORE][output]))
            return true;
    return false;
}

static void report_idle_inputs(Verifier *v) {
    for (size_t i = 0; i < v->outputs.count; i++)
        if (varies(v, i))
            return;
    if (v->agreement->runs.count > 1 && v->agreement->conclusion == SAME_RESULTS)
        report_untried(v, "other random inputs gave the very same outputs, so they may not reach most of the model");
}

static void judge_samples(Verifier *v) {
    EACH (sample, v->samples)
        if (report_unreadable(v, sample))
            return;
    v->agreement->conclusion = SAME_RESULTS;
    EACH (name, v->outputs)
        PUSH(v->arena, v->agreement->outputs, (OutputDeviation){*name, .agrees = true});
    EACH (sample, v->samples)
        judge_sample(v, sample);
    if (v->agreement->conclusion != SAME_RESULTS)
        return;
    seek_nan(v);
    report_unproven_outputs(v);
    report_idle_inputs(v);
}

const Agreement *verify_models(Arena *arena, const Verification *request, Findings *findings) {
    Agreement *agreement = open_agreement(arena, request);
    ScratchFolder folder = open_scratch_folder(arena);
    Verifier v = {arena,
                  request,
                  folder.path,
                  {agreement->tolerance, !agreement->precision},
                  .agreement = agreement,
                  .findings = findings};
    if (!folder.path)
        report_unverified(&v, text(arena, "no temporary folder can be made: %s", strerror(errno)),
                          "set TMPDIR to a folder with room for a model");
    else if (!(v.outputs = shared_outputs(arena, request)).count)
        report_unverified(&v, "the two models have no output of the same name", NULL);
    else if (run_first_model(&v) && run_second_model(&v))
        judge_samples(&v);
    close_scratch_folder(folder);
    return agreement;
}
