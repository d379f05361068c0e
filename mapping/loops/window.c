#include "mapping/loops/window.h"

bool slide_window(LoopNest *nest, Site *s, Sliding *loops) {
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

Layout lay_out(int rank, bool channels_last, LoopSet first, LoopSet channel, const LoopSet *spatial) {
    Layout layout = {{first}, rank + 2};
    layout.axes[channels_last ? rank + 1 : 1] = channel;
    memcpy(layout.axes + (channels_last ? 1 : 2), spatial, (size_t)rank * sizeof *spatial);
    return layout;
}

Layout image_layout(const Sliding *loops, LoopSet channel, const LoopSet *spatial) {
    return lay_out(loops->window.rank, loops->window.channels_last, loops->batch, channel, spatial);
}

void read_laid_out(LoopNest *nest, Site *s, size_t index, Layout layout) {
    access_input(nest, s, index, layout.axes, layout.rank);
}

void write_laid_out(LoopNest *nest, Site *s, size_t index, Layout layout) {
    access_output(nest, s, index, layout.axes, layout.rank);
}
