// The evaluators of elementwise operators.
#pragma once

#include "onnx/check/site.h"

bool fold_abs(Fold *f, Site *s);
bool fold_add(Fold *f, Site *s);
bool fold_and(Fold *f, Site *s);
bool fold_cast(Fold *f, Site *s);
bool fold_ceil(Fold *f, Site *s);
bool fold_clip(Fold *f, Site *s);
bool fold_cos(Fold *f, Site *s);
bool fold_div(Fold *f, Site *s);
bool fold_equal(Fold *f, Site *s);
bool fold_erf(Fold *f, Site *s);
bool fold_exp(Fold *f, Site *s);
bool fold_floor(Fold *f, Site *s);
bool fold_greater(Fold *f, Site *s);
bool fold_greater_or_equal(Fold *f, Site *s);
bool fold_less(Fold *f, Site *s);
bool fold_less_or_equal(Fold *f, Site *s);
bool fold_log(Fold *f, Site *s);
bool fold_max(Fold *f, Site *s);
bool fold_min(Fold *f, Site *s);
bool fold_mod(Fold *f, Site *s);
bool fold_mul(Fold *f, Site *s);
bool fold_neg(Fold *f, Site *s);
bool fold_not(Fold *f, Site *s);
bool fold_or(Fold *f, Site *s);
bool fold_pow(Fold *f, Site *s);
bool fold_reciprocal(Fold *f, Site *s);
bool fold_relu(Fold *f, Site *s);
bool fold_round(Fold *f, Site *s);
bool fold_sigmoid(Fold *f, Site *s);
bool fold_sign(Fold *f, Site *s);
bool fold_sin(Fold *f, Site *s);
bool fold_sqrt(Fold *f, Site *s);
bool fold_sub(Fold *f, Site *s);
bool fold_tanh(Fold *f, Site *s);
bool fold_where(Fold *f, Site *s);
bool fold_xor(Fold *f, Site *s);
