// The loop nests of convolutions and pools.
#include "mapping/ops/window.h"
#include "onnx/analyze/loops.h"

// The loops of a window. For each spatial axis, `places` runs over where it stands, `taps` over its elements, and
// `reached` is the index that the two make together.
typedef struct {
    Window window;
    LoopSet batch, places[MAX_RANK], taps[MAX_RANK], reached[MAX_RANK];
} Sliding;

// False if the rank is not known.
static bool slide(LoopNest *nest, Site *s, Sliding *loops) {
    Window w = loops->window = read_window(s);
    if (!w.rank)
        return false;
    loops->batch = add_loop(nest, LOOP_PARALLEL, w.batch);
    add_parallel_loops(nest, w.transposed ? w.input : w.output, loops->places);
    for (int axis = 0; axis < w.rank; axis++) {
        loops->taps[axis] = add_loop(nest, LOOP_WINDOW, w.kernel.dims[axis]);
        loops->reached[axis] = COMPUTED | loops->places[axis] | loops->taps[axis];
    }
    return true;
}

typedef struct {
    LoopSet axes[MAX_RANK];
    int rank;
} Layout;

static Layout lay_out(int rank, bool channels_last, LoopSet first, LoopSet channel, const LoopSet *spatial) {
    Layout layout = {{first}, rank + 2};
    layout.axes[channels_last ? rank + 1 : 1] = channel;
    memcpy(layout.axes + (channels_last ? 1 : 2), spatial, (size_t)rank * sizeof *spatial);
    return layout;
}

static Layout image(const Sliding *loops, LoopSet channel, const LoopSet *spatial) {
    return lay_out(loops->window.rank, loops->window.channels_last, loops->batch, channel, spatial);
}

static void reads(LoopNest *nest, Site *s, size_t index, Layout layout) {
    access_input(nest, s, index, layout.axes, layout.rank);
}

static void writes(LoopNest *nest, Site *s, size_t index, Layout layout) {
    access_output(nest, s, index, layout.axes, layout.rank);
}

// DeformConv has offsets and a mask for each tap, at each place, in each group of input channels.
static void read_deformation(LoopNest *nest, Site *s, const Sliding *loops, LoopSet channel) {
    LoopSet tap = COMPUTED | (attr_int(s, "offset_group") > 1 ? channel : 0);
    for (int axis = 0; axis < loops->window.rank; axis++)
        tap |= loops->taps[axis];
    reads(nest, s, input_named(s, "offset"), image(loops, tap, loops->places));
    reads(nest, s, input_named(s, "mask"), image(loops, tap, loops->places));
}

// A transposed convolution is the same nest with the parts of its input and its output exchanged.
static void convolve(LoopNest *nest, Site *s, size_t weights) {
    nest->role = "conv";
    nest->multiplies = true;
    Sliding loops;
    if (!slide(nest, s, &loops))
        return;
    const Window *w = &loops.window;
    LoopSet filter = add_loop(nest, w->transposed ? LOOP_REDUCTION : LOOP_PARALLEL, w->filters);
    LoopSet depth = add_loop(nest, w->transposed ? LOOP_PARALLEL : LOOP_REDUCTION, w->filter_depth);
    // Groups need no loop: the filter tells which group's channels it takes.
    LoopSet channel = attr_int(s, "group") > 1 ? COMPUTED | filter | depth : depth;
    Layout covered = image(&loops, channel, loops.reached), placed = image(&loops, filter, loops.places);
    reads(nest, s, 0, w->transposed ? placed : covered);
    reads(nest, s, weights, lay_out(w->rank, same_text(s->node->op_type, "NhwcConv"), filter, depth, loops.taps));
    access_input(nest, s, input_named(s, "B"), w->transposed ? &channel : &filter, 1);
    reads(nest, s, input_named(s, "Z"), placed);
    read_deformation(nest, s, &loops, channel);
    writes(nest, s, 0, w->transposed ? covered : placed);
}

static void loops_of_conv(LoopNest *nest, Site *s) {
    convolve(nest, s, 1);
}

// The input's scale and zero point stand before the weights.
static void loops_of_quantized_conv(LoopNest *nest, Site *s) {
    convolve(nest, s, 3);
}

static void loops_of_pool(LoopNest *nest, Site *s) {
    nest->role = "pool";
    Sliding loops;
    if (!slide(nest, s, &loops))
        return;
    LoopSet channel = add_loop(nest, LOOP_PARALLEL, loops.window.channels);
    reads(nest, s, 0, image(&loops, channel, loops.reached));
    for (size_t i = 0; i < output_count(s); i++)
        writes(nest, s, i, image(&loops, channel, loops.places));
}

static const OpDef rows[] = {
    {"AveragePool", .loops = loops_of_pool},
    {"Conv", .loops = loops_of_conv},
    {"ConvInteger", .loops = loops_of_conv},
    {"ConvTranspose", .loops = loops_of_conv},
    {"DeformConv", .loops = loops_of_conv},
    {"LpPool", .loops = loops_of_pool},
    {"MaxPool", .loops = loops_of_pool},
    {"QLinearConv", .loops = loops_of_quantized_conv},

    {"FusedConv", .domain = MICROSOFT_DOMAIN, .loops = loops_of_conv},
    {"MaxpoolWithMask", .domain = MICROSOFT_DOMAIN, .loops = loops_of_pool},
    {"NhwcConv", .domain = MICROSOFT_DOMAIN, .loops = loops_of_conv},
    {"NhwcFusedConv", .domain = MICROSOFT_DOMAIN, .loops = loops_of_conv},
    {"NhwcMaxPool", .domain = MICROSOFT_DOMAIN, .loops = loops_of_pool},
    {"QLinearAveragePool", .domain = MICROSOFT_DOMAIN, .loops = loops_of_pool},
    {"QLinearConv", .domain = MICROSOFT_DOMAIN, .loops = loops_of_quantized_conv},
};

const Family windows_loops = FAMILY(ONNX_DOMAIN, rows);
