// The parts of check_signature. Each reports all faults of its kind, and gives true if there was none.
#pragma once

#include "onnx/check/site.h"

bool check_stated_attributes(Site *s);
bool check_required_attributes(Site *s);
// Reports nothing unless `tell`.
bool check_operand_counts(Site *s, bool tell);
