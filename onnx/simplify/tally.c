// Keeping count of what each pattern does.
#include "onnx/simplify/simplifier.h"

bool is_skipped(const Simplifier *sim, const Pattern *pattern) {
    EACH (name, sim->skipped)
        if (same_text(*name, pattern->name))
            return true;
    return false;
}

static PatternTally *tally_of(Simplifier *sim, const Pattern *pattern) {
    EACH (known, sim->done->patterns)
        if (same_text(known->name, pattern->name))
            return known;
    PUSH(&sim->r->model->document->arena, sim->done->patterns, (PatternTally){pattern->name, pattern->summary});
    return &sim->done->patterns.items[sim->done->patterns.count - 1];
}

void credit_pattern(Simplifier *sim, const Pattern *pattern, Bulk before) {
    PatternTally *own = tally_of(sim, pattern);
    own->count++;
    own->removed.nodes += before.nodes - sim->r->gained.nodes;
    own->removed.constant_bytes += before.constant_bytes - sim->r->gained.constant_bytes;
}
