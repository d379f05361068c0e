// Finding constants with the same elements. A weight is read past its head only if another has the same head.
#include "onnx/proto/pieces.h"
#include "onnx/simplify/pattern.h"
#include "onnx/simplify/simplifier.h"

enum { HEAD_ELEMENTS = 64 };

const Pattern merging_constants = {"merge-constants", "stores equal constants once"};

static bool append_head(Buffer *key, Document *document, const Tensor *tensor) {
    size_t form[] = {tensor->element, tensor->dims.count};
    append_bytes(key, form, sizeof form);
    EACH (dim, tensor->dims)
        append_bytes(key, dim, sizeof *dim);
    TensorReader reader;
    Piece head;
    open_reader(&reader, document, tensor);
    if (next_short_piece(&reader, HEAD_ELEMENTS, &head))
        append_bytes(key, head.data, piece_bytes(tensor->element, head));
    close_reader(&reader);
    return !reader.error;
}

// Of two tensors of one type and shape.
static bool same_elements(Document *document, const Tensor *a, const Tensor *b) {
    TensorReader of_a, of_b;
    open_reader(&of_a, document, a);
    open_reader(&of_b, document, b);
    bool same = true;
    for (Piece one, other; same && next_piece(&of_a, &one) && next_piece(&of_b, &other);)
        same = memcmp(one.data, other.data, piece_bytes(a->element, one)) == 0;
    close_reader(&of_a);
    close_reader(&of_b);
    return same && !of_a.error && !of_b.error;
}

static uint64_t hash_of(Document *document, const Tensor *tensor) {
    uint64_t hash = 0;
    TensorReader reader;
    open_reader(&reader, document, tensor);
    for (Piece piece; next_piece(&reader, &piece);)
        hash = hash * 31 + hash_bytes(piece.data, piece_bytes(tensor->element, piece));
    close_reader(&reader);
    return hash;
}

// The first tensor under a key, if that has the same elements; else NULL.
static const Tensor *alike_in(Simplifier *sim, Table *table, const Tensor *tensor) {
    Buffer *key = &sim->round.key;
    TableEntry *entry = table_entry_copying(&sim->arena, table, key->data, key->length);
    const Tensor *first = entry->value = entry->value ? entry->value : (void *)tensor;
    bool is_alike = first == tensor || tensor_count(tensor) <= HEAD_ELEMENTS ||
                    same_elements(sim->r->model->document, first, tensor);
    return is_alike ? first : NULL;
}

static const Tensor *search_alike(Simplifier *sim, const Tensor *tensor) {
    Document *document = sim->r->model->document;
    Buffer *key = &sim->round.key;
    key->length = 0;
    if (tensor->element == ELEMENT_STRING || moves_elements(tensor) || !append_head(key, document, tensor))
        return tensor;
    const Tensor *first = alike_in(sim, &sim->by_head, tensor);
    if (first)
        return first;
    uint64_t hash = hash_of(document, tensor);
    append_bytes(key, &hash, sizeof hash);
    first = alike_in(sim, &sim->by_hash, tensor);
    return first ? first : tensor;
}

static const Tensor *first_alike(Simplifier *sim, const Tensor *tensor) {
    const Tensor *first = table_get_at(&sim->first_alike, tensor);
    if (!first) {
        first = search_alike(sim, tensor);
        *table_slot_at(&sim->arena, &sim->first_alike, tensor) = (void *)first;
    }
    return first;
}

void merge_constant(Simplifier *sim, Value *value) {
    if (!value->readers || value->is_pinned || is_skipped(sim, &merging_constants))
        return;
    const Tensor *tensor = constant_tensor(sim->r->analysis, value);
    // Other tools' inference reads a list of axes or sizes only from the graph of its node, and not from a data file.
    bool is_list = !is_weight(tensor);
    if (is_list && tensor->is_external)
        return;
    const void *key[] = {first_alike(sim, tensor), is_list ? value->graph : NULL};
    TableEntry *entry = table_entry_copying(&sim->round.arena, &sim->round.constants, (const void *)key, sizeof key);
    Value *earlier = entry->value;
    if (!earlier || earlier == value || !is_in_reach(earlier, value->graph)) {
        entry->value = value;
        return;
    }
    Bulk before = sim->r->gained;
    replace_uses(sim->r, value, earlier);
    sweep(sim->r);
    credit_pattern(sim, &merging_constants, before);
}
