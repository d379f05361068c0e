// The calls of GridSample and AffineGrid.
#include "mapping/pytorch/window.h"

const char *write_grid_sample(Call *c, Site *s) {
    Element element = input_element(s, 0);
    int rank = output_shape(s, 0).rank;
    bool nearest = attr_is(s, "mode", "nearest"), cubic = strstr(attr_string(s, "mode"), "cubic");
    if (rank < 3 || rank > (cubic ? 4 : 5))
        return no_call(c, "grid_sample needs a known count of spatial axes: at most three, or two for cubic sampling.");
    if (!element_is_float(element))
        return no_call(c, "grid_sample takes only floats.");
    bool is_double = element == ELEMENT_DOUBLE || input_element(s, 1) == ELEMENT_DOUBLE;
    Element wide = is_double ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    const char *cast = is_double ? ".double()" : ".float()";
    const char *x = py(c, "x0%s", element == wide ? "" : cast);
    const char *grid = py(c, "x1%s", input_element(s, 1) == wide ? "" : cast);
    const char *operands =
        rank == 3 ? py(c, "%s[:, :, None], " NN "pad(%s, (0, 1))[:, None]", x, grid) : py(c, "%s, %s", x, grid);
    return py(c, NN "grid_sample(%s%s%s, align_corners=%s)%s%s", operands,
              nearest ? ", mode=\"nearest\""
              : cubic ? ", mode=\"bicubic\""
                      : "",
              py_template(c, "{, padding_mode=$padding_mode|\"zeros\"}"), py_bool(attr_int(s, "align_corners")),
              rank == 3 ? "[:, :, 0]" : "", element == wide ? "" : ".to(x0.dtype)");
}

static const char *write_affine_grid(Call *c, Site *s) {
    return py(c, NN "affine_grid(x0, %s, align_corners=%s)", py_list(c, 1), py_bool(attr_int(s, "align_corners")));
}

static const OpDef rows[] = {
    {"AffineGrid", .write_call = write_affine_grid},
    {"GridSample", .write_call = write_grid_sample},
};

const Family sample_calls = FAMILY(ONNX_DOMAIN, rows);
