// The order of nodes. Tarjan's search gives both the cycles and an order in which the rest can be inferred.
#include "onnx/check/checker.h"
#include "onnx/check/facts.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"

typedef struct {
    uint32_t number, low; // 0 until it is reached.
    uint32_t component;   // 0 while it is on the stack.
    size_t next_dependency;
} Visit;

typedef struct {
    Checker *checker;
    const Graph *graph;
    Visit *visits;
    NodeList path, stack;
    uint32_t reached;
} Search;

static Node *producer_at(const Node *node, size_t index) {
    const Value *value = dependency_at(node, index);
    return value && value->graph == node->graph ? value->producer : NULL;
}

static void enter(Search *search, Node *node) {
    Visit *visit = &search->visits[node->index];
    visit->number = visit->low = ++search->reached;
    PUSH(search->checker->arena, search->path, node);
    PUSH(search->checker->arena, search->stack, node);
}

static void close_component(Search *search, const Node *root) {
    NodeList *order = &search->checker->analysis->orders[search->graph->id];
    for (Node *member = NULL; member != root;) {
        member = search->stack.items[--search->stack.count];
        search->visits[member->index].component = root->index + 1;
        PUSH(search->checker->arena, *order, member);
    }
}

static void search_from(Search *search, Node *start) {
    enter(search, start);
    while (search->path.count) {
        Node *node = search->path.items[search->path.count - 1];
        Visit *visit = &search->visits[node->index];
        if (visit->next_dependency == dependency_count(node)) {
            search->path.count--;
            if (visit->low == visit->number)
                close_component(search, node);
            continue;
        }
        Node *producer = producer_at(node, visit->next_dependency);
        const Visit *other = producer ? &search->visits[producer->index] : NULL;
        if (other && !other->number) {
            enter(search, producer);
            continue;
        }
        if (other && !other->component && other->low < visit->low)
            visit->low = other->low;
        visit->next_dependency++;
    }
}

void check_order(Checker *checker, const Graph *graph) {
    if (!graph->reads_ahead)
        return;
    Search search = {checker, graph, NEW_ARRAY(checker->arena, Visit, graph->nodes.count)};
    EACH (node, graph->nodes)
        if (!search.visits[(*node)->index].number)
            search_from(&search, *node);
    bool *cycle_told = NEW_ARRAY(checker->arena, bool, graph->nodes.count + 1);
    Place first_early = {0};
    size_t early = 0;
    EACH (node, graph->nodes)
        for (size_t i = 0; i < dependency_count(*node); i++) {
            const Node *producer = producer_at(*node, i);
            if (!producer || producer->index < (*node)->index)
                continue;
            const Value *value = dependency_at(*node, i);
            uint32_t component = search.visits[(*node)->index].component;
            if (component != search.visits[producer->index].component) {
                first_early = early++ ? first_early : (Place){*node, graph, value->name};
                continue;
            }
            fact_slot(checker->analysis, value)->disputed = true;
            if (!cycle_told[component])
                report(checker, RULE_GRAPH_CYCLE, (Place){*node, graph, value->name},
                       "feed it an earlier value; a recurrence needs Loop or Scan",
                       "%s reads '%s', which %s computes from this node's own result", (*node)->op_type, value->name,
                       node_label(checker->arena, producer));
            cycle_told[component] = true;
        }
    if (first_early.node)
        report(checker, RULE_GRAPH_UNSORTED, first_early, "sort the nodes so that each follows those it reads from",
               "%s reads '%s' before the node that writes it%s", first_early.node->op_type, first_early.value,
               early > 1 ? text(checker->arena, "; %zu reads in this graph come too early", early) : "");
}
