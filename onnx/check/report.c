// From faults to findings.
#include "onnx/check/report.h"
#include "onnx/check/checker.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>

bool may_suggest(Checker *checker) {
    return checker && !checker->quiet && checker->suggestions++ < MAX_SUGGESTIONS;
}

static void add(Checker *checker, Finding finding, Place place) {
    if (place.node)
        finding.location = node_location(checker->arena, place.node);
    else if (place.graph)
        finding.location.graph = graph_path(checker->arena, place.graph);
    finding.location.value = place.value;
    findings_add(checker->findings, finding);
}

void report(Checker *checker, RuleId rule, Place place, const char *help, const char *format, ...) {
    checker->analysis->is_past_limit |= rule == RULE_FILE_LIMIT;
    if (findings_absorb(checker->findings, rule, false))
        return;
    va_list arguments;
    va_start(arguments, format);
    add(checker, (Finding){.rule = rule, .message = text_from_list(checker->arena, format, arguments), .help = help},
        place);
    va_end(arguments);
}

__attribute__((format(printf, 5, 0))) static void tell(Site *s, RuleId rule, const Value *value, const char *help,
                                                       const char *format, va_list arguments) {
    Checker *checker = s->checker;
    bool of_sizes = rules[rule].depends_on_sizes;
    if (!checker) {
        if (!s->failure && rules[rule].severity == SEVERITY_ERROR)
            s->failure = text_from_list(s->arena, format, arguments);
        return;
    }
    if (checker->quiet || s->silenced || (of_sizes && checker->reach == NEVER_RUNS))
        return;
    NodeState *state = s->node ? &checker->nodes[s->node->id] : &(NodeState){0};
    Finding finding = {.rule = rule, .help = help, .unproven = state->unjudged || (of_sizes && checker->reach != RUNS)};
    bool is_error = finding_severity(&finding) == SEVERITY_ERROR;
    if (!is_error && state->warned && state->visited)
        return;
    *(is_error ? &state->failed : &state->warned) = true;
    if (findings_absorb(checker->findings, rule, finding.unproven))
        return;
    finding.message = text_from_list(s->arena, format, arguments);
    if (checker->call)
        finding.message =
            text(s->arena, "%s, when called by %s", finding.message, node_label(s->arena, checker->call->node));
    if (finding.unproven && !state->unjudged && rules[rule].severity == SEVERITY_ERROR)
        finding.message = text(s->arena, "%s; the model fails if this subgraph runs", finding.message);
    if (of_sizes && is_error && help && s->analysis->options.bindings.count)
        finding.help = text(s->arena, "%s; if --dim is the cause, 'onnxvet inspect' lists the legal sizes", help);
    add(checker, finding, (Place){s->node, value ? value->graph : NULL, value ? value->name : NULL});
}

void fail(Site *s, RuleId rule, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!s->failed)
        tell(s, rule, NULL, help, format, arguments);
    va_end(arguments);
    s->failed = true;
}

void fail_input(Site *s, size_t index, RuleId rule, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!s->failed)
        tell(s, rule, value_at(s->node->inputs, index), help, format, arguments);
    va_end(arguments);
    s->failed = true;
}

void warn(Site *s, RuleId rule, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!s->failed)
        tell(s, rule, NULL, help, format, arguments);
    va_end(arguments);
}

void mark_needless(Site *s, RuleId rule, const char *attribute) {
    // What a function's caller passes may differ from call to call.
    if (s->checker && !s->checker->quiet && s->attributes.items == s->node->attributes.items)
        PUSH(s->arena, s->analysis->needless_attributes, (NeedlessAttribute){s->node, attribute, rule});
}

void report_value(Site *s, const Value *value, RuleId rule, const char *help, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(s, rule, value, help, format, arguments);
    va_end(arguments);
}

const char *version_phrase(Site *s) {
    const Opset *opset = find_opset(opsets_of(s->analysis->model, s->node->graph), s->node->domain);
    if (!s->checker)
        return text(s->arena, " in its form of opset %d", s->version);
    return opset && s->op->operator_->versions.count > 1 ? text(s->arena, " at opset %" PRId64, opset->version) : "";
}
