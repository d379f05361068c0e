// Tree ensembles between the opsets of ai.onnx.ml. The regressor and the classifier list branches and leaves together,
// with any number of votes for a leaf. TreeEnsemble lists them apart, with one vote for each leaf.
#include "mapping/opsets/trees.h"

#include "onnx/proto/tensors.h"

#include <math.h>

#define CODE_OF(names, name) code_of(names, COUNT(names), name)

// `count` if it is none of them.
static int64_t code_of(const char *const *names, size_t count, Bytes name) {
    size_t code = 0;
    while (code < count && !bytes_are(name, names[code]))
        code++;
    return (int64_t)code;
}

static Value *with_float_lists(Builder *b, Site *s) {
    static const char *const lists[] = {"base_values", "nodes_values", "class_weights", "target_weights"};
    drop_attr(b, "nodes_hitrates_as_tensor");
    for (size_t i = 0; i < COUNT(lists); i++) {
        const char *name = text(b->arena, "%s_as_tensor", lists[i]);
        Reals reals = attr_reals(b, s, name);
        drop_attr(b, name);
        if (reals.count)
            set_attr(b, FLOATS_ATTR(lists[i], exact_floats(b, reals, name)));
    }
    return NULL;
}

static Reals list_or_tensor(Builder *b, Site *s, const char *name) {
    Reals reals = attr_reals(b, s, text(b->arena, "%s_as_tensor", name));
    return reals.count ? reals : attr_reals(b, s, name);
}

typedef struct {
    int64_t target;
    double weight;
} Vote;

typedef struct OldNode {
    int64_t mode, feature, tracks_true;
    double split;
    bool is_leaf;
    struct OldNode *children[2];
    LIST(Vote) votes;
    int64_t place; // Among the branches, or the leaves, of the copy that is being made.
} OldNode;

// Its root comes first.
typedef LIST(OldNode *) OldTree;

typedef struct {
    Builder *b;
    Scorer score;
    LIST(OldTree *) trees;
    int64_t aggregate;
    size_t room;
    IntList roots, modes, features, tracks_true, children[2], is_leaf[2], targets;
    RealList splits, weights;
} Ensemble;

static TableEntry *node_entry(Builder *b, Table *nodes, int64_t tree, int64_t node) {
    return table_entry_copying(b->arena, nodes, (int64_t[]){tree, node}, 2 * sizeof(int64_t));
}

static OldNode *find_node(Builder *b, Table *nodes, int64_t tree, int64_t node) {
    TableEntry *entry = node_entry(b, nodes, tree, node);
    return entry->value ? entry->value : (entry->value = NEW(b->arena, OldNode));
}

static void read_nodes(Ensemble *e, Site *s, Table *nodes) {
    Builder *b = e->b;
    Table trees = {0};
    Ints tree_ids = attr_ints(s, "nodes_treeids"), ids = attr_ints(s, "nodes_nodeids");
    Ints features = attr_ints(s, "nodes_featureids"), tracks = attr_ints(s, "nodes_missing_value_tracks_true");
    Ints children[] = {attr_ints(s, "nodes_truenodeids"), attr_ints(s, "nodes_falsenodeids")};
    Strings names = attr_strings(s, "nodes_modes");
    Reals splits = list_or_tensor(b, s, "nodes_values");
    for (size_t i = 0; i < names.count && i < splits.count && i < tree_ids.count; i++) {
        OldNode *node = find_node(b, nodes, tree_ids.items[i], int_at(ids, i));
        *node = (OldNode){CODE_OF(modes, names.items[i]), int_at(features, i), int_at(tracks, i), splits.items[i],
                          bytes_are(names.items[i], "LEAF")};
        if (!node->is_leaf && node->mode == MODE_MEMBER)
            refuse(b, "it has a branch of the mode BRANCH_MEMBER, but no members");
        for (size_t side = 0; side < 2 && !node->is_leaf; side++)
            node->children[side] = find_node(b, nodes, tree_ids.items[i], int_at(children[side], i));
        TableEntry *tree = table_entry(b->arena, &trees, &tree_ids.items[i], sizeof(int64_t));
        if (!tree->value)
            PUSH(b->arena, e->trees, tree->value = NEW(b->arena, OldTree));
        PUSH(b->arena, *(OldTree *)tree->value, node);
    }
    e->room = MAX_TREE_GROWTH * names.count;
}

