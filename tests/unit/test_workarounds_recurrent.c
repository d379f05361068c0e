#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"hidden_size is stated", "(float[3,2,3] x, float[1,8,3] w, float[1,8,2] r) => (y, h) { y, h = LSTM(x, w, r) }",
     NEEDS("LSTM", "has(hidden_size)"), "LSTM<hidden_size=2>(x, w, r)"},
    {"usual activations go",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r) => (y, h) { y, h = GRU<hidden_size = 2, activations = "
     "[\"Sigmoid\", \"Tanh\"]>(x, w, r) }",
     NEEDS("GRU", "not has(activations)"), "GRU<hidden_size=2>(x, w, r)"},
    {"full lengths go",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r, float[1,12] c) => (y, h) <int32[2] l = {3,3}> { y, h = "
     "GRU<hidden_size = 2>(x, w, r, c, l) }",
     NEEDS("GRU", "not has(sequence_lens)"), "GRU<hidden_size=2>(x, w, r, c)"},
    {"other lengths stay",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r, float[1,12] c) => (y, h) <int32[2] l = {3,2}> { y, h = "
     "GRU<hidden_size = 2>(x, w, r, c, l) }",
     NEEDS("GRU", "not has(sequence_lens)"), "refused: npu runs GRU only if not has(sequence_lens)"},
    {"the batch comes second",
     OPSET(14) "(float[3,2,3] x, float[1,8,3] w, float[1,8,2] r) => (y, h) { y, h = LSTM<hidden_size = 2, layout = "
               "1>(x, w, r) }",
     NEEDS("LSTM", "layout == 0"),
     "Transpose<perm=[1,0,2]>(x) LSTM<hidden_size=2>(_, w, r) Transpose<perm=[2,0,1,3]>(_) Transpose<perm=[1,0,2]>(_)"},
    {"zeros for missing inputs",
     "(float[3,2,3] x, float[2,8,3] w, float[2,8,2] r) => (y, h) { y, h = LSTM<hidden_size = 2, direction = "
     "\"bidirectional\">(x, w, r) }",
     NEEDS("LSTM", "has(B) and has(initial_h) and has(initial_c)"),
     "LSTM<hidden_size=2, direction=\"bidirectional\">(x, w, r, *, , [0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0])"},
    {"the state is read from the sequence",
     "(float[3,2,3] x, float[2,6,3] w, float[2,6,2] r, float[2,12] c) => (y, h) { y, h = GRU<hidden_size = 2, "
     "direction = \"bidirectional\">(x, w, r, c) }",
     NEEDS("GRU", "len(outputs) == 1"),
     "GRU<hidden_size=2, direction=\"bidirectional\">(x, w, r, c) Slice(_, [0], [1], [1]) Gather(_, 2) Slice(_, [1], "
     "[2], [1]) Gather(_, 0) Concat<axis=0>(_, _)"},
    {"every output is named",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r) => (y) { y = GRU<hidden_size = 2>(x, w, r) }",
     NEEDS("GRU", "len(outputs) == 2"), "GRU<hidden_size=2>(x, w, r)"},
    {"two forward layers",
     "(float[t,2,3] x, float[2,8,3] w, float[2,8,2] r, float[2,16] c, float[2,2,2] h0, float[2,2,2] c0, float[2,6] p) "
     "=> (y, h, k) { y, h, k = LSTM<hidden_size = 2, direction = \"bidirectional\", activations = [\"Sigmoid\", "
     "\"Tanh\", \"Tanh\", \"Sigmoid\", \"Relu\", \"Tanh\"]>(x, w, r, c, , h0, c0, p) }",
     NEEDS("LSTM", "direction == 'forward'"),
     "* LSTM<hidden_size=2, activations=*>(x, *) * LSTM<hidden_size=2, activations=*>(_, *) Gather(_, _) "
     "Concat<axis=1>(_, _) Concat<axis=0>(_, _) Concat<axis=0>(_, _)"},
    {"a reversed layer",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r) => (y, h) { y, h = GRU<hidden_size = 2, direction = "
     "\"reverse\">(x, w, r) }",
     NEEDS("GRU", "direction == 'forward'"),
     "Gather(x, [2,1,0]) Slice(w, [0], [1], [0]) Slice(r, [0], [1], [0]) GRU<hidden_size=2>(_, _, _) Gather(_, "
     "2) Gather(_, [2,1,0])"},
    {"plain steps",
     "(float[3,2,3] x, float[2,2,3] w, float[2,2,2] r, float[2,4] c, float[2,2,2] h0) => (y, h) { y, h = "
     "RNN<hidden_size = 2, direction = \"bidirectional\">(x, w, r, c, , h0) }",
     LACKS("RNN"),
     "* MatMul(x, _) * Gather(h0, 0) MatMul(_, _) Gather(_, 0) Add(_, _) Tanh(_) * Gather(h0, 1) MatMul(_, _) "
     "Gather(_, 2) *"},
    {"steps that reset first",
     "(float[3,2,3] x, float[2,6,3] w, float[2,6,2] r, float[2,12] c) => (y, h) { y, h = GRU<hidden_size = 2, "
     "direction = \"bidirectional\", clip = 0.5>(x, w, r, c) }",
     LACKS("GRU"), "* Clip(_, -0.5, 0.5) Sigmoid(_) Mul(_, _) MatMul(_, _) *"},
    {"steps that reset last",
     "(float[3,2,3] x, float[1,6,3] w, float[1,6,2] r, float[1,12] c) => (y, h) { y, h = GRU<hidden_size = 2, "
     "linear_before_reset = 1>(x, w, r, c) }",
     LACKS("GRU"), "* Sigmoid(_) MatMul(_, _) Add(_, _) Mul(_, _) *"},
    {"steps with peepholes",
     "(float[3,2,3] x, float[2,8,3] w, float[2,8,2] r, float[2,16] c, float[2,2,2] h0, float[2,2,2] c0, float[2,6] p) "
     "=> (y, h, k) { y, h, k = LSTM<hidden_size = 2, direction = \"bidirectional\">(x, w, r, c, , h0, c0, p) }",
     LACKS("LSTM"), "* Slice(p, *) * Gather(c0, 0) * Sigmoid(_) Tanh(_) Mul(_, _) *"},
    {"clipped steps with coupled gates",
     "(float[3,2,3] x, float[1,8,3] w, float[1,8,2] r, float[1,16] c) => (y, h, k) { y, h, k = LSTM<hidden_size = 2, "
     "input_forget = 1, clip = 0.4>(x, w, r, c) }",
     LACKS("LSTM"), "* Clip(_, -0.4, 0.4) Tanh(_) Mul(_, _) Sub(1, _) *"},
    {"an open count of steps",
     "(float[t,2,3] x, float[1,2,3] w, float[1,2,2] r) => (y, h) { y, h = RNN<hidden_size = 2>(x, w, r) }",
     LACKS("RNN"), "refused: npu does not allow RNN"},
    {"an activation with parameters",
     "(float[3,2,3] x, float[1,2,3] w, float[1,2,2] r) => (y, h) { y, h = RNN<hidden_size = 2, activations = "
     "[\"LeakyRelu\"]>(x, w, r) }",
     LACKS("RNN"), "refused: npu does not allow RNN"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
