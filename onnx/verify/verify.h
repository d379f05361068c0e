// Running two models on the same inputs, to show that they compute the same.
#pragma once

#include "onnx/check/check.h"
#include "onnx/run/worker.h"
#include "onnx/verify/deviation.h"

typedef enum { BEFORE, AFTER, ROLE_COUNT } Role;

typedef struct {
    Analysis *analysis; // Of a sound model, which its document holds as it is.
    const char *file;   // One that the runtime can load as this model, or NULL.
    const char *label;  // For messages: "the old model".
} Subject;

typedef struct {
    Subject models[ROLE_COUNT];
    Engine engine;
    NamedData given;  // Each fits its input; see misfit_of_input.
    double tolerance; // Negative for the one that suits the models.
    uint64_t seed;
} Verification;

typedef struct {
    const char *name;
    Deviation deviation; // In the run where it is widest.
    bool agrees;
} OutputDeviation;

typedef enum { NOT_VERIFIED, SAME_RESULTS, OTHER_RESULTS } Conclusion;

typedef struct Agreement {
    Conclusion conclusion;
    const char *version; // The runtime's.
    double tolerance;
    const char *precision; // What the tolerance suits, such as "float16"; NULL if it was given.
    uint64_t seed;
    Names given;
    bool has_made_inputs;
    LIST(Bindings) runs; // The sizes of each.
    LIST(OutputDeviation) outputs;
    bool has_ties; // Near ties were settled as the first model settles them.
} Agreement;

// Whatever keeps the two from being the same is an error in `findings`.
const Agreement *verify_models(Arena *arena, const Verification *request, Findings *findings);
// "at batch=2, sequence=7", or what else tells the inputs.
const char *run_text(Arena *arena, const Agreement *agreement, Bindings sizes);

// These give NULL if there is none of that name.
const Value *value_called(ValueList values, const char *name);
const Value *input_called(const Analysis *analysis, const char *name);
// Whether a run feeds an input, and whether its numbers are then made and not given.
bool is_fed(const Verification *request, const Value *input);
bool is_made(const Verification *request, const Value *input);
// Why a tensor cannot be given for an input, in words that follow the tensor's name; or NULL.
const char *misfit_of_input(Arena *arena, const Analysis *analysis, const Value *input, const Datum *tensor);
