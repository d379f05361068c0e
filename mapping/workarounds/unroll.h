// Recurrent layers written out step by step, and what their other workarounds share with that.
#pragma once

#include "mapping/opsets/spatial.h"

enum { RNN_X, RNN_W, RNN_R, RNN_B, RNN_LENGTHS, RNN_INITIAL_H, RNN_INITIAL_C, RNN_PEEPHOLES };

// The sizes that the weights tell. `hidden` is 0 if they do not.
typedef struct {
    int64_t directions, gates, hidden;
} Layer;

Layer read_layer(const Site *s);
bool runs_backward(const Site *s, int64_t direction);
// Whether no sequence is shorter than the input.
bool takes_every_step(const Site *s);
bool holds_zeros(const Site *s, size_t index);
// The activation at a place in the list of one direction, if the node states none.
const char *usual_activation(Layer layer, size_t place);
size_t activation_count(Layer layer);

// For a fixed count of steps.
Value *step_by_step(Builder *b, Site *s);
