// Which nodes change their type, which keep it and why. tests/reference/precision.py runs models for their numbers.
#include "onnx/config/builtin_targets.h"
#include "onnx/precision/summary.h"
#include "onnx/precision/types.h"
#include "onnx/proto/message.h"
#include "tests/unit/conversion.h"

typedef struct {
    const char *name, *model;
    // The nodes but constants, each with the bits of the float that it gives: "Cast16 MatMul16 Cast32 Less".
    // Subgraphs are in braces, and functions follow after semicolons.
    const char *expected;
    const char *kept; // "overflow: Exp Div, tiny-constant: Add". NULL for none.
    Element goal;     // Unknown for float16.
    bool converts_io;
    const char *spared, *target;
    int opset;
} Row;

#define W "float[2,2] w = {1, 2, 3, 4}"
// A product comes first, and gives h.
#define AFTER_PRODUCT(inputs, constants, nodes)                                                                        \
    "(float[n,2] x" inputs ") => (y) <" W constants "> { h = MatMul(x, w) " nodes " }"
#define PRODUCT_16 "Cast16 MatMul16 "
#define FUNCTION(signature, nodes)                                                                                     \
    " <domain: \"local\", opset_import: [\"\": 18, \"local\": 1]> " signature " { " nodes " }"
#define WITH_FUNCTIONS IMPORTS("\"\": 18, \"local\": 1")
#define HALF_W "float16[2,2] w = {15360, 16384, 16896, 17408}"

