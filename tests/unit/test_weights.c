// What check --weights finds, and what it leaves alone.
#include "onnx/weights/check.h"
#include "onnx/weights/roles.h"
#include "tests/unit/support.h"

#define GRAPH(weights, nodes) "(float[2] x) => (y) <" weights "> { " nodes " }"
#define BARE(nodes) "(float[2] x) => (y) { " nodes " }"
#define CHOICE(weights, nodes) "(float[2] x, bool[2] c) => (y) <" weights "> { " nodes " }"
#define HALF(weights, nodes) "(float16[2] x, bool[2] c) => (y) <" weights "> { h = Cast<to = 10>(w) " nodes " }"
#define INTS(weights, nodes) "(int64[2] x) => (y) <" weights "> { " nodes " }"
#define MANY_INTS(weights, nodes) "(int64[n] x) => (y) <" weights "> { s = Shape(x) e = Expand(w, s) " nodes " }"
#define HAS_NAN "float[2] w = {1, nan}"
#define HAS_ZERO "float[2] w = {1, 0}"
#define MASK_W "float[2] w = {0, -inf}"
#define MINUS "float w = {-inf}"
#define PLUS "float w = {inf}"
#define LOWEST "float w = {-3.4028235e38}"
#define MICROSOFT IMPORTS("\"\": 21, \"com.microsoft\": 1")
#define LOCAL IMPORTS("\"\": 21, \"local\": 1")
#define FUNCTION " <domain: \"local\", opset_import: [\"\": 21, \"local\": 1]> "
#define BRANCHES(then) "y = If(c) <then_branch = a () => (t) " then ", else_branch = b () => (e) { e = Neg(x) }>"
#define LOOP(start, step)                                                                                              \
    "(float[2] x, int64 n) => (y) <float[2] w = " start "> { y = Loop(n, , w) <body = b (int64 i, bool go, float[2] "  \
    "s) => (on, t) { on = Identity(go) t = " step " }> }"
#define NORMALIZED(variance, attributes)                                                                               \
    "(float[1,2] x) => (y) <float[2] w = {1, 1}, float[2] v = " variance "> { y = BatchNormalization" attributes       \
    "(x, w, w, w, v) }"
#define DEQUANTIZED(weights, node) "() => (y) <" weights "> { y = DequantizeLinear" node " }"
#define BLOCKS(second, scales)                                                                                         \
    MICROSOFT "(float[1,16] x) => (y) <uint8[2,1,8] b = {1, 2, 3, 4, 5, 6, 7, 8, " second                              \
              ", 136, 136, 136, 136, 136, 136, 136}, float[2] s = " scales                                             \
              "> { y = com.microsoft.MatMulNBits<K = 16, N = 2, bits = 4, block_size = 16>(x, b, s) }"

