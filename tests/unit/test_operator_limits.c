// Each bound that mapping/ puts on a model, on both sides. test_limits.c has those of the engine.
#include "onnx/annotate/call.h"
#include "tests/unit/conversion.h"

// In a model, @ stands for the size and $ for one less. Text between backticks is repeated $ times: there # counts
// from 1, and ~ from 0.
typedef struct {
    const char *name;
    int within, past;
    const char *(*observe)(Checked *, int opset);
    int opset;
    const char *model, *expected_within, *expected_past;
} Limit;

static void expand(Buffer *out, const char *at, int size, int number) {
    for (; *at; at++) {
        if (*at == '`') {
            const char *part = text_copy(out->arena, at + 1, strcspn(at + 1, "`"));
            for (int i = 1; i < size; i++)
                expand(out, part, size, i);
            at += strlen(part) + 1;
        } else if (strchr("@$#~", *at))
            append(out, "%d", *at == '@' || *at == '$' ? size - (*at == '$') : number - (*at == '~'));
        else
            append_bytes(out, at, 1);
    }
}

static const char *inferred(Checked *checked, int opset) {
    (void)opset;
    return summarize(checked);
}

static const char *converted_in(Checked *checked, Opset opset) {
    convert_checked(checked, (Goal){.opsets = {&opset, 1}});
    return has_errors(&checked->findings)
               ? findings_text(&checked->arena, &checked->findings)
               : text(&checked->arena, "converted: %s", nodes_text(checked, checked->model->graph));
}

static const char *converted(Checked *checked, int opset) {
    return converted_in(checked, (Opset){ONNX_DOMAIN, opset});
}

static const char *converted_ml(Checked *checked, int opset) {
    return converted_in(checked, (Opset){ML_DOMAIN, opset});
}

// For a target that lacks the operator of the model's last node, and those that its plainer forms would use.
static const char *worked_around(Checked *checked, int opset) {
    const Node *last = checked->model->graph->last;
    const char *limits = text(&checked->arena, "\"forbidden_operators\": [\"%s\", \"DFT\", \"Expand\"]",
                              qualified_name(&checked->arena, last->domain, last->op_type));
    Target *target = target_with(&checked->registry, limits);
    convert_checked(checked, (Goal){.opsets = {&(Opset){ONNX_DOMAIN, opset}, 1}, .targets = {&target, 1}});
    return has_errors(&checked->findings) ? "refused" : nodes_text(checked, checked->model->graph);
}

static const char *called(Checked *checked, int opset) {
    (void)opset;
    assert_false(has_errors(&checked->findings));
    Site site = site_of(checked->analysis, checked->model->graph->nodes.items[0]);
    Call call = call_for(&checked->arena, &site);
    return call.expression ? call.expression : text(&checked->arena, "no call: %s", call.note);
}

#define EXACTLY(limit) #limit, limit, (limit) + 1
#define CONVERTED "converted: *"

// The size of x goes through `steps`, from the float f to the float g, and becomes the output's size.
#define AS_FLOAT(steps)                                                                                                \
    "(float[n] x) => (y) <float k = {@}> { s = Shape(x) f = Cast<to=1>(s) " steps                                      \
    " t = Cast<to=7>(g) y = ConstantOfShape(t) }"

