// The calls on sequences, which are Python lists, and on optionals, which are a value or None.
#include "onnx/annotate/call.h"

static const char *write_construct(Call *c, Site *s) {
    (void)s;
    return py(c, "[%s]", py_inputs(c, 0));
}

static const char *write_at(Call *c, Site *s) {
    (void)s;
    return py(c, "x0[%s]", py_scalar(c, 1));
}

static const char *write_insert(Call *c, Site *s) {
    if (c->module && !has_input(s, 2))
        return "[*x0, x1]";
    return has_input(s, 2) ? py(c, "x0[:%s] + [x1] + x0[%s:]", py_scalar(c, 2), py_scalar(c, 2)) : "x0 + [x1]";
}

static const char *write_erase(Call *c, Site *s) {
    return has_input(s, 1) ? py(c, "x0[:%s] + x0[%s:][1:]", py_scalar(c, 1), py_scalar(c, 1)) : "x0[:-1]";
}

static const char *write_split(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis");
    Shape split = has_input(s, 1) ? input_shape(s, 1) : SCALAR_SHAPE;
    if (!has_input(s, 1) && !attr_int(s, "keepdims")) {
        c->equivalent = "torch.unbind";
        return py_template(c, "list(x0.unbind($axis))");
    }
    const char *sizes = !split.ranked     ? "x1.tolist()"
                        : split.rank      ? py_list(c, 1)
                        : has_input(s, 1) ? py_scalar(c, 1)
                                          : "1";
    const char *pieces = py(c, "list(x0.split(%s%s))", sizes, py_keyword(c, "dim", py_int(c, axis), "0"));
    if (split.rank || dim_proves(shape_dim(input_shape(s, 0), axis), GREATER, dim_of(0)))
        return pieces;
    // Given one size, PyTorch cuts an empty axis into one piece, not none.
    return py(c, "%s if %s%s else []", pieces, py_size(c, 0, axis), split.ranked ? "" : " or x1.dim()");
}

static const char *write_concat(Call *c, Site *s) {
    c->equivalent = attr_int(s, "new_axis") ? "torch.stack" : "torch.cat";
    return py(c, "%s%s", c->equivalent, py_template(c, "(x0{, dim=$axis|0})"));
}

static const char *write_optional(Call *c, Site *s) {
    (void)s;
    return py_input(c, 0);
}

static const char *write_has_element(Call *c, Site *s) {
    (void)c;
    return has_input(s, 0) ? "torch.tensor(x0 is not None)" : "torch.tensor(False)";
}

static const OpDef rows[] = {
    {"ConcatFromSequence", .write_call = write_concat},      {"Optional", .write_call = write_optional},
    {"OptionalHasElement", .write_call = write_has_element}, {"SequenceAt", .write_call = write_at},
    {"SequenceConstruct", .write_call = write_construct},    {"SequenceErase", .write_call = write_erase},
    {"SequenceInsert", .write_call = write_insert},          {"SplitToSequence", .write_call = write_split},
};

const Family sequence_calls = FAMILY(ONNX_DOMAIN, rows);
