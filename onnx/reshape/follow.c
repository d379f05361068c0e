#include "onnx/reshape/follow.h"

#include "onnx/check/facts.h"
#include "onnx/check/infer.h"
#include "onnx/proto/import.h"
#include "onnx/reshape/follower.h"
#include "onnx/reshape/trial_sizes.h"
#include "onnx/rewrite/declare.h"

typedef struct {
    Follower f;
    Freed freed;
    NodeList inner_nodes; // Those in subgraphs that the axis reaches.
} Walk;

static void note_sources(Follower *f, Value *value) {
    const Type *type = &fact_of(f->r->analysis, value)->type;
    if (!value || value->graph != f->r->model->graph || type->kind != TYPE_TENSOR)
        return;
    for (int axis = 0; axis < type->shape.rank && f->sources.count < MAX_SIZE_SOURCES; axis++) {
        Dim size = type->shape.dims[axis];
        if (dim_is_known(size) && !dim_is_constant(size) && table_mark(f->arena, &f->known_sizes, &size, sizeof size))
            PUSH(f->arena, f->sources, (SizeSource){value, axis, size});
    }
}

static void forget_declared_sizes(Follower *f, const Value *value) {
    AxisSet axes = axes_of(f, value);
    for (Declaration *it = value->declarations; it && axes; it = it->next) {
        StatedShape shape = stated_shape(f->arena, it);
        for (size_t axis = 0; axis < shape.rank && axis < MAX_RANK; axis++)
            shape.sizes[axis] = axes >> axis & 1 ? (StatedSize){SIZE_UNSTATED} : shape.sizes[axis];
        restate_shape(f->r, it, shape);
    }
}

// `sources` are the values that the results are computed from.
static const char *track_results(Follower *f, const Node *node, Values sources) {
    int64_t summed = summed_by(f, node);
    bool reads_rows = false;
    EACH (source, sources)
        reads_rows |= track_of(f, *source)->has_rows;
    EACH (each, node->outputs) {
        const Value *result = *each;
        if (!result)
            continue;
        Track *track = &f->tracks[result->id];
        track->is_reached = true;
        track->summed = summed;
        track->has_rows = reads_rows && axes_of(f, result);
        if (!f->placed.ranked && !inherit_factors(f, result, sources))
            return "it joins values in which that axis is merged with others in different ways";
        const char *objection = objection_to_result(f, result);
        if (objection)
            return objection;
        forget_declared_sizes(f, result);
    }
    return NULL;
}

// Gives the node's fault, or NULL.
static const char *infer_anew(Follower *f, const Node *node) {
    EACH (output, node->outputs)
        if (*output)
            *fact_slot(f->r->analysis, *output) = (Fact){0};
    return infer_new_node(f->r->analysis, node);
}

// The node that now gives what `node` did.
static const Node *heir_of(const Node *node) {
    return first_result(node) ? first_result(node)->producer : node;
}

static const char *follow_operator(Walk *walk, Node *node) {
    Follower *f = &walk->f;
    const AxisUse *use = node->op->row.axis_use;
    const char *fault = infer_anew(f, node);
    const Refusal *refusal = use && use->follow ? replace_if_needed(f->replacer, node, use->follow) : NULL;
    if (refusal)
        return refusal->names_need ? text(f->arena, "it holds the old size, and %s", refusal->words) : refusal->words;
    if (node->is_erased) {
        PUSH(f->arena, walk->freed.rebuilt, node);
        fault = infer_anew(f, heir_of(node));
    }
    if (fault)
        return text(f->arena, "it would be invalid: %s", fault);
    if (f->placed.ranked)
        fact_slot(f->r->analysis, node->outputs.items[0])->type.shape = f->placed;
    const char *objection = f->is_vouched ? NULL : objection_to(f, heir_of(node));
    return objection ? objection : track_results(f, node, node->inputs);
}

static void follow_graph(Walk *walk, const Graph *graph);

// Each result is that of one of the branches.
static const char *follow_branches(Walk *walk, const Node *node) {
    Follower *f = &walk->f;
    ValueList sources = {0};
    EACH (branch, node->regions->graphs) {
        follow_graph(walk, *branch);
        for (size_t i = 0; i < node->outputs.count && i < (*branch)->outputs.count; i++) {
            Fact given = *fact_of(f->r->analysis, (*branch)->outputs.items[i]);
            Fact *fact = node->outputs.items[i] ? fact_slot(f->r->analysis, node->outputs.items[i]) : &(Fact){0};
            *fact = branch == node->regions->graphs.items ? given : fact_either(f->arena, *fact, given);
            PUSH(f->arena, sources, (*branch)->outputs.items[i]);
        }
    }
    f->is_vouched = false;
    f->placed = UNKNOWN_SHAPE;
    return walk->freed.reason ? NULL : track_results(f, node, (Values){sources.items, sources.count});
}

