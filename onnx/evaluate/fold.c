#include "onnx/evaluate/fold.h"

size_t broadcast_position(Shape source, Shape result, size_t position) {
    size_t found = 0, stride = 1;
    for (int back = 1; back <= source.rank && position; back++) {
        size_t size = (size_t)shape_dim(result, -back).value;
        if (!dim_is(shape_dim(source, -back), 1)) {
            found += position % size * stride;
            stride *= size;
        }
        position /= size;
    }
    return found;
}

Walk *straight_walks(const Fold *f, Walk walks[MAX_RANK]) {
    for (int axis = 0; axis < f->shape.rank; axis++)
        walks[axis] = (Walk){axis - f->shape.rank + input_shape(f->site, 0).rank, 0, 1};
    return walks;
}
