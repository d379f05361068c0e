#include "onnx/target/check.h"

#include "onnx/check/constants.h"
#include "onnx/proto/metadata.h"
#include "onnx/target/budgets.h"
#include "onnx/target/judge.h"
#include "onnx/target/pieces.h"
#include "onnx/target/restrictions.h"

#include <inttypes.h>

typedef struct {
    Target *target;
    Analysis *analysis;
    Arena *arena;
    Occasion occasion;
    const Findings *findings; // Where `found` will go, or NULL.
    LIST(Finding) found;
    Table by_cause; // Positions in `found`, counted from 1.
    Table refused_domains;
    Table required;
    TargetFaults faults;       // Of the node or value in hand.
    bool *visited;             // By function id.
    bool *is_left, *is_folded; // By node id, for a target with a fallback. See count_pieces.
} Audit;

static Finding finding_at(Audit *audit, TargetFault fault, const Node *node, const Value *value) {
    Location location =
        node ? node_location(audit->arena, node) : (Location){value ? graph_path(audit->arena, value->graph) : NULL};
    location.value = value ? value->name : NULL;
    return (Finding){fault.rule, fault.is_mild, fault.message, fault.help, location, 1};
}

// Findings with the same `cause` are told as one, with a count. One that is ignored at its place stands for no others.
static void tell(Audit *audit, const char *cause, TargetFault fault, const Node *node, const Value *value) {
    if (audit->findings && findings_ask_place(audit->findings, fault.rule)) {
        Finding finding = finding_at(audit, fault, node, value);
        if (findings_exempt(audit->findings, &finding))
            return;
    }
    size_t **position = (size_t **)table_slot(audit->arena, &audit->by_cause, cause);
    if (*position) {
        audit->found.items[**position - 1].count++;
        return;
    }
    PUSH(audit->arena, audit->found, finding_at(audit, fault, node, value));
    *position = COPY_ARRAY(audit->arena, size_t, &audit->found.count, 1);
}

static bool release_takes(const Release *release, Opset opset) {
    for (const Opset *limit = release->highest; opset.domain && limit->domain; limit++)
        if (same_text(limit->domain, opset.domain))
            return opset.version <= limit->version;
    return opset.version <= release->ir_version;
}

// An opset without a domain stands for the IR version.
static const char *version_help(Audit *audit, Opset opset) {
    const char *help = text(audit->arena, "run 'onnxvet convert --target %s'", audit->target->source);
    const Release *own = audit->target->release;
    for (const Release *later = own; own && !release_takes(own, opset) && later < releases.items + releases.count;
         later++)
        if (release_takes(later, opset))
            return text(audit->arena, "%s, or update to %s, the first built-in target that takes it", help,
                        later->name);
    return help;
}

static void check_versions(Audit *audit) {
    const Target *target = audit->target;
    const Model *model = audit->analysis->model;
    if (target->ir_version && model->ir_version > target->ir_version)
        tell(audit, "ir",
             (TargetFault){RULE_TARGET_IR_VERSION,
                           text(audit->arena, "%s takes IR versions up to %d, and the model has %" PRId64, target->name,
                                target->ir_version, model->ir_version),
                           version_help(audit, (Opset){NULL, model->ir_version})},
             NULL, NULL);
    EACH (opset, model->opsets) {
        const OpsetRange *range = opset_range(target, opset->domain);
        if (!range || (opset->version >= range->lowest && opset->version <= range->highest))
            continue;
        bool high = opset->version > range->highest;
        const char *message =
            text(audit->arena, "%s takes %s %s opset %" PRId64 ", and the model imports %" PRId64, target->name,
                 opset->domain, high ? "up to" : "from", high ? range->highest : range->lowest, opset->version);
        tell(audit, message, (TargetFault){RULE_TARGET_OPSET, message, version_help(audit, *opset)}, NULL, NULL);
        *table_slot(audit->arena, &audit->refused_domains, opset->domain) = opset;
    }
}

static bool has_open_size(Shape shape) {
    for (int axis = 0; axis < shape.rank; axis++)
        if (!dim_is_known(shape.dims[axis]))
            return true;
    return !shape.ranked;
}

static bool reads_open_size(const Site *s) {
    for (size_t i = 0; i < input_count(s); i++)
        if (has_input(s, i) && has_open_size(input_shape(s, i)))
            return true;
    return false;
}

