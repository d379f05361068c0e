// Reading and writing files: what is kept, and what damage is called.
#include "onnx/base/limits.h"
#include "tests/unit/files.h"
#include "tests/unit/random.h"
#include "tests/unit/support.h"

#define BINARY(literal)                                                                                                \
    { sizeof(literal) - 1, literal }
// IR version 8 and opset 18, before and after a graph.
#define HEAD "\x08\x08"
#define TAIL "\x42\x02\x10\x12"

typedef struct {
    const char *name;
    Bytes file;
    const char *said;
} Damage;

static const Damage damages[] = {
    {"nothing", {0, ""}, "is empty"},
    {"a checkpoint", BINARY("PK\x03\x04....net/data.pkl"), "PyTorch checkpoint"},
    {"an archive", BINARY("PK\x03\x04....net.onnx"), "ZIP archive"},
    {"safetensors", BINARY("\x40\0\0\0\0\0\0\0{\"w\":{}}"), "safetensors"},
    {"a web page", BINARY("\n <!DOCTYPE html><p>"), "HTML page"},
    {"UTF-16", BINARY("\xff\xfe<\0i\0r\0"), "UTF-16"},
    {"zeros", BINARY("\0\0\0\0"), "not an ONNX model"},
    {"no graph", BINARY(HEAD TAIL), "it has no graph"},
    {"a cut", BINARY(HEAD "\x3a\x20\x12\x01g"), "at least 29 bytes more"},
    {"a group that does not end", BINARY(HEAD "\x3a\x00" TAIL "\xa3\x06\x08\x01"), "no legal field"},
    {"a group that ends as another", BINARY(HEAD "\x3a\x00" TAIL "\xa3\x06\xac\x06"), "no legal field"},
    {"a NUL in a name", BINARY(HEAD "\x3a\x04\x12\x02g\0" TAIL), "name of a GraphProto holds a NUL"},
    {"a number for a graph", BINARY(HEAD "\x38\x01" TAIL), "wrong encoding"},
    {"a field past its parent", BINARY(HEAD "\x3a\x02\x12\x09" TAIL), "runs past its end"},
    {"an unfinished number", BINARY(HEAD "\x3a\x05\x2a\x03\x0a\x01\x80" TAIL), "cannot be decoded"},
    {"part of a float", BINARY(HEAD "\x3a\x07\x2a\x05\x22\x03xyz" TAIL), "cannot be decoded"},
    {"a tag of six bytes", BINARY(HEAD "\x3a\x08\x92\x80\x80\x80\x80\x00\x01g" TAIL), "cannot be decoded"},
    {"a run of numbers that breaks off", BINARY(HEAD "\x3a\x08\x2a\x06\x08\x01\x08\x01\x08\x80" TAIL),
     "byte 10: dims of a TensorProto runs past its end"},
};

static void test_damage(void **state) {
    const Damage *test = *state;
    Checked checked;
    check_bytes(&checked, "test.onnx", test->file, (CheckOptions){0});
    assert_null(checked.model);
    assert_int_equal(checked.findings.list.count, 1);
    assert_contains(findings_text(&checked.arena, &checked.findings), test->said);
    checked_free(&checked);
}

static void append_varint(Buffer *out, uint64_t number) {
    for (; number > 0x7F; number >>= 7)
        append_bytes(out, &(uint8_t){(uint8_t)(number | 0x80)}, 1);
    append_bytes(out, &(uint8_t){(uint8_t)number}, 1);
}

static void append_field(Buffer *out, uint64_t number, Buffer contents) {
    append_varint(out, number << 3 | 2);
    append_varint(out, contents.length);
    append_bytes(out, contents.data, contents.length);
}

static Buffer noise(Arena *arena, Random *random, int length, int lowest) {
    Buffer out = {.arena = arena};
    while (length-- > 0)
        append_bytes(&out, &(uint8_t){(uint8_t)(lowest + random_below(random, 256 - lowest))}, 1);
    return out;
}

// A field from a later version of ONNX.
static void append_unknown(Buffer *out, Random *random) {
    if (random_below(random, 2))
        append_field(out, 900, noise(out->arena, random, random_below(random, 40), 0));
}

static Buffer random_tensor(Arena *arena, Random *random) {
    Buffer tensor = {.arena = arena};
    int count = random_below(random, 2) ? random_below(random, 9) + 1 : 200 + random_below(random, 30000);
    bool raw = random_below(random, 2);
    append_string(&tensor, "\x08");
    append_varint(&tensor, (uint64_t)count);
    append_string(&tensor, "\x10\x01");
    if (!raw)
        append_field(&tensor, 4, noise(arena, random, 4 * count, 0));
    append_field(&tensor, 8, noise(arena, random, 9, 1));
    if (raw)
        append_field(&tensor, 9, noise(arena, random, 4 * count, 0));
    append_unknown(&tensor, random);
    return tensor;
}

static Buffer random_graph(Arena *arena, Random *random, int depth) {
    Buffer graph = {.arena = arena};
    for (int nodes = random_below(random, 3); nodes > 0; nodes--) {
        Buffer node = {.arena = arena}, attribute = {.arena = arena};
        append_field(&node, 4, noise(arena, random, 5, 1));
        if (depth && random_below(random, 2))
            append_field(&attribute, 6, random_graph(arena, random, depth - 1));
        else
            append_field(&attribute, 5, random_tensor(arena, random));
        append_field(&node, 5, attribute);
        append_unknown(&node, random);
        append_field(&graph, 1, node);
    }
    for (int weights = random_below(random, 3); weights > 0; weights--)
        append_field(&graph, 5, random_tensor(arena, random));
    append_unknown(&graph, random);
    return graph;
}

