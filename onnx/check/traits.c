// One verifier for each trait that constrains a node.
#include "onnx/check/infer.h"
#include "onnx/check/steps.h"

#include <inttypes.h>

static void verify_first_shape(Site *s) {
    set_output_shape(s, 0, input_shape(s, 0));
}

static void verify_same_shape(Site *s) {
    Shape shape = input_shape(s, 0);
    for (size_t i = 1; i < input_count(s); i++)
        shape = expect_shape(s, i, shape, "the other inputs");
    for (size_t i = 0; i < output_count(s); i++)
        set_output_shape(s, i, shape);
}

static void verify_same_rank(Site *s) {
    int rank = -1;
    for (size_t i = 0; i < input_count(s); i++) {
        Shape shape = rank < 0 ? input_shape(s, i) : input_of_ranks(s, i, rank, rank);
        rank = shape.ranked ? shape.rank : rank;
    }
    for (size_t i = 0; i < output_count(s) && rank >= 0; i++)
        if (!output_shape(s, i).ranked)
            set_output_shape(s, i, shape_of_rank(s->arena, (size_t)rank));
}

static void verify_broadcasts(Site *s) {
    Shape shape = SCALAR_SHAPE;
    bool ranked = true;
    for (size_t i = 0; i < input_count(s); i++) {
        ranked &= input_shape(s, i).ranked || !has_input(s, i);
        if (input_shape(s, i).ranked)
            shape = broadcast_shapes(s, shape, input_shape(s, i), i);
    }
    set_output_shape(s, 0, ranked ? shape : UNKNOWN_SHAPE);
}

static void verify_broadcasts_to_first(Site *s) {
    for (size_t i = 1; i < input_count(s); i++)
        expect_broadcast_to(s, i, input_shape(s, 0));
}

// Whether a size of 1 in `a` meets another size in `b`; with `either`, also the other way round.
static bool stretches_a_one(Shape a, Shape b, bool either) {
    for (int axis = 0; axis < a.rank; axis++)
        if (dim_is(a.dims[axis], 1) != dim_is(b.dims[axis], 1) && (either || dim_is(a.dims[axis], 1)))
            return true;
    return false;
}

// Old exporters wrote NumPy's broadcasting before opset 7 had it, and onnx's converter takes it so.
static void verify_early_broadcast(Site *s, Shape a, Shape b) {
    set_output_shape(s, 0, broadcast_shapes(s, a, b, 1));
    warn(s, RULE_OPERATOR_RUNTIME_ONLY, "'onnxvet convert --opset 7' makes it legal",
         "%s broadcasts %s with %s as NumPy does, which came in opset 7", s->node->op_type, input_label(s, 0),
         input_label(s, 1));
}

static void verify_broadcasts_by_attribute(Site *s) {
    Shape a = input_shape(s, 0), b = input_shape(s, 1);
    bool is_set = attr_int(s, "broadcast"), has_axis = is_set && has_attr(s, "axis");
    if (!a.ranked || !b.ranked || (is_set && b.rank <= a.rank && dim_is(shape_elements(b), 1)))
        return;
    if (!is_set && a.rank == b.rank && !stretches_a_one(a, b, true)) {
        expect_shape(s, 1, a, "the first input, as broadcast=1 is not set");
        return;
    }
    if (!is_set || (!has_axis && b.rank > a.rank)) {
        verify_early_broadcast(s, a, b);
        return;
    }
    int64_t start = attr_int_or(s, "axis", a.rank - b.rank);
    start += start < 0 ? a.rank : 0;
    if (start < 0 || start > a.rank - b.rank) {
        fail_input(s, 1, RULE_SHAPE_BROADCAST,
                   "set 'axis' to the axis of the first input at which the second one starts",
                   "%s cannot line %s up with %s from axis %" PRId64, s->node->op_type, input_label(s, 1),
                   shape_text(s->arena, a), start);
        return;
    }
    Shape facing = shape_slice(a, (int)start, (int)start + b.rank);
    if (!stretches_a_one(facing, b, false)) {
        expect_broadcast_to(s, 1, facing);
        return;
    }
    while (b.rank < a.rank - start)
        b = shape_concat(s->arena, b, SHAPE(s->arena, dim_of(1)));
    verify_early_broadcast(s, a, b);
}

// An input with an initializer needs no argument: IR version 3 lists every initializer so.
static size_t argument_count(const Graph *region) {
    size_t count = 0;
    EACH (input, region->inputs)
        count += !(*input)->tensor;
    return count;
}

static void verify_no_region_arguments(Site *s) {
    if (s->node->regions)
        EACH (region, s->node->regions->graphs)
            if (argument_count(*region))
                fail(s, RULE_OPERATOR_REGION, "remove them; a subgraph can read the values around it by name",
                     "the %s of %s takes no inputs, but has %zu", (*region)->role, s->node->op_type,
                     argument_count(*region));
}

static const struct {
    Traits trait, unless;
    void (*verify)(Site *);
} verifiers[] = {
    {FIRST_SHAPE, SAME_SHAPE, verify_first_shape},
    {SAME_SHAPE, 0, verify_same_shape},
    {SAME_RANK, SAME_SHAPE, verify_same_rank},
    {BROADCASTS, 0, verify_broadcasts},
    {BROADCASTS_TO_FIRST, 0, verify_broadcasts_to_first},
    {BROADCASTS_BY_ATTRIBUTE, 0, verify_broadcasts_by_attribute},
    {NO_REGION_ARGUMENTS, 0, verify_no_region_arguments},
};

void check_traits(Site *s) {
    for (size_t i = 0; i < COUNT(verifiers) && !s->failed; i++)
        if (has_trait(s->op, verifiers[i].trait) && !has_trait(s->op, verifiers[i].unless))
            verifiers[i].verify(s);
}
