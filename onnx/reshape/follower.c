// What a follower knows of values and sizes.
#include "onnx/reshape/follower.h"

const Track *track_of(const Follower *f, const Value *value) {
    static const Track blank;
    return value && value->id < f->value_count ? &f->tracks[value->id] : &blank;
}

Dim at_old_size(const Follower *f, Dim size) {
    return dim_substitute(size, f->symbol, dim_of(f->old_size));
}

bool depends_on_axis(const Follower *f, Dim size) {
    return dim_is_known(size) && !dim_is_constant(size) && !dim_same(size, at_old_size(f, size));
}

Shape shape_now(const Follower *f, const Value *value) {
    return innermost_type(&fact_of(f->r->analysis, value)->type)->shape;
}

Shape shape_before(const Follower *f, const Value *value) {
    return value && value->id < f->value_count ? innermost_type(&f->old_facts[value->id].type)->shape : UNKNOWN_SHAPE;
}

AxisSet axes_of(const Follower *f, const Value *value) {
    Shape shape = shape_now(f, value);
    AxisSet axes = 0;
    for (int axis = 0; axis < shape.rank; axis++)
        axes |= depends_on_axis(f, shape.dims[axis]) ? AXIS_BIT(axis) : 0;
    return axes;
}

bool is_followed(const Builder *b, Dim size) {
    return depends_on_axis(b->replacer->follower, size);
}

AxisSet followed_axes(const Builder *b, const Value *value) {
    return axes_of(b->replacer->follower, value);
}

Dim old_size(const Builder *b, Dim size) {
    return at_old_size(b->replacer->follower, size);
}

Shape old_shape(const Builder *b, const Value *value) {
    return shape_before(b->replacer->follower, value);
}

bool is_fixed(const Builder *b, const Value *value) {
    return !track_of(b->replacer->follower, value)->varies;
}

bool has_rows(const Builder *b, const Value *value) {
    return track_of(b->replacer->follower, value)->has_rows;
}

Dim row_count(const Builder *b) {
    return b->replacer->follower->symbol;
}

Dim row_length(const Builder *b, const Value *value) {
    Factors factors = track_of(b->replacer->follower, value)->factors;
    bool is_outermost =
        factors.count == 1 && dim_same(factors.items[0].inner, shape_dim(old_shape(b, value), factors.items[0].axis));
    return is_outermost ? factors.items[0].inner : UNKNOWN_DIM;
}

int64_t summed_count(const Builder *b, const Value *value) {
    return track_of(b->replacer->follower, value)->summed;
}

void vouch(Builder *b) {
    b->replacer->follower->is_vouched = true;
}

SizeSources size_sources(const Builder *b) {
    SizeSources sources = {0};
    EACH (source, b->replacer->follower->sources)
        PUSH(b->arena, sources, *source);
    for (size_t i = 0; i < input_count(b->site) && i < MAX_SIZE_SOURCES; i++) {
        Value *input = input_value(b->site, i);
        Shape shape = value_shape(b, input);
        for (int axis = 0; axis < shape.rank; axis++)
            if (dim_is_known(shape.dims[axis]) && !dim_is_constant(shape.dims[axis]))
                PUSH(b->arena, sources, (SizeSource){input, axis, shape.dims[axis]});
    }
    return sources;
}
