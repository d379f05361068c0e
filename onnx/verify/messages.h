// The findings of a verification.
#pragma once

#include "onnx/verify/trace.h"

// Of the second model.
const Value *output_called(const Verifier *v, const char *name);

void report_unverified(Verifier *v, const char *reason, const char *help);
void report_untried(Verifier *v, const char *message);
void report_failure(Verifier *v, Role role, Outcome outcome, Bindings sizes);
// `start` is where it begins, or NULL if that is not known.
void report_difference(Verifier *v, const Sample *sample, const Deviation *deviations, const Pair *start);
void report_nan(Verifier *v, const Sample *sample, size_t output, Trace *trace, const Pair *start);
void report_tie(Verifier *v, const Sample *sample, const Pair *first);
