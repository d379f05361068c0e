// How standard operators read in a module.
#include "tests/unit/modules.h"

#define FROM_PYTORCH "<ir_version: 10, opset_import: [\"\": 18], producer_name: \"pytorch\"> g "
// The node's name records it as the first item of a Sequential.
#define ITEM(declarations, node)                                                                                       \
    FROM_PYTORCH "(float[n,4,h,w] x) => (z) " declarations " { "                                                       \
                 "[\"/body/body.0/Node\"] y = " node " [\"/body/body.1/Relu\"] z = Relu(y) }"
#define RESHAPE "(float[a,b] x) => (y) { t = Transpose(x) s = Shape(t) y = Reshape(x, s) }"
#define RESIZE(attributes)                                                                                             \
    "(float[1,2,h,w] x, float[1,2,p,q] like) => (y) "                                                                  \
    "{ s = Shape(like) y = Resize<" attributes ">(x, \"\", \"\", s) }"
#define BILINEAR "mode = \"linear\", coordinate_transformation_mode = \"pytorch_half_pixel\""
#define PAD(mode)                                                                                                      \
    "(float[2,h,w] x, float[p] like) => (y) <int64[5] none = {0,0,0,0,0}> "                                            \
    "{ s = Shape(like) pads = Concat<axis = 0>(none, s) y = Pad<mode = \"" mode "\">(x, pads) }"
#define LOOP(trips, nodes)                                                                                             \
    "(float[n,2] x, bool go) => (y) <bool yes = {1}, float limit = {9}, int64 zero = {0}> { "                          \
    "s = Shape(x) n = Gather(s, zero) y = Loop(" trips ", x) <body = b (int64 i, bool c, float[n,2] v) => "            \
    "(bool on, float[n,2] w) { " nodes " }> }"