// `expected` has the rules of the findings, without "weight/". A warning's ends in "?".
static const Case cases[] = {
    {"sound weights", GRAPH("float[2] w = {0, 3e38}", "y = Mul(x, w)"), ""},
    {"a NaN", GRAPH(HAS_NAN, "y = Mul(x, w)"), "nan",
     "Mul reads 'w' (float[2]), which has 1 element that is NaN, at [1]"},
    {"the count and the first index", GRAPH("float[2,3] w = {1, 2, 3, 4, nan, nan}", "y = MatMul(x, w)"), "nan",
     "holds 2 NaNs, the first at [1,1]; that spoils the output 'y'"},
    {"two readers, one finding", GRAPH(HAS_NAN, "a = Mul(x, w) y = Add(a, w)"), "nan"},
    {"both infinities, one finding", GRAPH("float[2] w = {inf, -inf}", "y = Mul(x, w)"), "infinity", "2 infinities"},
    {"the reader that minds", GRAPH(HAS_NAN, "a = IsNaN(w) b = Sub(x, w) y = Where(a, b, b)"), "nan?", "Sub reads"},
    {"an unread weight", GRAPH(HAS_NAN, "y = Relu(x)"), ""},
    {"a dead node", GRAPH(HAS_NAN, "a = MatMul(x, w) y = Relu(x)"), ""},
    {"only the shape", GRAPH(HAS_NAN, "a = Mul(x, w) y = Shape(a)"), ""},
    {"only the type", GRAPH(HAS_NAN, "y = CastLike(x, w)"), ""},
    {"no elements", GRAPH("int64[1] n = {0}", "z = ConstantOfShape(n) y = Reciprocal(z)"), ""},
    {"a weight as an output", "() => (w) <" HAS_NAN "> { }", "nan?", "the model returns 'w'"},
    {"a row of a table", "(int64[3] i) => (y) <" HAS_NAN "> { y = Gather(w, i) }", "nan"},
    {"a class from NaN", GRAPH("float[2,2] w = {1, 2, 3, nan}", "a = MatMul(x, w) y = ArgMax(a)"), "nan"},
    {"an unknown operator", IMPORTS("\"\": 21, \"own\": 1") GRAPH(HAS_NAN, "y = own.F(x, w)"), "nan?"},
    {"a mask for an unknown operator", IMPORTS("\"\": 21, \"own\": 1") GRAPH(MASK_W, "y = own.F(x, w)"), ""},
    {"beside another fault", GRAPH(HAS_NAN ", float[3] b = {1, 2, 3}", "a = Mul(x, w) y = Add(a, b)"), "nan"},
    {"a damaged payload", GRAPH("float[2] w = {nan}", "y = Mul(x, w)"), ""},
    {"a malformed reader", GRAPH(HAS_NAN, "y = Mul(w)"), "nan?"},

    {"a Constant's tensor", BARE("w = Constant<value = float[2] {nan, 1}>() y = Mul(x, w)"), "nan"},
    {"a Constant's float", BARE("w = Constant<value_float = 0.0>() y = Div(x, w)"), "zero-divisor"},
    {"a Constant's integers", BARE("w = Constant<value_ints = [1, 0]>() f = CastLike(w, x) y = Div(x, f)"),
     "zero-divisor", "at [1]"},
    {"a filling", BARE("s = Shape(x) w = ConstantOfShape<value = float[1] {nan}>(s) y = Add(x, w)"), "nan"},
    {"the default filling", BARE("s = Shape(x) w = ConstantOfShape(s) y = Div(x, w)"), "zero-divisor"},
    {"a complex weight", "() => (y) <complex64[2] w = {1, 2, 3, nan}> { y = Identity(w) }", "nan", "at [1]"},
    {"an operator's own weights",
     ML_OPSET(3) "(float[1,2] x) => (y) { y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, nan]>(x) }", "nan",
     "its attribute 'coefficients'"},

    {"a mask before Softmax", GRAPH(MASK_W, "a = Add(x, w) y = Softmax(a)"), ""},
    {"a mask with a bias", GRAPH("float[2] w = {0.5, -inf}", "a = Add(x, w) y = Softmax(a)"), ""},
    {"a mask that is subtracted", GRAPH("float[2] w = {0, inf}", "a = Sub(x, w) y = Softmax(a)"), ""},
    {"a mask of the wrong sign", GRAPH(MASK_W, "a = Sub(x, w) y = Softmax(a)"), "infinity"},
    {"a mask that is multiplied", GRAPH(MINUS, "m = Mul(x, w) a = Add(x, m) y = Softmax(a)"), "infinity"},
    {"masked scores that are scaled",
     CHOICE(MINUS ", float t = {8}", "a = Where(c, x, w) b = Div(a, t) y = Softmax(b)"), ""},
    {"a temperature", "(float[2] x, float t) => (y) <" MASK_W "> { a = Add(x, w) b = Div(a, t) y = Softmax(b) }", ""},
    {"masked scores as an output", CHOICE(MINUS, "y = Where(c, x, w)"), ""},
    {"a mask added to an output", GRAPH(MASK_W, "y = Add(x, w)"), ""},
    {"a stray minus infinity", GRAPH("float[2] w = {0.5, -inf}", "y = Add(x, w)"), "infinity?", "may spoil"},
    {"a stray infinity", GRAPH("float[2] w = {0.5, inf}", "y = Add(x, w)"), "infinity"},
    {"a stray infinity that saturates", GRAPH("float[2] w = {0.5, inf}", "a = Add(x, w) y = Tanh(a)"), "infinity?"},
    {"masked scores in a product", CHOICE(MINUS, "a = Where(c, x, w) y = MatMul(a, x)"), "infinity?"},
    {"a triangle",
     GRAPH("int64[2] s = {2, 2}", "w = ConstantOfShape<value = float[1] {-inf}>(s) m = Trilu(w) "
                                  "a = Add(x, m) b = LogSoftmax(a) y = Exp(b)"),
     ""},
    {"Attention's mask", "(float[1,1,2,2] x) => (y) <float[2,2] w = {0, -inf, 0, 0}> { y = Attention(x, x, x, w) }",
     ""},
    {"bounds of Clip", GRAPH(MINUS ", float v = {inf}", "y = Clip(x, w, v)"), ""},
    {"a bound on the wrong side", GRAPH(PLUS, "y = Clip(x, w)"), "infinity"},
    {"bounds of Min and Max", GRAPH(MINUS ", float v = {inf}", "a = Max(x, w) y = Min(v, a)"), ""},
    {"padding for MaxPool",
     "(float[1,1,4] x) => (y) <" MINUS ", int64[6] p = {0, 0, 1, 0, 0, 1}> "
     "{ a = Pad(x, p, w) y = MaxPool<kernel_shape = [2]>(a) }",
     ""},
    {"padding for AveragePool",
     "(float[1,1,4] x) => (y) <" MINUS ", int64[6] p = {0, 0, 1, 0, 0, 1}> "
     "{ a = Pad(x, p, w) y = AveragePool<kernel_shape = [2]>(a) }",
     "infinity?"},
    {"comparisons", GRAPH(PLUS ", float n = {nan}", "a = Less(x, w) b = Equal(x, n) y = Or(a, b)"), ""},
    {"a stray infinity that always wins", GRAPH("float[2] w = {0.5, inf}", "a = Add(x, w) y = ArgMax(a)"), "infinity?"},
    {"a mask before ArgMax", GRAPH(MASK_W, "a = Add(x, w) y = ArgMax(a)"), ""},
    {"a NaN in one of several results", GRAPH(HAS_NAN, "a = Mul(x, w) p, q = Split<num_outputs = 2>(a) y = Add(p, q)"),
     "nan"},
    {"a NaN that is selected", CHOICE("float w = {nan}", "y = Where(c, w, x)"), ""},
    {"a NaN that may be selected", CHOICE(HAS_NAN, "y = Where(c, w, x)"), "nan?"},
    {"a NaN that is replaced", GRAPH(HAS_NAN, "c = IsNaN(w) y = Where(c, x, w)"), ""},
    {"missing values that are scaled", CHOICE("float w = {nan}", "a = Where(c, w, x) b = Mul(a, x) y = Sin(b)"), ""},
    {"missing values that are replaced",
     CHOICE("float w = {nan}", "a = Where(c, w, x) n = IsNaN(a) b = Where(n, x, a) y = MatMul(b, x)"), ""},
    {"missing values for a tree's test", CHOICE("float w = {nan}", "a = Where(c, w, x) y = Less(a, x)"), ""},
    {"a mask of NaN", CHOICE("float w = {nan}", "a = Where(c, x, w) y = Softmax(a)"), "nan?"},
    {"a triangle of a diverged weight", GRAPH("float[2,2] w = {nan, nan, nan, nan}", "t = Trilu(w) y = MatMul(x, t)"),
     "nan?"},
    {"a stray NaN among thresholds", GRAPH(HAS_NAN, "y = Greater(x, w)"), "nan?"},
    {"a mask that hides everything", GRAPH(MINUS, "a = Add(x, w) y = Softmax(a)"), "infinity?"},
    {"a mask with a bias that is scaled",
     GRAPH("float[2] w = {0.5, -inf}, float s = {0.125}", "m = Mul(w, s) a = Add(x, m) y = Softmax(a)"), ""},
    {"a mask with a bias before a softmax that is written out",
     GRAPH("float[2] w = {0.5, -inf}", "a = Add(x, w) e = Exp(a) s = ReduceSum(e) y = Div(e, s)"), ""},
    {"an infinite divisor", GRAPH("float[2] w = {1, inf}", "y = Div(x, w)"), "infinity?"},
    {"an infinite weight that is quantized",
     GRAPH("float[2] w = {1, inf}, float s = {1}", "q = QuantizeLinear(w, s) d = DequantizeLinear(q, s) y = Mul(x, d)"),
     "infinity?"},
    {"a gate that is shut", GRAPH("float[2] w = {1, -inf}", "g = Sigmoid(w) y = Mul(x, g)"), ""},
    {"a running maximum", LOOP("{-inf, -inf}", "Max(s, x)"), ""},
    {"a running product", LOOP("{1, inf}", "Mul(s, x)"), "infinity"},

    {"an overflow", HALF("float[2] w = {1, 65520}", "y = Mul(x, h)"), "overflow", "Cast makes float16 of 'w'"},
    {"the last number that fits", HALF("float[2] w = {-65519.99, 65519.99}", "y = Mul(x, h)"), ""},
    {"an overflow of a double", HALF("double[2] w = {1, -1e5}", "y = Mul(x, h)"), "overflow"},
    {"an overflow of an integer", HALF("int64[2] w = {-65520, -65519}", "y = Mul(x, h)"), "overflow", "1 element"},
    {"an overflow through views",
     "(float16[2] x) => (y) <float[2,1] w = {1, 1e5}> "
     "{ t = Transpose(w) i = Identity(t) h = CastLike(i, x) y = Add(x, h) }",
     "overflow", "CastLike makes"},
    {"a cast to bfloat16", GRAPH("float[2] w = {1, 1e5}", "y = Cast<to = 16>(w)"), ""},
    {"a clamp before the cast",
     GRAPH("float[2] w = {1, 1e5}, float l = {0}, float u = {6}", "a = Clip(w, l, u) y = Cast<to = 10>(a)"), ""},
    {"the lowest float in a mask", HALF(LOWEST, "y = Where(c, x, h)"), ""},
    {"the lowest float before Softmax", HALF("float[2] w = {0, -1e9}", "a = Add(x, h) y = Softmax(a)"), ""},
    {"the lowest float as a factor", HALF(LOWEST, "a = Mul(x, h) y = Softmax(a)"), "overflow"},
    {"a divisor that overflows", HALF("float w = {1e5}", "y = Div(x, h)"), "overflow?"},
    {"a whole bias that overflows", HALF("float[2] w = {1e5, 2e5}", "a = Add(x, h) y = Sigmoid(a)"), "overflow?"},
    {"a bound that overflows", HALF("float w = {1e5}", "y = Min(x, h)"), ""},
    {"an infinity is no overflow", HALF("float[2] w = {1, inf}", "y = Mul(x, h)"), "infinity"},

    {"a zero divisor", GRAPH(HAS_ZERO, "y = Div(x, w)"), "zero-divisor", "Div divides by 'w'"},
    {"a negative zero", GRAPH("float w = {-0.0}", "y = Div(x, w)"), "zero-divisor"},
    {"a zero dividend", GRAPH(HAS_ZERO, "y = Div(w, x)"), ""},
    {"a zero modulus", GRAPH(HAS_ZERO, "y = Mod<fmod = 1>(x, w)"), "zero-divisor"},
    {"a zero that the check itself tells", INTS("int64[2] w = {3, 0}", "y = Div(x, w)"), ""},
    {"a reciprocal", GRAPH(HAS_ZERO, "r = Reciprocal(w) y = Mul(x, r)"), "zero-divisor", "Reciprocal divides"},
    {"a reciprocal with a bound", GRAPH(HAS_ZERO, "r = Reciprocal(w) y = Min(x, r)"), ""},
    {"a zero through views and a cast",
     GRAPH("int32[2,1] w = {1, 0}", "t = Transpose(w) f = Cast<to = 1>(t) y = Div(x, f)"), "zero-divisor", "at [1,0]"},
    {"a divisor that underflows", HALF("float w = {1e-12}", "y = Div(x, h)"), "zero-divisor", "a cast makes 0"},
    {"a small divisor in float", GRAPH("float w = {1e-12}", "y = Div(x, w)"), ""},
    {"a divisor that is truncated", MANY_INTS("float w = {0.5}", "i = Cast<to = 7>(e) y = Div(x, i)"), "zero-divisor"},
    {"a zero with an epsilon", GRAPH(HAS_ZERO ", float e = {1e-5}", "a = Add(w, e) y = Div(x, a)"), ""},
    {"the root of a variance of 0", GRAPH(HAS_ZERO, "a = Abs(w) s = Sqrt(a) y = Div(x, s)"), "zero-divisor"},
    {"a root that a test masks",
     GRAPH(HAS_ZERO ", float z = {0}", "s = Sqrt(w) q = Div(x, s) c = Greater(w, z) y = Where(c, q, z)"), ""},
    {"a zero as an index", INTS("int64 i = {0}", "a = Gather(x, i) y = Div(x, a)"), ""},
    {"a zero that is not picked", GRAPH(HAS_ZERO ", int64 i = {0}", "a = Gather(w, i) y = Div(x, a)"), ""},
    {"a zero that is picked", GRAPH(HAS_ZERO ", int64 i = {1}", "a = Gather(w, i) y = Div(x, a)"), "zero-divisor"},
    {"a quotient masked by a test",
     GRAPH(HAS_ZERO ", float z = {0}", "q = Div(x, w) c = Equal(w, z) y = Where(c, z, q)"), ""},
    {"a quotient masked by a constant", GRAPH(HAS_ZERO ", bool[2] c = {1, 0}", "q = Div(x, w) y = Where(c, q, x)"), ""},
    {"a quotient masked wrongly", GRAPH(HAS_ZERO ", bool[2] c = {0, 1}", "q = Div(x, w) y = Where(c, q, x)"),
     "zero-divisor"},
    {"a quotient masked by data", CHOICE(HAS_ZERO, "q = Div(x, w) y = Where(c, q, x)"), "zero-divisor?"},
    {"a quotient of integers that is masked",
     MANY_INTS("int64 w = {0}", "q = Div(x, e) c = Equal(e, w) y = Where(c, x, q)"), "zero-divisor"},
    {"a placeholder", "(float[2] x, float w = {0}) => (y) { y = Div(x, w) }", "zero-divisor?"},

    {"a zero scale", GRAPH("float s = {0}", "y = QuantizeLinear(x, s)"), "zero-scale", "quantizes with the scale 's'"},
    {"one scale for both ways", GRAPH("float s = {0}", "q = QuantizeLinear(x, s) y = DequantizeLinear(q, s)"),
     "zero-scale"},
    {"a NaN scale", GRAPH("float s = {nan}", "y = QuantizeLinear(x, s)"), "nan"},
    {"a scale that erases all", DEQUANTIZED("int8[2] q = {1, 1}, float s = {0}", "(q, s)"), "zero-scale"},
    {"a scale of zeros", DEQUANTIZED("int32[2] q = {0, 0}, float s = {0}", "(q, s)"), ""},
    {"a pruned row", DEQUANTIZED("int8[2,2] q = {1, 2, 0, 0}, float[2] s = {1, 0}", "<axis = 0>(q, s)"), ""},
    {"a column that is not pruned", DEQUANTIZED("int8[2,2] q = {1, 2, 0, 0}, float[2] s = {1, 0}", "(q, s)"),
     "zero-scale?"},
    {"a column at its zero point",
     DEQUANTIZED("uint8[2,2] q = {1, 9, 2, 9}, float[2] s = {1, 0}, uint8[2] z = {0, 9}", "(q, s, z)"), ""},
    {"a column off its zero point",
     DEQUANTIZED("uint8[2,2] q = {1, 9, 2, 9}, float[2] s = {1, 0}, uint8[2] z = {0, 8}", "(q, s, z)"), "zero-scale?"},
    {"a pruned short block",
     DEQUANTIZED("int8[2,3] q = {1, 2, 0, 3, 4, 5}, float[2,2] s = {1, 0, 1, 1}", "<block_size = 2>(q, s)"), ""},
    {"a pruned block of rows",
     DEQUANTIZED("int8[3,2] q = {1, 0, 2, 0, 3, 4}, float[2,2] s = {1, 0, 1, 1}", "<axis = 0, block_size = 2>(q, s)"),
     ""},
    {"a block that is not pruned",
     DEQUANTIZED("int8[2,3] q = {1, 2, 0, 3, 4, 5}, float[2,2] s = {1, 1, 1, 0}", "<block_size = 2>(q, s)"),
     "zero-scale?"},
    {"a pruned row of floats",
     "() => (y) <float[2,2] w = {1, 2, 0, -0.0}, float[2] s = {1, 0}> "
     "{ q = QuantizeLinear<axis = 0>(w, s) y = DequantizeLinear<axis = 0>(q, s) }",
     ""},
    {"a pruned packed block", BLOCKS("136", "{1, 0}"), ""},
    {"a packed block that is not pruned", BLOCKS("137", "{1, 0}"), "zero-scale?"},
    {"a pruned block with padding",
     MICROSOFT
     "(float[1,4] x) => (y) <uint8[2,1,8] b = {1, 2, 0, 0, 0, 0, 0, 0, 136, 136, 0, 0, 0, 0, 0, 0}, "
     "float[2] s = {1, 0}> { y = com.microsoft.MatMulNBits<K = 4, N = 2, bits = 4, block_size = 16>(x, b, s) }",
     ""},
    {"negative scales", BLOCKS("137", "{-1, 1}"), ""},
    {"a result's scale",
     "(uint8[2,2] a) => (y) <float s = {1}, float t = {0}, uint8 z = {0}> "
     "{ y = QLinearMatMul(a, s, z, a, s, z, t, z) }",
     "zero-scale", "'t'"},
    {"a scale among many",
     MICROSOFT "(uint8[2] a) => (y) <float s = {1}, float t = {0}, uint8 z = {0}> "
               "{ y = com.microsoft.QLinearConcat<axis = 0>(s, z, a, s, z, a, t, z) }",
     "zero-scale", "'t'"},

    {"a negative variance", NORMALIZED("{-1e-9, -0.5}", ""), "negative-variance",
     "1 element that is a negative number, at [1]"},
    {"a variance that epsilon saves", NORMALIZED("{0, -1e-9}", ""), ""},
    {"no variance and no epsilon", NORMALIZED("{1, 0}", "<epsilon = 0.0>"), "zero-divisor"},

    {"a branch's own weight", "(float[2] x, bool c) => (y) { " BRANCHES("<" HAS_NAN "> { t = Mul(x, w) }") " }", "nan"},
    {"a branch that is never taken", GRAPH(HAS_NAN ", bool c = {0}", BRANCHES("{ t = Mul(x, w) }")), ""},
    {"a division that may not run", "(float[2] x, bool c) => (y) <" HAS_ZERO "> { " BRANCHES("{ t = Div(x, w) }") " }",
     "zero-divisor?"},
    {"a branch that gives NaN",
     "(float[2] x, bool c) => (y) { " BRANCHES("{ t = Constant<value = float[2] {nan, nan}>() }") " }", ""},
    {"a divisor in a function", LOCAL GRAPH(HAS_ZERO, "y = local.F(x, w)") FUNCTION "F (a, b) => (c) { c = Div(a, b) }",
     "zero-divisor"},
    {"a function's constant, called twice",
     LOCAL BARE("a = local.F(x) y = local.F(a)") FUNCTION
     "F (a) => (c) { b = Constant<value_float = nan>() c = Mul(a, b) }",
     "nan"},
    {"a function's parameter",
     LOCAL BARE("a = local.F<k = 2.0>(x) y = local.F<k = 0.0>(a)") FUNCTION
     "F <k> (a) => (c) { b = Constant<value_float: float = @k>() c = Div(a, b) }",
     "zero-divisor"},
    {"a function that nothing calls",
     LOCAL BARE("y = Relu(x)") FUNCTION "F (a) => (c) { b = Constant<value_float = nan>() c = Mul(a, b) }", ""},
    {"calls are told apart",
     LOCAL GRAPH(MASK_W, "a = local.F(x, w) p = Softmax(a) b = local.F(x, x) y = MatMul(p, b)") FUNCTION
     "F (a, b) => (c) { c = Add(a, b) }",
     ""},
};

