// Which findings a baseline covers.
#include "onnx/config/baseline.h"
#include "onnx/config/renumbering.h"
#include "tests/unit/support.h"

#define AT(graph, index, name, value_)                                                                                 \
    { graph, "Add", name, index, .value = (value_) }
#define CLASH "Add cannot broadcast float[2,3] with float[2]"
#define FAULT(index, name)                                                                                             \
    { RULE_SHAPE_BROADCAST, false, CLASH, .location = AT("", index, name, NULL) }
#define SAYING(words)                                                                                                  \
    { RULE_SHAPE_BROADCAST, false, words, .location = AT("", 1, "add", NULL) }
#define DOUBT(index)                                                                                                   \
    { RULE_SHAPE_BROADCAST, true, CLASH, .location = AT("", index, NULL, NULL) }
#define IN_MODULE(name, module_)                                                                                       \
    {                                                                                                                  \
        RULE_SHAPE_BROADCAST, false, CLASH, .location = { "", "Add", name, .module = (module_) }                       \
    }
#define IN_GRAPH(path)                                                                                                 \
    { RULE_SHAPE_BROADCAST, false, CLASH, .location = AT(path, 0, NULL, NULL) }
#define GROUP(rule, words, name, times)                                                                                \
    { rule, false, words, .location = AT("", 0, name, NULL), .count = (times) }
#define UNUSED(words, times)                                                                                           \
    { RULE_LINT_UNUSED_INPUT, false, words, .count = (times) }

typedef struct {
    const char *name;
    Finding before[3], after[3];
    const char *marks; // For each finding after: k if it is known, else n.
    size_t gone;
} Pairing;

static const Pairing pairings[] = {
    {"a node that moved", {FAULT(3, NULL)}, {FAULT(4, NULL)}, "k"},
    {"a generated name", {FAULT(3, "node_Add_12")}, {FAULT(4, "node_Add_13")}, "k"},
    {"the first of its kind no more", {FAULT(3, "/layer/Add")}, {FAULT(4, "/layer/Add_1")}, "k"},
    {"another layer", {FAULT(3, "/layers.0/Add")}, {FAULT(3, "/layers.1/Add")}, "n", 1},
    {"a name that a person gave", {FAULT(3, "fc1")}, {FAULT(3, "fc2")}, "n", 1},
    {"another module", {IN_MODULE("node_add_1", "a")}, {IN_MODULE("node_add_1", "b")}, "n", 1},
    {"stripped metadata", {IN_MODULE("node_add_1", "a")}, {IN_MODULE("node_add_2", NULL)}, "k"},
    {"the module decides",
     {IN_MODULE("node_add_1", "b")},
     {IN_MODULE("node_add_1", "a"), IN_MODULE("node_add_2", "b")},
     "nk"},
    {"a subgraph that moved",
     {IN_GRAPH("If#3.then_branch/Loop#0.body")},
     {IN_GRAPH("If#4.then_branch/Loop#2.body")},
     "k"},
    {"the other branch", {IN_GRAPH("If#3.then_branch")}, {IN_GRAPH("If#3.else_branch")}, "n", 1},
    {"a second of a known kind", {FAULT(3, NULL)}, {FAULT(4, NULL), FAULT(5, NULL)}, "kn"},
    {"the exact match comes first", {FAULT(5, NULL)}, {FAULT(4, NULL), FAULT(5, NULL)}, "nk"},
    {"the same name comes next", {FAULT(1, "Add_7")}, {FAULT(4, "Add_6"), FAULT(5, "Add_7")}, "nk"},
    {"one of two is gone", {FAULT(3, NULL), FAULT(4, NULL)}, {FAULT(9, NULL)}, "k", 1},
    {"a warning covers no error", {DOUBT(3)}, {FAULT(3, NULL)}, "n", 1},
    {"an error covers a warning", {FAULT(3, NULL)}, {DOUBT(3)}, "k"},
    {"but an error first", {FAULT(3, NULL)}, {DOUBT(3), FAULT(4, NULL)}, "nk"},
    {"a node in a message", {SAYING("as Mul (node 3) did")}, {SAYING("as Mul (node 12) did")}, "k"},
    {"names in a message", {SAYING("'val_9' is float[unk__3]")}, {SAYING("'val_10' is float[unk__4]")}, "k"},
    {"other words", {SAYING("float[2] does not fit float[2,3]")}, {SAYING(CLASH ": axis 1 is 3 against 2")}, "k"},
    {"other sizes", {SAYING("it has float[2,3]")}, {SAYING("it has float[3,2]")}, "n", 1},
    {"another type", {SAYING("no kernel with double")}, {SAYING("no kernel with float")}, "n", 1},
    {"another attribute", {SAYING("a node's 'alpha'")}, {SAYING("a node's 'beta'")}, "n", 1},
    {"another attribute with the same value",
     {SAYING("it has strides=[0,1]")},
     {SAYING("it has dilations=[0,1]")},
     "n",
     1},
    {"sizes that changed places", {SAYING("axis 0 is 2 against 3")}, {SAYING("axis 0 is 3 against 2")}, "n", 1},
    {"another string", {SAYING("mode=\"a\" here")}, {SAYING("mode=\"b\" here")}, "n", 1},
    {"a folded finding that shrank", {UNUSED("'a'", 3)}, {UNUSED("'b'", 2)}, "k"},
    {"a folded finding that grew", {UNUSED("'a'", 2)}, {UNUSED("'a'", 3)}, "n"},
    {"a folded finding of something else", {UNUSED("'a'", 1)}, {UNUSED("'b'", 1)}, "n", 1},
    {"the first of a target's group is mended",
     {GROUP(RULE_TARGET_RANK, "up to 4, and 'a' is float[2]", "a", 3)},
     {GROUP(RULE_TARGET_RANK, "up to 4, and 'b' is float[3]", "b", 2)},
     "k"},
    {"a target's group grows",
     {GROUP(RULE_TARGET_KERNEL, "double", "a", 2)},
     {GROUP(RULE_TARGET_KERNEL, "double", "b", 3)},
     "n"},
    {"a group of another cause",
     {GROUP(RULE_TARGET_KERNEL, "double", "a", 3)},
     {GROUP(RULE_TARGET_KERNEL, "int8", "b", 1)},
     "n",
     1},
    {"a group of one elsewhere",
     {GROUP(RULE_TARGET_KERNEL, "double", "a", 1)},
     {GROUP(RULE_TARGET_KERNEL, "double", "b", 1)},
     "n",
     1},
    {"other nodes fall back too",
     {GROUP(RULE_TARGET_FALLBACK, "2 pieces", "a", 1)},
     {GROUP(RULE_TARGET_FALLBACK, "3 pieces", "a", 1)},
     "k"},
    {"more nodes with a stack trace",
     {{RULE_LINT_LEAKED_PATH, false, "/a", .count = 8}},
     {{RULE_LINT_LEAKED_PATH, false, "/b", .count = 9}},
     "k"},
    {"an unknown operator's first node",
     {{RULE_OPERATOR_UNJUDGED, false, "my.Add", .location = AT("", 1, "a", NULL)}},
     {{RULE_OPERATOR_UNJUDGED, false, "my.Add", .location = AT("If#0.else_branch", 0, "b", NULL)}},
     "k"},
    {"a file that was not read", {{RULE_FILE_LIMIT, false, "deep"}}, {{RULE_FILE_LIMIT, false, "deep"}}, "n"},
};

