// RoiAlign between opsets.
#include "mapping/opsets/spatial.h"

#define COORDINATES "coordinate_transformation_mode"

static Value *with_unshifted_regions(Builder *b, Site *s) {
    (void)s;
    set_attr(b, STRING_ATTR(COORDINATES, "output_half_pixel"));
    return NULL;
}

static Value *without_coordinate_mode(Builder *b, Site *s) {
    drop_attr(b, COORDINATES);
    return attr_is(s, COORDINATES, "output_half_pixel") ? NULL : refuse(b, "half_pixel came with opset 16");
}

// [point, 2]: how far along a region's width and height each point lies, bin by bin.
static Value *point_shares(Builder *b, Element element, int64_t height, int64_t width, int64_t ratio) {
    int64_t count = height * width * ratio * ratio;
    double *shares = NEW_ARRAY(b->arena, double, 2 * (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        int64_t bin = i / (ratio * ratio), column = bin % width * ratio + i % ratio;
        int64_t row = bin / width * ratio + i / ratio % ratio;
        shares[2 * i] = ((double)column + 0.5) / (double)(width * ratio);
        shares[2 * i + 1] = ((double)row + 0.5) / (double)(height * ratio);
    }
    return const_reals(b, element, INT_LIST(count, 2), shares);
}

// Opset 10 widens any region smaller than one element, so shifting the regions by half a pixel is not enough.
// Each sampled point becomes a region of one element instead.
static Value *lower_roi_align(Builder *b, Site *s) {
    int64_t height = attr_int(s, "output_height"), width = attr_int(s, "output_width");
    int64_t ratio = attr_int(s, "sampling_ratio");
    if (!attr_is(s, COORDINATES, "half_pixel") || target_opset(b) < 10 || target_opset(b) >= 16)
        return refuse(b, "it has no form in other operators");
    if (ratio < 1 || height < 1 || width < 1)
        return refuse(b, "half_pixel came with opset 16, and has an older form only with a fixed sampling_ratio");
    if ((double)height * (double)width * (double)ratio * (double)ratio > MAX_ROI_POINTS)
        return refuse(b, "it samples too many points in each region");
    Value *x = as_real(b, input_value(s, 0)), *rois = as_real(b, input_value(s, 1));
    rois = unsqueeze(b, times(b, rois, attr_float(s, "spatial_scale")), INT_LIST(1));
    Value *start = slice(b, rois, 2, 0, 2), *extent = EMIT(b, "Sub", slice(b, rois, 2, 2, 4), start);
    Value *shares = point_shares(b, value_element(b, x), height, width, ratio);
    Value *ends = EMIT(b, "Add", start, EMIT(b, "Mul", extent, shares));
    Value *regions = EMIT(b, "Reshape", concat(b, 2, VALUES(plus(b, ends, -1), ends)), INTS(b, -1, 4));
    Value *images =
        EMIT(b, "Expand", unsqueeze(b, input_value(s, 2), INT_LIST(1)), INTS(b, 1, height * width * ratio * ratio));
    Attributes single = ATTRS(STRING_ATTR(COORDINATES, "output_half_pixel"), INT_ATTR("sampling_ratio", 1),
                              STRING_ATTR("mode", attr_string(s, "mode")));
    Value *points = EMIT_WITH(b, "RoiAlign", single, x, regions, EMIT(b, "Reshape", images, INTS(b, -1)));
    points = reshape(b, points, VALUES(INTS(b, -1, height, width, ratio * ratio), sizes_of(b, x, 1, 2)));
    Value *bins = reduce(b, attr_is(s, "mode", "max") ? "ReduceMax" : "ReduceMean", points, INT_LIST(3), false);
    return cast_to(b, move_axis(b, bins, 4, 3, 1), input_element(s, 0));
}

static const OpDef rows[] = {
    {"RoiAlign", .since = 16, .up = with_unshifted_regions, .down = without_coordinate_mode, .lower = lower_roi_align},
};

const Family detection_opsets = FAMILY(ONNX_DOMAIN, rows);
