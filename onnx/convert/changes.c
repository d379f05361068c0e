#include "onnx/convert/changes.h"

enum { NAMED_OPERATORS = 8 };

// How a node differs from the one of the same operator that it replaces.
static const char *difference_of(Arena *arena, const Node *old, const Node *node) {
    Names parts = {0};
    EACH (attribute, old->attributes)
        if (!find_attribute(node->attributes, attribute->name))
            PUSH(arena, parts,
                 text(arena,
                      formal_position(node->op->signature->inputs, attribute->name) < 0 ? "without %s"
                                                                                        : "with %s as an input",
                      attribute->name));
    EACH (attribute, node->attributes)
        if (!attribute->message)
            PUSH(arena, parts,
                 text(arena,
                      formal_position(old->op->signature->inputs, attribute->name) < 0 ? "with %s set"
                                                                                       : "with %s as an attribute",
                      attribute->name));
    return text(arena, "rewritten %s", parts.count ? joined(arena, parts, " and ") : "with other inputs");
}

// What became of an erased node, from the nodes that were made for it.
static const char *action_of(Arena *arena, const Node *origin, Node *const *made, size_t count) {
    Names others = {0};
    const Node *remains = NULL;
    for (size_t i = 0; i < count; i++) {
        if (made[i]->is_erased || made[i]->graph != origin->graph)
            continue;
        bool named = same_text(made[i]->op_type, origin->op_type);
        remains = named ? made[i] : remains;
        EACH (other, others)
            named = named || same_text(*other, made[i]->op_type);
        if (!named)
            PUSH(arena, others, made[i]->op_type);
    }
    if (!others.count)
        return remains ? difference_of(arena, origin, remains) : "removed, as nothing reads it now";
    if (others.count > NAMED_OPERATORS) {
        others.items[NAMED_OPERATORS - 1] = text(arena, "%zu other operators", others.count - NAMED_OPERATORS + 1);
        others.count = NAMED_OPERATORS;
    }
    const char *caveat =
        !remains && origin->op && origin->op->row.lowering_caveat ? origin->op->row.lowering_caveat(origin) : NULL;
    return text(arena, "%s %s%s%s", remains ? "rewritten with" : "lowered to", joined(arena, others, " and "),
                caveat ? "; " : "", caveat ? caveat : "");
}

void record_opset_changes(Pipeline *p, const OpsetChange *change) {
    const Replaced *next = change->replaced.items, *end = next ? next + change->replaced.count : NULL;
    EACH (graph, p->model->graphs)
        EACH (node, (*graph)->nodes) {
            Replaced own = next != end && next->origin == *node ? *next++ : (Replaced){0};
            if (!(*node)->is_erased)
                continue;
            Arena scratch = ARENA_ON_STACK(512);
            Node *const *made = own.count ? change->replacer->made.items + own.first : NULL;
            record_change(p, (*node)->op_type, action_of(&scratch, *node, made, own.count));
            arena_free(&scratch);
        }
}
