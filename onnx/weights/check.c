// A probe first finds what to look for in each weight. Then the weights are read, and what they hold is followed.
#include "onnx/weights/check.h"

#include "onnx/weights/faults.h"

#define ZEROS (HAZARD_BIT(ZERO) | HAZARD_BIT(TINY) | HAZARD_BIT(FRACTION))
#define HUGE_NUMBERS (HAZARD_BIT(PLUS_HUGE) | HAZARD_BIT(MINUS_HUGE))
#define NOT_FINITE (HAZARD_BIT(NOT_A_NUMBER) | HAZARD_BIT(PLUS_INFINITY) | HAZARD_BIT(MINUS_INFINITY))

// One hazard that was found in one store.
typedef struct {
    const Store *store;
    Hazard hazard;
    Sighting sighting;
    uint64_t total;
    const Fate *fate;
} Suspect;

typedef LIST(Suspect) Suspects;

static const NodeList *list_callers(Arena *arena, const Model *model, const bool *called) {
    NodeList *callers = NEW_ARRAY(arena, NodeList, model->functions.count);
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes)
            if ((*node)->callee && (!(*graph)->function || called[(*graph)->function->id]))
                PUSH(arena, callers[(*node)->callee->id], *node);
    return callers;
}

// Huge floats cost nothing more to find than infinities do, so only integers are probed for those.
static Questions *ask_readers(Arena *arena, Flow probe, Stores stores) {
    typedef struct {
        const Fate *zero, *other;
    } Probes;
    Arena scratch = {0};
    probe.arena = &scratch;
    probe.is_probe = true;
    Probes *probes = NEW_ARRAY(&scratch, Probes, stores.count);
    for (size_t i = 0; i < stores.count; i++) {
        const Store *store = &stores.items[i];
        Hazard other = element_is_float(store->element) ? NEGATIVE : PLUS_HUGE;
        if (store->value)
            probes[i] = (Probes){follow(&probe, store->value, (Taint){ZERO, SCATTERED, true}),
                                 follow(&probe, store->value, (Taint){other, SCATTERED, true})};
    }
    settle_flow(&probe);
    Questions *questions = NEW_ARRAY(arena, Questions, stores.count);
    for (size_t i = 0; i < stores.count; i++) {
        bool is_float = element_is_float(stores.items[i].element);
        questions[i].hazards = NOT_FINITE;
        if (!stores.items[i].value)
            continue;
        questions[i].hazards |=
            (probes[i].zero->harm ? ZEROS : 0) | (is_float || probes[i].other->harm ? HUGE_NUMBERS : 0);
        if (is_float && probes[i].other->harm) {
            Site s = site_of(probe.analysis, probes[i].other->trigger);
            questions[i].hazards |= HAZARD_BIT(NEGATIVE);
            questions[i].negative_bound = -attr_float(&s, roles_of(&s)->epsilon);
        }
    }
    arena_free(&scratch);
    return questions;
}

static void add_suspects(Flow *flow, const Store *store, const Census *census, Suspects *suspects) {
    for (Hazard hazard = ZERO; hazard < (Hazard)STORED_HAZARDS; hazard++) {
        Suspect suspect = {store, hazard, census->of[hazard], census->total};
        if (!suspect.sighting.count)
            continue;
        if (store->value) {
            suspect.fate = follow(flow, store->value, (Taint){hazard, layout_of(census, hazard), true});
            PUSH(flow->arena, *suspects, suspect);
            continue;
        }
        EACH (output, store->node->outputs)
            if (*output) {
                suspect.fate = follow(flow, *output, (Taint){RUIN});
                PUSH(flow->arena, *suspects, suspect);
            }
    }
}

static RuleId rule_of(const Suspect *suspect) {
    Role role = suspect->fate->role;
    if (HAZARD_BIT(suspect->hazard) & ZEROS)
        return role == OUTPUT_SCALE || role == INPUT_SCALE ? RULE_WEIGHT_ZERO_SCALE : RULE_WEIGHT_ZERO_DIVISOR;
    if (HAZARD_BIT(suspect->hazard) & HUGE_NUMBERS)
        return RULE_WEIGHT_OVERFLOW;
    return suspect->hazard == NEGATIVE       ? RULE_WEIGHT_NEGATIVE_VARIANCE
           : suspect->hazard == NOT_A_NUMBER ? RULE_WEIGHT_NAN
                                             : RULE_WEIGHT_INFINITY;
}

static bool may_be_meant(const Analysis *analysis, const Suspect *suspect) {
    const Value *value = suspect->store->value;
    // Among an operator's own weights, this is the logarithm of a probability of 0.
    if (!value)
        return suspect->hazard == MINUS_INFINITY;
    // The model only hands the constant out.
    if (!suspect->fate->reader)
        return true;
    // A placeholder, which callers replace.
    return value->origin == FROM_INPUT && analysis->model->ir_version > OLDEST_IR_VERSION &&
           suspect->hazard != NOT_A_NUMBER && suspect->sighting.count == suspect->total;
}

// The hazards of one store that break one rule are one fault.
static void add_fault(Arena *arena, WeightFaults *faults, const Suspect *suspect, Fate fate) {
    WeightFault *fault = NULL;
    RuleId rule = rule_of(suspect);
    for (size_t i = faults->count; i-- > 0 && faults->items[i].store == suspect->store;)
        fault = faults->items[i].rule == rule ? &faults->items[i] : fault;
    if (!fault) {
        PUSH(arena, *faults, (WeightFault){suspect->store, rule, .sighting.first = UINT64_MAX});
        fault = &faults->items[faults->count - 1];
    }
    fault->fate = fate.harm > fault->fate.harm ? fate : fault->fate;
    if (fault->hazards & HAZARD_BIT(suspect->hazard))
        return;
    fault->hazards |= HAZARD_BIT(suspect->hazard);
    fault->sighting.count += suspect->sighting.count;
    if (suspect->sighting.first < fault->sighting.first)
        fault->sighting.first = suspect->sighting.first;
    fault->is_everywhere = fault->sighting.count == suspect->total;
}

static WeightFaults find_faults(Arena *arena, const Analysis *analysis, Suspects suspects) {
    WeightFaults faults = {0};
    EACH (suspect, suspects) {
        Fate fate = *suspect->fate;
        if (!fate.harm)
            continue;
        fate.harm = may_be_meant(analysis, suspect) ? POSSIBLE : fate.harm;
        add_fault(arena, &faults, suspect, fate);
    }
    return faults;
}

bool check_weights(Analysis *analysis, Findings *findings) {
    const Model *model = analysis->model;
    if (analysis->is_past_limit)
        return true;
    Arena arena = {0};
    const bool *called = called_functions(&arena, model);
    Flow flow = {&arena, analysis, list_readers(&arena, model), list_callers(&arena, model, called)};
    Stores stores = list_stores(&arena, analysis, called, flow.callers);
    const Questions *questions = ask_readers(&arena, flow, stores);
    Counter counter = {model->document};
    Suspects suspects = {0};
    bool is_read = true;
    for (size_t i = 0; i < stores.count; i++) {
        Census census = take_census(&counter, &stores.items[i], questions[i]);
        // One file that cannot be read is one fault, however many tensors lie in it.
        if (census.error && is_read)
            tell_unreadable(&arena, &stores.items[i], census.error, findings);
        if (!census.error)
            add_suspects(&flow, &stores.items[i], &census, &suspects);
        is_read &= !census.error;
    }
    settle_flow(&flow);
    tell_weight_faults(&arena, find_faults(&arena, analysis, suspects), findings);
    arena_free(&arena);
    return is_read;
}
