// JUnit XML: a suite for each model, and a failing case for each finding that fails it.
#include "cli/report/report.h"

static const char *escaped(Arena *arena, const char *string) {
    return markup_text(arena, printable(arena, string));
}

static const char *details(Arena *arena, const Finding *finding) {
    const char *place = place_text(arena, &finding->location), *origin = origin_text(arena, &finding->location);
    Buffer out = {.arena = arena};
    append(&out, "%s: %s", severity_name(finding_severity(finding)), escaped(arena, message_text(arena, finding)));
    const char *const labels[] = {"at", "from", "help:"}, *const texts[] = {place, origin, help_text(arena, finding)};
    for (size_t i = 0; i < COUNT(labels); i++)
        if (texts[i])
            append(&out, "\n%s %s", labels[i], escaped(arena, texts[i]));
    return out.data;
}

// GitLab shows only one of the cases that share a name.
static const char *case_name(Arena *arena, Table *taken, const Finding *finding) {
    const char *place = place_text(arena, &finding->location);
    const char *name = text(arena, "%s%s%s", rules[finding->rule].name, place ? " at " : "", place ? place : "");
    size_t **count = (size_t **)table_slot(arena, taken, name);
    *count = *count ? *count : NEW(arena, size_t);
    return ++**count > 1 ? text(arena, "%s (%zu)", name, **count) : name;
}

static void begin(Sink *sink, const Report *report) {
    (void)report;
    put(sink, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"onnxvet\">\n");
}

static void write_job(Sink *sink, const Report *report, Job *job) {
    (void)report;
    Arena *arena = &job->arena;
    const char *path = escaped(arena, job->path);
    size_t failures = 0;
    Buffer cases = {.arena = arena}, remarks = {.arena = arena};
    Table taken = {0};
    EACH (finding, job->findings.list) {
        failures += fails_job(job, finding);
        if (fails_job(job, finding))
            append(&cases,
                   "    <testcase classname=\"%s\" file=\"%s\" name=\"%s\">\n      <failure type=\"%s\" "
                   "message=\"%s\">%s</failure>\n    </testcase>\n",
                   path, path, escaped(arena, case_name(arena, &taken, finding)), rules[finding->rule].name,
                   escaped(arena, message_text(arena, finding)), details(arena, finding));
        else if (is_shown(job, finding))
            append(&remarks, "%s [%s]\n", details(arena, finding), rules[finding->rule].name);
    }
    if (job->findings.known_count || job->baseline.gone)
        append(&remarks, "%s\n", standing_text(arena, job->findings.known_count, job->baseline.gone));
    if (job->data_files.count)
        append(&remarks, "%s\n", escaped(arena, data_files_text(arena, job)));
    if (!failures)
        append(&cases, "    <testcase classname=\"%s\" file=\"%s\" name=\"%s\"/>\n", path, path, path);
    put(sink, text(arena, "  <testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", path,
                   failures ? failures : 1, failures));
    put(sink, cases.data);
    put(sink, remarks.length ? text(arena, "    <system-out>%s</system-out>\n", remarks.data) : "");
    put(sink, "  </testsuite>\n");
}

static void end(Sink *sink, const Report *report) {
    (void)report;
    put(sink, "</testsuites>\n");
}

const Writer junit_writer = {"junit", begin, write_job, end};
