#include "cli/report/verdicts.h"

static Names remarks_of(const Verdict *verdict) {
    return verdict->reasons.count ? verdict->reasons : verdict->caveats;
}

static bool folds_with(const Verdict *first, const Verdict *next) {
    return first->runtime && next->runtime && same_text(first->runtime, next->runtime) &&
           !first->reasons.count == !next->reasons.count;
}

static const char *remark_at(Arena *arena, const Verdict *verdict, size_t index) {
    return printable(arena, without_target_name(verdict->target, remarks_of(verdict).items[index]));
}

static bool hides_remarks(const Verdict *verdict) {
    return verdict->runtime && remarks_of(verdict).count > 1;
}

// A run of releases gets the first remark of its newest. A user's own target gets all its remarks.
static void add_lines(Grid *grid, const Verdict *first, const Verdict *last) {
    Arena *arena = grid->arena;
    size_t count = remarks_of(last).count;
    const char *version = first == last ? NULL : last->target + strlen(last->runtime) + 1;
    const char *remark = count ? remark_at(arena, last, 0) : "";
    remark = count && version ? text(arena, "%s %s", version, remark) : remark;
    ROW(grid, version ? text(arena, "%s to %s", first->target, version) : printable(arena, first->target),
        text(arena, "%s%s", last->reasons.count ? "no" : "loads", last->is_documented ? "*" : ""),
        hides_remarks(last) ? text(arena, "%s (and %zu more)", remark, count - 1) : remark);
    for (size_t i = 1; i < count && !last->runtime; i++)
        ROW(grid, "", "", remark_at(arena, last, i));
}

void print_verdicts(Sink *sink, Job *job) {
    if (!job->verdicts.count)
        return;
    Grid grid = {.arena = &job->arena, .columns = 3};
    bool has_more = false, has_documented = false;
    const Verdict *first = job->verdicts.items, *end = first + job->verdicts.count;
    for (const Verdict *last = first; last < end; last++) {
        has_documented |= last->is_documented;
        if (last + 1 < end && folds_with(first, last + 1))
            continue;
        has_more |= hides_remarks(last);
        add_lines(&grid, first, last);
        first = last + 1;
    }
    styled_line(sink, BOLD, "%s", job->path);
    print_grid(sink, 2, &grid);
    if (has_documented)
        line(sink, "  * documented by its makers, not measured");
    if (has_more)
        line(sink, "  'onnxvet check --target NAME' gives all the reasons, each with its node");
}
