// A random valid graph, taken to a random opset, is refused or keeps the types of its outputs.
#include "tests/unit/conversion.h"
#include "tests/unit/random.h"

enum { GRAPHS = 600, MOST_NODES = 8, NEWEST_OPSET = 27, FIRST_WITH_FUNCTIONS = 11 };

// $a and $b are earlier values, $y is the result and $t the stem of local names. All but the last are float[n,4,w].
static const struct {
    int first, last; // Opsets; a `last` of 0 is the newest.
    const char *nodes;
} templates[] = {
    {7, 0, "$y = Add($a, $b)"},
    {7, 0, "$y = Max($a, $b)"},
    {7, 0, "$y = Identity($a)"},
    {7, 0, "$y = Softmax<axis = 1>($a)"},
    {7, 0, "$y = LogSoftmax($a)"},
    {7, 0, "$y = Hardmax($a)"},
    {7, 0, "$y = Dropout($a)"},
    {7, 0, "$t = Shape($a) $y = Reshape($b, $t)"},
    {7, 0, "$y = MaxPool<kernel_shape = [3], pads = [1, 1]>($a)"},
    {7, 10, "$y = Clip<min = 0.0, max = 6.0>($a)"},
    {7, 10, "$y = Pad<pads = [0, 1, 0, 0, -1, 0]>($a)"},
    {7, 12, "$t = Unsqueeze<axes = [1]>($a) $y = Squeeze<axes = [1]>($t)"},
    {7, 17, "$t = ReduceMean<axes = [1]>($a) $y = Sub($b, $t)"},
    {7, 17, "$t, $t2 = Split<axis = 1>($a) $y = Concat<axis = 1>($t2, $t)"},
    {9, 0, "$y = Erf($a)"},
    {9, 0, "$t = Less($a, $b) $y = Where($t, $a, $b)"},
    {11, 0, "$y = Round($a)"},
    {11, 0, "$t = Constant<value = int64 {1}>() $y = CumSum($a, $t)"},
    {11, 0, "$t = Constant<value = float {0.5}>() $y = Clip($a, $t)"},
    {11, 0, "$t = Constant<value = int64[4] {3, -2, 1, 0}>() $y = Gather<axis = -2>($a, $t)"},
    {12, 0, "$t = GreaterOrEqual($a, $b) $y = Cast<to = 1>($t)"},
    {12, 0, "$y = Einsum<equation = \"ijk,ijk->ijk\">($a, $b)"},
    {13, 0, "$t = Constant<value_ints = [-1]>() $t2 = ReduceSum($a, $t) $y = Mul($b, $t2)"},
    {14, 0, "$y = HardSwish($a)"},
    {14, 0, "$y = Trilu<upper = 0>($a)"},
    {15, 0, "$t = Shape<start = 1>($a) $t2 = Expand($b, $t) $y = CastLike($t2, $a)"},
    {17, 0, "$y = LayerNormalization($a, $b)"},
    {18, 0, "$t, $t2 = Split<axis = 1, num_outputs = 2>($a) $y = Concat<axis = -2>($t2, $t)"},
    {19, 0, "$t = Constant<value_ints = [0, 1, 0, 0, -1, 0]>() $y = Pad<mode = \"wrap\">($a, $t)"},
    {20, 0, "$y = Gelu($a)"},
    {23, 0, "$y = RMSNormalization($a, $b)"},
    {24, 0, "$y = Swish($a)"},
};

static int random_opset(Random *random) {
    return LOWEST_TARGET_OPSET + random_below(random, NEWEST_OPSET - LOWEST_TARGET_OPSET + 1);
}

// Nodes that compute `y` from the values v0 and on, of which there are `pool`.
static const char *random_nodes(Arena *arena, Random *random, int opset, int pool, const char *y) {
    int row;
    do
        row = random_below(random, COUNT(templates));
    while (opset < templates[row].first || (templates[row].last && opset > templates[row].last));
    int a = random_below(random, pool), b = random_below(random, pool);
    Buffer out = {.arena = arena};
    for (const char *at = templates[row].nodes; *at; at++) {
        if (*at != '$')
            append_bytes(&out, at, 1);
        else if (*++at == 'a' || *at == 'b')
            append(&out, "v%d", *at == 'a' ? a : b);
        else
            append(&out, "%s%s", y, *at == 't' ? "_t" : "");
    }
    return buffer_text(&out);
}

static const char *random_model(Arena *arena, Random *random) {
    int opset = random_opset(random), last = 2 + random_below(random, MOST_NODES);
    Buffer body = {.arena = arena}, functions = {.arena = arena};
    for (int i = 2; i <= last; i++) {
        int form = random_below(random, 6);
        if (form == 0) {
            const char *yes = random_nodes(arena, random, opset, i, text(arena, "yes%d", i));
            const char *no = random_nodes(arena, random, opset, i, text(arena, "no%d", i));
            append(&body, "v%d = If(c) <then_branch = t () => (yes%d) { %s }, else_branch = e () => (no%d) { %s }>\n",
                   i, i, yes, i, no);
        } else if (form == 1 && opset >= FIRST_WITH_FUNCTIONS) {
            append(&body, "v%d = local.F%d(v%d, v%d)\n", i, i, i - 1, random_below(random, i));
            append(&functions, "<domain: \"local\", opset_import: [\"\": %d]> F%d (v0, v1) => (r) { %s }\n", opset, i,
                   random_nodes(arena, random, opset, 2, "r"));
        } else
            append(&body, "%s\n", random_nodes(arena, random, opset, i, text(arena, "v%d", i)));
    }
    return text(arena,
                "<ir_version: 13, opset_import: [\"\": %d, \"local\": 1]>\n"
                "g (bool c, float[n,4,w] v0, float[n,4,w] v1) => (float[n,4,w] v%d) {\n%s}\n%s",
                opset, last, buffer_text(&body), buffer_text(&functions));
}

static bool converts(const char *source, Opset opset) {
    Checked checked;
    check_text(&checked, source, (CheckOptions){0});
    if (has_errors(&checked.findings))
        fail_msg("%s%s", source, findings_text(&checked.arena, &checked.findings));
    convert_checked(&checked, (Goal){.opsets = {&opset, 1}});
    EACH (finding, checked.findings.list)
        if (finding_severity(finding) == SEVERITY_ERROR && finding->rule != RULE_CONVERT_REFUSED)
            fail_msg("%sto opset %d: %s", source, (int)opset.version, finding->message);
    bool converted = !has_errors(&checked.findings);
    if (converted) {
        const Type *output = &fact_of(checked.analysis, checked.model->graph->outputs.items[0])->type;
        assert_int_equal(find_opset(checked.model->opsets, ONNX_DOMAIN)->version, opset.version);
        assert_matches(type_text(&checked.arena, output), "float[*,4,*]");
    }
    checked_free(&checked);
    return converted;
}

static void test_random_graphs(void **state) {
    (void)state;
    Random random = {1};
    int converted = 0;
    for (int i = 0; i < GRAPHS; i++) {
        Arena arena = {0};
        const char *source = random_model(&arena, &random);
        converted += converts(source, (Opset){ONNX_DOMAIN, random_opset(&random)});
        arena_free(&arena);
    }
    assert_in_range(converted, GRAPHS * 9 / 10, GRAPHS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_graphs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
