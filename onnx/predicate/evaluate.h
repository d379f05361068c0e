// Holding a node or a value to an expression.
#pragma once

#include "onnx/predicate/term.h"

// A list holds if all its items do.
Claim claim_by(const Subject *subject, const Expression *expression);
// Adds what the expression reads of the subject, each once: "rank(X) is 5".
void list_readings(const Subject *subject, const Expression *expression, Names *readings);
