#include "tests/unit/support.h"

#define REGRESSOR(nodes, children, features, targets)                                                                  \
    ML_OPSET(3)                                                                                                        \
    "(float[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets=1, nodes_treeids=[0, 0, 0], "              \
    "nodes_nodeids=[" nodes "], nodes_truenodeids=[" children                                                          \
    "], nodes_falsenodeids=[2, 0, 0], nodes_featureids=[" features                                                     \
    "], nodes_modes=[\"BRANCH_LT\", \"LEAF\", \"LEAF\"], nodes_values=[0.5, 0.0, 0.0], target_treeids=[0, 0], "        \
    "target_nodeids=[1, 2], target_ids=[" targets "], target_weights=[1.0, 2.0]>(x) }"
#define CLASSIFIER(mode)                                                                                               \
    ML_OPSET(3)                                                                                                        \
    "(float[n,2] x) => (y, z) { y, z = ai.onnx.ml.TreeEnsembleClassifier<classlabels_strings=[\"a\", \"b\"], "         \
    "nodes_treeids=[0], nodes_nodeids=[0], nodes_truenodeids=[0], nodes_falsenodeids=[0], nodes_featureids=[0], "      \
    "nodes_modes=[\"" mode                                                                                             \
    "\"], nodes_values=[0.0], class_treeids=[0], class_nodeids=[0], class_ids=[1], class_weights=[1.0]>(x) }"
#define ENSEMBLE(type, mode, leaf)                                                                                     \
    ML_OPSET(5)                                                                                                        \
    "(" type "[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsemble<n_targets=1, tree_roots=[0], nodes_featureids=[1], "       \
    "nodes_modes=uint8[1] {" mode                                                                                      \
    "}, nodes_splits=float[1] {0.5}, nodes_truenodeids=[0], nodes_trueleafs=[1], nodes_falsenodeids=[" leaf            \
    "], nodes_falseleafs=[1], leaf_targetids=[0, 0], leaf_weights=float[2] {1, 2}>(x) }"
// Two branches, of which the second has `child` on its true side.
#define DEEP_REGRESSOR(child)                                                                                          \
    ML_OPSET(3)                                                                                                        \
    "(float[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets=1, nodes_treeids=[0, 0, 0], "              \
    "nodes_nodeids=[5, 1, 2], nodes_truenodeids=[1, " child ", 0], nodes_falsenodeids=[2, 2, 0], "                     \
    "nodes_featureids=[0, 0, 0], nodes_modes=[\"BRANCH_LT\", \"BRANCH_LT\", \"LEAF\"], nodes_values=[0.5, 0.2, 0.0], " \
    "target_treeids=[0], target_nodeids=[2], target_ids=[0], target_weights=[1.0]>(x) }"
#define DEEP_ENSEMBLE(is_leaf)                                                                                         \
    ML_OPSET(5)                                                                                                        \
    "(float[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsemble<n_targets=1, tree_roots=[0], nodes_featureids=[0, 0], "       \
    "nodes_modes=uint8[2] {0, 0}, nodes_splits=float[2] {1, 2}, nodes_truenodeids=[1, 0], "                            \
    "nodes_trueleafs=[0, " is_leaf "], nodes_falsenodeids=[0, 0], nodes_falseleafs=[1, 1], leaf_targetids=[0], "       \
    "leaf_weights=float[1] {1}>(x) }"

static const Case cases[] = {
    {"a stump", REGRESSOR("0, 1, 2", "1, 0, 0", "1, 0, 0", "0, 0"), "float[n,1]"},
    {"nodes out of order", REGRESSOR("7, 2, 1", "1, 0, 0", "1, 0, 0", "0, 0"), "float[n,1]"},
    {"a node twice", REGRESSOR("0, 2, 2", "1, 0, 0", "1, 0, 0", "0, 0"), "attribute/value", "twice"},
    {"a missing child", REGRESSOR("0, 1, 2", "5, 0, 0", "1, 0, 0", "0, 0"), "attribute/value", "no such node"},
    {"its own child", REGRESSOR("0, 1, 2", "0, 0, 0", "1, 0, 0", "0, 0"), "attribute/value", "own child"},
    {"a short list", REGRESSOR("0, 1, 2", "1, 0", "1, 0, 0", "0, 0"), "attribute/value", "nodes_truenodeids"},
    {"a feature past the input", REGRESSOR("0, 1, 2", "1, 0, 0", "2, 0, 0", "0, 0"), "shape/index"},
    {"a vote for no target", REGRESSOR("0, 1, 2", "1, 0, 0", "1, 0, 0", "0, 1"), "attribute/value", "target_ids"},
    {"a classifier", CLASSIFIER("LEAF"), "string[n], float[n,2]"},
    {"no such mode", CLASSIFIER("leaf"), "attribute/value", "nodes_modes"},
    {"an ensemble", ENSEMBLE("float", "0", "1"), "float[n,1]"},
    {"a missing leaf", ENSEMBLE("float", "0", "2"), "attribute/value", "leaves"},
    {"no members", ENSEMBLE("float", "6", "1"), "attribute/missing"},
    {"splits of another type", ENSEMBLE("double", "0", "1"), "type/mismatch"},
    {"branches may share a leaf", DEEP_REGRESSOR("2"), "float[n,1]"},
    {"a cycle of two", DEEP_REGRESSOR("5"), "attribute/value", "cycle"},
    {"a deeper ensemble", DEEP_ENSEMBLE("1"), "float[n,1]"},
    {"a cycle in an ensemble", DEEP_ENSEMBLE("0"), "attribute/value", "cycle"},
};

int main(void) {
    return RUN_CASES(cases);
}
