#include "onnx/evaluate/route.h"

Route route_of(Arena *arena, const Fold *f, const Walk *walks) {
    Shape from = input_shape(f->site, 0);
    size_t count = f->shape.rank ? (size_t)f->shape.rank : 1;
    Leg *legs = NEW_ARRAY(arena, Leg, count);
    legs[0] = (Leg){1, 1};
    for (int axis = 0; axis < f->shape.rank; axis++) {
        Walk along = walks[axis];
        legs[axis] = (Leg){f->shape.dims[axis].value, 1};
        if (along.axis < 0)
            continue;
        int64_t size = from.dims[along.axis].value;
        legs[axis] = (Leg){legs[axis].count, size, stride_of(from, along.axis), along.start, along.step % size};
    }
    return (Route){legs, count};
}

static int64_t index_on(const Leg *leg, int64_t coordinate) {
    return (leg->start + coordinate * leg->step) % leg->size;
}

static int64_t start_of_row(Route route, int64_t row) {
    int64_t position = 0;
    for (size_t axis = route.count - 1; axis-- > 0; row /= route.items[axis].count)
        position += index_on(&route.items[axis], row % route.items[axis].count) * route.items[axis].stride;
    return position;
}

void follow_route(Route route, size_t first, size_t count, int64_t *positions) {
    const Leg *last = &route.items[route.count - 1];
    for (size_t done = 0; done < count;) {
        int64_t row = (int64_t)(first + done) / last->count, column = (int64_t)(first + done) % last->count;
        int64_t start = start_of_row(route, row), index = index_on(last, column);
        for (; column < last->count && done < count; column++) {
            positions[done++] = start + index * last->stride;
            index += last->step - (index + last->step >= last->size ? last->size : 0);
        }
    }
}
