// Each limit of onnx/base/limits.h, on both sides. test_operator_limits.c has those of single operators, test_load.c
// the depth of messages, and tests/cli/test_annotate.sh the nodes that a report lists.
#include "onnx/analyze/loops.h"
#include "onnx/analyze/memory.h"
#include "onnx/analyze/packing.h"
#include "onnx/annotate/call.h"
#include "onnx/check/bounds.h"
#include "onnx/compare/difference.h"
#include "onnx/compare/sizes.h"
#include "onnx/config/files.h"
#include "onnx/dim/expr.h"
#include "onnx/evaluate/compute.h"
#include "onnx/module/module.h"
#include "onnx/rewrite/builder.h"
#include "onnx/rewrite/calls.h"
#include "onnx/target/check.h"
#include "onnx/weights/check.h"
#include "tests/unit/files.h"
#include "tests/unit/reshaping.h"

#include <unistd.h>

#define LOCAL "\"\": 18, \"local\": 1"
#define FUNCTION "\n<domain: \"local\", opset_import: [" LOCAL "]> "

// Tells whether something of that size is still within the limit.
typedef struct {
    const char *name;
    bool (*is_within)(Arena *, int size);
    int within, past;
} Limit;

// Each copy of the pattern has its number for every #, and the next number for every +.
static const char *repeated(Arena *arena, const char *pattern, int count) {
    Buffer out = {.arena = arena};
    for (int i = 0; i < count; i++)
        for (const char *at = pattern; *at; at++) {
            if (*at == '#' || *at == '+')
                append(&out, "%d", i + (*at == '+'));
            else
                append_bytes(&out, at, 1);
        }
    return buffer_text(&out);
}

static const char *summary_of(Arena *arena, const char *model) {
    Checked checked;
    check_text(&checked, model, (CheckOptions){0});
    const char *summary = text(arena, "%s", summarize(&checked));
    checked_free(&checked);
    return summary;
}

static bool is_taken(Arena *arena, const char *model) {
    return !strstr(summary_of(arena, model), "file/limit");
}

static bool rank(Arena *arena, int size) {
    return is_taken(arena, text(arena, "(float[1%s] x) => (y) { y = Relu(x) }", repeated(arena, ",1", size - 1)));
}

#define ONE_CALL "(float[n] x) => (y) { y = local.f(x) }"
#define IMPORTING_FUNCTION "\n<domain: \"local\", opset_import: [" LOCAL "%s]> f (a) => (b) { b = Relu(a) }"

static bool model_imports(Arena *arena, int size) {
    return is_taken(arena, text(arena, IMPORTS(LOCAL "%s") ONE_CALL IMPORTING_FUNCTION,
                                repeated(arena, ", \"local\": 1", size - 2), ""));
}

static bool function_imports(Arena *arena, int size) {
    return is_taken(
        arena, text(arena, IMPORTS(LOCAL) ONE_CALL IMPORTING_FUNCTION, repeated(arena, ", \"local\": 1", size - 2)));
}

static bool imported_domains(Arena *arena, int size) {
    return is_taken(arena, text(arena, IMPORTS(LOCAL ", \"other\": 1") ONE_CALL IMPORTING_FUNCTION,
                                repeated(arena, ", \"d#\": 1", size - 3)));
}

static bool function_attributes(Arena *arena, int size) {
    return is_taken(arena, text(arena, IMPORTS(LOCAL) ONE_CALL FUNCTION "f <first%s> (a) => (b) { b = Relu(a) }",
                                repeated(arena, ", p#", size - 1)));
}

static bool call_attributes(Arena *arena, int size) {
    const char *call = text(arena, "y = local.f<first=0%s>(x)", repeated(arena, ", p#=0", size - 1));
    return is_taken(arena, text(arena, IMPORTS(LOCAL) "(float[n] x) => (y) { %s }" IMPORTING_FUNCTION, call, ""));
}

static const char *chain_of_calls(Arena *arena, const char *body, int functions, const char *last) {
    return text(arena, IMPORTS(LOCAL) "(float[n] x) => (y) { y = local.f0(x) }%s" FUNCTION "f%d (a) => (b) { %s }",
                repeated(arena, text(arena, FUNCTION "f# (a) => (b) { %s }", body), functions - 1), functions - 1,
                last);
}

static bool call_depth(Arena *arena, int size) {
    return same_text(summary_of(arena, chain_of_calls(arena, "b = local.f+(a)", size, "b = Relu(a)")), "float[n]");
}

#define TWO_CALLS "t = local.f+(a) b = local.f+(t)"

// Each call is on a new shape, so the visits double with every level.
static bool repeated_visits(Arena *arena, int levels) {
    const char *grow = "c = Constant<value_floats=[0.0]>() b = Concat<axis=0>(a, c)";
    return !strstr(summary_of(arena, chain_of_calls(arena, TWO_CALLS, levels, grow)), "model/too-complex");
}

static bool expanded_nodes(Arena *arena, int levels) {
    Checked checked;
    check_text(&checked, chain_of_calls(arena, TWO_CALLS, levels, "b = Relu(a)"), (CheckOptions){0});
    bool within = can_expand(checked.model);
    if (!within) {
        convert_checked(&checked, (Goal){.inline_functions = true});
        assert_contains(findings_text(arena, &checked.findings), "file/limit");
    }
    checked_free(&checked);
    return within;
}

static int lowered_nodes_wanted, lowering_depth_left;

