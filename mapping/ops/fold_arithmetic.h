// The contents of small results of elementwise operators, with which exporters compute sizes.
#pragma once

#include "onnx/check/site.h"

void fold_abs(Site *s);
void fold_add(Site *s);
void fold_and(Site *s);
void fold_cast(Site *s);
void fold_ceil(Site *s);
void fold_clip(Site *s);
void fold_div(Site *s);
void fold_equal(Site *s);
void fold_floor(Site *s);
void fold_greater(Site *s);
void fold_greater_or_equal(Site *s);
void fold_less(Site *s);
void fold_less_or_equal(Site *s);
void fold_max(Site *s);
void fold_min(Site *s);
void fold_mod(Site *s);
void fold_mul(Site *s);
void fold_neg(Site *s);
void fold_not(Site *s);
void fold_or(Site *s);
void fold_pow(Site *s);
void fold_reciprocal(Site *s);
void fold_relu(Site *s);
void fold_round(Site *s);
void fold_sign(Site *s);
void fold_sqrt(Site *s);
void fold_sub(Site *s);
void fold_where(Site *s);
void fold_xor(Site *s);
