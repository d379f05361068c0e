// Whether a node is proven to follow the axis, by what the registry says of its operator.
#include "onnx/analyze/loops.h"
#include "onnx/reshape/follower.h"

// The loops that each have an axis of a result to themselves.
static LoopSet result_loops(const LoopNest *nest) {
    LoopSet loops = 0;
    EACH (access, nest->accesses)
        EACH (axis, access->axes)
            loops |= access->is_output && __builtin_popcountll(*axis) == 1 ? *axis : 0;
    return loops & ~COMPUTED;
}

static AxisSet parallel_axes(const LoopNest *nest, size_t input) {
    LoopSet kept = result_loops(nest);
    AxisSet axes = 0;
    EACH (access, nest->accesses)
        for (size_t axis = 0; !access->is_output && access->operand == input && axis < access->axes.count; axis++) {
            LoopSet loops = access->axes.items[axis];
            axes |= __builtin_popcountll(loops) == 1 && loops & kept ? AXIS_BIT(axis) : 0;
        }
    return axes;
}

// What an operator does with the axes of one input.
typedef struct {
    AxisSet apart;
    bool is_known, takes_any_length;
} Treatment;

static Treatment treatment_of(Site *s, size_t input) {
    const AxisUse *use = s->op->row.axis_use;
    if (use && use->apart)
        return (Treatment){use->apart(s, input), true, use->takes_any_length};
    if (has_trait(s->op, ELEMENTWISE))
        return (Treatment){EVERY_AXIS, true};
    Arena scratch = {0};
    LoopNest nest;
    bool has_nest = loop_nest_of(&scratch, s, &nest);
    Treatment treatment = {has_nest ? parallel_axes(&nest, input) : 0, has_nest, has_nest};
    arena_free(&scratch);
    return treatment;
}

static bool has_size(Shape shape, Dim size) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (dim_same(shape.dims[axis], size))
            return true;
    return false;
}

static const char *objection_to_input(Follower *f, Site *s, size_t index) {
    const Value *input = s->node->inputs.items[index], *result = first_result(s->node);
    AxisSet axes = axes_of(f, input);
    bool gives_only_a_type = index && has_trait(s->op, ELEMENTWISE) && has_trait(s->op, FIRST_SHAPE) &&
                             !has_trait(s->op, SAME_SHAPE | BROADCASTS_TO_FIRST | BROADCASTS_BY_ATTRIBUTE);
    if (!axes || !result || gives_only_a_type)
        return NULL;
    Treatment treatment = treatment_of(s, index);
    bool has_rows = track_of(f, input)->has_rows;
    if (!treatment.is_known)
        return text(f->arena, "it is not known to work at another size of '%s'", input->name);
    if (axes & ~treatment.apart && has_rows)
        return text(f->arena,
                    "it works across that axis of '%s', and a size of 1 does not show what it should do with more",
                    input->name);
    if (axes & ~treatment.apart && !treatment.takes_any_length)
        return text(f->arena, "it may depend on the old size of '%s'", input->name);
    bool is_kept = has_rows ? has_size(shape_now(f, result), shape_now(f, input).dims[__builtin_ctzll(axes)])
                            : __builtin_popcountll(axes_of(f, result)) >= __builtin_popcountll(axes & treatment.apart);
    return is_kept ? NULL : text(f->arena, "it ties that axis of '%s' to another size", input->name);
}

const char *objection_to(Follower *f, const Node *node) {
    Site s = site_of(f->r->analysis, node);
    const char *objection = NULL;
    for (size_t i = 0; i < node->inputs.count && !objection && !has_trait(node->op, READS_ONLY_SHAPE); i++)
        objection = objection_to_input(f, &s, i);
    return objection;
}

const char *objection_to_result(const Follower *f, const Value *result) {
    Shape before = shape_before(f, result), now = shape_now(f, result);
    bool is_lost = !now.ranked && (before.ranked || !f->is_vouched);
    for (int axis = 0; axis < now.rank; axis++)
        is_lost |= !dim_is_known(now.dims[axis]) && dim_is_known(shape_dim(before, axis));
    if (is_lost && result->uses)
        return text(f->arena, "it gives '%s' a shape that cannot be followed", result->name);
    for (int axis = 0; axis < now.rank && before.ranked; axis++)
        if (before.rank != now.rank || dim_proves(at_old_size(f, now.dims[axis]), NOT_EQUAL, before.dims[axis]))
            return text(f->arena, "it would no longer give '%s' its shape at the old size", result->name);
    if (track_of(f, result)->has_rows && __builtin_popcountll(axes_of(f, result)) > 1)
        return text(f->arena, "it pairs the elements along that axis, and would give %s", shape_text(f->arena, now));
    return NULL;
}

const char *objection_to_output(const Follower *f, const Value *output) {
    const Track *track = track_of(f, output);
    Shape shape = shape_now(f, output);
    // Only the first axis is likely to be a batch of 1.
    for (int axis = 0; axis < shape.rank && !track->varies && (!axis || f->old_size > 1); axis++)
        if (dim_is(shape.dims[axis], f->old_size))
            return text(f->arena, "the output '%s' is a constant, whose axis %d may hold the old size", output->name,
                        axis);
    EACH (factor, track->factors)
        if (track->has_rows && !dim_same(factor->inner, shape_dim(shape_before(f, output), factor->axis)))
            return text(f->arena, "the output '%s' would have its rows interleaved on axis %d", output->name,
                        factor->axis);
    return NULL;
}

int64_t summed_by(const Follower *f, const Node *node) {
    if (has_trait(node->op, ELEMENTWISE | VIEW)) {
        EACH (input, node->inputs)
            if (track_of(f, *input)->summed)
                return track_of(f, *input)->summed;
        return 0;
    }
    Arena scratch = {0};
    Site s = site_of(f->r->analysis, node);
    LoopNest nest;
    Dim count = dim_of(1);
    if (loop_nest_of(&scratch, &s, &nest))
        EACH (loop, nest.loops)
            count = loop->kind == LOOP_REDUCTION ? dim_mul(count, loop->extent) : count;
    arena_free(&scratch);
    Dim old = at_old_size(f, count);
    return depends_on_axis(f, count) && dim_is_constant(old) ? old.value : 0;
}