static const Row magnitudes[] = {
    {"a layer", AFTER_PRODUCT("", "", "y = Relu(h)"), PRODUCT_16 "Relu16 Cast32"},
    {"a mask of the lowest float",
     AFTER_PRODUCT(", bool[n,2] m", ", float low = {-3.4e38}, float zero = {0}",
                   "b = Where(m, zero, low) s = Add(h, b) p = Softmax(s) y = MatMul(p, w)"),
     PRODUCT_16 "Cast32 Where32 Add32 Softmax32 Cast16 MatMul16 Cast32", "huge-constant: Where Add Softmax"},
    {"an infinite mask fits", AFTER_PRODUCT(", bool[n,2] m", ", float low = {-inf}", "y = Where(m, h, low)"),
     PRODUCT_16 "Where16 Cast32"},
    {"a mask of -10000", AFTER_PRODUCT("", ", float low = {-10000}", "y = Add(h, low)"), PRODUCT_16 "Cast32 Add32",
     "large-constant: Add"},
    {"a constant just below 2048", AFTER_PRODUCT("", ", float c = {2047}", "y = Add(h, c)"), PRODUCT_16 "Add16 Cast32"},
    {"a fused attention gets a raised mask",
     "(float[1,1,2,2] q, bool[2,2] m) => (y) <float low = {-3.4e38}, float zero = {0}> { b = Where(m, zero, low) y = "
     "Attention(q, q, q, b) }",
     "Cast16 Where32 Max32 Cast16 Attention16 Cast32", "huge-constant: Where"},
    {"an epsilon",
     AFTER_PRODUCT("", ", float eps = {1e-12}", "a = Abs(h) d = Add(a, eps) q = Div(h, d) y = MatMul(q, w)"),
     PRODUCT_16 "Cast32 Abs32 Add32 Div32 Cast16 MatMul16 Cast32", "tiny-constant: Abs Add Div"},
    {"an epsilon as an attribute", OPSET(9) AFTER_PRODUCT("", "", "d = Clip<min = 1e-12>(h) y = Div(h, d)"),
     PRODUCT_16 "Cast32 Clip32 Div32", "tiny-constant: Clip Div"},
    {"a huge bound does not make the result huge",
     AFTER_PRODUCT("", ", float low = {0}, float high = {3e38}", "c = Clip(h, low, high) r = Relu(c) y = MatMul(r, w)"),
     PRODUCT_16 "Cast32 Clip32 Cast16 Relu16 MatMul16 Cast32", "huge-constant: Clip"},
    {"a huge filling", OPSET(9) AFTER_PRODUCT("", "", "y = Pad<pads = [0, 1, 0, 1], value = -1e30>(h)"),
     PRODUCT_16 "Cast32 Pad32", "huge-constant: Pad"},
    {"a huge constant of a shape",
     AFTER_PRODUCT("", "", "s = Shape(h) c = ConstantOfShape<value = float[1] {1e9}>(s) y = Min(h, c)"),
     PRODUCT_16 "Cast32 Shape ConstantOfShape32 Min32", "huge-constant: ConstantOfShape Min"},
    {"constants whose product is huge",
     AFTER_PRODUCT("", ", float a = {300}, float b = {400}", "c = Mul(a, b) y = Min(h, c)"),
     PRODUCT_16 "Cast32 Mul32 Min32", "huge-constant: Mul Min"},
    {"a faint bias", AFTER_PRODUCT("", ", float[2] b = {1e-7, -1e-8}", "y = Add(h, b)"), PRODUCT_16 "Add16 Cast32"},
    {"a divisor with one tiny element", AFTER_PRODUCT("", ", float[2] d = {1, 1e-9}", "y = Div(h, d)"),
     PRODUCT_16 "Cast32 Div32", "tiny-constant: Div"},
    {"a weight with one huge element", "(float[n,2] x) => (y) <float[2,2] w = {1, 2, 3, 65505}> { y = MatMul(x, w) }",
     "MatMul32", "huge-constant: MatMul"},
    {"a layer after a huge factor", AFTER_PRODUCT("", ", float c = {1e6}", "s = Mul(h, c) y = MatMul(s, w)"),
     PRODUCT_16 "Cast32 Mul32 MatMul32", "huge-constant: Mul MatMul"},
    {"a layer after a huge stand-in",
     "(float[n,2] x) => (y) <" W ", float c = {3e38}> { i = IsInf(x) s = Where(i, c, x) y = MatMul(s, w) }",
     "IsInf Where32 " PRODUCT_16 "Cast32", "huge-constant: Where, exact: IsInf"},
    {"a comparison of floats", "(float[2] a, float[2] b) => (y) { y = Less(a, b) }", "Less", "between: Less"},
    {"a weight with the largest float16",
     "(float[n,2] x) => (y) <float[2,2] w = {1, 2, 1e-9, 65504}> { y = MatMul(x, w) }", PRODUCT_16 "Cast32"},
    {"a weight that is all tiny", "(float[n,2] x) => (y) <float[2,2] w = {1e-6, 0, 0, 1e-7}> { y = MatMul(x, w) }",
     "MatMul32", "tiny-constant: MatMul"},
    {"a spelled RMS norm",
     AFTER_PRODUCT(
         "", "",
         "q = Mul(h, h) v = ReduceMean(q) s = Sqrt(v) r = Reciprocal(s) o = Mul(h, r) t = Relu(o) y = MatMul(t, w)"),
     PRODUCT_16 "Cast32 Mul32 ReduceMean32 Sqrt32 Reciprocal32 Mul32 Cast16 Relu16 MatMul16 Cast32",
     "overflow: Mul ReduceMean Sqrt Reciprocal Mul"},
    {"a root as a power", AFTER_PRODUCT("", ", float half = {0.5}", "y = Pow(h, half)"), PRODUCT_16 "Pow16 Cast32"},
    {"a sum of few terms", AFTER_PRODUCT("", ", int64[1] last = {1}", "y = ReduceSum(h, last)"),
     PRODUCT_16 "ReduceSum16 Cast32"},
    {"a sum of many terms", AFTER_PRODUCT("", "", "y = ReduceSum(h)"), PRODUCT_16 "Cast32 ReduceSum32",
     "overflow: ReduceSum"},
    {"a layer takes squares", "(float[n,2] x) => (y) <" W "> { q = Mul(x, x) y = MatMul(q, w) }",
     "Mul32 " PRODUCT_16 "Cast32", "overflow: Mul"},
    {"but not under a logarithm", "(float[n,2] x) => (y) <" W "> { q = Mul(x, x) p = MatMul(q, w) y = Log(p) }",
     "Mul32 MatMul32 Log32", "overflow: Mul MatMul, exact: Log"},
    {"nor does a product without a weight", "(float[2,2] x) => (y) { e = Exp(x) y = MatMul(e, x) }", "Exp32 MatMul32",
     "overflow: Exp MatMul"},
    {"a Gram matrix over its size",
     "(float[2,n] x) => (y) { t = Transpose(x) g = MatMul(x, t) s = Size(x) f = Cast<to = 1>(s) y = Div(g, f) }",
     "Transpose32 MatMul32 Size Cast32 Div32", "sizes: Div, overflow: MatMul, between: Transpose"},
    {"a known size", "(float[8,2] x) => (y) <" W "> { h = MatMul(x, w) s = Size(x) f = Cast<to = 1>(s) y = Div(h, f) }",
     PRODUCT_16 "Size Cast16 Div16 Cast32"},
    {"positions times frequencies",
     AFTER_PRODUCT(", int64[n,1] at", ", float[1,2] rates = {1, 0.01}",
                   "f = Cast<to = 1>(at) a = MatMul(f, rates) c = Cos(a) y = Mul(h, c)"),
     PRODUCT_16 "Cast32 Mul32 Cos32 Cast16 Mul16 Cast32", "sizes: MatMul, exact: Cos"},
    {"positions times a matrix of frequencies",
     "(int64[n,2] at) => (y) <" W "> { f = Cast<to = 1>(at) a = MatMul(f, w) y = Cos(a) }", "Cast32 MatMul32 Cos32",
     "sizes: MatMul, exact: Cos"},
    {"coordinates times frequencies", AFTER_PRODUCT("", "", "y = Sin(h)"), "MatMul32 Sin32", "exact: MatMul Sin"},
    {"a mask as an addend",
     "(float[2,2] x, bool[2,2] m) => (y) <" W
     ", float low = {-3.4e38}, float zero = {0}> { b = Where(m, zero, low) y = Gemm(x, w, b) }",
     "Where32 Gemm32", "huge-constant: Where Gemm"},
    {"a huge alpha", "(float[2,2] x) => (y) <" W "> { y = Gemm<alpha = 1e6>(x, w) }", "Gemm32", "huge-constant: Gemm"},
    {"a layer after a huge bias", AFTER_PRODUCT("", ", float[2] b = {1, 1e6}", "s = Add(h, b) y = MatMul(s, w)"),
     PRODUCT_16 "Cast32 Add32 MatMul32", "huge-constant: Add MatMul"},
    {"a layer after a norm with a huge scale",
     AFTER_PRODUCT("", ", float[2] g = {1, 1e6}", "s = LayerNormalization(h, g) y = MatMul(s, w)"),
     PRODUCT_16 "Cast32 LayerNormalization32 MatMul32", "huge-constant: LayerNormalization MatMul"},
    {"a dot product", AFTER_PRODUCT("", "", "p = Mul(h, x) y = ReduceSum(p)"), PRODUCT_16 "Cast32 Mul32 ReduceSum32",
     "overflow: Mul ReduceSum"},
    {"a tiny variance and a tinier epsilon",
     AFTER_PRODUCT("", ", float[2] g = {1, 1}, float[2] v = {1e-8, 1}",
                   "y = BatchNormalization<epsilon = 1e-12>(h, g, g, g, v)"),
     PRODUCT_16 "Cast32 BatchNormalization32", "tiny-constant: BatchNormalization"},
    {"indices in floats",
     "(float[n] x) => (y) <" W ", float one = {1}> { a = Add(x, one) i = Cast<to = 7>(a) y = Gather(w, i) }",
     "Add32 Cast Gather16 Cast32", "exact: Add"},
    {"pixels are cast at once", "(uint8[n,2] x) => (y) <" W "> { f = Cast<to = 1>(x) y = MatMul(f, w) }",
     PRODUCT_16 "Cast32"},
    {"the scales of a Resize",
     AFTER_PRODUCT("", ", float[2] scales = {1, 1.7}, float[0] roi = {}", "y = Resize(h, roi, scales)"),
     PRODUCT_16 "Resize16 Cast32"},
    {"a dequantized weight",
     "(float[n,2] x) => (y) <int8[2,2] q = {1, 2, 3, 4}, float step = {0.5}> { w = DequantizeLinear(q, step) t = "
     "Transpose(w) y = MatMul(x, t) }",
     "DequantizeLinear32 Transpose32 MatMul32", "quantized: DequantizeLinear Transpose MatMul"},
    {"random numbers", AFTER_PRODUCT("", "", "r = RandomNormal<shape = [2]>() y = Add(h, r)"),
     PRODUCT_16 "RandomNormal32 Cast16 Add16 Cast32", "random: RandomNormal"},
};

