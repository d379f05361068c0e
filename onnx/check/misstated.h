// A model whose errors all come from importing another opset than its nodes were written for.
#pragma once

#include "onnx/check/check.h"

// A cheap test, which few opsets pass: every node of the domain has an operator there, and each faulty one fits a new
// one.
bool may_fit(Analysis *analysis, Opset opset);
// Puts a finding first if there are many errors, and one other opset ends them all.
void advise_fitting_opset(Analysis *analysis, Findings *findings);
