// What evaluators are written with. An operator's evaluator, its row's `fold`, computes its outputs' elements.
//
// One evaluator serves two callers. Inference runs it on small tensors, whose elements may be symbolic or unknown.
// Constant folding runs it on stored tensors, and keeps the result only if every element is known.
//
// The outputs' shapes are inferred before. An evaluator writes every element and returns true, or returns false.
#pragma once

#include "onnx/evaluate/number.h"

// How one axis of an output runs through the first input: from `start` on, by `step`, wrapping around at the end.
typedef struct {
    int axis; // Of the input; negative if the output's axis is new.
    int64_t start, step;
} Walk;

typedef struct {
    bool (*knows)(Fold *, size_t input);
    Number (*operand)(Fold *, size_t input, size_t position);
    Number (*written)(Fold *, size_t position);
    void (*put)(Fold *, size_t position, Number);
    void (*pick)(Fold *, size_t position, size_t input, int64_t from);
    void (*walk)(Fold *, const Walk *walks);
    bool (*select)(Fold *, size_t output);
    bool (*afford)(Fold *, size_t steps);
} FoldMode;

struct Fold {
    const FoldMode *mode;
    Site *site;
    // Of the output that is being written. The shape is static. Once the fold has failed, a write sets `count` to 0,
    // which ends the evaluator's loop.
    size_t output, count;
    Shape shape;
    Element element;
    // Whether a result may differ from a runtime's in its last bits. Inference proves sizes by it, so there it may not.
    bool may_round;
};

// Whether the input's shape is static and something is known of its elements, if it has any.
static inline bool knows(Fold *f, size_t input) {
    return f->mode->knows(f, input);
}

// Positions count in stored order.
static inline Number operand(Fold *f, size_t input, size_t position) {
    return f->mode->operand(f, input, position);
}

// An element of the output that was written before.
static inline Number written(Fold *f, size_t position) {
    return f->mode->written(f, position);
}

// Writes one element, cast to the output's type.
static inline void put(Fold *f, size_t position, Number number) {
    f->mode->put(f, position, number);
}

// Copies one element of an input. With a negative `from`, it is unknown.
static inline void pick(Fold *f, size_t position, size_t input, int64_t from) {
    f->mode->pick(f, position, input, from);
}

// Writes the whole output from the first input, with one walk for each of its axes.
static inline bool walk(Fold *f, const Walk *walks) {
    f->mode->walk(f, walks);
    return true;
}

// Turns to another output, once the present one is written. The first is selected at the start.
static inline bool select_output(Fold *f, size_t output) {
    return f->mode->select(f, output);
}

// An evaluator whose work is more than linear in its tensors asks for so many steps first.
static inline bool afford(Fold *f, size_t steps) {
    return f->mode->afford(f, steps);
}

static inline size_t static_count(Shape shape) {
    return (size_t)shape_elements(shape).value;
}

// The elements in one step along an axis of a static shape.
static inline int64_t stride_of(Shape shape, int axis) {
    return shape_elements(shape_slice(shape, axis + 1, shape.rank)).value;
}

// The index on an axis of the element at a position.
static inline int64_t coordinate_of(Shape shape, size_t position, int axis) {
    return (int64_t)position / stride_of(shape, axis) % shape.dims[axis].value;
}

// Where a source holds the element that it broadcasts to a position of the result.
size_t broadcast_position(Shape source, Shape result, size_t position);
// Fills in one walk for each axis of the output, which lines the input's axes up with its last ones.
Walk *straight_walks(const Fold *f, Walk walks[MAX_RANK]);