static const Row structures[] = {
    {"constants of every form",
     AFTER_PRODUCT("", "",
                   "s = Shape(h) z = ConstantOfShape(s) a = Constant<value_float = 0.5>() b = Constant<value_floats = "
                   "[2.0]>() y = Sum(h, z, a, b)"),
     PRODUCT_16 "Shape ConstantOfShape16 Sum16 Cast32"},
    {"a constant for both types needs no Cast",
     AFTER_PRODUCT("", ", float c = {0.1}", "a = Add(h, c) e = Exp(a) y = Mul(e, c)"),
     PRODUCT_16 "Add16 Cast32 Exp32 Mul32", "overflow: Exp Mul"},
    {"a CastLike",
     AFTER_PRODUCT(", bool[n,2] m", ", float c = {2}", "a = CastLike(c, h) b = CastLike(m, h) y = Sum(h, a, b)"),
     PRODUCT_16 "Cast16 Sum16 Cast32"},
    {"bits", AFTER_PRODUCT("", "", "y = BitCast<to = 6>(h)"), PRODUCT_16 "Cast32 BitCast", "bits: BitCast"},
    {"an empty weight", "(float[n,0] x) => (y) <float[0,2] w = {}> { y = MatMul(x, w) }", PRODUCT_16 "Cast32"},
    {"an output that is read, and listed twice", "(float[n,2] x) => (h, y, h) <" W "> { h = MatMul(x, w) y = Relu(h) }",
     PRODUCT_16 "Cast32 Relu16 Cast32"},
    {"an operator of floats alone",
     ML_OPSET(3) "(float[n,4] x) => (y) <float[4,2] w = {1,2,3,4,5,6,7,8}> { h = MatMul(x, w) y = "
                 "ai.onnx.ml.Normalizer(h) }",
     PRODUCT_16 "Cast32 Normalizer32", "signature: Normalizer"},
    {"an unknown operator",
     IMPORTS("\"\": 18, \"custom\": 1") AFTER_PRODUCT("", "", "u = custom.Op(h) y = MatMul(u, w)"),
     PRODUCT_16 "Cast32 Op MatMul32", "unknown: Op MatMul"},
    {"a sequence",
     AFTER_PRODUCT("", "", "e = SequenceEmpty() s = SequenceInsert(e, h) y = ConcatFromSequence<axis = 0>(s)"),
     PRODUCT_16 "SequenceEmpty16 SequenceInsert16 ConcatFromSequence16 Cast32"},
    {"a sequence that is an output", AFTER_PRODUCT("", "", "y = SequenceConstruct(h)"),
     PRODUCT_16 "Cast32 SequenceConstruct32", "tied: SequenceConstruct"},
    {"and with --convert-io", AFTER_PRODUCT("", "", "y = SequenceConstruct(h)"), "MatMul16 SequenceConstruct16",
     .converts_io = true},
    {"branches",
     AFTER_PRODUCT(", bool c", "",
                   "y = If(c) <then_branch = t () => (float[n,2] a) { a = MatMul(h, w) }, else_branch = e () => "
                   "(float[n,2] b) { b = Neg(x) }>"),
     PRODUCT_16 "If16{MatMul16}{Neg16} Cast32"},
    {"a branch that may overflow",
     AFTER_PRODUCT(", bool c", "",
                   "y = If(c) <then_branch = t () => (float[n,2] a) { a = MatMul(h, w) }, else_branch = e () => "
                   "(float[n,2] b) { b = Exp(x) }>"),
     PRODUCT_16 "If32{MatMul16 Cast32}{Exp32}", "overflow: Exp If"},
    {"a loop's sum, and a weight that it hands on",
     "(float[n,2] x, int64 m) => (y) <" W "> { y, same = Loop(m, \"\", x, w) <body = b (int64 i, bool c, float[n,2] "
     "sum, float[2,2] v) => (bool go, float[n,2] next, float[2,2] u) {"
     " go = Identity(c) p = MatMul(sum, v) next = Add(sum, p) u = Identity(v) }> }",
     "Loop32{Cast16 Identity MatMul16 Cast32 Add32 Identity16}", "carried: Loop Add"},
    {"a function keeps one body",
     WITH_FUNCTIONS "(float[n,2] x) => (y) <" W "> { h = local.F(x, w) y = local.F(h, w) }" FUNCTION(
         "F (a, b) => (r)", "k = Constant<value_float = 2.0>() p = MatMul(a, b) r = Mul(p, k)"),
     "Cast16 F16 F16 Cast32; MatMul16 Mul16"},
    {"unless its calls differ",
     WITH_FUNCTIONS AFTER_PRODUCT("", "", "a = local.F<k = 2.0>(h) y = local.F<k = 1e9>(a)")
         FUNCTION("F <k> (a) => (r)", "c = Constant<value_float: float = @k>() r = Mul(a, c)"),
     PRODUCT_16 "F16 F__*32; Mul16; Cast32 Mul32", "huge-constant: Mul"},
    {"a default that is a setting",
     "(float[n,2] x, float gain = {2}) => (y) <" W "> { h = MatMul(x, w) y = Mul(h, gain) }",
     "Cast16 " PRODUCT_16 "Mul16 Cast32"},
    {"defaults that are weights", "(float[n,2] x, " W ", float[2] b = {1, 2}) => (y) { y = Gemm(x, w, b) }",
     "Cast16 Gemm16 Cast32"},
    {"IR version 3",
     "<ir_version: 3, opset_import: [\"\": 8]> g (float[n,2] x, " W
     ", float c = {3}) => (y) { h = MatMul(x, w) a = Add(h, c) y = Pow(a, c) }",
     PRODUCT_16 "Add16 Cast32 Pow32", "overflow: Pow"},
    {"a Cast that names its type, on the way to a newer opset", OPSET(5) AFTER_PRODUCT("", "", "y = Relu(h)"),
     PRODUCT_16 "Relu16 Cast32", .opset = 13},
    {"a spared operator", AFTER_PRODUCT("", "", "r = Relu(h) y = MatMul(r, w)"),
     PRODUCT_16 "Cast32 Relu32 Cast16 MatMul16 Cast32", "requested: Relu", .spared = "Relu"},
    {"a spared node", AFTER_PRODUCT("", "", "[head] y = MatMul(h, w)"), PRODUCT_16 "Cast32 MatMul32",
     "requested: MatMul", .spared = "head"},
    {"a spared function",
     WITH_FUNCTIONS AFTER_PRODUCT("", "", "a = local.F(h) y = local.F(a)") FUNCTION("F (a) => (r)", "r = Relu(a)"),
     PRODUCT_16 "Cast32 F32 F32; Relu32", "requested: Relu Relu", .spared = "local.F"},
    {"a spared input", "(float[n,2] x) => (y) <" W "> { y = MatMul(x, w) }", "Cast16 MatMul16", .converts_io = true,
     .spared = "x"},
    {"a target's kernels",
     OPSET(17) "(int64[n] i) => (y) <" W ", float[2,2] v = {1, 2, 3, 4}> { h = Gather(w, i) y = MatMul(h, v) }",
     "Gather16 Cast32 MatMul32", "target: MatMul", .target = "onnxruntime-1.15"},
    {"to float", "(float16[n,2] x) => (y) <" HALF_W "> { h = MatMul(x, w) y = Exp(h) }", "Cast32 MatMul32 Exp32 Cast16",
     .goal = ELEMENT_FLOAT},
    {"to float, from bfloat16",
     "(bfloat16[n,2] x) => (y) <bfloat16[2,2] w = {16256, 0, 0, 16256}> { y = MatMul(x, w) }", "MatMul32",
     .goal = ELEMENT_FLOAT, .converts_io = true},
    {"to float, past an output's Cast", "(float[2] x) => (y) { h = Cast<to = 10>(x) y = Cast<to = 1>(h) }",
     "Identity32", .goal = ELEMENT_FLOAT},
};

