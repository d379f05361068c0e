// Groups grow backwards from their last node: a node joins the group that holds all its readers.
#include "onnx/analyze/fusion.h"

#include "onnx/analyze/loops.h"
#include "onnx/analyze/values.h"

typedef enum { NOT_FUSIBLE, POINTWISE, PRODUCT, REDUCTION } Part;

// By node index.
typedef struct {
    Part part;
    const char *role;
    const Node *product;   // The product that this node is, or follows through pointwise nodes.
    const Node *last;      // Of its group.
    const Node *reader;    // The last node of the group that holds all readers so far.
    bool has_other_reader; // Some reader is outside that group, or cannot fuse with this node.
    // For a group's last node.
    const Node *group_product;
    size_t size, fusion;
} Member;

static bool is_activation(const Node *node, const bool *is_data) {
    size_t varying = 0;
    EACH (input, node->inputs)
        varying += *input && is_data[(*input)->id];
    return varying == 1 && has_trait(node->op, FIRST_SHAPE);
}

static Member classify(Analysis *analysis, const Node *node, const bool *is_data) {
    const Value *result = value_at(node->outputs, 0);
    if (!result || !is_data[result->id] || !has_trait(node->op, PURE) || has_trait(node->op, VIEW))
        return (Member){NOT_FUSIBLE};
    if (has_trait(node->op, ELEMENTWISE))
        return (Member){POINTWISE, is_activation(node, is_data) ? "activation" : "elementwise"};
    Arena scratch = {0};
    Site site = site_of(analysis, node);
    LoopNest nest;
    bool structured = loop_nest_of(&scratch, &site, &nest);
    Part part = nest.multiplies                                 ? PRODUCT
                : !structured || loop_count(&nest, LOOP_WINDOW) ? NOT_FUSIBLE
                : loop_count(&nest, LOOP_REDUCTION)             ? REDUCTION
                                                                : POINTWISE;
    arena_free(&scratch);
    return (Member){part, nest.role};
}

// A result that is broadcast would be computed again for each use.
static bool feeds_without_broadcast(const Analysis *analysis, const Value *value, const Node *reader, Part part) {
    Shape given = fact_of(analysis, value)->type.shape, taken = fact_of(analysis, reader->outputs.items[0])->type.shape;
    bool is_first = value == reader->inputs.items[0];
    return part == REDUCTION
               ? is_first
               : part == POINTWISE && ((is_first && has_trait(reader->op, FIRST_SHAPE)) || shape_same(given, taken));
}

static void find_tails(const Analysis *analysis, const Node *node, Member *members) {
    Member *member = &members[node->index];
    member->product = member->part == PRODUCT ? node : NULL;
    EACH (input, node->inputs)
        if (member->part == POINTWISE && !member->product && *input && (*input)->producer && (*input)->uses == 1 &&
            feeds_without_broadcast(analysis, *input, node, POINTWISE))
            member->product = members[(*input)->producer->index].product;
}

static void join_group(const Analysis *analysis, const Node *node, Member *members) {
    Member *member = &members[node->index];
    Member *group = member->reader && !member->has_other_reader ? &members[member->reader->index] : NULL;
    bool joins = group && (member->part == POINTWISE || member->part == PRODUCT) &&
                 (!member->product || !group->group_product || group->group_product == member->product);
    member->last = joins ? member->reader : node;
    group = joins ? group : member;
    group->group_product = member->product ? member->product : group->group_product;
    group->size++;
    for (size_t i = 0; i < dependency_count(node); i++) {
        const Value *value = dependency_at(node, i);
        if (!value || !value->producer)
            continue;
        Member *source = &members[value->producer->index];
        source->has_other_reader |= (source->reader && source->reader != member->last) || !member->part ||
                                    !feeds_without_broadcast(analysis, value, node, member->part);
        source->reader = member->last;
    }
}

static void add_to_fusion(const Analysis *analysis, Fusion *fusion, Node *node, const Member *members) {
    PUSH(analysis->arena, fusion->nodes, node);
    EACH (output, node->outputs) {
        if (!*output || members[node->index].last == node)
            continue;
        Dim traffic = dim_times(dim_of(value_bytes(analysis, *output)), 1 + (int64_t)(*output)->uses);
        bool known = fusion->saved_bytes != UNKNOWN_COUNT && dim_proves(traffic, AT_LEAST, dim_of(0));
        fusion->saved_bytes = known ? saturated_sum(fusion->saved_bytes, traffic.value) : UNKNOWN_COUNT;
    }
}

// The roles of its nodes, each named once.
static const char *kind_of(Arena *arena, NodeList nodes, const Member *members) {
    Arena scratch = {0};
    Table named = {0};
    Buffer kind = {.arena = arena};
    EACH (node, nodes) {
        const char *role = members[(*node)->index].role;
        if (table_mark(&scratch, &named, role, strlen(role)))
            append(&kind, "%s%s", kind.length ? "+" : "", role);
    }
    arena_free(&scratch);
    return buffer_text(&kind);
}

Fusions find_fusions(Analysis *analysis) {
    const Graph *graph = analysis->model->graph;
    const bool *is_data = values_from_inputs(analysis, false);
    Member *members = NEW_ARRAY(analysis->arena, Member, graph->nodes.count);
    EACH (node, graph->nodes) {
        members[(*node)->index] = classify(analysis, *node, is_data);
        find_tails(analysis, *node, members);
    }
    EACH (output, graph->outputs)
        if ((*output)->producer)
            members[(*output)->producer->index].has_other_reader = true;
    for (size_t i = graph->nodes.count; i-- > 0;)
        join_group(analysis, graph->nodes.items[i], members);
    Fusions fusions = {0};
    EACH (node, graph->nodes) {
        Member *group = &members[members[(*node)->index].last->index];
        if (group->size < 2)
            continue;
        if (!group->fusion) {
            PUSH(analysis->arena, fusions, (Fusion){0});
            group->fusion = fusions.count;
        }
        add_to_fusion(analysis, &fusions.items[group->fusion - 1], *node, members);
    }
    EACH (fusion, fusions)
        fusion->kind = kind_of(analysis->arena, fusion->nodes, members);
    return fusions;
}
