// Changing the facts of an analysis. check.h has the functions that read them.
#pragma once

#include "onnx/check/check.h"

static inline Fact *fact_slot(Analysis *analysis, const Value *value) {
    return &analysis->facts.items[value->id];
}
