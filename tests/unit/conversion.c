#include "tests/unit/conversion.h"

#include "onnx/check/site.h"
#include "onnx/config/files.h"

enum { SHOWN_ELEMENTS = 8 };

static void append_input(Buffer *out, Site *s, size_t index) {
    const Value *value = s->node->inputs.items[index];
    Reals reals;
    if (!value || value->origin != FROM_INITIALIZER || !input_reals(s, index, &reals) || reals.count > SHOWN_ELEMENTS) {
        append_string(out, !value ? "" : value->producer ? "_" : value->name);
        return;
    }
    append_string(out, input_shape(s, index).rank ? "[" : "");
    for (size_t i = 0; i < reals.count; i++)
        append(out, "%s%g", i ? "," : "", reals.items[i]);
    append_string(out, input_shape(s, index).rank ? "]" : "");
}

const char *nodes_text(Checked *checked, const Graph *graph) {
    Buffer out = {.arena = &checked->arena};
    EACH (node, graph->nodes) {
        Site s = site_of(checked->analysis, *node);
        append(&out, "%s%s", out.length ? " " : "", (*node)->op_type);
        for (size_t i = 0; i < s.attributes.count; i++)
            append(&out, "%s%s=%s", i ? ", " : "<", s.attributes.items[i].name,
                   attribute_text(out.arena, &s.attributes.items[i]));
        append_string(&out, s.attributes.count ? ">(" : "(");
        for (size_t i = 0; i < input_count(&s); i++) {
            append_string(&out, i ? ", " : "");
            append_input(&out, &s, i);
        }
        append_string(&out, ")");
    }
    return buffer_text(&out);
}

const Conversion *convert_checked(Checked *checked, Goal goal) {
    if (has_errors(&checked->findings))
        fail_msg("the source is at fault:\n%s", findings_text(&checked->arena, &checked->findings));
    const Conversion *conversion = convert_model(&checked->analysis, &goal, &checked->findings);
    checked->model = checked->analysis->model;
    return conversion;
}

Simplified *simplify_only_by(Checked *checked, const char *pattern) {
    Names all = pattern_names(&checked->document.arena, &checked->registry), skipped = {0};
    EACH (name, all)
        if (!same_text(*name, pattern))
            PUSH(&checked->document.arena, skipped, *name);
    return convert_checked(checked, (Goal){.simplify = true, .skipped = skipped})->simplified;
}

static void assert_same_type(Arena *arena, const Type *before, const Type *after) {
    bool clash = types_clash(before, after) ||
                 (before->shape.ranked && after->shape.ranked && before->shape.rank != after->shape.rank);
    for (int axis = 0; axis < before->shape.rank && axis < after->shape.rank; axis++)
        clash |= dim_is_constant(before->shape.dims[axis]) && dim_is_constant(after->shape.dims[axis]) &&
                 before->shape.dims[axis].value != after->shape.dims[axis].value;
    if (clash)
        fail_msg("an output was %s, and is now %s", type_text(arena, before), type_text(arena, after));
}

static void try_goal(const Simplification *test, Goal goal) {
    Checked source, checked;
    check_text(&source, test->model, (CheckOptions){0});
    check_text(&checked, test->model, (CheckOptions){0});
    convert_checked(&checked, goal);
    const char *said = findings_text(&source.arena, &checked.findings);
    if (starts_with(test->expected, "refused: ")) {
        assert_contains(said, "convert/refused");
        assert_contains(said, test->expected + strlen("refused: "));
    } else {
        if (has_errors(&checked.findings))
            fail_msg("%s", said);
        assert_matches(nodes_text(&checked, checked.model->graph), test->expected);
        for (size_t i = 0; i < source.model->graph->outputs.count; i++)
            assert_same_type(&source.arena, &fact_of(source.analysis, source.model->graph->outputs.items[i])->type,
                             &fact_of(checked.analysis, checked.model->graph->outputs.items[i])->type);
        save_on_request(&source, test->name, "before");
        save_on_request(&checked, test->name, "after");
        if (goal.simplify)
            assert_int_equal(convert_checked(&checked, goal)->simplified->patterns.count, 0);
    }
    checked_free(&source);
    checked_free(&checked);
}

void test_rewrite(void **state) {
    const Rewrite *test = *state;
    Opset opset = {test->domain ? test->domain : ONNX_DOMAIN, test->opset};
    try_goal(&(Simplification){test->name, test->model, test->expected}, (Goal){.opsets = {&opset, 1}});
}

void test_simplification(void **state) {
    try_goal(*state, (Goal){.simplify = true});
}

void test_lowering(void **state) {
    try_goal(*state, (Goal){.standard = true});
}

Target *target_with(Registry *registry, const char *limits) {
    Target *target;
    const char *file = text(&registry->arena, "{\"target_version\": 1, \"name\": \"npu\", %s}", limits);
    const char *mistake = read_target_file(registry, "npu.json", bytes_of(file), &target);
    if (mistake)
        fail_msg("%s", mistake);
    return target;
}

void test_workaround(void **state) {
    const Workaround *test = *state;
    Checked source;
    check_text(&source, test->model, (CheckOptions){0});
    assert_non_null(source.model);
    Target *target = target_with(&source.registry, test->limits);
    Opset own = *find_opset(source.model->opsets, ONNX_DOMAIN);
    try_goal(&(Simplification){test->name, test->model, test->expected},
             (Goal){.opsets = {&own, 1}, .targets = {&target, 1}});
    checked_free(&source);
}