static const char *weight_rules(Arena *arena, const Findings *findings) {
    Buffer out = {.arena = arena};
    EACH (finding, findings->list)
        append(&out, "%s%s%s", out.length ? " " : "", strchr(rules[finding->rule].name, '/') + 1,
               finding->unproven ? "?" : "");
    return buffer_text(&out);
}

static void test_weights(void **state) {
    const Case *row = *state;
    Checked checked;
    Findings findings = {0};
    check_text(&checked, row->model, (CheckOptions){0});
    if (!checked.analysis)
        fail_msg("%s", findings_text(&checked.arena, &checked.findings));
    assert_true(check_weights(checked.analysis, &findings));
    assert_string_equal(weight_rules(&checked.arena, &findings), row->expected);
    if (row->message)
        assert_contains(findings_text(&checked.arena, &findings), row->message);
    findings_free(&findings);
    checked_free(&checked);
}

// A baseline must be able to tell each from the others.
static void test_many_faulty_weights(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer nodes = {.arena = &arena};
    for (int i = 0; i < 300; i++)
        append(&nodes, "w%d = Constant<value_floats = [nan, nan]>() v%d = Mul(v%d, w%d) ", i, i + 1, i, i);
    Checked checked;
    check_text(&checked, text(&arena, "(float[2] v0) => (v300) { %s }", buffer_text(&nodes)), (CheckOptions){0});
    findings_free(&checked.findings);
    assert_true(check_weights(checked.analysis, &checked.findings));
    assert_int_equal(checked.findings.list.count, 300);
    assert_contains(findings_text(&arena, &checked.findings), "Mul reads 'w299'");
    checked_free(&checked);
    arena_free(&arena);
}

