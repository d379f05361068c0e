#include "cli/report/verdicts.h"

static Names remarks_of(const Verdict *verdict) {
    return verdict->reasons.count ? verdict->reasons : verdict->caveats;
}

static const char *first_remark(const Verdict *verdict) {
    Names remarks = remarks_of(verdict);
    return remarks.count ? without_target_name(verdict->target, remarks.items[0]) : "";
}

static bool folds_with(const Verdict *first, const Verdict *next) {
    return first->runtime && next->runtime && same_text(first->runtime, next->runtime) &&
           !first->reasons.count == !next->reasons.count;
}

// The remark is that of the newest, which is the nearest to a release that judges otherwise.
static void add_line(Grid *grid, const Verdict *first, const Verdict *last) {
    Arena *arena = grid->arena;
    size_t remarks = remarks_of(last).count;
    const char *version = last->runtime ? last->target + strlen(last->runtime) + 1 : "";
    ROW(grid, first == last ? printable(arena, first->target) : text(arena, "%s to %s", first->target, version),
        text(arena, "%s%s", last->reasons.count ? "no" : "loads", last->is_documented ? "*" : ""),
        text(arena, "%s%s%s%s", first != last && remarks ? version : "", first != last && remarks ? " " : "",
             printable(arena, first_remark(last)), remarks > 1 ? text(arena, " (and %zu more)", remarks - 1) : ""));
}

void print_verdicts(Sink *sink, Job *job) {
    if (!job->verdicts.count)
        return;
    Grid grid = {.arena = &job->arena, .columns = 3};
    bool has_more = false, has_documented = false;
    const Verdict *first = job->verdicts.items, *end = first + job->verdicts.count;
    for (const Verdict *last = first; last < end; last++) {
        has_more |= remarks_of(last).count > 1;
        has_documented |= last->is_documented;
        if (last + 1 < end && folds_with(first, last + 1))
            continue;
        add_line(&grid, first, last);
        first = last + 1;
    }
    styled_line(sink, BOLD, "%s", job->path);
    print_grid(sink, 2, &grid);
    if (has_documented)
        line(sink, "  * documented by its makers, not measured");
    if (has_more)
        line(sink, "  'onnxvet check --target NAME' gives all the reasons, each with its node");
}
