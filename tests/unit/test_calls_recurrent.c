#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"an LSTM both ways",
     "(float[t,n,3] x, float[2,8,3] w, float[2,8,2] r, float[2,16] b, float[2,n,2] p, float[2,n,2] q) => (y, h, c) { "
     "y, h, c = LSTM<hidden_size=2, direction=\"bidirectional\">(x, w, r, b, \"\", p, q) }",
     "*torch.lstm(x0, (x5, x6), *[[0, 2, 3, 1]]*True, False))"},
    {"an LSTM in reverse",
     "(float[t,n,3] x, float[1,8,3] w, float[1,8,2] r, float[1,16] b) => (y, h) { y, h = LSTM<hidden_size=2, "
     "direction=\"reverse\">(x, w, r) }",
     "*torch.lstm(x0.flip(0), *"},
    {"the batch first",
     "(float[n,t,3] x, float[1,8,3] w, float[1,8,2] r, float[1,16] b) => (y) { y = LSTM<hidden_size=2, layout=1>(x, w, "
     "r, b) }",
     "*torch.lstm(x0.transpose(0, 1), *"},
    {"lengths and peepholes",
     "(float[4,3,3] x, float[2,8,3] w, float[2,8,2] r, float[2,16] b, float[2,3,2] p, float[2,6] q) => (y, h, c) "
     "<int32[3] l = {4, 2, 0}> { y, h, c = LSTM<hidden_size=2, direction=\"bidirectional\">(x, w, r, b, l, p, p, q) }",
     "*x7[1].chunk(3)*"},
    {"clipped and coupled gates",
     "(float[t,n,3] x, float[1,8,3] w, float[1,8,2] r, float[1,16] b) => (y, h, c) { y, h, c = LSTM<hidden_size=2, "
     "clip=0.4, input_forget=1>(x, w, r, b) }",
     "*(1 - torch.sigmoid((i).clamp(-0.4, 0.4)))*"},
    {"activations with parameters",
     "(float[t,n,3] x, float[1,8,3] w, float[1,8,2] r, float[1,16] b) => (y, h) { y, h = LSTM<hidden_size=2, "
     "activations=[\"HardSigmoid\", \"Tanh\", \"LeakyRelu\"], activation_alpha=[0.3, 0.1], activation_beta=[0.4]>(x, "
     "w, r, b) }",
     "*(lambda v, a=0.1: F.leaky_relu(v, a))(c)*"},
    {"a GRU as PyTorch has it",
     "(float[t,n,3] x, float[2,6,3] w, float[2,6,2] r, float[2,12] b) => (y, h) { y, h = GRU<hidden_size=2, "
     "direction=\"bidirectional\", linear_before_reset=1>(x, w, r, b) }",
     "*torch.gru(x0, *[[1, 0, 2]]*"},
    {"a GRU that resets first",
     "(float[t,n,3] x, float[1,6,3] w, float[1,6,2] r, float[1,12] b) => (y, h) { y, h = GRU<hidden_size=2, "
     "direction=\"reverse\">(x, w, r, b) }",
     "*F.linear(torch.sigmoid(r + hr) * s, *"},
    {"a GRU with lengths",
     "(float[4,3,3] x, float[2,6,3] w, float[2,6,2] r, float[2,12] b) => (y, h) <int32[3] l = {4, 2, 0}> { y, h = "
     "GRU<hidden_size=2, direction=\"bidirectional\", linear_before_reset=1, clip=0.5>(x, w, r, b, l) }",
     "*torch.where((t < x4)*"},
    {"a rectified RNN",
     "(float[t,n,3] x, float[1,2,3] w, float[1,2,2] r, float[1,4] b) => (y, h) { y, h = RNN<hidden_size=2, "
     "activations=[\"Relu\"]>(x, w, r, b) }",
     "*torch.rnn_relu(x0, *"},
    {"an RNN with lengths",
     "(float[4,3,3] x, float[2,2,3] w, float[2,2,2] r, float[2,4] b) => (y, h) <int32[3] l = {4, 2, 0}> { y, h = "
     "RNN<hidden_size=2, direction=\"bidirectional\", activations=[\"Softsign\", \"Tanh\"]>(x, w, r, b, l) }",
     "*F.softsign(u + *"},
    {"a parameter without a default",
     "(float[t,n,3] x, float[1,2,3] w, float[1,2,2] r, float[1,4] b) => (y) { y = RNN<hidden_size=2, "
     "activations=[\"Affine\"]>(x, w, r) }",
     "no call: lacks a parameter"},
};

int main(void) {
    return RUN_CALLS(cases);
}
