#include "onnx/analyze/tally.h"

#include "onnx/analyze/count.h"

#include <stdlib.h>
#include <string.h>

void tally(Tallier *tallier, const char *name, int64_t macs) {
    Tally **slot = (Tally **)table_slot(tallier->arena, &tallier->by_name, name);
    if (!*slot)
        PUSH(tallier->arena, tallier->found, *slot = COPY_ARRAY(tallier->arena, Tally, &(Tally){name}, 1));
    (*slot)->nodes++;
    (*slot)->macs = saturated_sum((*slot)->macs, macs);
}

static int by_falling_weight(const void *first, const void *second) {
    const Tally *a = first, *b = second;
    if (a->macs != b->macs)
        return a->macs < b->macs ? 1 : -1;
    return a->nodes == b->nodes ? strcmp(a->name, b->name) : a->nodes < b->nodes ? 1 : -1;
}

Tallies sorted_tallies(const Tallier *tallier) {
    Tallies tallies = {0};
    EACH (found, tallier->found)
        PUSH(tallier->arena, tallies, **found);
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof(Tally), by_falling_weight);
    return tallies;
}
