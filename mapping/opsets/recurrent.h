// The step of recurrent layers that also serves as a workaround.
#pragma once

#include "mapping/opsets/emit.h"

Value *with_steps_first(Builder *b, Site *s);
