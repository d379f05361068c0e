// The structure, the names and the sizes of a written module.
#include "tests/unit/modules.h"

#define EXPORTED "<ir_version: 10, producer_name: \"pytorch\", opset_import: [\"\": 18]> g "
#define WITH_FUNCTIONS IMPORTS("\"\": 18, \"local\": 1")
#define LOCAL "<domain: \"local\", opset_import: [\"\": 18]> "
#define MATRIX(name) "float[2,2] \"" name "\" = {2, 3, 4, 5}"
#define PAIR(name) "float[2] \"" name "\" = {2, 3}"
// A block of a list, as TorchScript names it: a Linear without its weight's name, and a residual.
#define BLOCK(index, in, out, rest)                                                                                    \
    "[\"/h." index "/fc/MatMul\"] p" index " = MatMul(" in ", \"onnx::MatMul_" index "\") "                            \
    "[\"/h." index "/Add\"] " out " = Add(p" index ", " rest ") "
#define BLOCK_WEIGHTS "<" MATRIX("onnx::MatMul_0") ", " MATRIX("onnx::MatMul_1") ">"

static const ModuleCase cases[] = {
    {"a model without records",
     "(float[n,2] x) => (y) <" MATRIX("a") ", " MATRIX("b") ", " PAIR(
         "c") "> { p = MatMul(x, a) q = Relu(p) r = MatMul(q, b) y = Add(r, c) }",
     "self.linear1 = nn.Linear(2, 2, bias=False)\n        self.linear2 = nn.Linear(2, 2)\n*return "
     "self.linear2(torch.relu(self.linear1(x)))"},
    {"a tree from the keys alone",
     "(float[n,2] x) => (y) <" MATRIX("head.fc.weight") "> { y = Gemm<transB = 1>(x, \"head.fc.weight\") }",
     "class Head(nn.Module):*self.fc = nn.Linear(2, 2, bias=False)*self.head = Head()"},
    {"a weight's key from its bias",
     EXPORTED "(float[n,m,2] x) => (y) <" MATRIX("onnx::MatMul_7") ", " PAIR(
         "fc.bias") "> { p = MatMul(x, \"onnx::MatMul_7\") y = Add(\"fc.bias\", p) }",
     "self.fc = nn.Linear(2, 2)"},
    {"keys that suit no layer",
     EXPORTED "(float[n,m,2] x) => (y) <" MATRIX("onnx::MatMul_7") ", " PAIR(
         "a.in_proj_bias") "> { p = MatMul(x, \"onnx::MatMul_7\") y = Add(p, \"a.in_proj_bias\") }",
     "F.linear(x, self.in_proj_weight, self.in_proj_bias)"},
    {"a named matrix keeps its layout",
     "(float[n,m,2] x) => (y) <" MATRIX("c.weight") "> { y = MatMul(x, \"c.weight\") }", "x @ self.weight",
     "nn.Linear"},
    {"a Transpose that was not folded",
     "(float[n,m,2] x) => (y) <" MATRIX("fc.weight") "> { t = Transpose(\"fc.weight\") y = MatMul(x, t) }",
     "return self.fc(x)"},
    {"blocks in a row",
     EXPORTED "(float[n,m,2] x) => (y) " BLOCK_WEIGHTS " { " BLOCK("0", "x", "t", "x") BLOCK("1", "t", "y", "t") "}",
     "self.h = nn.Sequential(*(Block() for _ in range(2)))", "Block2"},
    {"blocks that take more",
     EXPORTED "(float[n,m,2] x, float[2] shift) => (y) " BLOCK_WEIGHTS " { " BLOCK("0", "x", "t", "shift")
         BLOCK("1", "t", "y", "shift") "}",
     "nn.ModuleList(Block() for _ in range(2))*for layer in self.h:\n            x = layer(x, shift)\n        return "
     "x"},
    {"a block whose result is read later",
     EXPORTED "(float[n,m,2] x) => (y, t) " BLOCK_WEIGHTS " { " BLOCK("0", "x", "t", "x") BLOCK("1", "t", "y", "t") "}",
     "t = self.h[0](x)\n        return self.h[1](t), t"},
    {"blocks that differ in a number",
     EXPORTED "(float[n,2] x) => (y) <" PAIR("h.0.g") ", " PAIR(
         "h.1.g") ", float val_1 = {0.5}, float val_2 = {0.25}> { "
                  "[\"/h.0/A\"] a = Mul(x, \"h.0.g\") [\"/h.0/B\"] b = Add(a, val_1) [\"/h.1/A\"] c = Mul(b, "
                  "\"h.1.g\") [\"/h.1/B\"] y = Add(c, val_2) }",
     "def __init__(self, factor: float)*self.factor = factor*x * self.g + self.factor*Block(0.5), Block(0.25)"},
    {"a module that is called twice",
     EXPORTED "(float[n,2] a, float[n,2] b) => (y) <" MATRIX(
         "t.fc.weight") "> { "
                        "[\"/t/fc/Gemm\"] p = Gemm<transB = 1>(a, \"t.fc.weight\") [\"/t/Tanh\"] q = Tanh(p) "
                        "[\"/t_1/fc/Gemm\"] r = Gemm<transB = 1>(b, \"t.fc.weight\") [\"/t_1/Tanh\"] s = Tanh(r) "
                        "[\"/Sub\"] y = Sub(q, s) }",
     "return self.t(a) - self.t(b)"},
    {"a module that others interrupt",
     EXPORTED "(float[n,2] x) => (y) <" PAIR(
         "a.g") "> { "
                "[\"/a/Mul\"] p = Mul(x, \"a.g\") [\"/Exp\"] q = Exp(p) [\"/a/Sub\"] y = Sub(q, \"a.g\") }",
     "self.a.forward_2(torch.exp(self.a(x)))"},
    {"a weight that TorchScript stored once",
     EXPORTED "(float[n,2] x) => (y) <" PAIR(
         "a.weight") "> { \"b.weight\" = Identity(\"a.weight\") "
                     "p = LayerNormalization(x, \"a.weight\") y = LayerNormalization(p, \"b.weight\") }",
     "self.a = nn.LayerNorm(2, bias=False)\n        self.b = nn.LayerNorm("},
    {"a weight that TorchScript copied for a second call",
     EXPORTED
     "(float[n,m,2] x) => (y) <" MATRIX("onnx::MatMul_0") "> { \"onnx::MatMul_1\" = Identity(\"onnx::MatMul_0\") "
                                                          "[\"/fc/MatMul\"] t = MatMul(x, \"onnx::MatMul_0\") "
                                                          "[\"/fc_1/MatMul\"] y = MatMul(t, \"onnx::MatMul_1\") }",
     "return self.fc(self.fc(x))", "TIED"},
    {"two layers with one weight",
     EXPORTED "(float[n,2] x) => (y) <" MATRIX("a.weight") "> { [\"/a/Gemm\"] t = Gemm<transB = 1>(x, \"a.weight\") "
                                                           "[\"/b/Gemm\"] y = Gemm<transB = 1>(t, \"a.weight\") }",
     "TIED = {\"b.weight\": \"a.weight\"}"},
    {"a list of parameters",
     EXPORTED "(float[2] x) => (y) <" PAIR("w.0") ", " PAIR("w.1") "> { t = Mul(x, \"w.0\") y = Add(t, \"w.1\") }",
     "register_parameter(\"1\""},
    {"a scale and a bias that were given axes",
     EXPORTED "(float[n,2,h] x) => (y) <float[2,1] \"onnx::Mul_0\" = {2, 3}, float[2,1] \"onnx::Add_1\" = {4, 5}> { "
              "[\"/gn/Mul\"] t = Mul(x, \"onnx::Mul_0\") [\"/gn/Add\"] y = Add(t, \"onnx::Add_1\") }",
     "x * self.weight.reshape(2, 1) + self.bias.reshape(2, 1)"},
    {"a module that is named as a layer's weight",
     EXPORTED "(float[n,m,2] x) => (y) <" MATRIX("onnx::MatMul_7") ", " PAIR(
         "fc.bias") "> { [\"/fc/weight/Neg\"] t = Neg(x) p = MatMul(t, \"onnx::MatMul_7\") y = Add(\"fc.bias\", p) }",
     "return self.fc(-x)"},
    {"a branch of which only the shape is needed",
     EXPORTED
     "(float[2] x, bool c) => (y, s) { [\"/h.0/A\"] a = Neg(x) [\"/h.0/B\"] b = Abs(a) [\"/h.1/C\"] y = Add(a, b) "
     "r = If(c) <then_branch = p () => (t) { t = Exp(a) }, else_branch = q () => (e) { e = Sin(a) }> s = Shape(r) }",
     "torch.tensor([2]", "if c"},
    {"two axes of one name", "(float[n,n] x) => (y) { s = Shape(x) y = ConstantOfShape<value = float[1] {3}>(s) }",
     "n, n_0_1 = x.shape"},
    {"a weight that the exporter computed",
     EXPORTED "(float[n,2] x) => (y) <" PAIR("onnx::Mul_0") ", " PAIR("onnx::Norm_1") ", " PAIR(
         "gain") "> { [\"/a/Mul\"] t = Mul(x, \"onnx::Mul_0\") "
                 "[\"/b/Norm\"] u = LayerNormalization(t, \"onnx::Norm_1\") [\"/Mul\"] y = Mul(u, gain) }",
     "self.computed_weight = *self.norm = nn.LayerNorm("},
    {"zeros in place of a bias",
     EXPORTED "(float[n,1,8] x) => (y) <float[1,1,2] \"c.weight\" = {2, 3}, int64[1] val_0 = {1}> { b = "
              "ConstantOfShape(val_0) y = Conv(x, \"c.weight\", b) }",
     "self.c = nn.Conv1d(1, 1, 2, bias=False)"},
    {"keys that are no identifiers", "(float[2] x) => (y) <" PAIR("if.0a.class") "> { y = Mul(x, \"if.0a.class\") }",
     "self.register_parameter(\"class\"*self.add_module(\"0a\"*self.get_submodule(\"if\")(x)"},
    {"a key that a module has itself", "(float[2] x) => (y) <" PAIR("a.training") "> { y = Mul(x, \"a.training\") }",
     "self.weight = nn.Parameter", "self.training"},
    {"a function as a class",
     WITH_FUNCTIONS
     "(float[n,1,8] x) => (y) <float[1,1,2] a = {2, 3}, float[1,1,2] b = {4, 5}> { t = local.Down<step = [2]>(x, a) y "
     "= local.Down<step = [3]>(t, b) } " LOCAL
     "Down <step> (x, w) => (y) { c = Conv<strides: ints = @step>(x, w) d = Exp(c) e = Sin(d) f = Cos(e) y = Neg(f) }",
     "class Down(nn.Module):*nn.Conv1d(1, 1, 2, stride=stride, bias=False)*Down(2), Down(3)"},

    {"sizes by name",
     "(float[batch,length,6] x, float[batch,k] z) => (y) <int64[1] two = {2}> { s = Shape<end = 1>(x) t = Shape<start "
     "= 1>(z) u = Concat<axis = 0>(t, s, two) y = ConstantOfShape<value = float[1] {3}>(u) }",
     "batch = x.shape[0]\n        k = z.shape[1]\n*(k, batch, 2)", "tolist"},
    {"a size that is computed",
     "(float[n] x, float[m] z) => (y) <int64 zero = {0}, int64 one = {1}, int64 two = {2}> { a = Size(x) b = Size(z) c "
     "= Add(a, b) d = Div(c, two) y = Range(zero, d, one) }",
     "(n + m) // 2", "item()"},
    {"a size that depends on data",
     "(float[n] x) => (y) { i = NonZero(x) s = Shape(i) y = ConstantOfShape<value = float[1] {3}>(s) }",
     "size = *.shape[1]\n*(1, size)", "tolist"},
    {"a size that the caller passes",
     EXPORTED "(float[n] x, float[m] z) => (y) <float[1] \"a.g\" = {2}> { s = Shape(z) [\"/a/Fill\"] f = "
              "Expand(\"a.g\", s) [\"/a/Cat\"] y = Concat<axis = 0>(x, f) }",
     "def forward(self, x: Tensor, m: int)*self.a(x, m)"},
    {"brackets where they are needed",
     "(float[n] a, float[n] b) => (y) { c = Add(a, b) d = Sub(a, c) e = Neg(d) f = Mul(a, b) y = Div(e, f) }",
     "return -(a - (a + b)) / (a * b)"},

    {"a mask is a buffer", "(float[3,3] x) => (y) <float[3,3] t = {1, 0, 0, 1, 1, 0, 1, 1, 1}> { y = Mul(x, t) }",
     "register_buffer(\"t\"", "nn.Parameter"},
    {"frequencies are a buffer", "(float[4] x) => (y) <float[4] t = {1, 0.1, 0.01, 0.001}> { y = Mul(x, t) }",
     "register_buffer(\"t\""},
    {"a table of cosines is no embedding",
     "(int64[n] i) => (y) <float[2,2] t = {1, 1, 0.5403, 0.995}> { y = Gather(t, i) }", "register_buffer(\"t\"",
     "nn.Embedding"},
    {"an index may count from the end", "(int64[n] i) => (y) <" MATRIX("t") "> { y = Gather(t, i) }",
     "self.embedding(i % 2)"},
    {"any other float is learned", "(float[2] x) => (y) <" PAIR("gain") "> { y = Mul(x, gain) }",
     "self.gain = nn.Parameter(torch.empty(2))"},
    {"a Dropout stays for training", "(float[n] x) => (y) <float p = {0.25}> { y = Dropout(x, p) }",
     "nn.Dropout(0.25)*self.eval()"},
    {"a graph that trains", "(float[n] x) => (y) <float p = {0.25}, bool on = {1}> { y = Dropout(x, p, on) }",
     "nn.Dropout(0.25)", "eval()"},
    {"a graph that trains in part",
     "(float[n] x) => (y) <float p = {0.25}, bool on = {1}> { t = Dropout(x, p) y = Dropout(t, p, on) }",
     "self.eval()\n        self.dropout2.train()"},
    {"a cast follows the weights' type",
     "(int64[2] x) => (y) <" PAIR("gain") "> { f = Cast<to = 1>(x) y = Mul(f, gain) }", "x.to(self.gain.dtype)"},
};

int main(void) {
    return RUN_MODULES(cases);
}
