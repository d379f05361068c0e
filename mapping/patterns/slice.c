// Simpler forms of cutting and joining.
#include "mapping/patterns/match.h"
#include "mapping/patterns/sizes.h"

// The parts that a new Split or Concat may have.
enum { MOST_PARTS = 64 };

// A Slice's lists, with its axes counted from 0.
typedef struct {
    size_t count;
    int64_t starts[MAX_RANK], ends[MAX_RANK], axes[MAX_RANK], steps[MAX_RANK];
} Cuts;

// Appends the Slice's cuts. False unless they are all constant, and along other axes than those before.
static bool add_cuts(const Site *s, Cuts *cuts) {
    Ints starts, ends, axes, steps;
    int rank = input_shape(s, 0).rank;
    if (setting_ints(s, "starts", &starts) != KNOWN || setting_ints(s, "ends", &ends) != KNOWN ||
        setting_ints(s, "axes", &axes) == DYNAMIC || setting_ints(s, "steps", &steps) == DYNAMIC ||
        !input_shape(s, 0).ranked || cuts->count + starts.count > (size_t)rank)
        return false;
    for (size_t i = 0; i < starts.count; i++, cuts->count++) {
        int64_t axis = axes.count ? (axes.items[i] + rank) % rank : (int64_t)i;
        for (size_t j = 0; j < cuts->count; j++)
            if (cuts->axes[j] == axis)
                return false;
        cuts->starts[cuts->count] = starts.items[i];
        cuts->ends[cuts->count] = ends.items[i];
        cuts->axes[cuts->count] = axis;
        cuts->steps[cuts->count] = steps.count ? steps.items[i] : 1;
    }
    return true;
}

static bool steps_forward(const Site *s) {
    Ints steps;
    bool forward = setting_ints(s, "steps", &steps) != DYNAMIC;
    EACH (step, steps)
        forward &= *step > 0;
    return forward;
}

// Sizes that depend on data are unknown, but a cut from 0 to the largest integer takes all of any.
static bool takes_all(const Site *s) {
    Cuts cuts = {0};
    bool all = add_cuts(s, &cuts);
    for (size_t i = 0; i < cuts.count; i++)
        all &= cuts.steps[i] == 1 &&
               ((!cuts.starts[i] && cuts.ends[i] == INT64_MAX) ||
                dim_same(shape_dim(input_shape(s, 0), cuts.axes[i]), shape_dim(output_shape(s, 0), cuts.axes[i])));
    return all;
}

static Value *remove_slice(Builder *b, Site *s) {
    (void)b;
    return (shape_same(input_shape(s, 0), output_shape(s, 0)) && steps_forward(s)) || takes_all(s) ? input_value(s, 0)
                                                                                                   : NULL;
}

static Value *merge_slices(Builder *b, Site *s) {
    Site inner;
    Cuts cuts = {0};
    if (!is_sole_result_of(b, input_value(s, 0), "Slice", &inner) || !add_cuts(&inner, &cuts) || !add_cuts(s, &cuts))
        return NULL;
    bool has_steps = false;
    for (size_t i = 0; i < cuts.count; i++)
        has_steps |= cuts.steps[i] != 1;
    return EMIT(b, "Slice", input_value(&inner, 0), const_ints(b, (Ints){cuts.starts, cuts.count}),
                const_ints(b, (Ints){cuts.ends, cuts.count}), const_ints(b, (Ints){cuts.axes, cuts.count}),
                has_steps ? const_ints(b, (Ints){cuts.steps, cuts.count}) : NULL);
}

// A run of elements along one axis of a fixed size.
typedef struct {
    const Node *node;
    int64_t axis, start, length;
} Part;

static bool read_part(const Site *s, Part *part) {
    Cuts cuts = {0};
    if (!add_cuts(s, &cuts) || cuts.count != 1 || cuts.steps[0] != 1)
        return false;
    Dim size = shape_dim(input_shape(s, 0), cuts.axes[0]), length = shape_dim(output_shape(s, 0), cuts.axes[0]);
    if (!dim_is_constant(size) || !dim_is_constant(length) || !length.value)
        return false;
    int64_t start = cuts.starts[0] >= 0            ? cuts.starts[0]
                    : cuts.starts[0] < -size.value ? 0
                                                   : cuts.starts[0] + size.value;
    *part = (Part){s->node, cuts.axes[0], start, length.value};
    return true;
}

