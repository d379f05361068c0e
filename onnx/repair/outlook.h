// Which findings outlast a rewrite, and so which of them --fix repairs.
#pragma once

#include "onnx/check/check.h"

// Sets `fixable` on the findings of a model as its document has it. Where that is in doubt, a copy is repaired.
void mark_fixable(const Analysis *analysis, Findings *findings);

// `left` are the findings of the model after a rewrite in place. This keeps the findings that are among them, and
// copies the errors that are new to `fresh`.
void keep_outlasting(Findings *findings, const Findings *left, Findings *fresh);
