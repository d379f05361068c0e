#include "onnx/compare/difference.h"
#include "tests/unit/support.h"

#include <stdlib.h>

typedef struct {
    const char *name, *before, *after;
    const char *expected; // The findings, a line each: severity and message. * stands for any text.
    const char *limit;    // For --max-growth.
} Row;

#define RELU(type) "(" type " x) => (y) { y = Relu(x) }"
#define SAME(type) "(" type " x) => (y) { y = Identity(x) }"
#define TWO(first, second) "(" first " a, " second " b) => (y, z) { y = Relu(a) z = Relu(b) }"
#define JOINED(first, second) "(" first " a, " second " b) => (y) { y = Concat<axis = 1>(a, b) }"
#define GAIN "{ y = Mul(x, g) }"
#define POSITIONS(count)                                                                                               \
    "(float[n] x) => (y) <int64[1] all = {" #count "}, int64[1] zero = {0}> "                                          \
    "{ t = ConstantOfShape(all) s = Shape(x) p = Slice(t, zero, s) y = Add(x, p) }"
#define BLOCKS(size)                                                                                                   \
    "(float[n] x) => (y) <int64[2] s = {-1, " #size                                                                    \
    "}, int64[1] flat = {-1}> { b = Reshape(x, s) y = Reshape(b, flat) }"
#define WINDOW(size) "(float[1,1,t] x) => (y) { p = MaxPool<kernel_shape = [" #size "]>(x) y = GlobalMaxPool(p) }"
#define CACHED(nodes) "(float[1,1,t] past, float[1,1,1] x) => (y) { " nodes " }"
#define UNIQUE(declared) "(float[n] x) => (float[" declared "] y) { y = Unique(x) }"
#define IR3 "<ir_version: 3, opset_import: [\"\": 8]> g "
#define PRODUCT(rows) "(float[" rows ",4] x, float[4,4] w) => (y) { y = MatMul(x, w) }"
#define PRODUCTS(rows) "(float[" rows ",4] x, float[4,4] w) => (y) { h = MatMul(x, w) y = MatMul(h, w) }"

