// The registry takes rows on trust, so a wrong one would be ignored or would hide another without a word.
#include "onnx/rewrite/builder.h"
#include "tests/unit/support.h"

#include <stdio.h>

#define FAMILY_FILE(folder, name, table) extern const Family table;
#include "mapping/families.def"
#undef FAMILY_FILE

typedef struct {
    const char *folder, *name;
    const Family *family;
} FamilyFile;

typedef SPAN(FamilyFile) FamilyFiles;

static const FamilyFile builtin_files[] = {
#define FAMILY_FILE(folder, name, table) {#folder, #name, &(table)},
#include "mapping/families.def" // NOLINT(readability-duplicate-include)
#undef FAMILY_FILE
};

// What the rows so far have said of one operator.
typedef struct {
    const char *family;
#define COLUMN(type, name, span) int name##_since;
#include "onnx/registry/columns.def"
#undef COLUMN
} Stated;

typedef struct {
    Registry registry;
    Table stated;   // By domain and name.
    Table patterns; // By name.
    Buffer faults;
    const FamilyFile *file;
    const OpDef *row;
} Review;

static void complain(Review *r, const char *fault) {
    append(&r->faults, "mapping/%s/%s.c: %s %s\n", r->file->folder, r->file->name, r->row->name, fault);
}

static Stated *stated_of(Review *r, const Operator *op) {
    Arena *arena = r->faults.arena;
    Stated **stated = (Stated **)table_slot(arena, &r->stated, text(arena, "%s.%s", op->domain, op->name));
    if (!*stated)
        *stated = COPY_ARRAY(arena, Stated, &(Stated){r->file->name}, 1);
    return *stated;
}

// Rows are applied in their written order, so each must start after the last that has the same column.
static void review_column(Review *r, const Operator *op, const char *column, ColumnSpan span, int *last_since) {
    Arena *arena = r->faults.arena;
    int first = op->versions.items[0].signature->since, since = r->row->since ? r->row->since : first;
    if (since <= *last_since)
        complain(r, text(arena, "overrides the .%s of its row for version %d", column, *last_since));
    if (span == ONE_VERSION && since == first)
        complain(r, text(arena, "has .%s at its first version, to which no step leads", column));
    *last_since = since;
}

// Operators may share a pattern, and patterns a name, which then has one summary.
static void review_patterns(Review *r) {
    Arena *arena = r->faults.arena;
    for (const Pattern *pattern = r->row->patterns; pattern && (pattern->name || pattern->rewrite); pattern++) {
        if (!pattern->name || !pattern->rewrite || !pattern->summary) {
            complain(r, "has a pattern without a name, a summary or a function");
            continue;
        }
        const Pattern **first = (const Pattern **)table_slot(arena, &r->patterns, pattern->name);
        if (*first && !same_text((*first)->summary, pattern->summary))
            complain(r, text(arena, "has another pattern's name, %s", pattern->name));
        *first = pattern;
    }
}

