// Loop nests, their verifier, and multiply-adds.
#include "onnx/analyze/loops.h"
#include "tests/unit/support.h"

// A row expects the counts of parallel, reduction and window loops of the last node, its role, and its multiply-adds.
static const Case nests[] = {
    {"Conv",
     "(float[1,3,224,224] x, float[64,3,7,7] w, float[64] b) => (y) { y = Conv<strides=[2,2], pads=[3,3,3,3]>(x, w, b) "
     "}",
     "4 1 2 conv: 118013952"},
    {"Conv in groups", "(float[n,8,5,5] x, float[6,4,3,3] w) => (y) { y = Conv<group=2>(x, w) }", "4 1 2 conv: 1944*n"},
    {"Conv in 1-D at opset 1", OPSET(1) "(float[1,2,9] x, float[4,2,3] w) => (y) { y = Conv(x, w) }",
     "3 1 1 conv: 168"},
    {"Conv of a fault", "(float[1,3,9] x, float[4,2,3] w) => (y) { y = Conv(x, w) }", "no nest: ?"},
    {"ConvTranspose",
     "(float[1,4,3,3] x, float[4,5,2,2] w, float[5] b) => (y) { y = ConvTranspose<strides=[2,2]>(x, w, b) }",
     "4 1 2 conv: 720"},
    {"ConvTranspose in groups",
     "(float[1,4,3,3] x, float[4,5,2,2] w, float[10] b) => (y) { y = ConvTranspose<group=2>(x, w, b) }",
     "4 1 2 conv: 720"},
    {"ConvInteger", "(uint8[1,2,4,4] x, uint8[3,2,2,2] w, uint8 z) => (y) { y = ConvInteger(x, w, z) }",
     "4 1 2 conv: 216"},
    {"QLinearConv",
     "(uint8[1,2,4,4] x, uint8[3,2,2,2] w, float s, uint8 z, int32[3] b) => (y) { y = QLinearConv(x, s, z, w, s, z, s, "
     "z, b) }",
     "4 1 2 conv: 216"},
    {"QLinearConv with channels last",
     "(uint8[1,4,4,2] x, uint8[3,2,2,2] w, float s, uint8 z) => (y) { y = "
     "com.microsoft.QLinearConv<channels_last=1>(x, s, z, w, s, z, s, z) }",
     "4 1 2 conv: 216"},
    {"DeformConv",
     "(float[1,2,4,4] x, float[3,2,2,2] w, float[1,8,3,3] o, float[3] b, float[1,4,3,3] m) => (y) { y = DeformConv(x, "
     "w, o, b, m) }",
     "4 1 2 conv: 216"},
    {"FusedConv",
     "(float[1,2,4,4] x, float[5,2,2,2] w, float[5] b, float[1,5,3,3] z) => (y) { y = "
     "com.microsoft.FusedConv<activation=\"Relu\">(x, w, b, z) }",
     "4 1 2 conv: 360"},
    {"NhwcConv", "(float[1,4,4,7] x, float[5,2,2,7] w) => (y) { y = com.microsoft.NhwcConv(x, w) }",
     "4 1 2 conv: 1260"},
    {"MaxPool", "(float[n,3,h,8] x) => (y, i) { y, i = MaxPool<kernel_shape=[2,2], strides=[2,2]>(x) }",
     "4 0 2 pool: 0"},
    {"pool of unknown sizes",
     "(float[6] d, int64[3] s) => (y) { x = Reshape(d, s) y = AveragePool<kernel_shape=[2]>(x) }", "3 0 1 pool: 0"},
    {"NhwcMaxPool", "(uint8[1,8,8,3] x) => (y) { y = com.microsoft.NhwcMaxPool<kernel_shape=[2,2]>(x) }",
     "4 0 2 pool: 0"},
    {"GlobalAveragePool", "(float[2,3,8,8] x) => (y) { y = GlobalAveragePool(x) }", "2 2 0 pool: 0"},
    {"global pool with channels last",
     "(uint8[2,8,8,3] x, float s, uint8 z) => (y) { y = com.microsoft.QLinearGlobalAveragePool<channels_last=1>(x, s, "
     "z, s, z) }",
     "2 2 0 pool: 0"},

    {"Gemm", "(float[3,2] a, float[5,3] b, float[1,5] c) => (y) { y = Gemm<transA=1, transB=1>(a, b, c) }",
     "2 1 0 matmul: 30"},
    {"MatMul", "(float[m,k] a, float[k,n] b) => (y) { y = MatMul(a, b) }", "2 1 0 matmul: m*k*n"},
    {"MatMul broadcasts", "(float[7,1,2,3] a, float[4,3,5] b) => (y) { y = MatMul(a, b) }", "4 1 0 matmul: 840"},
    {"MatMul of a row", "(float[3] a, float[4,3,5] b) => (y) { y = MatMul(a, b) }", "2 1 0 matmul: 60"},
    {"MatMul of a column", "(float[4,2,3] a, float[3] b) => (y) { y = MatMul(a, b) }", "2 1 0 matmul: 24"},
    {"MatMul of two lists", "(float[3] a, float[3] b) => (y) { y = MatMul(a, b) }", "0 1 0 matmul: 3"},
    {"MatMul of unknown rank", "(float[6] d, int64[r] s, float[3,2] b) => (y) { a = Reshape(d, s) y = MatMul(a, b) }",
     "no nest: ?"},
    {"MatMul that overflows", "(float[2097152,2097152] a) => (y) { y = MatMul(a, a) }", "2 1 0 matmul: ?"},
    {"QLinearMatMul",
     "(uint8[2,3] a, uint8[3,5] b, float s, uint8 z) => (y) { y = QLinearMatMul(a, s, z, b, s, z, s, z) }",
     "2 1 0 matmul: 30"},
    {"QGemm",
     "(uint8[2,3] a, uint8[5,3] b, float s, uint8 z, int32[5] c) => (y) { y = com.microsoft.QGemm<transB=1>(a, s, z, "
     "b, s, z, c) }",
     "2 1 0 matmul: 30"},
    {"FusedMatMul",
     "(float[3,7,4,2] a, float[3,7,4,5] b) => (y) { y = com.microsoft.FusedMatMul<transA=1, transBatchA=1, "
     "transBatchB=1>(a, b) }",
     "4 1 0 matmul: 840"},
    {"DynamicQuantizeMatMul",
     "(float[n,2,3] a, uint8[3,5] b, float s, uint8 z, float[5] c) => (y) { y = com.microsoft.DynamicQuantizeMatMul(a, "
     "b, s, z, c) }",
     "3 1 0 matmul: 30*n"},
    {"MatMulNBits",
     "(float[n,32] a, uint8[5,2,8] b, float[10] s) => (y) { y = com.microsoft.MatMulNBits<K=32, N=5, bits=4, "
     "block_size=16>(a, b, s) }",
     "2 1 0 matmul: 160*n"},
    {"MatMulBnb4",
     "(float[2,5] a, uint8[80] b, float[10] s) => (y) { y = com.microsoft.MatMulBnb4<K=32, N=5, transB=0, "
     "block_size=16, quant_type=0>(a, b, s) }",
     "2 1 0 matmul: 320"},
    {"Einsum", "(float[1,2,3] a, float[4,3,5] b) => (y) { y = Einsum<equation=\"...ij,...jk\">(a, b) }",
     "3 1 0 matmul: 120"},
    {"Einsum of a trace", "(float[4,3,3] a) => (y) { y = Einsum<equation=\"bii->b\">(a) }", "1 1 0 reduce: 0"},

    {"ReduceSum", "(float[2,3,4] x) => (y) { a = Constant<value_ints=[0,-1]>() y = ReduceSum<keepdims=0>(x, a) }",
     "1 2 0 reduce: 0"},
    {"ReduceMean by attribute", OPSET(13) "(float[2,3,4] x) => (y) { y = ReduceMean<axes=[1]>(x) }", "2 1 0 reduce: 0"},
    {"ReduceMax of all", "(float[2,3,4] x) => (y) { y = ReduceMax(x) }", "0 3 0 reduce: 0"},
    {"ReduceL1 of none", "(float[2,3] x) => (y) { y = ReduceL1<noop_with_empty_axes=1>(x) }", "2 0 0 reduce: 0"},
    {"ReduceSum on unknown axes", "(float[2,3] x, int64[1] a) => (y) { y = ReduceSum(x, a) }", "no nest: 0"},
    {"ArgMax", "(float[2,3] x) => (y) { y = ArgMax<axis=-1, keepdims=0>(x) }", "1 1 0 reduce: 0"},
    {"BatchNormalization", "(float[2,3,4,5] x, float[3] s) => (y) { y = BatchNormalization(x, s, s, s, s) }",
     "4 0 0 batchnorm: 0"},
    {"BatchNormalization by element",
     OPSET(7) "(float[2,3,4] x, float[3,4] s) => (y) { y = BatchNormalization<spatial=0>(x, s, s, s, s) }",
     "3 0 0 batchnorm: 0"},
    {"BatchNormalization in training",
     "(float[2,3,4] x, float[3] s) => (y) { y, m, v = BatchNormalization<training_mode=1>(x, s, s, s, s) }",
     "no nest: 0"},
    {"elementwise", "(float[2,1] a, float[3] b) => (y) { y = Add(a, b) }", "2 0 0: 0"},
    {"not structured", "(float[2,3] x) => (y) { y = Transpose(x) }", "no nest: 0"},

    {"Attention", "(float[2,4,3,8] q, float[2,2,5,8] k, float[2,2,5,6] v) => (y) { y = Attention(q, k, v) }",
     "no nest: 1680"},
    {"Attention with a cache",
     "(float[1,1,32] q, float[1,4,p,8] c) => (y) { y, k, v = Attention<q_num_heads=4, kv_num_heads=4>(q, q, q, , c, c) "
     "}",
     "no nest: 64*p+64"},
    {"FlexAttention", "(float[2,4,3,8] q, float[2,4,5,8] k) => (y) { y = ai.onnx.preview.FlexAttention(q, k, k) }",
     "no nest: 1920"},
    {"LinearAttention",
     "(float[1,t,16] q, float[1,t,8] k, float[1,t,6] v) => (y) { y, s = LinearAttention<q_num_heads=4, kv_num_heads=2, "
     "update_rule=\"linear\">(q, k, v) }",
     "no nest: 72*t"},
    {"LinearAttention by the delta rule",
     "(float[1,t,16] q, float[1,t,8] k, float[1,t,6] v, float[1,t,2] b) => (y) { y, s = LinearAttention<q_num_heads=4, "
     "kv_num_heads=2, update_rule=\"delta\">(q, k, v, , , b) }",
     "no nest: 96*t"},
    {"Attention that projects",
     "(float[2,3,8] x, float[8,24] w, float[24] b) => (y) { y = com.microsoft.Attention<num_heads=2>(x, w, b) }",
     "no nest: 1440"},
    {"MultiHeadAttention",
     "(float[2,3,8] q, float[2,5,8] k) => (y) { y = com.microsoft.MultiHeadAttention<num_heads=2>(q, k, k) }",
     "no nest: 480"},
    {"MultiHeadAttention packed",
     "(float[1,7,2,3,4] q) => (y) { y = com.microsoft.MultiHeadAttention<num_heads=2>(q) }", "no nest: 784"},
    {"GroupQueryAttention",
     "(float[1,3,32] q, float[1,3,16] k, int32[1] l) => (y) { t = Constant<value=int32{3}>() y, a, b = "
     "com.microsoft.GroupQueryAttention<num_heads=4, kv_num_heads=2>(q, k, k, , , l, t) }",
     "no nest: 576"},
    {"RNN", "(float[t,2,3] x, float[1,4,3] w, float[1,4,4] r) => (y) { y = RNN<hidden_size=4>(x, w, r) }",
     "no nest: 56*t"},
    {"GRU without Y",
     "(float[5,2,3] x, float[1,12,3] w, float[1,12,4] r) => (h) { \"\", h = GRU<hidden_size=4>(x, w, r) }",
     "no nest: 840"},
    {"LSTM both ways",
     "(float[5,2,3] x, float[2,16,3] w, float[2,16,4] r) => (y) { y = LSTM<hidden_size=4, "
     "direction=\"bidirectional\">(x, w, r) }",
     "no nest: 2240"},
    {"CausalConvWithState", "(float[2,3,t] x, float[3,1,4] w) => (y) { y, s = CausalConvWithState(x, w) }",
     "no nest: 24*t"},
    {"LinearRegressor",
     "(float[n,2] x) => (y) { y = ai.onnx.ml.LinearRegressor<targets=2, coefficients=[1.0,2.0,3.0,4.0]>(x) }",
     "no nest: 4*n"},
    {"LinearClassifier",
     "(float[2] x) => (y) { y, z = ai.onnx.ml.LinearClassifier<classlabels_ints=[0,1], intercepts=[0.0,0.0], "
     "coefficients=[1.0,2.0,3.0,4.0]>(x) }",
     "no nest: 4"},
};