static const ModuleCase cases[] = {
    {"a reshape from PyTorch", FROM_PYTORCH RESHAPE, "x.reshape(b, a)"},
    {"a reshape that may copy a size", RESHAPE, "x.reshape(b or *, a or *)"},
    {"a literal 0 from PyTorch", FROM_PYTORCH "(float[a,2,3] x) => (y) <int64[2] s = {0,6}> { y = Reshape(x, s) }",
     "x.reshape(a, 6)"},
    {"flatten to a column", "(float[a,b] x) => (y) { y = Flatten<axis = 2>(x) }", "x.reshape(-1, 1)"},
    {"flatten in the middle", "(float[a,b,c,d] x) => (y) { y = Flatten<axis = -2>(x) }", "x.flatten(2).flatten(0, -2)"},
    {"equal parts", "(float[n,8] x) => (a, b) <int64[2] s = {4,4}> { a, b = Split<axis = 1>(x, s) }",
     "x.chunk(2, dim=1)"},
    {"unequal parts", "(float[n,7] x) => (a, b) <int64[2] s = {4,3}> { a, b = Split<axis = 1>(x, s) }",
     "x.split((4, 3), dim=1)"},
    {"a squeezed part",
     "(float[n,4] x) => (y) <int64[3] s = {2,1,1}, int64[1] last = {-1}> "
     "{ a, b, c = Split<axis = 1>(x, s) y = Squeeze(b, last) }",
     "return x[:, 2]"},
    {"a squeezed list of one index",
     "(float[n,4] x) => (y) <int64[1] i = {2}, int64[1] last = {-1}> "
     "{ a = Gather<axis = 1>(x, i) y = Squeeze(a, last) }",
     "return x[:, 2]"},
    {"a stack",
     "(float[n,2] a, float[n,2] b) => (y) <int64[1] i = {1}> "
     "{ p = Unsqueeze(a, i) q = Unsqueeze(b, i) y = Concat<axis = -2>(p, q) }",
     "torch.stack([a, b], dim=-2)"},
    {"a squeezed mean", "(float[n,m] x) => (y) { a = ReduceMean(x) y = Squeeze(a) }", "return torch.mean(x)"},
    {"a mean of all", "(float[n,m] x) => (y) { y = ReduceMean(x) }", "dim=(0, 1), keepdim=True"},
    {"a maximum from PyTorch", FROM_PYTORCH "(float[n] x) => (y) { y = ReduceMax<keepdims = 0>(x) }",
     "return torch.amax(x)\n"},
    {"pad by a size", PAD("constant"), "F.pad(x, (0, p))"},
    {"repeat the edge by a size", PAD("edge"), "F.pad(x, (0, p), mode=\"replicate\")"},
    {"bilinear from PyTorch", FROM_PYTORCH RESIZE(BILINEAR), "F.interpolate(x, size=(p, q), mode=\"bilinear\")"},
    {"bilinear that may leave one sample", RESIZE(BILINEAR), "def resize("},
    {"bilinear by half pixels", RESIZE("mode = \"linear\""), "F.interpolate(x, size=(p, q), mode=\"bilinear\")"},
    {"a range from 0",
     "(float[n] x) => (y) <int64 zero = {0}, int64 one = {1}> { n = Size(x) y = Range(zero, n, one) }",
     "torch.arange(n, device="},
    {"zeros", "(float[n,m] x) => (y) { s = Shape(x) y = ConstantOfShape(s) }", "torch.zeros((n, m), dtype=x.dtype"},
    {"the lowest float",
     "(float[n] x) => (y) { s = Shape(x) y = ConstantOfShape<value = float[1] {-3.4028235e38}>(s) }",
     "torch.finfo(*).min"},
    {"a maximum with a number", "(float[n] x) => (y) <float two = {2}> { y = Max(two, x) }", "torch.clamp(x, min=2.0)"},
    {"a minimum with a number", "(int32[n] x) => (y) <int32[1] two = {2}> { y = Min(x, two) }",
     "torch.clamp(x, max=2)"},
    {"a fractional power", "(float[n] x) => (y) <float p = {1.5}> { a = Abs(x) y = Pow(a, p) }", " ** 1.5"},
    {"a gate on itself", "(float[n] x) => (y) { g = Sigmoid(x) y = Mul(g, x) }", "return F.silu(x)"},
    {"a run of indices", "(float[n,5] x) => (y) <int64[2] i = {1,2}> { y = Gather<axis = 1>(x, i) }", "x[:, 1:3]"},
    {"a list of indices", "(float[n,5] x) => (y) <int64[2] i = {-1,0}> { y = Gather<axis = 1>(x, i) }",
     "x[:, [-1, 0]]"},
    {"one axis by GatherND",
     "(float[9,n] x, int64[m] i) => (y) <int64[1] last = {-1}> "
     "{ j = Unsqueeze(i, last) y = GatherND(x, j) }",
     "return x[i]"},
    {"the places of the smallest",
     "(float[4,n] x) => (i) <int64[1] k = {2}> { v, i = TopK<axis = 0, largest = 0>(x, k) }",
     "top_k(x, 2, dim=0, largest=False)"},
    {"boxes",
     "(float[2,n,4] b, float[2,3,n] s) => (y) <int64[1] most = {2}, float iou = {0.5}> "
     "{ y = NonMaxSuppression(b, s, most, iou) }",
     "non_max_suppression(b, s, 0.5, limit=2)"},
    {"the last state",
     "(float[n,2,3] x, float[2,8,3] w, float[2,8,2] r) => (h) "
     "{ \"\", h = LSTM<hidden_size = 2, direction = \"bidirectional\">(x, w, r) }",
     "lstm(x, w, r)[1]"},
    {"a counted loop", LOOP("n, yes", "on = Identity(c) w = Add(v, v)"), "for _ in range(n):"},
    {"a loop over rows", LOOP("n, yes", "on = Identity(c) row = Gather(x, i) w = Add(v, row)"),
     " in range(n):\n            * = * + x[*]"},
    {"a loop that computes with its count", LOOP("n, yes", "on = Identity(c) f = Cast<to = 1>(i) w = Add(v, f)"),
     "for step in range(n):"},
    {"a bound beyond float16", "(float[n] x) => (y) <float big = {1e9}> { y = Min(x, big) }", "torch.minimum(x, "},
    {"a loop that ends early", LOOP("n, go", "w = Add(v, v) sum = ReduceSum<keepdims = 0>(w) on = Less(sum, limit)"),
     "for _ in range(n):\n            if not *:\n                break"},
    {"a loop without a count", LOOP("\"\", go", "w = Neg(v) on = Less(i, n)"), "while "},
    {"sizes that choose a branch",
     "(float[n] x) => (y) <int64 most = {4}> { size = Size(x) long = Greater(size, most) "
     "y = If(long) <then_branch = a () => (t) { t = Neg(x) }, else_branch = b () => (e) { e = Abs(x) }> }",
     "if n > 4:"},
    {"a threshold is no weight",
     "(float[1,n,4] b, float[1,1,n] s) => (y) <int64[1] most = {9}, float[1] overlap = {0.5}> "
     "{ y = NonMaxSuppression(b, s, most, overlap) }",
     "0.5", "self.overlap"},
    {"a layer of Tanh", ITEM("", "Tanh(x)"), "nn.Tanh()"},
    {"a layer of MaxPool", ITEM("", "MaxPool<kernel_shape = [3,3], strides = [2,2], pads = [1,1,1,1]>(x)"),
     "nn.MaxPool2d(3, stride=2, padding=1)"},
    {"a layer of AveragePool", ITEM("", "AveragePool<kernel_shape = [3,3], pads = [1,1,1,1]>(x)"),
     "nn.AvgPool2d(3, stride=1, padding=1, count_include_pad=False)"},
    {"a layer of GlobalAveragePool", ITEM("", "GlobalAveragePool(x)"), "nn.AdaptiveAvgPool2d(1)"},
    {"a layer of ReduceMean", ITEM("<int64[2] axes = {-1,-2}>", "ReduceMean(x, axes)"), "nn.AdaptiveAvgPool2d(1)"},
    {"a layer of Flatten", ITEM("", "Flatten(x)"), "nn.Flatten()"},
    {"a layer of DepthToSpace", ITEM("", "DepthToSpace<blocksize = 2, mode = \"CRD\">(x)"), "nn.PixelShuffle(2)"},
    {"a layer of zeros", ITEM("<int64[8] p = {0,0,0,1,0,0,0,2}>", "Pad(x, p)"), "nn.ZeroPad2d((1, 2, 0, 0))"},
    {"a layer of edges", ITEM("<int64[8] p = {0,0,1,1,0,0,1,1}>", "Pad<mode = \"edge\">(x, p)"),
     "nn.ReplicationPad2d(1)"},
    {"a layer of Resize", ITEM("<float[4] val_0 = {1,1,2,2}>", "Resize<" BILINEAR ">(x, \"\", val_0)"),
     "nn.Upsample(scale_factor=2.0, mode=\"bilinear\")"},
    {"chance on the device", "(float[2] x) => (y) { r = RandomNormal<shape = [2]>() y = Add(x, r) }",
     "device=x.device"},
};

int main(void) {
    return RUN_MODULES(cases);
}
