// Holding a whole model to a target.
#pragma once

#include "onnx/target/target.h"

// Afterwards, it would not help to advise converting.
typedef enum { BEFORE_CONVERTING, AFTER_CONVERTING } Occasion;

// Reports what keeps a checked model from running on the target. Each cause is told once, with a count.
// What the target needs of the model's sizes joins the analysis's requirements.
void check_target(Target *target, Analysis *analysis, Occasion occasion, Findings *findings);
// Why the target does not take the model's IR version or opsets, or NULL. It reads no node.
const char *version_refusal(Target *target, Analysis *analysis);
