#include "onnx/weights/flow.h"

#include "onnx/check/constants.h"
#include "onnx/precision/numerics.h"

// A way by which one visit leads to another.
typedef struct Edge {
    Visit *from;
    const Node *node; // NULL if no node reads on the way.
    Role role;
    Harm harm;
    struct Edge *next;
} Edge;

struct Visit {
    const Value *value;
    const Frame *frame;
    Taint taint;
    bool is_shared; // It stands for all results of the value's node, so that operands and results do not multiply.
    Edge *arrivals;
    Fate fate;
};

static Visit *visit_of(Flow *flow, const Value *value, const Frame *frame, Taint taint, bool is_shared) {
    frame = flow->visits.count < MAX_VISITS_WITH_CALLS ? frame : NULL;
    uint32_t key[] = {value->id, frame ? frame->id : 0, taint.hazard << 3 | taint.layout << 1 | taint.is_stored,
                      is_shared};
    TableEntry *entry = table_entry_copying(flow->arena, &flow->visits, key, sizeof key);
    if (!entry->value) {
        entry->value = COPY_ARRAY(flow->arena, Visit, (&(Visit){value, frame, taint, is_shared}), 1);
        PUSH(flow->arena, flow->pending, entry->value);
    }
    return entry->value;
}

static const Frame *frame_of(Flow *flow, const Node *call, const Frame *outer) {
    uint32_t key[] = {call->id, outer ? outer->id : 0};
    TableEntry *entry = table_entry_copying(flow->arena, &flow->frames, key, sizeof key);
    if (!entry->value)
        entry->value = COPY_ARRAY(flow->arena, Frame, (&(Frame){call, outer, (uint32_t)flow->frames.count}), 1);
    return entry->value;
}

static void arrive(Flow *flow, Visit *to, Edge edge) {
    edge.next = to->arrivals;
    to->arrivals = COPY_ARRAY(flow->arena, Edge, &edge, 1);
}

static void link_to(Flow *flow, Edge edge, const Value *value, const Frame *frame, Taint taint, bool is_shared) {
    bool ends = flow->is_probe && !is_finite_hazard(taint.hazard);
    if (value && edge.harm)
        arrive(flow, ends ? flow->end : visit_of(flow, value, frame, taint, is_shared), edge);
}

static void lead(Flow *flow, Edge edge, const Value *value, const Frame *frame, Taint taint) {
    link_to(flow, edge, value, frame, taint, false);
}

static void lead_to_results(Flow *flow, Edge edge, Taint taint) {
    link_to(flow, edge, first_result(edge.node), edge.from->frame, taint, edge.node->outputs.count > 1);
}

// Lists that line up at their ends. NULL if this one is too short.
static const Value *from_end(Values values, size_t position, size_t count) {
    return count - position <= values.count ? values.items[values.count - (count - position)] : NULL;
}

static Values span_of(ValueList list) {
    return (Values){list.items, list.count};
}

// A counter that starts at 0 says little about later iterations.
static bool is_carried_counter(Carried carried, size_t position, Taint taint) {
    return taint.hazard < PLUS_HUGE && position - carried.first_input < carried.count;
}

static void hand_in(Flow *flow, Edge edge, const Site *s, size_t input) {
    const Node *node = s->node;
    const Visit *from = edge.from;
    if (node->callee) {
        lead(flow, edge, value_at(span_of(node->callee->body->inputs), input), frame_of(flow, node, from->frame),
             from->taint);
        return;
    }
    if (from->taint.hazard == RUIN)
        lead_to_results(flow, edge, from->taint);
    if (node->regions)
        EACH (region, node->regions->graphs) {
            Values formals = span_of((*region)->inputs);
            if (!is_carried_counter(numerics_of(s).carried, formals.count - (node->inputs.count - input), from->taint))
                lead(flow, edge, from_end(formals, input, node->inputs.count), from->frame, from->taint);
        }
}