static void assert_inputs_exist(const Operator *op, const char *name) {
    bool exists = !name;
    EACH (version, op->versions)
        exists = exists || formal_position(version->signature->inputs, name) >= 0;
    if (!exists)
        fail_msg("%s has no input %s", op->name, name);
}

static void assert_attributes_exist(Arena *arena, const Operator *op, const char *words) {
    Names names = words_of(arena, words ? words : "");
    EACH (name, names) {
        bool exists = false;
        EACH (version, op->versions)
            exists = exists || formal_attribute(version->signature, *name);
        if (!exists)
            fail_msg("%s has no attribute %s", op->name, *name);
    }
}

// A misspelt name would only make a check silent.
static void test_names_in_rows(void **state) {
    (void)state;
    Arena arena = {0};
    Registry registry = builtin_registry();
    Operators all = registry_all(&registry, &arena);
    EACH (op, all) {
        const Roles *roles = (*op)->versions.items[(*op)->versions.count - 1].row.roles;
        if (!roles)
            continue;
        assert_inputs_exist(*op, roles->score);
        assert_attributes_exist(&arena, *op, roles->holds);
        assert_attributes_exist(&arena, *op, roles->weights);
        assert_attributes_exist(&arena, *op, roles->epsilon);
        for (const Scale *scale = roles->scales; scale && scale->name; scale++) {
            assert_inputs_exist(*op, scale->name);
            assert_inputs_exist(*op, scale->data);
            assert_inputs_exist(*op, scale->zero_point);
            assert_attributes_exist(&arena, *op, scale->axis_attribute);
            assert_attributes_exist(&arena, *op, scale->transposed_by);
        }
    }
    registry_free(&registry);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_many_faulty_weights),
                                       cmocka_unit_test(test_names_in_rows)};
    return RUN_ROWS(cases, test_weights) | cmocka_run_group_tests(tests, NULL, NULL);
}
