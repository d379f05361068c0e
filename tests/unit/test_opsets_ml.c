#include "tests/unit/conversion.h"

#define ML "ai.onnx.ml"
#define ENCODE(opset, type, attributes)                                                                                \
    ML_OPSET(opset) "(" type "[n] x) => (y) { y = " ML ".LabelEncoder<" attributes ">(x) }"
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
    {"classes to positions", ENCODE(1, "string", "classes_strings=[\"b\",\"a\",\"b\"], default_int64=9"), 2,
     "LabelEncoder<*values_int64s=[2,*1,*2]>(x)", ML},
    {"positions to classes", ENCODE(1, "int64", "classes_strings=[\"b\"], default_string=\"z\""), 4,
     "LabelEncoder<*keys_int64s=[0]*>(x)", ML},
    {"tensors to lists",
     ENCODE(4, "int32", "keys_tensor=int32[1] {1}, values_tensor=int16[1] {5}, default_tensor=int16[1] {8}"), 2,
     "Cast<to=7>(x) LabelEncoder<keys_int64s=[1], default_int64=8, values_int64s=[5]>(_) Cast<to=5>(_)", ML},
    {"keys of double", ENCODE(4, "double", "keys_tensor=double[1] {1}, values_int64s=[5]"), 2,
     "refused: keys of double", ML},
    {"a key of NaN", ENCODE(4, "float", "keys_tensor=float[1] {nan}, values_int64s=[5]"), 2, "refused: every NaN", ML},
    {"strings to numbers", ENCODE(2, "string", "keys_strings=[\"a\",\"c\"], values_int64s=[5,5]"), 1,
     "CategoryMapper<*>(x)", ML},
    {"numbers to strings", ENCODE(2, "int64", "keys_int64s=[1], values_strings=[\"p\"]"), 1, "CategoryMapper<*>(x)",
     ML},
    {"strings to strings", ENCODE(2, "string", "keys_strings=[\"a\"], values_strings=[\"p\"]"), 1,
     "CategoryMapper<*>(x) CategoryMapper<*>(_)", ML},
    {"numbers to floats", ENCODE(2, "int64", "keys_int64s=[1], values_floats=[2.5], default_float=7.0"), 1,
     "CategoryMapper<*>(x) CategoryMapper<*>(_) Gather([2.5,7], _)", ML},
    {"keys of float", ENCODE(2, "float", "keys_floats=[1.0], values_int64s=[5]"), 1, "refused: keys other than", ML},
    {"a key twice", ENCODE(2, "int64", "keys_int64s=[1,1], values_int64s=[5,6]"), 1, "refused: a key twice", ML},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
