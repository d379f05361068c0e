// The state of following one freed axis through a model.
#pragma once

#include "onnx/reshape/axis_use.h"
#include "onnx/rewrite/replace.h"

// A followed size as one factor of an axis, which a view may have merged with others.
typedef struct {
    int axis;
    Dim extent;
    Dim inner; // The product of the factors of that axis which come after it, at the old size.
} Factor;

typedef LIST(Factor) Factors;

// What is known of one value beyond its fact.
typedef struct {
    Factors factors;
    int64_t summed;  // See summed_count.
    bool is_reached; // It depends on the freed input, if only on its shape.
    bool varies;     // Its elements depend on those of some input, or on a followed size.
    bool has_rows;
} Track;

typedef struct Follower {
    Rewriter *r;
    Arena *arena;
    Replacer *replacer;
    Dim symbol;
    int64_t old_size;
    bool may_move_rows;
    uint32_t value_count; // When it began.
    const Fact *old_facts;
    Track *tracks;
    SizeSources sources;
    Table known_sizes;
    // Of the current node.
    bool is_vouched;
    Shape placed;
} Follower;

// A blank one for NULL, and for a new value.
const Track *track_of(const Follower *f, const Value *value);
bool depends_on_axis(const Follower *f, Dim size);
AxisSet axes_of(const Follower *f, const Value *value);
Dim at_old_size(const Follower *f, Dim size);
// Those of its innermost tensor.
Shape shape_now(const Follower *f, const Value *value);
Shape shape_before(const Follower *f, const Value *value);

// factors.c
// Gives each followed axis of a result the factors of an axis of that size among `sources`. False if those differ.
bool inherit_factors(Follower *f, const Value *result, Values sources);

// judge.c
// Why the node is not proven to follow the axis, or NULL.
const char *objection_to(Follower *f, const Node *node);
const char *objection_to_result(const Follower *f, const Value *result);
const char *objection_to_output(const Follower *f, const Value *output);
// What the node's results get as their `summed`.
int64_t summed_by(const Follower *f, const Node *node);
