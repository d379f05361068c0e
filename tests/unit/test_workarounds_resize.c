#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"scales for all axes",
     OPSET(18) "(float[n,2,3,4] x) => (y) <float[2] s = {2,3}> { y = Resize<axes = [3,2]>(x, , s) }",
     NEEDS("Resize", "not has(axes)"), "Resize(x, , [1,1,3,2])"},
    {"even scales are symmetric",
     OPSET(19) "(float[n,2,3,4] x) => (y) <float[4] s = {1,1,2,2}> { y = Resize<mode = \"linear\", "
               "coordinate_transformation_mode = \"half_pixel_symmetric\">(x, , s) }",
     NEEDS("Resize", "coordinate_transformation_mode == 'half_pixel'"),
     "Resize<mode=\"linear\", coordinate_transformation_mode=\"half_pixel\">(x, , [1,1,2,2])"},
    {"a signal by scales", "(float[n,2,h] x) => (y) <float[3] s = {1,1,2}> { y = Resize<mode = \"linear\">(x, , s) }",
     NEEDS("Resize", "rank(X) == 4"), "Unsqueeze(x, [2]) Resize<mode=\"linear\">(_, , [1,1,1,2]) Squeeze(_, [2])"},
    {"a signal by sizes",
     "(float[1,2,4] x) => (y) <int64[3] s = {1,2,7}> { y = Resize<mode = \"linear\", coordinate_transformation_mode = "
     "\"align_corners\">(x, , , s) }",
     NEEDS("Resize", "rank(X) == 4"),
     "Unsqueeze(x, [2]) Resize<mode=\"linear\", coordinate_transformation_mode=\"align_corners\">(_, , , [1,2,1,7]) "
     "Squeeze(_, [2])"},
    {"a volume is interpolated", "(float[1,1,2,2,2] x) => (y) <float[5] s = {1,1,1,1,2}> { y = Resize(x, , s) }",
     NEEDS("Resize", "rank(X) == 4"), "Gather<axis=4>(x, [0,0,1,1])"},
    {"single elements are repeated",
     "(float[n,2,1,1] x) => (y) <float[4] s = {1,1,3,4}> { y = Resize<mode = \"linear\">(x, , s) }", LACKS("Resize"),
     "Expand(x, [1,1,3,4])"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
