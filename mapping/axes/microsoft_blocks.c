// The axes of a table in blocks.
#include "mapping/axes/apart.h"

static AxisSet of_indices(const Site *s, size_t input) {
    return input == input_named(s, "indices") ? EVERY_AXIS : 0;
}

static const OpDef rows[] = {
    {"GatherBlockQuantized", AXES(of_indices)},
};

const Family microsoft_blocks_axes = FAMILY(MICROSOFT_DOMAIN, rows);
