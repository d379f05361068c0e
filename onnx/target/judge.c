#include "onnx/target/judge.h"

#include "onnx/check/constants.h"
#include "onnx/target/operators.h"
#include "onnx/target/restrictions.h"

static TargetFault first_of(TargetFaults faults, Severity severity) {
    EACH (fault, faults)
        if (rules[fault->rule].severity == severity)
            return *fault;
    return (TargetFault){0};
}

// The fallback's own faults are told as the target's, with the reason why the node got there.
static void fall_back(Target *target, const Site *s, int64_t opset, TargetFault reason, TargetFaults *faults) {
    Target *fallback = target->fallback;
    TargetFaults there = {0};
    fallback->added = target->added;
    fallback->source = target->source;
    judge_node(fallback, s, opset, &there);
    EACH (fault, there) {
        fault->message = text(s->arena, "%s, and %s", reason.message, fault->message);
        fault->cause =
            fault->cause ? text(s->arena, "%s %s", reason.cause ? reason.cause : reason.message, fault->cause) : NULL;
        PUSH(s->arena, *faults, *fault);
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
    if (reason.message)
        fall_back(target, s, opset, reason, faults);
    for (size_t i = 0; i < own.count && !reason.message; i++)
        PUSH(s->arena, *faults, own.items[i]);
}

TargetFault value_refusal(const Target *target, Analysis *analysis, Scope scope, const Value *value) {
    TargetFaults faults = {0};
    judge_value(target, analysis, scope, value, &faults);
    return first_of(faults, SEVERITY_ERROR);
}

TargetFault node_refusal(Target *target, const Site *s, int64_t opset) {
    TargetFaults faults = {0};
    for (size_t i = 0; i < input_count(s) && target->restrictions[OF_CONSTANTS].count; i++) {
        const Value *input = s->node->inputs.items[i];
        if (input && is_stored_constant(input))
            judge_value(target, s->analysis, OF_CONSTANTS, input, &faults);
    }
    judge_node(target, s, opset, &faults);
    return first_of(faults, SEVERITY_ERROR);
}
