// What is legal but wasteful or leaky. Each is told once a model, with a count.
#include "onnx/check/checker.h"
#include "onnx/model/features.h"
#include "onnx/model/metadata.h"

// Marks the nodes that some output of their graph depends on, and the values that those read.
static void mark_live(const Graph *graph, bool *live_values, bool *live_nodes) {
    EACH (output, graph->outputs)
        live_values[(*output)->id] = true;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        // An operator that we do not know may be there for its effects.
        bool live = !node->op && !node->callee;
        EACH (output, node->outputs)
            live |= *output && live_values[(*output)->id];
        live_nodes[node->id] = live;
        for (size_t j = 0; live && j < dependency_count(node); j++)
            if (dependency_at(node, j))
                live_values[dependency_at(node, j)->id] = true;
    }
}

static void find_unused(Checker *checker, const Graph *graph, const bool *live_nodes) {
    EACH (node, graph->nodes)
        if (!live_nodes[(*node)->id])
            report(checker, RULE_LINT_DEAD_NODE, (Place){*node}, "remove it, or make its result an output",
                   "no output depends on this %s", (*node)->op_type);
    EACH (initializer, graph->initializers)
        if (!(*initializer)->uses && !has_training_info(checker->model))
            report(checker, RULE_LINT_UNUSED_INITIALIZER, (Place){.graph = graph, .value = (*initializer)->name},
                   "remove it to make the file smaller", "nothing reads the initializer '%s'", (*initializer)->name);
    if (graph == checker->model->graph)
        EACH (input, graph->inputs)
            if (!(*input)->uses && !(*input)->tensor)
                report(checker, RULE_LINT_UNUSED_INPUT, (Place){.graph = graph, .value = (*input)->name},
                       "callers must still feed it; remove it, or see whether the exporter traced it as a constant",
                       "nothing reads the input '%s'", (*input)->name);
}

static bool same_attributes(const Node *a, const Node *b) {
    return !a->attributes.count && !b->attributes.count;
}

// Whether a node applies to its first input what that input's own node has just applied.
static bool repeats_producer(const Node *node) {
    const Value *input = value_at(node->inputs, 0);
    const Node *inner = input ? input->producer : NULL;
    if (!inner || inner->op != node->op || inner->inputs.count != node->inputs.count || !same_attributes(inner, node))
        return false;
    for (size_t i = 1; i < node->inputs.count; i++)
        if (node->inputs.items[i] != inner->inputs.items[i])
            return false;
    return true;
}

static void find_mirrored(Checker *checker, Arena *scratch, Table *seen, const Node *node) {
    const Value *a = node->inputs.items[0], *b = node->inputs.items[1];
    // Both operands of a mirrored pair have two readers.
    if (a == b || a->uses < 2 || b->uses < 2)
        return;
    const void *key[] = {node->op, node->graph, a, b}, *mirror[] = {node->op, node->graph, b, a};
    const Node *twin = table_find(seen, (const void *)mirror, sizeof mirror);
    if (twin && same_attributes(twin, node))
        report(checker, RULE_LINT_REDUNDANT, (Place){node}, "use the earlier result",
               "%s computes what %s did, with its inputs swapped", node->op_type, node_label(checker->arena, twin));
    table_entry_copying(scratch, seen, (const void *)key, sizeof key)->value = (void *)node;
}

static void find_redundant(Checker *checker, Arena *scratch, Table *seen, const Node *node) {
    // An operator that is both does nothing, and is there to give a value a name.
    bool idempotent = has_trait(node->op, IDEMPOTENT), involution = has_trait(node->op, INVOLUTION);
    if (idempotent != involution && !has_trait(node->op, VIEW) && repeats_producer(node))
        report(checker, RULE_LINT_REDUNDANT, (Place){node}, idempotent ? "remove one of the two" : "remove both",
               idempotent ? "%s of a %s changes nothing" : "%s undoes the %s before it", node->op_type, node->op_type);
    if (has_trait(node->op, COMMUTATIVE) && node->inputs.count == 2 && node->inputs.items[0] && node->inputs.items[1])
        find_mirrored(checker, scratch, seen, node);
}

static void find_leaked_path(Checker *checker, Arena *scratch, const Node *node) {
    const char *path = node_leaked_path(scratch, node);
    if (path)
        report(checker, RULE_LINT_LEAKED_PATH, (Place){0},
               "before you share the model, run 'onnxvet convert --strip-metadata'",
               "a node's stack trace gives away the path %s", path);
}

static void find_unused_imports(Checker *checker) {
    Opsets unused = unused_imports(checker->model);
    EACH (opset, unused)
        report(checker, RULE_LINT_UNUSED_IMPORT, (Place){0},
               "an older runtime may refuse it; 'onnxvet convert --drop-unused-imports' removes it",
               "no node is of the imported domain %s", opset->domain);
}

void check_lints(Checker *checker) {
    const Model *model = checker->model;
    Arena scratch = {0};
    Table seen = {0};
    bool *live_values = NEW_ARRAY(&scratch, bool, model->value_count);
    bool *live_nodes = NEW_ARRAY(&scratch, bool, model->node_count);
    EACH (graph, model->graphs) {
        mark_live(*graph, live_values, live_nodes);
        find_unused(checker, *graph, live_nodes);
        EACH (node, (*graph)->nodes) {
            find_redundant(checker, &scratch, &seen, *node);
            if (model->has_node_metadata)
                find_leaked_path(checker, &scratch, *node);
        }
    }
    find_unused_imports(checker);
    arena_free(&scratch);
}
