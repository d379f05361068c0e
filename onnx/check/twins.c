#include "onnx/check/twins.h"

#include "onnx/base/limits.h"
#include "onnx/proto/tensor_data.h"

bool repeats_producer(const Node *node) {
    const Value *input = value_at(node->inputs, 0);
    const Node *inner = input ? input->producer : NULL;
    if (!has_trait(node->op, IDEMPOTENT | INVOLUTION) || has_trait(node->op, VIEW) || !inner || inner->op != node->op ||
        inner->inputs.count != node->inputs.count || inner->attributes.count || node->attributes.count)
        return false;
    for (size_t i = 1; i < node->inputs.count; i++)
        if (node->inputs.items[i] != inner->inputs.items[i])
            return false;
    return true;
}

// A twin reads the same inputs, so each needs a second use.
bool may_have_twin(const Node *node) {
    if (!has_trait(node->op, TRAIT_BIT(TRAIT_SPECULATABLE)) || !given_count(node->inputs) || is_copy(node))
        return false;
    EACH (input, node->inputs)
        if (*input && (*input)->uses < 2)
            return false;
    return true;
}

static void append_part(Buffer *key, const void *bytes, size_t length) {
    append_bytes(key, &length, sizeof length);
    if (length)
        append_bytes(key, bytes, length);
}

static bool append_short_tensor(Buffer *key, Document *document, const Tensor *tensor) {
    Bytes raw;
    if ((uint64_t)tensor_count(tensor) > MAX_CARRIED_ELEMENTS || !tensor_raw(key->arena, document, tensor, &raw))
        return false;
    append_part(key, &tensor->element, sizeof tensor->element);
    append_part(key, tensor->dims.items, tensor->dims.count * sizeof(int64_t));
    append_part(key, raw.data, raw.length);
    return true;
}

bool append_attribute_key(Buffer *key, Document *document, const Attribute *attribute) {
    switch (attribute->reference || attribute->malformed ? ATTRIBUTE_UNDEFINED : attribute->type) {
    case ATTRIBUTE_INT:
        append_part(key, &attribute->i, sizeof attribute->i);
        return true;
    case ATTRIBUTE_FLOAT:
        append_part(key, &attribute->f, sizeof attribute->f);
        return true;
    case ATTRIBUTE_INTS:
        append_part(key, attribute->ints.items, attribute->ints.count * sizeof(int64_t));
        return true;
    case ATTRIBUTE_FLOATS:
        append_part(key, attribute->floats.items, attribute->floats.count * sizeof(float));
        return true;
    case ATTRIBUTE_STRING:
        append_part(key, attribute->s.data, attribute->s.length);
        return true;
    case ATTRIBUTE_STRINGS:
        append_part(key, &attribute->strings.count, sizeof(size_t));
        EACH (string, attribute->strings)
            append_part(key, string->data, string->length);
        return true;
    case ATTRIBUTE_TENSOR:
        return append_short_tensor(key, document, attribute->tensor);
    default:
        return false;
    }
}

bool has_swapped_inputs(const Node *node) {
    return has_trait(node->op, COMMUTATIVE) && node->inputs.count == 2 && node->inputs.items[0] &&
           node->inputs.items[1] && node->inputs.items[0]->id > node->inputs.items[1]->id;
}

bool append_node_key(Buffer *key, Document *document, const Node *node) {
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
        if ((attribute || formal->has_default) &&
            !append_attribute_key(key, document, attribute ? attribute : &formal->usual))
            return false;
    }
    return stated == node->attributes.count;
}
