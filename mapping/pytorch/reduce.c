// The calls of reductions, running totals, TopK and Unique.
#include "mapping/pytorch/module_forms.h"
#include "mapping/pytorch/stand_in.h"

#include <inttypes.h>

typedef struct {
    const char *suffix; // Follows the input.
    const char *axes;   // In Python: a number, or a sequence without repeats.
    bool one_axis, whole, keeps, has_elements;
} Reduction;

typedef const char *(*Reducer)(Call *, Reduction);

static bool is_positive(Dim size) {
    return dim_is_constant(size) && size.value > 0;
}

static Reduction over_listed(Call *c, Site *s, Ints axes) {
    Shape x = input_shape(s, 0);
    Reduction r = {"", .keeps = attr_int(s, "keepdims"), .has_elements = true};
    int64_t distinct[MAX_RANK];
    size_t count = 0;
    uint64_t seen = 0;
    bool mixes_signs = false;
    EACH (axis, axes) {
        int rank = x.ranked ? x.rank : MAX_RANK;
        if (*axis < -rank || *axis >= rank) {
            no_call(c, "Its input has no axis %" PRId64 ".", *axis);
            break;
        }
        uint64_t bit = (uint64_t)1 << (*axis < 0 ? *axis + rank : *axis);
        mixes_signs |= (*axis < 0) != (axes.items[0] < 0);
        r.has_elements &= is_positive(shape_dim(x, *axis));
        if (!(seen & bit))
            distinct[count++] = *axis;
        seen |= bit;
    }
    r.one_axis = count == 1;
    r.axes = r.one_axis ? py_int(c, distinct[0]) : py_tuple(c, (Ints){distinct, count});
    if (mixes_signs && !x.ranked)
        r.axes = py(c, "list({axis %% x0.dim() for axis in %s})", r.axes);
    return r;
}

static Reduction over_all(Call *c, Site *s) {
    bool keeps = attr_int(s, "keepdims");
    Names axes = {0};
    for (int axis = 0; axis < input_shape(s, 0).rank && c->module; axis++)
        PUSH(c->arena, axes, py_int(c, axis));
    return (Reduction){"", axes.count ? py_tuple_of(c, axes) : py(c, "list(range(%s))", py_rank(c, 0)), .whole = !keeps,
                       .keeps = keeps, .has_elements = is_positive(shape_elements(input_shape(s, 0)))};
}

// The elementwise part of a reduction still applies when it has no axes, as it does along a new axis of size 1.
static Reduction over_none(void) {
    return (Reduction){"[None]", "0", .one_axis = true, .has_elements = true};
}

static const char *reduction(Call *c, Site *s, Reducer reducer) {
    Ints axes = {0};
    Dim count = shape_elements(input_shape(s, 1));
    Reduction otherwise = attr_int(s, "noop_with_empty_axes") ? over_none() : over_all(c, s);
    if (setting_ints(s, "axes", &axes) != DYNAMIC || dim_is(count, 0))
        return reducer(c, axes.count ? over_listed(c, s, axes) : otherwise);
    Reduction given = over_all(c, s);
    given.whole = false;
    given.one_axis = dim_is(count, 1);
    given.axes = given.one_axis ? "x1.item()" : "(x1 % x0.dim()).unique().tolist()";
    if (is_positive(count))
        return reducer(c, given);
    return py(c, "%s if x1.numel() else %s", enclosed(c, reducer(c, given)), enclosed(c, reducer(c, otherwise)));
}

static const char *applied(Call *c, Reduction r, const char *function, const char *x) {
    if (r.whole)
        return py(c, "%s(%s)", function, x);
    return py(c, "%s(%s%s, dim=%s%s)", function, x, r.suffix, r.axes, r.keeps ? ", keepdim=True" : "");
}

// PyTorch adds and multiplies integers as int64.
static const char *from_total(Call *c, const char *total) {
    Element element = input_element(c->site, 0);
    return element_is_float(element) || element == ELEMENT_INT64 ? total : in_first_type(c, total);
}

static const char *sum(Call *c, Reduction r) {
    return from_total(c, applied(c, r, "torch.sum", to_wrapping(c, "x0")));
}

static const char *sum_of_squares(Call *c, Reduction r) {
    return from_total(c, applied(c, r, "torch.sum", py(c, "%s.square()", to_wrapping(c, "x0"))));
}

static const char *l1_norm(Call *c, Reduction r) {
    return needs_stand_in(input_element(c->site, 0)) ? sum(c, r)
                                                     : from_total(c, applied(c, r, "torch.sum", "x0.abs()"));
}

