#include "tests/unit/exercise.h"
#include "onnx/config/builtin_targets.h"

#include "onnx/analyze/inspection.h"
#include "onnx/annotate/annotate.h"
#include "onnx/compare/difference.h"
#include "onnx/config/baseline.h"
#include "onnx/config/files.h"
#include "onnx/module/module.h"
#include "onnx/repair/outlook.h"
#include "onnx/run/tensor_file.h"
#include "onnx/target/check.h"
#include "onnx/verify/deviation.h"
#include "onnx/weights/check.h"
#include "tests/unit/support.h"

#include <stdlib.h>

// No such folder exists, so a model finds no external data and can write none.
#define NOWHERE "/dev/null/"

static void save(Checked *checked) {
    if (checked->model && !has_errors(&checked->findings) && !checked->document.data_files.count)
        document_save(&checked->document, "/dev/null", (SaveOptions){0}, &checked->findings);
}

static void load_and_save(const char *path, Bytes input) {
    Checked checked;
    check_bytes(&checked, path, input, (CheckOptions){0});
    save(&checked);
    checked_free(&checked);
}

void exercise_wire(Bytes input) {
    load_and_save(NOWHERE "model.onnx", input);
}

void exercise_text(Bytes input) {
    load_and_save(NOWHERE "model.onnxtxt", input);
}

static void write_module(Analysis *analysis, Findings *findings) {
    Arena arena = {0};
    write_program(&arena, analysis, "model.safetensors", findings);
    arena_free(&arena);
}

static void use_model(Checked *checked, Target *target, Goal goal) {
    Findings aside = {0};
    inspect_model(checked->analysis);
    check_weights(checked->analysis, &aside);
    check_target(target, checked->analysis, BEFORE_CONVERTING, &aside);
    findings_free(&aside);
    mark_fixable(checked->analysis, &checked->findings);
    if (has_errors(&checked->findings) && !mends_faults(&goal))
        return;
    // A module inlines and simplifies too, and doing that twice takes too long on the largest models.
    if (!has_errors(&checked->findings) && !goal.inline_functions && !goal.simplify)
        write_module(checked->analysis, &aside);
    findings_free(&aside);
    convert_model(&checked->analysis, &goal, &checked->findings);
    if (has_errors(&checked->findings))
        return;
    annotate_model(checked->analysis);
    store_inferred_types(checked->analysis);
    save(checked);
}

void exercise_files(Bytes input) {
    Checked checked = {.registry = builtin_registry()};
    Target *target;
    input.data = input.data ? input.data : "";
    bool has_operators = !read_operator_file(&checked.registry, "ops.json", input);
    if (has_operators)
        target = builtin_target(&checked.arena, releases.items[0].name);
    else {
        // A file with a mistake leaves the registry half filled, and ends a real run.
        registry_free(&checked.registry);
        checked.registry = builtin_registry();
    }
    if (has_operators || !read_target_file(&checked.registry, "target.json", input, &target)) {
        const char *model =
            IMPORTS("\"\": 20, \"com.example\": 1") "(float[2,16] x, float[8,16] w) => (y, z) { h = Gelu(x) "
                                                    "g = com.example.GatedLinear<features = 4>(h, w) y = "
                                                    "com.example.SoftCap(g) z = Add(x, h) }";
        check_with_registry(&checked, NOWHERE "model.onnxtxt", bytes_of(model), (CheckOptions){0});
        use_model(&checked, target, (Goal){.targets = {&target, 1}});
    }
    checked_free(&checked);
}

// Each model's findings are held against the next one's, so that both sides of a match are the fuzzer's.
void exercise_baseline(Bytes input) {
    Arena arena = {0};
    Baseline baseline;
    input.data = input.data ? input.data : "";
    bool is_read = !read_baseline(&arena, "baseline.json", input, &baseline);
    for (size_t i = 0; is_read && i < baseline.count; i++) {
        const KnownModel *earlier = &baseline.items[(i + 1) % baseline.count];
        Findings findings = {0};
        EACH (it, baseline.items[i].findings)
            findings_add(&findings, (Finding){it->rule, it->severity == SEVERITY_WARNING, it->message,
                                              .location = it->location, .count = it->count});
        size_t gone = mark_known(earlier, &findings);
        if (findings.known_count + gone > earlier->findings.count + earlier->foreign)
            abort();
        findings_free(&findings);
    }
    arena_free(&arena);
}

// Whatever is read must equal itself, and convert or be refused.
void exercise_tensor(Bytes input) {
    Arena arena = {0};
    Datum tensor, converted;
    if (!parse_tensor_file(&arena, input, &tensor)) {
        Deviation deviation = measure_deviation(&arena, &tensor, &tensor);
        if (deviation.relative_error != 0)
            abort();
        convert_datum(&arena, &tensor, (Element)(input.length % ELEMENT_COUNT), &converted);
    }
    arena_free(&arena);
}

