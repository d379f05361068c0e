#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"a float", "() => (y) { y = Constant<value_float=0.1>() }", "torch.tensor(0.1, dtype=torch.float32)"},
    {"integers", "() => (y) { y = Constant<value_ints=[1,-2]>() }", "torch.tensor([1, -2], dtype=torch.int64)"},
    {"a matrix", "() => (y) { y = Constant<value=bool[2,1]{1,0}>() }",
     "torch.tensor([True, False], dtype=torch.bool).reshape(2, 1)"},
    {"an empty constant", "() => (y) { y = Constant<value=float[0]{}>() }", "torch.tensor([], dtype=torch.float32)"},
    {"all digits of a double", "() => (y) { y = Constant<value=double{0.30000000000000004}>() }",
     "torch.tensor(0.30000000000000004, dtype=torch.float64)"},
    {"the largest uint64", "() => (y) { y = Constant<value=uint64[1]{18446744073709551615}>() }",
     "torch.tensor([18446744073709551615], dtype=torch.uint64)"},
    {"a large constant",
     "() => (y) { y = Constant<value_ints=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "
     "0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, "
     "0, 0, 0]>() }",
     "no call: more than 64"},
    {"zeros", "(float[n,2] x) => (y) { s = Shape(x) y = ConstantOfShape(s) }",
     "torch.full(x0.tolist(), 0.0, dtype=torch.float32, device=x0.device)"},
    {"a filling", "() => (y) <int64[1] s = {3}> { y = ConstantOfShape<value=int32[1]{7}>(s) }",
     "torch.full((3,), 7, dtype=torch.int32, *"},
    {"the diagonal", "(float[n,m] x) => (y) { y = EyeLike(x) }", "torch.eye(*"},
    {"another diagonal", "(float[n,m] x) => (y) { y = EyeLike<k=-1, dtype=7>(x) }",
     "*.triu(-1).tril(-1).to(torch.int64)"},
    {"up to a size", "(float[n] x) => (y) <int64 a = {0}, int64 d = {1}> { b = Size(x) y = Range(a, b, d) }",
     "torch.arange(0, x1.item(), device=x0.device)"},
    {"a limit that may lie behind", "(int32 b) => (y) <int32 a = {2}, int32 d = {-2}> { y = Range(a, b, d) }",
     "torch.arange(2, min(2, x1.item()), -2, dtype=torch.int32, *"},
    {"a step at run time", "(float[n] x) => (y) <int64 a = {1}, int64 b = {20}> { d = Size(x) y = Range(a, b, d) }",
     "x0 + torch.arange(len(range(1, 20, x2.item())), *"},
    {"a range of floats", "(float b) => (y) <float a = {-1}, float d = {0.3}> { y = Range(a, b, d) }",
     "x0 + torch.arange(max(*"},
    {"standard normal", "() => (y) { y = RandomNormal<shape=[2,3]>() }", "torch.randn((2, 3), dtype=torch.float32)"},
    {"any normal", "(float[n] x) => (y) { y = RandomNormalLike<mean=1.0, scale=2.0>(x) }",
     "torch.empty_like(x0, dtype=torch.float32).normal_(1.0, 2.0)"},
    {"standard uniform", "(int32[n] x) => (y) { y = RandomUniformLike<dtype=11>(x) }",
     "torch.rand_like(x0, dtype=torch.float64)"},
    {"any uniform", "() => (y) { y = RandomUniform<shape=[2], low=-1.0>() }",
     "torch.empty((2,), dtype=torch.float32).uniform_(-1.0, 1.0)"},
    {"bounds in the wrong order", "() => (y) { y = RandomUniform<shape=[2], low=2.0>() }", "no call: lower bound"},
    {"coin flips", "(float[n] x) => (y) { p = Sigmoid(x) y = Bernoulli<dtype=9>(p) }",
     "torch.bernoulli(x0).to(torch.bool)"},
    {"classes", "(float[n,3] x) => (y) { y = Multinomial<sample_size=5>(x) }",
     "torch.multinomial(x0.softmax(1), 5, replacement=True).int()"},
};

int main(void) {
    return RUN_CALLS(cases);
}
