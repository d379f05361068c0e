#include "mapping/ops/window.h"
#include "tests/unit/support.h"

typedef struct {
    const char *name, *model;
    const char *expected; // The kernel, the pads at the start and the end, and the output.
} WindowCase;

#define CONV(node) "(float[1,1,6] x, float[1,1,3] w) => (y) { y = " node "(x, w) }"

static const WindowCase cases[] = {
    {"explicit pads", CONV("Conv<pads=[1,2]>"), "[3] [1] [2] [7]"},
    {"the odd unit at the end", CONV("Conv<auto_pad=\"SAME_UPPER\", strides=[2]>"), "[3] [0] [1] [3]"},
    {"the odd unit at the start", CONV("Conv<auto_pad=\"SAME_LOWER\", strides=[2]>"), "[3] [1] [0] [3]"},
    {"a stride beyond the window", CONV("Conv<auto_pad=\"SAME_UPPER\", strides=[6]>"), "[3] [0] [0] [1]"},
    {"pads from a stated output", CONV("ConvTranspose<strides=[2], output_shape=[12]>"), "[3] [1] [0] [12]"},
    {"an output that outgrows the windows", CONV("ConvTranspose<strides=[2], output_shape=[14]>"), "[3] [0] [-1] [14]"},
    {"constant pads for a symbolic size",
     "(float[1,1,h] x) => (y) { y = MaxPool<kernel_shape=[3], auto_pad=\"SAME_UPPER\">(x) }", "[3] [1] [1] [h]"},
    {"a faulty node has no window", CONV("Conv<strides=[0]>"), "[...] [...] [...] [...]"},
};

static void test_window(void **state) {
    const WindowCase *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    Site site = site_of(checked.analysis, checked.model->graph->nodes.items[0]);
    Window w = read_window(&site);
    Arena *arena = site.arena;
    assert_string_equal(text(arena, "%s %s %s %s", shape_text(arena, w.kernel), shape_text(arena, w.pads_begin),
                             shape_text(arena, w.pads_end), shape_text(arena, w.output)),
                        test->expected);
    checked_free(&checked);
}

int main(void) {
    return RUN_ROWS(cases, test_window);
}
