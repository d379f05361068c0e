#include "onnx/verify/messages.h"

#include "onnx/proto/metadata.h"

#include <math.h>

enum { LISTED_SIZES = 6, REASON_BYTES = 400 };

static const char give_inputs[] = "give inputs on which it runs, with --input NAME=FILE.npy";

const char *run_text(Arena *arena, const Agreement *agreement, Bindings sizes) {
    if (!agreement->has_made_inputs)
        return agreement->given.count ? "on the given inputs" : "without inputs";
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < sizes.count && i < LISTED_SIZES; i++)
        append(&out, "%s%s=%lld", i ? ", " : "at ", sizes.items[i].symbol, (long long)sizes.items[i].size);
    if (sizes.count > LISTED_SIZES)
        append(&out, " and %s", counted(arena, sizes.count - LISTED_SIZES, "more size"));
    return sizes.count ? buffer_text(&out) : "on random inputs";
}

void report_unverified(Verifier *v, const char *reason, const char *help) {
    v->agreement->conclusion = NOT_VERIFIED;
    findings_add(v->findings, (Finding){.rule = RULE_COMPARE_UNVERIFIED,
                                        .message = text(v->arena, "not verified: %s", reason),
                                        .help = help});
}

// The runtime's words name our temporary file, and the places in its own source.
static const char *plain_reason(Verifier *v, const char *reason) {
    static const char loading[] = " failed:";
    const char *after_file = starts_with(reason, "Load model from ") ? strstr(reason, loading) : NULL;
    Buffer out = {.arena = v->arena};
    for (const char *at = after_file ? after_file + strlen(loading) : reason; *(at += strspn(at, " \n"));) {
        size_t length = strcspn(at, " \n");
        bool is_source = *at == '/' && memmem(at, length, "/onnxruntime/", strlen("/onnxruntime/"));
        const char *signature = is_source ? strchr(at, ')') : NULL;
        if (!is_source)
            append(&out, "%s%.*s", out.length ? " " : "", (int)length, at);
        at += signature && strstr(at, "::") && strstr(at, "::") < signature ? (size_t)(signature + 1 - at) : length;
    }
    if (out.length <= REASON_BYTES)
        return buffer_text(&out);
    return text(v->arena, "%.*s ... %s", REASON_BYTES / 2, out.data, out.data + out.length - REASON_BYTES / 2);
}

void report_failure(Verifier *v, Role role, Outcome outcome, Bindings sizes) {
    const Verification *request = v->request;
    const char *label = request->models[role].label, *reason = plain_reason(v, outcome.failure);
    const char *deed = outcome.is_loaded ? text(v->arena, "run %s %s", label, run_text(v->arena, v->agreement, sizes))
                                         : text(v->arena, "load %s", label);
    report_unverified(v, text(v->arena, "ONNX Runtime %s cannot %s: %s", request->engine.version, deed, reason),
                      outcome.is_late ? "allow more with --timeout SECONDS, or give smaller inputs with --input"
                      : !outcome.is_loaded
                          ? "'onnxvet targets MODEL' tells which releases load it; name one with --runtime"
                      : role == BEFORE ? give_inputs
                                       : text(v->arena, "%s runs on these inputs", request->models[BEFORE].label));
}

const Value *output_called(const Verifier *v, const char *name) {
    return value_called(v->request->models[AFTER].analysis->model->graph->outputs, name);
}

static Location location_of(Arena *arena, const Value *value) {
    Location location = value->producer ? node_location(arena, value->producer) : (Location){.graph = ""};
    location.value = value->name;
    return location;
}

// Words that follow the value's name.
static const char *deviation_text(Arena *arena, const Deviation *deviation) {
    if (deviation->mismatch)
        return deviation->mismatch;
    if (deviation->lost)
        return text(arena, "%s NaN or infinite in %zu of %s", deviation->is_spoiled ? "turns" : "is no longer",
                    deviation->lost, counted(arena, deviation->count, "element"));
    if (deviation->is_exact)
        return text(arena, "differs in %zu of %s", deviation->unequal, counted(arena, deviation->count, "element"));
    return text(arena, "differs by %.2g, which is %.2g of its largest element", deviation->largest_error,
                deviation->relative_error);
}

static bool have_same_bits(Verifier *v, const Tensor *first, const Tensor *second) {
    Arena scratch = {0};
    Bytes a, b;
    bool differ = first->element == second->element &&
                  tensor_raw(&scratch, v->request->models[BEFORE].analysis->model->document, first, &a) &&
                  tensor_raw(&scratch, v->request->models[AFTER].analysis->model->document, second, &b) &&
                  !same_bytes(a, b);
    arena_free(&scratch);
    return !differ;
}

static const Value *changed_weight(Verifier *v, const Node *first, const Node *second) {
    for (size_t i = 0; i < first->inputs.count && i < second->inputs.count; i++) {
        const Tensor *old = fact_of(v->request->models[BEFORE].analysis, first->inputs.items[i])->tensor;
        const Tensor *new = fact_of(v->request->models[AFTER].analysis, second->inputs.items[i])->tensor;
        if (old && new && !have_same_bits(v, old, new))
            return second->inputs.items[i];
    }
    return NULL;
}

