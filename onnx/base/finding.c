#include "onnx/base/finding.h"

#include "onnx/base/limits.h"
#include "onnx/base/text.h"

Severity finding_severity(const Finding *finding) {
    Severity usual = rules[finding->rule].severity;
    if (finding->harmless)
        return SEVERITY_NOTE;
    return finding->unproven && usual == SEVERITY_ERROR ? SEVERITY_WARNING : usual;
}

static void keep(Arena *arena, const char **string) {
    if (!*string)
        return;
    size_t length = strnlen(*string, MAX_MESSAGE_BYTES + 1);
    *string = length > MAX_MESSAGE_BYTES ? text(arena, "%.*s...", MAX_MESSAGE_BYTES, *string)
                                         : text_copy(arena, *string, length);
}

static bool may_ignore(const Findings *findings, Severity severity) {
    return !(findings->keeps_errors && severity == SEVERITY_ERROR);
}

bool findings_ask_place(const Findings *findings, RuleId rule) {
    return findings->exemptions && findings->exemptions->rules[rule];
}

bool findings_exempt(const Findings *findings, const Finding *finding) {
    return findings_ask_place(findings, finding->rule) && may_ignore(findings, finding_severity(finding)) &&
           findings->exemptions->covers(findings->exemptions, finding);
}

// `finding` is NULL while its place is not yet known.
static bool absorb(Findings *findings, RuleId rule, Severity severity, const Finding *finding) {
    findings->has_fault |= severity == SEVERITY_ERROR;
    if (findings->ignored && findings->ignored[rule] && may_ignore(findings, severity))
        return true;
    if (finding ? findings_exempt(findings, finding) : findings_ask_place(findings, rule))
        return finding;
    if (findings->folded_into[rule]) {
        findings->list.items[findings->folded_into[rule] - 1].count++;
        return true;
    }
    size_t *total = &findings->totals[severity];
    if (*total < (findings->limit ? findings->limit : MAX_FINDINGS))
        return false;
    ++*total;
    return true;
}

bool findings_absorb(Findings *findings, RuleId rule, bool unproven) {
    return absorb(findings, rule, finding_severity(&(Finding){.rule = rule, .unproven = unproven}), NULL);
}

void findings_add(Findings *findings, Finding finding) {
    if (absorb(findings, finding.rule, finding_severity(&finding), &finding))
        return;
    Location *at = &finding.location;
    const char **strings[] = {&finding.message, &finding.help, &at->graph,        &at->op_type, &at->node_name,
                              &at->value,       &at->module,   &at->module_class, &at->source};
    for (size_t i = 0; i < COUNT(strings); i++)
        keep(&findings->arena, strings[i]);
    finding.count = finding.count ? finding.count : 1;
    ++*(finding.known ? &findings->known_count : &findings->totals[finding_severity(&finding)]);
    PUSH(&findings->arena, findings->list, finding);
    if (rules[finding.rule].folds)
        findings->folded_into[finding.rule] = findings->list.count;
}

void findings_add_first(Findings *findings, Finding finding) {
    size_t others = findings->list.count;
    findings_add(findings, finding);
    if (findings->list.count == others)
        return;
    Finding *items = findings->list.items, added = items[others];
    memmove(items + 1, items, others * sizeof *items);
    items[0] = added;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        if (findings->folded_into[rule])
            findings->folded_into[rule] = findings->folded_into[rule] % findings->list.count + 1;
}

void findings_mark_known(Findings *findings, Finding *finding) {
    finding->known = true;
    findings->totals[finding_severity(finding)]--;
    findings->known_count++;
}

size_t findings_omitted(const Findings *findings) {
    const size_t *totals = findings->totals;
    return totals[SEVERITY_ERROR] + totals[SEVERITY_WARNING] + totals[SEVERITY_NOTE] + findings->known_count -
           findings->list.count;
}

void findings_filter(Findings *findings, bool (*keeps)(const Finding *, const void *), const void *context) {
    Findings kept = {.limit = findings->limit,
                     .exemptions = findings->exemptions,
                     .ignored = findings->ignored,
                     .keeps_errors = findings->keeps_errors};
    EACH (finding, findings->list)
        if (keeps(finding, context))
            findings_add(&kept, *finding);
    findings_free(findings);
    *findings = kept;
}

static bool has_marked_rule(const Finding *finding, const void *marks) {
    return ((const bool *)marks)[finding->rule];
}

void findings_keep_rules_of(Findings *findings, const Findings *others) {
    bool present[RULE_COUNT] = {0};
    EACH (finding, others->list)
        present[finding->rule] = true;
    findings_filter(findings, has_marked_rule, present);
}

void findings_free(Findings *findings) {
    arena_free(&findings->arena);
    *findings = (Findings){0};
}
