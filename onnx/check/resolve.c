// Finding each node's operator at the opset that its graph imports.
#include "onnx/check/checker.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"

#include <inttypes.h>

static void report_missing_import(Checker *checker, const Node *node) {
    const Function *function = node->graph->function;
    const char *key = text(checker->arena, "%d %s", function ? (int)function->id : -1, node->domain);
    bool told_for_model = !function && !checker->model->opsets.count;
    if (!told_for_model && table_mark(checker->arena, &checker->missing_imports, key, strlen(key)))
        report(checker, RULE_OPSET_IMPORT, (Place){node},
               text(checker->arena, "add %s to its opset_import", node->domain),
               "%s is of the domain %s, which the %s does not import", node->op_type, node->domain,
               function ? "function" : "model");
}

static const char *unknown_help(Checker *checker, const Node *node) {
    Registry *registry = checker->analysis->registry;
    if (!may_suggest(checker))
        return NULL;
    Operators all = registry_all(registry, checker->arena);
    EACH (op, all)
        if (same_text((*op)->name, node->op_type))
            return text(checker->arena, "%s has it; set the node's domain to that, and import it", (*op)->domain);
    const char *meant = registry_nearest(registry, node->domain, node->op_type);
    return meant ? text(checker->arena, "did you mean %s?", meant)
                 : "'onnxvet ops' lists the operators; one of your own needs a domain of its own";
}

static const char *unjudged_help(Checker *checker, const Node *node) {
    Nearest nearest = {.wanted = node->op_type};
    if (may_suggest(checker))
        EACH (function, checker->model->functions)
            if (same_text((*function)->domain, node->domain) && !same_text((*function)->name, node->op_type))
                nearest_offer(&nearest, (*function)->name);
    return nearest.best ? text(checker->arena, "did you mean the model's function %s?", nearest.best)
                        : "describe it in a file for --ops to have its nodes checked";
}

// Tells whether this is an error.
static bool report_unresolved(Checker *checker, const Node *node, const Opset *opset) {
    const Operator *op = registry_find(checker->analysis->registry, node->domain, node->op_type);
    const Domain *domain = builtin_domain(node->domain);
    if (op) {
        int first = op->versions.items[0].signature->since;
        report(
            checker, RULE_OPERATOR_TOO_NEW, (Place){node},
            text(checker->arena, "export for opset %d or later; 'onnxvet convert' can then take the model down", first),
            "%s needs opset %d and the %s imports %" PRId64, node->op_type, first,
            node->graph->function ? "function" : "model", opset->version);
        return true;
    }
    if (domain && !domain->open && opset->version <= domain->newest_opset) {
        report(checker, RULE_OPERATOR_UNKNOWN, (Place){node}, unknown_help(checker, node), "%s has no operator %s",
               node->domain, *node->op_type ? node->op_type : "without a name");
        return true;
    }
    const char *name = qualified_name(checker->arena, node->domain, node->op_type);
    if (table_mark(checker->arena, &checker->unjudged_operators, name, strlen(name)))
        report(checker, RULE_OPERATOR_UNJUDGED, (Place){node}, unjudged_help(checker, node),
               "%s is not in the registry, so its nodes are not checked", name);
    return false;
}

// Tells whether this is an error.
static bool report_deprecated(Checker *checker, const Node *node, const OpVersion *version) {
    const OpVersion *later = next_version(version);
    if (later)
        report(checker, RULE_OPERATOR_DEPRECATED, (Place){node},
               text(checker->arena, "'onnxvet convert --opset %d' moves it to the form that replaces it",
                    later->signature->since),
               "%s of opset %d is deprecated, and onnx.checker refuses it", node->op_type, version->signature->since);
    else
        report(checker, RULE_OPERATOR_REMOVED, (Place){node},
               text(checker->arena, "use %s, or import an opset below %d",
                    version->row.successor ? version->row.successor : "another operator", version->signature->since),
               "%s was removed in opset %d", node->op_type, version->signature->since);
    return !later;
}

// Runtimes inline a function under the model's opsets, so both must mean the same operator.
static bool report_opset_conflict(Checker *checker, const Node *node, const Opset *own) {
    const Opset *outer = find_opset(checker->model->opsets, node->domain);
    if (!outer ||
        registry_resolve(checker->analysis->registry, node->domain, node->op_type, outer->version) == node->op)
        return false;
    const char *key = text(checker->arena, "%u conflict %s", node->graph->function->id, node->domain);
    if (table_mark(checker->arena, &checker->missing_imports, key, strlen(key)))
        report(checker, RULE_FUNCTION_OPSET, (Place){node}, "write the function for the model's opset",
               "the function imports opset %" PRId64 " and the model %" PRId64 ", and %s differs between them",
               own->version, outer->version, node->op_type);
    return true;
}

static const char *alias_help(Checker *checker, const Node *node) {
    const Operator *op = registry_find(checker->analysis->registry, ONNX_DOMAIN, node->op_type);
    if (!op)
        return "for other runtimes, export the model without ONNX Runtime's own operators and optimizations";
    // The node becomes legal at the opset that adds the standard operator, or that drops the experimental one.
    const OpVersion *legal = op == node->op->operator_ ? next_version(node->op) : op->versions.items;
    return text(checker->arena, "for other runtimes, 'onnxvet convert --opset %d' makes it legal",
                legal->signature->since);
}

// Tells whether the node is at fault.
static bool resolve(Checker *checker, Node *node, const Opset *opset) {
    node->op = NULL;
    if (!opset)
        report_missing_import(checker, node);
    const Domain *domain = builtin_domain(node->domain);
    if (!opset || (domain && opset->version < 1))
        return true;
    const OpVersion *version =
        registry_resolve(checker->analysis->registry, node->domain, node->op_type, opset->version);
    // A local function stands in for an operator only where ONNX itself has none.
    if (node->callee && !(version && domain && !domain->open))
        return false;
    node->callee = NULL;
    if (!version)
        return report_unresolved(checker, node, opset);
    if (version->signature->deprecated && report_deprecated(checker, node, version))
        return true;
    node->op = version;
    checker->nodes[node->id].unjudged = domain && opset->version > domain->newest_opset;
    if (version->signature->alias && same_text(node->domain, ONNX_DOMAIN))
        report(checker, RULE_OPERATOR_RUNTIME_ONLY, (Place){node}, alias_help(checker, node),
               "%s is not in opset %" PRId64 "; only ONNX Runtime accepts it there", node->op_type, opset->version);
    return node->graph->function && report_opset_conflict(checker, node, opset);
}

void resolve_operators(Checker *checker, const Graph *graph) {
    Opsets opsets = opsets_of(checker->model, graph);
    const Opset *opset = NULL;
    EACH (node, graph->nodes) {
        if (!opset || !same_text(opset->domain, (*node)->domain))
            opset = find_opset(opsets, (*node)->domain);
        checker->nodes[(*node)->id].broken |= resolve(checker, *node, opset);
    }
}
