// Collecting what nodes demand of the symbols.
#include "onnx/check/checker.h"

bool demand_any(Site *s, Condition condition) {
    Truth truth = simplify_condition(&condition);
    Checker *checker = s->checker;
    if (truth != MAYBE || !condition.count || s->failed || !checker || checker->quiet || checker->reach != RUNS)
        return truth != NO;
    const char *key = condition_text(s->arena, &condition);
    if (table_mark(s->arena, &checker->required, key, strlen(key)))
        PUSH(s->arena, s->analysis->requirements, (Requirement){condition, s->node});
    return true;
}
