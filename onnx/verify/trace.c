#include "onnx/verify/trace.h"

#include "onnx/rewrite/names.h"
#include "onnx/verify/choices.h"

const Pair *pair_of(const Trace *trace, const Value *value) {
    return value && trace->places[value->id] ? &trace->pairs.items[trace->places[value->id] - 1] : NULL;
}

static bool can_be_tapped(const Analysis *analysis, const Value *value) {
    TypeKind kind = fact_of(analysis, value)->type.kind;
    return kind == TYPE_UNKNOWN || kind == TYPE_TENSOR || kind == TYPE_SEQUENCE;
}

static void pair_by_name(Trace *trace, const Analysis *before, const Analysis *after) {
    Table earlier = {0};
    EACH (node, before->model->graph->nodes)
        EACH (output, (*node)->outputs)
            if (*output && can_be_tapped(before, *output))
                *table_slot(&trace->arena, &earlier, (*output)->name) = *output;
    EACH (output, before->model->graph->outputs)
        *table_slot(&trace->arena, &earlier, (*output)->name) = *output;
    ValueList later = {0};
    EACH (output, after->model->graph->outputs)
        PUSH(&trace->arena, later, *output);
    EACH (node, after->model->graph->nodes)
        EACH (output, (*node)->outputs)
            if (*output && can_be_tapped(after, *output))
                PUSH(&trace->arena, later, *output);
    EACH (value, later) {
        Value *namesake = table_get(&earlier, (*value)->name);
        if (!namesake || trace->places[(*value)->id])
            continue;
        PUSH(&trace->arena, trace->pairs, (Pair){{namesake, *value}});
        trace->places[(*value)->id] = trace->pairs.count;
    }
}

// The first model's node that gives a chosen result of the same name, or NULL.
static const Node *counterpart(const Trace *trace, Analysis *after, const Node *node) {
    const Node *other = NULL;
    EACH (output, node->outputs) {
        const Pair *pair = pair_of(trace, *output);
        if (pair && pair->values[BEFORE]->position == (*output)->position && !other && is_chosen(after, *output))
            other = pair->values[BEFORE]->producer;
    }
    return other;
}

static void pin_choice(Trace *trace, Analysis *before, Analysis *after, const Node *node) {
    const Node *other = counterpart(trace, after, node);
    if (!other)
        return;
    Method first = method_of(&trace->arena, before, other), second = method_of(&trace->arena, after, node);
    if (!first.key.length ||
        !same_bytes((Bytes){first.key.length, first.key.data}, (Bytes){second.key.length, second.key.data}))
        return;
    for (size_t i = 0; i < first.operands.count; i++)
        PUSH(&trace->arena, trace->pairs, (Pair){{first.operands.items[i], second.operands.items[i]}, .choice = node});
    EACH (output, node->outputs) {
        Pair *pair = (Pair *)pair_of(trace, *output);
        if (pair && pair->values[BEFORE]->producer == other && is_chosen(after, *output) &&
            element_of(after, *output) == element_of(before, pair->values[BEFORE])) {
            pair->choice = node;
            pair->is_pinned = true;
        }
    }
}

static const Datum *run_probe(Verifier *v, Arena *arena, Role role, Probe probe, NamedData inputs) {
    Names wanted = {0};
    EACH (tap, probe.taps)
        PUSH(arena, wanted, (*tap)->name);
    Worker worker = worker_for(v, role, &probe);
    Outcome outcome = run_worker(&worker, arena, inputs, wanted);
    stop_worker(&worker);
    return outcome.failure ? NULL : outcome.outputs;
}

static bool run_with_taps(Verifier *v, Trace *trace, Role role, Probe probe, NamedData inputs) {
    const Model *model = v->request->models[role].analysis->model;
    size_t *taps = NEW_ARRAY(&trace->arena, size_t, model->value_count);
    EACH (pair, trace->pairs)
        if (!taps[pair->values[role]->id]) {
            PUSH(&trace->arena, probe.taps, pair->values[role]);
            taps[pair->values[role]->id] = probe.taps.count;
        }
    const Datum *data = run_probe(v, &trace->arena, role, probe, inputs);
    EACH (pair, trace->pairs)
        pair->data[role] = data ? &data[taps[pair->values[role]->id] - 1] : NULL;
    return data;
}

static bool run_with_pins(Verifier *v, Trace *trace, NamedData feeds) {
    NameSupply names = name_supply_for(v->request->models[AFTER].analysis->model);
    NamedData inputs = {0};
    Probe probe = {0};
    EACH (input, feeds)
        PUSH(&trace->arena, inputs, *input);
    EACH (pair, trace->pairs)
        if (pair->is_pinned) {
            NamedDatum input = {fresh_name(&names, pair->values[AFTER]->name, ""), *pair->data[BEFORE]};
            PUSH(&trace->arena, probe.pins, (Pin){pair->values[AFTER], input});
            PUSH(&trace->arena, inputs, input);
        }
    return run_with_taps(v, trace, AFTER, probe, inputs);
}

static Bytes contents_of(const Datum *datum) {
    bool fits = datum->data && datum_bytes(datum) < UINT32_MAX;
    return fits ? (Bytes){datum_bytes(datum), datum->data} : bytes_of("");
}

// Exporters number their values, so a name may mean something else in the other model. That shows where the operators
// differ, and either the shapes do too, or the first model has these very elements under another name.
static void find_coincidences(Trace *trace) {
    Table by_contents = {0};
    EACH (pair, trace->pairs) {
        Bytes contents = contents_of(pair->data[BEFORE]);
        if (pair->values[BEFORE]->producer && contents.length)
            table_entry(&trace->arena, &by_contents, contents.data, contents.length)->value =
                pair->values[BEFORE]->producer;
    }
    EACH (pair, trace->pairs) {
        const Node *first = pair->values[BEFORE]->producer, *second = pair->values[AFTER]->producer;
        if (!first || !second || same_text(first->op_type, second->op_type))
            continue;
        Bytes contents = contents_of(pair->data[AFTER]);
        const Node *twin = table_find(&by_contents, contents.data, contents.length);
        pair->is_coincidence = pair->deviation.mismatch || (twin && same_text(twin->op_type, second->op_type));
    }
}

bool trace_sample(Verifier *v, const Sample *sample, bool pins_choices, Trace *trace) {
    Analysis *before = v->request->models[BEFORE].analysis, *after = v->request->models[AFTER].analysis;
    *trace = (Trace){0};
    trace->places = NEW_ARRAY(&trace->arena, size_t, after->model->value_count);
    pair_by_name(trace, before, after);
    EACH (node, after->model->graph->nodes)
        if (pins_choices)
            pin_choice(trace, before, after, *node);
    if (!run_with_taps(v, trace, BEFORE, (Probe){0}, sample->feeds.models[BEFORE]) ||
        !run_with_pins(v, trace, sample->feeds.models[AFTER]))
        return false;
    EACH (pair, trace->pairs)
        pair->deviation = measure_deviation(v->arena, pair->data[BEFORE], pair->data[AFTER]);
    find_coincidences(trace);
    return true;
}
