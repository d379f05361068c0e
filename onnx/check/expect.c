// The demands that shape rules share.
#include "onnx/check/checker.h"
#include "onnx/dim/expr.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>
#include <stdlib.h>

void suspect(Site *s, RuleId rule, const char *help, const char *message) {
    Checker *checker = s->checker;
    if (!checker || checker->quiet || checker->reach == NEVER_RUNS || s->failed || checker->nodes[s->node->id].warned)
        return;
    checker->nodes[s->node->id].warned = true;
    Location location = node_location(s->arena, s->node);
    findings_add(checker->findings,
                 (Finding){.rule = rule, .unproven = true, .message = message, .help = help, .location = location});
}

bool demand(Site *s, Dim left, Relation relation, Dim right) {
    if (dim_is_constant(left) && dim_is_constant(right))
        return dim_proves(left, relation, right);
    return (relation == EQUAL && dim_same(left, right)) || demand_any(s, ANY_OF({left, relation, right}));
}

Dim better_dim(Dim a, Dim b) {
    if (!dim_is_known(a) || !dim_is_known(b))
        return dim_is_known(a) ? a : b;
    return dim_is_constant(b) > dim_is_constant(a) || dim_size(b) < dim_size(a) ? b : a;
}

static const char *rank_help(Site *s, size_t index, bool too_low) {
    const Value *value = value_at(s->node->inputs, index);
    return text(s->arena, "%s '%s', with %s or Reshape",
                too_low ? "add the missing axes to" : "remove the extra axes of", value ? value->name : "",
                too_low ? "Unsqueeze" : "Squeeze");
}

Shape input_of_ranks(Site *s, size_t index, int lowest, int highest) {
    Shape shape = input_shape(s, index);
    if (!shape.ranked || (shape.rank >= lowest && shape.rank <= highest))
        return shape;
    const char *wanted = lowest == highest     ? text(s->arena, "%d", lowest)
                         : highest >= MAX_RANK ? text(s->arena, "%d or more", lowest)
                                               : text(s->arena, "%d to %d", lowest, highest);
    fail_input(s, index, RULE_SHAPE_RANK, rank_help(s, index, shape.rank < lowest),
               "%s needs rank %s, but %s has rank %d", s->node->op_type, wanted, input_label(s, index), shape.rank);
    return UNKNOWN_SHAPE;
}

Shape input_of_rank(Site *s, size_t index, int rank) {
    Shape shape = input_of_ranks(s, index, rank, rank);
    return shape.ranked ? shape : shape_of_rank(s->arena, (size_t)rank);
}

Dim expect_dim(Site *s, size_t index, int axis, Dim wanted, const char *because) {
    Shape shape = input_shape(s, index);
    Dim found = shape_dim(shape, axis);
    if (!demand(s, found, EQUAL, wanted))
        fail_input(s, index, RULE_SHAPE_MISMATCH,
                   text(s->arena, "give '%s' a size of %s on that axis, or change what it must match",
                        s->node->inputs.items[index]->name, dim_text(s->arena, wanted)),
                   "%s needs %s on axis %d of %s to match %s, but it has %s", s->node->op_type,
                   dim_text(s->arena, wanted), axis < 0 ? axis + shape.rank : axis, input_label(s, index), because,
                   dim_text(s->arena, found));
    return better_dim(wanted, found);
}

Shape expect_shape(Site *s, size_t index, Shape wanted, const char *because) {
    Shape found = input_shape(s, index);
    if (!wanted.ranked || !found.ranked)
        return wanted.ranked ? wanted : found;
    if (found.rank != wanted.rank)
        fail_input(s, index, RULE_SHAPE_RANK, rank_help(s, index, found.rank < wanted.rank),
                   "%s needs the shape %s to match %s, but has %s", s->node->op_type, shape_text(s->arena, wanted),
                   because, input_label(s, index));
    for (int axis = 0; axis < wanted.rank && !s->failed; axis++) {
        Dim best = expect_dim(s, index, axis, wanted.dims[axis], because);
        if (dim_is_known(best) && !dim_same(best, wanted.dims[axis]))
            wanted = shape_with(s->arena, wanted, axis, best);
    }
    return wanted;
}

void expect_scalar(Site *s, size_t index) {
    Shape shape = input_shape(s, index);
    if (!shape.rank)
        return;
    if (demand(s, shape_elements(shape), EQUAL, dim_of(1)))
        warn(s, RULE_SHAPE_LIST_OF_ONE, "squeeze it to a scalar if a strict runtime refuses it",
             "%s takes a scalar, and has %s", s->node->op_type, input_label(s, index));
    else
        fail_input(s, index, RULE_SHAPE_RANK, "give it one element and no axes", "%s needs a scalar, but has %s",
                   s->node->op_type, input_label(s, index));
}

