// ONNX Runtime's operators that belong to no other family.
#include "mapping/ops/demands.h"
#include "mapping/ops/indices.h"
#include "mapping/ops/movement.h"

static void infer_complex_product(Site *s) {
    for (size_t i = 0; i < 2; i++)
        expect_dim(s, i, -1, dim_of(2), "the real and imaginary parts");
    set_output_shape(s, 0, broadcast_shapes(s, input_shape(s, 0), input_shape(s, 1), 1));
}

// A real signal's spectrum is symmetric, so half of it is kept. A last axis holds the real and imaginary parts.
static void infer_rfft(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK - 1);
    if (!x.ranked)
        return;
    Dim bins = dim_plus(dim_div(shape_dim(x, -1), dim_of(2)), 1);
    set_output_shape(s, 0, shape_concat(s->arena, shape_slice(x, 0, x.rank - 1), SHAPE(s->arena, bins, dim_of(2))));
}

static void infer_irfft(Site *s) {
    Shape x = input_of_ranks(s, 0, 2, MAX_RANK);
    if (!x.ranked)
        return;
    expect_dim(s, 0, x.rank - 1, dim_of(2), "the real and imaginary parts");
    Dim length = dim_times(dim_plus(shape_dim(x, -2), -1), 2);
    set_output_shape(s, 0, shape_concat(s->arena, shape_slice(x, 0, x.rank - 2), SHAPE(s->arena, length)));
}

static void infer_crop_and_resize(Site *s) {
    Shape x = input_of_rank(s, 0, 4), boxes = input_of_rank(s, 1, 2);
    expect_dim(s, 1, 1, dim_of(4), "the corners of a box");
    Shape count = expect_shape(s, 2, SHAPE(s->arena, boxes.dims[0]), "the number of boxes");
    expect_picks_among(s, 2, x.dims[0], "images");
    attr_choice(s, "mode", "bilinear nearest");
    const Dim *size = list_for_each(s, "crop_size", 2, "spatial axis", UNKNOWN_DIM);
    set_output_shape(s, 0,
                     SHAPE(s->arena, better_dim(boxes.dims[0], shape_dim(count, 0)), x.dims[1], size[0], size[1]));
}

static void infer_expand_dims(Site *s) {
    Shape x = input_of_ranks(s, 0, 0, MAX_RANK - 1);
    int64_t given;
    if (!x.ranked)
        return;
    if (!input_int(s, 1, &given)) {
        set_output_shape(s, 0, shape_of_rank(s->arena, (size_t)x.rank + 1));
        return;
    }
    int axis = checked_axis(s, given, x.rank + 1);
    Shape head = shape_concat(s->arena, shape_slice(x, 0, axis), SHAPE(s->arena, dim_of(1)));
    set_output_shape(s, 0, shape_concat(s->arena, head, shape_slice(x, axis, x.rank)));
}

// Unlike those of ai.onnx, these pads may also be a matrix of one row.
static void infer_pad(Site *s) {
    Shape x = input_shape(s, 0);
    Dims pads;
    attr_choice(s, "mode", "constant reflect edge wrap");
    if (input_of_ranks(s, 1, 1, 2).rank == 2)
        expect_dim(s, 1, 0, dim_of(1), "a single row");
    expect_single(s, 2);
    if (!x.ranked)
        return;
    if (!input_dims(s, 1, &pads)) {
        set_output_shape(s, 0, shape_of_rank(s->arena, (size_t)x.rank));
        return;
    }
    const Dim *ends = pads.items;
    if (pads.count != 2 * (size_t)x.rank) {
        fail_input(s, 1, RULE_SHAPE_OPERAND, "give the pads before every axis, then those after",
                   "Pad needs %d pads for %s, but has %zu", 2 * x.rank, input_label(s, 0), pads.count);
        return;
    }
    for (int axis = 0; axis < x.rank; axis++) {
        Dim size = dim_add(x.dims[axis], dim_add(ends[axis], ends[x.rank + axis]));
        if (!demand(s, size, AT_LEAST, dim_of(0)))
            fail(s, RULE_SHAPE_OPERAND, "negative pads remove elements; remove no more than the axis has",
                 "Pad removes more than axis %d of %s has", axis, input_label(s, 0));
        x = shape_with(s->arena, x, axis, size);
    }
    set_output_shape(s, 0, x);
}

// The step may be left out. Floats are not counted, as the result depends on their rounding.
static void infer_range(Site *s) {
    Dim steps = UNKNOWN_DIM;
    for (size_t i = 0; i < 3; i++)
        expect_single(s, i);
    if (!element_is_float(input_element(s, 0))) {
        Dim delta = has_input(s, 2) ? input_dim(s, 2) : dim_of(1);
        if (!demand(s, delta, NOT_EQUAL, dim_of(0)))
            fail_input(s, 2, RULE_SHAPE_OPERAND, "give it a step above or below 0", "Range has a step of 0 in %s",
                       input_label(s, 2));
        steps = dim_max(dim_ceil_div(dim_sub(input_dim(s, 1), input_dim(s, 0)), delta), dim_of(0));
    }
    set_output_shape(s, 0, SHAPE(s->arena, steps));
}

static void infer_embedding(Site *s) {
    Shape table = input_of_rank(s, 0, 2), indices = input_of_ranks(s, 1, 0, MAX_RANK - 1);
    if (indices.ranked)
        set_output_shape(s, 0, shape_concat(s->arena, indices, shape_slice(table, 1, 2)));
}