// The lists of votes start with `prefix`. An average becomes a sum, to which base values can be added.
static Ensemble read_ensemble(Builder *b, Site *s, const char *prefix, int64_t aggregate, Scorer score) {
    Ensemble e = {b, score, .aggregate = aggregate == AVERAGE ? SUM : aggregate};
    Table nodes = {0};
    read_nodes(&e, s, &nodes);
    Ints trees = attr_ints(s, text(b->arena, "%s_treeids", prefix));
    Ints ids = attr_ints(s, text(b->arena, "%s_nodeids", prefix));
    Ints targets = attr_ints(s, text(b->arena, "%s_ids", prefix));
    Reals weights = list_or_tensor(b, s, text(b->arena, "%s_weights", prefix));
    double share = aggregate == AVERAGE && e.trees.count ? (double)e.trees.count : 1;
    for (size_t i = 0; i < weights.count; i++) {
        OldNode *leaf = find_node(b, &nodes, int_at(trees, i), int_at(ids, i));
        if (weights.items[i] != 0 || e.aggregate != SUM)
            PUSH(b->arena, leaf->votes, (Vote){int_at(targets, i), weights.items[i] / share});
    }
    e.room += MAX_TREE_GROWTH * weights.count;
    return e;
}

static int64_t add_leaf(Ensemble *e, Vote vote) {
    PUSH(e->b->arena, e->targets, vote.target);
    PUSH(e->b->arena, e->weights, vote.weight);
    return (int64_t)e->targets.count - 1;
}

static void add_branch(Ensemble *e, const OldNode *node) {
    Arena *arena = e->b->arena;
    PUSH(arena, e->modes, node->mode);
    PUSH(arena, e->features, node->feature);
    PUSH(arena, e->tracks_true, node->tracks_true);
    PUSH(arena, e->splits, node->split);
    for (size_t side = 0; side < 2; side++) {
        PUSH(arena, e->children[side], node->children[side]->place);
        PUSH(arena, e->is_leaf[side], node->children[side]->is_leaf);
    }
}

// A tree needs a branch, so this one leads to the same vote both ways. ONNX Runtime misreads one with a single leaf.
static void add_stump(Ensemble *e, Vote vote) {
    OldNode leaf = {.is_leaf = true, .place = add_leaf(e, vote)};
    OldNode twin = {.is_leaf = true, .place = add_leaf(e, vote)};
    PUSH(e->b->arena, e->roots, (int64_t)e->modes.count);
    add_branch(e, &(OldNode){.children = {&leaf, &twin}});
}

// A leaf that has run out of votes gives one without effect.
static Vote vote_of(Ensemble *e, const OldNode *leaf, size_t turn) {
    if (turn < leaf->votes.count)
        return leaf->votes.items[turn];
    if (e->aggregate != SUM && !leaf->votes.count)
        refuse(e->b, "a leaf has no vote, and no weight is neutral for MIN or MAX");
    return e->aggregate != SUM && leaf->votes.count ? leaf->votes.items[0] : (Vote){0};
}

static void add_copy(Ensemble *e, const OldTree *tree, size_t turn) {
    if (tree->items[0]->is_leaf) {
        add_stump(e, vote_of(e, tree->items[0], turn));
        return;
    }
    int64_t next = (int64_t)e->modes.count;
    PUSH(e->b->arena, e->roots, next);
    EACH (node, *tree)
        (*node)->place = (*node)->is_leaf ? add_leaf(e, vote_of(e, *node, turn)) : next++;
    EACH (node, *tree)
        if (!(*node)->is_leaf)
            add_branch(e, *node);
}

