#include "tests/unit/conversion.h"

#define ML "ai.onnx.ml"
// A tree with three leaves, and one that is a leaf.
#define TREES                                                                                                          \
    "nodes_treeids=[0,0,0,0,0,1], nodes_nodeids=[0,1,2,3,4,0], nodes_featureids=[0,0,1,0,0,0], "                       \
    "nodes_modes=[\"BRANCH_LEQ\",\"LEAF\",\"BRANCH_GT\",\"LEAF\",\"LEAF\",\"LEAF\"], "                                 \
    "nodes_truenodeids=[1,0,3,0,0,0], nodes_falsenodeids=[2,0,4,0,0,0], "
#define SPLITS "nodes_values=[-0.5,0.0,0.25,0.0,0.0,0.0], "
#define REGRESS(type, attributes)                                                                                      \
    ML_OPSET(3)                                                                                                        \
    "(" type " x) => (y) { y = " ML ".TreeEnsembleRegressor<" TREES "n_targets=2, "                                    \
    "target_treeids=[0,0,0,0,1], target_nodeids=[1,1,3,4,0], target_ids=[0,1,1,0,1], "                                 \
    "target_weights=[1.0,2.0,-3.0,4.0,0.5], " attributes ">(x) }"
// Every leaf of the first tree votes for both targets.
#define VOTED(type, attributes)                                                                                        \
    ML_OPSET(3)                                                                                                        \
    "(" type " x) => (y) { y = " ML ".TreeEnsembleRegressor<" TREES SPLITS "n_targets=2, base_values=[1.0,2.0], "      \
    "target_treeids=[0,0,0,0,0,0,1], target_nodeids=[1,1,3,3,4,4,0], target_ids=[0,1,0,1,0,1,1], "                     \
    "target_weights=[1.0,2.0,1.5,-3.0,4.0,0.25,0.5], " attributes ">(x) }"
#define SINGLE(attributes)                                                                                             \
    ML_OPSET(3)                                                                                                        \
    "(float[n,2] x) => (y) { y = " ML ".TreeEnsembleRegressor<" TREES SPLITS "n_targets=1, "                           \
    "target_treeids=[0,0,0,1], target_nodeids=[1,3,4,0], target_ids=[0,0,0,0], "                                       \
    "target_weights=[1.0,-3.0,4.0,0.5], " attributes ">(x) }"
#define CLASSIFY(attributes)                                                                                           \
    ML_OPSET(1)                                                                                                        \
    "(float[n,2] x) => (y, z) { y, z = " ML ".TreeEnsembleClassifier<" TREES SPLITS                                    \
    "class_treeids=[0,0,0,1], class_nodeids=[1,3,4,0], " attributes ">(x) }"
#define THREE_CLASSES "classlabels_strings=[\"a\",\"b\",\"c\"], class_ids=[0,1,2,1], class_weights=[1.0,2.0,0.25,0.5], "
#define TWO_CLASSES "classlabels_int64s=[4,7], class_ids=[0,0,0,0], "
#define ENSEMBLE(type)                                                                                                 \
    ML_OPSET(5) "(int64[n,2] i) => (y) { x = Cast<to=" type ">(i) y = " ML ".TreeEnsemble<n_targets=2, "
#define SETS(type)                                                                                                     \
    "tree_roots=[0], nodes_modes=uint8[2] {6,0}, nodes_featureids=[0,1], nodes_splits=" type "[2] {0,0.5}, "           \
    "membership_values=" type "[3] {5,1,nan}, nodes_truenodeids=[1,0], nodes_trueleafs=[0,1], "                        \
    "nodes_falsenodeids=[2,1], nodes_falseleafs=[1,1], leaf_targetids=[0,1,0], leaf_weights=" type "[3] {1,2,3}>(x) }"

