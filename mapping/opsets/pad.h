// The step of Pad that also serves as a workaround.
#pragma once

#include "mapping/opsets/indexing.h"

Value *pad_without_axes(Builder *b, Site *s);
