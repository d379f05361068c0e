// A node's attributes, by themselves and against its signature.
#include "onnx/check/infer.h"
#include "onnx/check/report.h"
#include "onnx/check/signature.h"
#include "onnx/check/steps.h"

// Comparing all pairs is quickest for the few attributes that real nodes have.
enum { PAIRWISE_ATTRIBUTES = 32 };

static bool is_repeated(Site *s, const Attribute *attribute, Table *seen) {
    Attributes all = s->node->attributes;
    if (all.count > PAIRWISE_ATTRIBUTES)
        return !table_mark(s->arena, seen, attribute->name, strlen(attribute->name));
    return find_attribute(all, attribute->name) != attribute;
}

void check_attribute_list(Site *s) {
    const Function *function = s->node->graph->function;
    const char *op = s->node->op_type;
    Table seen = {0};
    EACH (attribute, s->node->attributes) {
        if (is_repeated(s, attribute, &seen))
            fail(s, RULE_ATTRIBUTE_MALFORMED, "remove one", "%s has the attribute '%s' twice", op, attribute->name);
        else if (!*attribute->name)
            fail(s, RULE_ATTRIBUTE_MALFORMED, "name it, or remove it", "%s has an attribute without a name", op);
        else if (attribute->malformed)
            fail(s, RULE_ATTRIBUTE_MALFORMED, "set its type to that of the one field that holds its value",
                 "the attribute '%s' of %s has the type %s, and does not hold just such a value", attribute->name, op,
                 attribute_type_name(attribute->type));
        else if (attribute->reference && (!function || !find_attribute(function->parameters, attribute->reference)))
            fail(s, RULE_ATTRIBUTE_MALFORMED, "give it a value, or refer to an attribute of the enclosing function",
                 "the attribute '%s' of %s refers to @%s, which is not defined here", attribute->name, op,
                 attribute->reference);
    }
}

static const char *unknown_help(Site *s, const char *name) {
    const Signature *signature = s->op->signature;
    if (formal_position(signature->inputs, name) >= 0)
        return text(s->arena, "at this opset, pass '%s' as input %d", name, formal_position(signature->inputs, name));
    const OpVersion *holder = NULL;
    EACH (version, s->op->operator_->versions)
        if (formal_attribute(version->signature, name) && (!holder || holder < s->op))
            holder = version;
    if (holder > s->op)
        return text(s->arena, "it came in opset %d; remove it, or export for that opset", holder->signature->since);
    if (holder)
        return text(s->arena, "it was dropped in opset %d; remove it, or import an earlier opset",
                    next_version(holder)->signature->since);
    Names names = {0};
    EACH (formal, signature->attributes)
        PUSH(s->arena, names, formal->usual.name);
    const char *meant = nearest_name(name, names);
    if (meant)
        return text(s->arena, "did you mean '%s'?", meant);
    return names.count ? text(s->arena, "remove it; %s has %s", signature->name, joined(s->arena, names, " and "))
                       : "remove it";
}

bool check_stated_attributes(Site *s) {
    const Domain *domain = builtin_domain(s->op->signature->domain);
    bool sound = true;
    EACH (attribute, s->attributes) {
        const FormalAttribute *formal = formal_attribute(s->op->signature, attribute->name);
        // Names with two underscores are for tools' own use.
        if (formal ? formal->usual.type == attribute->type || (attribute->reference && !attribute->type)
                   : starts_with(attribute->name, "__"))
            continue;
        if (formal)
            report_value(
                s, NULL, RULE_ATTRIBUTE_TYPE, text(s->arena, "write it as %s", attribute_type_name(formal->usual.type)),
                "%s needs %s for '%s', but has the %s %s", s->node->op_type, attribute_type_name(formal->usual.type),
                attribute->name, attribute_type_name(attribute->type), attribute_text(s->arena, attribute));
        else if (s->op->row.can & IGNORE_OTHER_ATTRIBUTES) {
            mark_needless(s, RULE_ATTRIBUTE_IGNORED, attribute->name);
            warn(s, RULE_ATTRIBUTE_IGNORED, unknown_help(s, attribute->name),
                 "%s has no attribute '%s', so runtimes ignore it", s->node->op_type, attribute->name);
            continue;
        } else if (domain && domain->open) {
            warn(s, RULE_OPERATOR_UNJUDGED, "it may belong to another release of ONNX Runtime",
                 "%s has no attribute '%s' in the registry", s->node->op_type, attribute->name);
            continue;
        } else
            report_value(s, NULL, RULE_ATTRIBUTE_UNKNOWN, unknown_help(s, attribute->name),
                         "%s has no attribute '%s'%s", s->node->op_type, attribute->name, version_phrase(s));
        sound = false;
    }
    return sound;
}

bool check_required_attributes(Site *s) {
    bool sound = true;
    EACH (formal, s->op->signature->attributes)
        if (formal->required && !has_attr(s, formal->usual.name)) {
            report_value(s, NULL, RULE_ATTRIBUTE_MISSING,
                         text(s->arena, "add it, as %s; see 'onnxvet ops %s'", attribute_type_name(formal->usual.type),
                              s->node->op_type),
                         "%s needs the attribute '%s'", s->node->op_type, formal->usual.name);
            sound = false;
        }
    return sound;
}