static const Row inputs[] = {
    {"nothing", RELU("float[n,3]"), RELU("float[n,3]"), ""},
    {"symbols swapped", RELU("float[n,m]"), RELU("float[m,n]"), ""},
    {"a symbol loses its name", RELU("float[n,3]"), RELU("float[?,3]"), ""},
    {"an axis freed", RELU("float[1,3]"), RELU("float[n,3]"), ""},
    {"an axis fixed, told once", RELU("float[n,3]"), RELU("float[1,3]"),
     "error input 'x' takes less: float[n,3] became float[1,3]"},
    {"one symbol fixed in two inputs", TWO("float[n]", "float[n]"), TWO("float[2]", "float[2]"),
     "error input 'a' takes less: float[n] became float[2]; that size also narrows 1 other input"},
    {"two symbols fixed in one input", RELU("float[n,m]"), RELU("float[1,2]"),
     "error input 'x' takes less: float[n,m] became float[1,2]"},
    {"fixed at the only size that worked", JOINED("float[n,1]", "float[2,1]"), JOINED("float[2,1]", "float[2,1]"), ""},
    {"another fixed size", JOINED("float[2,1]", "float[2,3]"), JOINED("float[2,2]", "float[2,2]"),
     "error input 'a' takes less: *\nerror input 'b' takes less: *"},
    {"two axes tied", TWO("float[n]", "float[m]"), TWO("float[n]", "float[n]"),
     "error input 'b' takes less: float[m] became float[n], so axis 0 must now equal axis 0 of 'a'"},
    {"two axes untied", TWO("float[n]", "float[n]"), TWO("float[n]", "float[m]"), ""},
    {"tied as a node had them", JOINED("float[?,1]", "float[?,1]"), JOINED("float[n,1]", "float[n,1]"), ""},
    {"equal numbers tied", TWO("float[2]", "float[2]"), TWO("float[n]", "float[n]"), ""},
    {"unequal numbers tied", RELU("float[2,3]"), RELU("float[n,n]"),
     "error input 'x' takes less: *, so axis 1 must now equal axis 0"},
    {"another rank", "(float[n] x) => (y) { y = Size(x) }", "(float[n,1] x) => (y) { y = Size(x) }",
     "error input 'x' has another rank: float[n] became float[n,1]"},
    {"any rank", RELU("float[n]"), RELU("float[]"), ""},
    {"no longer any rank", RELU("float[]"), RELU("float[n]"), "error input 'x' takes less: float became float[n]"},
    {"another type", RELU("float[n]"), "(double[n] x) => (y) { y = Cast<to = 1>(x) }",
     "error input 'x' has another type: float[n] became double[n]"},
    {"renamed", RELU("float[n]"), "(float[m] image) => (y) { y = Relu(image) }",
     "error input 'x' is now named 'image'"},
    {"added", RELU("float[n]"), "(float[n] x, float g) => (y) " GAIN, "error input 'g' is new: *"},
    {"removed", "(float[n] x, float g) => (y) " GAIN, RELU("float[n]"), "error input 'g' is gone: it was float[]"},
    {"added with a default", RELU("float[n]"), "(float g = {2}, float[n] x) => (y) " GAIN, ""},
    {"gains a default", "(float[n] x, float g) => (y) " GAIN, "(float[n] x, float g = {2}) => (y) " GAIN, ""},
    {"loses its default", "(float[n] x, float g = {2}) => (y) " GAIN, "(float[n] x, float g) => (y) " GAIN,
     "error input 'g' has lost its default*"},
    {"its default becomes a constant", "(float[n] x, float g = {2}) => (y) " GAIN,
     "(float[n] x) => (y) <float g = {2}> " GAIN, "warning input 'g', which had a default, is gone*"},
    {"its default has another precision", "(float[n] x, float g = {2}) => (y) " GAIN,
     "(float[n] x, double g = {2}) => (y) { h = Cast<to = 1>(g) y = Mul(x, h) }", "note input 'g', *has another type"},
    {"its default has another shape", "(float[2] x, float[2] g = {2, 3}) => (y) " GAIN,
     "(float[2] x, float[1] g = {2}) => (y) " GAIN, "warning input 'g', which had a default, has another shape"},
    {"the weights of IR version 3", IR3 "(float[n] x, float g = {2}) => (y) " GAIN,
     "(float[n] x) => (y) <float g = {2}> " GAIN, ""},
    {"an optional added", RELU("float[n]"), "(float[n] x, optional(float) g) => (y) { y = Relu(x) }", ""},
    {"made optional", RELU("float[n]"), "(optional(float[n]) x) => (y) { y = OptionalGetElement(x) }", ""},
    {"no longer optional", "(optional(float[n]) x) => (y) { y = OptionalGetElement(x) }", RELU("float[n]"),
     "error input 'x' has another type*"},
    {"a sequence's items fixed", "(seq(float[?]) x) => (y) { y = SequenceLength(x) }",
     "(seq(float[3]) x) => (y) { y = SequenceLength(x) }",
     "error input 'x' takes less: seq(float[?]) became seq(float[3])"},
    {"a map's keys", "(map(int64, float) x, float a) => (y) { y = Relu(a) }",
     "(map(string, float) x, float a) => (y) { y = Relu(a) }", "error input 'x' has another type*"},
    {"made sparse", "(float[2] x, float a) => (y) { y = Relu(a) }",
     "(sparse_tensor(float[2]) x, float a) => (y) { y = Relu(a) }", "error input 'x' has another type*"},
    {"reordered", "(float[n] x, float g) => (y) " GAIN, "(float g, float[n] x) => (y) " GAIN,
     "warning the inputs have another order: 'g' now comes before 'x'"},
};

static const Row legal_sizes[] = {
    {"a shorter table", POSITIONS(512), POSITIONS(256), "error *needs n <= 256, and the old model took n=257"},
    {"a longer table", POSITIONS(256), POSITIONS(512), ""},
    {"a table where there was none", RELU("float[n]"), POSITIONS(100000), "error *took n=100001"},
    {"a table below a fixed size", RELU("float[300]"), POSITIONS(256), "error *took n=300"},
    {"a table above a fixed size", RELU("float[200]"), POSITIONS(256), ""},
    {"larger blocks", BLOCKS(4), BLOCKS(8), "error *needs n % 8 == 0, and the old model took n=4"},
    {"smaller blocks", BLOCKS(8), BLOCKS(4), ""},
    {"blocks beyond a table", BLOCKS(64), POSITIONS(1000), "error *took n=1024"},
    {"a wider window", WINDOW(3), WINDOW(5), "error *needs t >= 5, and the old model took t=3"},
    {"a node ties two axes", "(float[n,1] a, float[m,1] b) => (y) { y = Concat<axis = 1>(a, a) }",
     JOINED("float[n,1]", "float[m,1]"), "error the inputs take fewer sizes: Concat now needs *"},
    {"no empty cache", CACHED("c = Concat<axis = 2>(past, x) y = MaxPool<kernel_shape = [1]>(c)"),
     CACHED("p = MaxPool<kernel_shape = [1]>(past) y = Concat<axis = 2>(p, x)"), "warning *the old model took t=0"},
    {"no empty batch", "(float[n,4] x) => (y) { y = Relu(x) }",
     "(float[n,4] x) => (y) <int64[2] s = {0, -1}> { y = Reshape(x, s) }", ""},
    {"the old model may have had the demand", "(float[n] x, int64[2] s) => (y) { b = Reshape(x, s) y = Relu(b) }",
     "(float[n] x, int64[2] s) => (y) <int64[2] own = {-1, 4}> { y = Reshape(x, own) }",
     "warning *and the old model shows no fault at n=1"},
};