static Value *lower_widely(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    for (int i = 0; i < lowered_nodes_wanted; i++)
        x = EMIT(b, "Neg", x);
    return lowering_depth_left-- > 0 ? EMIT(b, "Gelu", x) : x;
}

// Gelu gets a lowering of that many nodes, which then builds on itself.
static bool lowers(int nodes, int depth) {
    Checked checked = {.registry = builtin_registry()};
    registry_find(&checked.registry, ONNX_DOMAIN, "Gelu")->versions.items[0].row.lower = lower_widely;
    lowered_nodes_wanted = nodes;
    lowering_depth_left = depth;
    check_with_registry(&checked, "test.onnxtxt", bytes_of(OPSET(20) "(float[2] x) => (y) { y = Gelu(x) }"),
                        (CheckOptions){0});
    convert_checked(&checked, (Goal){.opsets = {&(Opset){ONNX_DOMAIN, 19}, 1}});
    bool converted = !has_errors(&checked.findings);
    checked_free(&checked);
    return converted;
}

static bool lowered_nodes(Arena *arena, int size) {
    (void)arena;
    return lowers(size, 0);
}

// The node itself is one level, and the last Neg another.
static bool lowering_depth(Arena *arena, int size) {
    (void)arena;
    return lowers(1, size - 2);
}

static int rewrites_left;

static Value *negate_anew(Builder *b, Site *s) {
    return rewrites_left-- > 0 ? EMIT(b, "Neg", input_value(s, 0)) : NULL;
}

// The one node's pattern would apply that often.
static bool rewrites_per_node(Arena *arena, int size) {
    (void)arena;
    Checked checked = {.registry = builtin_registry()};
    registry_find(&checked.registry, ONNX_DOMAIN, "Neg")->versions.items[0].row.patterns =
        PATTERNS({"negate-anew", "renews", negate_anew});
    rewrites_left = size;
    check_with_registry(&checked, "test.onnxtxt", bytes_of(OPSET(5) "(float[2] x) => (y) { y = Neg(x) }"),
                        (CheckOptions){0});
    size_t applied = convert_checked(&checked, (Goal){.simplify = true})->simplified->patterns.items[0].count;
    checked_free(&checked);
    return applied == (size_t)size;
}

static Simplified simplified(Arena *arena, const char *inputs, const char *constants, const char *nodes) {
    Checked checked;
    check_text(&checked, text(arena, OPSET(18) "(%s) => (y) <%s> { %s }", inputs, constants, nodes), (CheckOptions){0});
    Simplified done = *convert_checked(&checked, (Goal){.simplify = true})->simplified;
    checked_free(&checked);
    return done;
}

// Inference leaves a sine unknown, so each Size is known only in the round after the one that folds the sine before it.
static bool simplifying_rounds(Arena *arena, int size) {
    const char *links = repeated(arena,
                                 "f# = Cast<to=1>(n#) s# = Sin(f#) c# = Ceil(s#) k# = Cast<to=7>(c#) "
                                 "t# = Expand(x, k#) n+ = Shape(t#) ",
                                 size - 1);
    const char *nodes = text(arena, "%s y = Expand(x, n%d) ", links, size - 1);
    return simplified(arena, "float x", "int64[1] n0 = {1}", nodes).after.nodes == 1;
}

// A product takes a step for each multiply-add, and one for each element of its result. The long zeros make the file
// large enough for that many.
static bool folded_elements(Arena *arena, int side) {
    const char *zeros = repeated(arena, ",0.000", side * side - 1);
    return simplified(arena, "", text(arena, "float[%d,%d] a = {1%s}", side, side, zeros), "y = MatMul(a, a)")
        .patterns.count;
}

// Whether the only node of a file of that length is computed, from the list of sizes `s` and a float `c`.
static bool is_computed(Arena *arena, int file_bytes, const char *node, int rank, int count) {
    const char *model = text(arena, OPSET(18) "() => (y) <float c = {1}, int64[%d] s = {%s%d}> { y = %s }", rank,
                             repeated(arena, "1,", rank - 1), count, node);
    Checked checked;
    check_text(&checked, text(arena, "%-*s", file_bytes, model), (CheckOptions){0});
    Site s = site_of(checked.analysis, checked.model->graph->nodes.items[0]);
    const Tensor *inputs[2], *result = NULL;
    for (size_t i = 0; i < input_count(&s); i++)
        inputs[i] = constant_tensor(checked.analysis, input_value(&s, i));
    FoldBudget budget = fold_budget(&checked.document);
    bool computed = compute_outputs(&s, inputs, &result, &budget);
    assert_int_equal(budget.fell_short, !computed);
    checked_free(&checked);
    return computed;
}

#define FLOAT_ZEROS "ConstantOfShape(s)"
#define INT64_ONES "ConstantOfShape<value = int64[1] {1}>(s)"
enum {
    SMALL_FILE = 1000,
    STEPS_OF_A_SMALL_FILE = MAX_GRANTED_STEPS + SMALL_FILE * MAX_FOLDING_PER_BYTE,
    BYTES_OF_A_SMALL_FILE = MAX_GRANTED_BYTES + SMALL_FILE * MAX_FOLDING_PER_BYTE,
};

static bool granted_steps(Arena *arena, int count) {
    return is_computed(arena, SMALL_FILE, FLOAT_ZEROS, 1, count);
}

