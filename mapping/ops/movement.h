// What the operators that only move elements share: lists that steer them, and carrying contents along.
#pragma once

#include "onnx/check/infer.h"

// A list with an entry for each of `count` things, such as "axis". Entries that are not known are unknown; all are
// `otherwise` if the node has no such list.
const Dim *list_for_each(Site *s, const char *name, size_t count, const char *thing, Dim otherwise);
// Demands that no entry of a list of sizes or counts is negative.
void expect_no_negative(Site *s, const char *name, Dims list);
// The node's "axes", or else the first `count`. False if they are not known, or after a fault.
bool chosen_axes(Site *s, int rank, size_t count, Ints *axes);
// Gives the first output the rank of the first input, with unknown sizes.
void keep_rank_only(Site *s);

// Fails unless the input is small and of a static shape, and something is known of its elements.
bool carried_input(Site *s, size_t index, Contents *contents);
// The elements of several small inputs, one input after the other. Fails if nothing is known of any.
bool carried_inputs(Site *s, const size_t *indices, size_t count, Contents *contents);
// The elements of a static shape, or 0 if there are more than can be carried.
size_t carried_count(Shape shape);
// The elements in one step along an axis of a shape that can be carried.
int64_t stride_of(Shape shape, int axis);
// The index on an axis of the element at a position in stored order.
int64_t coordinate_of(Shape shape, size_t position, int axis);
// Gives an output the elements of `source` at `positions`, one for each of its own. A negative one is unknown.
void carry_picked(Site *s, size_t output, Contents source, const int64_t *positions);

// How one axis of an output runs through the first input: from `start` on, by `step`, wrapping around at the end.
typedef struct {
    int axis; // Of the input; negative if the output's axis is new.
    int64_t start, step;
} Walk;

// One walk for each axis of the output, which lines the input's axes up with its last ones.
Walk *straight_walks(Site *s, size_t output);
void carry_walked(Site *s, size_t output, const Walk *walks);

// The input's axis that a Transpose puts at `axis`. Without `perm`, it reverses the axes.
static inline int transposed_axis(Ints perm, int axis, int rank) {
    return perm.count ? (int)perm.items[axis] : rank - 1 - axis;
}
