// What the registry says of an operator for --shape, which frees an axis that had a fixed size.
//
// The freed axis gets a symbol, and every axis whose size then depends on it is *followed*. A model that had one
// element there shows nothing of how several would combine. So that axis becomes one of *rows*, each of which must be
// computed as the one was. Along any other axis, nodes keep their meaning, and only baked-in sizes must be ruled out.
#pragma once

#include "onnx/rewrite/builder.h"

// One bit for each axis.
typedef uint64_t AxisSet;
#define EVERY_AXIS UINT64_MAX
#define AXIS_BIT(axis) ((AxisSet)1 << (axis))

// An elementwise operator needs none, nor does one with a loop nest. Any other that lacks it stops a followed axis.
struct AxisUse {
    // The axes of an input along which each slice is computed by itself, and has its own place in the result.
    AxisSet (*apart)(const Site *, size_t input);
    // Along the other axes it means the same at any length, unless `follow` refuses.
    bool takes_any_length;
    // Rebuilds the node where an operand holds the old size, or refuses. With NULL, the node stays.
    // The site has the new shapes, and those of the outputs are what the node gives as it stands.
    Adapter follow;
};

#define AXES(...) .axis_use = (&(const AxisUse){__VA_ARGS__})
#define ANY_LENGTH .takes_any_length = true

// For `follow`. A refusal's reason speaks of the node: "it picks fixed positions along that axis".
bool is_followed(const Builder *b, Dim size);
AxisSet followed_axes(const Builder *b, const Value *value);
Dim old_size(const Builder *b, Dim size);
// As it was before the axis was freed. For a value that the model had then.
Shape old_shape(const Builder *b, const Value *value);
// Whether no input of the model has a part in the value's elements, other than by a size that stays.
bool is_fixed(const Builder *b, const Value *value);
// Whether the value holds rows.
bool has_rows(const Builder *b, const Value *value);
// The count of rows, and how many elements in a row each has along the value's followed axis. Unknown if the rows do
// not lie one after the other there.
Dim row_count(const Builder *b);
Dim row_length(const Builder *b, const Value *value);
// If the value comes from a sum along a followed axis, by elementwise nodes and views: how many elements each sum had
// at the old size. Else 0.
int64_t summed_count(const Builder *b, const Value *value);
// Says that `follow` has proven the node itself, so that `apart` is not asked.
void vouch(Builder *b);

// An axis of a value that is in scope.
typedef struct {
    Value *value;
    int axis;
    Dim size;
} SizeSource;

typedef LIST(SizeSource) SizeSources;

// The first that had each symbolic size, the model's inputs before all others; then the node's own inputs.
SizeSources size_sources(const Builder *b);

// The shape that a view must give now, with each followed axis where the order of elements puts it. An axis of size 1
// has several such places: `stated` are those that the node names for it, and `open` any whose size it leaves open.
// Unknown if there is no such shape. Otherwise this vouches for the node, which must be rebuilt to give that shape.
Shape place_axes(Builder *b, AxisSet stated, AxisSet open);

// At size 1, a Transpose of the rows is a mere view, and optimizers write it as one.
typedef struct {
    Dim outer, inner; // The elements before and within a row, in the order of the view's input.
    Shape shape;      // Of the result.
    int axis;         // The rows have it to themselves.
} RowMove;

// True if the view is to be taken for such a Transpose. This vouches for the node, which must be rebuilt so.
bool move_rows(Builder *b, AxisSet open, RowMove *move);