// Each tree is copied as often as its leaves have votes.
static void add_trees(Ensemble *e) {
    EACH (tree, e->trees) {
        size_t turns = 1;
        EACH (node, **tree)
            turns = (*node)->votes.count > turns ? (*node)->votes.count : turns;
        for (size_t turn = 0; turn < turns && !e->b->refusal; turn++)
            if (e->modes.count + e->targets.count > e->room)
                refuse(e->b, "its trees would grow to more than %d times their size", MAX_TREE_GROWTH);
            else
                add_copy(e, *tree, turn);
    }
}

static void add_base_values(Ensemble *e, Reals base, int64_t targets) {
    for (size_t i = 0; i < base.count && (int64_t)i < targets; i++)
        if (base.items[i] != 0)
            add_stump(e, (Vote){(int64_t)i, base.items[i]});
}

static Attribute reals_attribute(Builder *b, const char *name, Element element, Reals all) {
    Bytes raw = {all.count * sizeof(double), (const char *)all.items};
    if (element == ELEMENT_FLOAT) {
        float *floats = NEW_ARRAY(b->arena, float, all.count);
        for (size_t i = 0; i < all.count; i++)
            floats[i] = (float)all.items[i];
        raw = (Bytes){all.count * sizeof(float), (const char *)floats};
    }
    return TENSOR_ATTR(name,
                       new_tensor(b->site->analysis->model->document, element, INT_LIST((int64_t)all.count), raw));
}

static Attribute modes_attribute(Builder *b, Ints codes) {
    char *bytes = NEW_ARRAY(b->arena, char, codes.count);
    for (size_t i = 0; i < codes.count; i++)
        bytes[i] = (char)codes.items[i];
    return TENSOR_ATTR("nodes_modes", new_tensor(b->site->analysis->model->document, ELEMENT_UINT8,
                                                 INT_LIST((int64_t)codes.count), (Bytes){codes.count, bytes}));
}

// TreeEnsemble has one type for its input, splits and weights.
static Value *samples(Ensemble *e, Site *s) {
    bool needs_double = input_element(s, 0) == ELEMENT_DOUBLE;
    EACH (split, e->splits)
        needs_double |= (float)*split != *split && !isnan(*split);
    Value *x = cast_to(e->b, input_value(s, 0), needs_double ? ELEMENT_DOUBLE : ELEMENT_FLOAT);
    if (!input_shape(s, 0).ranked) // A single sample may come as a list.
        return EMIT_WITH(e->b, "Flatten", ATTRS(INT_ATTR("axis", -1)), x);
    return input_shape(s, 0).rank == 1 ? unsqueeze(e->b, x, INT_LIST(0)) : x;
}

static Value *as_tree_ensemble(Builder *b, const Forest *f, Value *x, int64_t targets, int64_t transform) {
    Element element = value_element(b, x);
    return emit_ml(
        b, "TreeEnsemble",
        ATTRS(INT_ATTR("n_targets", targets), INT_ATTR("aggregate_function", f->aggregate),
              INT_ATTR("post_transform", transform), INTS_ATTR("tree_roots", f->roots), modes_attribute(b, f->modes),
              INTS_ATTR("nodes_featureids", f->features), reals_attribute(b, "nodes_splits", element, f->splits),
              INTS_ATTR("nodes_missing_value_tracks_true", f->tracks_true),
              INTS_ATTR("nodes_truenodeids", f->children[0]), INTS_ATTR("nodes_trueleafs", f->is_leaf[0]),
              INTS_ATTR("nodes_falsenodeids", f->children[1]), INTS_ATTR("nodes_falseleafs", f->is_leaf[1]),
              INTS_ATTR("leaf_targetids", f->targets), reals_attribute(b, "leaf_weights", element, f->weights)),
        x);
}

