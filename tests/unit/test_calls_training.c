#include "tests/unit/calls.h"

#define TRAINING IMPORTS("\"\": 18, \"ai.onnx.preview.training\": 1")

static const CallCase cases[] = {
    {"Adagrad",
     TRAINING "(double[n] x, double[n] g) => (y, z) <double r = {0.1}, int64 t = {3}, double[1] h = {0.5}> { y, z = "
              "ai.onnx.preview.training.Adagrad<decay_factor=0.1>(r, t, x, g, h) }",
     "*x - r / (1 + t * 0.1) * g*"},
    {"Adam",
     TRAINING "(double[n] x, double[n] g) => (y, v, z) <double r = {0.1}, int64 t = {3}, double[1] h = {0.5}> { y, v, "
              "z = ai.onnx.preview.training.Adam<norm_coefficient=0.1>(r, t, x, g, g, h) }",
     "*step(x2, 0.1 * x2 + x3, x4, x5)*"},
    {"Nesterov's momentum",
     TRAINING
     "(double[n] x, double[n] g) => (y, v) <double r = {0.1}, int64 t = {3}, double[1] h = {0.5}> { y, v = "
     "ai.onnx.preview.training.Momentum<alpha=0.9, beta=0.5, mode=\"nesterov\", norm_coefficient=0.0>(r, t, x, g, h) }",
     "*x - r * (g + 0.9 * v)*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
