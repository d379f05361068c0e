// Ensembles of decision trees, whose nodes and leaves are spread over lists that run side by side.
#include "mapping/ops/lists.h"

#include <inttypes.h>
#include <stdlib.h>

static void expect_lengths(Site *s, const char *names, const char *model) {
    Names list = words_of(s->arena, names);
    EACH (name, list)
        expect_length(s, *name, list_length(s, model), model);
}

// The name under which the node holds a list of floats, which may be a tensor instead.
static const char *floats_name(Site *s, const char *name) {
    const char *tensor = text(s->arena, "%s_as_tensor", name);
    if (list_length(s, name) && list_length(s, tensor))
        fail(s, RULE_ATTRIBUTE_VALUE, "remove one of them", "%s has both '%s' and '%s'", s->node->op_type, name,
             tensor);
    return list_length(s, tensor) ? tensor : name;
}

static void expect_id(Site *s, const char *name, int64_t id, int64_t count, const char *noun) {
    if (id < 0 || id >= count)
        fail(s, RULE_ATTRIBUTE_VALUE, "ids count from 0; export the model again",
             "%s has %" PRId64 " in '%s', but the number of %s is %" PRId64, s->node->op_type, id, name, noun, count);
}

static void expect_ids(Site *s, const char *name, int64_t count, const char *noun) {
    Ints ids = attr_ints(s, name);
    for (size_t i = 0; i < ids.count && !s->failed; i++)
        expect_id(s, name, ids.items[i], count, noun);
}

// Of two feature ids, the one that is more likely out of range.
static int64_t riskier_feature(int64_t a, int64_t b) {
    return a < 0 || (b >= 0 && a > b) ? a : b;
}

static void expect_feature(Site *s, int64_t feature) {
    if (feature < 0 || !demand(s, dim_of(feature), LESS, shape_dim(input_shape(s, 0), -1)))
        fail_input(s, 0, RULE_SHAPE_INDEX, "give the input all the features that the trees were trained on",
                   "%s splits on feature %" PRId64 ", which is not in %s", s->node->op_type, feature,
                   input_label(s, 0));
}

typedef struct {
    int64_t tree, node;
} NodeKey;

// Finds nodes by their ids. Exporters list them in order, and then nothing is copied.
typedef struct {
    Ints trees, nodes;
    NodeKey *sorted;
} Forest;

static int compare_keys(const void *left, const void *right) {
    const NodeKey *a = left, *b = right;
    return a->tree != b->tree ? (a->tree > b->tree) - (a->tree < b->tree) : (a->node > b->node) - (a->node < b->node);
}

static NodeKey key_at(const Forest *forest, size_t index) {
    return forest->sorted ? forest->sorted[index] : (NodeKey){forest->trees.items[index], forest->nodes.items[index]};
}

static int compare_at(const Forest *forest, size_t index, NodeKey key) {
    NodeKey there = key_at(forest, index);
    return compare_keys(&there, &key);
}

// The first node that does not come after the one before it, or 0.
static size_t first_out_of_order(const Forest *forest) {
    for (size_t i = 1; i < forest->nodes.count; i++)
        if (compare_at(forest, i - 1, key_at(forest, i)) >= 0)
            return i;
    return 0;
}

static Forest forest_of(Site *s, Arena *scratch) {
    Forest forest = {attr_ints(s, "nodes_treeids"), attr_ints(s, "nodes_nodeids")};
    if (!first_out_of_order(&forest))
        return forest;
    NodeKey *keys = NEW_ARRAY(scratch, NodeKey, forest.nodes.count);
    for (size_t i = 0; i < forest.nodes.count; i++)
        keys[i] = key_at(&forest, i);
    qsort(keys, forest.nodes.count, sizeof *keys, compare_keys);
    forest.sorted = keys;
    size_t repeated = first_out_of_order(&forest);
    if (repeated)
        fail(s, RULE_ATTRIBUTE_VALUE, "give each node of a tree an id of its own",
             "%s has node %" PRId64 " of tree %" PRId64 " twice", s->node->op_type, keys[repeated].node,
             keys[repeated].tree);
    return forest;
}

