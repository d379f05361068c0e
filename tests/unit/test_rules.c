// Every rule's examples do what `explain` says.
#include "onnx/check/misstated.h"
#include "onnx/repair/outlook.h"
#include "tests/unit/support.h"

static void check_example(Checked *checked, const char *model) {
    Arena scratch = {0};
    check_text(checked, text(&scratch, "%s%s", *model == '<' ? "" : EXAMPLE_HEADER, model), (CheckOptions){0});
    arena_free(&scratch);
}

static void assert_repaired(const Rule *rule) {
    Checked checked;
    check_example(&checked, rule->bad);
    advise_fitting_opset(checked.analysis, &checked.findings);
    mark_fixable(checked.analysis, &checked.findings);
    EACH (finding, checked.findings.list)
        assert_true(finding->fixable);
    const Conversion *conversion = convert_model(&checked.analysis, &(Goal){.fix = true}, &checked.findings);
    assert_string_equal(findings_text(&checked.arena, &checked.findings), "");
    bool is_listed = false;
    EACH (repair, conversion->repairs)
        is_listed |= &rules[repair->rule] == rule;
    assert_true(is_listed);
    Findings left = {0};
    check_model(checked.analysis->model, &checked.registry, (CheckOptions){0}, &left);
    assert_null(strstr(findings_text(&checked.arena, &left), rule->name));
    findings_free(&left);
    checked_free(&checked);
}

static void test_rule(void **state) {
    const Rule *rule = *state;
    assert_non_null(rule->why);
    assert_true(rule->bad ? rule->good != NULL : rule->bad_case && rule->good_case);
    // Users know these rules by their prefixes, so a new one must not lack its column.
    assert_int_equal(rule->depends_on_sizes, starts_with(rule->name, "shape/"));
    assert_int_equal(rule->always_told, starts_with(rule->name, "file/") || rule == &rules[RULE_COMPARE_UNVERIFIED]);
    if (rule->repair)
        assert_repaired(rule);
    // Those for another command are run by tests/cli/test_explain.sh.
    if (!rule->bad || !rule->good || rule->command)
        return;
    Checked checked;
    check_example(&checked, rule->bad);
    const char *said = findings_text(&checked.arena, &checked.findings);
    assert_contains(said, rule->name);
    if (checked.findings.totals[SEVERITY_ERROR] != (rule->severity == SEVERITY_ERROR))
        fail_msg("one fault must give one finding:\n%s", said);
    checked_free(&checked);
    check_example(&checked, rule->good);
    assert_string_equal(findings_text(&checked.arena, &checked.findings), "");
    checked_free(&checked);
}

int main(void) {
    return RUN_ROWS(rules, test_rule);
}
