// Python text without lambdas, and within 120 columns.
#include "onnx/python/unnest.h"
#include "onnx/python/wrap.h"
#include "tests/unit/support.h"

typedef struct {
    const char *name, *given, *expected;
} Row;

// The function's parameters are x and y.
static const Row expressions[] = {
    {"no lambda", "(x + 1, y)", "return x + 1, y"},
    {"arguments", "(lambda a, b: a * b)(x + 1, (y - 1))", "a = x + 1\nb = y - 1\nreturn a * b"},
    {"a bare name", "(lambda a: f(a, a=a).a)(x)", "return f(x, a=x).a"},
    {"swapped names", "(lambda x, y: x - y)(y, x)", "return y - x"},
    {"a name that is bound", "(lambda x: f(x=x))(x * 2)", "x_2 = x * 2\nreturn f(x=x_2)"},
    {"a name that is global", "(lambda len: len + 1)(x * 2) * len(y)", "len_2 = x * 2\nreturn (len_2 + 1) * len(y)"},
    {"a name like a digit", "(lambda l: l * l)(x + 1)", "l_2 = x + 1\nreturn l_2 * l_2"},
    {"a method of the result", "(lambda t: t.abs())(x + 1).sum()", "t = x + 1\nreturn t.abs().sum()"},
    {"a whole argument", "f(k=(lambda t: t + t)(-x))", "t = -x\nreturn f(k=t + t)"},
    {"defaults", "(lambda v, a=0.5, b=-1.0: a * v + b**2)(x)", "b = -1.0\nreturn 0.5 * x + b**2"},
    {"a star", "(lambda a, b, c: a * c)(y, *x.chunk(2, -1))", "_, c = x.chunk(2, -1)\nreturn y * c"},
    {"a star for one target", "(lambda a: a)(*x)", "(a,) = x\nreturn a"},
    {"two stars", "(lambda a, b: a + b)(*x, *y)", "a, b = *x, *y\nreturn a + b"},
    {"a starred parameter", "(lambda *new: new[0])(f(x))", "new = (f(x),)\nreturn new[0]"},
    {"a generator", "(lambda g: sum(g))(i for i in x)", "g = (i for i in x)\nreturn sum(g)"},
    {"what nothing reads", "(lambda a: (lambda b: y)(a + 1))(x + 1)", "return y"},
    {"strings", "(lambda a: f(\"(lambda a: \\\" a\", a))(x)", "return f(\"(lambda a: \\\" a\", x)"},
    {"a keyword argument", "(lambda a, b: a - b)(b=x, a=y)",
     "def compute(a, b):\n    return a - b\n\nreturn compute(b=x, a=y)"},
    {"a lambda as a value", "(lambda step: step(step(x)))(lambda t, r=y.item(): (lambda d: d * d)(t - r))",
     "r = y.item()\n\ndef step(t, r=r):\n    d = t - r\n    return d * d\n\nreturn step(step(x))"},
    {"a parameter that would hide a name", "(lambda a: f(lambda x: a + x))(x)",
     "def function(x_2):\n    return x + x_2\n\nreturn f(function)"},
    {"a variable that would hide a name", "(lambda a: [a * x for x in y])(x)", "return [x * x_2 for x_2 in y]"},
    {"a comprehension", "[(lambda a: a * i)(j + 1) for i, j in (lambda t: t * t)(-x) if j]",
     "t = -x\n\ndef step(i, a):\n    return a * i\n\nreturn [step(i, j + 1) for i, j in t * t if j]"},
    {"a value in a comprehension", "[f(lambda k: k * i) for i in x]",
     "def make_function(i):\n    def function(k):\n        return k * i\n\n    return function\n\n"
     "return [f(make_function(i)) for i in x]"},
    {"after or", "x or (lambda a: a * a)(y[0])", "def compute(a):\n    return a * a\n\nreturn x or compute(y[0])"},
    {"a branch", "f((lambda a: a * a)(y[0]) if y else x)",
     "def compute(a):\n    return a * a\n\nreturn f(compute(y[0]) if y else x)"},
    {"a conditional result", "(lambda a: a * a)(y[0]) if y else x", "if y:\n    a = y[0]\n    return a * a\nreturn x"},
    {"a walrus", "(lambda s: ([s := s + u for u in y], x))(x)", "s = x\nreturn [s := s + u for u in y], x"},
    {"after a walrus", "(lambda s: ([s := u for u in y], (lambda a: a * a)(-s)))(x)",
     "s = x\n\ndef compute(a):\n    return a * a\n\nreturn [s := u for u in y], compute(-s)"},
};