static void leave_subgraph(Flow *flow, Visit *from, const Graph *graph, size_t position) {
    Site owner = site_of(flow->analysis, graph->owner);
    Edge edge = {from, NULL, HANDED, CERTAIN};
    Taint taint = from->taint;
    bool is_understood = role_of(&owner, 0) == HANDED && !owner.node->callee;
    const Value *result = is_understood ? from_end(owner.node->outputs, position, graph->outputs.count) : NULL;
    if (!result && taint.hazard == RUIN)
        lead_to_results(flow, (Edge){from, owner.node, HANDED, is_understood ? CERTAIN : POSSIBLE}, taint);
    if (!is_understood)
        return;
    // A branch that gives a constant selects it.
    if (has_trait(owner.op, NO_REGION_ARGUMENTS) && taint.is_stored && taint.layout == UNIFORM) {
        edge.harm = POSSIBLE;
        taint = in_chosen_places(taint);
    }
    lead(flow, edge, result, from->frame, taint);
    Carried carried = numerics_of(&owner).carried;
    if (position - carried.first_output < carried.count)
        lead(flow, edge, value_at(span_of(graph->inputs), carried.first_input + position - carried.first_output),
             from->frame, taint);
}

static void leave_graph(Flow *flow, Visit *from, const Graph *graph, size_t position) {
    Edge edge = {from, NULL, HANDED, CERTAIN};
    if (graph->owner)
        leave_subgraph(flow, from, graph, position);
    else if (!graph->function) {
        edge.harm = harm_at_output(from->taint);
        arrive(flow, flow->end, edge);
    } else if (from->frame)
        lead(flow, edge, value_at(from->frame->call->outputs, position), from->frame->outer, from->taint);
    else
        EACH (call, flow->callers[graph->function->id])
            lead(flow, edge, value_at((*call)->outputs, position), NULL, from->taint);
}

static void expand(Flow *flow, Visit *visit) {
    if (visit->is_shared) {
        EACH (output, visit->value->producer->outputs)
            lead(flow, (Edge){visit, NULL, KEPT, CERTAIN}, *output, visit->frame, visit->taint);
        return;
    }
    if (dim_is(shape_elements(fact_of(flow->analysis, visit->value)->type.shape), 0))
        return;
    EACH (reader, flow->readers[visit->value->id]) {
        if (is_capture(reader) || is_untaken(flow->analysis, reader->graph))
            continue;
        if (!reader->node) {
            leave_graph(flow, visit, reader->graph, reader->position);
            continue;
        }
        Reading r = {site_of(flow->analysis, reader->node), reader->position, .frame = visit->frame,
                     .is_probe = flow->is_probe, .pruned = &flow->pruned};
        r.role = role_of(&r.site, r.input);
        if (r.role == HANDED) {
            hand_in(flow, (Edge){visit, reader->node, HANDED, CERTAIN}, &r.site, r.input);
            continue;
        }
        Passage passage = pass_through(&r, visit->taint);
        lead_to_results(flow, (Edge){visit, reader->node, r.role, passage.harm}, passage.taint);
    }
}

const Fate *follow(Flow *flow, const Value *value, Taint taint) {
    return &visit_of(flow, value, NULL, taint, false)->fate;
}

static Fate fate_by(const Edge *edge, const Visit *to, Harm harm) {
    Fate fate = to->fate;
    fate.harm = harm;
    fate.reader = edge->node ? edge->node : fate.reader;
    fate.output = to->value || edge->node ? fate.output : edge->from->value;
    if (is_finite_hazard(edge->from->taint.hazard) && !is_finite_hazard(to->taint.hazard)) {
        fate.trigger = edge->node;
        fate.role = edge->role;
    }
    return fate;
}

// Walks back from the outputs, by the ways that are at least this sure. Nearer visits come first, so each fate tells a
// short way.
static void spread_back(Flow *flow, Harm harm) {
    for (size_t i = 0; i < flow->pending.count; i++) {
        const Visit *to = flow->pending.items[i];
        for (const Edge *edge = to->arrivals; edge; edge = edge->next)
            if (edge->harm >= harm && !edge->from->fate.harm) {
                edge->from->fate = fate_by(edge, to, harm);
                PUSH(flow->arena, flow->pending, edge->from);
            }
    }
}

void settle_flow(Flow *flow) {
    flow->end = COPY_ARRAY(flow->arena, Visit, &(Visit){.taint = {RUIN}}, 1);
    while (flow->pending.count)
        expand(flow, flow->pending.items[--flow->pending.count]);
    PUSH(flow->arena, flow->pending, flow->end);
    spread_back(flow, CERTAIN);
    spread_back(flow, POSSIBLE);
}
