#include "onnx/precision/operation.h"

#include "onnx/check/facts.h"
#include "onnx/precision/floats.h"
#include "onnx/precision/outlook.h"
#include "onnx/precision/types.h"
#include "onnx/rewrite/imports.h"
#include "onnx/target/judge.h"
#include "onnx/target/kernels.h"

static Type goal_type(Plan *plan, const Value *value) {
    return with_element(&plan->arena, fact_of(plan->analysis, value)->type, plan->request->goal);
}

static bool admits_goal(Plan *plan, const Formal *formal, const Value *value) {
    Type type = goal_type(plan, value);
    return formal && type_set_admits(formal->types, &type);
}

static bool share_variable(const Formal *a, const Formal *b) {
    return a && b && a->variable != FIXED_TYPE && a->variable == b->variable;
}

// The bits of the type variables that some input gives a type.
static unsigned bound_variables(const Step *step, const Signature *signature) {
    unsigned bound = 0;
    EACH (read, step->reads) {
        const Formal *formal = formal_at(signature->inputs, read->index);
        bound |= read->bond == FOLLOWS && formal->variable != FIXED_TYPE ? 1U << formal->variable : 0;
    }
    return bound;
}

static void bind_reads(Plan *plan, Step *step, const Site *s, const Numerics *numerics) {
    const Signature *signature = s->op->signature;
    bool ignores_type = has_trait(s->op, READS_ONLY_SHAPE) && !step->results.count;
    EACH (read, step->reads) {
        const Formal *formal = formal_at(signature->inputs, read->index);
        bool is_marked = narrows(plan->request) && read->index < 32 && (numerics->exact & INPUT_BIT(read->index));
        read->is_mask = numerics->mask && formal && same_text(formal->name, numerics->mask);
        read->bond = !admits_goal(plan, formal, read->value)                      ? FIXED
                     : ignores_type || (step->effect == CONVERTS && !read->index) ? EITHER
                                                                                  : FOLLOWS;
        read->is_exact = is_marked || read->bond == FIXED;
        if (is_marked && share_variable(formal, formal_at(signature->outputs, 0)))
            keep(step, FOR_EXACT);
        else if (is_marked && read->bond == FOLLOWS)
            read->bond = FIXED;
    }
}

// A result changes with the inputs that it is tied to, or with an attribute. Of any other, the type is a guess.
static void bind_results(Plan *plan, Step *step, const Site *s) {
    const Signature *signature = s->op->signature;
    unsigned bound = bound_variables(step, signature);
    if (!step->results.count || step->results.items[0].index || !step->typed_by ||
        !formal_attribute(signature, step->typed_by))
        step->typed_by = NULL;
    EACH (result, step->results) {
        const Formal *formal = formal_at(signature->outputs, result->index);
        result->bond = admits_goal(plan, formal, result->value) ? FOLLOWS : FIXED;
        bool is_typed = step->typed_by && !result->index;
        if (result->bond == FIXED) {
            if (is_typed)
                keep(step, FOR_SIGNATURE);
        } else if (!is_typed && !(bound && step->effect == MOVES) &&
                   !(formal->variable != FIXED_TYPE && bound >> formal->variable & 1))
            keep(step, FOR_SIGNATURE);
    }
}

// No Cast takes a sequence, so a node that cannot change one cannot change at all.
static bool can_change(const Plan *plan, const Step *step) {
    bool any = false;
    for (const Operands *side = &step->reads; side; side = side == &step->reads ? &step->results : NULL)
        EACH (operand, *side) {
            if (operand->bond == FIXED && !is_castable(plan->analysis, operand->value))
                return false;
            any |= operand->bond != FIXED;
        }
    return any;
}

// Tensors such as a tree's thresholds must have the operands' type, and only the one that gives a result is changed.
static bool has_fixed_attribute(const Plan *plan, const Step *step, const Site *s) {
    EACH (attribute, s->attributes)
        if (attribute->type == ATTRIBUTE_SPARSE_TENSOR || (attribute->type == ATTRIBUTE_TENSOR && !step->typed_by &&
                                                           is_source(plan->request, attribute->tensor->element)))
            return true;
    return false;
}

