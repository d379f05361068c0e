// Choosing the opset of a domain whose import is missing, or does not fit its nodes.
#include "onnx/base/limits.h"
#include "onnx/check/infer.h"
#include "onnx/check/misstated.h"
#include "onnx/repair/mender.h"
#include "onnx/rewrite/imports.h"
#include "onnx/rewrite/replace.h"

#include <inttypes.h>

static NodeList operator_nodes(Mender *m, const char *domain) {
    NodeList nodes = {0};
    EACH (graph, m->model->graphs)
        EACH (node, (*graph)->nodes)
            if (!(*node)->callee && same_text((*node)->domain, domain))
                PUSH(m->arena, nodes, *node);
    return nodes;
}

// The node's operator at an opset, if the node is valid there.
static const OpVersion *valid_version(Analysis *analysis, const Node *node, int64_t opset) {
    Node there = *node;
    there.op = registry_resolve(analysis->registry, node->domain, node->op_type, opset);
    if (!there.op || there.op == node->op)
        return there.op;
    if (there.op->signature->deprecated && !next_version(there.op))
        return NULL;
    return analysis->flaws[node->id] == MALFORMED || !node_fault(analysis, &there, true) ? there.op : NULL;
}

// ONNX Runtime's own form of a standard operator computes the same, unless it names a successor.
static bool stands_in_for_standard(Registry *registry, const OpVersion *version) {
    return version && version->signature->alias && !version->row.successor &&
           registry_find(registry, ONNX_DOMAIN, version->signature->name);
}

static bool is_same_at(Replacer *replacer, Node *node, const OpVersion *version) {
    const Analysis *analysis = replacer->r->analysis;
    if (!node->op || analysis->flaws[node->id])
        return false;
    return stands_in_for_standard(analysis->registry, version) ||
           stands_in_for_standard(analysis->registry, node->op) || means_the_same_at(replacer, node, version);
}

static bool keep_meaning(Mender *m, NodeList nodes, int64_t opset) {
    Analysis *analysis = current_analysis(m);
    Replacer *replacer = new_replacer(m->r, (Targets){0});
    EACH (each, nodes) {
        Node *node = *each;
        const OpVersion *version = valid_version(analysis, node, opset);
        if (version && version != node->op && !is_same_at(replacer, node, version))
            return false;
    }
    return true;
}

bool means_one_thing(Mender *m, Opset other) {
    return keep_meaning(m, operator_nodes(m, other.domain), other.version);
}

static bool are_valid_at(Analysis *analysis, NodeList nodes, int64_t opset) {
    EACH (node, nodes)
        if (!valid_version(analysis, *node, opset))
            return false;
    return true;
}

typedef struct {
    const char *domain;
    NodeList nodes;
    int64_t stated; // 0 if the model has no such import.
    int64_t lowest, highest, preferred;
} Choice;

// The nodes may have been written for any opset at which all are valid; and some of them for the stated one.
static bool is_unambiguous(Mender *m, const Choice *choice) {
    for (int64_t opset = choice->lowest; opset <= choice->highest; opset++)
        if ((opset == choice->stated || are_valid_at(current_analysis(m), choice->nodes, opset)) &&
            !keep_meaning(m, choice->nodes, opset))
            return false;
    return true;
}

// A declared type has a repair of its own.
static bool has_faulty_node(Mender *m, NodeList nodes) {
    const Analysis *analysis = current_analysis(m);
    if (!has_errors(&m->found))
        return false;
    bool *is_blamed = NEW_ARRAY(m->arena, bool, m->model->node_count);
    EACH (finding, m->found.list)
        if (finding->location.op_type && finding_severity(finding) == SEVERITY_ERROR)
            is_blamed[finding->location.node_id] = true;
    EACH (node, nodes)
        if (analysis->flaws[(*node)->id] && (is_blamed[(*node)->id] || !(*node)->op || findings_omitted(&m->found)))
            return true;
    return false;
}

// Functions that had the model's opset keep to it.
static void relabel(Mender *m, const Choice *choice, int64_t version) {
    Opset opset = {choice->domain, version};
    set_import(m->r, &m->model->opsets, opset);
    EACH (function, m->model->functions) {
        const Opset *own = find_opset((*function)->opsets, opset.domain);
        if (own && own->version == choice->stated)
            set_import(m->r, &(*function)->opsets, opset);
    }
    EACH (graph, m->model->graphs) {
        Function *function = (*graph)->function;
        if (function && !find_opset(function->opsets, opset.domain) && has_node_of(*graph, opset.domain))
            set_import(m->r, &function->opsets, opset);
    }
    m->is_stale = true;
}

static bool needs_stand_in(Registry *registry, NodeList nodes, int64_t opset) {
    EACH (node, nodes)
        if (stands_in_for_standard(registry, registry_resolve(registry, (*node)->domain, (*node)->op_type, opset)))
            return true;
    return false;
}

// From the preferred opset outward; those at which only ONNX Runtime would take the model come last.
static size_t list_candidates(Mender *m, const Choice *choice, int64_t *candidates) {
    Analysis *analysis = current_analysis(m);
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int64_t step = 1; step <= 2 * choice->highest && count < MAX_TRIED_OPSETS; step++) {
            int64_t opset = choice->preferred + (step % 2 ? -(step / 2) : step / 2);
            if (opset >= choice->lowest && opset <= choice->highest && opset != choice->stated &&
                may_fit(analysis, (Opset){choice->domain, opset}) &&
                needs_stand_in(analysis->registry, choice->nodes, opset) == pass)
                candidates[count++] = opset;
        }
    return count;
}

