#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a grid", OPSET(16) "(float[n,2,h,w] x, float[n,5,5,2] g) => (y) { y = GridSample(x, g) }",
     "F.grid_sample(x0, x1, align_corners=False)"},
    {"a cubic grid at the border",
     "(float[n,2,h,w] x, float[n,5,5,2] g) => (y) { y = GridSample<mode=\"cubic\", padding_mode=\"border\">(x,"
     " g) }",
     "F.grid_sample(x0, x1, mode=\"bicubic\", padding_mode=\"border\", align_corners=False)"},
    {"a reflected cubic grid",
     "(float[n,2,4,5] x, float[n,5,5,2] g) => (y) { y = GridSample<mode=\"cubic\", "
     "padding_mode=\"reflection\", align_corners=1>(x, g) }",
     "*align_corners=True)"},
    {"a grid on a line", "(float[n,2,5] x, float[n,7,1] g) => (y) { y = GridSample<mode=\"nearest\">(x, g) }",
     "F.grid_sample(x0[:, :, None], *[:, :, 0]"},
    {"an affine grid", "(float[2,2,3] t) => (y) <int64[4] s = {2, 1, 3, 4}> { y = AffineGrid(t, s) }",
     "F.affine_grid(x0, (2, 1, 3, 4), align_corners=False)"},
};

int main(void) {
    return RUN_CALLS(cases);
}
