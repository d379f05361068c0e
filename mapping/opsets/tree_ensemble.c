// TreeEnsemble as the regressor of the opsets before it.
#include "mapping/opsets/trees.h"

#include <math.h>

// A branch or leaf of a TreeEnsemble, waiting to be written.
typedef struct {
    size_t index;
    bool is_leaf;
    // A test of membership becomes a chain of comparisons, which all lead to the node `if_true`.
    size_t member;
    int64_t if_true;
} Pending;

typedef struct {
    Builder *b;
    Forest in;
    Reals members;
    size_t *first_member;
    LIST(Pending) pending; // Of one tree, by node id.
    struct {
        IntList trees, ids, features, tracks_true, children[2], vote_trees, vote_ids, targets;
        LIST(Bytes) modes;
        RealList splits, weights;
    } out;
} Unfolding;

static int64_t enqueue(Unfolding *u, Pending pending) {
    PUSH(u->b->arena, u->pending, pending);
    return (int64_t)u->pending.count - 1;
}

static int64_t enqueue_child(Unfolding *u, size_t index, size_t side) {
    return enqueue(u, (Pending){(size_t)int_at(u->in.children[side], index), int_at(u->in.is_leaf[side], index) != 0});
}

static double real_at(Reals list, size_t index) {
    return index < list.count ? list.items[index] : NAN;
}

static void write_branch(Unfolding *u, Pending node) {
    Arena *arena = u->b->arena;
    int64_t code = int_at(u->in.modes, node.index);
    bool is_set = code < 0 || code >= MODE_MEMBER;
    size_t member = node.index < u->in.modes.count ? u->first_member[node.index] + node.member : 0;
    int64_t if_true = node.member ? node.if_true : enqueue_child(u, node.index, 0);
    bool goes_on = is_set && !isnan(real_at(u->members, member)) && !isnan(real_at(u->members, member + 1));
    PUSH(arena, u->out.modes, bytes_of(modes[is_set ? MODE_EQUAL : code]));
    PUSH(arena, u->out.splits, is_set ? real_at(u->members, member) : real_at(u->in.splits, node.index));
    PUSH(arena, u->out.children[0], if_true);
    PUSH(arena, u->out.children[1],
         goes_on ? enqueue(u, (Pending){node.index, false, node.member + 1, if_true})
                 : enqueue_child(u, node.index, 1));
}

static void write_leaf(Unfolding *u, size_t index, int64_t tree, int64_t id) {
    Arena *arena = u->b->arena;
    PUSH(arena, u->out.modes, bytes_of("LEAF"));
    PUSH(arena, u->out.splits, 0);
    PUSH(arena, u->out.children[0], 0);
    PUSH(arena, u->out.children[1], 0);
    PUSH(arena, u->out.vote_trees, tree);
    PUSH(arena, u->out.vote_ids, id);
    PUSH(arena, u->out.targets, int_at(u->in.targets, index));
    PUSH(arena, u->out.weights, real_at(u->in.weights, index));
}

static void write_tree(Unfolding *u, int64_t tree, size_t root) {
    Arena *arena = u->b->arena;
    u->pending.count = 0;
    enqueue(u, (Pending){root});
    for (size_t id = 0; id < u->pending.count && !u->b->refusal; id++) {
        Pending node = u->pending.items[id];
        if (u->out.ids.count > MAX_TREE_GROWTH * (u->in.modes.count + u->members.count))
            refuse(u->b, "its trees would grow to more than %d times their size", MAX_TREE_GROWTH);
        PUSH(arena, u->out.trees, tree);
        PUSH(arena, u->out.ids, (int64_t)id);
        PUSH(arena, u->out.features, node.is_leaf ? 0 : int_at(u->in.features, node.index));
        PUSH(arena, u->out.tracks_true, node.is_leaf ? 0 : int_at(u->in.tracks_true, node.index));
        if (node.is_leaf)
            write_leaf(u, node.index, tree, (int64_t)id);
        else
            write_branch(u, node);
    }
}

