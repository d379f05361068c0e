// ONNX Runtime's fused products, and its operators that belong to no other family.
#include "mapping/ops/linear.h"

// transBatch moves the first axis behind the batch axes, before the last two are swapped.
static Factor fused_factor(Site *s, size_t index, const char *batch_attribute, const char *attribute) {
    Factor factor = factor_of(s, index);
    Shape x = factor.shape;
    if (x.rank > 2 && attr_int(s, batch_attribute))
        factor.shape =
            shape_concat(s->arena, shape_slice(x, 1, x.rank - 1), SHAPE(s->arena, x.dims[0], shape_dim(x, -1)));
    return transposed_by(s, factor, attribute);
}

static void infer_fused_matmul(Site *s) {
    Factor a = fused_factor(s, 0, "transBatchA", "transA"), b = fused_factor(s, 1, "transBatchB", "transB");
    set_output_shape(s, 0, product_shape(s, a, b));
}

static void infer_gemm_fast_gelu(Site *s) {
    infer_matmul(s);
    expect_shape(s, 2, SHAPE(s->arena, shape_dim(output_shape(s, 0), -1)), "the columns of W");
}

static void infer_inverse(Site *s) {
    square_matrices(s);
}

static void infer_distances(Site *s) {
    Shape a = input_of_rank(s, 0, 2), b = input_of_rank(s, 1, 2);
    expect_dim(s, 1, 1, a.dims[1], "the columns of A");
    set_output_shape(s, 0, SHAPE(s->arena, a.dims[0], b.dims[0]));
}

static void infer_trilu(Site *s) {
    input_of_ranks(s, 0, 2, MAX_RANK);
}

static const OpDef rows[] = {
    {"CDist", PURE, .can = NEED_CONTIGUOUS, .infer = infer_distances, .torch = "torch.cdist"},
    {"ComplexMul", PURE, .can = BROADCAST_INSIDE, .torch = "torch.mul"},
    {"CropAndResize", PURE, .can = NEED_CONTIGUOUS, .torch = "torchvision.ops.roi_align"},
    {"ExpandDims", PURE | VIEW, .can = NEED_CONTIGUOUS, .torch = "torch.unsqueeze", .call = "x0.unsqueeze(x1.item())"},
    {"FusedGemm", PURE, PRODUCT, .infer = infer_gemm, .torch = "torch.addmm"},
    {"FusedMatMul", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"FusedMatMulActivation", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"GatherND", PURE, .torch = "torch.Tensor.__getitem__"},
    {"GemmFastGelu", PURE, PRODUCT, .infer = infer_gemm_fast_gelu,
     .note = "PyTorch has two steps for it: torch.nn.Linear, then torch.nn.GELU with the tanh approximation."},
    {"Inverse", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_inverse, .torch = "torch.linalg.inv",
     .call = "torch.linalg.inv(x0.double()).to(x0.dtype)"},
    {"Irfft", PURE, .can = NEED_CONTIGUOUS, .torch = "torch.fft.irfftn"},
    {"Pad", PURE, .torch = "torch.nn.functional.pad"},
    {"Range", PURE, .torch = "torch.arange"},
    {"ReduceSumInteger", PURE, .torch = "torch.sum"},
    {"Rfft", PURE, .can = NEED_CONTIGUOUS, .torch = "torch.fft.rfftn"},
    {"SparseToDenseMatMul", PURE, .torch = "torch.sparse.mm"},
    {"TorchEmbedding", PURE, .torch = "torch.nn.Embedding"},
    {"TransposeMatMul", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"Trilu", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_trilu, .torch = "torch.triu"},
    {"UnfoldTensor", PURE, .torch = "torch.Tensor.unfold"},
    {"Unique", PURE, .torch = "torch.unique"},
};

const Family microsoft_other_ops = FAMILY(MICROSOFT_DOMAIN, rows);