static Site last_site(Checked *checked, const char *source) {
    check_text(checked, source, (CheckOptions){0});
    assert_non_null(checked->model);
    NodeList nodes = checked->model->graph->nodes;
    return site_of(checked->analysis, nodes.items[nodes.count - 1]);
}

static void test_nest(void **state) {
    const Case *test = *state;
    Checked checked;
    Site s = last_site(&checked, test->model);
    Arena *arena = &checked.arena;
    LoopNest nest;
    const char *loops = "no nest";
    if (loop_nest_of(arena, &s, &nest))
        loops = text(arena, "%zu %zu %zu%s%s", loop_count(&nest, LOOP_PARALLEL), loop_count(&nest, LOOP_REDUCTION),
                     loop_count(&nest, LOOP_WINDOW), nest.role ? " " : "", nest.role ? nest.role : "");
    const char *found = text(arena, "%s: %s", loops, dim_text(arena, node_macs(arena, &s)));
    if (!same_text(found, test->expected))
        fail_msg("expected \"%s\", got \"%s\"\n%s", test->expected, found, findings_text(arena, &checked.findings));
    checked_free(&checked);
}

// The loops of a [2,3] by [3,3] product, in the order in which test_verifier adds them.
enum { ROW = 1, COLUMN = 2, INNER = 4, STRAY = 8 };

