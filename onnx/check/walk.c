#include "onnx/check/walk.h"
#include "onnx/check/bindings.h"
#include "onnx/check/bounds.h"
#include "onnx/check/calls.h"
#include "onnx/check/facts.h"
#include "onnx/check/repeated.h"
#include "onnx/check/report.h"
#include "onnx/check/require.h"
#include "onnx/check/steps.h"

// The bits of Site.regions_seen. No rule infers more subgraphs of one node than this.
enum { REGION_BITS = 64 };

// Puts the call's attributes, or the function's defaults, in place of references. One with neither is left out.
static void bind_attributes(Site *s, const Site *call) {
    LIST(Attribute) bound = {0};
    s->has_open_attribute = false;
    EACH (attribute, s->node->attributes) {
        const Attribute *source = attribute;
        if (attribute->reference && !(source = find_attribute(call->attributes, attribute->reference)))
            source = find_attribute(call->node->callee->parameters, attribute->reference);
        if (!source || (source != attribute && !source->type && !source->reference))
            continue;
        Attribute copy = *source;
        copy.name = attribute->name;
        // A subgraph that comes from the caller is checked there.
        if (source != attribute && source->type == ATTRIBUTE_GRAPH)
            copy.reference = attribute->reference;
        s->has_open_attribute |= copy.reference != NULL;
        PUSH(s->arena, bound, copy);
    }
    s->attributes = (Attributes){bound.items, bound.count};
}

static void forget_outputs(Site *s, bool disputed) {
    for (size_t i = 0; i < output_count(s); i++)
        set_output_fact(s, i, (Fact){.disputed = disputed});
}

// The address makes a name that no model can have used.
static void name_unknown_sizes(Site *s, const Value *value, Type *type) {
    for (int axis = 0; axis < type->shape.rank && type->kind == TYPE_TENSOR; axis++)
        if (!dim_is_known(type->shape.dims[axis]))
            type->shape =
                shape_with(s->arena, type->shape, axis,
                           dim_symbol(s->analysis->model->dims, text(s->arena, "%p:%d", (const void *)value, axis)));
}

static void settle_outputs(Site *s) {
    if (s->failed) {
        forget_outputs(s, true);
        return;
    }
    bool disputed = false;
    for (size_t i = 0; i < dependency_count(s->node); i++)
        disputed |= fact_of(s->analysis, dependency_at(s->node, i))->disputed;
    for (size_t i = 0; i < output_count(s); i++) {
        const Value *output = s->node->outputs.items[i];
        if (!output)
            continue;
        Fact *fact = fact_slot(s->analysis, output);
        if (output->name_is_repeated || output->repeats_name)
            *fact = repeated_fact(s->checker, output);
        fact->disputed |= disputed;
        reconcile(s, output);
        if (s->analysis->options.names_unknown_sizes && s->node->graph == s->analysis->model->graph)
            name_unknown_sizes(s, output, &fact->type);
        disputed |= fact->disputed;
    }
}

static void check_other_regions(Site *s) {
    const GraphList *regions = &s->node->regions->graphs;
    for (size_t i = 0; i < regions->count && !s->checker->quiet; i++)
        if (i >= REGION_BITS || !(s->regions_seen >> i & 1))
            infer_region(s, regions->items[i], NULL, MAY_RUN);
}

// The rest of a subgraph that may not run still needs types, to be converted.
static void salvage_outputs(Site *s) {
    Loosening loosening = loosen_inputs(s);
    restore_inputs(s, loosening);
    for (size_t i = 0; i < output_count(s); i++)
        set_output_fact(s, i, (Fact){loosening.fault ? (Type){0} : output_fact(s, i)->type, .disputed = true});
}

static void infer_node(Checker *checker, const Node *node) {
    NodeState *state = &checker->nodes[node->id];
    checker->repeated_visits += state->visited || checker->quiet ? 1 + node->inputs.count / 8 : 0;
    Site site = site_of(checker->analysis, node), *s = &site;
    s->checker = checker;
    s->silenced = state->failed;
    if (s->has_open_attribute && checker->call && node->graph->function)
        bind_attributes(s, checker->call);
    forget_outputs(s, false);
    check_attribute_list(s);
    s->failed |= state->broken;
    Flaw flaw = s->failed ? MALFORMED : FLAWED;
    if (node->callee && !s->failed)
        infer_call(s);
    else if (node->op && !s->failed)
        apply_operator(s);
    if (node->regions)
        check_other_regions(s);
    settle_outputs(s);
    if (s->failed && !checker->quiet) {
        checker->analysis->flaws[node->id] = (uint8_t)flaw;
        if (checker->reach != RUNS && !state->failed)
            salvage_outputs(s);
    }
    state->visited |= !checker->quiet;
}