static void append_graph(Buffer *out, const Analysis *analysis, const Graph *graph) {
    size_t start = out->length;
    EACH (node, graph->nodes) {
        if (same_text((*node)->op_type, "Constant"))
            continue;
        Element element = element_of(analysis, (*node)->outputs.items[0]);
        append(out, "%s%s%s", out->length > start ? " " : "", (*node)->op_type,
               element == ELEMENT_FLOAT     ? "32"
               : element == ELEMENT_FLOAT16 ? "16"
                                            : "");
        if ((*node)->regions)
            EACH (region, (*node)->regions->graphs) {
                append_string(out, "{");
                append_graph(out, analysis, *region);
                append_string(out, "}");
            }
    }
}

static const char *model_text(Arena *arena, const Checked *checked) {
    Buffer out = {.arena = arena};
    append_graph(&out, checked->analysis, checked->model->graph);
    EACH (function, checked->model->functions) {
        append_string(&out, "; ");
        append_graph(&out, checked->analysis, (*function)->body);
    }
    return buffer_text(&out);
}

static const char *kept_text(Arena *arena, const PrecisionSummary *summary) {
    Buffer out = {.arena = arena};
    for (Reason reason = NO_REASON; reason < REASON_COUNT; reason++) {
        if (summary->kept[reason].count)
            append(&out, "%s%s:", out.length ? ", " : "", reason_name(reason));
        EACH (location, summary->kept[reason].locations)
            append(&out, " %s", location->op_type);
    }
    return buffer_text(&out);
}