static const Rewrite rewrites[] = {
    {"splits to a list", REGRESS("double[n,2]", "nodes_values_as_tensor=double[6] {0.5,0,1,0,0,0}"), 1,
     "TreeEnsembleRegressor<*nodes_values=*>(x)", ML},
    {"splits too fine for a list", REGRESS("double[n,2]", "nodes_values_as_tensor=double[6] {0.1,0,1,0,0,0}"), 1,
     "refused: a list of floats cannot", ML},
    {"a sum", REGRESS("float[n,2]", SPLITS "post_transform=\"SOFTMAX\""), 5, "TreeEnsemble<*>(x) Softmax<axis=1>(_)",
     ML},
    {"a base value without a vote", REGRESS("float[n,2]", SPLITS "base_values=[1.0,2.0], post_transform=\"SOFTMAX\""),
     5, "refused: gets no vote", ML},
    {"a class without a vote",
     CLASSIFY("classlabels_int64s=[1,2,3], class_ids=[0,1,2,1], class_weights=[-1.0,2.0,1.0,-1.0]"), 5,
     "refused: without a vote", ML},
    {"a single target", SINGLE("post_transform=\"LOGISTIC\""), 5, "TreeEnsemble<*post_transform=2*>(x)", ML},
    {"a maximum before a transform", SINGLE("base_values=[1.0], aggregate_function=\"MAX\", post_transform=\"PROBIT\""),
     5, "refused: cannot add base values", ML},
    {"a sum without a vote", REGRESS("float[n,2]", SPLITS "base_values=[1.0,2.0]"), 5, "refused: gets no vote", ML},
    {"an average without a vote", REGRESS("float[n,2]", SPLITS "base_values=[1.0,2.0], aggregate_function=\"AVERAGE\""),
     5, "refused: gets no vote", ML},
    {"a minimum without a vote", REGRESS("float[n,2]", SPLITS "base_values=[1.0,2.0], aggregate_function=\"MIN\""), 5,
     "refused: gets no vote", ML},
    {"a sum with base values", VOTED("float[n,2]", "aggregate_function=\"SUM\""), 5, "TreeEnsemble<*>(x)", ML},
    {"an average", VOTED("double[n,2]", "aggregate_function=\"AVERAGE\""), 5, "TreeEnsemble<*>(x) Cast<to=1>(_)", ML},
    {"a minimum", VOTED("float[n,2]", "aggregate_function=\"MIN\""), 5, "TreeEnsemble<*>(x) Add(_, [1,2])", ML},
    {"three classes", CLASSIFY(THREE_CLASSES "post_transform=\"SOFTMAX\", base_values=[0.1,0.0,0.5]"), 5,
     "TreeEnsemble<*>(x) Softmax<axis=1>(_) ArgMax<*>(_) Gather(*)", ML},
    {"a transform without an operator", CLASSIFY(THREE_CLASSES "post_transform=\"SOFTMAX_ZERO\""), 5,
     "TreeEnsemble<*>(x) TreeEnsemble<*>(x) ArgMax*", ML},
    {"a probability", CLASSIFY(TWO_CLASSES "class_weights=[0.1,0.7,0.3,0.1]"), 5, "*Sub(1, _)*Greater(_, 0.5)*", ML},
    {"a margin",
     CLASSIFY(TWO_CLASSES "class_weights=[-1.0,0.7,0.1,0.1], base_values=[0.1], post_transform=\"LOGISTIC\""), 5,
     "*Neg(_)*Sigmoid(_)*Greater(_, 0)*", ML},
    {"a plain margin", CLASSIFY(TWO_CLASSES "class_weights=[-1.0,0.7,0.1,0.1]"), 5, "*Neg(_)*Greater(_, 0)*", ML},
    {"two scores", CLASSIFY("classlabels_int64s=[4,7], class_ids=[0,1,0,1], class_weights=[0.1,0.7,0.3,0.1]"), 5,
     "refused: runtimes disagree", ML},
    {"members are compared in turn", ENSEMBLE("1") SETS("float"), 3, "Cast<to=1>(i) TreeEnsembleRegressor<*>(_)", ML},
    {"scores of double", ENSEMBLE("11") SETS("double"), 3, "refused: give only floats", ML},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
