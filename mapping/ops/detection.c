// Images, regions of interest and boxes.
#include "onnx/check/infer.h"

#include <inttypes.h>

static void expect_batch_indices(Site *s, size_t index, Dim batch) {
    Ints indices;
    if (!input_ints(s, index, &indices))
        return;
    int64_t highest = -1;
    EACH (image, indices) {
        if (*image < 0)
            fail_input(s, index, RULE_SHAPE_INDEX, "count the images of the batch from 0",
                       "RoiAlign has the batch index %" PRId64, *image);
        highest = *image > highest ? *image : highest;
    }
    if (!demand(s, batch, GREATER, dim_of(highest)))
        fail_input(s, index, RULE_SHAPE_INDEX, "count the images of the batch from 0",
                   "RoiAlign has the batch index %" PRId64 " for %s", highest, input_label(s, 0));
}

static void infer_roi_align(Site *s) {
    attr_choice(s, "mode", "avg max");
    attr_choice(s, "coordinate_transformation_mode", "half_pixel output_half_pixel");
    attr_in_range(s, "sampling_ratio", 0, INT64_MAX);
    Dim height = dim_of(positive_attr(s, "output_height")), width = dim_of(positive_attr(s, "output_width"));
    Shape x = input_of_rank(s, 0, 4), rois = input_of_rank(s, 1, 2);
    expect_dim(s, 1, 1, dim_of(4), "the corners x1, y1, x2, y2");
    Shape regions = expect_shape(s, 2, shape_slice(rois, 0, 1), "the count of regions");
    expect_batch_indices(s, 2, x.dims[0]);
    set_output_shape(s, 0, SHAPE(s->arena, regions.dims[0], x.dims[1], height, width));
}

static void infer_max_roi_pool(Site *s) {
    Shape x = input_of_rank(s, 0, 4), rois = input_of_rank(s, 1, 2);
    expect_dim(s, 1, 1, dim_of(5), "a batch index and the corners x1, y1, x2, y2");
    Ints pooled = attr_ints(s, "pooled_shape");
    if (pooled.count != 2 || pooled.items[0] < 1 || pooled.items[1] < 1)
        fail(s, RULE_ATTRIBUTE_VALUE, "give a height and a width, both 1 or more",
             "MaxRoiPool cannot have pooled_shape=%s", ints_text(s->arena, pooled));
    else
        set_output_shape(s, 0,
                         SHAPE(s->arena, rois.dims[0], x.dims[1], dim_of(pooled.items[0]), dim_of(pooled.items[1])));
}

static void infer_non_max_suppression(Site *s) {
    attr_in_range(s, "center_point_box", 0, 1);
    Shape boxes = input_of_rank(s, 0, 3);
    expect_dim(s, 0, 2, dim_of(4), "the four numbers of a box");
    expect_shape(s, 1, SHAPE(s->arena, boxes.dims[0], UNKNOWN_DIM, boxes.dims[1]), "the batch and the count of boxes");
    // ONNX's own examples give these as lists of one.
    for (size_t i = 2; i < input_count(s); i++)
        if (!dim_is(shape_elements(input_shape(s, i)), 1))
            expect_scalar(s, i);
    double overlap;
    if (input_real(s, 3, &overlap) && (overlap < 0 || overlap > 1))
        fail_input(s, 3, RULE_SHAPE_OPERAND, "use a share from 0 to 1",
                   "NonMaxSuppression cannot have an iou_threshold of %g", overlap);
    set_output_shape(s, 0, SHAPE(s->arena, UNKNOWN_DIM, dim_of(3)));
}

static void infer_image_decoder(Site *s) {
    input_of_rank(s, 0, 1);
    bool is_gray = attr_choice(s, "pixel_format", "RGB BGR Grayscale") == 2;
    set_output_shape(s, 0, SHAPE(s->arena, UNKNOWN_DIM, UNKNOWN_DIM, dim_of(is_gray ? 1 : 3)));
}

static const OpDef rows[] = {
    {"ImageDecoder", PURE, .can = NEED_CONTIGUOUS, .infer = infer_image_decoder, .torch = "torchvision.io.decode_image",
     .note = "torchvision reads fewer formats, puts the channels first, and may decode a JPEG differently."},
    {"MaxRoiPool", PURE, .can = NEED_CONTIGUOUS, .infer = infer_max_roi_pool, .torch = "torchvision.ops.RoIPool"},
    {"NonMaxSuppression", PURE, .can = NEED_CONTIGUOUS, .infer = infer_non_max_suppression,
     .torch = "torchvision.ops.nms",
     .note = "torchvision's nms takes one image and one class, and has no limit on scores or counts."},
    {"RoiAlign", PURE, .can = NEED_CONTIGUOUS, .infer = infer_roi_align, .torch = "torchvision.ops.RoIAlign"},
};

const Family detection_ops = FAMILY(ONNX_DOMAIN, rows);
