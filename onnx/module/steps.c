// Which nodes a module computes. Calls have constants and sizes written in, so many values are not read at all.
#include "onnx/module/plan.h"

#include "onnx/annotate/identifiers.h"
#include "onnx/check/dead.h"

// Steps in a row that wait for their reader.
enum { LONGEST_WAIT = 4 };

static void read_value(Plan *plan, Step *step, Value *value) {
    if (value && !is_written_out(plan, value)) {
        plan_of(plan, value)->is_needed = true;
        PUSH(plan->arena, step->reads, value);
    } else if (value && value->producer) {
        const Contents *sizes = fact_of(plan->analysis, value)->contents;
        for (size_t i = 0; i < sizes->count; i++)
            PUSH(plan->arena, step->sizes, sizes->dims[i]);
    }
}

// Only the main graph's values tell sizes.
static bool reads_size(const Plan *plan, const Step *step, Dim symbol) {
    EACH (value, step->reads) {
        if ((*value)->graph->owner)
            continue;
        const Type *type = &fact_of(plan->analysis, *value)->type;
        for (int axis = 0; axis < type->shape.rank && type->kind == TYPE_TENSOR; axis++)
            if (dim_same(type->shape.dims[axis], symbol))
                return true;
    }
    return false;
}

// A size that no input of the model has is read from the tensor that first had it, unless an operand has it too.
static void read_holders(Plan *plan, Step *step) {
    EACH (size, step->sizes) {
        Symbols symbols = {0};
        list_symbols(&symbols, *size);
        for (size_t i = 0; i < symbols.count; i++) {
            Value *holder = table_get(&plan->context.symbols, dim_symbol_name(symbols.items[i]));
            if (holder->producer && !reads_size(plan, step, symbols.items[i]))
                read_value(plan, step, holder);
        }
    }
}

static void read_operands(Plan *plan, Step *step, const char *at) {
    for (size_t length; (length = next_name(&at)); at += length)
        if (!starts_with(at + length, ".device"))
            read_value(plan, step, value_at(step->node->inputs, input_position(at, length)));
}

static void find_needed(Plan *plan, const Graph *graph, Step *owner);

static void read_inputs(Plan *plan, Step *step) {
    if (step->layer) {
        read_operands(plan, step, step->layer->operand);
        if (step->is_loose)
            EACH (member, step->layer->members)
                read_value(plan, step, (Value *)member->value);
    } else if (step->call.expression)
        read_operands(plan, step, step->call.expression);
    else {
        EACH (input, step->node->inputs)
            read_value(plan, step, *input);
        if (step->node->regions)
            EACH (region, step->node->regions->graphs)
                find_needed(plan, *region, step);
    }
    EACH (size, step->call.sizes)
        PUSH(plan->arena, step->sizes, *size);
    read_holders(plan, step);
}

// A node that is there only for its effect is left out if it has no call.
static bool is_written(const Plan *plan, const Step *step) {
    EACH (result, step->results)
        if (*result && plan_of(plan, *result)->is_needed)
            return true;
    return step->call.expression && has_effects(step->node);
}

static void find_needed(Plan *plan, const Graph *graph, Step *owner) {
    Step inner = {0};
    EACH (output, graph->outputs)
        read_value(plan, &inner, *output);
    read_holders(plan, &inner);
    if (!owner)
        plan->returned = inner.reads;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        Step **step = &plan->step_of[graph->nodes.items[i]->id];
        if (*step && !is_written(plan, *step))
            *step = NULL;
        if (!*step)
            continue;
        read_inputs(plan, *step);
        for (size_t k = 0; owner && k < (*step)->reads.count; k++)
            PUSH(plan->arena, inner.reads, (*step)->reads.items[k]);
    }
    EACH (value, inner.reads)
        if (owner && ((*value)->graph != graph || is_stored(plan, *value)))
            PUSH(plan->arena, owner->reads, *value);
}

// What is made of weights alone, as dequantizing is, waits for its reader. Blocks then have it in one order.
static bool waits(const Plan *plan, Step *step) {
    EACH (value, step->reads) {
        const Step *source = plan_of(plan, *value)->step;
        if (!is_stored(plan, *value) && !(source && source->wait))
            return false;
    }
    if (step->layer || !step->call.expression || !step->reads.count || step->node->graph->owner)
        return false;
    int wait = 1;
    EACH (value, step->reads) {
        const Step *source = plan_of(plan, *value)->step;
        wait = source && source->wait >= wait ? source->wait + 1 : wait;
    }
    step->wait = wait <= LONGEST_WAIT ? wait : 0;
    return step->wait;
}

static void list_steps(Plan *plan, const Graph *graph);

static void list_step(Plan *plan, Step *step) {
    step->wait = 0;
    step->is_listed = true;
    EACH (value, step->reads)
        if (plan_of(plan, *value)->step && plan_of(plan, *value)->step->wait)
            list_step(plan, plan_of(plan, *value)->step);
    PUSH(plan->arena, plan->all, step);
    if (!step->node->graph->owner)
        PUSH(plan->arena, plan->top, step);
    if (step->node->regions && !step->call.expression)
        EACH (region, step->node->regions->graphs)
            list_steps(plan, *region);
}

static void list_steps(Plan *plan, const Graph *graph) {
    EACH (node, graph->nodes) {
        Step *step = plan->step_of[(*node)->id];
        if (!step)
            continue;
        EACH (result, step->results)
            if (*result)
                plan_of(plan, *result)->step = step;
        if (!waits(plan, step))
            list_step(plan, step);
    }
    EACH (node, graph->nodes)
        if (plan->step_of[(*node)->id] && plan->step_of[(*node)->id]->wait)
            list_step(plan, plan->step_of[(*node)->id]);
}

void find_steps(Plan *plan) {
    const Model *model = plan->analysis->model;
    bool *is_included = NEW_ARRAY(plan->arena, bool, model->node_count);
    EACH (graph, model->graphs)
        EACH (node, (*graph)->nodes) {
            if (is_included[(*node)->id])
                continue;
            Step *step = plan->step_of[(*node)->id] = NEW(plan->arena, Step);
            Site site = site_of(plan->analysis, *node), *s = COPY_ARRAY(plan->arena, Site, &site, 1);
            *step = (Step){*node, module_call_for(plan->arena, s, &plan->context), .results = (*node)->outputs};
            step->layer = step->call.expression ? layer_of(plan, step, s) : NULL;
            if (step->layer && step->layer->mode)
                step->results.count = 1;
            if (step->layer && step->layer->last) {
                is_included[step->layer->last->id] = true;
                step->results = step->layer->last->outputs;
            }
        }
    find_needed(plan, model->graph, NULL);
    list_steps(plan, model->graph);
    // The nodes in the subgraphs of one that is left out go with it.
    for (size_t id = 0; id < model->node_count; id++)
        if (plan->step_of[id] && !plan->step_of[id]->is_listed)
            plan->step_of[id] = NULL;
}
