// The form in which a model is run.
#pragma once

#include "onnx/verify/verify.h"

typedef struct {
    const Subject *subject;
    const char *folder;
    ValueList taps; // Values of the main graph that become outputs.
    ValueList pins; // Those whose readers get an input in their place.
    Names pin_names;
} Probe;

// A Preparation: it changes the model and writes it to the folder, unless the subject's own file will do.
const char *write_probe(void *probe, const char **failure);