static bool steps_of_eight_axes(Arena *arena, int count) {
    return is_computed(arena, SMALL_FILE, FLOAT_ZEROS, 8, count);
}

// The result is computed only as it is written. Its first element is there already.
static bool steps_of_a_lazy_result(Arena *arena, int count) {
    return is_computed(arena, SMALL_FILE, "Expand(c, s)", 1, count + 1);
}

static bool granted_bytes(Arena *arena, int count) {
    return is_computed(arena, SMALL_FILE, INT64_ONES, 1, count);
}

static bool folding_per_byte(Arena *arena, int file_bytes) {
    return is_computed(arena, file_bytes, FLOAT_ZEROS, 1, STEPS_OF_A_SMALL_FILE);
}

static bool folded_bytes(Arena *arena, int count) {
    return is_computed(arena, MAX_FOLDED_BYTES / MAX_FOLDING_PER_BYTE, INT64_ONES, 1, count);
}

static bool recipe_levels(Arena *arena, int size) {
    const char *nodes = text(arena, "c0 = Conv(x, w) %s y = Neg(c%d)", repeated(arena, "c+ = Mul(c#, k) ", size), size);
    return simplified(arena, "float[1,1,2] x", "float[1,1,1] w = {3}, float k = {2}", nodes).after.nodes == 2;
}

