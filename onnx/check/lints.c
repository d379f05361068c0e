// What is legal but wasteful, misleading or leaky. Each is told once a model, with a count.
#include "onnx/check/lints.h"
#include "onnx/check/checker.h"
#include "onnx/check/dead.h"
#include "onnx/check/report.h"
#include "onnx/proto/import.h"
#include "onnx/proto/metadata.h"

#include <inttypes.h>

// Marks the nodes that some output or effect of their graph depends on, and the values that those read.
// Tells whether that is all nodes.
static bool mark_live(const Graph *graph, bool *live_values, bool *live_nodes) {
    bool all = true;
    EACH (output, graph->outputs)
        live_values[(*output)->id] = true;
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        bool live = live_nodes[node->id] = !is_dead(node, live_values);
        all &= live;
        for (size_t j = 0; live && j < dependency_count(node); j++)
            if (dependency_at(node, j))
                live_values[dependency_at(node, j)->id] = true;
    }
    return all;
}

static void find_dead_nodes(Checker *checker, const Graph *graph, const bool *live_nodes) {
    EACH (node, graph->nodes)
        if (!live_nodes[(*node)->id])
            report(checker, RULE_LINT_DEAD_NODE, (Place){*node}, "make its result an output, or remove it",
                   "no output depends on this %s", (*node)->op_type);
}

static void find_unused_sources(Checker *checker, const Graph *graph) {
    EACH (initializer, graph->initializers)
        if (!(*initializer)->uses && !checker->model->has_training_info)
            report(checker, RULE_LINT_UNUSED_INITIALIZER, (Place){.graph = graph, .value = (*initializer)->name},
                   "remove it, which makes the file smaller", "nothing reads the initializer '%s'",
                   (*initializer)->name);
    if (graph == checker->model->graph)
        EACH (input, graph->inputs)
            if (!(*input)->uses && !(*input)->tensor)
                report(checker, RULE_LINT_UNUSED_INPUT, (Place){.graph = graph, .value = (*input)->name},
                       "callers must still feed it; remove it, or see whether the exporter traced it as a constant",
                       "nothing reads the input '%s'", (*input)->name);
}

static void find_defaults(Checker *checker) {
    const Graph *graph = checker->model->graph;
    EACH (input, graph->inputs)
        if ((*input)->tensor && checker->model->ir_version > OLDEST_IR_VERSION)
            report(checker, RULE_LINT_INITIALIZER_INPUT, (Place){.graph = graph, .value = (*input)->name},
                   "unless callers feed it, take it out of the inputs",
                   "the initializer '%s' is an input too, so it is no constant", (*input)->name);
}

static void find_negative_sizes(Checker *checker, Arena *scratch, const Graph *graph) {
    Declarations all = declarations_of(scratch, graph);
    EACH (declaration, all) {
        StatedShape shape = stated_shape(scratch, *declaration);
        const char *name = (*declaration)->value->name;
        for (size_t axis = 0; axis < shape.rank; axis++)
            if (shape.sizes[axis].number < 0)
                report(checker, RULE_SHAPE_NEGATIVE, (Place){.graph = graph, .value = name},
                       "give the size a name, or leave it out", "axis %zu of '%s' is declared as %" PRId64, axis, name,
                       shape.sizes[axis].number);
    }
}

static bool is_contradicted(const Analysis *analysis, Comparison fact) {
    EACH (other, analysis->requirements)
        if (other->condition.count == 1 && comparison_given(fact, other->condition.any[0]) == NO)
            return true;
    return false;
}

static void find_fixed_axes(Checker *checker) {
    EACH (requirement, checker->analysis->requirements) {
        Comparison only = requirement->condition.any[0];
        const char *symbol = dim_symbol_name(only.left);
        if (requirement->condition.count > 1 || only.relation != EQUAL || !symbol || !dim_is_constant(only.right) ||
            findings_absorb(checker->findings, RULE_SHAPE_FIXED_AXIS, false))
            continue;
        // Then no size fits at all, which has its own finding.
        if (is_contradicted(checker->analysis, only))
            return;
        const char *binding = shell_word(checker->arena, text(checker->arena, "%s=%" PRId64, symbol, only.right.value));
        report(checker, RULE_SHAPE_FIXED_AXIS, (Place){requirement->node},
               text(checker->arena,
                    "make this node follow the input's size, or declare the size: onnxvet convert --dim %s", binding),
               "the axis '%s' is declared dynamic, but %s needs it to be %" PRId64, symbol, requirement->node->op_type,
               only.right.value);
    }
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
    bool *live_values = NEW_ARRAY(&scratch, bool, model->value_count);
    bool *live_nodes = NEW_ARRAY(&scratch, bool, model->node_count);
    EACH (graph, model->graphs) {
        if (!mark_live(*graph, live_values, live_nodes))
            find_dead_nodes(checker, *graph, live_nodes);
        find_unused_sources(checker, *graph);
        find_redundant(checker, *graph);
        if (model->has_negative_sizes)
            find_negative_sizes(checker, &scratch, *graph);
        if (model->has_node_metadata)
            EACH (node, (*graph)->nodes)
                find_leaked_path(checker, &scratch, *node);
    }
    find_defaults(checker);
    find_fixed_axes(checker);
    find_unused_imports(checker);
    arena_free(&scratch);
}
