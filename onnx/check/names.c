// Names: each is defined once, and in scope where it is read.
#include "onnx/check/checker.h"
#include "onnx/check/facts.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"

enum { NAMES_AT_ONCE = 2 * PREFETCH_DISTANCE };

typedef struct {
    Checker *checker;
    const Graph *graph;
    Table told;
} Namer;

// Finds a value of that name in a graph, and offers the other names as what may have been meant.
static const Value *search_graph(const Graph *graph, const char *name, Nearest *nearest) {
    const ValueList *sources[] = {&graph->inputs, &graph->initializers};
    for (size_t i = 0; i < COUNT(sources) + graph->nodes.count; i++) {
        Values values = i < COUNT(sources) ? (Values){sources[i]->items, sources[i]->count}
                                           : graph->nodes.items[i - COUNT(sources)]->outputs;
        EACH (value, values) {
            if (*value && same_text((*value)->name, name))
                return *value;
            // A value that nothing reads was probably renamed without its readers.
            if (*value && nearest && !(*value)->uses)
                nearest_offer(nearest, (*value)->name);
        }
    }
    return NULL;
}

static const char *undefined_help(Checker *checker, const Graph *graph, const char *name) {
    Nearest nearest = {.wanted = name};
    if (may_suggest(checker))
        EACH (other, checker->model->graphs) {
            if (!search_graph(*other, name, *other == graph ? &nearest : NULL))
                continue;
            if (graph->function && (*other)->function != graph->function)
                return "a function sees nothing of its caller; pass the value as an input";
            return text(checker->arena, "it is defined only inside %s; make it an output there",
                        graph_path(checker->arena, *other));
        }
    return nearest.best ? text(checker->arena, "did you mean '%s'?", nearest.best)
                        : "add the input, initializer or node that gives it, or correct the name";
}

static void check_read(Namer *namer, const Node *node, const Value *value) {
    Checker *checker = namer->checker;
    if (!value || value->origin != FROM_NOWHERE || value->graph != namer->graph ||
        !table_mark(checker->arena, &namer->told, &value->id, sizeof value->id))
        return;
    fact_slot(checker->analysis, value)->disputed = true;
    report(checker, RULE_GRAPH_UNDEFINED, (Place){node, namer->graph, value->name},
           undefined_help(checker, namer->graph, value->name), "%s '%s', which nothing defines",
           node ? text(checker->arena, "%s reads", node->op_type) : "the outputs include", value->name);
}

static void check_definition(Namer *namer, const Value *value) {
    Checker *checker = namer->checker;
    if (!value)
        return;
    Place place = {value->producer, namer->graph, value->name};
    const char *kind = value->origin == FROM_INPUT ? "input" : "initializer";
    if (!value->producer && !*value->name)
        report(checker, RULE_GRAPH_UNNAMED, place, "name it, or remove it", "an %s has no name", kind);
    else if (value->repeats_name && value->producer) {
        const Value *first = may_suggest(checker) ? search_graph(namer->graph, value->name, NULL) : NULL;
        report(checker, RULE_GRAPH_DUPLICATE, place, "give this output a name of its own",
               "%s writes '%s', which %s already defines", value->producer->op_type, value->name,
               !first                        ? "the graph"
               : first->producer             ? node_label(checker->arena, first->producer)
               : first->origin == FROM_INPUT ? "an input"
                                             : "an initializer");
    } else if (value->repeats_name)
        report(checker, RULE_GRAPH_DUPLICATE, place, "remove or rename one", "the %s '%s' is listed twice", kind,
               value->name);
    else if (value->shadows && value->producer)
        report(checker, RULE_GRAPH_SHADOWED, place, "give this output a name of its own",
               "%s writes '%s', which an enclosing graph already defines", value->producer->op_type, value->name);
    else if (value->shadows)
        report(checker, RULE_GRAPH_HIDDEN, place, "rename it", "the %s '%s' hides a value of an enclosing graph", kind,
               value->name);
}

static void check_result(Checker *checker, const Graph *graph, const Value *value) {
    if (value->graph != graph && value->origin != FROM_NOWHERE)
        report(checker, RULE_GRAPH_OUTER_OUTPUT, (Place){graph->owner, .value = value->name},
               "pass it through an Identity inside the subgraph",
               "the %s of %s returns '%s', a value of an enclosing graph", graph->role, graph->owner->op_type,
               value->name);
}

// ONNX Runtime turns a Constant into an initializer before it looks at names.
static bool name_counts(const Node *node) {
    return *node->name &&
           !(has_trait(node->op, TRAIT_BIT(TRAIT_CONSTANT_LIKE)) && same_text(node->domain, ONNX_DOMAIN));
}

static void claim_name(Checker *checker, const Node *node, const Node **first) {
    if (*first)
        report(checker, RULE_GRAPH_DUPLICATE_NODE_NAME, (Place){node}, "rename one, or leave its name empty",
               "the name '%s' also belongs to node %u, a %s", node->name, (*first)->index, (*first)->op_type);
    else
        *first = node;
}

void check_node_names(Checker *checker, const Graph *graph) {
    // Runtimes rename a function's nodes as they inline it.
    if (graph->nodes.count < 2 || graph->function)
        return;
    Arena scratch = {0};
    Table names = {0};
    table_reserve(&scratch, &names, graph->nodes.count);
    for (size_t start = 0; start < graph->nodes.count; start += NAMES_AT_ONCE) {
        Node *const *nodes = graph->nodes.items + start;
        size_t left = graph->nodes.count - start, count = left < NAMES_AT_ONCE ? left : NAMES_AT_ONCE;
        TableKey keys[NAMES_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            if (i + NAMES_AT_ONCE < left)
                __builtin_prefetch(nodes[i + NAMES_AT_ONCE]->name);
            keys[i] = name_counts(nodes[i]) ? table_prefetch(&names, nodes[i]->name) : (TableKey){0};
        }
        for (size_t i = 0; i < count; i++)
            if (keys[i].bytes)
                claim_name(checker, nodes[i], (const Node **)table_slot_for(&scratch, &names, keys[i]));
    }
    arena_free(&scratch);
}

void check_names(Checker *checker, const Graph *graph) {
    Namer namer = {checker, graph};
    EACH (input, graph->inputs)
        check_definition(&namer, *input);
    EACH (initializer, graph->initializers)
        if ((*initializer)->origin == FROM_INITIALIZER)
            check_definition(&namer, *initializer);
    EACH (node, graph->nodes) {
        EACH (input, (*node)->inputs)
            check_read(&namer, *node, *input);
        EACH (output, (*node)->outputs)
            check_definition(&namer, *output);
    }
    EACH (output, graph->outputs) {
        check_read(&namer, NULL, *output);
        check_result(checker, graph, *output);
    }
}