static Value *emit_ensemble(Ensemble *e, Value *x, int64_t targets, int64_t transform) {
    Forest forest = {e->aggregate,
                     SPAN_OF(Ints, e->roots),
                     SPAN_OF(Ints, e->modes),
                     SPAN_OF(Ints, e->features),
                     SPAN_OF(Ints, e->tracks_true),
                     {SPAN_OF(Ints, e->children[0]), SPAN_OF(Ints, e->children[1])},
                     {SPAN_OF(Ints, e->is_leaf[0]), SPAN_OF(Ints, e->is_leaf[1])},
                     SPAN_OF(Ints, e->targets),
                     SPAN_OF(Reals, e->splits),
                     SPAN_OF(Reals, e->weights)};
    return e->b->refusal ? NULL : cast_to(e->b, e->score(e->b, &forest, x, targets, transform), ELEMENT_FLOAT);
}

static int64_t transform_of(Site *s) {
    return CODE_OF(transforms, attr(s, "post_transform")->s);
}

static size_t *counter(Builder *b, Table *counts, int64_t tree, int64_t key) {
    TableEntry *entry = node_entry(b, counts, tree, key);
    return entry->value ? entry->value : (entry->value = NEW(b->arena, size_t));
}

// Whether each target has a tree in which every leaf votes for it. ONNX Runtime passes over a target without a vote
// when it picks a class or adds base values, where the specification has it count as 0.
static bool always_votes(Builder *b, Site *s, const char *prefix, int64_t count) {
    Table leaves = {0}, votes = {0}, covered = {0};
    Strings names = attr_strings(s, "nodes_modes");
    Ints owners = attr_ints(s, "nodes_treeids"), trees = attr_ints(s, text(b->arena, "%s_treeids", prefix));
    Ints targets = attr_ints(s, text(b->arena, "%s_ids", prefix));
    for (size_t i = 0; i < names.count; i++)
        *counter(b, &leaves, int_at(owners, i), 0) += bytes_are(names.items[i], "LEAF");
    for (size_t i = 0; i < targets.count; i++)
        if (++*counter(b, &votes, int_at(trees, i), targets.items[i]) == *counter(b, &leaves, int_at(trees, i), 0))
            table_mark(b->arena, &covered, &targets.items[i], sizeof(int64_t));
    return (int64_t)covered.count == count;
}

static bool has_negative_weight(const Ensemble *e) {
    EACH (weight, e->weights)
        if (*weight < 0)
            return true;
    return false;
}

// ONNX Runtime has TreeEnsemble's codes for these two the wrong way round, so they become nodes of their own.
static bool has_own_operator(int64_t transform) {
    return transform == SOFTMAX || transform == LOGISTIC;
}

static Value *transformed(Builder *b, Value *scores, int64_t transform) {
    if (transform == SOFTMAX)
        return EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", 1)), scores);
    return transform == LOGISTIC ? EMIT(b, "Sigmoid", scores) : scores;
}

Value *regress_with(Builder *b, Site *s, Scorer score) {
    if (!has_attr(s, "n_targets"))
        return refuse(b, "it does not state n_targets");
    int64_t targets = attr_int(s, "n_targets");
    Ensemble e = read_ensemble(b, s, "target", CODE_OF(aggregates, attr(s, "aggregate_function")->s), score);
    Reals base = list_or_tensor(b, s, "base_values");
    if (base.count && targets > 1 && !always_votes(b, s, "target", targets))
        return refuse(b, "runtimes disagree on the score of a target that has a base value and gets no vote");
    add_trees(&e);
    if (e.aggregate == SUM)
        add_base_values(&e, base, targets);
    // ONNX Runtime applies neither SOFTMAX nor LOGISTIC to a single target, in any version.
    int64_t transform = transform_of(s), inner = targets > 1 && has_own_operator(transform) ? NO_TRANSFORM : transform;
    Value *y = emit_ensemble(&e, samples(&e, s), targets, inner);
    if (e.aggregate != SUM && base.count) {
        if (inner != NO_TRANSFORM)
            return refuse(b, "TreeEnsemble cannot add base values between MIN or MAX and its post_transform");
        y = EMIT(b, "Add", y, const_reals(b, ELEMENT_FLOAT, INT_LIST((int64_t)base.count), base.items));
    }
    return inner == transform ? y : transformed(b, y, transform);
}

