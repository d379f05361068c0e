#include "mapping/ops/movement.h"

const Dim *list_for_each(Site *s, const char *name, size_t count, const char *thing, Dim otherwise) {
    Dims list;
    Presence presence = setting_dims(s, name, &list);
    input_of_ranks(s, input_named(s, name), 1, 1);
    if (presence == KNOWN && list.count == count)
        return list.items;
    if (presence == KNOWN)
        fail_input(s, input_named(s, name), has_attr(s, name) ? RULE_ATTRIBUTE_VALUE : RULE_SHAPE_OPERAND,
                   text(s->arena, "give '%s' a length of %zu", name, count),
                   "%s needs %s in '%s', one for each %s, but has %zu", s->node->op_type,
                   counted(s->arena, count, "value"), name, thing, list.count);
    Dim *filled = NEW_ARRAY(s->arena, Dim, count);
    for (size_t i = 0; i < count; i++)
        filled[i] = presence == ABSENT ? otherwise : UNKNOWN_DIM;
    return filled;
}

void expect_no_negative(Site *s, const char *name, Dims list) {
    EACH (entry, list)
        if (!demand(s, *entry, AT_LEAST, dim_of(0)))
            fail_input(s, input_named(s, name), RULE_SHAPE_OPERAND, "use 0 or more; -1 has no special meaning here",
                       "%s cannot have %s in '%s'", s->node->op_type, dim_text(s->arena, *entry), name);
}

bool chosen_axes(Site *s, int rank, size_t count, Ints *axes) {
    Presence presence = setting_ints(s, "axes", axes);
    input_of_ranks(s, input_named(s, "axes"), 1, 1);
    if (presence == ABSENT) {
        int64_t *first = NEW_ARRAY(s->arena, int64_t, count);
        for (size_t i = 0; i < count; i++)
            first[i] = (int64_t)i;
        *axes = (Ints){first, count};
    }
    *axes = checked_axes(s, *axes, rank);
    return presence != DYNAMIC && !s->failed;
}

void keep_rank_only(Site *s) {
    Shape x = input_shape(s, 0);
    set_output_shape(s, 0, x.ranked ? shape_of_rank(s->arena, (size_t)x.rank) : x);
}
