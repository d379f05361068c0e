// Normalizations: the result has the shape of the data.
#include "mapping/ops/normalize.h"

Dim expect_lists_of(Site *s, size_t first, size_t last, Dim length, const char *because) {
    for (size_t i = first; i <= last; i++)
        length = expect_shape(s, i, SHAPE(s->arena, length), because).dims[0];
    return length;
}

static void expect_training_outputs(Site *s) {
    bool training = attr_int(s, "training_mode");
    if (training ? output_count(s) != 3 : has_output(s, 1) || has_output(s, 2))
        fail(s, RULE_OPERATOR_OUTPUTS, "give it all three outputs with training_mode=1, or else Y alone",
             "BatchNormalization has %s %s training_mode", counted(s->arena, output_count(s), "output"),
             training ? "with" : "without");
}

static void infer_batch_normalization(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK);
    Shape statistics = SHAPE(s->arena, x.rank == 1 ? dim_of(1) : shape_dim(x, 1));
    // Only opset 7 says what shape the statistics have when each element has its own.
    if (!attr_int_or(s, "spatial", 1))
        statistics = s->version == 7 && x.rank > 1 ? shape_slice(x, 1, x.rank) : UNKNOWN_SHAPE;
    for (size_t i = 1; i <= 4; i++)
        statistics = expect_shape(s, i, statistics, "the channels of X");
    if (s->version >= 14)
        expect_training_outputs(s);
    for (size_t i = 1; i < output_count(s); i++)
        set_output_shape(s, i, statistics);
}

static void infer_instance_normalization(Site *s) {
    expect_lists_of(s, 1, 2, shape_dim(input_of_ranks(s, 0, 3, MAX_RANK), 1), "the channels of the input");
}

static void infer_group_normalization(Site *s) {
    Dim channels = shape_dim(input_of_ranks(s, 0, 2, MAX_RANK), 1), groups = dim_of(positive_attr(s, "num_groups"));
    attr_element(s, "stash_type", input_element(s, 0));
    divide_exactly(s, "the channels", channels, groups);
    if (s->version < 21)
        expect_lists_of(s, 1, 2, groups, "num_groups, as it must before opset 21");
    else
        expect_lists_of(s, 1, 2, channels, "the channels of X");
}

void infer_layer_normalization(Site *s) {
    // 0 names no type, and ONNX Runtime computes as it does by default.
    if (!attr_int_or(s, "stash_type", ELEMENT_FLOAT))
        mark_needless(s, RULE_ATTRIBUTE_VALUE, "stash_type");
    Element stash = attr_element(s, "stash_type", input_element(s, 0));
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK), statistics = x;
    for (int axis = x.ranked ? checked_axis(s, attr_int(s, "axis"), x.rank) : 0; axis < x.rank; axis++)
        statistics = shape_with(s->arena, statistics, axis, dim_of(1));
    expect_broadcast_to(s, 1, x);
    expect_broadcast_to(s, 2, x);
    for (size_t i = 1; i < output_count(s); i++)
        set_output_type(s, i, tensor_type(stash, statistics));
}

static void infer_lp_normalization(Site *s) {
    attr_in_range(s, "p", 1, 2);
    if (input_shape(s, 0).ranked)
        checked_axis(s, attr_int(s, "axis"), input_shape(s, 0).rank);
}

static void infer_mean_variance_normalization(Site *s) {
    if (input_shape(s, 0).ranked)
        checked_axes(s, attr_ints(s, "axes"), input_shape(s, 0).rank);
}

static void infer_lrn(Site *s) {
    positive_attr(s, "size");
    input_of_ranks(s, 0, 2, MAX_RANK);
}

static const OpDef rows[] = {
    {"BatchNormalization", NORMALIZES, .infer = infer_batch_normalization, .torch = "torch.nn.BatchNorm2d",
     .statistics = 1u << 3 | 1u << 4},
    {"GroupNormalization", NORMALIZES, .infer = infer_group_normalization, .torch = "torch.nn.GroupNorm"},
    {"InstanceNormalization", NORMALIZES, .infer = infer_instance_normalization, .torch = "torch.nn.InstanceNorm2d"},
    {"LRN", PURE | SAME_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_lrn, .torch = "torch.nn.LocalResponseNorm"},
    {"LayerNormalization", NORMALIZES_LAYER | IGNORE_OTHER_ATTRIBUTES, .infer = infer_layer_normalization,
     .torch = "torch.nn.LayerNorm"},
    {"LpNormalization", SAME_SHAPE | NORMALIZES, .infer = infer_lp_normalization,
     .torch = "torch.nn.functional.normalize", .note = "PyTorch's normalize divides by at least its eps.",
     .call =
         "(lambda norm: x0 / norm.masked_fill(norm == 0, 1))(torch.linalg.vector_norm(x0, $p, $axis, keepdim=True))"},
    {"MeanVarianceNormalization", SAME_SHAPE | NORMALIZES, .infer = infer_mean_variance_normalization,
     .note = "PyTorch has no single call: subtract the mean over the axes, then divide by the standard deviation.",
     .call = "(x0 - x0.mean($axes, keepdim=True)) / (x0.std($axes, correction=0, keepdim=True) + 1e-9)"},
    {"RMSNormalization", NORMALIZES_LAYER, .infer = infer_layer_normalization, .torch = "torch.nn.RMSNorm"},
};

const Family normalize_ops = FAMILY(ONNX_DOMAIN, rows);