// A method's body is the second level.
static bool python_blocks(Arena *arena, int size) {
    const char *opening = "r# = If(c) <else_branch = e () => (e#) { e# = Neg(x) }, then_branch = t () => (r+) { ";
    Checked checked;
    check_text(&checked,
               text(arena, "(bool c, float[2] x) => (r0) { %s r%d = Abs(x) %s }", repeated(arena, opening, size - 1),
                    size - 1, repeated(arena, "}> ", size - 1)),
               (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    bool written = write_program(&checked.arena, checked.analysis, "model.safetensors", &checked.findings).source;
    checked_free(&checked);
    return written;
}

static bool keeps_key(Arena *arena, const char *key) {
    Checked checked;
    check_text(&checked, text(arena, "(float[2] x) => (y) <float[2] \"%s\" = {2, 3}> { y = Mul(x, \"%s\") }", key, key),
               (CheckOptions){0});
    Program program = write_program(&checked.arena, checked.analysis, "model.safetensors", &checked.findings);
    assert_int_equal(program.state.count, 1);
    bool kept = same_text(program.state.items[0].key, key);
    checked_free(&checked);
    return kept;
}

static bool module_depth(Arena *arena, int size) {
    return keeps_key(arena, text(arena, "%sweight", repeated(arena, "a.", size - 1)));
}

static bool attribute_bytes(Arena *arena, int size) {
    return keeps_key(arena, text(arena, "%s.weight", repeated(arena, "a", size)));
}

static bool carried_elements(Arena *arena, int size) {
    return same_text(
        summary_of(arena, text(arena,
                               "() => (y) <int64 z = {0}, int64 n = {%d}, int64 one = {1}, int64[1] i = {3}> "
                               "{ r = Range(z, n, one) s = Gather(r, i) y = ConstantOfShape(s) }",
                               size)),
        "float[3]");
}

static bool read_elements(Arena *arena, int size) {
    return same_text(summary_of(arena, text(arena, "(float[2] x) => (y) <int64[%d] i = {%s9}> { y = Gather(x, i) }",
                                            size, repeated(arena, "0,", size - 1))),
                     "shape/index");
}

// Only the second reader has too few elements, and it sees the least index as the first has noted it.
static bool read_elements_twice(Arena *arena, int size) {
    const char *model =
        text(arena, "(float[9] a, float[8] b) => (y, z) <int64[%d] i = {%s-9}> { y = Gather(a, i) z = Gather(b, i) }",
             size, repeated(arena, "1,", size - 1));
    return same_text(summary_of(arena, model), "shape/index");
}

static Dim fold_symbols(Arena *arena, Dim (*operation)(Dim, Dim), int count) {
    DimPool *pool = COPY_ARRAY(arena, DimPool, &(DimPool){.arena = arena}, 1);
    Dim result = dim_symbol(pool, "first");
    for (int i = 1; i < count; i++)
        result = operation(result, dim_symbol(pool, text(arena, "s%d", i)));
    return result;
}

// Each division adds itself and a symbol.
static bool expression_size(Arena *arena, int size) {
    return dim_is_known(fold_symbols(arena, dim_div, (size + 1) / 2));
}

static bool expression_terms(Arena *arena, int size) {
    return dim_is_known(fold_symbols(arena, dim_add, size));
}

static bool expression_degree(Arena *arena, int size) {
    return dim_is_known(fold_symbols(arena, dim_mul, size));
}

// The first symbol lies innermost, under that many minima.
static bool proof_depth(Arena *arena, int size) {
    Dim least = fold_symbols(arena, dim_min, size + 1);
    return dim_proves(least, AT_MOST, dim_find_symbol(least.expr->pool, "first"));
}

// A side that is a symbol plus 1 cannot be 0, so each step drops one minimum.
static bool simplifying_steps(Arena *arena, int size) {
    DimPool pool = {.arena = arena};
    Dim n = dim_symbol(&pool, "n"), least = n;
    for (int i = 0; i < size; i++)
        least = dim_min(least, dim_plus(dim_symbol(&pool, text(arena, "s%d", i)), 1));
    Condition condition = ANY_OF({least, AT_LEAST, dim_of(1)});
    assert_int_equal(simplify_condition(&condition), MAYBE);
    return dim_same(condition.any[0].left, n);
}

// The indices fit, or one of their axes is empty.
static bool alternatives(Arena *arena, int size) {
    const char *summary = summary_of(arena, text(arena,
                                                 "(float[n] x, float[%slast,1] like) => (y) <int64[2] pair = {0,5}> "
                                                 "{ s = Shape(like) i = Expand(pair, s) y = Gather(x, i) }",
                                                 repeated(arena, "a#,", size - 2)));
    assert_contains(summary, "n >= 6 or ");
    return strstr(summary, " or last == 0");
}

static bool listed_symbols(Arena *arena, int size) {
    Condition none_is_empty = ANY_OF({fold_symbols(arena, dim_mul, size), AT_LEAST, dim_of(1)});
    return implied_bounds(arena, &none_is_empty).bounds.count == (size_t)size;
}

static bool tried_sizes(Arena *arena, int size) {
    DimPool pool = {.arena = arena};
    Dim n = dim_symbol(&pool, "n");
    Implied implied = implied_bounds(arena, &ANY_OF({dim_mul(n, n), AT_LEAST, dim_of((int64_t)size * size)}));
    assert_int_equal(implied.bounds.count, 1);
    return implied.bounds.items[0].least == size;
}

static int bound_wanted;

// Whether a Relu with this rule ends with `n >= bound` as its one requirement.
static bool requires_only(Arena *arena, void (*rule)(Site *), int bound) {
    Checked checked = {.registry = builtin_registry()};
    registry_find(&checked.registry, ONNX_DOMAIN, "Relu")->versions.items[0].row.infer = rule;
    bound_wanted = bound;
    check_with_registry(&checked, "test.onnxtxt", bytes_of(OPSET(1) "(float[n] x) => (y) { y = Relu(x) }"),
                        (CheckOptions){0});
    assert_contains(summarize(&checked), "float[n] if n >= ");
    bool only = same_text(summarize(&checked), text(arena, "float[n] if n >= %d", bound));
    checked_free(&checked);
    return only;
}

static void raise_bound_by_one(Site *s) {
    Dim n = input_shape(s, 0).dims[0], least = least_legal_size(s, n);
    if (!may_assume(s) && least.value < bound_wanted)
        demand(s, n, GREATER, least);
}

static bool exact_passes(Arena *arena, int size) {
    return requires_only(arena, raise_bound_by_one, size);
}

static void demand_every_bound(Site *s) {
    for (int bound = 1; bound <= bound_wanted; bound++)
        demand(s, input_shape(s, 0).dims[0], AT_LEAST, dim_of(bound));
}

static bool compared_requirements(Arena *arena, int size) {
    return requires_only(arena, demand_every_bound, size);
}

static bool loops(Arena *arena, int size) {
    Checked checked;
    check_text(&checked, text(arena, "(float[1%s] x) => (y) { y = Relu(x) }", repeated(arena, ",1", size - 1)),
               (CheckOptions){0});
    Site site = site_of(checked.analysis, checked.model->graph->nodes.items[0]);
    LoopNest nest;
    bool within = loop_nest_of(arena, &site, &nest);
    checked_free(&checked);
    return within;
}

static bool is_planned(Arena *arena, int64_t bytes_each, int values) {
    Checked checked;
    check_text(&checked,
               text(arena, "(uint8[%lld] v0) => (v%d) { %s }", (long long)bytes_each, values,
                    repeated(arena, "v+ = Abs(v#) ", values)),
               (CheckOptions){0});
    assert_true(checked.analysis->is_sound);
    bool within = !plan_memory(checked.analysis)->unplanned.count;
    checked_free(&checked);
    return within;
}

static bool planned_value_bytes(Arena *arena, int excess) {
    return is_planned(arena, MAX_PLANNED_VALUE_BYTES + excess, 1);
}

// The value that crosses the limit is still planned.
static bool planned_total_bytes(Arena *arena, int excess) {
    return is_planned(arena, MAX_PLANNED_VALUE_BYTES,
                      (int)(MAX_PLANNED_TOTAL_BYTES / MAX_PLANNED_VALUE_BYTES) + 1 + excess);
}

// That many blocks live at once. One that comes after them all may reuse their bytes.
static bool compared_lifetimes(Arena *arena, int size) {
    Lifetimes blocks = {0};
    for (int i = 0; i <= size; i++)
        PUSH(arena, blocks, (Lifetime){i == size, i == size, 1});
    return pack_blocks(blocks, size + 1) == size;
}

static bool findings(Arena *arena, int size) {
    Checked checked;
    check_text(&checked, text(arena, "(int64[2] x) => (x) { %s }", repeated(arena, "y# = Sqrt(x) ", size)),
               (CheckOptions){0});
    assert_int_equal(checked.findings.totals[SEVERITY_ERROR], size);
    bool within = !findings_omitted(&checked.findings);
    checked_free(&checked);
    return within;
}

static bool suggestions(Arena *arena, int size) {
    Checked checked;
    check_text(&checked, text(arena, "(float[2] x) => (x) { %s }", repeated(arena, "y# = Softmxa(x) ", size)),
               (CheckOptions){0});
    assert_int_equal(checked.findings.list.count, size);
    const char *help = checked.findings.list.items[size - 1].help;
    bool within = help && strstr(help, "Softmax");
    checked_free(&checked);
    return within;
}

static bool compared_name_bytes(Arena *arena, int size) {
    const char *stem = repeated(arena, "m", size - 1);
    return nearest_name(text(arena, "%sa", stem), words_of(arena, text(arena, "%sb", stem)));
}

static bool message_bytes(Arena *arena, int size) {
    Findings list = {0};
    const char *message = repeated(arena, "m", size);
    findings_add(&list, (Finding){.message = message});
    bool within = same_text(list.list.items[0].message, message);
    findings_free(&list);
    return within;
}

static const char *operator_file_mistake(Registry *registry, const char *entry, int padded_size) {
    const char *file = text(&registry->arena,
                            "{\"ops_version\": 1, \"operators\": [{\"domain\": \"local\", \"name\": \"Op\", "
                            "\"outputs\": [{\"name\": \"Y\"}], %s}]}",
                            entry);
    return read_operator_file(registry, "ops.json", bytes_of(text(&registry->arena, "%-*s", padded_size, file)));
}

static bool is_read(const char *entry, int padded_size) {
    Registry registry = builtin_registry();
    bool read = !operator_file_mistake(&registry, entry, padded_size);
    registry_free(&registry);
    return read;
}

static bool call_bytes(Arena *arena, int size) {
    Checked checked = {.registry = builtin_registry()};
    assert_null(operator_file_mistake(
        &checked.registry, text(arena, "\"inputs\": [], \"pytorch_call\": \"%s\"", repeated(arena, "f", size)), 0));
    check_with_registry(&checked, "test.onnxtxt", bytes_of(IMPORTS(LOCAL) "() => (y) { y = local.Op() }"),
                        (CheckOptions){0});
    Site site = site_of(checked.analysis, checked.model->graph->nodes.items[0]);
    bool within = call_for(arena, &site).expression != NULL;
    checked_free(&checked);
    return within;
}

// The header says that onnxvet wrote the file, and a hole pads it to that size.
static bool safetensors_header_bytes(Arena *arena, int size) {
    Buffer start = {.arena = arena};
    append_bytes(&start, &(uint64_t){(uint64_t)size}, sizeof(uint64_t));
    append_string(&start, "{\"" METADATA_KEY "\": {\"" PRODUCER_KEY "\": \"" PRODUCER "\"}}");
    const char *path = write_file(arena, "module.safetensors", (Bytes){start.length, start.data});
    assert_int_equal(truncate(path, (off_t)sizeof(uint64_t) + size), 0);
    return !holds_foreign_weights(arena, path_in_folder(arena, "module.py"));
}

static bool json_bytes(Arena *arena, int size) {
    (void)arena;
    return is_read("\"inputs\": []", size);
}

static bool formula_bytes(Arena *arena, int size) {
    return is_read(text(arena, "\"inputs\": [], \"macs\": \"%s1\"", repeated(arena, "-", size - 1)), 0);
}

// Whether a target with one condition on Relu takes the file, and has that many findings on the model.
static bool is_judged(Arena *arena, const char *model, const char *require, size_t findings) {
    Checked checked;
    Findings found = {0};
    Target *target;
    check_text(&checked, model, (CheckOptions){0});
    const char *file = text(arena, "{\"target_version\": 1, " NEEDS("Relu", "%s") "}", require);
    bool is_taken = !read_target_file(&checked.registry, "npu.json", bytes_of(file), &target);
    if (is_taken)
        check_target(target, checked.analysis, BEFORE_CONVERTING, &found);
    is_taken &= found.list.count == findings;
    findings_free(&found);
    checked_free(&checked);
    return is_taken;
}

static bool condition_bytes(Arena *arena, int size) {
    return is_judged(arena, "(float[2] x) => (y) { y = Relu(x) }", text(arena, "0<%s0", repeated(arena, "-", size - 3)),
                     1);
}

static bool tested_elements(Arena *arena, int size) {
    return is_judged(
        arena, text(arena, "() => (y) <float[%d] x = {%s1}> { y = Relu(x) }", size, repeated(arena, "0, ", size - 1)),
        "X == 0", 1);
}

static bool claim_needs(Arena *arena, int size) {
    return is_judged(arena, text(arena, "(float[%slast] x) => (y) { y = Relu(x) }", repeated(arena, "n#, ", size - 1)),
                     "shape(X) < 9", (size_t)size);
}

static bool constant_steps(Arena *arena, int size) {
    Buffer model = {.arena = arena};
    append(&model, "() => (y) <float[300] v0 = {%s1}> {", repeated(arena, "0, ", 299));
    for (int i = 0; i < size; i++)
        append(&model, " v%d = Sin(v%d)", i + 1, i);
    append(&model, " y = Relu(v%d) }", size);
    return is_judged(arena, buffer_text(&model), "known(X)", 0);
}

static bool reader_distance(Arena *arena, int size) {
    const char *model =
        text(arena, "(float[2] x) => (z) { y = Relu(x) %s z = Neg(y) }", repeated(arena, "v# = Sin(x) ", size - 1));
    return is_judged(arena, model, "len(readers(Y)) == 0", 1);
}

static bool user_formals(Arena *arena, int size) {
    return is_read(
        text(arena, "\"inputs\": [%s{\"name\": \"last\"}]", repeated(arena, "{\"name\": \"x#\"}, ", size - 1)), 0);
}

// A file with a hole for its weights, whose size is that far above the limit.
static bool protobuf_bytes(Arena *arena, int excess) {
    // IR version, opset import, and the heads of a graph, an initializer and its raw data, each with five bytes of
    // length.
    uint8_t head[] = {0x08, 8, 0x42, 2, 0x10, 18, 0x3a, 0, 0, 0, 0, 0, 0x2a, 0, 0, 0, 0, 0, 0x4a, 0, 0, 0, 0, 0};
    uint64_t total = (uint64_t)MAX_PROTOBUF_BYTES + (uint64_t)excess;
    for (size_t start = 7; start < sizeof head; start += 6)
        for (size_t i = 0; i < 5; i++)
            head[start + i] = (uint8_t)(((total - start - 5) >> (7 * i) & 0x7F) | (i < 4 ? 0x80 : 0));
    const char *path = write_file(arena, "large.onnx", (Bytes){sizeof head, (const char *)head});
    assert_int_equal(truncate(path, (off_t)total), 0);
    Checked checked = {.registry = builtin_registry()};
    assert_int_equal(document_load(&checked.document, path, &checked.findings), 0);
    check_model(import_model(&checked.model_arena, &checked.document), &checked.registry, (CheckOptions){0},
                &checked.findings);
    bool within = !strstr(findings_text(arena, &checked.findings), "file/too-large");
    checked_free(&checked);
    return within;
}

static bool reaches_goal(const char *model, Goal goal) {
    Checked checked;
    check_text(&checked, model, (CheckOptions){0});
    convert_model(&checked.analysis, &goal, &checked.findings);
    bool reached = !has_errors(&checked.findings);
    checked_free(&checked);
    return reached;
}

// Each stale type hides the next, behind an operator whose type only its declaration tells.
static bool repair_rounds(Arena *arena, int size) {
    return reaches_goal(text(arena, IMPORTS("\"\": 18, \"vendor\": 1") "(float[1] v0) => (v%d) <%sfloat z> { %s}", size,
                             repeated(arena, "int32[1] t#, float[1] v+, ", size),
                             repeated(arena, "t# = Relu(v#) v+ = vendor.Op(t#) ", size)),
                        (Goal){.fix = true});
}

static bool freed_size(Arena *arena, int size) {
    return reaches_goal(text(arena, "(float[%d] x) => (y) { y = Relu(x) }", size), goal_of(arena, "x=n"));
}

// The sizes that fit are 2, and 2 more than each multiple of the block.
static bool sampled_sizes(Arena *arena, int block) {
    return reaches_goal(text(arena,
                             "(float[1,1,2,%d] x) => (y) <int64[8] p = {0, 0, %d, 0, 0, 0, 0, 0}> "
                             "{ t = Pad(x, p) y = SpaceToDepth<blocksize = %d>(t) }",
                             block, block - 2, block),
                        goal_of(arena, text(arena, "x=1,1,h,%d", block)));
}

// The height comes after the sizes of the other inputs.
static bool remembered_sizes(Arena *arena, int size) {
    return reaches_goal(text(arena,
                             "(%sfloat[2,3] x) => (y) <int64[1] s = {6}, int64[2] t = {2, 3}> "
                             "{ m = Reshape(x, s) y = Reshape(m, t) }",
                             repeated(arena, "float[n#] other#, ", size - 1)),
                        goal_of(arena, "x=h,w"));
}

static bool uniform_nodes(Arena *arena, int size) {
    return reaches_goal(text(arena, "(float[2] x) => (y) <float[2] v0 = {1, 1}> { %sy = Add(x, v%d) }",
                             repeated(arena, "v+ = Sin(v#) ", size - 1), size - 1),
                        goal_of(arena, "x=n"));
}

// Whether no target is left unjudged, and no change is only suspected.
static bool is_compared_in_full(const char *old_model, const char *new_model) {
    Checked before, after;
    Findings findings = {0};
    check_text(&before, old_model, (CheckOptions){0});
    check_text(&after, new_model, (CheckOptions){0});
    assert_true(before.analysis->is_sound && after.analysis->is_sound);
    bool is_full = !compare_models(before.analysis, after.analysis, (CompareOptions){0}, &findings)->unjudged_targets &&
                   !findings.totals[SEVERITY_WARNING];
    findings_free(&findings);
    checked_free(&before);
    checked_free(&after);
    return is_full;
}

// A model of so many separate parts, each with its own inputs and an output y#.
static const char *in_parts(Arena *arena, const char *inputs, const char *nodes, int count) {
    return text(arena, "(%s float x) => (%s y) <int64[2] rows = {-1, 4}, int64[1] flat = {-1}> { %s y = Relu(x) }",
                repeated(arena, inputs, count), repeated(arena, "y#, ", count), repeated(arena, nodes, count));
}

static bool searches_of_inputs(Arena *arena, int size) {
    return is_compared_in_full(in_parts(arena, "float[n#] a#, float[m#] b#, ", "y# = Add(a#, b#) ", size),
                               in_parts(arena, "float[n#] a#, float[n#] b#, ", "y# = Cast<to = 11>(a#) ", size));
}

static bool searches_of_outputs(Arena *arena, int size) {
    return is_compared_in_full(in_parts(arena, "float[n#] a#, ", "y# = Relu(a#) ", size),
                               in_parts(arena, "float[n#] a#, ", "y# = Concat<axis = 0>(a#, a#) ", size));
}

// No search gets to the end of such a table, so none leads to a trial.
static bool searches_of_requirements(Arena *arena, int size) {
    const char *from_table = "all# = Constant<value_ints = [1000000000]>() zero# = Constant<value_ints = [0]>() "
                             "t# = ConstantOfShape(all#) s# = Shape(a#) p# = Slice(t#, zero#, s#) y# = Add(a#, p#) ";
    return is_compared_in_full(in_parts(arena, "float[n#] a#, ", "y# = Relu(a#) ", size),
                               in_parts(arena, "float[n#] a#, ", from_table, size));
}

static bool size_trials(Arena *arena, int size) {
    return is_compared_in_full(
        in_parts(arena, "float[n#] a#, ", "y# = Relu(a#) ", size),
        in_parts(arena, "float[n#] a#, ", "r# = Reshape(a#, rows) y# = Reshape(r#, flat) ", size));
}

// Only the last condition needs a size to change.
static bool search_evaluations(Arena *arena, int size) {
    DimPool pool = {arena};
    Dim n = dim_symbol(&pool, "n"), m = dim_symbol(&pool, "m");
    Conditions conditions = {0};
    for (int i = 1; i < size; i++)
        PUSH(arena, conditions, ANY_OF({n, AT_LEAST, dim_of(1)}));
    PUSH(arena, conditions, ANY_OF({m, AT_LEAST, dim_of(2)}));
    Sizes sizes = uniform_sizes(arena, &pool, 1);
    return fit_sizes(&sizes, 1, conditions, (Conditions){0});
}

static bool judged_nodes(Arena *arena, int size) {
    const char *model =
        text(arena, OPSET(13) "(float[2] v0) => (v%d) { %s }", size, repeated(arena, "v+ = Relu(v#) ", size));
    return is_compared_in_full(OPSET(13) "(float[2] v0) => (v1) { v1 = Relu(v0) }", model);
}

static size_t weight_faults(const char *model) {
    Checked checked;
    Findings findings = {0};
    check_text(&checked, model, (CheckOptions){0});
    assert_true(checked.analysis->is_sound && check_weights(checked.analysis, &findings));
    size_t count = findings.list.count;
    findings_free(&findings);
    checked_free(&checked);
    return count;
}

enum { VISITS_IN_A_CALL = 1000, CONSTANTS_IN_A_CALL = 1000 };

// The mask seems to come out of the call that feeds the product, unless the calls of `pass` are told apart.
static bool visits_with_calls(Arena *arena, int calls) {
    int steps = VISITS_IN_A_CALL - 2;
    return !weight_faults(text(
        arena,
        IMPORTS(LOCAL) "(float[2] x) => (y) <float[2] w = {0, -inf}> { v0 = Add(x, w) %s a = local.pass(v%d) "
                       "p = Softmax(a) b = local.pass(x) y = MatMul(p, b) }" FUNCTION
                       "far (v0) => (v%d) { %s }" FUNCTION "pass (a) => (b) { b = Identity(a) }",
        repeated(arena, "v+ = local.far(v#) ", calls), calls, steps, repeated(arena, "v+ = Identity(v#) ", steps)));
}

// The last constant is the divisor, and the last call makes it 0.
static bool parameter_searches(Arena *arena, int calls) {
    return weight_faults(text(arena,
                              IMPORTS(LOCAL) "(float[2] v0) => (y) { %s y = local.f<k = 0.0>(v%d) }" FUNCTION
                                             "f <k: float = 1.0> (a) => (b) { %s s = Sum(%s a) b = Div(s, c%d) }",
                              repeated(arena, "v+ = local.f(v#) ", calls - 1), calls - 1,
                              repeated(arena, "c# = Constant<value_float: float = @k>() ", CONSTANTS_IN_A_CALL),
                              repeated(arena, "c#, ", CONSTANTS_IN_A_CALL), CONSTANTS_IN_A_CALL - 1));
}

#define EXACTLY(function, limit)                                                                                       \
    { #limit, function, limit, (limit) + 1 }

static const Limit limits[] = {
    EXACTLY(rank, MAX_RANK),
    EXACTLY(model_imports, MAX_IMPORTS),
    EXACTLY(function_imports, MAX_IMPORTS),
    EXACTLY(imported_domains, MAX_IMPORTS),
    EXACTLY(function_attributes, MAX_FUNCTION_ATTRIBUTES),
    EXACTLY(call_attributes, MAX_FUNCTION_ATTRIBUTES),
    EXACTLY(call_depth, MAX_CALL_DEPTH),
    {"MAX_REPEATED_VISITS", repeated_visits, 14, 22},
    EXACTLY(exact_passes, MAX_EXACT_PASSES),
    {"MAX_EXPANDED_NODES", expanded_nodes, 17, 18},
    EXACTLY(lowered_nodes, MAX_LOWERED_NODES),
    EXACTLY(lowering_depth, MAX_LOWERING_DEPTH),
    EXACTLY(rewrites_per_node, MAX_REWRITES_PER_NODE),
    EXACTLY(simplifying_rounds, MAX_SIMPLIFYING_ROUNDS),
    {"MAX_FOLDED_ELEMENTS", folded_elements, 322, 323},
    {"MAX_FOLDED_BYTES", folded_bytes, MAX_FOLDED_BYTES / 8, MAX_FOLDED_BYTES / 8 + 1},
    {"MAX_GRANTED_STEPS", granted_steps, STEPS_OF_A_SMALL_FILE, STEPS_OF_A_SMALL_FILE + 1},
    {"MAX_GRANTED_STEPS, at rank 8", steps_of_eight_axes, STEPS_OF_A_SMALL_FILE / 3, STEPS_OF_A_SMALL_FILE / 3 + 1},
    {"MAX_GRANTED_STEPS, lazily", steps_of_a_lazy_result, STEPS_OF_A_SMALL_FILE, STEPS_OF_A_SMALL_FILE + 1},
    {"MAX_GRANTED_BYTES", granted_bytes, BYTES_OF_A_SMALL_FILE / 8, BYTES_OF_A_SMALL_FILE / 8 + 1},
    {"MAX_FOLDING_PER_BYTE", folding_per_byte, SMALL_FILE, SMALL_FILE - 1},
    EXACTLY(recipe_levels, MAX_RECIPE_DEPTH),
    EXACTLY(repair_rounds, MAX_REPAIR_ROUNDS),
    EXACTLY(freed_size, MAX_FREED_SIZE),
    {"MAX_SAMPLED_SIZES", sampled_sizes, 134, 135},
    EXACTLY(remembered_sizes, MAX_SIZE_SOURCES),
    EXACTLY(uniform_nodes, MAX_UNIFORM_NODES),
    EXACTLY(python_blocks, MAX_PYTHON_BLOCKS),
    EXACTLY(module_depth, MAX_MODULE_DEPTH),
    EXACTLY(attribute_bytes, MAX_ATTRIBUTE_BYTES),
    EXACTLY(carried_elements, MAX_CARRIED_ELEMENTS),
    EXACTLY(read_elements, MAX_READ_ELEMENTS),
    EXACTLY(read_elements_twice, MAX_READ_ELEMENTS),
    EXACTLY(expression_size, MAX_EXPRESSION_SIZE),
    EXACTLY(expression_terms, MAX_EXPRESSION_TERMS),
    EXACTLY(expression_degree, MAX_EXPRESSION_DEGREE),
    EXACTLY(proof_depth, MAX_PROOF_DEPTH),
    EXACTLY(simplifying_steps, MAX_SIMPLIFYING_STEPS),
    EXACTLY(alternatives, MAX_ALTERNATIVES),
    EXACTLY(listed_symbols, MAX_LISTED_SYMBOLS),
    EXACTLY(tried_sizes, MAX_TRIED_SIZES),
    EXACTLY(compared_requirements, MAX_COMPARED_REQUIREMENTS),
    EXACTLY(loops, MAX_LOOPS),
    {"MAX_PLANNED_VALUE_BYTES", planned_value_bytes, 0, 1},
    {"MAX_PLANNED_TOTAL_BYTES", planned_total_bytes, 0, 1},
    {"MAX_COMPARED_LIFETIMES", compared_lifetimes, 2000, 2001},
    EXACTLY(findings, MAX_FINDINGS),
    EXACTLY(suggestions, MAX_SUGGESTIONS),
    EXACTLY(compared_name_bytes, MAX_COMPARED_NAME_BYTES),
    EXACTLY(message_bytes, MAX_MESSAGE_BYTES),
    EXACTLY(call_bytes, MAX_CALL_BYTES),
    EXACTLY(safetensors_header_bytes, MAX_SAFETENSORS_HEADER_BYTES),
    EXACTLY(json_bytes, MAX_JSON_BYTES),
    EXACTLY(formula_bytes, MAX_FORMULA_BYTES),
    EXACTLY(condition_bytes, MAX_CONDITION_BYTES),
    EXACTLY(tested_elements, MAX_TESTED_ELEMENTS),
    EXACTLY(claim_needs, MAX_CLAIM_NEEDS),
    EXACTLY(constant_steps, MAX_CONSTANT_STEPS),
    EXACTLY(reader_distance, MAX_READER_DISTANCE),
    EXACTLY(user_formals, MAX_USER_FORMALS),
    EXACTLY(searches_of_inputs, MAX_SIZE_SEARCHES),
    EXACTLY(searches_of_outputs, MAX_SIZE_SEARCHES),
    EXACTLY(searches_of_requirements, MAX_SIZE_SEARCHES),
    EXACTLY(size_trials, MAX_SIZE_TRIALS),
    EXACTLY(search_evaluations, MAX_SEARCH_EVALUATIONS),
    EXACTLY(judged_nodes, MAX_JUDGED_NODES),
    {"MAX_VISITS_WITH_CALLS", visits_with_calls, MAX_VISITS_WITH_CALLS / VISITS_IN_A_CALL - 1,
     MAX_VISITS_WITH_CALLS / VISITS_IN_A_CALL},
    {"MAX_PARAMETER_SEARCHES", parameter_searches, MAX_PARAMETER_SEARCHES / CONSTANTS_IN_A_CALL,
     MAX_PARAMETER_SEARCHES / CONSTANTS_IN_A_CALL + 1},
    {"MAX_PROTOBUF_BYTES", protobuf_bytes, 0, 1},
};

static void test_limit(void **state) {
    const Limit *limit = *state;
    Arena arena = {0};
    assert_true(limit->is_within(&arena, limit->within));
    assert_false(limit->is_within(&arena, limit->past));
    arena_free(&arena);
}

int main(void) {
    return make_folder(NULL) || (RUN_ROWS(limits, test_limit) | remove_folder(NULL));
}
