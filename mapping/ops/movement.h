// What the operators that only move elements share: the lists that steer them.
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

// The input's axis that a Transpose puts at `axis`. Without `perm`, it reverses the axes.
static inline int transposed_axis(Ints perm, int axis, int rank) {
    return perm.count ? (int)perm.items[axis] : rank - 1 - axis;
}
