#include "cli/report/difference.h"

#include "cli/report/section.h"
#include "onnx/compare/difference.h"

// Without --all, the lists stop here, so that the summary fits a screen.
enum { LISTED_PORTS = 5, LISTED_SYMBOLS = 3, LISTED_REQUIREMENTS = 4, LISTED_OPSETS = 6, LISTED_OPERATORS = 16 };
enum { SHOWN_NAME_BYTES = 40, SHOWN_REASON_BYTES = 110, OPERATORS_WIDTH = 96 };

typedef struct {
    Arena *arena;
    const Difference *difference;
    bool lists_all, has_folded;
    DifferenceSummary summary;
} Summarizer;

// Ports that changed in the same way, as the caches of a language model do.
typedef struct {
    const PortChange *first;
    size_t count;
} PortGroup;

static const char *shortened(Summarizer *s, const char *words, size_t most) {
    if (s->lists_all || strlen(words) <= most)
        return words;
    while (most && (words[most] & 0xC0) == 0x80)
        most--;
    s->has_folded = true;
    return text(s->arena, "%.*s...", (int)most, words);
}

static size_t listed(Summarizer *s, size_t count, size_t most) {
    bool folds = !s->lists_all && count > most;
    s->has_folded |= folds;
    return folds ? most : count;
}

static void add_rest(Summarizer *s, size_t rest, const char *noun) {
    if (rest)
        ROW(&s->summary.table, text(s->arena, "and %s", counted(s->arena, rest, text(s->arena, "more %s", noun))));
}

static const char *port_text(Arena *arena, const char *type, bool has_default) {
    return !type ? "none" : has_default ? text(arena, "%s, with a default", type) : type;
}

static bool has_new_name(const PortChange *change) {
    return change->old_name && change->new_name && !same_text(change->old_name, change->new_name);
}

static void add_port_group(Summarizer *s, const char *noun, PortGroup group) {
    Arena *arena = s->arena;
    const PortChange *change = group.first;
    const char *name = shortened(s, change->old_name ? change->old_name : change->new_name, SHOWN_NAME_BYTES);
    const char *now = port_text(arena, change->new_type, change->has_default);
    s->has_folded |= group.count > 1;
    ROW(&s->summary.table,
        group.count > 1 ? text(arena, "%s %s and %zu more", noun, name, group.count - 1)
                        : text(arena, "%s %s", noun, name),
        port_text(arena, change->old_type, change->had_default),
        has_new_name(change) ? text(arena, "%s, named %s", now, shortened(s, change->new_name, SHOWN_NAME_BYTES)) : now,
        change->breaks ? "breaks callers" : "");
}

// The few are listed one by one. What breaks callers comes first.
static void add_ports(Summarizer *s, const char *noun, const PortChanges *ports, bool have_moved) {
    Arena *arena = s->arena;
    LIST(PortGroup *) groups = {0};
    Table by_change = {0};
    for (int breaks = 1; breaks >= 0; breaks--)
        EACH (change, ports->changes) {
            if (change->breaks != breaks)
                continue;
            const char *key = text(arena, "%d%d %s\n%s", breaks, has_new_name(change),
                                   port_text(arena, change->old_type, change->had_default),
                                   port_text(arena, change->new_type, change->has_default));
            PortGroup **group = (PortGroup **)table_slot(arena, &by_change, key);
            if (!*group || s->lists_all || ports->changes.count <= LISTED_PORTS)
                PUSH(arena, groups, *group = COPY_ARRAY(arena, PortGroup, &(PortGroup){change}, 1));
            (*group)->count++;
        }
    if (!groups.count || have_moved || ports->old_count != ports->new_count)
        ROW(&s->summary.table, text(arena, "%ss", noun), grouped(arena, (int64_t)ports->old_count),
            grouped(arena, (int64_t)ports->new_count),
            have_moved     ? "in another order"
            : groups.count ? ""
                           : "the same");
    size_t rest = ports->changes.count;
    for (size_t i = 0; i < listed(s, groups.count, LISTED_PORTS); i++) {
        add_port_group(s, noun, *groups.items[i]);
        rest -= groups.items[i]->count;
    }
    add_rest(s, rest, noun);
}