static const Limit limits[] = {
    // Each pass carries the unknown size one value further, and a last one finds no change.
    {EXACTLY(MAX_REHEARSALS), inferred, 0,
     "(int64 m, float[2] x, float[3] other) => (y) { y`, y#` = Loop(m, \"\", x`, x`) <body = g (i, c, kept`, a#`) => "
     "(d, same`, b#`) { d = Identity(c) same = Identity(kept) a0 = Identity(other) `b# = Identity(a~) `}> }",
     "float[2]", "float"},
    {EXACTLY(MAX_REHEARSED_DEPTH), inferred, 0,
     "(int64 m, float[2] a0) => (b0) { `b~ = Loop(m, \"\", a~) <body = g (i#, c#, a#) => (c#, b#) { `"
     "b$ = Loop(m, \"\", a$) <body = g (i, c, a) => (c, b) { b = Neg(a) }> `}> `}",
     "float[2]", "float"},
    {EXACTLY(MAX_FOLDED_INPUTS), inferred, 0, "() => (y) <int64[1] k = {3}> { t = Max(k`, k`) y = ConstantOfShape(t) }",
     "float[3]", "float[?]"},
    {EXACTLY(MAX_FOLDED_EXPONENT), inferred, 0,
     "() => (y) <int64[1] k = {1}, int64 e = {@}> { t = Pow(k, e) y = ConstantOfShape(t) }", "float[1]", "float[?]"},
    {EXACTLY(MAX_FLOAT_FACTOR), inferred, 0, AS_FLOAT("g = Mul(f, k)"), "float[*n]", "float[?]"},
    {EXACTLY(MAX_FLOAT_DENOMINATOR), inferred, 0, AS_FLOAT("g = Div(f, k)"), "float[n//*]", "float[?]"},
    {EXACTLY(MAX_FLOAT_OFFSET), inferred, 0, AS_FLOAT("g = Add(f, k)"), "float[n+*]", "float[?]"},
    {EXACTLY(MAX_SCALE_NUMERATOR), inferred, 0, "(float[n] x) => (y) <float[1] k = {@}> { y = Resize(x, \"\", k) }",
     "float[*n]", "float[?]"},
    {EXACTLY(MAX_SCALE_DENOMINATOR), inferred, 0,
     "(float[n] x) => (y) <float[1] one = {1}, float k = {@}> { s = Div(one, k) y = Resize(x, \"\", s) }",
     "float[n//*]", "float[?]"},

    {EXACTLY(MAX_LOWERED_KERNEL), converted, 18,
     OPSET(19) "(float[1,1,999] x) => (y) { y = AveragePool<kernel_shape=[@], dilations=[2]>(x) }", CONVERTED,
     "*its kernel is too large*"},
    {EXACTLY(MAX_SAMPLED_AXES), converted, 19,
     OPSET(20) "(float[1,1,2`,2`] x, float[1,2`,2`,@] grid) => (y) { y = GridSample(x, grid) }", CONVERTED,
     "*spatial axes*"},
    {EXACTLY(MAX_SAMPLED_AXES), converted, 18,
     OPSET(19) "(float[1,1,2`,2`] x, float[1,1,1`,1`] w, float[1,@,2`,2`] o) => (y) { y = DeformConv(x, w, o) }",
     CONVERTED, "*spatial axes*"},
    {EXACTLY(MAX_ROI_POINTS), converted, 13,
     OPSET(16) "(float[1,1,4,4] x, float[1,4] r, int64[1] i) => (y) "
               "{ y = RoiAlign<output_height=@, sampling_ratio=1>(x, r, i) }",
     CONVERTED, "*too many points*"},
    {EXACTLY(MAX_UNROLLED_STEPS), worked_around, 18,
     OPSET(18) "(float[2] x) => (y) <int64 m = {@}> { y = Loop(m, \"\", x) <body = g (i, c, a) => (c, b) { b = Sin(a) "
               "}> }",
     "Sin(x) Sin(_) *", "refused"},
    {EXACTLY(MAX_CONVOLVED_FRAME), worked_around, 18,
     OPSET(18) "(float[1,4000,1] x) => (y) <int64 s = {999}, int64 l = {@}> { y = STFT(x, s, , l) }", "*Conv<*",
     "*MatMul(*"},
    {EXACTLY(MAX_CONCATENATED_COPIES), worked_around, 18,
     OPSET(18) "(float[n] x) => (y) <int64[1] r = {@}> { y = Tile(x, r) }", "Concat<axis=0>(x, x*", "refused"},
    // The nodes are a branch for each level, and one leaf.
    {EXACTLY(MAX_WALKED_DEPTH), worked_around, 18,
     ML_OPSET(5) "(float[n,1] x) => (y) { y = ai.onnx.ml.TreeEnsemble<n_targets = 1, tree_roots = [0], "
                 "nodes_featureids = [0`, 0`], nodes_modes = uint8[@] {0`, 0`}, nodes_splits = float[@] {0`, #`}, "
                 "nodes_trueleafs = [1`, 1`], nodes_truenodeids = [0`, 0`], nodes_falseleafs = [`0, `1], "
                 "nodes_falsenodeids = [`#, `0], leaf_targetids = [0], leaf_weights = float[1] {1}>(x) }",
     "*GatherElements*", "refused"},
    {EXACTLY(MAX_DET_SIDE), converted, 10, OPSET(11) "(float[@,@] x) => (y) { y = Det(x) }", CONVERTED,
     "*a known side*"},
    {EXACTLY(MAX_TRANSFORM_LENGTH), converted, 16, OPSET(17) "(float[1,@,1] x) => (y) { y = DFT(x) }", CONVERTED,
     "*a known length*"},
    {EXACTLY(MAX_TRANSFORM_LENGTH), converted, 16,
     OPSET(17) "(float[1,9999,1] x, float[@] w) => (y) <int64 step = {999}> { y = STFT(x, step, w) }", CONVERTED,
     "*frames of at most*"},
    {EXACTLY(MAX_SEQUENCE_ITEMS), converted, 10,
     OPSET(11) "(float[2] x) => (y) <int64 i = {0}> { s = SequenceConstruct(x`, x`) y = SequenceAt(s, i) }", CONVERTED,
     "*SequenceAt cannot go*"},
    {EXACTLY(MAX_SEQUENCE_ITEMS), converted, 10,
     OPSET(11) "(float[@] x) => (y) <int64 i = {0}> { s = SplitToSequence(x) y = SequenceAt(s, i) }", CONVERTED,
     "*SequenceAt cannot go*"},
    {EXACTLY(MAX_SEQUENCE_STEPS), converted, 10,
     OPSET(11) "(float[2] x) => (y) <int64 i = {0}> "
               "{ s0 = SequenceConstruct(x) `s# = SequenceInsert(s~, x) `y = SequenceAt(s$, i) }",
     CONVERTED, "*SequenceAt cannot go*"},
    // Both sides of each branch lead to the next, so n branches unfold to 2^(n+1) - 1 nodes.
    {"MAX_TREE_GROWTH by shared branches", 10, 11, converted_ml, 3,
     ML_OPSET(5) "(float[n,1] x) => (y) { y = ai.onnx.ml.TreeEnsemble<n_targets=1, tree_roots=[0], "
                 "nodes_modes=uint8[@] {`0,`0}, nodes_featureids=[`0,`0], nodes_splits=float[@] {`#,`0}, "
                 "nodes_truenodeids=[`#,`0], nodes_trueleafs=[`0,`1], nodes_falsenodeids=[`#,`0], "
                 "nodes_falseleafs=[`0,`1], leaf_targetids=[0], leaf_weights=float[1] {1}>(x) }",
     CONVERTED, "*trees would grow*"},
    // A chain of n-1 branches, whose one leaf has n votes. The tree is copied for each vote.
    {"MAX_TREE_GROWTH by votes", 200, 600, converted_ml, 5,
     ML_OPSET(3) "(float[n,1] x) => (y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets=@, nodes_treeids=[`0,`0], "
                 "nodes_nodeids=[`~,`$], nodes_featureids=[`0,`0], nodes_modes=[`\"BRANCH_LEQ\",`\"LEAF\"], "
                 "nodes_values=[`#.0,`0.0], nodes_truenodeids=[`#,`0], nodes_falsenodeids=[`#,`0], "
                 "target_treeids=[`0,`0], target_nodeids=[`$,`$], target_ids=[`#,`0], target_weights=[`1.0,`1.0]>(x) }",
     CONVERTED, "*trees would grow*"},

    {EXACTLY(MAX_STORED_RANGE), converted, 10,
     OPSET(11) "(int64 x) => (y) <int64 zero = {0}, int64 n = {@}, int64 one = {1}> { y = Range(zero, n, one) }",
     "converted: Identity(constant*)", "converted: *NonZero*"},
    {EXACTLY(MAX_STORED_QUANTIZER_LIST), converted, 19,
     OPSET(21) "(int8[@] x, float[2] s) => (y) { y = DequantizeLinear<axis=0, block_size=40000>(x, s) }",
     "converted: Cast<to=1>(x) Gather*", "converted: *Range*"},
    {EXACTLY(MAX_STORED_QUANTIZER_LIST), converted, 19,
     OPSET(21) "(float[@] x, float[@] s) => (y) { y = QuantizeLinear<axis=0, output_dtype=3>(x, s) }",
     "converted: QuantizeLinear*", "converted: ConstantOfShape*"},
    {EXACTLY(MAX_WHOLE_SCALE), converted, 10,
     OPSET(13) "(float[n] x) => (y) <int64 k = {@}> { s = Shape(x) t = Mul(s, k) y = Resize(x, \"\", \"\", t) }",
     "converted: Resize(*", "converted: *Gather*"},

    {EXACTLY(MAX_WRITTEN_ELEMENTS), called, 0, "() => (y) { y = Constant<value_ints=[0`,#`]>() }", "torch.tensor(*",
     "no call: *as a buffer*"},
    {EXACTLY(MAX_WRITTEN_KEYS), called, 0,
     ML_OPSET(2) "(int64[n] x) => (y) { y = ai.onnx.ml.LabelEncoder<keys_int64s=[0`,#`], values_int64s=[0`,#`]>(x) }",
     "*torch.where(*", "no call: *"},
    {EXACTLY(MAX_CHAINED_OPERANDS), called, 0, "(float[2] x) => (y) { y = Sum(x`, x`) }", "x0 + x1 + *", "sum((*"},
};

