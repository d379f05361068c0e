#include "tests/unit/conversion.h"

static const Workaround rows[] = {
    {"trees of two depths",
     ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1, base_values = [10.0], "
                 "nodes_treeids = [0, 0, 0, 0, 0, 1], nodes_nodeids = [0, 1, 2, 3, 4, 0], nodes_featureids = [1, 0, 0, "
                 "0, 0, 0], nodes_values = [0.5, 0.0, 0.25, 0.0, 0.0, 0.0], nodes_truenodeids = [1, 0, 3, 0, 0, 0], "
                 "nodes_falsenodeids = [2, 0, 4, 0, 0, 0], nodes_modes = [\"BRANCH_LEQ\", \"LEAF\", \"BRANCH_LEQ\", "
                 "\"LEAF\", \"LEAF\", \"LEAF\"], target_treeids = [0, 0, 0, 1], target_nodeids = [1, 3, 4, 0], "
                 "target_ids = [0, 0, 0, 0], target_weights = [1.0, 2.0, 4.0, 8.0]>(x) }",
     LACKS("ai.onnx.ml.TreeEnsembleRegressor"),
     "Gather<axis=1>(x, [1,0,0]) LessOrEqual(_, [0.5,0,0]) * GatherElements<axis=1>(x, _) * ReduceSum<keepdims=0>(_, "
     "[1])"},
    {"two modes, and missing values",
     ML_OPSET(3) "(float[n,2] x) => (y) { r = Sqrt(x) y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1, "
                 "nodes_treeids = [0, 0, 0, 0, 0, 1], nodes_nodeids = [0, 1, 2, 3, 4, 0], nodes_featureids = [1, 0, 0, "
                 "0, 0, 0], nodes_values = [0.5, 0.0, 0.25, 0.0, 0.0, 0.0], nodes_truenodeids = [1, 0, 3, 0, 0, 0], "
                 "nodes_falsenodeids = [2, 0, 4, 0, 0, 0], nodes_missing_value_tracks_true = [1, 0, 0, 0, 0, 0], "
                 "nodes_modes = [\"BRANCH_GT\", \"LEAF\", \"BRANCH_LEQ\", \"LEAF\", \"LEAF\", \"LEAF\"], "
                 "target_treeids = [0, 0, 0, 1], target_nodeids = [1, 3, 4, 0], target_ids = [0, 0, 0, 0], "
                 "target_weights = [1.0, 2.0, 4.0, 8.0]>(r) }",
     LACKS("ai.onnx.ml.TreeEnsembleRegressor"),
     "* LessOrEqual(_, _) * Greater(_, _) * IsNaN(_) * ReduceSum<keepdims=0>(_, [1])"},
    {"three classes",
     ML_OPSET(3) "(float[n,2] x) => (y, p) { y, p = ai.onnx.ml.TreeEnsembleClassifier<classlabels_int64s = [3, 5, 7], "
                 "nodes_treeids = [0, 0, 0], nodes_nodeids = [0, 1, 2], nodes_featureids = [1, 0, 0], nodes_values = "
                 "[0.5, 0.0, 0.0], nodes_truenodeids = [1, 0, 0], nodes_falsenodeids = [2, 0, 0], nodes_modes = "
                 "[\"BRANCH_LEQ\", \"LEAF\", \"LEAF\"], class_treeids = [0, 0, 0], class_nodeids = [1, 1, 2], "
                 "class_ids = [0, 1, 2], class_weights = [0.25, 0.75, 1.0]>(x) }",
     LACKS("ai.onnx.ml.TreeEnsembleClassifier"),
     "* ReduceSum<keepdims=0>(_, [1]) ArgMax<axis=1, keepdims=0>(_) Gather([3,5,7], _)"},
    {"a probit has no operator",
     ML_OPSET(3) "(float[n,2] x) => (y) { y = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1, post_transform = "
                 "\"PROBIT\", nodes_treeids = [0, 0, 0], nodes_nodeids = [0, 1, 2], nodes_featureids = [1, 0, 0], "
                 "nodes_values = [0.5, 0.0, 0.0], nodes_truenodeids = [1, 0, 0], nodes_falsenodeids = [2, 0, 0], "
                 "nodes_modes = [\"BRANCH_LEQ\", \"LEAF\", \"LEAF\"], target_treeids = [0, 0], target_nodeids = [1, "
                 "2], target_ids = [0, 0], target_weights = [0.25, 0.5]>(x) }",
     LACKS("ai.onnx.ml.TreeEnsembleRegressor"), "refused: does not allow ai.onnx.ml.TreeEnsembleRegressor"},
};

int main(void) {
    return RUN_WORKAROUNDS(rows);
}