static const char *interface_text(Arena *arena, const Checked *checked) {
    Buffer out = {.arena = arena};
    const Graph *graph = checked->model->graph;
    EACH (input, graph->inputs)
        append(&out, "%s %s, ", (*input)->name,
               (*input)->tensor ? "" : element_name(element_of(checked->analysis, *input)));
    EACH (output, graph->outputs)
        append(&out, "%s %s, ", (*output)->name, element_name(element_of(checked->analysis, *output)));
    return buffer_text(&out);
}

static const PrecisionSummary *convert_soundly(Checked *checked, Goal goal) {
    const Conversion *conversion = convert_checked(checked, goal);
    if (has_errors(&checked->findings))
        fail_msg("%s", findings_text(&checked->arena, &checked->findings));
    return conversion->precision;
}

static void test_row(void **state) {
    const Row *row = *state;
    Arena arena = {0};
    Checked checked;
    check_text(&checked, row->model, (CheckOptions){0});
    const char *interface = interface_text(&arena, &checked), *spared = row->spared;
    Target *target = row->target ? builtin_target(&arena, row->target) : NULL;
    Opset opset = {ONNX_DOMAIN, row->opset};
    Goal goal = {.opsets = {&opset, row->opset > 0},
                 .targets = {&target, target != NULL},
                 .precision = row->goal ? row->goal : ELEMENT_FLOAT16,
                 .converts_io = row->converts_io,
                 .kept_precision = {&spared, spared != NULL}};
    const PrecisionSummary *summary = convert_soundly(&checked, goal);
    assert_matches(model_text(&arena, &checked), row->expected);
    assert_string_equal(kept_text(&arena, summary), row->kept ? row->kept : "");
    if (!row->converts_io)
        assert_string_equal(interface_text(&arena, &checked), interface);
    checked_free(&checked);
    arena_free(&arena);
}

