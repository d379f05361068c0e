// A grid under a title, as `inspect` prints them.
#pragma once

#include "cli/report/sink.h"

static inline void print_section(Sink *sink, const char *title, const Grid *grid) {
    if (!grid->cells.count)
        return;
    styled_line(sink, BOLD, "%s", title);
    print_grid(sink, 2, grid);
}
