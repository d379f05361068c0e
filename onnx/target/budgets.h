// Holding a model to a target's budgets of memory and multiply-adds.
#pragma once

#include "onnx/target/target.h"

void check_budgets(const Target *target, Analysis *analysis, Findings *findings);