static const char *l2_norm(Call *c, Reduction r) {
    return from_real(c, applied(c, r, "torch.linalg.vector_norm", first_as_real(c)));
}

static const char *log_of_sum(Call *c, Reduction r) {
    return from_real(c, py(c, "%s.log()", applied(c, r, "torch.sum", first_as_real(c))));
}

static const char *log_sum_exp(Call *c, Reduction r) {
    r.whole = false;
    return from_real(c, applied(c, r, "torch.logsumexp", first_as_real(c)));
}

static const char *mean(Call *c, Reduction r) {
    if (input_element(c->site, 0) == ELEMENT_UINT64)
        no_call(c, "PyTorch cannot add or divide uint64.");
    const char *truncated = py(c, "(lambda t: t.div(x0.numel() // (t.numel() or 1) or 1, rounding_mode=\"trunc\"))(%s)",
                               applied(c, r, "torch.sum", to_wrapping(c, "x0")));
    return float_or_integer(c, applied(c, r, "torch.mean", "x0"), from_total(c, truncated));
}

// An exporter may write AdaptiveAvgPool2d(1) as a mean.
static bool global_pool_layer(TorchLayer *layer, Site *s) {
    Ints axes;
    if (input_shape(s, 0).rank != 4 || !element_is_float(input_element(s, 0)) || !attr_int(s, "keepdims") ||
        setting_ints(s, "axes", &axes) != KNOWN || axes.count != 2)
        return false;
    layer->class_name = "AdaptiveAvgPool2d";
    layer->fixed_arguments = "1";
    return (axes.items[0] + 4) % 4 + (axes.items[1] + 4) % 4 == 2 + 3;
}

// torch.prod takes one axis or all, so several are first joined into one.
static const char *product(Call *c, Reduction r) {
    const char *x = to_wrapping(c, "x0");
    if (r.whole || r.one_axis)
        return from_total(c, applied(c, r, "torch.prod", x));
    const char *restored = r.keeps ? ".reshape([1 if axis in axes or axis - x0.dim() in axes else size "
                                     "for axis, size in enumerate(x0.shape)])"
                                   : "";
    return from_total(c, py(c,
                            "(lambda axes: %s.movedim(axes, list(range(len(axes)))).flatten(0, len(axes) - 1)"
                            ".prod(0)%s)(%s)",
                            x, restored, r.axes));
}

// PyTorch refuses an empty set, where ONNX gives the far end of the type's range.
static const char *extreme(Call *c, Reduction r, bool largest) {
    Element element = input_element(c->site, 0);
    if (element == ELEMENT_BOOL)
        return applied(c, r, largest ? "torch.any" : "torch.all", "x0");
    const char *x = to_ordered(c, "x0"), *found = applied(c, r, c->equivalent, x);
    if (r.has_elements || restores_pytorch(c))
        return from_ordered(c, found);
    const char *end =
        py(c, "torch.iinfo(%s).%s", element == ELEMENT_UINT64 ? "torch.int64" : "x0.dtype", largest ? "min" : "max");
    end = float_or_integer(c, largest ? "-torch.inf" : "torch.inf", end);
    if (!element)
        end = py(c, "%s if x0.dtype == torch.bool else %s", py_bool(!largest), end);
    return from_ordered(
        c, py(c, "%s if x0.numel() else %s.new_full(%s.shape, %s)", found, x, applied(c, r, "torch.sum", x), end));
}

static const char *maximum(Call *c, Reduction r) {
    return extreme(c, r, true);
}

static const char *minimum(Call *c, Reduction r) {
    return extreme(c, r, false);
}

#define WRITER(reducer)                                                                                                \
    static const char *write_##reducer(Call *c, Site *s) {                                                             \
        return reduction(c, s, reducer);                                                                               \
    }
WRITER(sum)
WRITER(sum_of_squares)
WRITER(l1_norm)
WRITER(l2_norm)
WRITER(log_of_sum)
WRITER(log_sum_exp)
WRITER(mean)
WRITER(product)
WRITER(maximum)
WRITER(minimum)

static const char *write_arg_extreme(Call *c, Site *s) {
    int64_t axis = attr_int(s, "axis");
    Reduction r = {"", py_int(c, axis), .keeps = attr_int(s, "keepdims")};
    const char *x = to_ordered(c, "x0");
    if (!attr_int(s, "select_last_index"))
        return applied(c, r, c->equivalent, x);
    return py(c, "%s - 1 - %s", py_size(c, 0, axis), applied(c, r, c->equivalent, py(c, "%s.flip(%s)", x, r.axes)));
}