// A second run changes nothing, and the way back leaves the nodes that there were.
static void test_there_and_back(void **state) {
    (void)state;
    Arena arena = {0};
    Checked checked;
    check_text(&checked, AFTER_PRODUCT("", "", "e = Exp(h) s = ReduceSum(e) p = Div(e, s) y = MatMul(p, w)"),
               (CheckOptions){0});
    const char *before = model_text(&arena, &checked);
    const PrecisionSummary *first = convert_soundly(&checked, (Goal){.precision = ELEMENT_FLOAT16});
    assert_int_equal(first->casts_after, 4);
    assert_int_equal(first->bytes_after, 8);
    const char *halved = model_text(&arena, &checked);
    assert_int_equal(convert_soundly(&checked, (Goal){.precision = ELEMENT_FLOAT16})->converted, 0);
    assert_string_equal(model_text(&arena, &checked), halved);
    convert_soundly(&checked, (Goal){.precision = ELEMENT_FLOAT});
    assert_string_equal(model_text(&arena, &checked), before);
    assert_contains(nodes_text(&checked, checked.model->graph), "MatMul(x, [1,2,3,4])");
    checked_free(&checked);
    arena_free(&arena);
}

// Our own check ignores such a declaration, but ONNX Runtime does not.
static void test_outer_declaration(void **state) {
    (void)state;
    Checked checked;
    check_text(&checked,
               "(float[n,2] x, bool c) => (y) <" W "> { y = If(c) <then_branch = t () => (a) <float[2,2] w> { a = "
               "MatMul(x, w) }, else_branch = e () => (b) { b = Neg(x) }> }",
               (CheckOptions){0});
    convert_soundly(&checked, (Goal){.precision = ELEMENT_FLOAT16});
    Declarations declared = checked.model->graphs.items[1]->declared_values;
    assert_int_equal(declared.count, 1);
    assert_int_equal(declared.items[0]->message->type->tensor_type->elem_type, ELEMENT_FLOAT16);
    assert_int_equal(declared.items[0]->message->type->tensor_type->shape->n_dim, 2);
    checked_free(&checked);
}

static void test_listing_limit(void **state) {
    (void)state;
    for (size_t count = MAX_LISTED_NODES; count <= MAX_LISTED_NODES + 1; count++) {
        Arena arena = {0};
        Buffer model = {.arena = &arena};
        append(&model, "(float[2] v0) => (v%zu) {", count);
        for (size_t i = 0; i < count; i++)
            append(&model, " v%zu = Exp(v%zu)", i + 1, i);
        append_string(&model, " }");
        Checked checked;
        check_text(&checked, buffer_text(&model), (CheckOptions){0});
        const KeptNodes *kept = &convert_soundly(&checked, (Goal){.precision = ELEMENT_FLOAT16})->kept[FOR_GROWTH];
        assert_int_equal(kept->count, count);
        assert_int_equal(kept->locations.count, MAX_LISTED_NODES);
        checked_free(&checked);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_there_and_back), cmocka_unit_test(test_outer_declaration),
                                       cmocka_unit_test(test_listing_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL) | RUN_ROWS(magnitudes, test_row) | RUN_ROWS(structures, test_row);
}