void expect_list(Site *s, size_t index) {
    Shape shape = input_shape(s, index);
    if (shape.ranked && !shape.rank)
        warn(s, RULE_SHAPE_LIST_OF_ONE, "give it the shape [1] if a strict runtime refuses it",
             "%s takes a list, and has the scalar %s", s->node->op_type, input_label(s, index));
    else
        input_of_ranks(s, index, 1, 1);
}

Dim divide_exactly(Site *s, const char *what, Dim size, Dim divisor) {
    if (dim_is(divisor, 0) || !demand(s, dim_mod(size, divisor), EQUAL, dim_of(0)))
        fail(s, RULE_SHAPE_MISMATCH, text(s->arena, "make %s a multiple of %s", what, dim_text(s->arena, divisor)),
             "%s cannot divide %s, %s, by %s", s->node->op_type, what, dim_text(s->arena, size),
             dim_text(s->arena, divisor));
    return dim_div(size, divisor);
}

static const char *broadcast_help(Site *s, size_t index, Dim wanted) {
    const Value *value = value_at(s->node->inputs, index);
    return text(s->arena, "sizes are lined up from the last axis; give %s'%s' a size of %s%s there",
                value && value->origin == FROM_INITIALIZER ? "the initializer " : "", value ? value->name : "",
                dim_text(s->arena, wanted), dim_is(wanted, 1) ? "" : " or 1");
}

static bool dims_broadcast(Site *s, Dim a, Dim b) {
    return dim_is(a, 1) || dim_is(b, 1) || dim_same(a, b) ||
           demand_any(s, ANY_OF({a, EQUAL, b}, {a, EQUAL, dim_of(1)}, {b, EQUAL, dim_of(1)}));
}

// The input that this shape was taken from, going by its address; else SIZE_MAX.
static size_t input_with(const Site *s, Shape shape) {
    for (size_t i = 0; i < input_count(s); i++)
        if (input_shape(s, i).dims == shape.dims && input_shape(s, i).rank == shape.rank)
            return i;
    return SIZE_MAX;
}

static const char *operand_text(Site *s, Shape shape) {
    size_t index = input_with(s, shape);
    return index == SIZE_MAX ? shape_text(s->arena, shape) : type_text(s->arena, &input_fact(s, index)->type);
}

Shape broadcast_shapes(Site *s, Shape first, Shape second, size_t index) {
    if (!first.ranked || !second.ranked)
        return UNKNOWN_SHAPE;
    Shape result = first.rank >= second.rank ? first : second;
    for (int back = 1; back <= first.rank && back <= second.rank; back++) {
        Dim a = shape_dim(first, -back), b = shape_dim(second, -back);
        if (!dims_broadcast(s, a, b)) {
            fail_input(s, index, RULE_SHAPE_BROADCAST, broadcast_help(s, index, a),
                       "%s cannot broadcast %s with %s: axis %d is %s against %s", s->node->op_type,
                       operand_text(s, first), operand_text(s, second), result.rank - back, dim_text(s->arena, a),
                       dim_text(s->arena, b));
            return UNKNOWN_SHAPE;
        }
        Dim size = dim_broadcast(a, b);
        if (!dim_same(size, shape_dim(result, -back)))
            result = shape_with(s->arena, result, -back, size);
    }
    return result;
}

void expect_broadcast_to(Site *s, size_t index, Shape target) {
    Shape shape = input_shape(s, index);
    if (target.ranked && shape.rank > target.rank)
        fail_input(s, index, RULE_SHAPE_BROADCAST, rank_help(s, index, false),
                   "%s cannot broadcast %s to %s, which has fewer axes", s->node->op_type, input_label(s, index),
                   shape_text(s->arena, target));
    for (int back = 1; back <= shape.rank && back <= target.rank; back++) {
        Dim size = shape_dim(shape, -back), wanted = shape_dim(target, -back);
        if (!dim_is(size, 1) && !demand_any(s, ANY_OF({size, EQUAL, wanted}, {size, EQUAL, dim_of(1)})))
            fail_input(s, index, RULE_SHAPE_BROADCAST, broadcast_help(s, index, wanted),
                       "%s cannot broadcast %s to %s: axis %d is %s against %s", s->node->op_type,
                       input_label(s, index), shape_text(s->arena, target), target.rank - back,
                       dim_text(s->arena, size), dim_text(s->arena, wanted));
    }
}