// Gives the opset that the model then has, or 0 if it is as it was.
static int64_t choose_opset(Mender *m, const Choice *choice) {
    int64_t candidates[MAX_TRIED_OPSETS];
    size_t count = list_candidates(m, choice, candidates);
    bool fits = false;
    for (size_t i = 0; i < count && !fits; i++) {
        Trial trial = begin_trial(&m->r->journal);
        relabel(m, choice, candidates[i]);
        fits = !has_faulty_node(m, choice->nodes);
        if (fits && is_unambiguous(m, choice)) {
            keep_trial(&m->r->journal);
            return candidates[i];
        }
        undo_trial(&m->r->journal, trial);
        m->is_stale = true;
    }
    current_analysis(m);
    return 0;
}

// A user's operator is known from its first opset to its last.
static int64_t newest_opset(Registry *registry, const char *domain, NodeList nodes) {
    if (builtin_domain(domain))
        return builtin_domain(domain)->newest_opset;
    int64_t newest = 1;
    EACH (node, nodes) {
        const Operator *op = registry_find(registry, domain, (*node)->op_type);
        int since = op ? op->versions.items[op->versions.count - 1].signature->since : 0;
        newest = since > newest ? since : newest;
    }
    return newest;
}

// Without an import, the newest opset that goes with the model's IR version is preferred.
static Choice choice_for(Mender *m, const char *domain) {
    const Opset *stated = find_opset(m->model->opsets, domain);
    Choice choice = {domain, operator_nodes(m, domain), stated ? stated->version : 0, .lowest = 1};
    choice.highest = newest_opset(m->r->analysis->registry, domain, choice.nodes);
    // A model that shows no sign of an older opset was not written for one.
    bool is_ancient = choice.stated > 0 ? choice.stated < LOWEST_TARGET_OPSET
                                        : m->model->ir_version > 0 && m->model->ir_version < OLDEST_IR_VERSION;
    if (same_text(domain, ONNX_DOMAIN) && !is_ancient)
        choice.lowest = LOWEST_TARGET_OPSET;
    choice.preferred = choice.stated > 0 ? choice.stated : choice.highest;
    while (choice.stated < 1 && choice.preferred > choice.lowest &&
           ir_version_for_opset((Opset){domain, choice.preferred}) > m->model->ir_version)
        choice.preferred--;
    return choice;
}

// A domain that has one opset needs no choice, whatever its nodes.
static void import_domain(Mender *m, const char *domain) {
    Choice choice = choice_for(m, domain);
    bool has_one_opset = choice.highest == 1 && (builtin_domain(domain) || !choice.nodes.count);
    if (has_one_opset)
        relabel(m, &choice, 1);
    int64_t chosen = has_one_opset ? 1 : choose_opset(m, &choice);
    if (chosen)
        note_repair(m, "imported opset %" PRId64 " of %s", chosen, domain);
}

static bool lacks(Opsets imports, const char *domain) {
    const Opset *opset = find_opset(imports, domain);
    return !opset || (opset->version < 1 && builtin_domain(domain));
}

// ai.onnx comes last, as its nodes are the likeliest to need the facts that the others give.
static Names missing_domains(Mender *m) {
    Names missing = {0};
    Table seen = {0};
    bool lacks_standard =
        !m->model->opsets.count || (find_opset(m->model->opsets, ONNX_DOMAIN) && lacks(m->model->opsets, ONNX_DOMAIN));
    EACH (graph, m->model->graphs)
        EACH (node, (*graph)->nodes) {
            const char *domain = (*node)->domain;
            if ((*node)->op || !lacks(opsets_of(m->model, *graph), domain) || !lacks(m->model->opsets, domain))
                continue;
            if (same_text(domain, ONNX_DOMAIN))
                lacks_standard = true;
            else if (missing.count < MAX_IMPORTS && table_mark(m->arena, &seen, domain, strlen(domain)))
                PUSH(m->arena, missing, domain);
        }
    if (lacks_standard)
        PUSH(m->arena, missing, ONNX_DOMAIN);
    return missing;
}

// Runtimes inline a function under the model's opsets.
static void import_into_functions(Mender *m) {
    size_t count = 0;
    EACH (graph, m->model->graphs)
        for (const Node *node = (*graph)->function ? (*graph)->first : NULL; node; node = node->next)
            if (!find_opset((*graph)->function->opsets, node->domain) && !lacks(m->model->opsets, node->domain)) {
                import_for(m->r, *graph, node->domain);
                count++;
            }
    note_counted(m, "gave functions ", count, "import", " of the model");
}

void add_missing_imports(Mender *m) {
    Names missing = missing_domains(m);
    EACH (domain, missing)
        import_domain(m, *domain);
    import_into_functions(m);
}

void correct_opsets(Mender *m) {
    static const char *const domains[] = {ML_DOMAIN, ONNX_DOMAIN};
    for (size_t i = 0; i < COUNT(domains); i++) {
        // No repair adds an error, so a model that had none needs no new analysis.
        if (!has_errors(&m->found) || lacks(m->model->opsets, domains[i]))
            continue;
        Choice choice = choice_for(m, domains[i]);
        int64_t chosen =
            choice.stated <= choice.highest && has_faulty_node(m, choice.nodes) ? choose_opset(m, &choice) : 0;
        if (chosen)
            note_repair(m, "imported opset %" PRId64 " of %s in place of %" PRId64, chosen, choice.domain,
                        choice.stated);
    }
}
