// Tree ensembles in the operators of ai.onnx, for targets without ai.onnx.ml. All trees go down one level at a time,
// by looking the current nodes up in tables. Those list the branches, and then the leaves, which lead to themselves.
#include "mapping/opsets/trees.h"
#include "mapping/opsets/numbers.h"
#include "mapping/workarounds/forms.h"

typedef struct {
    Value *features, *splits, *children[2];
    Value *modes;       // NULL if all branches have one mode.
    Value *tracks_true; // NULL if no branch sends a NaN to its true side.
    unsigned used_modes;
} Tables;

static size_t node_count(const Forest *f) {
    return f->modes.count + f->targets.count;
}

static int64_t child_of(const Forest *f, size_t node, size_t side) {
    if (node >= f->modes.count)
        return (int64_t)node;
    return int_at(f->children[side], node) + (int_at(f->is_leaf[side], node) ? (int64_t)f->modes.count : 0);
}

// The most branches on any path, or one more than MAX_WALKED_DEPTH.
static int depth_of(Builder *b, const Forest *f) {
    int *reached_at = NEW_ARRAY(b->arena, int, node_count(f)), depth = 0;
    IntList level = {0}, next = {0};
    EACH (root, f->roots)
        PUSH(b->arena, level, *root);
    while (level.count && depth++ < MAX_WALKED_DEPTH) {
        next.count = 0;
        for (size_t i = 0; i < 2 * level.count; i++) {
            int64_t child = child_of(f, (size_t)level.items[i / 2], i % 2);
            if ((size_t)child < f->modes.count && reached_at[child] != depth)
                PUSH(b->arena, next, child);
            reached_at[child] = depth;
        }
        IntList spare = level;
        level = next;
        next = spare;
    }
    return depth;
}

// The leaves have 0.
static Value *table_of(Builder *b, const Forest *f, Element element, Ints list) {
    int64_t *padded = NEW_ARRAY(b->arena, int64_t, node_count(f));
    for (size_t i = 0; i < f->modes.count; i++)
        padded[i] = int_at(list, i);
    return const_integers(b, element, INT_LIST((int64_t)node_count(f)), padded);
}

static Tables tables_of(Builder *b, const Forest *f, Element element) {
    Tables t = {table_of(b, f, ELEMENT_INT64, f->features)};
    size_t count = node_count(f);
    double *splits = NEW_ARRAY(b->arena, double, count);
    bool tracks = false;
    for (size_t i = 0; i < f->modes.count; i++) {
        splits[i] = f->splits.items[i];
        t.used_modes |= 1U << f->modes.items[i];
        tracks |= int_at(f->tracks_true, i) != 0;
    }
    t.splits = const_reals(b, element, INT_LIST((int64_t)count), splits);
    t.modes = t.used_modes & (t.used_modes - 1) ? table_of(b, f, ELEMENT_FLOAT, f->modes) : NULL;
    t.tracks_true = tracks ? table_of(b, f, ELEMENT_FLOAT, f->tracks_true) : NULL;
    for (size_t side = 0; side < 2; side++) {
        int64_t *children = NEW_ARRAY(b->arena, int64_t, count);
        for (size_t i = 0; i < count; i++)
            children[i] = child_of(f, i, side);
        t.children[side] = const_ints(b, (Ints){children, count});
    }
    return t;
}

static Value *look_up(Builder *b, Value *table, Value *nodes) {
    return stored_if_known(b, EMIT(b, "Gather", table, nodes));
}

static Value *next_nodes(Builder *b, const Tables *t, Value *x, Value *nodes) {
    static const char *const comparisons[] = {"LessOrEqual", "Less", "GreaterOrEqual", "Greater", "Equal", "Equal"};
    // At first the nodes are one list for all samples.
    const char *reader = value_shape(b, nodes).rank == 1 ? "Gather" : "GatherElements";
    Value *feature = EMIT_WITH(b, reader, ATTRS(INT_ATTR("axis", 1)), x, look_up(b, t->features, nodes));
    Value *split = look_up(b, t->splits, nodes), *mode = t->modes ? look_up(b, t->modes, nodes) : NULL, *holds = NULL;
    for (int code = 0; code < MODE_MEMBER; code++) {
        if (!(t->used_modes >> code & 1))
            continue;
        Value *test = EMIT(b, comparisons[code], feature, split);
        test = code > MODE_EQUAL ? EMIT(b, "Not", test) : test;
        test = mode ? EMIT(b, "And", test, with_number(b, "Equal", mode, code)) : test;
        holds = holds ? EMIT(b, "Or", holds, test) : test;
    }
    if (t->tracks_true) {
        Value *tracks = EMIT(b, "Not", with_number(b, "Equal", look_up(b, t->tracks_true, nodes), 0));
        holds = EMIT(b, "Or", holds, EMIT(b, "And", tracks, EMIT(b, "IsNaN", feature)));
    }
    return EMIT(b, "Where", holds, look_up(b, t->children[0], nodes), look_up(b, t->children[1], nodes));
}

// A row for each node, with its vote in the column of its target.
static Value *votes_of(Builder *b, const Forest *f, Element element, int64_t targets) {
    double *votes = NEW_ARRAY(b->arena, double, node_count(f) * (size_t)targets);
    for (size_t i = 0; i < f->targets.count; i++)
        votes[(f->modes.count + i) * (size_t)targets + (size_t)f->targets.items[i]] = f->weights.items[i];
    return const_reals(b, element, INT_LIST((int64_t)node_count(f), targets), votes);
}

static Value *walk_forest(Builder *b, const Forest *f, Value *x, int64_t targets, int64_t transform) {
    static const char *const reductions[] = {"ReduceMean", "ReduceSum", "ReduceMin", "ReduceMax"};
    bool is_plain = transform == NO_TRANSFORM && (f->aggregate <= SUM || targets == 1) && f->roots.count &&
                    targets > 0 && node_count(f) <= (size_t)(MAX_FOLDED_ELEMENTS / targets);
    EACH (mode, f->modes)
        is_plain &= *mode >= 0 && *mode < MODE_MEMBER;
    int depth = is_plain && !b->refusal ? depth_of(b, f) : 0;
    if (!depth || depth > MAX_WALKED_DEPTH)
        return refuse(b, "its trees have no form in standard operators");
    Element element = value_element(b, x);
    Tables tables = tables_of(b, f, element);
    Value *nodes = const_ints(b, f->roots);
    while (depth-- && !b->refusal)
        nodes = next_nodes(b, &tables, x, nodes);
    return reduce(b, reductions[f->aggregate], EMIT(b, "Gather", votes_of(b, f, element, targets), nodes), INT_LIST(1),
                  false);
}

static Value *regress_by_walking(Builder *b, Site *s) {
    return regress_with(b, s, walk_forest);
}

static Value *classify_by_walking(Builder *b, Site *s) {
    return classify_with(b, s, walk_forest);
}

static Value *score_by_walking(Builder *b, Site *s) {
    Forest forest = forest_of_ensemble(b, s);
    return as_result(
        b, walk_forest(b, &forest, working_input(b, 0), attr_int(s, "n_targets"), attr_int(s, "post_transform")));
}

static const OpDef rows[] = {
    {"TreeEnsemble", .workarounds = WORKAROUNDS(score_by_walking)},
    {"TreeEnsembleClassifier", .workarounds = WORKAROUNDS(classify_by_walking)},
    {"TreeEnsembleRegressor", .workarounds = WORKAROUNDS(regress_by_walking)},
};

const Family trees_workarounds = FAMILY(ML_DOMAIN, rows);