// Gives the node's place. Ids mostly run without gaps, so a place in the same tree, `near`, saves the search.
static size_t expect_node(Site *s, const Forest *forest, const char *name, NodeKey key, size_t near) {
    size_t low = 0, high = forest->nodes.count;
    size_t guess = near < high ? near + (size_t)key.node - (size_t)key_at(forest, near).node : high;
    for (size_t at = guess < high ? guess : high / 2; low < high; at = low + (high - low) / 2) {
        int order = compare_at(forest, at, key);
        if (!order)
            return at;
        *(order < 0 ? &low : &high) = at + (order < 0);
    }
    fail(s, RULE_ATTRIBUTE_VALUE, "name only nodes that are in 'nodes_nodeids'; export the model again",
         "%s names node %" PRId64 " of tree %" PRId64 " in '%s', but has no such node", s->node->op_type, key.node,
         key.tree, name);
    return 0;
}

static bool is_branch(Site *s, Bytes mode) {
    static const char *const branches[] = {"BRANCH_LEQ", "BRANCH_LT",  "BRANCH_GTE",   "BRANCH_GT",
                                           "BRANCH_EQ",  "BRANCH_NEQ", "BRANCH_MEMBER"};
    if (bytes_are(mode, "LEAF"))
        return false;
    for (size_t i = 0; i < COUNT(branches); i++)
        if (bytes_are(mode, branches[i]))
            return true;
    fail(s, RULE_ATTRIBUTE_VALUE, "use LEAF, or BRANCH_ with LEQ, LT, GTE, GT, EQ or NEQ",
         "%s cannot have '%s' in 'nodes_modes'", s->node->op_type,
         mode.length ? text_copy(s->arena, mode.data, mode.length) : "");
    return false;
}

// The places of a node's children, counted from 1; 0 where the path ends.
typedef struct {
    size_t children[2];
} Fork;

// Takes away nodes without a parent for as long as there are any. Only a cycle leaves some behind.
static void expect_no_cycle(Site *s, Arena *scratch, const Fork *forks, size_t count) {
    size_t *parents = NEW_ARRAY(scratch, size_t, count + 1), *taken = NEW_ARRAY(scratch, size_t, count), total = 0;
    for (size_t i = 0; i < 2 * count; i++)
        parents[forks[i / 2].children[i % 2]]++;
    for (size_t i = 0; i < count; i++)
        if (!parents[i + 1])
            taken[total++] = i;
    for (size_t i = 0; i < 2 * total; i++) {
        size_t child = forks[taken[i / 2]].children[i % 2];
        if (child && !--parents[child])
            taken[total++] = child - 1;
    }
    if (total < count)
        fail(s, RULE_ATTRIBUTE_VALUE, "see 'nodes_truenodeids' and 'nodes_falsenodeids'; export the model again",
             "%s has a tree with a cycle, so some path never reaches a leaf", s->node->op_type);
}

static void expect_branches(Site *s, Arena *scratch, const Forest *forest) {
    static const char *const sides[] = {"nodes_truenodeids", "nodes_falsenodeids"};
    Ints children[] = {attr_ints(s, sides[0]), attr_ints(s, sides[1])}, features = attr_ints(s, "nodes_featureids");
    Strings modes = attr_strings(s, "nodes_modes");
    int64_t feature = 0;
    bool splits = false;
    Fork *forks = NEW_ARRAY(scratch, Fork, modes.count);
    for (size_t i = 0; i < modes.count && !s->failed; i++) {
        if (!is_branch(s, modes.items[i]))
            continue;
        splits = true;
        feature = riskier_feature(feature, features.items[i]);
        size_t place =
            expect_node(s, forest, "nodes_nodeids", (NodeKey){forest->trees.items[i], forest->nodes.items[i]}, i);
        for (size_t side = 0; side < COUNT(sides); side++) {
            NodeKey child = {forest->trees.items[i], children[side].items[i]};
            forks[place].children[side] = expect_node(s, forest, sides[side], child, place) + 1;
            if (child.node == forest->nodes.items[i])
                fail(s, RULE_ATTRIBUTE_VALUE, "make it a LEAF, or give it other children",
                     "%s has node %" PRId64 " of tree %" PRId64 " as its own child", s->node->op_type, child.node,
                     child.tree);
        }
    }
    expect_no_cycle(s, scratch, forks, modes.count);
    if (splits)
        expect_feature(s, feature);
}

