// A sliding window as PyTorch's arguments, and the calls that fused operators share with plain ones.
#pragma once

#include "mapping/ops/window.h"
#include "onnx/annotate/call.h"

// PyTorch's convolutions and pools have up to this many spatial axes.
enum { MAX_TORCH_AXES = 3 };

// There is no call if the window's rank is unknown.
Window call_window(Call *c);
// Names the equivalent for the count of spatial axes: "torch.nn.Conv" gives "torch.nn.Conv1d".
void fit_equivalent(Call *c, const char *stem, int axes);
// False if some size is not a constant.
bool constant_sizes(Call *c, Shape shape, Ints *sizes);
// Whether the pads are constant, and the same at both ends of each axis.
bool even_pads(Call *c, const Window *w, Ints *pads);

// The size of a spatial axis of the first input.
const char *py_extent(Call *c, const Window *w, int axis);
// One pad, for a kernel of that span.
const char *py_pad(Call *c, const Window *w, int axis, bool at_end, const char *span);
// `x` with a start and an end added to each spatial axis; `value` is NULL for zeros.
const char *py_padded(Call *c, const char *x, Names starts, Names ends, const char *value);
// From the node's layout to PyTorch's, and back.
const char *py_channels_first(Call *c, const char *x);
const char *py_channels_back(Call *c, const char *y);
// Rounds `steps`, adds the zero point, and saturates to the first output's type.
const char *py_requantized(Call *c, const char *steps, const char *zero_point);

// These take and give channels first. `bias` may be NULL.
const char *py_convolution(Call *c, const char *x, const char *weights, const char *bias);
const char *py_average_pool(Call *c, const char *x);

const char *write_causal_conv(Call *c, Site *s);
const char *write_grid_sample(Call *c, Site *s);
const char *write_max_pool(Call *c, Site *s);
const char *write_qlinear_conv(Call *c, Site *s);