static void assert_outcome(const Limit *limit, int size, const char *expected) {
    Arena arena = {0};
    Buffer model = {.arena = &arena};
    expand(&model, limit->model, size, 0);
    Checked checked;
    check_text(&checked, buffer_text(&model), (CheckOptions){0});
    assert_matches(limit->observe(&checked, limit->opset), expected);
    checked_free(&checked);
    arena_free(&arena);
}

static void test_limit(void **state) {
    const Limit *limit = *state;
    assert_outcome(limit, limit->within, limit->expected_within);
    assert_outcome(limit, limit->past, limit->expected_past);
}

// The text syntax has no sparse tensors, so this model is written as protobuf. Each field here is under 128 bytes.
static const char *field(Arena *arena, const char *tag, const char *contents) {
    return text(arena, "%s%c%s", tag, (int)strlen(contents), contents);
}

// A Constant of `size` bytes, of which one is stored.
static const char *sparse_constant(Arena *arena, int size) {
    Buffer dims = {.arena = arena};
    for (; size; size >>= 7)
        append(&dims, "%c", (size & 0x7F) | (size >> 7 ? 0x80 : 0));
    // Each has dims [1], a data type, and one element: the uint8 7, and the int64 1.
    const char *values = "\x08\x01\x10\x02\x2a\x01\x07", *indices = "\x08\x01\x10\x07\x3a\x01\x01";
    const char *sparse =
        text(arena, "%s%s\x18%s", field(arena, "\x0a", values), field(arena, "\x12", indices), buffer_text(&dims));
    const char *attribute =
        text(arena, "%s\xa0\x01\x0b%s", field(arena, "\x0a", "sparse_value"), field(arena, "\xb2\x01", sparse));
    const char *node = text(arena, "%s%s%s", field(arena, "\x12", "y"), field(arena, "\x22", "Constant"),
                            field(arena, "\x2a", attribute));
    const char *graph = text(arena, "%s%s%s", field(arena, "\x0a", node), field(arena, "\x12", "g"),
                             field(arena, "\x62", field(arena, "\x0a", "y")));
    // IR version 7, and opset 11.
    return text(arena, "\x08\x07\x42\x02\x10\x0b%s", field(arena, "\x3a", graph));
}

static void test_dense_bytes(void **state) {
    (void)state;
    Arena arena = {0};
    for (int excess = 0; excess <= 1; excess++) {
        Checked checked;
        check_bytes(&checked, "test.onnx", bytes_of(sparse_constant(&arena, MAX_DENSE_BYTES + excess)),
                    (CheckOptions){0});
        assert_matches(converted(&checked, 10), excess ? "*does not make a dense one*" : "converted: Constant<value=*");
        checked_free(&checked);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_dense_bytes)};
    return RUN_ROWS(limits, test_limit) | cmocka_run_group_tests(tests, NULL, NULL);
}
