// How many inputs and outputs a node has, against its signature and its segments.
#include "onnx/check/infer.h"
#include "onnx/check/report.h"
#include "onnx/check/signature.h"

typedef struct {
    const char *noun;
    Values values;
    Formals formals;
    size_t least;
    const char *segments;
    bool is_input;
} Side;

static const char *count_help(Site *s, const Side *side, size_t count) {
    for (const OpVersion *later = next_version(s->op); later && count > side->formals.count;
         later = next_version(later))
        if (count <= most_operands(side->is_input ? later->signature->inputs : later->signature->outputs))
            return text(s->arena, "that form came in opset %d; export for it, or see 'onnxvet ops %s'",
                        later->signature->since, s->node->op_type);
    Names names = {0};
    EACH (formal, side->formals)
        PUSH(s->arena, names,
             text(s->arena, "%s%s", formal->name,
                  formal->option == OPTION_OPTIONAL ? " (optional)"
                  : formal->option                  ? "..."
                                                    : ""));
    return names.count ? text(s->arena, "its %ss are %s", side->noun, joined(s->arena, names, " and ")) : "remove them";
}

static void check_count(Site *s, const Side *side) {
    size_t count = side->values.count, most = most_operands(side->formals);
    const Domain *domain = count > most ? builtin_domain(s->op->signature->domain) : NULL;
    if (domain && domain->open)
        warn(s, RULE_OPERATOR_UNJUDGED, "they may belong to another release of ONNX Runtime",
             "%s has %s, and the registry knows %zu", s->node->op_type, counted(s->arena, count, side->noun), most);
    else if (count < side->least || count > most)
        fail(s, side->is_input ? RULE_OPERATOR_INPUTS : RULE_OPERATOR_OUTPUTS, count_help(s, side, count),
             "%s takes %s%s%s, but has %zu", s->node->op_type,
             side->least == most ? ""
             : count > most      ? "at most "
                                 : "at least ",
             counted(s->arena, count > most ? most : side->least, side->noun), version_phrase(s), count);
    for (size_t i = 0; i < count && i < most && !s->failed; i++) {
        const Formal *formal = formal_at(side->formals, i);
        bool needed = formal->option == OPTION_SINGLE || (side->is_input && formal->option == OPTION_VARIADIC);
        if (needed && !(side->is_input ? has_input(s, i) : has_output(s, i)))
            fail(s, side->is_input ? RULE_OPERATOR_INPUTS : RULE_OPERATOR_OUTPUTS,
                 "only optional ones may have an empty name", "%s needs its %s %zu, %s, but it is left out",
                 s->node->op_type, side->noun, i, formal->name);
    }
}

// The operands that one attribute accounts for; unknown if a size is negative.
static Dim segment_size(const Attribute *attribute) {
    if (!attribute || attribute->type == ATTRIBUTE_STRINGS)
        return dim_of(attribute ? (int64_t)attribute->strings.count : 0);
    Ints sizes = attribute->type == ATTRIBUTE_INT ? (Ints){&attribute->i, 1} : attribute->ints;
    Dim total = dim_of(0);
    EACH (size, sizes)
        total = *size < 0 ? UNKNOWN_DIM : dim_plus(total, *size);
    return total;
}

static void check_segments(Site *s, const Side *side) {
    Names names = words_of(s->arena, side->segments), stated = {0};
    Dim total = dim_of(0);
    bool open = false;
    EACH (name, names) {
        const Attribute *attribute = attr(s, *name);
        open |= same_text(*name, "*");
        total = dim_add(total, segment_size(attribute));
        if (attribute)
            PUSH(s->arena, stated, text(s->arena, "%s=%s", *name, attribute_text(s->arena, attribute)));
    }
    if (!dim_proves(total, open ? AT_MOST : EQUAL, dim_of((int64_t)side->values.count)))
        fail(s, RULE_OPERATOR_SEGMENTS,
             text(s->arena, "the sizes must not be negative, and must add up to %sthe count", open ? "at most " : ""),
             "%s has %s, which does not fit %s", s->node->op_type, counted(s->arena, side->values.count, side->noun),
             stated.count ? joined(s->arena, stated, " and ") : side->segments);
}

bool check_operand_counts(Site *s, bool tell) {
    const Signature *signature = s->op->signature;
    const Side sides[] = {
        {"input", s->node->inputs, signature->inputs, signature->min_inputs, s->op->row.input_segments, true},
        {"output", s->node->outputs, signature->outputs, signature->min_outputs, s->op->row.output_segments, false},
    };
    Site trial = *s;
    trial.silenced |= !tell;
    for (size_t i = 0; i < COUNT(sides); i++)
        check_count(&trial, &sides[i]);
    if (!trial.failed && tell && !check_required_attributes(&trial))
        trial.failed = true;
    for (size_t i = 0; i < COUNT(sides) && !trial.failed && tell && !s->has_open_attribute; i++)
        if (sides[i].segments)
            check_segments(&trial, &sides[i]);
    s->failure = trial.failure;
    return !trial.failed;
}