static Value *label_at(Builder *b, Site *s, Value *index) {
    Strings names = attr_strings(s, "classlabels_strings");
    Value *labels =
        names.count
            ? const_tensor(b, new_string_tensor(s->analysis->model->document, INT_LIST((int64_t)names.count), names))
            : const_ints(b, attr_ints(s, "classlabels_int64s"));
    return EMIT(b, "Gather", labels, index);
}

// With votes for one of two classes, ONNX Runtime takes their sum for the second class: as a probability if no weight
// is negative, and else as a margin. The specification is silent on it.
static Value *classify_by_one_score(Ensemble *e, Site *s) {
    Builder *b = e->b;
    bool is_margin = has_negative_weight(e);
    Reals base = list_or_tensor(b, s, "base_values");
    int64_t transform = transform_of(s);
    if (base.count > 1 || attr_ints(s, "class_ids").items[0] ||
        (transform != NO_TRANSFORM && !(transform == LOGISTIC && is_margin)))
        return refuse(b,
                      "runtimes disagree on the scores of two classes with such votes, base values and post_transform");
    add_base_values(e, base, 1);
    Value *score = emit_ensemble(e, samples(e, s), 1, NO_TRANSFORM);
    Value *other = is_margin ? EMIT(b, "Neg", score) : EMIT(b, "Sub", scalar_like(b, score, 1), score);
    Value *scores = concat(b, 1, VALUES(other, score));
    give(b, 1, transformed(b, scores, transform));
    Value *is_second = EMIT(b, "Greater", squeeze(b, score, INT_LIST(1)), scalar_like(b, score, is_margin ? 0 : 0.5));
    return label_at(b, s, cast_to(b, is_second, ELEMENT_INT64));
}

Value *classify_with(Builder *b, Site *s, Scorer score) {
    int64_t classes =
        (int64_t)(attr_strings(s, "classlabels_strings").count + attr_ints(s, "classlabels_int64s").count);
    Ensemble e = read_ensemble(b, s, "class", SUM, score);
    add_trees(&e);
    Ints voted = attr_ints(s, "class_ids");
    bool has_one_score = voted.count > 0;
    EACH (class, voted)
        has_one_score &= *class == voted.items[0];
    if (classes == 2 && has_one_score)
        return classify_by_one_score(&e, s);
    if (classes <= 2)
        return refuse(b, "runtimes disagree on the label where each of two classes has votes, or there is only one");
    Reals base = list_or_tensor(b, s, "base_values");
    if (!base.count && has_negative_weight(&e) && !always_votes(b, s, "class", classes))
        return refuse(b, "runtimes disagree on whether a class without a vote beats one with a negative score");
    add_base_values(&e, base, classes);
    int64_t transform = transform_of(s);
    Value *x = samples(&e, s), *scores = emit_ensemble(&e, x, classes, NO_TRANSFORM);
    bool is_built_in = transform != NO_TRANSFORM && !has_own_operator(transform);
    give(b, 1, is_built_in ? emit_ensemble(&e, x, classes, transform) : transformed(b, scores, transform));
    return label_at(b, s, EMIT_WITH(b, "ArgMax", ATTRS(INT_ATTR("axis", 1), INT_ATTR("keepdims", 0)), scores));
}

static Value *regress_by_tree_ensemble(Builder *b, Site *s) {
    return regress_with(b, s, as_tree_ensemble);
}

static Value *classify_by_tree_ensemble(Builder *b, Site *s) {
    return classify_with(b, s, as_tree_ensemble);
}

static const OpDef rows[] = {
    {"TreeEnsemble", .lower = lower_tree_ensemble},
    {"TreeEnsembleClassifier", .since = 3, .down = with_float_lists},
    {"TreeEnsembleClassifier", .since = 5, .up = classify_by_tree_ensemble},
    {"TreeEnsembleRegressor", .since = 3, .down = with_float_lists},
    {"TreeEnsembleRegressor", .since = 5, .up = regress_by_tree_ensemble},
};

const Family trees_opsets = FAMILY(ML_DOMAIN, rows);