static const char *follow_node(Walk *walk, Node *node) {
    Follower *f = &walk->f;
    Site site = site_of(f->r->analysis, node);
    f->is_vouched = false;
    f->placed = UNKNOWN_SHAPE;
    if (!node->op)
        return "it is not in the registry, so nothing is known of its shapes";
    if (is_faulty(&site))
        return "it is not valid as it stands";
    if (node->graph->owner)
        PUSH(f->arena, walk->inner_nodes, node);
    if (!node->regions)
        return follow_operator(walk, node);
    return has_trait(node->op, NO_REGION_ARGUMENTS) ? follow_branches(walk, node)
                                                    : "it has a body, through which no axis is followed";
}

static bool is_reached(const Follower *f, const Node *node) {
    for (size_t i = 0; i < dependency_count(node); i++)
        if (track_of(f, dependency_at(node, i))->is_reached)
            return true;
    // Its captures are only those of its own graph.
    if (node->regions && node->graph->owner)
        EACH (region, node->regions->graphs)
            EACH (inner, (*region)->nodes)
                if (is_reached(f, *inner))
                    return true;
    return false;
}

// Known contents tell more than the inputs do: one size of a shape may stay while another is followed.
static bool varies(const Follower *f, const Value *value, bool by_inputs) {
    const Contents *contents = fact_of(f->r->analysis, value)->contents;
    if (!contents || !contents->dims)
        return by_inputs;
    for (size_t i = 0; i < contents->count; i++)
        if (depends_on_axis(f, contents->dims[i]) || (by_inputs && !dim_is_known(contents->dims[i])))
            return true;
    return false;
}

static void note_results(Follower *f, const Node *node) {
    bool by_inputs = node->regions != NULL;
    EACH (input, node->inputs)
        by_inputs |= track_of(f, *input)->varies;
    EACH (output, node->outputs)
        if (*output) {
            f->tracks[(*output)->id].varies =
                fact_of(f->r->analysis, *output)->type.kind == TYPE_TENSOR ? varies(f, *output, by_inputs) : by_inputs;
            note_sources(f, *output);
        }
}

static void follow_graph(Walk *walk, const Graph *graph) {
    EACH (each, graph->nodes) {
        const char *reason = !walk->freed.reason && is_reached(&walk->f, *each) ? follow_node(walk, *each) : NULL;
        if (reason) {
            walk->freed.blocker = *each;
            walk->freed.reason = reason;
        }
        note_results(&walk->f, *each);
    }
}

static void free_input(Follower *f, InputAxis place) {
    Value *input = place.input;
    StatedShape stated = stated_shape(f->arena, input->declarations);
    stated.sizes[place.axis] = size_as_stated(f->arena, f->symbol);
    Type *type = &fact_slot(f->r->analysis, input)->type;
    type->shape = shape_with(f->arena, type->shape, (int)place.axis, f->symbol);
    forget_declared_sizes(f, input);
    restate_shape(f->r, input->declarations, stated);
    f->tracks[input->id] = (Track){.is_reached = true, .has_rows = f->old_size == 1};
    inherit_factors(f, input, (Values){0});
}

static Freed try_freeing(Follower start, const Freeing *freeing) {
    Walk walk = {start};
    Follower *f = &walk.f;
    const Graph *graph = f->r->model->graph;
    f->tracks = NEW_ARRAY(f->arena, Track, f->value_count);
    f->replacer = new_replacer(f->r, (Targets){0});
    f->replacer->follower = f;
    EACH (place, freeing->axes)
        free_input(f, *place);
    EACH (input, graph->inputs) {
        f->tracks[(*input)->id].varies = !(*input)->tensor;
        note_sources(f, *input);
    }
    follow_graph(&walk, graph);
    for (size_t i = 0; i < graph->outputs.count && !walk.freed.reason; i++)
        walk.freed.reason = objection_to_output(f, graph->outputs.items[i]);
    if (walk.freed.reason)
        return walk.freed;
    sweep(f->r);
    Obstacle obstacle = try_other_sizes(f->r, freeing, walk.inner_nodes);
    return (Freed){walk.freed.rebuilt, obstacle.reason, obstacle.node};
}

// Rows are moved only if they cannot stay where the order of the elements has them.
Freed free_axes(Rewriter *r, const Freeing *freeing) {
    uint32_t count = r->model->value_count;
    Follower start = {r,
                      r->arena,
                      .symbol = dim_symbol(r->model->dims, freeing->symbol),
                      .old_size = freeing->old_size,
                      .value_count = count,
                      .old_facts = COPY_ARRAY(r->arena, Fact, r->analysis->facts.items, count)};
    Freed refused = {0};
    for (int attempt = 0; attempt < (freeing->old_size == 1 ? 2 : 1); attempt++) {
        Trial trial = begin_trial(&r->journal);
        start.may_move_rows = attempt > 0;
        Freed freed = try_freeing(start, freeing);
        if (!freed.reason) {
            keep_trial(&r->journal);
            return freed;
        }
        undo_trial(&r->journal, trial);
        memcpy(r->analysis->facts.items, start.old_facts, count * sizeof(Fact));
        refused = attempt ? refused : (Freed){.reason = freed.reason, .blocker = freed.blocker};
    }
    return refused;
}