static Reason attribute_risk(const Plan *plan, const Step *step, const Site *s, const Numerics *numerics) {
    Reason risk = NO_REASON;
    EACH (attribute, s->attributes) {
        Magnitudes magnitudes = {0};
        if (numerics->has_operand_attributes && attribute->type == ATTRIBUTE_FLOAT)
            measure_number(attribute->f, &magnitudes);
        else if (step->kind == OPERATION && step->typed_by && attribute->type == ATTRIBUTE_TENSOR &&
                 is_source(plan->request, attribute->tensor->element))
            magnitudes = measure_tensor(plan->analysis->model->document, attribute->tensor);
        risk = graver(risk, outlook_of_numbers(magnitudes, CONSTANTS).risk);
    }
    return risk;
}

void describe_operation(Plan *plan, Step *step, Site *s) {
    Numerics numerics = numerics_of(s);
    step->effect = numerics.effect;
    step->typed_by = numerics.typed_by;
    step->divisor = numerics.divisor;
    step->sums_few = numerics.sums_few;
    if (narrows(plan->request) || numerics.keeps == FOR_BITS)
        keep(step, numerics.keeps);
    bind_reads(plan, step, s, &numerics);
    bind_results(plan, step, s);
    if (!can_change(plan, step))
        keep(step, numerics.exact && narrows(plan->request) && !step->results.count ? FOR_EXACT : FOR_SIGNATURE);
    if (step->typed_by && step->effect == CONVERTS)
        step->kind = CONVERSION;
    if (has_trait(s->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && step->typed_by &&
        is_castable(plan->analysis, s->node->outputs.items[0]))
        step->kind = STORED;
    keep(step, has_fixed_attribute(plan, step, s) ? FOR_SIGNATURE : NO_REASON);
    if (narrows(plan->request))
        step->own_risk = attribute_risk(plan, step, s, &numerics);
}

static int64_t final_opset(const Plan *plan, const Target *target, const Node *node) {
    const Opset *asked = find_opset(plan->request->opsets, node->domain);
    const OpsetRange *range = opset_range(target, node->domain);
    int64_t own = opset_for(plan->analysis->model, node->graph, node->domain);
    if (asked || !range)
        return asked ? asked->version : own;
    return own < range->lowest ? range->lowest : own > range->highest ? range->highest : own;
}

// A runtime that lacks the kernel casts around the node by itself, which gains nothing. Naming a type in the query
// leaves that out.
static bool runs_natively(const Plan *plan, Target *target, const Site *s) {
    int64_t opset = final_opset(plan, target, s->node);
    KernelQuery query = {target->release, opset, ELEMENT_FLOAT16, ELEMENT_FLOAT16};
    return target_runs(target, s, opset) &&
           (!target->release || !has_any_kernel(target, s, query) || has_kernel(target, s, query));
}

// An operator that the target lacks is lowered later, to others that are likely to take the target's own types.
static bool suits(const Plan *plan, Target *target, const Site *s, bool ran_before) {
    if (runs_natively(plan, target, s))
        return true;
    ElementSet dtypes = target_dtypes(target);
    bool has_goal = dtypes ? dtypes & ELEMENT_BIT(plan->request->goal) : !narrows(plan->request);
    return !ran_before && has_goal;
}

typedef struct {
    Fact *slot;
    Type type;
} SavedType;

bool suits_targets(Plan *plan, const Step *step, Site *s) {
    bool suits_all = true;
    EACH (target, plan->request->targets) {
        bool ran_before = target_runs(*target, s, final_opset(plan, *target, s->node));
        LIST(SavedType) saved = {0};
        for (const Operands *side = &step->reads; side; side = side == &step->reads ? &step->results : NULL)
            EACH (operand, *side) {
                Fact *slot = fact_slot(plan->analysis, operand->value);
                PUSH(&plan->arena, saved, (SavedType){slot, slot->type});
                slot->type = operand->bond == FIXED ? slot->type : goal_type(plan, operand->value);
            }
        suits_all &= suits(plan, *target, s, ran_before);
        while (saved.count--)
            saved.items[saved.count].slot->type = saved.items[saved.count].type;
    }
    return suits_all;
}