static const Row outputs[] = {
    {"added", RELU("float[n]"), "(float[n] x) => (y, z) { y = Relu(x) z = Neg(x) }", ""},
    {"added in front", RELU("float[n]"), "(float[n] x) => (z, y) { y = Relu(x) z = Neg(x) }",
     "warning the outputs have another order: 'y' moved from position 0 to 1"},
    {"removed, told once", "(float[n] x) => (z, y) { y = Relu(x) z = Neg(x) }", RELU("float[n]"),
     "error output 'z' is gone: it was float[n]"},
    {"given twice", "(float[n] x) => (y, y) { y = Relu(x) }", "(float[n] x) => (y, y) { y = Relu(x) }", ""},
    {"renamed", RELU("float[n]"), "(float[n] x) => (z) { z = Relu(x) }", "error output 'y' is now named 'z'"},
    {"another type", RELU("float[n]"), "(float[n] x) => (y) { y = Cast<to = 10>(x) }",
     "error output 'y' has another type: float[n] became float16[n]"},
    {"made a sequence", SAME("float[n]"), "(float[n] x) => (y) { y = SequenceConstruct(x) }",
     "error output 'y' has another type*"},
    {"another rank", RELU("float[n]"), "(float[n] x) => (y) { y = Flatten(x) }", "error output 'y' has another shape*"},
    {"transposed", RELU("float[n,m]"), "(float[n,m] x) => (y) { y = Transpose(x) }",
     "error *float[n,m] became float[m,n], so axis 0 is *"},
    {"transposed behind swapped names", RELU("float[n,m]"), "(float[m,n] x) => (y) { y = Transpose(x) }",
     "error output 'y' has another shape*"},
    {"doubled", RELU("float[n]"), "(float[n] x) => (y) { y = Concat<axis = 0>(x, x) }",
     "error *axis 0 is 2, not 1, at n=1"},
    {"another formula for the same size", BLOCKS(4),
     "(float[n] x) => (y) <int64[2] s = {-1, 4}> { b = Reshape(x, s) y = Relu(x) }", ""},
    {"declared under another name", "(float[n] x) => (float[n] y) { y = Relu(x) }",
     "(float[n] x) => (float[rows] y) { y = Relu(x) }", ""},
    {"no longer known", RELU("float[n]"), UNIQUE("?"),
     "warning output 'y' may have another shape: float[n] became float[?]"},
    {"no longer known, but declared as it was", RELU("float[n]"), UNIQUE("n"), ""},
    {"never known", UNIQUE("?"), UNIQUE("?"), ""},
    {"known by its declaration alone", UNIQUE("3"), UNIQUE("4"), "error *as declared, axis 0 has 4 elements, not 3"},
};

static const Row growth[] = {
    {"twice the products", PRODUCT("n"), PRODUCTS("m"),
     "*error the multiply-adds grew from 16 to 32 at n=1 (+100.0%), and --max-growth allows 99.5%", "99.5"},
    {"just the limit", PRODUCT("n"), PRODUCTS("n"), "", "100"},
    {"counted at the size that the old model takes", PRODUCT("8"), PRODUCT("n"), "", "20"},
    {"products that cannot be counted", PRODUCT("n"),
     "(float[n,4] x, float[4,4] w) => (y, z) { y = MatMul(x, w) i = NonZero(x) u = Gather(x, i) z = MatMul(u, w) }",
     "warning the multiply-adds may have grown *the cost of 1 node is not known, against 0 before", "1000"},
    {"from nothing", "(float[n] x) => (y) { y = Mul(x, x) }", "(float[n] x) => (y) <float g = {2}> " GAIN,
     "error the parameters grew from 0 to 1, and --max-growth allows 1000%", "1000"},
};

static void test_change(void **state) {
    const Row *row = *state;
    Checked before, after;
    Findings findings = {0};
    check_text(&before, row->before, (CheckOptions){0});
    check_text(&after, row->after, (CheckOptions){0});
    assert_true(before.analysis && after.analysis);
    CompareOptions options = {row->limit, row->limit ? strtod(row->limit, NULL) : 0};
    compare_models(before.analysis, after.analysis, options, &findings);
    Buffer lines = {.arena = &after.arena};
    EACH (finding, findings.list)
        append(&lines, "%s%s %s", lines.length ? "\n" : "", severity_name(finding_severity(finding)), finding->message);
    assert_matches(buffer_text(&lines), row->expected);
    size_t expected_count = *row->expected != 0;
    for (const char *at = row->expected; (at = strchr(at, '\n')); at++)
        expected_count++;
    assert_int_equal(findings.list.count, expected_count);
    findings_free(&findings);
    checked_free(&before);
    checked_free(&after);
}

int main(void) {
    return RUN_ROWS(inputs, test_change) | RUN_ROWS(legal_sizes, test_change) | RUN_ROWS(outputs, test_change) |
           RUN_ROWS(growth, test_change);
}
