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

// The first model's node that gives a result of the same name, or NULL.
static const Node *counterpart(const Trace *trace, const Node *node) {
    const Node *other = NULL;
    EACH (output, node->outputs) {
        const Pair *pair = pair_of(trace, *output);
        if (pair && pair->values[BEFORE]->position == (*output)->position && !other)
            other = pair->values[BEFORE]->producer;
    }
    return other;
}

static void pin_choice(Trace *trace, Analysis *before, Analysis *after, const Node *node) {
    const Node *other = is_choice(after, node) ? counterpart(trace, node) : NULL;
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
        const Type *type = &fact_of(after, *output)->type;
        if (pair && pair->values[BEFORE]->producer == other && type->kind == TYPE_TENSOR &&
            holds_labels(type->element) && type->element == element_of(before, pair->values[BEFORE])) {
            pair->choice = node;
            pair->is_pinned = true;
        }
    }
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
    return true;
}
