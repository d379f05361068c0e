// Nodes that repeat or undo the work of others.
#include "onnx/check/checker.h"
#include "onnx/check/lints.h"
#include "onnx/check/report.h"
#include "onnx/check/twins.h"

static void find_twin(Checker *checker, Buffer *key, Table *seen, const Node *node) {
    key->length = 0;
    if (!append_node_key(key, checker->model->document, node))
        return;
    TableEntry *entry = table_entry_copying(key->arena, seen, key->data, key->length);
    const Node *twin = entry->value;
    if (!twin)
        entry->value = (void *)node;
    else if (!findings_absorb(checker->findings, RULE_LINT_REDUNDANT, false))
        report(checker, RULE_LINT_REDUNDANT, (Place){node},
               "use the earlier result, as 'onnxvet convert --simplify' does", "%s computes what %s did%s",
               node->op_type, node_label(checker->arena, twin),
               has_swapped_inputs(node) == has_swapped_inputs(twin) ? "" : ", with its inputs swapped");
}

void find_redundant(Checker *checker, const Graph *graph) {
    Arena scratch = {0};
    Buffer key = {.arena = &scratch};
    Table seen = {0};
    EACH (it, graph->nodes) {
        const Node *node = *it;
        bool idempotent = has_trait(node->op, IDEMPOTENT);
        if (repeats_producer(node))
            report(checker, RULE_LINT_REDUNDANT, (Place){node},
                   idempotent ? "remove one of the two, as 'onnxvet convert --simplify' does"
                              : "remove both, as 'onnxvet convert --simplify' does",
                   idempotent ? "%s of a %s changes nothing" : "%s undoes the %s before it", node->op_type,
                   node->op_type);
        else if (may_have_twin(node))
            find_twin(checker, &key, &seen, node);
    }
    arena_free(&scratch);
}