static void remember(Arena *arena, KnownModel *model, Finding it) {
    PUSH(arena, model->findings,
         (KnownFinding){it.rule, finding_severity(&it), it.message, it.location, it.count ? it.count : 1});
}

static void test_pairing(void **state) {
    const Pairing *row = *state;
    Findings findings = {0};
    KnownModel earlier = {0};
    for (size_t i = 0; i < COUNT(row->before) && row->before[i].message; i++)
        remember(&findings.arena, &earlier, row->before[i]);
    for (size_t i = 0; i < COUNT(row->after) && row->after[i].message; i++)
        findings_add(&findings, row->after[i]);
    assert_int_equal(mark_known(&earlier, &findings), row->gone);
    Buffer marks = {.arena = &findings.arena};
    EACH (finding, findings.list)
        append_string(&marks, finding->known ? "k" : "n");
    assert_string_equal(buffer_text(&marks), row->marks);
    assert_int_equal(findings_omitted(&findings), 0);
    findings_free(&findings);
}

typedef struct {
    const char *name, *without_counters;
} Naming;

static const Naming namings[] = {
    {"val_109", "val"},
    {"109", ""},
    {"input.12", "input"},
    {"onnx::Add_37", "onnx::Add"},
    {"/layer1/Add_1_output_0", "/layer1/Add_output"},
    {"Transpose__123:0", "Transpose:"},
    {"Plus214", "Plus"},
    {"n3", "n"},
    {"layers.10.weight", "layers.10.weight"},
    {"conv_3x3", "conv_3x3"},
    {"conv12", "conv12"},
};

static void test_naming(void **state) {
    const Naming *row = *state;
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    append_name(&out, row->name, NO_COUNTERS);
    assert_string_equal(buffer_text(&out), row->without_counters);
    arena_free(&arena);
}

typedef struct {
    const char *name;
    size_t others; // Findings of the baseline that stand before the right one, at the same place.
    bool is_found;
} Crowd;

static const Crowd crowds[] = {
    {"the last candidate", MAX_MATCH_CANDIDATES - 1, true},
    {"past the last candidate", MAX_MATCH_CANDIDATES, false},
};

static void test_crowd(void **state) {
    const Crowd *row = *state;
    Findings findings = {0};
    KnownModel earlier = {0};
    for (size_t i = 0; i <= row->others; i++)
        remember(&findings.arena, &earlier, (Finding)SAYING(i < row->others ? "rank 1" : "rank 2"));
    findings_add(&findings, (Finding)SAYING("its rank is 2"));
    mark_known(&earlier, &findings);
    assert_int_equal(findings.known_count, row->is_found);
    findings_free(&findings);
}

typedef struct {
    const char *name;
    size_t count;
} Flood;

static const Flood floods[] = {{"all are listed", MAX_BASELINE_FINDINGS}, {"one is not", MAX_BASELINE_FINDINGS + 1}};

// What is past the limit cannot be matched, so it fails even if the baseline has it.
static void test_flood(void **state) {
    const Flood *row = *state;
    Findings findings = {.limit = MAX_BASELINE_FINDINGS};
    KnownModel earlier = {0};
    for (size_t i = 0; i < row->count; i++) {
        remember(&findings.arena, &earlier, (Finding)FAULT(i, NULL));
        findings_add(&findings, (Finding)FAULT(i, NULL));
    }
    mark_known(&earlier, &findings);
    assert_int_equal(findings.totals[SEVERITY_ERROR], row->count - MAX_BASELINE_FINDINGS);
    findings_free(&findings);
}

int main(void) {
    return RUN_ROWS(pairings, test_pairing) | RUN_ROWS(namings, test_naming) | RUN_ROWS(crowds, test_crowd) |
           RUN_ROWS(floods, test_flood);
}
