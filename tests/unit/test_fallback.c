// Providers: which nodes they leave to the CPU, and into how many pieces that breaks a graph.
#include "onnx/config/builtin_targets.h"
#include "onnx/config/files.h"
#include "onnx/target/check.h"
#include "tests/unit/support.h"

#define PROVIDER                                                                                                       \
    "{\"target_version\": 1, \"name\": \"gpu\", \"falls_back_to\": \"onnxruntime-1.22\", \"max_rank\": 4, "            \
    "\"operators\": [\"Add\", \"If\", \"Relu\", \"Softmax\", \"Tan\", {\"name\": \"Abs\", \"dtypes\": [\"float\"]}], " \
    "\"conditions\": [{\"operators\": [\"Softmax\"], \"require\": \"axis == -1\", \"otherwise\": \"fallback\"}, "      \
    "{\"operators\": [\"Softmax\"], \"require\": \"rank(input) > 1\"}, "                                               \
    "{\"operators\": [\"Relu\"], \"require\": \"size(X) <= 64\", \"otherwise\": \"fallback\", \"help\": \"tile "       \
    "it\"}]}"

#define AT_18 IMPORTS("\"\": 18, \"com.microsoft\": 1, \"local\": 1")
#define FLOATS(nodes) AT_18 "(float[2,2] x, bool c) => (y) <float[2,2] w = {1, 2, 3, 4}> { " nodes " }"
#define FUNCTION(nodes) " <domain: \"local\", opset_import: [\"\": 18]> F (p) => (q) { " nodes " }"
#define PIECES(count) "*, and in all the graph breaks into " #count " pieces; \n"
#define ONE_PIECE "*, and the provider's part of the graph stays in one piece; \n"

// `said` matches the target's findings, a line each; NULL for none. Without a built-in `target`, it is PROVIDER.
typedef struct {
    const char *name, *model, *said, *target;
} Judgement;

static const Judgement pieces[] = {
    {"nothing is left", FLOATS("a = Relu(x) y = Add(a, w)")},
    {"a node in the middle", FLOATS("a = Relu(x) b = Neg(a) y = Relu(b)"),
     "target/fallback: gpu does not have Neg. The node falls back to onnxruntime-1.22" PIECES(2)},
    {"a node at the start", FLOATS("a = Neg(x) y = Relu(a)"), ONE_PIECE},
    {"a node at the end", FLOATS("a = Relu(x) y = Neg(a)"), ONE_PIECE},
    {"every node", FLOATS("y = Neg(x)"), "*, and so does the whole graph; \n"},
    {"two in a row", FLOATS("a = Relu(x) b = Neg(a) d = Neg(b) y = Relu(d)"), PIECES(2)},
    {"two side by side", FLOATS("a = Relu(x) b = Neg(a) d = Relu(x) e = Neg(d) y = Add(b, e)"), PIECES(2)},
    {"two apart", FLOATS("a = Relu(x) b = Neg(a) d = Relu(b) e = Neg(d) y = Relu(e)"), PIECES(3)},
    {"a way around does not join pieces", FLOATS("a = Relu(x) b = Neg(a) y = Add(a, b)"), PIECES(2)},
    {"constants are folded", FLOATS("a = Neg(w) b = Exp(a) y = Add(x, b)")},
    {"static shapes are folded", FLOATS("a = Relu(x) s = Shape(a) f = Cast<to = 1>(s) y = Add(a, f)")},
    {"random numbers are not", FLOATS("a = RandomNormal<shape = [2]>() y = Add(x, a)"), ONE_PIECE},
    {"in a branch",
     FLOATS("y = If<then_branch = t () => (r) { a = Relu(x) b = Neg(a) r = Relu(b) }, "
            "else_branch = e () => (s) { s = Relu(x) }>(c)"),
     PIECES(2)},
    {"before a branch that reads it",
     FLOATS("a = Relu(x) b = Neg(a) y = If<then_branch = t () => (r) { r = Relu(b) }, "
            "else_branch = e () => (s) { s = Relu(x) }>(c)"),
     PIECES(2)},
    {"each call of a function",
     FLOATS("a = local.F(x) b = local.F(a) y = local.F(b)") FUNCTION("a = Relu(p) b = Neg(a) q = Relu(b)"), PIECES(4)},
    {"a call that is left whole", FLOATS("a = Neg(x) b = local.F(a) y = Neg(b)") FUNCTION("q = Neg(p)"),
     "*, and so does the whole graph; \n"},
};