static const char *running_total(Call *c, Site *s, int of_none) {
    const char *axis = py_scalar(c, 1), *x = to_wrapping(c, "x0");
    if (!axis)
        return no_call(c, "It has no axis.");
    const char *flip = attr_int(s, "reverse") ? py(c, ".flip(%s)", axis) : "";
    x = py(c, "%s%s", x, flip);
    if (attr_int(s, "exclusive"))
        x = py(c, "%s.roll(1, %s).index_fill(%s, torch.arange(min(x0.shape[%s], 1), device=x0.device), %d)", x, axis,
               axis, axis, of_none);
    return from_total(c, py(c, "%s(%s, dim=%s)%s", c->equivalent, x, axis, flip));
}

static const char *write_cum_sum(Call *c, Site *s) {
    return running_total(c, s, 0);
}

static const char *write_cum_prod(Call *c, Site *s) {
    return running_total(c, s, 1);
}

static const Definition top_k = {
    "top_k", "def top_k(x: Tensor, k: int, dim: int = -1, largest: bool = True) -> tuple[Tensor, Tensor]:\n"
             "    \"\"\"As torch.topk, but equal values keep their order.\"\"\"\n"
             "    values, indices = x.sort(dim=dim, descending=largest, stable=True)\n"
             "    return values.narrow(dim, 0, k), indices.narrow(dim, 0, k)\n"};

static const char *write_top_k(Call *c, Site *s) {
    const char *axis = py_int(c, attr_int(s, "axis"));
    const char *count = has_input(s, 1) ? py_scalar(c, 1) : py_int(c, attr_int(s, "k"));
    if (c->module && !needs_stand_in(input_element(s, 0)))
        return py_named_results(c,
                                py(c, "%s(x0, %s%s%s)", py_defined(c, &top_k), count, py_keyword(c, "dim", axis, "-1"),
                                   attr_int_or(s, "largest", 1) ? "" : ", largest=False"),
                                2);
    const char *first = py(c, "narrow(%s, 0, %s)", axis, count);
    return py(c, "(lambda values, indices: %s)(*torch.sort(%s, dim=%s%s, stable=True))",
              PY_OUTPUTS(c, from_ordered(c, py(c, "values.%s", first)), py(c, "indices.%s", first)),
              to_ordered(c, "x0"), axis, attr_int_or(s, "largest", 1) ? ", descending=True" : "");
}

// The values are picked from the input, as torch.unique has no gradient.
static const char *write_unique(Call *c, Site *s) {
    if (input_element(s, 0) == ELEMENT_COMPLEX64 || input_element(s, 0) == ELEMENT_COMPLEX128)
        return no_call(c, "PyTorch cannot sort complex numbers.");
    bool flat = !has_attr(s, "axis"), sorted = attr_int(s, "sorted");
    const char *x = to_ordered(c, flat ? "x0.flatten()" : "x0"), *axis = py_int(c, attr_int(s, "axis"));
    const char *first = sorted ? "first" : "first[order]";
    const char *results =
        PY_OUTPUTS(c, from_ordered(c, py(c, "%s.index_select(%s, %s)", x, axis, first)), first,
                   sorted ? "inverse" : "order.argsort()[inverse]", sorted ? "counts" : "counts[order]");
    if (!sorted)
        results = py(c, "(lambda order: %s)(first.argsort())", results);
    return py(c,
              "(lambda _, inverse, counts: (lambda first: %s)(inverse.argsort(stable=True)[counts.cumsum(0) - counts]))"
              "(*torch.unique(%s, return_inverse=True, return_counts=True%s))",
              results, x, py_keyword(c, "dim", flat ? NULL : axis, NULL));
}

static const OpDef rows[] = {
    {"ArgMax", .write_call = write_arg_extreme},
    {"ArgMin", .write_call = write_arg_extreme},
    {"CumProd", .write_call = write_cum_prod},
    {"CumSum", .write_call = write_cum_sum},
    {"ReduceL1", .write_call = write_l1_norm},
    {"ReduceL2", .write_call = write_l2_norm},
    {"ReduceLogSum", .write_call = write_log_of_sum},
    {"ReduceLogSumExp", .write_call = write_log_sum_exp},
    {"ReduceMax", .write_call = write_maximum},
    {"ReduceMean", .write_call = write_mean, .layer = global_pool_layer},
    {"ReduceMin", .write_call = write_minimum},
    {"ReduceProd", .write_call = write_product},
    {"ReduceSum", .write_call = write_sum},
    {"ReduceSumSquare", .write_call = write_sum_of_squares},
    {"TopK", .write_call = write_top_k},
    {"Unique", .write_call = write_unique},
};

const Family reduce_calls = FAMILY(ONNX_DOMAIN, rows);