typedef struct {
    const char *name;
    LoopSet a[2], b[2], y[2];
    int rank_of_a;
    const char *fault;
} Claim;

static const Claim claims[] = {
    {"a right nest", {ROW, INNER}, {INNER, COLUMN}, {ROW, COLUMN}, 2, "none"},
    {"a computed index has its own range", {COMPUTED | ROW | INNER, INNER}, {INNER, COLUMN}, {ROW, COLUMN}, 2, "none"},
    {"too few axes", {ROW}, {INNER, COLUMN}, {ROW, COLUMN}, 1, "input 0 has another rank"},
    {"swapped axes",
     {INNER, ROW},
     {INNER, COLUMN},
     {ROW, COLUMN},
     2,
     "input 0 has a size that is not its loop's extent"},
    {"a false broadcast",
     {ROW, INNER},
     {0, COLUMN},
     {ROW, COLUMN},
     2,
     "input 1 has a size that is not its loop's extent"},
    {"a reduction in the output",
     {ROW, INNER},
     {INNER, COLUMN},
     {ROW, INNER},
     2,
     "output 0 has an axis that a reduction indexes"},
    {"an idle loop", {ROW, COLUMN}, {COLUMN, COLUMN}, {ROW, COLUMN}, 2, "a loop indexes no operand"},
    {"a missing loop",
     {ROW, STRAY},
     {INNER, COLUMN},
     {ROW, COLUMN},
     2,
     "input 0 has an axis of a loop that is not there"},
};

static void test_verifier(void **state) {
    const Claim *claim = *state;
    Checked checked;
    Site s = last_site(&checked, "(float[2,3] a, float[3,3] b) => (y) { y = MatMul(a, b) }");
    LoopNest nest = {&checked.arena};
    add_loop(&nest, LOOP_PARALLEL, dim_of(2));
    add_loop(&nest, LOOP_PARALLEL, dim_of(3));
    add_loop(&nest, LOOP_REDUCTION, dim_of(3));
    access_input(&nest, &s, 0, claim->a, claim->rank_of_a);
    access_input(&nest, &s, 1, claim->b, 2);
    access_output(&nest, &s, 0, claim->y, 2);
    const char *fault = loop_nest_fault(&s, &nest);
    assert_string_equal(fault ? fault : "none", claim->fault);
    checked_free(&checked);
}

int main(void) {
    int failed = RUN_ROWS(nests, test_nest);
    return RUN_ROWS(claims, test_verifier) || failed;
}