int checked_axis(Site *s, int64_t axis, int rank) {
    if (axis >= -rank && axis < rank)
        return (int)(axis < 0 ? axis + rank : axis);
    fail(s, RULE_SHAPE_AXIS,
         rank ? text(s->arena, "use an axis from %d to %d", -rank, rank - 1)
              : "a scalar has no axes; Unsqueeze it first",
         "%s has the axis %" PRId64 ", which is out of range for rank %d", s->node->op_type, axis, rank);
    return 0;
}

Ints checked_axes(Site *s, Ints axes, int rank) {
    int64_t *plain = NEW_ARRAY(s->arena, int64_t, axes.count);
    for (size_t i = 0; i < axes.count && !s->failed; i++) {
        plain[i] = checked_axis(s, axes.items[i], rank);
        for (size_t j = 0; j < i; j++)
            if (plain[j] == plain[i])
                fail(s, RULE_SHAPE_AXIS, "name each axis once", "%s has the axes %s, which name axis %" PRId64 " twice",
                     s->node->op_type, ints_text(s->arena, axes), plain[i]);
    }
    return (Ints){plain, s->failed ? 0 : axes.count};
}

int64_t attr_in_range(Site *s, const char *name, int64_t lowest, int64_t highest) {
    int64_t value = attr_int_or(s, name, lowest);
    if (value >= lowest && value <= highest)
        return value;
    fail(s, RULE_ATTRIBUTE_VALUE,
         highest == INT64_MAX ? text(s->arena, "set it to %" PRId64 " or more", lowest)
                              : text(s->arena, "set it to a value from %" PRId64 " to %" PRId64, lowest, highest),
         "%s cannot have %s=%" PRId64, s->node->op_type, name, value);
    return lowest;
}

int64_t positive_attr(Site *s, const char *name) {
    return attr_in_range(s, name, 1, INT64_MAX);
}

void expect_opset(Site *s, int since, const char *form) {
    if (s->version >= since)
        return;
    if (s->checker)
        warn(s, RULE_OPERATOR_RUNTIME_ONLY,
             text(s->arena, "for other runtimes, 'onnxvet convert --opset %d' makes it legal", since),
             "%s has %s, which came in opset %d; only ONNX Runtime accepts it before", s->node->op_type, form, since);
    else
        fail(s, RULE_ATTRIBUTE_VALUE, NULL, "%s has %s, which came in opset %d", s->node->op_type, form, since);
}

// The opset in which a choice came: 18 for "max@18", and 0 if it states none.
static int choice_since(const char *word) {
    const char *end = word + strcspn(word, " @");
    return *end == '@' ? (int)strtol(end + 1, NULL, 10) : 0;
}

static Names legal_choices(Site *s, const char *choices) {
    Names words = words_of(s->arena, choices), legal = {0};
    EACH (word, words)
        if (choice_since(*word) <= s->version)
            PUSH(s->arena, legal, text_copy(s->arena, *word, strcspn(*word, "@")));
    return legal;
}

int attr_choice(Site *s, const char *name, const char *choices) {
    const Attribute *attribute = attr(s, name);
    if (!attribute || attribute->type != ATTRIBUTE_STRING)
        return 0;
    int position = 0;
    for (const char *word = choices; *word; position++) {
        size_t length = strcspn(word, " @");
        if (length == attribute->s.length && memcmp(word, attribute->s.data, length) == 0) {
            if (word[length] == '@')
                expect_opset(s, choice_since(word), text(s->arena, "%s=%s", name, attribute_text(s->arena, attribute)));
            return position;
        }
        word += strcspn(word, " ");
        word += *word == ' ';
    }
    Names names = legal_choices(s, choices);
    const char *meant = nearest_name(attribute->s.data, names);
    fail(s, RULE_ATTRIBUTE_VALUE,
         text(s->arena, "%suse %s", meant ? text(s->arena, "did you mean %s? ", meant) : "",
              joined(s->arena, names, " or ")),
         "%s cannot have %s=%s", s->node->op_type, name, attribute_text(s->arena, attribute));
    return 0;
}

Element attr_element(Site *s, const char *name, Element otherwise) {
    const Attribute *attribute = attr(s, name);
    if (!attribute || attribute->type != ATTRIBUTE_INT)
        return otherwise;
    if (!element_of_code(attribute->i))
        fail(s, RULE_ATTRIBUTE_VALUE, "use a number from TensorProto.DataType, such as 1 for float or 7 for int64",
             "%s has %s=%" PRId64 ", which is no element type", s->node->op_type, name, attribute->i);
    return element_of_code(attribute->i);
}
