#include "onnx/target/judge.h"

#include "onnx/check/constants.h"
#include "onnx/target/operators.h"
#include "onnx/target/restrictions.h"

static TargetFault first_of(TargetFaults faults, Severity severity) {
    EACH (fault, faults)
        if (rules[fault->rule].severity == severity && !fault->is_mild)
            return *fault;
    return (TargetFault){0};
}

static TargetFaults fallback_faults(const Target *target, const Site *s, int64_t opset) {
    Target *fallback = target->fallback;
    TargetFaults faults = {0};
    fallback->added = target->added;
    fallback->source = target->source;
    judge_node(fallback, s, opset, &faults);
    return faults;
}

// The fallback's errors are told as the target's, with the reason why the node got there.
static void fall_back(const Site *s, TargetFault reason, TargetFaults there, TargetFaults *faults) {
    EACH (each, there) {
        TargetFault fault = *each;
        if (rules[fault.rule].severity == SEVERITY_ERROR) {
            fault.cause = text(s->arena, "%s %s", reason.cause ? reason.cause : reason.message,
                               fault.cause ? fault.cause : fault.message);
            fault.message = text(s->arena, "%s, and %s", reason.message, fault.message);
        }
        PUSH(s->arena, *faults, fault);
    }
    reason.rule = RULE_TARGET_FALLBACK;
    if (!first_of(there, SEVERITY_ERROR).message)
        PUSH(s->arena, *faults, reason);
}

void judge_node(Target *target, const Site *s, int64_t opset, TargetFaults *faults) {
    bool is_call = s->node->callee;
    TargetFault fault = is_call ? (TargetFault){0} : operator_fault(target, s, opset, false);
    if (fault.message)
        PUSH(s->arena, *faults, fault);
    if (fault.message && fault.rule == RULE_TARGET_OPERATOR)
        return;
    if (!target->fallback || is_call) {
        judge_by_conditions(target, s, opset, faults);
        return;
    }
    TargetFaults own = {0};
    judge_by_conditions(target, s, opset, &own);
    TargetFault reason = operator_fault(target, s, opset, true);
    reason = reason.message ? reason : first_of(own, SEVERITY_WARNING);
    TargetFaults there = reason.message ? fallback_faults(target, s, opset) : (TargetFaults){0};
    // Where neither would run the node, it does not matter which gets it.
    bool both_refuse = first_of(own, SEVERITY_ERROR).message && first_of(there, SEVERITY_ERROR).message;
    if (reason.message && !both_refuse) {
        fall_back(s, reason, there, faults);
        return;
    }
    EACH (each, own)
        if (each->rule != RULE_TARGET_FALLBACK)
            PUSH(s->arena, *faults, *each);
}

bool all_take(Targets targets, Analysis *analysis, Scope scope, const Value *value) {
    TargetFaults faults = {0};
    EACH (target, targets)
        judge_value(*target, analysis, scope, value, &faults);
    return !first_of(faults, SEVERITY_ERROR).message;
}

TargetFault node_refusal(Target *target, const Site *s, int64_t opset, bool minds_mild) {
    TargetFaults faults = {0};
    for (size_t i = 0; i < input_count(s) && target->restrictions[OF_CONSTANTS].count; i++) {
        const Value *input = s->node->inputs.items[i];
        if (input && is_stored_constant(input))
            judge_value(target, s->analysis, OF_CONSTANTS, input, &faults);
    }
    judge_node(target, s, opset, &faults);
    TargetFault refusal = first_of(faults, SEVERITY_ERROR);
    EACH (fault, faults)
        refusal = !refusal.message && fault->is_mild && minds_mild ? *fault : refusal;
    return refusal;
}
