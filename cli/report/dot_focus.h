// The picture of `inspect --node`: the nodes around the chosen ones, and dashed edges to what is left out.
#pragma once

#include "cli/report/dot_parts.h"

void draw_focus(const Drawing *d, const Options *options);
