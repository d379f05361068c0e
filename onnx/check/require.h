// Collecting what nodes demand of the symbols.
#pragma once

#include "onnx/check/site.h"

// Makes requirements of the model's bounds, which a pass that uses them need not find again.
void require_bounds(Checker *checker);
// Drops the requirements that others imply.
void prune_requirements(Checker *checker);
