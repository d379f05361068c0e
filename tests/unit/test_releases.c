// What sets the releases of ONNX Runtime apart: the signatures of their own operators, and their kernels.
#include "onnx/config/builtin_targets.h"
#include "onnx/target/check.h"
#include "tests/unit/conversion.h"

// The model is valid, and `takes` has nothing against it. `refuses` gives an error that contains `said`.
typedef struct {
    const char *name, *model, *takes, *refuses, *said;
} Border;

#define AT(opset, graph) "<ir_version: 8, opset_import: [\"\": " #opset ", \"com.microsoft\": 1]> g " graph
#define GROUPED(outputs, attributes, inputs)                                                                           \
    AT(17, "(float[1,2,32] q, float[1,2,16] k, int32[1] n, int32 t) => (y) { " outputs                                 \
           " = com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 1" attributes                           \
           ">(q, k, k, , , n, t" inputs ") }")
#define FOUR_BITS(attributes)                                                                                          \
    AT(17, "(float[1,16] a, uint8[4,1,8] b, float[4] s) => (y) "                                                       \
           "{ y = com.microsoft.MatMulNBits<K = 16, N = 4, block_size = 16" attributes ">(a, b, s) }")

static const Border borders[] = {
    {"an attribute that came later", GROUPED("y, pk, pv", ", softcap = 30.0", ""), "1.20", "1.19",
     "it has no attribute softcap"},
    {"an attribute that the registry lacks", GROUPED("y, pk, pv", ", causal = 1", ""), "1.30", "1.29",
     "it has no attribute causal"},
    {"an attribute of no release", FOUR_BITS(", bitz = 4"), NULL, "1.31", "that every release lacks"},
    {"an attribute that was required", FOUR_BITS(""), "1.23", "1.22", "it states the attribute bits"},
    {"empty inputs count", GROUPED("y, pk, pv", "", ", \"\", \"\", \"\", \"\""), "1.22", "1.21", "at most 9 inputs"},
    {"outputs that became optional", GROUPED("y", "", ""), "1.27", "1.26", "it has the output present_key"},
    {"a type that came later",
     AT(17, "(int16[2] x, float s, int16 z) => (y) { y = com.microsoft.DequantizeLinear(x, s, z) }"), "1.17", "1.16",
     "int16"},
    {"an operator that came later", AT(17, "(float[2] x) => (y) { y = com.microsoft.ScaledSiLU(x) }"), "1.31", "1.30",
     "has no kernel for com.microsoft.ScaledSiLU"},
    {"a layout that came later",
     AT(17, "(float[1,5,4] x, float[4,1,3] w) => (y) { y, s = com.microsoft.CausalConvWithState<channels_last = 1>(x, "
            "w) }"),
     "1.30", "1.29", "it has no attribute channels_last"},
    {"narrow floats without blocks",
     "<ir_version: 10, opset_import: [\"\": 21, \"com.microsoft\": 1]> g (float8e4m3fn[8,32] d, int64[2] i, float[1,1] "
     "s) "
     "=> (y) { y = com.microsoft.GatherBlockQuantized<block_size = 0>(d, i, s) }",
     "1.31", "1.30", "float8e4m3fn"},
    {"an alias", AT(17, "(float[2] x) => (y) { y = SimplifiedLayerNormalization(x, x, \"\") }"), NULL, "1.26",
     "at most 2 inputs"},
    {"a mode that expands", AT(20, "(double[2] x) => (y) { y = Gelu<approximate = \"tanh\">(x) }"), "1.22"},
    {"a mode that does not", AT(20, "(double[2] x) => (y) { y = Gelu(x) }"), NULL, "1.22", "has no kernel for Gelu"},
    {"bounds that do not expand", AT(17, "(int16[2] x, int16 m) => (y) { y = Clip(x, m) }"), NULL, "1.31", "int16"},
};

static const char *errors_in(const char *release, Checked *checked) {
    Arena *arena = &checked->arena;
    Findings found = {0};
    Names errors = {0};
    check_target(builtin_target(arena, text(arena, "onnxruntime-%s", release)), checked->analysis, BEFORE_CONVERTING,
                 &found);
    EACH (finding, found.list)
        if (finding_severity(finding) == SEVERITY_ERROR)
            PUSH(arena, errors, text(arena, "%s", finding->message));
    findings_free(&found);
    return errors.count ? joined(arena, errors, ", ") : "";
}

static void test_border(void **state) {
    const Border *it = *state;
    Checked checked;
    check_text(&checked, it->model, (CheckOptions){0});
    EACH (finding, checked.findings.list)
        assert_int_not_equal(finding_severity(finding), SEVERITY_ERROR);
    if (it->takes)
        assert_string_equal(errors_in(it->takes, &checked), "");
    if (it->refuses)
        assert_contains(errors_in(it->refuses, &checked), it->said);
    checked_free(&checked);
}

int main(void) {
    return RUN_ROWS(borders, test_border);
}