static void add_sizes(Summarizer *s) {
    const Difference *d = s->difference;
    size_t count = listed(s, d->symbols.count, LISTED_SYMBOLS);
    for (size_t i = 0; i < count; i++)
        ROW(&s->summary.table, "symbol", d->symbols.items[i].old_name, d->symbols.items[i].new_name, "renamed");
    add_rest(s, d->symbols.count - count, "symbol");
    Names dropped = d->dropped_requirements, added = d->added_requirements;
    size_t rows = dropped.count > added.count ? dropped.count : added.count;
    count = listed(s, rows, LISTED_REQUIREMENTS);
    for (size_t i = 0; i < count; i++)
        ROW(&s->summary.table, "requires", i < dropped.count ? shortened(s, dropped.items[i], SHOWN_NAME_BYTES) : "",
            i < added.count ? shortened(s, added.items[i], SHOWN_NAME_BYTES) : "");
    add_rest(s, rows - count, "requirement");
}

static void add_version(Summarizer *s, const char *what, Count version) {
    Arena *arena = s->arena;
    ROW(&s->summary.table, what, version.before ? text(arena, "%lld", (long long)version.before) : "none",
        version.after ? text(arena, "%lld", (long long)version.after) : "none");
}

static void add_versions(Summarizer *s) {
    const Difference *d = s->difference;
    size_t count = listed(s, d->opsets.count, LISTED_OPSETS);
    for (size_t i = 0; i < count; i++)
        add_version(s, text(s->arena, "opset %s", d->opsets.items[i].name), d->opsets.items[i]);
    add_rest(s, d->opsets.count - count, "opset");
    if (d->ir_version.before != d->ir_version.after)
        add_version(s, "IR version", d->ir_version);
}

static const char *count_text(Arena *arena, int64_t count, size_t uncounted) {
    return !uncounted ? grouped(arena, count) : count ? text(arena, "at least %s", grouped(arena, count)) : "not known";
}

static void add_measure(Summarizer *s, const char *what, Measure measure, bool is_bytes, Bindings at) {
    Arena *arena = s->arena;
    Names remark = {0};
    if (measure.before != measure.after)
        PUSH(arena, remark, growth_text(arena, measure));
    if (measure.is_past_limit)
        PUSH(arena, remark, "past --max-growth");
    if (at.count)
        PUSH(arena, remark, text(arena, "at %s", sizes_text(arena, at)));
    ROW(&s->summary.table, what,
        is_bytes ? size_text(arena, (uint64_t)measure.before)
                 : count_text(arena, measure.before, measure.uncounted_before),
        is_bytes ? size_text(arena, (uint64_t)measure.after)
                 : count_text(arena, measure.after, measure.uncounted_after),
        joined(arena, remark, ", "));
}

static void add_operators(Summarizer *s) {
    Counts operators = s->difference->operators;
    size_t count = listed(s, operators.count, LISTED_OPERATORS);
    for (const Count *it = operators.items; count && it < operators.items + count; it++)
        PUSH(s->arena, s->summary.operators,
             text(s->arena, "%s %+lld%s", shortened(s, it->name, SHOWN_NAME_BYTES), (long long)(it->after - it->before),
                  !it->before  ? " (new)"
                  : !it->after ? " (gone)"
                               : ""));
    if (count < operators.count)
        PUSH(s->arena, s->summary.operators, text(s->arena, "and %zu more", operators.count - count));
}

static bool folds_with(const TargetChange *last, const TargetChange *next) {
    return next->position == last->position + 1 && same_text(last->runtime, next->runtime) &&
           last->loads == next->loads;
}

