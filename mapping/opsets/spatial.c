#include "mapping/opsets/spatial.h"

Value *as_real(Builder *b, Value *x) {
    if (!value_element(b, x))
        return refuse(b, "the element type of its operands is not known");
    return value_element(b, x) == ELEMENT_DOUBLE ? x : cast_to(b, x, ELEMENT_FLOAT);
}

Value *alike(Builder *b, Value *x, const Value *like) {
    return x ? cast_to(b, x, value_element(b, like)) : NULL;
}

Value *plus(Builder *b, Value *x, double number) {
    return number == 0 ? x : EMIT(b, "Add", x, scalar_like(b, x, number));
}

Value *times(Builder *b, Value *x, double number) {
    return number == 1 ? x : EMIT(b, "Mul", x, scalar_like(b, x, number));
}

Value *gated_by_sigmoid(Builder *b, Value *x, double slope) {
    return EMIT(b, "Mul", x, EMIT(b, "Sigmoid", times(b, x, slope)));
}

Value *clamped(Builder *b, Value *x, double least, Value *most) {
    return EMIT(b, "Min", EMIT(b, "Max", x, scalar_like(b, x, least)), most);
}

Value *item_of(Builder *b, Value *list, int64_t index) {
    return EMIT(b, "Gather", list, const_int(b, index));
}

Value *positions_up_to(Builder *b, Value *count, Element element) {
    return cast_to(b, count_up_to(b, count), element);
}

Value *along_axis(Builder *b, Value *list, int axis, int rank) {
    int64_t *others = NEW_ARRAY(b->arena, int64_t, (size_t)rank);
    size_t count = 0;
    for (int other = 0; other < rank; other++)
        if (other != axis)
            others[count++] = other;
    return unsqueeze(b, list, (Ints){others, count});
}

// Each piece is 0 at the ends of its range, so holding the distance within the range selects it.
Value *cubic_weight(Builder *b, Value *distance, double coefficient) {
    Value *near = EMIT(b, "Min", distance, scalar_like(b, distance, 1));
    Value *far = clamped(b, distance, 1, scalar_like(b, distance, 2)), *rest = plus(b, far, -2);
    Value *slope = plus(b, times(b, plus(b, near, -1), coefficient + 2), -1);
    Value *inner = plus(b, EMIT(b, "Mul", slope, EMIT(b, "Mul", near, near)), 1);
    Value *outer = EMIT(b, "Mul", plus(b, far, -1), EMIT(b, "Mul", rest, rest));
    return EMIT(b, "Add", inner, times(b, outer, coefficient));
}

Window known_window(Builder *b, Site *s) {
    Window window = read_window(s);
    if (!window.rank)
        refuse(b, "the count of its spatial axes is not known");
    return window;
}

bool constant_pads(Builder *b, const Window *window, Ints *pads) {
    int rank = window->rank;
    int64_t *items = NEW_ARRAY(b->arena, int64_t, 2 * (size_t)rank);
    for (int i = 0; i < 2 * rank; i++) {
        Dim pad = i < rank ? window->pads_begin.dims[i] : window->pads_end.dims[i - rank];
        if (!dim_is_constant(pad) || pad.value < 0)
            return false;
        items[i] = pad.value;
    }
    *pads = (Ints){items, 2 * (size_t)rank};
    return rank > 0;
}

Value *pad_spatial(Builder *b, Value *x, Ints pads, double filler) {
    int64_t *all = NEW_ARRAY(b->arena, int64_t, pads.count + 4);
    bool any = false;
    for (size_t i = 0; i < pads.count; i++) {
        all[i + (i < pads.count / 2 ? 2 : 4)] = pads.items[i];
        any |= pads.items[i] != 0;
    }
    return any ? EMIT(b, "Pad", x, const_ints(b, (Ints){all, pads.count + 4}), scalar_like(b, x, filler)) : x;
}

Value *move_axis(Builder *b, Value *x, int rank, int from, int to) {
    int64_t *order = NEW_ARRAY(b->arena, int64_t, (size_t)rank);
    for (int axis = 0, next = 0; axis < rank; axis++) {
        next += axis != to && next == from;
        order[axis] = axis == to ? from : next++;
    }
    return transpose(b, x, (Ints){order, (size_t)rank});
}