static void review_row(Review *r) {
    Arena *arena = r->faults.arena;
    const OpDef *row = r->row;
    const char *domain = row->domain ? row->domain : r->file->family->domain;
    const Operator *op = registry_find(&r->registry, domain, row->name);
    if (!op) {
        complain(r, text(arena, "is no operator of the domain '%s'", domain));
        return;
    }
    const OpVersion *version = version_at(op, row->since);
    if (row->since && (!version || version->signature->since != row->since))
        complain(r, text(arena, "has no version %d", row->since));
    review_patterns(r);
    Stated *stated = stated_of(r, op);
    if (!same_text(stated->family, r->file->name))
        complain(r, text(arena, "is of the family %s", stated->family));
#define COLUMN(type, name, span)                                                                                       \
    if (row->name)                                                                                                     \
        review_column(r, op, #name, span, &stated->name##_since);
#include "onnx/registry/columns.def" // NOLINT(readability-duplicate-include)
#undef COLUMN
}

// A line for each fault.
static const char *faults_of(Arena *arena, FamilyFiles files) {
    Review r = {.faults = {.arena = arena}};
    r.registry = builtin_registry();
    EACH (file, files)
        EACH (row, file->family->rows) {
            r.file = file;
            r.row = row;
            review_row(&r);
        }
    registry_free(&r.registry);
    return buffer_text(&r.faults);
}

static void test_builtin_rows(void **state) {
    (void)state;
    Arena arena = {0};
    const char *faults = faults_of(&arena, (FamilyFiles){builtin_files, COUNT(builtin_files)});
    if (*faults) {
        fputs(faults, stderr);
        fail_msg("these rows are wrong");
    }
    arena_free(&arena);
}

// `first` stands in mapping/ops/activation.c, and `second` in mapping/opsets, in the file of `family`.
typedef struct {
    const char *name;
    OpDef first, second;
    const char *family, *expected;
} Pair;

static Value *unchanged(Builder *b, Site *s) {
    (void)b;
    return value_at(s->node->inputs, 0);
}

static Value *declined(Builder *b, Site *s) {
    (void)s;
    return refuse(b, "it never applies");
}

static const Pair pairs[] = {
    {"a shared pattern",
     {"Relu", .patterns = PATTERNS({"a", "goes", unchanged})},
     {"Elu", .patterns = PATTERNS({"a", "goes", unchanged})},
     "activation",
     ""},
    {"a pattern's name twice",
     {"Relu", .patterns = PATTERNS({"a", "goes", unchanged})},
     {"Elu", .patterns = PATTERNS({"a", "stays", declined})},
     "activation",
     "*another pattern's name, a*"},
    {"a pattern without a summary",
     {"Relu", PURE},
     {"Relu", .patterns = PATTERNS({"a", NULL, unchanged})},
     "activation",
     "*a summary or*"},
    {"other columns", {"Relu", PURE}, {"Relu", .lower = unchanged}, "activation", ""},
    {"a later version", {"Relu", PURE}, {"Relu", PURE, .since = 6, .up = unchanged}, "activation", ""},
    {"one name in two domains", {"Gelu", PURE}, {"Gelu", PURE, .domain = MICROSOFT_DOMAIN}, "microsoft_fused", ""},
    {"a misspelt name",
     {"Relu", PURE},
     {"Rleu", PURE},
     "activation",
     "mapping/opsets/activation.c: Rleu is no operator*"},
    {"a wrong domain", {"Relu", PURE}, {"Relu", PURE, .domain = ML_DOMAIN}, "activation", "*no operator*'ai.onnx.ml'*"},
    {"a column twice", {"Relu", .torch = "a"}, {"Relu", .torch = "b"}, "activation", "*overrides the .torch*"},
    {"the first version by its number", {"Gelu", PURE}, {"Gelu", PURE, .since = 20}, "activation", "*overrides*20*"},
    {"an earlier version last", {"Relu", PURE, .since = 6}, {"Relu", PURE}, "activation", "*overrides*version 6*"},
    {"between versions", {"Relu", PURE}, {"Relu", PURE, .since = 7}, "activation", "*has no version 7*"},
    {"before the first version", {"Relu", PURE}, {"Gelu", PURE, .since = 19}, "activation", "*has no version 19*"},
    {"a step from nothing", {"Relu", PURE}, {"Relu", .down = unchanged}, "activation", "*.down at its first version*"},
    {"two families", {"Relu", PURE}, {"Relu", .lower = unchanged}, "linear", "*is of the family activation*"},
};

static void test_pair(void **state) {
    const Pair *pair = *state;
    Arena arena = {0};
    const Family first = {ONNX_DOMAIN, {&pair->first, 1}}, second = {ONNX_DOMAIN, {&pair->second, 1}};
    const FamilyFile files[] = {{"ops", "activation", &first}, {"opsets", pair->family, &second}};
    assert_matches(faults_of(&arena, (FamilyFiles){files, COUNT(files)}), pair->expected);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_builtin_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL) | RUN_ROWS(pairs, test_pair);
}