// A run of releases gets the reason of its newest.
static void add_targets(Summarizer *s) {
    Arena *arena = s->arena;
    const Difference *d = s->difference;
    const TargetChange *first = d->targets.items;
    EACH (last, d->targets) {
        if (last + 1 < d->targets.items + d->targets.count && folds_with(last, last + 1))
            continue;
        const char *version = first == last ? NULL : last->name + strlen(last->runtime) + 1;
        const char *reason = last->loads ? "" : shortened(s, last->reason, SHOWN_REASON_BYTES);
        ROW(&s->summary.targets, version ? text(arena, "%s to %s", first->name, version) : first->name,
            text(arena, "%s%s", last->loads ? "now loads it" : "no longer loads it",
                 last->is_documented ? " (as documented)" : ""),
            version && *reason ? text(arena, "%s %s", version, reason) : reason);
        first = last + 1;
    }
}

static void add_changes(Summarizer *s) {
    const Difference *d = s->difference;
    ROW(&s->summary.table, "", "old", "new");
    add_ports(s, "input", &d->inputs, d->inputs_moved);
    add_ports(s, "output", &d->outputs, d->outputs_moved);
    add_sizes(s);
    add_versions(s);
    add_measure(s, "nodes", d->nodes, false, (Bindings){0});
    add_measure(s, "parameters", d->parameters, false, (Bindings){0});
    if (d->has_macs)
        add_measure(s, "multiply-adds", d->macs, false, d->macs_at);
    add_measure(s, "file", d->file_bytes, true, (Bindings){0});
    add_operators(s);
    add_targets(s);
}

DifferenceSummary summarize_difference(Arena *arena, const Options *options, const Job *job) {
    const Difference *d = job->difference;
    Summarizer s = {arena, d, options->all, .summary = {.table = {arena, 4}, .targets = {arena, 3}}};
    Names *remarks = &s.summary.remarks;
    if (is_unchanged(d))
        PUSH(arena, *remarks, "no change in the inputs, outputs, legal sizes, opsets, operator counts or size");
    else
        add_changes(&s);
    if (s.has_folded)
        PUSH(arena, *remarks, "--all lists every change in full");
    if (!d->has_macs)
        PUSH(arena, *remarks, "an error is ignored, so legal sizes, multiply-adds and targets were not compared");
    if (d->unjudged_targets)
        PUSH(arena, *remarks,
             text(arena, "the models are large, so %s not judged; --all judges every one",
                  d->unjudged_targets > 1 ? text(arena, "%zu targets were", d->unjudged_targets) : "1 target was"));
    if (d->shared_findings)
        PUSH(arena, *remarks,
             text(arena, "left out: %s like the old model's", counted(arena, d->shared_findings, "finding")));
    if (!options->runs_models)
        PUSH(arena, *remarks, "the weights' values were not compared; --run compares what the models compute");
    return s.summary;
}

static void print_operators(Sink *sink, Arena *arena, Names operators) {
    if (!operators.count)
        return;
    styled_line(sink, BOLD, "Operators");
    Buffer row = {.arena = arena};
    for (size_t i = 0; i < operators.count; i++) {
        if (row.length && row.length + strlen(operators.items[i]) >= OPERATORS_WIDTH) {
            line(sink, " %s", row.data);
            row.length = 0;
        }
        append(&row, " %s%s", operators.items[i], i + 1 < operators.count ? "," : "");
    }
    line(sink, " %s", row.data);
}

void print_difference(Sink *sink, const Options *options, Job *job) {
    DifferenceSummary summary = summarize_difference(&job->arena, options, job);
    styled_line(sink, BOLD, "From %s to %s", job->difference->old_path, job->path);
    print_grid(sink, 2, &summary.table);
    print_operators(sink, &job->arena, summary.operators);
    print_section(sink, "Targets", &summary.targets);
    EACH (remark, summary.remarks)
        styled_line(sink, summary.table.cells.count ? DIM : PLAIN, "  %s", *remark);
    put(sink, "\n");
}
