// Inference through local functions: once for each distinct call.
#pragma once

#include "onnx/check/site.h"

void infer_call(Site *s);
// Infers the functions that nothing calls, and leaves in the analysis what holds for all calls of the others.
void finish_functions(Checker *checker);
