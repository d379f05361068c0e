#include "tests/unit/reshaping.h"

#include <stdlib.h>

static InputShape read_shape(Arena *arena, const char *word) {
    char *rest = (char *)text(arena, "%s", word);
    const char *input = strsep(&rest, "=");
    LIST(StatedSize) sizes = {0};
    while (rest) {
        StatedSize size = {SIZE_NAME, .name = strsep(&rest, ",")};
        if (strspn(size.name, DIGITS))
            size = (StatedSize){SIZE_NUMBER, strtoll(size.name, NULL, 10)};
        PUSH(arena, sizes, size);
    }
    return (InputShape){input, {sizes.items, sizes.count, true}};
}

Goal goal_of(Arena *arena, const char *request) {
    Goal goal = {0};
    Names words = words_of(arena, request);
    EACH (word, words) {
        if (**word == '<')
            PUSH(arena, goal.cut.inputs, *word + 1);
        else if (**word == '>')
            PUSH(arena, goal.cut.outputs, *word + 1);
        else
            PUSH(arena, goal.shapes, read_shape(arena, *word));
    }
    return goal;
}

static const char *outcome_of(Checked *checked) {
    const Graph *graph = checked->analysis->model->graph;
    Buffer out = {.arena = &checked->arena};
    EACH (input, graph->inputs)
        append(&out, "%s: %s ", (*input)->name, type_text(out.arena, &(*input)->declarations->type));
    append_string(&out, "=>");
    EACH (output, graph->declared_outputs)
        append(&out, " %s: %s", (*output)->value->name, type_text(out.arena, &(*output)->type));
    append(&out, " | %s", nodes_text(checked, graph));
    return out.data;
}

void test_reshaping(void **state) {
    const Reshaping *test = *state;
    Checked checked;
    check_text(&checked, test->model, (CheckOptions){0});
    Goal goal = goal_of(&checked.arena, test->request);
    if (!checked.model || (has_errors(&checked.findings) && !mends_faults(&goal)))
        fail_msg("the source is at fault:\n%s", findings_text(&checked.arena, &checked.findings));
    convert_model(&checked.analysis, &goal, &checked.findings);
    const char *said = findings_text(&checked.arena, &checked.findings);
    if (starts_with(test->expected, "refused: ")) {
        assert_true(has_errors(&checked.findings));
        assert_contains(said, test->expected + strlen("refused: "));
    } else if (has_errors(&checked.findings))
        fail_msg("%s", said);
    else
        assert_matches(outcome_of(&checked), test->expected);
    checked_free(&checked);
}