static const Judgement reasons[] = {
    {"a type", AT_18 "(int32[2] x) => (y) { y = Abs(x) }",
     "target/fallback: gpu does not have int32 for Abs.*; use float\n"},
    {"a condition", FLOATS("y = Softmax<axis = 0>(x)"),
     "target/fallback: gpu runs Softmax only if axis == -1; here axis is 0. The node falls back*; \n"},
    {"a condition's help", AT_18 "(float[65] x) => (y) { y = Relu(x) }", "target/fallback*; tile it\n"},
    {"an open size requires nothing", AT_18 "(float[n] x) => (y) { y = Relu(x) }"},
    {"an operator that can be lowered", FLOATS("y = com.microsoft.Gelu(x)"), "*; try 'onnxvet convert --standard'\n"},
    {"the provider's own error", AT_18 "(float[2] x) => (y) { y = Softmax(x) }", "target/condition: gpu runs Softmax*"},
    {"is none for a node that is left", AT_18 "(float[2] x) => (y) { y = Softmax<axis = 0>(x) }",
     "target/fallback: *the whole graph; \n"},
    {"the CPU lacks it too", AT_18 "(bfloat16[2] x) => (y) { y = Erf(x) }",
     "target/kernel: gpu does not have Erf, and onnxruntime-1.22 has no kernel for Erf at opset 18 with bfloat16*"},
    {"neither would run it", AT_18 "(bfloat16[2] x) => (y) { y = Softmax<axis = 0>(x) }",
     "target/condition: gpu runs Softmax only if rank(input) > 1; here rank(input) is 1; try*gpu.json'\n"},
    {"the CPU alone lacks it", AT_18 "(double[2] x) => (y) { y = Tan(x) }"},
    {"other limits stay errors", AT_18 "(float[1,1,1,1,1] x) => (y) { y = Relu(x) }", "target/rank*"},
    {"an opset that the release lacks", OPSET(23) "(float[2] x) => (y) { y = Neg(x) }",
     "target/opset: gpu takes ai.onnx up to opset 22, and the model imports 23; run 'onnxvet convert --target "
     "gpu.json'\n"},
};

#define CONV "(float[1,1,4,4] x, float[1,1,3,3] w) => (y) { y = Conv(x, w) }"
#define MAXIMUM "(int64[2] x) => (y) { y = ReduceMax(x) }"
#define CUDA "onnxruntime-cuda-1.22"
#define DIRECTML "onnxruntime-directml-1.22"
#define CORE_ML "onnxruntime-coreml-1.22"
#define TENSORRT "tensorrt-10.15"

static const Judgement documented[] = {
    {"a kernel lasts as long as the operator's version", OPSET(21) CONV, NULL, CUDA},
    {"and no longer", OPSET(22) CONV, "target/fallback*Conv only if opset <= 21*convert --opset 21'\n", CUDA},
    {"a type of a later kernel", OPSET(12) MAXIMUM, NULL, DIRECTML},
    {"and of no earlier one", OPSET(11) MAXIMUM, "target/fallback*ReduceMax*at this opset*", DIRECTML},
    {"a type that no kernel has", OPSET(18) "(uint8[2,2] x) => (y) { y = MatMulInteger(x, x) }",
     "target/fallback*only if A is int8*", CUDA},
    {"a function is expanded", FLOATS("y = Mish(x)"), NULL, CUDA},
    {"unless the CPU has a kernel", OPSET(20) "(float[2] x) => (y) { y = Gelu(x) }", "target/fallback*not have Gelu*",
     DIRECTML},
    {"or the provider lacks its parts", FLOATS("y = Mish(x)"), "target/fallback*not have Mish*", CORE_ML},
    {"a long axis", OPSET(18) "(float[1,16385] x) => (y) { y = Relu(x) }", "target/fallback*longer than 16384*",
     CORE_ML},
    {"the longest axis", OPSET(18) "(float[1,16384] x) => (y) { y = Relu(x) }", NULL, CORE_ML},
    {"an operator that is not listed", FLOATS("y = Det(x)"), "target/operator*does not have Det*", TENSORRT},
    {"one output", FLOATS("y = LayerNormalization(x, w)"), NULL, TENSORRT},
    {"two outputs", FLOATS("y, m = LayerNormalization(x, w)"), "target/condition*Y is its only output*", TENSORRT},
};

static void test_judgement(void **state) {
    const Judgement *it = *state;
    Checked checked;
    check_text(&checked, it->model, (CheckOptions){0});
    assert_false(has_errors(&checked.findings));
    checked.model->ir_version = 10;
    Target *target = it->target ? builtin_target(&checked.arena, it->target) : NULL;
    const char *mistake = target ? NULL : read_target_file(&checked.registry, "gpu.json", bytes_of(PROVIDER), &target);
    assert_string_equal(mistake ? mistake : "", "");
    Findings found = {0};
    check_target(target, checked.analysis, BEFORE_CONVERTING, &found);
    assert_matches(findings_text(&checked.arena, &found), it->said ? it->said : "");
    findings_free(&found);
    checked_free(&checked);
}

int main(void) {
    return RUN_ROWS(pieces, test_judgement) | RUN_ROWS(reasons, test_judgement) | RUN_ROWS(documented, test_judgement);
}
