// The definitions of local functions, and the graph of their calls.
#include "onnx/check/checker.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"

typedef struct {
    Checker *checker;
    NodeList *calls; // By function id.
    enum { UNSEEN, OPEN, DONE } * marks;
    int *heights;
    bool told_depth;
} CallGraph;

static void check_definition(Checker *checker, const Function *function) {
    Place place = {.graph = function->body};
    const char *name = function_name(checker->arena, function);
    if (function->repeats_name)
        report(checker, RULE_FUNCTION_DEFINITION, place, "remove one, or tell them apart by their overload",
               "the function %s is defined twice", name);
    if (!*function->name)
        report(checker, RULE_FUNCTION_DEFINITION, place, "name it", "a function has no name");
    Table seen = {0};
    EACH (parameter, function->parameters)
        if (!table_mark(checker->arena, &seen, parameter->name, strlen(parameter->name)))
            report(checker, RULE_FUNCTION_DEFINITION, place, "remove one",
                   "the function %s has the attribute '%s' twice", name, parameter->name);
}

static void too_deep(CallGraph *graph, const Node *call) {
    if (!graph->told_depth)
        report(graph->checker, RULE_FILE_LIMIT, (Place){call}, "inline some of the functions",
               "function calls are nested more than %d deep", MAX_CALL_DEPTH);
    graph->told_depth = graph->checker->functions[call->callee->id].recursive = true;
}

// Leaves in `heights` the longest chain of functions from this one down.
static void follow_calls(CallGraph *graph, const Function *function, int depth) {
    Checker *checker = graph->checker;
    graph->marks[function->id] = OPEN;
    graph->heights[function->id] = 1;
    EACH (call, graph->calls[function->id]) {
        const Function *callee = (*call)->callee;
        FunctionState *state = &checker->functions[callee->id];
        if (graph->marks[callee->id] == OPEN && !state->recursive) {
            state->recursive = true;
            report(checker, RULE_FUNCTION_RECURSIVE, (Place){*call}, "ONNX has no recursion; write it with Loop",
                   "the function %s calls itself%s", function_name(checker->arena, callee),
                   callee == function ? ""
                                      : text(checker->arena, " through %s", function_name(checker->arena, function)));
        }
        if (graph->marks[callee->id] == UNSEEN && depth < MAX_CALL_DEPTH)
            follow_calls(graph, callee, depth + 1);
        if (graph->marks[callee->id] == UNSEEN || depth + graph->heights[callee->id] > MAX_CALL_DEPTH)
            too_deep(graph, *call);
        else if (graph->marks[callee->id] == DONE && graph->heights[callee->id] >= graph->heights[function->id])
            graph->heights[function->id] = graph->heights[callee->id] + 1;
    }
    graph->marks[function->id] = DONE;
}

void check_functions(Checker *checker) {
    const Model *model = checker->model;
    size_t count = model->functions.count;
    CallGraph graph = {checker, NEW_ARRAY(checker->arena, NodeList, count),
                       arena_alloc(checker->arena, count, sizeof *graph.marks), NEW_ARRAY(checker->arena, int, count)};
    EACH (part, model->graphs)
        if ((*part)->function)
            EACH (node, (*part)->nodes)
                if ((*node)->callee)
                    PUSH(checker->arena, graph.calls[(*part)->function->id], *node);
    EACH (function, model->functions) {
        check_definition(checker, *function);
        if (graph.marks[(*function)->id] == UNSEEN)
            follow_calls(&graph, *function, 1);
    }
}
