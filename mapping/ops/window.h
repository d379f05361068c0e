// The window that a convolution, a pool or Col2Im slides over the spatial axes.
#pragma once

#include "onnx/check/infer.h"

typedef enum { PAD_EXPLICIT, PAD_VALID, PAD_SAME_UPPER, PAD_SAME_LOWER } AutoPad;

typedef struct {
    // The count of spatial axes, and the length of every list and shape below.
    // It is 0 if nothing tells it, or if the node is faulty.
    int rank;
    bool channels_last;
    bool transposed; // Each input element spreads over a window of the output.
    bool ceil_mode;
    AutoPad auto_pad;
    Dim batch, channels; // Of the first input.
    // Of the weights, as a plain convolution has them: their first axis, and their axis of channels.
    Dim filters, filter_depth;
    Ints strides, dilations, output_padding;
    Shape kernel;
    // With auto_pad and output_shape resolved. A transposed window's end is negative where the output outgrows it.
    Shape pads_begin, pads_end;
    // For Col2Im these are the image and its grid of blocks.
    Shape input, output;
} Window;

// Fills in the defaults. Within a check it also reports the window's faults, and demands that it fit.
Window read_window(Site *s);
// The distance from a window's first element to its last, both counted.
Dim window_span(const Window *window, int axis);
// The batch, `channels` and the output sizes, in the node's layout. Unknown if the rank is.
Shape window_result(Site *s, const Window *window, Dim channels);
// The sizes that a 1-D integer input lists, each `least` or more. Unknown if their count is.
Shape listed_sizes(Site *s, size_t index, int64_t least);
