// The form in which a model is run.
#pragma once

#include "onnx/verify/verify.h"

// A value of the main graph whose readers get an input in its place.
typedef struct {
    Value *value;
    NamedDatum input;
} Pin;

typedef struct {
    const Subject *subject;
    const char *folder;
    ValueList taps; // Values of the main graph that become outputs.
    LIST(Pin) pins;
} Probe;

// A Preparation: it changes the model and writes it to the folder, unless the subject's own file will do.
const char *write_probe(void *probe, const char **failure);
bool draws_numbers(const Model *model);