// Among the node itself and the later Slices of its input.
static bool find_part(const Builder *b, Part own, int64_t start, Part *part) {
    *part = own;
    if (own.start == start)
        return true;
    EACH_READER (use, own.node->inputs.items[0]) {
        Site other;
        if (use->node != own.node && !use_position(use) && can_redirect(b, use->node) &&
            is_result_of(b, use->node->outputs.items[0], "Slice", &other) && read_part(&other, part) &&
            part->axis == own.axis && part->start == start)
            return true;
    }
    return false;
}

static Value *split_for_slices(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *result = NULL;
    Part own, parts[MOST_PARTS];
    if (x->uses < 2 || x->uses > MOST_PARTS || !read_part(s, &own))
        return NULL;
    int64_t lengths[MOST_PARTS], size = shape_dim(input_shape(s, 0), own.axis).value;
    size_t count = 0;
    for (int64_t start = 0; start < size; start += lengths[count++]) {
        if (!find_part(b, own, start, &parts[count]))
            return NULL;
        lengths[count] = parts[count].length;
    }
    Values pieces = emit(b, (NodeSpec){"Split", VALUES(x, const_ints(b, (Ints){lengths, count})),
                                       ATTRS(INT_ATTR("axis", own.axis)), count});
    for (size_t i = 0; i < count; i++)
        if (parts[i].node == s->node)
            result = pieces.items[i];
        else
            redirect(b, parts[i].node, pieces.items[i]);
    return result;
}

static Value *remove_split(Builder *b, Site *s) {
    (void)b;
    return output_count(s) == 1 ? input_value(s, 0) : NULL;
}

// Negative if it counts from an unknown rank.
static int64_t axis_of(const Site *s) {
    int64_t axis = attr_int_or(s, "axis", same_text(s->node->op_type, "Concat") ? 1 : 0);
    return axis < 0 ? axis + output_shape(s, 0).rank : axis;
}

static bool joins_all_parts(const Builder *b, const Site *s, Site *split) {
    bool all = is_result_of(b, input_value(s, 0), "Split", split) && axis_of(split) == axis_of(s) &&
               output_count(split) == input_count(s);
    for (size_t i = 0; all && i < input_count(s); i++)
        all = input_value(s, i) == split->node->outputs.items[i];
    return all;
}

static Value *remove_concat(Builder *b, Site *s) {
    Site split;
    return input_count(s) == 1 ? input_value(s, 0) : joins_all_parts(b, s, &split) ? input_value(&split, 0) : NULL;
}

// A long chain of joins would be copied anew at each link, so a merged one has a limit on its inputs.
static Value *merge_concats(Builder *b, Site *s) {
    Arena scratch = ARENA_ON_STACK(512);
    ValueList parts = {0};
    bool changes = false;
    for (size_t i = 0; i < input_count(s); i++) {
        Site inner;
        bool is_empty = dim_is(shape_dim(input_shape(s, i), axis_of(s)), 0) && output_shape(s, 0).ranked;
        bool is_joined = is_sole_result_of(b, input_value(s, i), "Concat", &inner) && axis_of(&inner) == axis_of(s) &&
                         input_count(&inner) + input_count(s) <= MOST_PARTS;
        changes |= is_empty || is_joined;
        for (size_t j = 0; !is_empty && j < (is_joined ? input_count(&inner) : 1); j++)
            PUSH(&scratch, parts, is_joined ? input_value(&inner, j) : input_value(s, i));
    }
    Value *merged = changes && parts.count ? concat(b, axis_of(s), (Values){parts.items, parts.count}) : NULL;
    arena_free(&scratch);
    return merged;
}

static const OpDef rows[] = {
    {"Concat",
     .patterns = PATTERNS({REMOVE_NO_OPS, remove_concat}, REBUILD_SIZES,
                          {"merge-concats", "merges Concats in a row, and drops their empty inputs", merge_concats})},
    {"Slice", .patterns = PATTERNS(
                  {REMOVE_NO_OPS, remove_slice}, REBUILD_SIZES,
                  {"merge-slices", "merges Slices in a row along different axes", merge_slices, .must_shrink = true},
                  {"split-for-slices", "replaces the Slices that cut a value into parts by one Split", split_for_slices,
                   .must_shrink = true})},
    {"Split", .patterns = PATTERNS({REMOVE_NO_OPS, remove_split})},
};

const Family slice_patterns = FAMILY(ONNX_DOMAIN, rows);