static bool is_narrowed(const Pair *pair) {
    Element was = pair->data[BEFORE]->element, is = pair->data[AFTER]->element;
    return element_is_float(was) && element_is_float(is) && element_info(is)->bits < element_info(was)->bits;
}

static const char *advice(Verifier *v, const Pair *pair) {
    const Node *first = pair->values[BEFORE]->producer, *second = pair->values[AFTER]->producer;
    if (second && is_narrowed(pair))
        return text(
            v->arena,
            "keep this node in %s, with --keep-precision %s; if it only magnifies an error, keep those before it too",
            element_name(pair->data[BEFORE]->element),
            shell_word(v->arena, *second->name ? second->name : second->op_type));
    if (first && second && !same_text(first->op_type, second->op_type))
        return text(v->arena, "%s computes this value with %s", v->request->models[BEFORE].label, first->op_type);
    const Value *weight = first && second ? changed_weight(v, first, second) : NULL;
    if (weight)
        return text(v->arena, "its constant '%s' has other elements than in %s", weight->name,
                    v->request->models[BEFORE].label);
    return !isfinite(pair->deviation.relative_error) ? NULL
                                                     : "if the difference is expected, allow it with --tolerance SHARE";
}

void report_difference(Verifier *v, const Sample *sample, const Deviation *deviations, const Pair *start) {
    size_t output = 0;
    while (is_within(&deviations[output], v->tolerance))
        output++;
    Arena *arena = v->arena;
    const Value *result = output_called(v, v->outputs.items[output]), *value = start ? start->values[AFTER] : result;
    const char *message = text(arena, "%s, the output '%s' %s", run_text(arena, v->agreement, sample->sizes),
                               result->name, deviation_text(arena, &deviations[output]));
    if (value != result)
        message = text(arena, "%s; the models part at '%s', which %s", message, value->name,
                       deviation_text(arena, &start->deviation));
    findings_add(v->findings, (Finding){.rule = RULE_COMPARE_DIFFERS,
                                        .message = message,
                                        .help = start ? advice(v, start) : NULL,
                                        .location = location_of(arena, value)});
}

void report_tie(Verifier *v, const Sample *sample, const Pair *first) {
    findings_add(v->findings,
                 (Finding){.rule = RULE_COMPARE_TIE,
                           .message = text(v->arena, "%s, %s breaks near ties otherwise, so '%s' %s",
                                           run_text(v->arena, v->agreement, sample->sizes), first->choice->op_type,
                                           first->values[AFTER]->name, deviation_text(v->arena, &first->deviation)),
                           .help = text(v->arena,
                                        "its operands agree within the tolerance, so the rest was compared with "
                                        "the choices that %s makes",
                                        v->request->models[BEFORE].label),
                           .location = location_of(v->arena, first->values[AFTER])});
}

static Census census_of_operand(Verifier *v, const Sample *sample, Trace *trace, const Value *operand) {
    const Analysis *analysis = v->request->models[AFTER].analysis;
    const Pair *pair = pair_of(trace, operand);
    const Datum *datum = pair ? pair->data[AFTER] : datum_named(sample->feeds.models[AFTER], operand->name);
    const Tensor *stored = fact_of(analysis, operand)->tensor;
    Bytes raw;
    if (datum)
        return census_of(datum);
    if (!stored || !tensor_raw(&trace->arena, analysis->model->document, stored, &raw))
        return (Census){0};
    return census_of(
        &(Datum){DATUM_TENSOR, stored->element, stored->dims, (size_t)tensor_count(stored), (char *)raw.data});
}

static const char *nan_advice(Verifier *v, const Sample *sample, Trace *trace, const Node *node) {
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *operand = dependency_at(node, i);
        Census census = operand ? census_of_operand(v, sample, trace, operand) : (Census){0};
        if (census.nans || census.infinities)
            return text(v->arena, "its operand '%s' holds %s already", operand->name,
                        census.nans ? "NaN" : "an infinity");
    }
    return node->regions || node->callee
               ? "its operands are finite, so the cause lies within it"
               : "its operands are finite, so keep them where it is defined, as an epsilon or a Clip does";
}

void report_nan(Verifier *v, const Sample *sample, size_t output, Trace *trace, const Pair *start) {
    Arena *arena = v->arena;
    const Value *result = output_called(v, v->outputs.items[output]);
    const Value *value = start ? start->values[AFTER] : result;
    Census census = census_of(&sample->outputs[AFTER][output]);
    findings_add(v->findings,
                 (Finding){.rule = RULE_COMPARE_NAN,
                           .message = text(arena, "%s, both models give NaN in %zu of %s of '%s'%s",
                                           run_text(arena, v->agreement, sample->sizes), census.nans,
                                           counted(arena, census.count, "element"), result->name,
                                           value == result ? "" : text(arena, "; it starts at '%s'", value->name)),
                           .help = start ? nan_advice(v, sample, trace, value->producer) : NULL,
                           .location = location_of(arena, value)});
}

void report_untried(Verifier *v, const char *message) {
    findings_add(v->findings, (Finding){.rule = RULE_COMPARE_UNTRIED,
                                        .message = message,
                                        .help = "give real inputs, with --input NAME=FILE.npy"});
}