Forest forest_of_ensemble(Builder *b, Site *s) {
    Forest f = {attr_int(s, "aggregate_function"),
                attr_ints(s, "tree_roots"),
                .features = attr_ints(s, "nodes_featureids"),
                .tracks_true = attr_ints(s, "nodes_missing_value_tracks_true"),
                .children = {attr_ints(s, "nodes_truenodeids"), attr_ints(s, "nodes_falsenodeids")},
                .is_leaf = {attr_ints(s, "nodes_trueleafs"), attr_ints(s, "nodes_falseleafs")},
                .targets = attr_ints(s, "leaf_targetids"),
                .splits = attr_reals(b, s, "nodes_splits"),
                .weights = attr_reals(b, s, "leaf_weights")};
    if (!tensor_ints(b->arena, s->analysis->model->document, attr_tensor(s, "nodes_modes"), SIZE_MAX, &f.modes))
        refuse(b, "its attribute 'nodes_modes' cannot be read");
    return f;
}

static Unfolding new_unfolding(Builder *b, Site *s) {
    Unfolding u = {b, forest_of_ensemble(b, s), attr_reals(b, s, "membership_values")};
    u.first_member = NEW_ARRAY(b->arena, size_t, u.in.modes.count);
    for (size_t i = 0, member = 0; i < u.in.modes.count; i++) {
        u.first_member[i] = member;
        while (u.in.modes.items[i] == MODE_MEMBER && !isnan(real_at(u.members, member++)))
            continue;
    }
    return u;
}

Value *lower_tree_ensemble(Builder *b, Site *s) {
    if (input_element(s, 0) != ELEMENT_FLOAT && input_element(s, 0) != ELEMENT_FLOAT16)
        return refuse(b, "the older ensembles give only floats, but it has %s", input_label(s, 0));
    size_t aggregate = (size_t)attr_int(s, "aggregate_function"), transform = (size_t)attr_int(s, "post_transform");
    if (!has_attr(s, "n_targets") || aggregate >= COUNT(aggregates) || transform >= COUNT(transforms))
        return refuse(b, "it needs n_targets, and a known aggregate_function and post_transform");
    Unfolding u = new_unfolding(b, s);
    for (size_t i = 0; i < u.in.roots.count; i++)
        write_tree(&u, (int64_t)i, (size_t)u.in.roots.items[i]);
    Attributes attributes = ATTRS(
        INT_ATTR("n_targets", attr_int(s, "n_targets")), STRING_ATTR("aggregate_function", aggregates[aggregate]),
        STRING_ATTR("post_transform", transforms[transform]), LIST_ATTR("nodes_treeids", u.out.trees),
        LIST_ATTR("nodes_nodeids", u.out.ids), STRINGS_ATTR("nodes_modes", SPAN_OF(Strings, u.out.modes)),
        LIST_ATTR("nodes_featureids", u.out.features), LIST_ATTR("nodes_missing_value_tracks_true", u.out.tracks_true),
        FLOATS_ATTR("nodes_values", exact_floats(b, SPAN_OF(Reals, u.out.splits), "nodes_splits")),
        LIST_ATTR("nodes_truenodeids", u.out.children[0]), LIST_ATTR("nodes_falsenodeids", u.out.children[1]),
        LIST_ATTR("target_treeids", u.out.vote_trees), LIST_ATTR("target_nodeids", u.out.vote_ids),
        LIST_ATTR("target_ids", u.out.targets),
        FLOATS_ATTR("target_weights", exact_floats(b, SPAN_OF(Reals, u.out.weights), "leaf_weights")));
    Value *x = cast_to(b, input_value(s, 0), ELEMENT_FLOAT);
    return cast_to(b, emit_ml(b, "TreeEnsembleRegressor", attributes, x), input_element(s, 0));
}
