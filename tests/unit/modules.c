#include "tests/unit/modules.h"

#include "onnx/module/module.h"

void test_module(void **state) {
    const ModuleCase *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    Program program = has_errors(&checked.findings)
                          ? (Program){0}
                          : write_program(&checked.arena, checked.analysis, "weights", &checked.findings);
    if (!program.source)
        fail_msg("there is no module:\n%s", findings_text(&checked.arena, &checked.findings));
    assert_matches(program.source, text(&checked.arena, "*%s*", test->holds));
    if (test->lacks && program.source && strstr(program.source, test->lacks))
        fail_msg("there is %s in\n%s", test->lacks, program.source);
    Names types = {0};
    EACH (entry, program.state)
        PUSH(&checked.arena, types, element_name(entry->tensor->element));
    if (test->state)
        assert_string_equal(joined(&checked.arena, types, " "), test->state);
    save_on_request(&checked, test->name, "onnx");
    checked_free(&checked);
}