// `s` is NULL for an input of the model.
static void check_value(Audit *audit, const Site *s, const Value *value) {
    const Target *target = audit->target;
    const Type *type = &fact_of(audit->analysis, value)->type;
    Arena *arena = audit->arena;
    if (target->max_rank && type->shape.rank > target->max_rank)
        tell(audit, s ? text(arena, "rank %s", s->node->op_type) : "rank",
             (TargetFault){RULE_TARGET_RANK,
                           text(arena, "%s takes ranks up to %d, and '%s' is %s", target->name, target->max_rank,
                                value->name, type_text(arena, type)),
                           "merge axes that move together, or split the tensor"},
             s ? s->node : NULL, value);
    // A size that is not static is told where it arises.
    if (target->static_shapes &&
        (s ? has_open_size(type->shape) && !reads_open_size(s) : !shape_is_static(type->shape)))
        tell(audit, text(arena, "static %s", value->name),
             (TargetFault){RULE_TARGET_DYNAMIC_SHAPE,
                           text(arena, "%s needs static shapes, and '%s' is %s", target->name, value->name,
                                type_text(arena, type)),
                           s ? "its size is not known before the model runs; give it a fixed one, by padding or a mask"
                           : type->shape.ranked ? "fix each size with 'onnxvet convert --dim NAME=N'"
                                                : "make it a tensor, and declare its shape"},
             s ? s->node : NULL, value);
}

static bool differs(Shape operand, Shape result) {
    bool other = operand.ranked && result.ranked && operand.rank != result.rank;
    for (int axis = 0; axis < operand.rank && axis < result.rank; axis++)
        other |= dim_is(operand.dims[axis], 1) && dim_is_known(result.dims[axis]) && !dim_is(result.dims[axis], 1);
    return other;
}

static void check_broadcasting(Audit *audit, const Site *s) {
    for (size_t i = 0;
         i < input_count(s) && has_trait(s->op, BROADCASTS | BROADCASTS_TO_FIRST | BROADCASTS_BY_ATTRIBUTE); i++)
        if (differs(input_shape(s, i), output_shape(s, 0))) {
            tell(audit, text(audit->arena, "broadcast %s", s->node->op_type),
                 (TargetFault){RULE_TARGET_BROADCAST,
                               text(audit->arena, "%s does not broadcast, and %s takes %s to %s", audit->target->name,
                                    s->node->op_type, input_label(s, i), shape_text(audit->arena, output_shape(s, 0))),
                               "Expand it to the full shape first"},
                 s->node, s->node->inputs.items[i]);
            return;
        }
}

// Many runtimes take no empty tensor, and few users need to hear of it.
static bool holds_unless_empty(const Condition *condition) {
    for (const Comparison *it = condition->any; it < condition->any + condition->count; it++)
        if (dim_proves(dim_unless_empty(it->left), it->relation, dim_unless_empty(it->right)))
            return true;
    return false;
}

// Tells whether it is news. A node of a subgraph or function may never run, and so requires nothing.
static bool require(Audit *audit, const Condition *condition, const Node *node) {
    const char *key = condition_text(audit->arena, condition);
    if (!table_mark(audit->arena, &audit->required, key, strlen(key)))
        return false;
    if (node && node->graph == audit->analysis->model->graph)
        PUSH(audit->arena, audit->analysis->requirements, (Requirement){*condition, node});
    return !holds_unless_empty(condition);
}

static void tell_faults(Audit *audit, const Node *node, const Value *value) {
    EACH (fault, audit->faults) {
        if (fault->requirement && !require(audit, fault->requirement, node))
            continue;
        if (audit->occasion == AFTER_CONVERTING && rules[fault->rule].severity == SEVERITY_ERROR)
            fault->help = fault->advice;
        if (fault->rule == RULE_TARGET_FALLBACK && audit->is_folded[node->id])
            continue;
        if (fault->rule == RULE_TARGET_FALLBACK)
            audit->is_left[node->id] = true;
        tell(audit, fault->cause ? fault->cause : fault->message, *fault, node, value);
    }
    audit->faults.count = 0;
}

// A runtime computes at loading what follows from constants alone.
static bool is_folded(const Audit *audit, const Node *node) {
    bool folded = has_trait(node->op, PURE) && !node->regions;
    EACH (input, node->inputs)
        folded &=
            !*input || is_stored_constant(*input) || ((*input)->producer && audit->is_folded[(*input)->producer->id]);
    return folded || has_fixed_contents(fact_of(audit->analysis, first_result(node)));
}