// These are written at an indent that leaves 30 columns, which the expected text leaves out.
enum { INDENT = 90 };
static const Row lines[] = {
    {"a line that just fits", "y = f(aaaaaaaaaa, bbbbbbbbbbb)", "y = f(aaaaaaaaaa, bbbbbbbbbbb)"},
    {"one column more", "y = f(aaaaaaaaaa, bbbbbbbbbbbb)", "y = f(\n    aaaaaaaaaa, bbbbbbbbbbbb\n)"},
    {"its own indent", "    y = f(aaaaaaaaaa, bbbbbbbb)", "    y = f(\n        aaaaaaaaaa, bbbbbbbb\n    )"},
    {"a header", "def f(aaaa: T, bbbb: T, cccc: T, d: T) -> tuple[T, T]:",
     "def f(\n    aaaa: T, bbbb: T, cccc: T,\n    d: T,\n) -> tuple[T, T]:"},
    {"a dict", "d = {\"a\": \"(,\", \"b\": \"\\\"]\", \"c\": \"d\"}",
     "d = {\n    \"a\": \"(,\", \"b\": \"\\\"]\",\n    \"c\": \"d\",\n}"},
    {"calls", "s = Sequential(A(), B(), Conv(aaaaaaaaaaaa, bbbbbbbb))",
     "s = Sequential(\n    A(),\n    B(),\n    Conv(\n        aaaaaaaaaaaa, bbbbbbbb\n    ),\n)"},
    {"a subscript", "y = x[aaaaaaaaaaaaaa, bbbbbbbbbbbbbb]", "y = x[\n    aaaaaaaaaaaaaa,\n    bbbbbbbbbbbbbb\n]"},
    {"a tuple of one", "y = (aaaaaaaaaaaaaa + bbbbbbbbbbbbbb,)", "y = (\n    aaaaaaaaaaaaaa\n    + bbbbbbbbbbbbbb,\n)"},
    {"the largest brackets", "y = f(aaaaaaaaaa, bbbbbb).to(float)", "y = f(\n    aaaaaaaaaa, bbbbbb\n).to(float)"},
    {"a sum", "y = aaaaaaaaaa * b + cccccccccc - d", "y = (\n    aaaaaaaaaa * b\n    + cccccccccc\n    - d\n)"},
    {"methods", "y = x.aaaaaaaaaaaaaaaaaaaaaaa().bbbbbbbbbbbbbbbbbbbbbb(1)",
     "y = (\n    x.aaaaaaaaaaaaaaaaaaaaaaa()\n    .bbbbbbbbbbbbbbbbbbbbbb(1)\n)"},
    {"a comprehension", "y = [a + b for a, b in pairs for c in a]",
     "y = [\n    a + b\n    for a, b in pairs\n    for c in a\n]"},
    {"results", "return aaaaaaaaaa, bbbbbbbbbb, cccccccccc",
     "return (\n    aaaaaaaaaa, bbbbbbbbbb,\n    cccccccccc,\n)"},
    {"targets", "aaaaaaaaaa, bbbbbbbbbb, cccccccccc = f(x)",
     "(\n    aaaaaaaaaa, bbbbbbbbbb,\n    cccccccccc,\n) = f(x)"},
    {"a loop's targets", "for aaaaaaaaaaaa, bbbbbbbbbbbb in x:", "for (\n    aaaaaaaaaaaa, bbbbbbbbbbbb\n) in x:"},
    {"a condition", "if aaaaaaaaaaaaaa and bbbbbbbbbbbbbb:", "if (\n    aaaaaaaaaaaaaa\n    and bbbbbbbbbbbbbb\n):"},
    {"a comment", "# f(aaaaaaaaaaaaaaaa, bbbbbbbbbbbbbbbb)", "# f(aaaaaaaaaaaaaaaa, bbbbbbbbbbbbbbbb)"},
    {"a trailing comment", "y = f(a)  # it's (aaaaaaaaaaaa, bbbb)", "y = f(a)  # it's (aaaaaaaaaaaa, bbbb)"},
    {"a string", "y = \"f(aaaaaaaaaaaaaaaa, bbbbbbbbbbbb)\"", "y = \"f(aaaaaaaaaaaaaaaa, bbbbbbbbbbbb)\""},
};

static const char *body_of(Arena *arena, const char *expression) {
    Buffer out = {.arena = arena};
    Names body = unnested(arena, expression, words_of(arena, "x y"));
    EACH (line, body)
        append(&out, "%s%s", line == body.items ? "" : "\n", *line);
    return buffer_text(&out);
}

static const char *repeated(Arena *arena, const char *part, size_t count) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        append_string(&out, part);
    return buffer_text(&out);
}

static void test_expression(void **state) {
    const Row *row = *state;
    Arena arena = {0};
    assert_string_equal(body_of(&arena, row->given), row->expected);
    arena_free(&arena);
}

static void test_line(void **state) {
    const Row *row = *state;
    Arena arena = {0};
    Buffer out = {.arena = &arena}, expected = {.arena = &arena};
    append_wrapped(&out, INDENT, row->given);
    for (const char *at = row->expected; *at;) {
        size_t length = strcspn(at, "\n");
        append(&expected, "%*s%.*s\n", INDENT, "", (int)length, at);
        at += length + (at[length] != '\0');
    }
    assert_string_equal(buffer_text(&out), buffer_text(&expected));
    arena_free(&arena);
}

static void an_empty_line_has_no_indent(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    append_wrapped(&out, 8, "");
    assert_string_equal(buffer_text(&out), "\n");
    arena_free(&arena);
}

static void a_long_header_is_packed(void **state) {
    (void)state;
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    append_wrapped(&out, 0, text(&arena, "def f(%sa: T):", repeated(&arena, "a: T, ", 19 * 5000)));
    const char *full = text(&arena, "    %sa: T,\n", repeated(&arena, "a: T, ", 18));
    assert_true(same_text(buffer_text(&out), text(&arena, "def f(\n%s    a: T,\n):\n", repeated(&arena, full, 5000))));
    arena_free(&arena);
}

static void nesting_too_deep_for_python_stays(void **state) {
    (void)state;
    Arena arena = {0};
    const char *deep = text(&arena, "%sx%s", repeated(&arena, "f(", 20000), repeated(&arena, ")", 20000));
    assert_true(same_text(body_of(&arena, deep), text(&arena, "return %s", deep)));
    Buffer out = {.arena = &arena};
    append_wrapped(&out, 0, deep);
    assert_true(starts_with(buffer_text(&out), "f(\n    f(\n") && ends_with(buffer_text(&out), "\n    )\n)\n"));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_line_has_no_indent),
        cmocka_unit_test(a_long_header_is_packed),
        cmocka_unit_test(nesting_too_deep_for_python_stays),
    };
    return RUN_ROWS(expressions, test_expression) + RUN_ROWS(lines, test_line) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
