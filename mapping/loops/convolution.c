// The loop nests of convolutions.
#include "mapping/loops/convolution.h"

#include "mapping/loops/counts.h"
#include "mapping/loops/window.h"

// DeformConv has offsets and a mask for each tap, at each place, in each group of input channels.
static void read_deformation(LoopNest *nest, Site *s, const Sliding *loops, LoopSet channel) {
    LoopSet tap = COMPUTED | (attr_int(s, "offset_group") > 1 ? channel : 0);
    for (int axis = 0; axis < loops->window.rank; axis++)
        tap |= loops->taps[axis];
    read_laid_out(nest, s, input_named(s, "offset"), image_layout(loops, tap, loops->places));
    read_laid_out(nest, s, input_named(s, "mask"), image_layout(loops, tap, loops->places));
}

// A transposed convolution is the same nest with the roles of its input and its output swapped.
static void convolve(LoopNest *nest, Site *s, size_t weights) {
    nest->role = "conv";
    nest->multiplies = true;
    Sliding loops;
    if (!slide_window(nest, s, &loops))
        return;
    const Window *w = &loops.window;
    LoopSet filter = add_loop(nest, w->transposed ? LOOP_REDUCTION : LOOP_PARALLEL, w->filters);
    LoopSet depth = add_loop(nest, w->transposed ? LOOP_PARALLEL : LOOP_REDUCTION, w->filter_depth);
    // Groups need no loop: the filter tells which group's channels it takes.
    LoopSet channel = attr_int(s, "group") > 1 ? COMPUTED | filter | depth : depth;
    Layout covered = image_layout(&loops, channel, loops.reached), placed = image_layout(&loops, filter, loops.places);
    read_laid_out(nest, s, 0, w->transposed ? placed : covered);
    read_laid_out(nest, s, weights,
                  lay_out(w->rank, same_text(s->node->op_type, "NhwcConv"), filter, depth, loops.taps));
    access_input(nest, s, input_named(s, "B"), w->transposed ? &channel : &filter, 1);
    read_laid_out(nest, s, input_named(s, "Z"), placed);
    read_deformation(nest, s, &loops, channel);
    write_laid_out(nest, s, 0, w->transposed ? covered : placed);
}

void loops_of_conv(LoopNest *nest, Site *s) {
    convolve(nest, s, 1);
}

void loops_of_quantized_conv(LoopNest *nest, Site *s) {
    convolve(nest, s, 3);
}

Dim macs_of_causal_conv(Site *s) {
    Shape weights = input_shape(s, 1);
    return dim_mul(input_elements(s, 0), shape_elements(shape_slice(weights, 1, weights.rank)));
}

static const OpDef rows[] = {
    {"CausalConvWithState", .macs = macs_of_causal_conv},
    {"Conv", .loops = loops_of_conv},
    {"ConvInteger", .loops = loops_of_conv},
    {"ConvTranspose", .loops = loops_of_conv},
    {"DeformConv", .loops = loops_of_conv},
    {"QLinearConv", .loops = loops_of_quantized_conv},
};

const Family convolution_loops = FAMILY(ONNX_DOMAIN, rows);
