#include "tests/unit/calls.h"

#include "onnx/annotate/call.h"

static const char *abbreviated(Arena *arena, const char *call) {
    const char *found = strstr(call, NN);
    return found ? text(arena, "%.*sF.%s", (int)(found - call), call, abbreviated(arena, found + strlen(NN))) : call;
}

void test_call(void **state) {
    const CallCase *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    if (has_errors(&checked.findings))
        fail_msg("the model is at fault:\n%s", findings_text(&checked.arena, &checked.findings));
    NodeList nodes = checked.model->graph->nodes;
    Site site = site_of(checked.analysis, nodes.items[nodes.count - 1]);
    Call call = call_for(&checked.arena, &site);
    if (call.expression)
        assert_matches(abbreviated(&checked.arena, call.expression), test->expected);
    else if (starts_with(test->expected, "no call: "))
        assert_contains(call.note, test->expected + strlen("no call: "));
    else
        fail_msg("there is no call: %s", call.note);
    if (test->equivalent)
        assert_string_equal(call.equivalent ? call.equivalent : "none", test->equivalent);
    if (call.expression)
        save_on_request(&checked, test->name, "onnx");
    checked_free(&checked);
}