static void check_operator(Audit *audit, const Site *s) {
    const Node *node = s->node;
    const Opset *opset = find_opset(opsets_of(audit->analysis->model, node->graph), node->domain);
    // What a release would do at an opset that it lacks cannot be said.
    Target *target = audit->target, profile;
    if (audit->refused_domains.count && table_get(&audit->refused_domains, node->domain) && target->fallback)
        return;
    if (audit->refused_domains.count && table_get(&audit->refused_domains, node->domain)) {
        profile = *target;
        profile.release = NULL;
        target = &profile;
    }
    if (target->fallback)
        audit->is_folded[node->id] = is_folded(audit, node);
    if (opset || node->callee)
        judge_node(target, s, opset ? opset->version : 1, &audit->faults);
    tell_faults(audit, node, NULL);
}

static void check_scope(Audit *audit, Scope scope, const Value *value) {
    if (!value || !audit->target->restrictions[scope].count)
        return;
    judge_value(audit->target, audit->analysis, scope, value, &audit->faults);
    // A refusal leaves the name out, so that two of one kind are known as such.
    for (size_t i = 0; i < audit->faults.count && scope == OF_CONSTANTS; i++)
        audit->faults.items[i].message =
            text(audit->arena, "%s; the constant is '%s'", audit->faults.items[i].message, value->name);
    tell_faults(audit, value->producer, value);
}

static void check_graph(Audit *audit, const Graph *graph, int depth) {
    EACH (initializer, graph->initializers)
        check_scope(audit, OF_CONSTANTS, *initializer);
    EACH (declaration, graph->declared_values)
        check_scope(audit, OF_DECLARATIONS, graph->function ? NULL : (*declaration)->value);
    EACH (each, graph->nodes) {
        const Node *node = *each;
        Site s = site_of(audit->analysis, node);
        if (node->regions)
            EACH (region, node->regions->graphs)
                check_graph(audit, *region, depth);
        if (node->callee && !audit->visited[node->callee->id] && depth < MAX_CALL_DEPTH) {
            audit->visited[node->callee->id] = true;
            check_graph(audit, node->callee->body, depth + 1);
        }
        if (graph->owner && audit->analysis->is_sound && is_faulty(&s))
            check_scope(audit, OF_FAULTS, first_result(node));
        // The check has reported this node, or one that it depends on.
        if (output_fact(&s, 0)->disputed)
            continue;
        check_operator(audit, &s);
        if (has_trait(node->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)))
            check_scope(audit, OF_CONSTANTS, first_result(node));
        if (audit->target->forbids_broadcasting)
            check_broadcasting(audit, &s);
        EACH (output, node->outputs)
            if (*output)
                check_value(audit, &s, *output);
    }
}

static void tell_pieces(Audit *audit) {
    size_t pieces = count_pieces(audit->analysis, audit->is_left, audit->is_folded);
    const char *outcome = pieces > 1    ? text(audit->arena, "in all the graph breaks into %zu pieces", pieces)
                          : pieces == 1 ? "the provider's part of the graph stays in one piece"
                                        : "so does the whole graph";
    EACH (finding, audit->found)
        if (finding->rule == RULE_TARGET_FALLBACK)
            finding->message = text(audit->arena, "%s. The node falls back to %s, and %s", finding->message,
                                    audit->target->fallback->name, outcome);
}

const char *version_refusal(Target *target, Analysis *analysis) {
    Audit audit = {target, analysis, analysis->model->arena};
    check_versions(&audit);
    return audit.found.count ? audit.found.items[0].message : NULL;
}

void check_target(Target *target, Analysis *analysis, Occasion occasion, Findings *findings) {
    const Model *model = analysis->model;
    Arena *arena = model->arena;
    size_t marked = target->fallback ? model->node_count : 0;
    Audit audit = {target,
                   analysis,
                   arena,
                   occasion,
                   findings,
                   .visited = NEW_ARRAY(arena, bool, model->functions.count),
                   .is_left = NEW_ARRAY(arena, bool, marked),
                   .is_folded = NEW_ARRAY(arena, bool, marked)};
    EACH (known, analysis->requirements)
        *table_slot(arena, &audit.required, condition_text(arena, &known->condition)) = known;
    check_versions(&audit);
    EACH (input, model->graph->inputs) {
        check_value(&audit, NULL, *input);
        check_scope(&audit, OF_INPUTS, (*input)->tensor ? NULL : *input);
    }
    check_graph(&audit, model->graph, 0);
    EACH (output, model->graph->outputs)
        check_scope(&audit, OF_OUTPUTS, *output);
    if (target->fallback)
        tell_pieces(&audit);
    EACH (finding, audit.found)
        findings_add(findings, *finding);
    check_budgets(target, analysis, findings);
}