static void loading_then_saving_keeps_the_bytes(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        Arena arena = {0};
        Random random = {seed};
        Buffer model = {.arena = &arena};
        append_string(&model, HEAD);
        append_field(&model, 7, random_graph(&arena, &random, 3));
        append_string(&model, TAIL);
        append_unknown(&model, &random);
        const char *source = write_file(&arena, "source.onnx", (Bytes){model.length, model.data});
        Document document = {0};
        Findings findings = {0};
        assert_int_equal(document_load(&document, source, &findings), 0);
        assert_null(document_save(&document, source, (SaveOptions){0}, &findings));
        Bytes saved = read_file(&arena, source);
        assert_int_equal(saved.length, model.length);
        assert_memory_equal(saved.data, model.data, model.length);
        document_free(&document);
        arena_free(&arena);
    }
}

typedef struct {
    const char *name;
    Bytes file, saved; // `saved` is empty if it is `file`.
    const char *said;
} Oddity;

#define NAMED_GRAPH "\x3a\x03\x12\x01g"
#define GROUP "\xa3\x06\x13\x0a\x02hi\x14\x08\x01\xa4\x06"

static const Oddity oddities[] = {
    {"a NUL in a doc string", BINARY(HEAD "\x3a\x08\x12\x01g\x52\x03x\0y" TAIL)},
    {"a NUL in a metadata value", BINARY(HEAD NAMED_GRAPH TAIL "\x72\x07\x0a\x01k\x12\x02v\0")},
    {"groups", BINARY(HEAD "\x3a\x0f\x12\x01g" GROUP TAIL GROUP)},
    {"a graph in two parts", BINARY(HEAD "\x3a\x06\x12\x01x\xa0\x06\x01" TAIL "\x3a\x06\x12\x01g\x52\x01z"),
     BINARY(HEAD "\x3a\x09\x12\x01g\x52\x01z\xa0\x06\x01" TAIL)},
    // The element type and the shape of the value v come in a type each.
    {"parts within parts",
     BINARY(HEAD "\x3a\x14\x12\x01g\x6a\x0f\x0a\x01v\x12\x04\x0a\x02\x08\x01\x12\x04\x0a\x02\x12\x00" TAIL),
     BINARY(HEAD "\x3a\x10\x12\x01g\x6a\x0b\x0a\x01v\x12\x06\x0a\x04\x08\x01\x12\x00" TAIL)},
    {"a later choice replaces an earlier",
     BINARY(HEAD "\x3a\x12\x12\x01g\x6a\x0d\x0a\x01v\x12\x02\x22\x00\x12\x04\x0a\x02\x08\x01" TAIL),
     BINARY(HEAD "\x3a\x0e\x12\x01g\x6a\x09\x0a\x01v\x12\x04\x0a\x02\x08\x01" TAIL)},
    // The dims [1,1,1] of the float t come single, packed, and single again.
    {"a list in three parts",
     BINARY(HEAD "\x3a\x17\x12\x01g\x2a\x12\x08\x01\x10\x01\x0a\x01\x01\x42\x01t\x08\x01\x4a\x04wxyz" TAIL),
     BINARY(HEAD "\x3a\x16\x12\x01g\x2a\x11\x08\x01\x08\x01\x08\x01\x10\x01\x42\x01t\x4a\x04wxyz" TAIL)},
    {"two files joined", BINARY(HEAD NAMED_GRAPH TAIL HEAD NAMED_GRAPH TAIL), BINARY(HEAD NAMED_GRAPH TAIL TAIL),
     "a second model begins at byte 11"},
};

static void test_oddity(void **state) {
    const Oddity *test = *state;
    Checked checked;
    check_bytes(&checked, "test.onnx", test->file, (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    assert_int_equal(checked.findings.totals[SEVERITY_WARNING], test->said != NULL);
    assert_contains(findings_text(&checked.arena, &checked.findings), test->said ? test->said : "");
    const char *path = path_in_folder(&checked.arena, "odd.onnx");
    assert_null(document_save(&checked.document, path, (SaveOptions){0}, &checked.findings));
    Bytes saved = read_file(&checked.arena, path), expected = test->saved.length ? test->saved : test->file;
    assert_int_equal(saved.length, expected.length);
    assert_memory_equal(saved.data, expected.data, expected.length);
    checked_free(&checked);
}

static bool loads_with_type_depth(int messages) {
    Arena arena = {0};
    Buffer inner = {.arena = &arena};
    // The model holds the graph, that an input, and that a type; from there, sequences and types take turns.
    for (int level = messages; level > 0; level--) {
        Buffer outer = {.arena = &arena};
        append_string(&outer, level == 1 ? HEAD : "");
        append_field(&outer, level == 1 ? 7 : level == 2 ? 11 : level == 3 ? 2 : level % 2 ? 1 : 4, inner);
        inner = outer;
    }
    Checked checked;
    check_bytes(&checked, "test.onnx", (Bytes){inner.length, inner.data}, (CheckOptions){0});
    bool loads = checked.model != NULL;
    assert_true(loads || checked.findings.list.items[0].rule == RULE_FILE_LIMIT);
    checked_free(&checked);
    arena_free(&arena);
    return loads;
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    assert_true(loads_with_type_depth(MAX_MESSAGE_DEPTH));
    assert_false(loads_with_type_depth(MAX_MESSAGE_DEPTH + 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loading_then_saving_keeps_the_bytes),
        cmocka_unit_test(nesting_has_a_limit),
    };
    return make_folder(NULL) || (RUN_ROWS(damages, test_damage) | RUN_ROWS(oddities, test_oddity) |
                                 cmocka_run_group_tests(tests, NULL, NULL) | remove_folder(NULL));
}