static Fact input_fact_of(Checker *checker, const Value *input) {
    Fact fact = {0};
    if (input->graph == checker->model->graph)
        fact.type = bind_type(checker->analysis, input->declarations->type);
    // From IR version 4 on, an input's initializer is only a default: the caller may feed other elements.
    if (input->tensor && checker->model->ir_version < 4)
        return stored_fact(checker->arena, input);
    if (input->tensor && !fact.type.kind)
        fact.type = stored_fact(checker->arena, input).type;
    return fact;
}

static void settle_source(Checker *checker, const Value *value, Fact fact) {
    Site site = {.arena = checker->arena, .analysis = checker->analysis, .checker = checker};
    // A subgraph's inputs belong to the node that feeds them.
    if (value->origin == FROM_INPUT && value->graph->owner) {
        site.node = value->graph->owner;
        site.silenced = checker->nodes[site.node->id].failed;
    }
    *fact_slot(checker->analysis, value) = value->name_is_repeated ? repeated_fact(checker, value) : fact;
    reconcile(&site, value);
}

void infer_graph(Checker *checker, const Graph *graph, const Fact *arguments, size_t count) {
    for (size_t i = 0; i < graph->initializers.count; i++) {
        const Value *initializer = graph->initializers.items[i];
        prefetch_initializer(graph, i);
        if (!fact_of(checker->analysis, initializer)->disputed)
            settle_source(checker, initializer, stored_fact(checker->arena, initializer));
    }
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *input = graph->inputs.items[i];
        if (input->tensor && fact_of(checker->analysis, input)->disputed)
            continue;
        settle_source(checker, input,
                      i < count   ? arguments[i]
                      : arguments ? (Fact){.absent = true}
                                  : input_fact_of(checker, input));
    }
    NodeList sorted = checker->analysis->orders[graph->id], order = sorted.count ? sorted : graph->nodes;
    for (size_t i = 0; i < order.count; i++) {
        prefetch_constant(order, i);
        infer_node(checker, order.items[i]);
    }
}

static const Fact *region_results(Site *s, const Graph *region, const Fact *arguments) {
    infer_graph(s->checker, region, arguments, arguments ? region->inputs.count : 0);
    Fact *results = NEW_ARRAY(s->arena, Fact, region->outputs.count);
    for (size_t i = 0; i < region->outputs.count; i++)
        results[i] = *fact_of(s->analysis, region->outputs.items[i]);
    return results;
}

const Fact *infer_region(Site *s, const Graph *region, const Fact *arguments, Reach reach) {
    const GraphList *regions = &s->node->regions->graphs;
    for (size_t i = 0; i < regions->count && i < REGION_BITS; i++)
        s->regions_seen |= (uint64_t)(regions->items[i] == region) << i;
    Reach outer = s->checker->reach;
    s->checker->reach = reach > outer ? reach : outer;
    const Fact *results = region_results(s, region, arguments);
    s->checker->reach = outer;
    return results;
}

const Fact *rehearse_region(Site *s, const Graph *region, const Fact *arguments) {
    if (s->checker->repeated_visits > MAX_REPEATED_VISITS)
        return NULL;
    bool was_quiet = s->checker->quiet;
    s->checker->quiet = true;
    const Fact *results = region_results(s, region, arguments);
    s->checker->quiet = was_quiet;
    return results;
}

// Replaces the facts and requirements. The findings stay those of the first pass.
static void infer_exactly(const Checker *first) {
    const Model *model = first->model;
    Findings untold = {0};
    Checker checker = *first;
    checker.findings = &untold;
    checker.verdicts = checker.required = (Table){0};
    checker.reach = RUNS;
    checker.repeated_visits = 0;
    for (size_t id = 0; id < model->node_count; id++)
        checker.nodes[id].visited = false;
    for (size_t id = 0; id < model->functions.count; id++)
        checker.functions[id].calls = (Table){0};
    if (checker.has_common)
        memset(checker.has_common, 0, model->value_count * sizeof(bool));
    checker.analysis->requirements.count = 0;
    *checker.bounds = (struct Bounds){checker.bounds->known, .exact = true};
    infer_graph(&checker, model->graph, NULL, 0);
    finish_functions(&checker);
    require_bounds(&checker);
    findings_free(&untold);
}

void infer_model(Checker *checker) {
    struct Bounds *bounds = checker->bounds = NEW(checker->arena, struct Bounds);
    checker->analysis->bounds = bounds;
    bind_formulas(checker->analysis);
    infer_graph(checker, checker->model->graph, NULL, 0);
    finish_functions(checker);
    if (checker->repeated_visits > MAX_REPEATED_VISITS)
        report(checker, RULE_MODEL_TOO_COMPLEX, (Place){0}, "what was left out is unknown, and may hide faults",
               "functions and loops expand to more than %d nodes, so not all calls were followed", MAX_REPEATED_VISITS);
    else if (!checker->findings->has_fault)
        for (int pass = 0; pass < MAX_EXACT_PASSES && bounds->doubted && (!pass || bounds->raised); pass++)
            infer_exactly(checker);
}
