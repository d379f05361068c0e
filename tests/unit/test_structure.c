// The text syntax, and the checks that come before any operator's own.
#include "tests/unit/support.h"

#define WEIGHT(tensor) "() => (y) <" tensor "> { y = Identity(w) }"

static const Case cases[] = {
    {"a BOM, CRLF and comments",
     "\xef\xbb\xbf# mine\r\n" OPSET(18) "(float[n] x) => (y) {\r\n y = Relu(x) # so\r\n}\r\n", "float[n]"},
    {"quoted names", "(float[\"a b\"] \"x/0\") => (y) { [\"/n\"] y = Relu(\"x/0\") }", "float[dim(\"a b\")]"},
    {"containers", "(seq(float[2]) s, optional(int64) o, map(string, float) m) => (s, o, m) {}",
     "seq(float[2]), optional(int64[]), map(string,float[])"},
    {"an unknown type", "(flaot[2] x) => (y) { y = Relu(x) }", "file/syntax"},
    {"an unfinished string", "(float[2] x) => (y) { y = Relu<a = \"x>(x) }", "file/syntax"},
    {"an integer out of range", "(float[2] x) => (y) { y = Softmax<axis = 99999999999999999999>(x) }", "file/syntax"},
    {"an unknown header key", "<ir_versoin: 8> g () => () {}", "file/syntax", "ir_version"},
    {"strings", WEIGHT("string[2] w = {\"a\", \"b\\\"\"}"), "string[2]"},
    {"four bits", WEIGHT("int4[3] w = {1, 2}"), "int4[3]"},
    {"complex numbers take two items", WEIGHT("complex64[2] w = {1, 2}"), "tensor/payload", "needs 4 items"},
    {"a missing data file", WEIGHT("float[2] w = [\"location\": \"absent.bin\"]"), "tensor/external-file",
     "cannot be found"},
    {"a data file outside", WEIGHT("float[2] w = [\"location\": \"..\"]"), "tensor/external-file", "outside"},

    {"three faults, three errors",
     "(float[2] x, int64[2] i) => (a, b, c) { a = Relu(z) b = Sqrt(i) c = Elu<beta=1.0>(x) }",
     "graph/undefined, type/not-allowed, attribute/unknown"},
    {"a misspelt name", "(float[2] hidden) => (y) { y = Relu(hiden) }", "graph/undefined", "'hidden'"},
    {"an undefined output", "(float[2] x) => (y) { z = Relu(x) }", "graph/undefined"},
    {"a name from inside a subgraph",
     "(bool c, float[2] x) => (z) { y = If(c) <then_branch = a () => (t) { t = Neg(x) }, else_branch = b () => (e) { e "
     "= Abs(x) }> z = Relu(t) }",
     "graph/undefined"},
    {"a cycle through a subgraph",
     "(bool c) => (y) { y = If(c) <then_branch = a () => (t) { t = Neg(y) }, else_branch = b () => (e) { e = Abs(y) }> "
     "}",
     "graph/cycle"},
    {"unsorted nodes are still inferred", "(float[2] x, float[3] w) => (y) { y = Add(t, w) t = Relu(x) }",
     "graph/unsorted, shape/broadcast"},
    {"an operator of another domain", "(float[2] x) => (y) { y = Binarizer(x) }", "operator/unknown",
     "ai.onnx.ml has it"},
    {"an attribute that became an input", "(float[2] x) => (y) { y = Unsqueeze<axes=[0]>(x) }", "attribute/unknown",
     "as input 1"},
    {"an attribute from a later opset", OPSET(13) "(float[2] x, int64[1] s) => (y) { y = Reshape<allowzero=1>(x, s) }",
     "attribute/unknown", "came in opset 14"},
    {"a type from a later opset", OPSET(13) "(int32[2] x) => (y) { y = Relu(x) }", "type/not-allowed", "from opset 14"},
    {"an unknown opset softens errors", OPSET(99) "(int64[2] x) => (y) { y = Sqrt(x) }",
     "model/newer-than-known, type/not-allowed"},
    {"an old exporter's integer constant", OPSET(8) "() => (y) { y = Constant<value = int64 {1}>() }",
     "operator/runtime-only"},
    {"unnamed dimensions are symbols", "(float[?,3] x) => (y) { y = Relu(x) }", "float[dim(\"x:0\"),3]"},
    {"an invented symbol is not echoed", "(float[n] x) => (int64[1,unk__7] y) { y = NonZero(x) }", "int64[1,?]"},
    {"the strictest bound stays", "(float[1,1,h] x, float[1,1,3] w) => (y) { a = Conv(x, w) y = Conv(a, w) }",
     "float[1,1,h-4] if h >= 5"},
    {"a mirrored sum", "(float[2] a, float[2] b) => (s, t) { s = Add(a, b) t = Add(b, a) }", "float[2], float[2]",
     "inputs swapped"},
    {"two negations", "(float[2] a) => (y) { t = Neg(a) y = Neg(t) }", "float[2]", "undoes the Neg"},
    {"data that the printer left out", WEIGHT("float16[2] w = ..."), "file/syntax", "check the .onnx file"},
    {"a bound makes another condition plain",
     "(float[1,1,n] x, float[1,1,3] w, float[m] v) => (y) <int64[1] two = {2}, int64[1] end = {9223372036854775807}> { "
     "c = Conv(x, w) t = Slice(x, two, end, two) y = MatMul(t, v) }",
     "float[1,1] if n >= 3, n == m+2"},
    {"conditions that exclude each other",
     "(float[n] x) => (y, z) <int64[1] k = {5}, int64[1] s = {3}> { y, i = TopK(x, k) z = Reshape(x, s) }",
     "shape/mismatch", "Reshape needs n == 3, but TopK (node 0) needs n >= 5"},
};

int main(void) {
    return RUN_CASES(cases);
}
