// The state of one verification, shared by the files of this folder.
#pragma once

#include "onnx/verify/feeds.h"
#include "onnx/verify/probe.h"

// One set of inputs, on which the first model runs.
typedef struct {
    Feeds feeds;
    Bindings sizes;
    const Datum *outputs[ROLE_COUNT]; // One for each of the verifier's.
    bool is_spare;                    // Some outputs are NaN or empty, so the inputs may be illegal for those.
} Sample;

typedef struct {
    Arena *arena;
    const Verification *request;
    const char *folder;
    Tolerance tolerance;
    Names outputs; // Those that both models have.
    LIST(Sample) samples;
    Agreement *agreement;
    Findings *findings;
} Verifier;

static inline Worker worker_for(Verifier *v, Role role, Probe *probe) {
    probe->subject = &v->request->models[role];
    probe->folder = v->folder;
    return (Worker){v->arena, &v->request->engine, write_probe, probe};
}

// samples.c
// Whether an output is empty or has a NaN.
bool is_poor(const Datum *output);
// These fail, with an error, if their model does not run.
bool run_first_model(Verifier *v);
bool run_second_model(Verifier *v);

// blame.c
// Concludes from a run whose outputs differ, and tells where the models part. If only near ties made them, it gives the
// outputs' deviations without those; else NULL.
const Deviation *explain_difference(Verifier *v, const Sample *sample, const Deviation *deviations);
// Tells where the NaN in an output of both models comes from.
void explain_nan(Verifier *v, const Sample *sample, size_t output);
