// ONNX Runtime's fused products, and its other operators on matrices.
#include "mapping/ops/demands.h"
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
    if (attr_int(s, "transBatchA") || attr_int(s, "transBatchB")) {
        Shape first = input_of_ranks(s, 0, 3, MAX_RANK);
        input_of_ranks(s, 1, first.ranked ? first.rank : 3, first.ranked ? first.rank : MAX_RANK);
    }
    Factor a = fused_factor(s, 0, "transBatchA", "transA"), b = fused_factor(s, 1, "transBatchB", "transB");
    set_output_shape(s, 0, product_shape(s, a, b));
}

// The activation's own attributes come with a prefix, and have no defaults here.
static void infer_fused_gemm(Site *s) {
    static const char *const parameters[] = {"",           "",           "",           "",      "",
                                             "alpha",      "alpha",      "alpha",      "alpha", "alpha beta",
                                             "alpha beta", "alpha beta", "alpha gamma"};
    int activation = attr_choice(s, "activation",
                                 "Relu Sigmoid Softplus Softsign Tanh Celu Elu LeakyRelu ThresholdedRelu HardSigmoid "
                                 "ParametricSoftplus ScaledTanh Selu");
    Names needed = words_of(s->arena, parameters[activation]);
    EACH (name, needed)
        if (!has_attr(s, text(s->arena, "activation_%s", *name)))
            fail(s, RULE_ATTRIBUTE_MISSING, "set it to the value that the activation had",
                 "FusedGemm needs the attribute 'activation_%s' for %s", *name, attr_string(s, "activation"));
    infer_gemm(s);
}

static void infer_gemm_float8(Site *s) {
    enum { FIRST_SCALE = 3, LAST_SCALE = 5 };
    attr_choice(s, "activation", "NONE RELU GELU");
    infer_gemm(s);
    for (size_t i = FIRST_SCALE; i <= LAST_SCALE; i++)
        expect_single(s, i);
}

static void infer_sparse_product(Site *s) {
    set_output_shape(s, 0, gemm_shape(s, 0, 1));
}

static void infer_gemm_fast_gelu(Site *s) {
    infer_matmul(s);
    expect_shape(s, 2, SHAPE(s->arena, shape_dim(output_shape(s, 0), -1)), "the columns of W");
}

static void infer_inverse(Site *s) {
    square_matrices(s);
}

static void infer_distances(Site *s) {
    attr_choice(s, "metric",
                "braycurtis canberra chebyshev cityblock correlation cosine dice euclidean hamming jaccard "
                "jensenshannon kulsinski mahalanobis matching minkowski rogerstanimoto russellrao seuclidean "
                "sokalmichener sokalsneath sqeuclidean wminkowski yule");
    Shape a = input_of_rank(s, 0, 2), b = input_of_rank(s, 1, 2);
    expect_dim(s, 1, 1, a.dims[1], "the columns of A");
    set_output_shape(s, 0, SHAPE(s->arena, a.dims[0], b.dims[0]));
}

static void infer_trilu(Site *s) {
    input_of_ranks(s, 0, 2, MAX_RANK);
    expect_single(s, 1);
}

static const OpDef rows[] = {
    {"CDist", PURE, .can = NEED_CONTIGUOUS, .infer = infer_distances, .torch = "torch.cdist"},
    {"FusedGemm", PURE, PRODUCT, .infer = infer_fused_gemm, .torch = "torch.addmm"},
    {"FusedMatMul", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"FusedMatMulActivation", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"GemmFastGelu", PURE, PRODUCT, .infer = infer_gemm_fast_gelu,
     .note = "PyTorch has two steps for it: torch.nn.Linear, then torch.nn.GELU with the tanh approximation."},
    {"GemmFloat8", PURE, PRODUCT, .element_from = "dtype", .infer = infer_gemm_float8, .torch = "torch.addmm"},
    {"Inverse", PURE | FIRST_SHAPE, .can = NEED_CONTIGUOUS, .infer = infer_inverse, .torch = "torch.linalg.inv",
     .call = "torch.linalg.inv(x0.double()).to(x0.dtype)"},
    {"SparseToDenseMatMul", PURE, .infer = infer_sparse_product, .torch = "torch.sparse.mm"},
    {"TransposeMatMul", PURE, PRODUCT, .infer = infer_fused_matmul, .torch = "torch.matmul"},
    {"Trilu", PURE | FIRST_SHAPE, .can = RUN_IN_PLACE, .infer = infer_trilu, .torch = "torch.triu"},
};

const Family microsoft_products_ops = FAMILY(MICROSOFT_DOMAIN, rows);
