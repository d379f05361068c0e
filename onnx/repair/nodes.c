// Repairs that move, add, trim or remove nodes.
#include "onnx/check/dead.h"
#include "onnx/repair/mender.h"
#include "onnx/rewrite/imports.h"
#include "onnx/rewrite/prune.h"

static bool shadows_with_a_result(const Graph *graph) {
    EACH (node, graph->nodes)
        EACH (output, (*node)->outputs)
            if (*output && (*output)->shadows)
                return true;
    return false;
}

// It cannot if the graph has a cycle.
static bool can_run(Mender *m, const Graph *graph, NodeList order) {
    bool *has_run = NEW_ARRAY(m->arena, bool, graph->nodes.count);
    EACH (node, order) {
        for (size_t i = 0; i < dependency_count(*node); i++) {
            const Value *value = dependency_at(*node, i);
            if (value && value->graph == graph && value->producer && !has_run[value->producer->index])
                return false;
        }
        has_run[(*node)->index] = true;
    }
    return true;
}

static void mark_if_named(Mender *m, const Table *outer, Values values) {
    EACH (value, values)
        if (*value && table_get(outer, (*value)->name))
            SET(&m->r->journal, (*value)->shadows, true);
}

// A result that now comes before a subgraph takes its name from the values there. The next round renames them.
static void mark_shadows(Mender *m, const Table *outer, const Node *node) {
    if (node->regions)
        EACH (each, node->regions->graphs) {
            const Graph *region = *each;
            mark_if_named(m, outer, (Values){region->inputs.items, region->inputs.count});
            mark_if_named(m, outer, (Values){region->initializers.items, region->initializers.count});
            EACH (inner, region->nodes) {
                if (!region->reads_ahead)
                    mark_if_named(m, outer, (*inner)->outputs);
                mark_shadows(m, outer, *inner);
            }
        }
}

// Tells whether any node moved.
static bool put_in_order(Mender *m, Graph *graph, NodeList order) {
    Table defined = {0};
    bool moved = false;
    for (size_t i = 0; i < order.count; i++) {
        Node *node = order.items[i];
        moved |= node->index != i;
        move_node(m->r, node, (Position){graph});
        mark_shadows(m, &defined, node);
        EACH (output, node->outputs)
            if (*output && m->model->graphs.count > 1)
                table_mark(m->arena, &defined, (*output)->name, strlen((*output)->name));
    }
    SET(&m->r->journal, graph->reads_ahead, false);
    return moved;
}

// Inner graphs come first, so that they are in order when the outer one is sorted.
void sort_nodes(Mender *m) {
    size_t count = 0;
    for (size_t id = m->model->graphs.count; id-- > 0;) {
        Graph *graph = m->model->graphs.items[id];
        if (!graph->reads_ahead || shadows_with_a_result(graph))
            continue;
        NodeList order = current_analysis(m)->orders[id];
        count += can_run(m, graph, order) && put_in_order(m, graph, order);
    }
    note_counted(m, "sorted the nodes of ", count, "graph", "");
}

static void copy_output(Mender *m, Graph *graph, size_t index) {
    Value *outer = graph->outputs.items[index];
    Value *copy = new_value(m->r, fresh_name(&m->r->names, outer->name, ""), (Fact){0});
    Node contents = {.inputs = {COPY_ARRAY(m->arena, Value *, &outer, 1), 1},
                     .outputs = {COPY_ARRAY(m->arena, Value *, &copy, 1), 1}};
    insert_primitive(m->r, m->r->analysis->registry->primitives->copy, contents, (Position){graph});
    replace_output(m->r, graph, index, copy);
}

// The copy must not decide an opset that the model leaves open.
static bool may_add_standard_node(const Model *model) {
    if (find_opset(model->opsets, ONNX_DOMAIN))
        return true;
    EACH (graph, model->graphs)
        if (has_node_of(*graph, ONNX_DOMAIN))
            return false;
    return true;
}

void copy_outer_outputs(Mender *m) {
    size_t count = 0;
    if (!may_add_standard_node(m->model))
        return;
    EACH (graph, m->model->graphs)
        for (size_t i = 0; i < (*graph)->outputs.count; i++) {
            const Value *output = (*graph)->outputs.items[i];
            if (output->graph != *graph && output->origin != FROM_NOWHERE) {
                copy_output(m, *graph, i);
                count++;
            }
        }
    note_counted(m, "copied ", count, "outer value", " that subgraphs return");
}

static bool may_remove_unused(const Mender *m) {
    return !m->options.keeps_unused && !user_of_names(m->model);
}

void remove_dead_nodes(Mender *m) {
    if (may_remove_unused(m))
        note_counted(m, "removed ", prune_nodes(m->r, false), "node", " that no output depends on");
}

void remove_unused_initializers(Mender *m) {
    if (may_remove_unused(m))
        note_counted(m, "removed ", prune_initializers(m->r), "initializer", " that nothing reads");
}

// One that holds a subgraph stays, since the node's regions would have to change with it.
static bool remove_attribute(Mender *m, Node *node, const char *name) {
    const Attribute *needless = find_attribute(node->attributes, name);
    if (!needless || attribute_graphs(needless).count)
        return false;
    LIST(Attribute) left = {0};
    EACH (attribute, node->attributes)
        if (attribute != needless)
            PUSH(m->arena, left, *attribute);
    set_attributes(m->r, node, (Attributes){left.items, left.count});
    return true;
}

// The last analysis serves: a later round finds what it lacks.
void remove_needless_attributes(Mender *m) {
    size_t count = 0;
    EACH (needless, m->r->analysis->needless_attributes)
        if (needless->rule == m->rule && !needless->node->is_erased)
            count += remove_attribute(m, (Node *)needless->node, needless->name);
    note_counted(m, "removed ", count, "attribute", " without effect");
}
