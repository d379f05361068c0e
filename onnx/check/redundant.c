// Nodes that repeat or undo the work of others.
#include "onnx/check/checker.h"
#include "onnx/check/lints.h"
#include "onnx/check/report.h"

// Whether a node applies to its first input what that input's own node has just applied.
static bool repeats_producer(const Node *node) {
    const Value *input = value_at(node->inputs, 0);
    const Node *inner = input ? input->producer : NULL;
    if (!inner || inner->op != node->op || inner->inputs.count != node->inputs.count || inner->attributes.count ||
        node->attributes.count)
        return false;
    for (size_t i = 1; i < node->inputs.count; i++)
        if (node->inputs.items[i] != inner->inputs.items[i])
            return false;
    return true;
}

// Values that are not numbers or text count as equal only to themselves.
static void append_attribute_key(Buffer *key, const Attribute *attribute) {
    Bytes value = {sizeof(void *), (const char *)&attribute->message};
    if (!attribute->reference && attribute->type == ATTRIBUTE_INT)
        value = (Bytes){sizeof attribute->i, (const char *)&attribute->i};
    else if (!attribute->reference && attribute->type == ATTRIBUTE_FLOAT)
        value = (Bytes){sizeof attribute->f, (const char *)&attribute->f};
    else if (!attribute->reference && attribute->type == ATTRIBUTE_INTS)
        value = (Bytes){attribute->ints.count * sizeof(int64_t), (const char *)attribute->ints.items};
    else if (!attribute->reference && attribute->type == ATTRIBUTE_FLOATS)
        value = (Bytes){attribute->floats.count * sizeof(float), (const char *)attribute->floats.items};
    else if (!attribute->reference && attribute->type == ATTRIBUTE_STRING)
        value = attribute->s;
    size_t head[] = {attribute->reference != NULL, value.length};
    append_bytes(key, head, sizeof head);
    if (value.length)
        append_bytes(key, value.data, value.length);
}

static bool has_swapped_inputs(const Node *node) {
    return has_trait(node->op, COMMUTATIVE) && node->inputs.count == 2 && node->inputs.items[0] &&
           node->inputs.items[1] && node->inputs.items[0]->id > node->inputs.items[1]->id;
}

// Nodes with one key give the same results. False if the node has an attribute that its signature lacks.
static bool append_node_key(Buffer *key, const Node *node) {
    size_t head[] = {(size_t)node->op, node->inputs.count, node->outputs.count}, stated = 0;
    append_bytes(key, head, sizeof head);
    for (size_t i = 0; i < node->inputs.count; i++)
        append_bytes(key, (const void *)&node->inputs.items[i ^ has_swapped_inputs(node)], sizeof(Value *));
    EACH (output, node->outputs)
        append_bytes(key, *output ? "+" : "-", 1);
    EACH (formal, node->op->signature->attributes) {
        const Attribute *attribute = find_attribute(node->attributes, formal->usual.name);
        stated += attribute != NULL;
        append_bytes(key, attribute || formal->has_default ? "+" : "-", 1);
        if (attribute || formal->has_default)
            append_attribute_key(key, attribute ? attribute : &formal->usual);
    }
    return stated == node->attributes.count;
}

// A twin reads the same inputs, so each needs a second use. An operator that only renames has no work to save.
static bool may_have_twin(const Node *node) {
    if (!has_trait(node->op, TRAIT_BIT(TRAIT_SPECULATABLE)) || !given_count(node->inputs) ||
        (has_trait(node->op, IDEMPOTENT) && has_trait(node->op, INVOLUTION)))
        return false;
    EACH (input, node->inputs)
        if (*input && (*input)->uses < 2)
            return false;
    return true;
}

static void find_twin(Checker *checker, Buffer *key, Table *seen, const Node *node) {
    key->length = 0;
    if (!append_node_key(key, node))
        return;
    TableEntry *entry = table_entry_copying(key->arena, seen, key->data, key->length);
    const Node *twin = entry->value;
    if (!twin)
        entry->value = (void *)node;
    else if (!findings_absorb(checker->findings, RULE_LINT_REDUNDANT, false))
        report(checker, RULE_LINT_REDUNDANT, (Place){node}, "use the earlier result", "%s computes what %s did%s",
               node->op_type, node_label(checker->arena, twin),
               has_swapped_inputs(node) == has_swapped_inputs(twin) ? "" : ", with its inputs swapped");
}

void find_redundant(Checker *checker, const Graph *graph) {
    Arena scratch = {0};
    Buffer key = {.arena = &scratch};
    Table seen = {0};
    EACH (it, graph->nodes) {
        const Node *node = *it;
        // An operator with both traits is the identity, which is there to give a value a name.
        bool idempotent = has_trait(node->op, IDEMPOTENT), involution = has_trait(node->op, INVOLUTION);
        if (idempotent != involution && !has_trait(node->op, VIEW) && repeats_producer(node))
            report(checker, RULE_LINT_REDUNDANT, (Place){node}, idempotent ? "remove one of the two" : "remove both",
                   idempotent ? "%s of a %s changes nothing" : "%s undoes the %s before it", node->op_type,
                   node->op_type);
        else if (may_have_twin(node))
            find_twin(checker, &key, &seen, node);
    }
    arena_free(&scratch);
}