// Cuts at the first result of one of the main graph's nodes.
static Names some_result(Checked *checked, size_t choice) {
    NodeList nodes = checked->model->graph->nodes;
    const Value *result = nodes.count ? value_at(nodes.items[choice % nodes.count]->outputs, 0) : NULL;
    Names names = {0};
    if (result)
        PUSH(&checked->arena, names, text(&checked->arena, "%s", result->name));
    return names;
}

// Frees one axis of each input, and fixes the others.
static InputShapes some_shapes(Checked *checked, size_t choice) {
    InputShapes shapes = {0};
    EACH (input, checked->model->graph->inputs) {
        Shape old = (*input)->declarations->type.shape;
        StatedShape shape = shape_as_stated(&checked->arena, old);
        for (size_t axis = 0; axis < shape.rank; axis++)
            if (axis == choice % shape.rank || !dim_is_constant(old.dims[axis]))
                shape.sizes[axis] = axis == choice % shape.rank ? (StatedSize){SIZE_NAME, .name = "freed"}
                                                                : (StatedSize){SIZE_NUMBER, 2};
        if (shape.rank && !(*input)->tensor)
            PUSH(&checked->arena, shapes, (InputShape){text(&checked->arena, "%s", (*input)->name), shape});
    }
    return shapes;
}

static bool is_comparable(const Checked *checked) {
    return checked->analysis && !has_errors(&checked->findings) && !checked->analysis->is_past_limit;
}

// The result may have been cut or reshaped, so its interface and its sizes differ from the input's.
static void compare_with_input(Checked *result, Bytes input, size_t choice) {
    if (!is_comparable(result))
        return;
    Checked original;
    Findings aside = {0};
    CompareOptions options = {.limits_growth = choice % 5 == 0};
    check_bytes(&original, NOWHERE "model", input, (CheckOptions){0});
    if (is_comparable(&original)) {
        compare_models(original.analysis, result->analysis, options, &aside);
        compare_models(result->analysis, original.analysis, options, &aside);
    }
    findings_free(&aside);
    checked_free(&original);
}

static void run_pipeline(Bytes input, bool compares) {
    // The input's length picks the options, so that an input stays a model that the program reads.
    static const int opsets[] = {7, 8, 9, 10, 11, 12, 13, 15, 17, 18, 19, 21, 23, 27};
    size_t choice = input.length;
    Opset goals[] = {{ONNX_DOMAIN, opsets[choice % COUNT(opsets)]}, {ML_DOMAIN, 1 + (int64_t)(choice % 5)}};
    Binding sizes[] = {{"n", (int64_t)(choice % 4)}, {"h", 6}, {"w", 5}};
    bool refreshes = choice % 11 == 0;
    Checked checked;
    check_bytes(&checked, NOWHERE "model", input, (CheckOptions){{sizes, choice % 3 ? 0 : COUNT(sizes)}, refreshes});
    Names targets = builtin_target_names(&checked.arena);
    Target *target = builtin_target(&checked.arena, targets.items[choice / 13 % targets.count]);
    bool aims = choice % 13 < 4;
    if (checked.model)
        use_model(&checked, target,
                  (Goal){.opsets = {goals, aims ? 0 : COUNT(goals)},
                         .targets = {&target, aims},
                         .standard = choice % 41 < 10,
                         .inline_functions = choice % 17 < 4,
                         .refresh_shapes = refreshes,
                         .strip_metadata = choice % 19 == 0,
                         .simplify = choice % 7 < 3,
                         .precision = choice % 23 < 8    ? ELEMENT_FLOAT16
                                      : choice % 23 < 10 ? ELEMENT_FLOAT
                                                         : ELEMENT_UNKNOWN,
                         .converts_io = choice % 29 < 9,
                         .fix = choice % 31 < 16,
                         .cut = {choice % 37 < 5 ? some_result(&checked, choice) : (Names){0},
                                 choice % 41 < 5 ? some_result(&checked, choice / 2) : (Names){0}},
                         .shapes = choice % 43 < 14 ? some_shapes(&checked, choice) : (InputShapes){0}});
    if (compares)
        compare_with_input(&checked, input, choice);
    checked_free(&checked);
}

// A comparison reads every built-in target, which takes longer than all the rest, so the fuzzer seldom makes one.
void exercise_pipeline(Bytes input) {
    run_pipeline(input, input.length % 47 < 4);
}

void exercise_whole_pipeline(Bytes input) {
    run_pipeline(input, true);
}
