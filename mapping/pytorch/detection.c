// The calls for regions of interest and boxes, from torchvision.
#include "onnx/annotate/call.h"

// Regions in 16 bits would be placed too coarsely.
static bool is_narrow(const Site *s) {
    return input_element(s, 0) == ELEMENT_FLOAT16 || input_element(s, 0) == ELEMENT_BFLOAT16;
}

static const char *write_roi_align(Call *c, Site *s) {
    if (attr_is(s, "mode", "max"))
        return no_call(c, "torchvision's roi_align only averages its samples.");
    return py(c, "torchvision.ops.roi_align(%s, %s%s)%s",
              is_narrow(s) ? "x0.float(), torch.cat([x2[:, None], x1.float()], 1)"
                           : "x0, torch.cat([x2[:, None], x1], 1)",
              py_template(c, "($output_height, $output_width){, spatial_scale=$spatial_scale|1.0}"
                             "{, sampling_ratio=$sampling_ratio|0}"),
              attr_is(s, "coordinate_transformation_mode", "half_pixel") ? ", aligned=True" : "",
              is_narrow(s) ? ".to(x0.dtype)" : "");
}

static const char *write_max_roi_pool(Call *c, Site *s) {
    return py(c, "torchvision.ops.roi_pool(%s, %s)%s", is_narrow(s) ? "x0.float(), x1.float()" : "x0, x1",
              py_template(c, "$pooled_shape{, spatial_scale=$spatial_scale|1.0}"), is_narrow(s) ? ".to(x0.dtype)" : "");
}

static const Definition suppression = {
    "non_max_suppression",
    "def non_max_suppression(boxes: Tensor, scores: Tensor, iou_threshold: float, min_score: float | None = None, "
    "limit: int | None = None, centered: bool = False) -> Tensor:\n"
    "    \"\"\"Gives a row (image, class, box) for each box that is kept.\"\"\"\n"
    "    p, q = boxes.float().chunk(2, dim=2)\n"
    "    corners = torch.cat((p - q / 2, p + q / 2) if centered else (p.minimum(q), p.maximum(q)), dim=2)\n"
    "    rows = [boxes.new_zeros(0, 3, dtype=torch.int64)]\n"
    "    for image, classes in enumerate(scores.float()):\n"
    "        for label, score in enumerate(classes):\n"
    "            kept = torchvision.ops.nms(corners[image], score, iou_threshold)\n"
    "            if min_score is not None:\n"
    "                kept = kept[score[kept] > min_score]\n"
    "            kept = kept[:limit]\n"
    "            rows.append(torch.stack((torch.full_like(kept, image), torch.full_like(kept, label), kept), dim=1))\n"
    "    return torch.cat(rows)\n"};

static const char *defined_suppression(Call *c, Site *s) {
    double overlap = 0;
    int64_t most;
    const char *threshold = !has_input(s, 3) || input_real(s, 3, &overlap) ? py_double(c, overlap) : "x3.item()";
    const char *limit = !input_int(s, 2, &most) ? py(c, "max(%s, 0)", py_scalar(c, 2))
                        : most == INT64_MAX     ? NULL
                                                : py_int(c, most > 0 ? most : 0);
    return py(c, "%s(x0, x1, %s%s%s%s)", py_defined(c, &suppression), threshold,
              py_keyword(c, "min_score", py_scalar(c, 4), NULL), py_keyword(c, "limit", limit, NULL),
              attr_int(s, "center_point_box") ? ", centered=True" : "");
}

// The threshold is passed as the float that it is, since nms compares in double.
static const char *write_non_max_suppression(Call *c, Site *s) {
    if (!has_input(s, 2))
        return "torch.zeros(0, 3, dtype=torch.int64, device=x0.device)";
    if (c->module)
        return defined_suppression(c, s);
    const char *corners = attr_int(s, "center_point_box") ? "p - q / 2, p + q / 2" : "p.minimum(q), p.maximum(q)";
    const char *kept = py(c, "torchvision.ops.nms(boxes, scores, %s)", has_input(s, 3) ? "x3.item()" : "0.0");
    if (has_input(s, 4))
        kept = py(c, "(lambda kept: kept[scores[kept] > x4])(%s)", kept);
    return py(c,
              "torch.tensor([(image, kind, box) for image, boxes in enumerate((lambda p, q: torch.cat([%s], 2))"
              "(*x0.chunk(2, 2))) for kind, scores in enumerate(x1[image]) for box in %s.tolist()[:max(%s, 0)]], "
              "dtype=torch.int64, device=x0.device).reshape(-1, 3)",
              corners, kept, py_scalar(c, 2));
}

static const OpDef rows[] = {
    {"MaxRoiPool", .write_call = write_max_roi_pool},
    {"NonMaxSuppression", .write_call = write_non_max_suppression},
    {"RoiAlign", .write_call = write_roi_align},
};

const Family detection_calls = FAMILY(ONNX_DOMAIN, rows);
