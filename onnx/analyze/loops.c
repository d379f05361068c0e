#include "onnx/analyze/loops.h"

LoopSet add_loop(LoopNest *nest, LoopKind kind, Dim extent) {
    nest->incomplete |= nest->loops.count == MAX_LOOPS;
    if (nest->incomplete)
        return 0;
    PUSH(nest->arena, nest->loops, (Loop){kind, extent});
    return (LoopSet)1 << (nest->loops.count - 1);
}

void add_parallel_loops(LoopNest *nest, Shape shape, LoopSet *loops) {
    nest->incomplete |= !shape.ranked;
    for (int axis = 0; axis < shape.rank; axis++)
        loops[axis] = add_loop(nest, LOOP_PARALLEL, shape.dims[axis]);
}

static void add_access(LoopNest *nest, bool is_output, size_t operand, const LoopSet *axes, int rank) {
    PUSH(nest->arena, nest->accesses,
         (Access){is_output, operand, {COPY_ARRAY(nest->arena, LoopSet, axes, (size_t)rank), (size_t)rank}});
}

void access_input(LoopNest *nest, const Site *s, size_t index, const LoopSet *axes, int rank) {
    if (has_input(s, index))
        add_access(nest, false, index, axes, rank);
}

void access_output(LoopNest *nest, const Site *s, size_t index, const LoopSet *axes, int rank) {
    if (has_output(s, index))
        add_access(nest, true, index, axes, rank);
}

static const Loop *first_loop(const LoopNest *nest, LoopSet loops) {
    return &nest->loops.items[__builtin_ctzll(loops)];
}

LoopSet unless_broadcast(const LoopNest *nest, LoopSet loop, Dim size) {
    return (loop & ~COMPUTED) && dim_is(size, 1) && !dim_is(first_loop(nest, loop)->extent, 1) ? 0 : loop;
}

void access_broadcast_input(LoopNest *nest, const Site *s, size_t index, const LoopSet *loops, int count) {
    Shape shape = input_shape(s, index);
    LoopSet axes[MAX_RANK];
    nest->incomplete |= has_input(s, index) && !shape.ranked;
    for (int axis = 0; axis < shape.rank; axis++) {
        int position = axis + count - shape.rank;
        axes[axis] = position < 0 ? 0 : unless_broadcast(nest, loops[position], shape.dims[axis]);
    }
    access_input(nest, s, index, axes, shape.rank);
}

static void describe_elementwise(LoopNest *nest, Site *s) {
    Shape shape = output_shape(s, 0);
    LoopSet loops[MAX_RANK];
    add_parallel_loops(nest, shape, loops);
    access_output(nest, s, 0, loops, shape.rank);
    // Without these traits, a later input may lie along an axis that an attribute names, or give only a type.
    bool all_broadcast = has_trait(s->op, SAME_SHAPE | BROADCASTS | BROADCASTS_TO_FIRST);
    for (size_t i = 0; i < (all_broadcast ? input_count(s) : 1); i++)
        access_broadcast_input(nest, s, i, loops, shape.rank);
}

bool loop_nest_of(Arena *arena, Site *s, LoopNest *nest) {
    *nest = (LoopNest){arena};
    if (!s->op || s->has_open_attribute || is_faulty(s))
        return false;
    if (s->op->row.loops)
        s->op->row.loops(nest, s);
    else if (has_trait(s->op, ELEMENTWISE))
        describe_elementwise(nest, s);
    return nest->accesses.count && !nest->incomplete && !loop_nest_fault(s, nest);
}

static const char *access_fault(const Site *s, const LoopNest *nest, const Access *access) {
    Shape shape = access->is_output ? output_shape(s, access->operand) : input_shape(s, access->operand);
    if (shape.ranked && (size_t)shape.rank != access->axes.count)
        return "another rank";
    for (int axis = 0; axis < shape.rank; axis++) {
        LoopSet loops = access->axes.items[axis];
        if ((loops & ~COMPUTED) >> nest->loops.count)
            return "an axis of a loop that is not there";
        if (loops & COMPUTED)
            continue;
        // Unless the index is computed, the axis is as long as the product of its loops' extents.
        Dim extent = dim_of(1);
        for (LoopSet rest = loops; rest; rest &= rest - 1) {
            extent = dim_mul(extent, first_loop(nest, rest)->extent);
            if (access->is_output && first_loop(nest, rest)->kind != LOOP_PARALLEL)
                return "an axis that a reduction indexes";
        }
        if (dim_proves(extent, NOT_EQUAL, shape.dims[axis]))
            return "a size that is not its loop's extent";
    }
    return NULL;
}

const char *loop_nest_fault(const Site *s, const LoopNest *nest) {
    LoopSet used = 0;
    EACH (access, nest->accesses) {
        const char *fault = access_fault(s, nest, access);
        if (fault)
            return text(nest->arena, "%s %zu has %s", access->is_output ? "output" : "input", access->operand, fault);
        EACH (axis, access->axes)
            used |= *axis & ~COMPUTED;
    }
    return used + 1 == (LoopSet)1 << nest->loops.count ? NULL : "a loop indexes no operand";
}

size_t loop_count(const LoopNest *nest, LoopKind kind) {
    size_t count = 0;
    EACH (loop, nest->loops)
        count += loop->kind == kind;
    return count;
}

Dim node_macs(Arena *arena, Site *s) {
    if (!s->op || (!s->op->row.macs && !s->op->row.loops))
        return dim_of(0);
    if (s->op->row.macs)
        return s->has_open_attribute || is_faulty(s) ? UNKNOWN_DIM : s->op->row.macs(s);
    LoopNest nest;
    bool described = loop_nest_of(arena, s, &nest);
    if (nest.role && !nest.multiplies)
        return dim_of(0);
    Dim count = described ? dim_of(nest.multiplies) : UNKNOWN_DIM;
    EACH (loop, nest.loops)
        count = dim_mul(count, loop->extent);
    return count;
}
