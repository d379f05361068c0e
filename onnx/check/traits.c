// One verifier for each trait that constrains a node.
#include "onnx/check/checker.h"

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

static void verify_broadcasts_by_attribute(Site *s) {
    Shape a = input_shape(s, 0), b = input_shape(s, 1);
    if (!attr_int(s, "broadcast")) {
        expect_shape(s, 1, a, "the first input, as broadcast=1 is not set");
        return;
    }
    if (!a.ranked || !b.ranked || (b.rank <= a.rank && dim_is(shape_elements(b), 1)))
        return;
    int64_t start = attr_int_or(s, "axis", a.rank - b.rank);
    start += start < 0 && has_attr(s, "axis") ? a.rank : 0;
    if (start < 0 || start > a.rank - b.rank) {
        fail_input(s, 1, RULE_SHAPE_BROADCAST,
                   "set 'axis' to the axis of the first input at which the second one starts",
                   "%s cannot line %s up with %s from axis %" PRId64, s->node->op_type, input_label(s, 1),
                   shape_text(s->arena, a), start);
        return;
    }
    expect_broadcast_to(s, 1, shape_slice(a, (int)start, (int)start + b.rank));
}

static void verify_no_region_arguments(Site *s) {
    if (s->node->regions)
        EACH (region, s->node->regions->graphs)
            if ((*region)->inputs.count)
                fail(s, RULE_OPERATOR_REGION, "remove them; a subgraph can read the values around it by name",
                     "the %s of %s takes no inputs, but has %zu", (*region)->role, s->node->op_type,
                     (*region)->inputs.count);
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