// The lists of the leaves' votes start with `prefix`, and each vote is for one of `count` classes or targets.
static void expect_forest(Site *s, const char *prefix, int64_t count, const char *noun) {
    const char *ids = text(s->arena, "%s_ids", prefix), *trees = text(s->arena, "%s_treeids", prefix);
    const char *nodes = text(s->arena, "%s_nodeids", prefix);
    size_t length = list_length(s, "nodes_nodeids");
    expect_lengths(s, "nodes_treeids nodes_featureids nodes_modes nodes_truenodeids nodes_falsenodeids",
                   "nodes_nodeids");
    expect_length(s, floats_name(s, "nodes_values"), length, "nodes_nodeids");
    expect_length_if_given(s, floats_name(s, "nodes_hitrates"), length, "nodes_nodeids");
    expect_length_if_given(s, "nodes_missing_value_tracks_true", length, "nodes_nodeids");
    expect_lengths(s, text(s->arena, "%s %s %s", trees, nodes, floats_name(s, text(s->arena, "%s_weights", prefix))),
                   ids);
    expect_ids(s, ids, count, noun);
    if (s->failed)
        return;
    Arena scratch = {0};
    Forest forest = forest_of(s, &scratch);
    expect_branches(s, &scratch, &forest);
    Ints vote_trees = attr_ints(s, trees), vote_nodes = attr_ints(s, nodes);
    for (size_t i = 0, near = 0; i < vote_nodes.count && !s->failed; i++)
        near = expect_node(s, &forest, nodes, (NodeKey){vote_trees.items[i], vote_nodes.items[i]}, near);
    arena_free(&scratch);
}

// From opset 3 on, a single sample needs its own axis.
static Shape forest_samples(Site *s) {
    return s->version < 3 ? input_samples(s) : input_of_rank(s, 0, 2);
}

static void infer_classifier(Site *s) {
    Shape x = forest_samples(s);
    const char *labels = one_list_of(s, "classlabels_int64s classlabels_strings");
    expect_forest(s, "class", (int64_t)list_length(s, labels), "classes");
    set_classifier_outputs(s, x.dims[0], labels, list_length(s, labels));
}

// Unknown if the node does not say.
static Dim target_count(Site *s) {
    return has_attr(s, "n_targets") ? dim_of(positive_attr(s, "n_targets")) : UNKNOWN_DIM;
}

static void infer_regressor(Site *s) {
    Shape x = forest_samples(s);
    Dim targets = target_count(s);
    attr_choice(s, "aggregate_function", "AVERAGE SUM MIN MAX");
    expect_post_transform(s);
    if (dim_is_known(targets))
        expect_length_if_given(s, floats_name(s, "base_values"), (size_t)targets.value, "n_targets");
    expect_forest(s, "target", dim_is_known(targets) ? targets.value : INT64_MAX, "targets");
    set_output_shape(s, 0, SHAPE(s->arena, x.dims[0], targets));
}

static void expect_children(Site *s, const char *name, const char *leaf_flags, Fork *forks, size_t side) {
    Ints children = attr_ints(s, name), is_leaf = attr_ints(s, leaf_flags);
    int64_t leaves = (int64_t)list_length(s, "leaf_targetids");
    for (size_t i = 0; i < children.count && !s->failed; i++) {
        expect_id(s, name, children.items[i], is_leaf.items[i] ? leaves : (int64_t)children.count,
                  is_leaf.items[i] ? "leaves" : "nodes");
        forks[i].children[side] = is_leaf.items[i] || s->failed ? 0 : (size_t)children.items[i] + 1;
    }
}

static void expect_numbered_branches(Site *s, size_t count) {
    Arena scratch = {0};
    Fork *forks = NEW_ARRAY(&scratch, Fork, count);
    expect_children(s, "nodes_truenodeids", "nodes_trueleafs", forks, 0);
    expect_children(s, "nodes_falsenodeids", "nodes_falseleafs", forks, 1);
    expect_no_cycle(s, &scratch, forks, count);
    arena_free(&scratch);
}

