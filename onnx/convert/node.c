// Converting one node: version by version if that works, and else by its lowering.
#include "onnx/check/infer.h"
#include "onnx/convert/converter.h"
#include "onnx/target/kernels.h"

#include <inttypes.h>

// For a model that has no import of ai.onnx, and now needs one.
enum { DEFAULT_OPSET = 13 };

int64_t goal_opset(const Converter *converter, const char *domain) {
    const Model *model = converter->analysis->model;
    const Opset *opset = find_opset(converter->goal->opsets, domain);
    opset = opset ? opset : find_opset(model->opsets, domain);
    opset = opset ? opset : find_opset(opsets_of(model, converter->origin->graph), domain);
    return opset ? opset->version : same_text(domain, ONNX_DOMAIN) ? DEFAULT_OPSET : 1;
}

static Builder new_builder(Converter *converter, Site *s, Value **results) {
    memset((void *)results, 0, output_count(s) * sizeof *results);
    return (Builder){converter->arena, converter, s, .results = results};
}

static void run_adapter(Builder *b, Adapter adapter) {
    if (b->site->has_open_attribute) {
        refuse(b, "an attribute of it comes from the function's caller");
        return;
    }
    Region *region = b->converter->region;
    Value *first = adapter(b, b->site);
    b->converter->region = region;
    if (first)
        give(b, 0, first);
}

static const char *outcome_of(Builder *b) {
    for (size_t i = 0; i < output_count(b->site); i++)
        if (has_output(b->site, i) && !b->results[i])
            refuse(b, "there is no older form of its output '%s'", formal_at(b->site->op->signature->outputs, i)->name);
    return b->refusal;
}

// A function's input that some calls give in one type and some in another has no known type.
static bool has_varying_types(const Node *node, const Site *s) {
    for (size_t i = 0; node->graph->function && i < input_count(s); i++)
        if (has_input(s, i) && !type_is_complete(&input_fact(s, i)->type))
            return true;
    return false;
}

static TargetFault target_fault(Converter *converter, const Site *s) {
    EACH (target, converter->goal->targets) {
        TargetFault fault = operator_fault(*target, s, goal_opset(converter, s->node->domain));
        converter->missing_kernels += fault.message != NULL;
        if (fault.message)
            return fault;
    }
    return (TargetFault){0};
}

// ONNX Runtime loads some operators of float16 at one opset and not at the next, though their version is the same.
static bool trips_runtime(Converter *converter, const Site *s) {
    if (converter->goal->targets.count || input_element(s, 0) != ELEMENT_FLOAT16)
        return false;
    Target *runtime = converter->newest_runtime;
    const Kernel *exception =
        exception_for(runtime, s, (KernelQuery){runtime->release, goal_opset(converter, s->node->domain)});
    return exception && !exception->attribute;
}

static const char *accept(Converter *converter, Node *node, Site *s, Value **results) {
    Builder b = new_builder(converter, s, results);
    bool with_rule = s->op < node->op || converter->has_later_form;
    const char *fault = s->op != node->op || with_rule ? node_fault(converter->analysis, s->node, with_rule) : NULL;
    TargetFault lack = fault ? (TargetFault){0} : target_fault(converter, s);
    fault = fault ? fault : lack.message;
    if ((fault || trips_runtime(converter, s)) && emit_widened(&b))
        return NULL;
    if (fault) {
        converter->target_refusal = lack;
        return fault;
    }
    if ((s->op < node->op || converter->goal->targets.count) && !converter->functions_are_special &&
        has_varying_types(node, s))
        return "the types of its inputs differ between the function's calls";
    for (size_t i = 0; i < output_count(s); i++)
        results[i] = node->outputs.items[i];
    if (node != converter->origin)
        node->op = s->op;
    PUSH(converter->arena, *open_steps(converter), (Step){node, converter->origin});
    return NULL;
}

static const char *convert_by_steps(Converter *converter, Node *node, const OpVersion *goal, Value **results) {
    Node current = *node;
    for (;;) {
        Site s = site_of(converter->analysis, &current);
        if (current.op == goal)
            return goal->signature->deprecated
                       ? text(converter->arena, "it is deprecated from opset %d", goal->signature->since)
                       : accept(converter, node, &s, results);
        const OpVersion *next = current.op < goal ? current.op + 1 : current.op - 1;
        Adapter adapter = current.op < goal ? next->row.up : current.op->row.down;
        bool unchanged = carries_unchanged(&s, next);
        if (adapter || !unchanged) {
            Builder b = new_builder(converter, &s, results);
            b.next = next;
            for (size_t i = 0; i < input_count(&s); i++)
                PUSH(b.arena, b.inputs, input_value(&s, i));
            EACH (attribute, node->attributes)
                PUSH(b.arena, b.attributes, *attribute);
            if (adapter)
                run_adapter(&b, adapter);
            bool drafted = !b.refusal && !b.stepped && (!has_output(&s, 0) || !results[0]);
            for (size_t i = 0; i < output_count(&s); i++)
                b.edited |= results[i] != NULL;
            if (drafted && (b.edited || !unchanged))
                emit_step(&b);
            if (!drafted || b.stepped)
                return outcome_of(&b);
        }
        current.op = next;
    }
}

const char *convert_by_lowering(Converter *converter, Node *node, Value **results) {
    Site s = site_of(converter->analysis, node);
    Builder b = new_builder(converter, &s, results);
    run_adapter(&b, node->op->row.lower);
    return outcome_of(&b);
}

static bool is_targets_refusal(const Converter *converter, const char *refusal) {
    return converter->target_refusal.message && ends_with(refusal, converter->target_refusal.message);
}

// A lowering explains its failure by what older opsets lack, which is not the cause where a target refused the node.
static const char *lower_for_target(Converter *converter, Node *node, Value **results, const char *refusal) {
    TargetFault lack = converter->target_refusal;
    const char *last = convert_by_lowering(converter, node, results);
    if (!last)
        return NULL;
    if (converter->depth == 1 && lack.rule != RULE_TARGET_TYPE && is_targets_refusal(converter, last) &&
        !ends_with(last, lack.message))
        return text(converter->arena, "%s; written in other operators, %s", refusal, last);
    converter->target_refusal = lack;
    return refusal;
}

static const char *find_conversion(Converter *converter, Node *node, Value **results) {
    const Operator *op = node->op->operator_;
    const OpVersion *goal = version_at(op, goal_opset(converter, op->domain));
    size_t mark = open_steps(converter)->count;
    // A step may lead up to a deprecated version, and replace the node there; none leads down to one.
    bool reachable = goal && !(goal->signature->deprecated && goal < node->op);
    const char *refusal = reachable ? convert_by_steps(converter, node, goal, results)
                          : goal
                              ? text(converter->arena, "its form of opset %d is deprecated", goal->signature->since)
                              : text(converter->arena, "it came with opset %d", op->versions.items[0].signature->since);
    if (!refusal || !node->op->row.lower)
        return refusal;
    open_steps(converter)->count = mark;
    return is_targets_refusal(converter, refusal) ? lower_for_target(converter, node, results, refusal)
                                                  : convert_by_lowering(converter, node, results);
}

const char *convert_node(Converter *converter, Node *node, Value **results) {
    if (converter->depth == MAX_LOWERING_DEPTH)
        return "its older forms are defined by one another";
    converter->depth++;
    const char *refusal = find_conversion(converter, node, results);
    converter->depth--;
    return refusal;
}