static void infer_unfold(Site *s) {
    Shape x = input_of_ranks(s, 0, 1, MAX_RANK - 1);
    Dim size = dim_of(positive_attr(s, "size")), step = dim_of(positive_attr(s, "step"));
    if (!x.ranked)
        return;
    int axis = checked_axis(s, attr_int(s, "dim"), x.rank);
    if (!demand(s, x.dims[axis], AT_LEAST, size))
        fail_input(s, 0, RULE_SHAPE_MISMATCH, "lower 'size', or give a longer input",
                   "UnfoldTensor has a window of %s, longer than axis %d of %s", dim_text(s->arena, size), axis,
                   input_label(s, 0));
    Dim windows = dim_plus(dim_div(dim_sub(x.dims[axis], size), step), 1);
    set_output_shape(s, 0, shape_concat(s->arena, shape_with(s->arena, x, axis, windows), SHAPE(s->arena, size)));
}

static void infer_unique(Site *s) {
    set_output_shape(s, 0, shape_of_rank(s->arena, 1));
    set_output_shape(s, 1, input_of_rank(s, 0, 1));
    set_output_shape(s, 2, shape_of_rank(s->arena, 1));
}

static void infer_all_finite(Site *s) {
    if (attr_int(s, "isinf_only") && attr_int(s, "isnan_only"))
        fail(s, RULE_ATTRIBUTE_VALUE, "set one of them at most", "IsAllFinite has both isinf_only and isnan_only");
    set_output_shape(s, 0, SCALAR_SHAPE);
}

static void infer_hash(Site *s) {
    set_output_element(s, 0, attr_int(s, "positive") == 1 ? ELEMENT_UINT32 : ELEMENT_INT32);
}

// The size that an attribute states of an axis of the weights. It may be left out, or be -1.
static Dim stated_size(Site *s, const char *name) {
    return attr_int_or(s, name, -1) == -1 ? UNKNOWN_DIM : dim_of(attr_int(s, name));
}

// Embeds the characters of each word, convolves along the word, and keeps the largest result of each filter.
static void infer_word_embedding(Site *s) {
    enum { WORDS, WEIGHTS, BIAS, CHARACTERS };
    Shape words = input_of_ranks(s, WORDS, 2, MAX_RANK);
    Shape table = expect_shape(s, CHARACTERS, SHAPE(s->arena, UNKNOWN_DIM, stated_size(s, "char_embedding_size")),
                               "char_embedding_size");
    Shape weights = expect_shape(
        s, WEIGHTS,
        SHAPE(s->arena, stated_size(s, "embedding_size"), dim_of(1), stated_size(s, "conv_window_size"), table.dims[1]),
        "the attributes and the embedded characters");
    expect_shape(s, BIAS, shape_slice(weights, 0, 1), "the filters");
    if (!demand(s, weights.dims[2], AT_MOST, shape_dim(words, 1)))
        fail_input(s, WORDS, RULE_SHAPE_MISMATCH, "pad the words",
                   "WordConvEmbedding has a window of %s, longer than the words of %s",
                   dim_text(s->arena, weights.dims[2]), input_label(s, WORDS));
    set_output_shape(s, 0, SHAPE(s->arena, shape_dim(words, 0), weights.dims[0]));
}

static const OpDef rows[] = {
    {"ComplexMul", PURE, .can = BROADCAST_INSIDE, .infer = infer_complex_product, .torch = "torch.mul"},
    {"ComplexMulConj", PURE, .can = BROADCAST_INSIDE, .infer = infer_complex_product, .torch = "torch.mul"},
    {"CropAndResize", PURE, .can = NEED_CONTIGUOUS, .infer = infer_crop_and_resize,
     .torch = "torchvision.ops.roi_align"},
    {"ExpandDims", PURE | VIEW, .can = NEED_CONTIGUOUS, .infer = infer_expand_dims, .torch = "torch.unsqueeze",
     .call = "x0.unsqueeze(x1.item())"},
    {"Irfft", PURE, .can = NEED_CONTIGUOUS, .infer = infer_irfft, .torch = "torch.fft.irfftn"},
    {"IsAllFinite", PURE, .infer = infer_all_finite, .torch = "torch.isfinite"},
    {"MurmurHash3", PURE | ELEMENTWISE | SAME_SHAPE, .infer = infer_hash, .note = "PyTorch has no MurmurHash."},
    {"Pad", PURE, .infer = infer_pad, .torch = "torch.nn.functional.pad"},
    {"Range", PURE, .infer = infer_range, .torch = "torch.arange"},
    {"Rfft", PURE, .can = NEED_CONTIGUOUS, .infer = infer_rfft, .torch = "torch.fft.rfftn"},
    {"TorchEmbedding", PURE, .infer = infer_embedding, .torch = "torch.nn.Embedding"},
    {"UnfoldTensor", PURE, .infer = infer_unfold, .torch = "torch.Tensor.unfold"},
    {"Unique", PURE, .infer = infer_unique, .torch = "torch.unique"},
    {"WordConvEmbedding", PURE, .can = NEED_CONTIGUOUS, .infer = infer_word_embedding,
     .note = "PyTorch has no single call: embed the characters, convolve, take the maximum, then tanh."},
};

const Family microsoft_other_ops = FAMILY(MICROSOFT_DOMAIN, rows);