static void expect_numbered_modes(Site *s) {
    enum { BRANCH_MEMBER = 6 };
    const Tensor *tensor = attr_tensor(s, "nodes_modes");
    Arena scratch = {0};
    Bytes modes = {0};
    if (!tensor || tensor->element != ELEMENT_UINT8)
        fail(s, RULE_ATTRIBUTE_VALUE, "store the modes as uint8", "TreeEnsemble cannot have %s in 'nodes_modes'",
             element_name(list_element(s, "nodes_modes")));
    else if (!tensor_raw(&scratch, s->analysis->model->document, tensor, &modes))
        modes.length = 0;
    bool tests_membership = false;
    for (size_t i = 0; i < modes.length && !s->failed; i++) {
        expect_id(s, "nodes_modes", (uint8_t)modes.data[i], BRANCH_MEMBER + 1, "modes");
        tests_membership |= modes.data[i] == BRANCH_MEMBER;
    }
    if (tests_membership && !has_attr(s, "membership_values"))
        fail(s, RULE_ATTRIBUTE_MISSING, "list the members of each such node, with NaN between nodes",
             "TreeEnsemble has nodes that test membership, but no 'membership_values'");
    arena_free(&scratch);
}

static void expect_input_element(Site *s, const char *name) {
    if (has_attr(s, name) && input_element(s, 0) && list_element(s, name) != input_element(s, 0))
        fail_input(s, 0, RULE_TYPE_MISMATCH,
                   text(s->arena, "Cast the input to %s", element_name(list_element(s, name))),
                   "TreeEnsemble needs one type for %s and '%s'", input_label(s, 0), name);
}

static void infer_ensemble(Site *s) {
    Shape x = input_of_rank(s, 0, 2);
    Dim targets = target_count(s);
    Ints features = attr_ints(s, "nodes_featureids");
    attr_in_range(s, "aggregate_function", 0, 3);
    attr_in_range(s, "post_transform", 0, 4);
    expect_lengths(s, "nodes_splits nodes_modes nodes_truenodeids nodes_trueleafs nodes_falsenodeids nodes_falseleafs",
                   "nodes_featureids");
    expect_length_if_given(s, "nodes_hitrates", features.count, "nodes_featureids");
    if (has_attr(s, "nodes_missing_value_tracks_true"))
        expect_lengths(s, "nodes_missing_value_tracks_true", "nodes_featureids");
    expect_flat(s, "nodes_splits");
    expect_flat(s, "nodes_modes");
    expect_flat(s, "leaf_weights");
    expect_lengths(s, "leaf_weights", "leaf_targetids");
    expect_input_element(s, "nodes_splits");
    expect_input_element(s, "leaf_weights");
    expect_input_element(s, "membership_values");
    expect_numbered_modes(s);
    expect_ids(s, "tree_roots", (int64_t)features.count, "nodes");
    expect_ids(s, "leaf_targetids", dim_is_known(targets) ? targets.value : INT64_MAX, "targets");
    expect_numbered_branches(s, features.count);
    int64_t feature = 0;
    EACH (id, features)
        feature = riskier_feature(feature, *id);
    expect_feature(s, feature);
    set_output_shape(s, 0, SHAPE(s->arena, x.dims[0], targets));
}

#define NO_TREES .note = "PyTorch has no decision trees."

static const OpDef rows[] = {
    {"TreeEnsemble", PURE, .infer = infer_ensemble, NO_TREES},
    {"TreeEnsembleClassifier", PURE, .infer = infer_classifier, NO_TREES},
    {"TreeEnsembleClassifier", .since = 5, .successor = "TreeEnsemble"},
    {"TreeEnsembleRegressor", PURE, .infer = infer_regressor, NO_TREES},
    {"TreeEnsembleRegressor", .since = 5, .successor = "TreeEnsemble"},
};

const Family trees_ops = FAMILY(ML_DOMAIN, rows);
