// What a Resize or an Upsample of any version asks for.
#pragma once

#include "onnx/check/infer.h"

#define COORDINATES "coordinate_transformation_mode"
// Also where cubic is used before the opset that has the attribute.
#define USUAL_CUBIC_COEFFICIENT (-0.75F)

typedef enum { RESIZE_NEAREST, RESIZE_LINEAR, RESIZE_CUBIC } ResizeMode;

// Where an output position lies in the input. ASYMMETRIC before opset 11.
typedef enum {
    HALF_PIXEL,
    PYTORCH_HALF_PIXEL,
    ALIGN_CORNERS,
    ASYMMETRIC,
    TF_CROP_AND_RESIZE,
    HALF_PIXEL_SYMMETRIC,
    TF_HALF_PIXEL_FOR_NN,
} Coordinates;

// Which element is the nearest.
typedef enum {
    ROUND_PREFER_FLOOR,
    ROUND_PREFER_CEIL,
    ROUND_FLOOR,
    ROUND_CEIL,
    ROUND_BY_SCALE, // Before opset 11: up where an axis shrinks, else down.
} Rounding;

// How the result fits the sizes. All but STRETCH keep the aspect ratio.
typedef enum { STRETCH, NOT_LARGER, NOT_SMALLER } Fit;

typedef struct {
    bool known;
    double value;
} Scale;

typedef struct {
    ResizeMode mode;
    Coordinates coordinates;
    Rounding rounding;
    Fit fit; // STRETCH unless it goes by sizes.
    bool antialias, excludes_outside;
    float cubic_coefficient, extrapolation;

    Truth has_scales, has_sizes; // As inputs. An empty tensor counts as left out.
    bool by_sizes;
    size_t list; // The input with the scales or the sizes. SIZE_MAX where attributes give the scales.
    Value *roi;  // NULL unless it crops.

    Ints axes;           // Those that scales, sizes and roi list, counted from 0. Empty if the rank is not known.
    const Scale *scales; // One for each of the axes. None is known if it goes by sizes.
} Resampling;

// For a node that has been checked. It reports nothing.
Resampling read_resampling(const Site *s);

// The same in two steps for shape rules, which find the rank in between. These report faulty modes and axes.
Resampling resampling_without_axes(Site *s);
void add_resampled_axes(Site *s, Resampling *r, int rank);

static inline bool rounds_to_nearer(const Resampling *r) {
    return r->rounding == ROUND_PREFER_FLOOR || r->rounding == ROUND_PREFER_CEIL;
}

// Then nothing tells whether it goes by scales or by sizes.
static inline bool either_list_may_be_empty(const Resampling *r) {
    return r->has_scales == MAYBE && r->has_sizes == MAYBE;
}
