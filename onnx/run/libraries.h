// Where ONNX Runtime's library may lie.
#pragma once

#include "onnx/base/text.h"

// Names for dlopen, best first: those of the active Python environment, then the system's.
Names runtime_libraries(Arena *arena);
// False for a static program.
bool can_load_libraries(void);
