// --shape. tests/reference/edits.py and rows.py run the results for their numbers.
#include "tests/unit/reshaping.h"

#define RESHAPE(from, count, to) "(float[" from "] x) => (y) <int64[" #count "] s = {" to "}> { y = Reshape(x, s) }"
#define ONE(from, node) "(float[" from "] x) => (y) { y = " node " }"
#define WITH(from, constants, nodes) "(float[" from "] x) => (y) <" constants "> { " nodes " }"
#define SLICE(from, count, starts, ends)                                                                               \
    WITH(from, "int64[" #count "] a = {" starts "}, int64[" #count "] b = {" ends "}", "y = Slice(x, a, b)")
#define BRANCHES(then)                                                                                                 \
    "(bool c, float[1,6] x) => (y) <int64[3] s = {1, 2, 3}> { "                                                        \
    "y = If(c) <then_branch = yes () => (a) { " then " }, else_branch = no () => (b) { b = Reshape(x, s) }> }"
#define MIXES "refused: works across that axis"

static const Reshaping rows[] = {
    {"sizes fixed by their place", "(float[n,m] x, float[n,m] z) => (float[n,m] y) { y = Relu(x) }", "x=2,3",
     "x: float[2,3] z: float[n,m] => y: float[2,3] | Relu(x)"},
    {"a symbol renamed", "(float[n] x) => (float[n] y) { y = Relu(x) }", "x=batch",
     "x: float[batch] => y: float[batch] | *"},
    {"a rank for an input without one", "(float[] x) => (y) { y = Relu(x) }", "x=n,2",
     "x: float[n,2] => y: float[n,2] | *"},
    {"another rank", ONE("2,3", "Relu(x)"), "x=6", "refused: give one size for each axis"},
    {"no such input", ONE("2", "Relu(x)"), "y=2", "refused: name an input, such as 'x'"},
    {"a size that the weights rule out", WITH("n,k", "float[2,1] w = {1, 2}", "y = MatMul(x, w)"), "x=1,3",
     "refused: convert/invalid"},
    {"an empty axis", ONE("0", "Relu(x)"), "x=n", "refused: only a size from 1"},

    {"a batch of its own", RESHAPE("1,6", 3, "1, 2, 3"), "x=n,6", "* => y: float[n,2,3] | Reshape(x, [-1,2,3])"},
    {"a -1 that would take the batch", RESHAPE("1,6", 3, "1, -1, 3"), "x=n,6", "* | Reshape(x, [-1,2,3])"},
    {"a -1 that is right", RESHAPE("1,2,3", 2, "-1, 3"), "x=n,2,3", "* => y: float[*] | Reshape(x, [-1,3])"},
    {"a batch merged and parted again",
     WITH("1,2,3", "int64[2] s = {2, 3}, int64[3] t = {1, 2, 3}", "m = Reshape(x, s) y = Reshape(m, t)"), "x=n,2,3",
     "* => y: float[n,2,3] | *"},
    {"a batch behind the steps",
     WITH("5,1,6", "int64[2] s = {5, 6}, int64[3] t = {5, 1, 6}", "m = Reshape(x, s) y = Reshape(m, t)"), "x=5,n,6",
     "* => y: float[5,n,6] | *"},
    {"the second of two axes of size 1", RESHAPE("1,1,6", 4, "1, 1, 2, 3"), "x=1,n,6", "* => y: float[1,n,2,3] | *"},
    {"an order of elements with no place for it", RESHAPE("3,1,4", 2, "4, 3"), "x=3,n,4", "refused: splits that axis"},
    {"one fixed batch for another", RESHAPE("1,6", 3, "1, 2, 3"), "x=8,6", "x: float[8,6] => y: float[8,2,3] | *"},
    {"a batch of 4 beside another 4", RESHAPE("4,8", 3, "4, 4, 2"), "x=n,8", "* => y: float[n,4,2] | *"},
    {"a batch of 4 that is split", RESHAPE("4,8", 3, "2, 2, 8"), "x=n,8", "refused: splits that axis"},
    {"height and width merged and parted",
     WITH("1,2,3,5", "int64[3] s = {1, 2, 15}, int64[4] t = {1, 2, 3, 5}", "m = Reshape(x, s) y = Reshape(m, t)"),
     "x=n,2,h,w", "* => y: float[n,2,h,w] | *"},
    {"a square that grows",
     WITH("1,3,3", "int64[2] s = {1, 9}, int64[3] t = {1, 3, 3}", "m = Reshape(x, s) y = Reshape(m, t)"), "x=1,5,5",
     "* => y: float[1,5,5] | *"},
    {"a Squeeze of the batch", ONE("1,4,1", "Squeeze(x)"), "x=n,4,1", "refused: Squeeze removes that axis"},
    {"a Squeeze of all that is 1", ONE("2,4,1", "Squeeze(x)"), "x=n,4,1", "* => y: float[n,4] | Reshape(x, [-1,4])"},

    {"a softmax along the features", ONE("1,4", "Softmax(x)"), "x=n,4", "* => y: float[n,4] | Softmax(x)"},
    {"a softmax along the batch", ONE("1,4", "Softmax<axis = 0>(x)"), "x=n,4", MIXES},
    {"a mean of all", ONE("1,4", "ReduceMean(x)"), "x=n,4", MIXES},
    {"a mean over a height", ONE("2,4", "ReduceMean(x)"), "x=h,4", "x: float[h,4] => y: float[1,1] | ReduceMean(x)"},
    {"a sum over the old count", WITH("4", "float c = {4}", "s = ReduceSum(x) y = Div(s, c)"), "x=n",
     "refused: ReduceSum adds along it"},
    {"a product of the rows with themselves", "(float[1,4] x) => (y) { t = Transpose(x) y = MatMul(x, t) }", "x=n,4",
     "refused: MatMul pairs the elements"},
    {"rows merged in two ways",
     WITH("1,2", "int64[1] s = {2}", "t = Transpose(x) a = Reshape(x, s) b = Reshape(t, s) y = Add(a, b)"), "x=n,2",
     "refused: in different ways"},
    {"a table of the old length", WITH("1,3", "float[3] p = {1, 2, 3}", "y = Add(x, p)"), "x=1,n",
     "refused: Add ties that axis"},
    {"a table that is the same throughout", WITH("2,2", "float[2,2] p = {1, 2, 1, 2}", "y = Add(x, p)"), "x=n,2",
     "* => y: float[n,2] | Slice(*) Add(x, _)"},
    {"features that the weights count", WITH("1,2", "float[2,1] w = {1, 2}", "y = MatMul(x, w)"), "x=1,k",
     "refused: MatMul needs k == 2"},

    {"a class token", WITH("1,3,2", "float[1,1,2] t = {1, 2}", "y = Concat<axis = 1>(t, x)"), "x=n,3,2",
     "* => y: float[n,4,2] | Shape*Expand(*) Concat<axis=1>(_, x)"},
    {"a class token expanded to a batch of 2",
     WITH("2,3", "float[1] t = {1}, int64[2] s = {2, 1}", "e = Expand(t, s) y = Concat<axis = 1>(e, x)"), "x=n,3",
     "* => y: float[n,4] | *"},
    {"a part that differs by row", WITH("2,3", "float[2,1] t = {1, 2}", "y = Concat<axis = 1>(t, x)"), "x=n,3",
     "refused: Concat"},
    {"a target of an Expand", WITH("2,1", "int64[2] s = {2, 5}", "y = Expand(x, s)"), "x=n,1",
     "* => y: float[n,5] | Expand(x, [1,5])"},
    {"an Expand that spreads the one row", WITH("1,1", "int64[2] s = {2, 5}", "y = Expand(x, s)"), "x=n,1",
     "refused: Expand"},
    {"an operand that spreads the one row", WITH("1", "float[2] p = {1, 1}", "y = Add(x, p)"), "x=n",
     "refused: Add ties"},
    {"a transposed convolution that keeps the width",
     WITH("1,1,1", "float[1,1,3] w = {1, 2, 3}", "y = ConvTranspose<pads = [1, 1]>(x, w)"), "x=1,1,n", MIXES},
    {"a first state",
     WITH("3,1,1", "float[1,1,1] w = {1}, float[1,1,1] h = {0}", "y = RNN<hidden_size = 1>(x, w, w, \"\", \"\", h)"),
     "x=3,n,1", "* => y: float[3,1,n,1] | *Expand*"},
    {"constant lengths",
     WITH("3,1,1", "float[1,1,1] w = {1}, int32[1] l = {3}", "y = RNN<hidden_size = 1>(x, w, w, \"\", l)"), "x=t,1,1",
     "refused: constant sequence_lens"},
    {"the sizes of a Resize", WITH("1,1,2,2", "int64[4] s = {1, 1, 4, 4}", "y = Resize(x, \"\", \"\", s)"), "x=n,1,2,2",
     "* => y: float[n,1,4,4] | *"},
    {"a Resize to a fixed height", WITH("1,1,2,2", "int64[4] s = {1, 1, 4, 4}", "y = Resize(x, \"\", \"\", s)"),
     "x=1,1,h,2", "refused: takes it to the fixed size 4"},
    {"an adaptive pool", ONE("1,1,7", "AveragePool<kernel_shape = [7]>(x)"), "x=1,1,w",
     "refused: a window as long as that axis"},
    {"a plain pool", ONE("1,1,8", "MaxPool<kernel_shape = [2], strides = [2]>(x)"), "x=1,1,w", "x: float[1,1,w] => *"},

    {"the first row", WITH("1,4", "int64 i = {0}", "y = Gather(x, i)"), "x=n,4", MIXES},
    {"the first token", WITH("5,4", "int64 i = {0}", "y = Gather(x, i)"), "x=t,4", "* => y: float[4] | Gather(x, 0)"},
    {"the last token by its number", WITH("5,4", "int64 i = {4}", "y = Gather(x, i)"), "x=t,4",
     "refused: picks fixed positions"},
    {"a flat mask", WITH("1,3", "int64[1] s = {3}, int64[1,2] i = {0, -1}", "f = Reshape(x, s) y = Gather(f, i)"),
     "x=n,3", "* => y: float[n,2] | *Range*Gather(_, _)"},
    {"a row number folded to 0", WITH("1,3", "int64[1,2,2] i = {0, 2, 0, 1}", "y = GatherND(x, i)"), "x=n,3",
     "* => y: float[n,2] | *Range*GatherND(x, _)"},
    {"a slice that lists every axis", SLICE("1,4", 2, "0, 1", "1, 3"), "x=n,4", "* => y: float[n,2] | *"},
    {"a slice of the first row", SLICE("1,4", 1, "0", "1"), "x=n,4", MIXES},
    {"a slice up to the old size", SLICE("4", 1, "1", "4"), "x=n", "refused: cuts it at fixed positions"},
    {"a slice that counts from the end", SLICE("4", 1, "1", "-1"), "x=n", "* | Slice(x, [1], [-1])"},

    {"both branches", BRANCHES("t = Neg(x) a = Reshape(t, s)"), "x=n,6", "* => y: float[n,2,3] | *"},
    {"a branch that runs at one size",
     "(bool c, float[2,3] x) => (y) <float[3,1] w = {1, 2, 3}> { y = If(c) <then_branch = yes () => (a) { a = "
     "MatMul(x, w) }, "
     "else_branch = no () => (b) { b = MatMul(x, w) }> }",
     "x=2,k", "refused: MatMul fails at other sizes"},
    {"a loop",
     "(int64 n, float[1,2] x) => (y) { y = Loop(n, \"\", x) <body = step (int64 i, bool go, float[1,2] s) => (on, t) "
     "{ on = Identity(go) t = Neg(s) }> }",
     "x=b,2", "refused: Loop has a body"},
    {"a function",
     IMPORTS("\"\": 18, \"local\": 1") "(float[1,6] x) => (y) { y = local.F(x) } <domain: \"local\", opset_import: "
                                       "[\"\": 18]> "
                                       "F (a) => (b) { s = Constant<value_ints = [1, 2, 3]>() b = Reshape(a, s) }",
     "x=n,6", "* => y: float[n,2,3] | Reshape(x, [-1,2,3])"},
    {"an unknown operator", IMPORTS("\"\": 18, \"vendor\": 1") ONE("1,2", "vendor.Op(x)"), "x=n,2",
     "refused: Op is not in the registry"},
    {"an operator with no proof", ONE("1,2", "NonZero(x)"), "x=n,2", "refused: NonZero is not known to work"},
};

int main(void) {
    return RUN_ROWS(rows, test_reshaping);
}
