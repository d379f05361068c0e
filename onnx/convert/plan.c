// Planning a whole model: splicing each node's replacement in, and sweeping away what that leaves unused.
#include "onnx/convert/converter.h"
#include "onnx/proto/edit.h"

#include <inttypes.h>

Converter new_converter(Analysis *analysis, const Goal *goal) {
    const Model *model = analysis->model;
    return (Converter){model->arena,
                       analysis,
                       goal,
                       NEW_ARRAY(model->arena, GraphPlan, model->graphs.count),
                       .next_number = first_free_number(model),
                       .newest_runtime = builtin_target(model->arena, releases.items[releases.count - 1].name)};
}

static Value *replaced(const Table *replacements, Value *value) {
    Value *replacement = value ? table_find(replacements, &value->id, sizeof value->id) : NULL;
    return replacement ? replacement : value;
}

static void replace_in(Values values, const Table *replacements) {
    for (size_t i = 0; i < values.count; i++)
        ((Value **)values.items)[i] = replaced(replacements, values.items[i]);
}

static void replace_values(Step *steps, size_t count, const Table *replacements) {
    for (Step *step = steps; step < steps + count; step++) {
        if (!step->node)
            continue;
        replace_in(step->node->inputs, replacements);
        replace_in(step->node->outputs, replacements);
        EACH (attribute, step->node->attributes)
            if (new_region_of(attribute))
                replace_values(new_region_of(attribute)->steps.items, new_region_of(attribute)->steps.count,
                               replacements);
    }
}

// Makes the new nodes write the old node's own outputs, so that its readers need no change.
static const char *take_over_outputs(Converter *converter, Node *node, Value **results, size_t mark) {
    Site s = site_of(converter->analysis, node);
    Builder b = {converter->arena, converter, &s};
    Table replacements = {0}; // By value id.
    for (size_t i = 0; i < node->outputs.count && !b.refusal; i++) {
        Value *output = node->outputs.items[i], *result = replaced(&replacements, results[i]);
        if (!output || result == output)
            continue;
        if (types_clash(&value_fact(&b, output)->type, &value_fact(&b, result)->type))
            refuse(&b, "its output would become %s", type_text(b.arena, &value_fact(&b, result)->type));
        if (!result->producer || !is_new_value(converter, result))
            result = emit_copy(&b, result);
        if (result)
            table_entry(b.arena, &replacements, &result->id, sizeof result->id)->value = output;
    }
    Steps *steps = &converter->plan->steps;
    replace_values(steps->items + mark, steps->count - mark, &replacements);
    return b.refusal;
}

// ONNX Runtime takes a few operators of its own in the default domain. Most became standard operators later.
static const OpVersion *standard_version(Converter *converter, const Node *node) {
    if (!node->op->signature->alias || !same_text(node->domain, ONNX_DOMAIN))
        return node->op;
    const Operator *op = registry_find(converter->analysis->registry, ONNX_DOMAIN, node->op_type);
    return op && version_at(op, goal_opset(converter, ONNX_DOMAIN)) ? op->versions.items : NULL;
}

static const char *replace_node(Converter *converter, Node *node, const char *fault, bool *stays) {
    const Opset *from = find_opset(opsets_of(converter->analysis->model, node->graph), node->domain);
    const Opset *to = find_opset(converter->goal->opsets, node->domain);
    const Domain *domain = builtin_domain(node->domain);
    const OpVersion *own = node->op;
    bool moves = to && to->version != from->version;
    *stays = node->callee || (!moves && (!own || !converter->goal->targets.count));
    if (*stays)
        return NULL;
    if (!own || (domain && from->version > domain->newest_opset))
        return text(converter->arena, "onnxvet does not know it at opset %" PRId64, from->version);
    if (fault)
        return text(converter->arena, "it is not valid: %s", fault);
    const OpVersion *standard = standard_version(converter, node);
    if ((*stays = !standard))
        return NULL;
    Value *few[4];
    Value **results =
        node->outputs.count <= COUNT(few) ? few : NEW_ARRAY(converter->arena, Value *, node->outputs.count);
    size_t mark = converter->plan->steps.count;
    // The standard operator of that name computes something else.
    bool is_namesake = standard != own && own->row.successor;
    node->op = is_namesake ? own : standard;
    const char *refusal = (is_namesake ? convert_by_lowering : convert_node)(converter, node, results);
    node->op = own;
    return refusal ? refusal : take_over_outputs(converter, node, results, mark);
}

const char *plan_node(Converter *converter, Node *node) {
    converter->origin = node;
    converter->plan = &converter->plans[node->graph->id];
    converter->region = NULL;
    converter->emitted = 0;
    converter->has_later_form = false;
    Steps *steps = &converter->plan->steps;
    size_t mark = steps->count;
    bool stays;
    Site site = site_of(converter->analysis, node);
    Loosening loosening = loosen_inputs(&site);
    const char *refusal = replace_node(converter, node, loosening.fault, &stays);
    restore_inputs(&site, loosening);
    if (stays || refusal) {
        steps->count = mark;
        PUSH(converter->arena, *steps, (Step){node, node, .refusal = refusal});
    }
    return refusal;
}

static void count_reads(Converter *converter, const Node *node, int32_t change) {
    EACH (input, node->inputs)
        if (*input)
            converter->gained_uses[(*input)->id] += change;
    EACH (attribute, node->attributes)
        if (new_region_of(attribute))
            EACH (step, new_region_of(attribute)->steps)
                if (step->node)
                    count_reads(converter, step->node, change);
}

bool is_orphan(const Converter *converter, const Value *value) {
    return (value->uses || is_new_value(converter, value)) &&
           (int64_t)value->uses + converter->gained_uses[value->id] == 0;
}

// A node that nothing read before stays, since removing it is not the conversion's business.
static bool became_unused(const Converter *converter, const Step *step) {
    bool any = false;
    EACH (output, step->node->outputs) {
        if (*output && (*output)->uses + (int64_t)converter->gained_uses[(*output)->id])
            return false;
        any |= *output && is_orphan(converter, *output);
    }
    return any && has_trait(step->node->op, TRAIT_BIT(TRAIT_SPECULATABLE));
}

static void sweep(Converter *converter, GraphPlan *plan) {
    for (size_t i = plan->steps.count; i-- > 0;) {
        Step *step = &plan->steps.items[i];
        if (!step->node || !became_unused(converter, step))
            continue;
        count_reads(converter, step->node, -1);
        EACH (output, step->node->outputs)
            if (*output)
                *table_slot(converter->arena, &plan->removed, (*output)->name) = *output;
        *step = (Step){.origin = step->origin};
    }
}

void plan_conversion(Converter *converter) {
    const Model *model = converter->analysis->model;
    EACH (graph, model->graphs) {
        size_t room = (*graph)->nodes.count + (*graph)->nodes.count / 4;
        converter->plans[(*graph)->id].steps = (Steps){NEW_ARRAY(converter->arena, Step, room), 0, room};
        EACH (node, (*graph)->nodes)
            plan_node(converter, *node);
    }
    converter->gained_uses = NEW_ARRAY(converter->arena, int32_t, converter->analysis->facts.count);
    for (GraphPlan *plan = converter->plans; plan < converter->plans + model->graphs.count; plan++)
        EACH (step, plan->steps) {
            if (step->node == step->origin)
                continue;
            if (step == plan->steps.items || step[-1].origin != step->origin)
                count_reads(converter, step->origin, -1);
            if (step->node)
                count_reads(converter, step->node, 1);
        }
    for (size_t id = model->graphs.count; id-- > 0;)
        sweep(converter, &converter->plans[id]);
}
