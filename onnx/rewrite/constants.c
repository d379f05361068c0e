// The constants that adapters make.
#include "onnx/proto/tensors.h"
#include "onnx/rewrite/building.h"
#include "onnx/rewrite/packed_tensor.h"
#include "onnx/rewrite/wide_tensor.h"

#include <inttypes.h>

static Document *document_of(const Builder *b) {
    return b->site->analysis->model->document;
}

Value *named_constant(Builder *b, const char *stem, const Tensor *tensor) {
    Rewriter *r = b->replacer->r;
    Value *value = new_value(r, fresh_name_of_kind(&r->names, stem, element_name(tensor->element)),
                             (Fact){tensor_type_of(b->arena, tensor), .tensor = tensor});
    add_initializer(r, b->replacer->current.origin->graph, value, tensor);
    return value;
}

// Where the graph's constant of that key is kept. It is NULL if there is none, or none any more.
static Value **shared_slot(Builder *b, const void *key, size_t length) {
    const Graph *graph = b->replacer->current.origin->graph;
    void **of_graph = table_slot_at(b->arena, &b->replacer->constants, graph);
    *of_graph = *of_graph ? *of_graph : NEW(b->arena, Table);
    Value **slot = (Value **)&table_entry_copying(b->arena, *of_graph, key, length)->value;
    *slot = *slot && !(*slot)->is_erased ? *slot : NULL;
    return slot;
}

Value *const_tensor(Builder *b, const Tensor *tensor) {
    Value **slot = shared_slot(b, (const void *)&tensor, sizeof(void *));
    return *slot ? *slot : (*slot = named_constant(b, *tensor_name(tensor) ? tensor_name(tensor) : "constant", tensor));
}

// Takes its elements from `integers`, or else from `reals`.
static Value *const_numbers(Builder *b, Element element, Ints dims, const int64_t *integers, const double *reals) {
    const ElementInfo *info = element_info(element);
    bool is_float = info->class == CLASS_FLOAT;
    if (info->bits < (is_float ? 16 : 8) || info->class == CLASS_COMPLEX)
        return element ? refuse_for_lack(b, "a constant of %s", info->name)
                       : refuse(b, "the element type of its operands is not known");
    Arena scratch = {0};
    Buffer key = {.arena = &scratch};
    size_t count = (size_t)element_count(dims);
    append(&key, "constant %s %zu:", info->name, dims.count);
    append_bytes(&key, dims.items, dims.count * sizeof(int64_t));
    size_t start = key.length;
    for (size_t i = 0; i < count && (integers || reals); i++) {
        uint64_t bits = is_float   ? encode_float(element, integers ? (double)integers[i] : reals[i])
                          : integers ? (uint64_t)integers[i]
                                   : nearest_integer_bits(element, reals[i]);
        append_bytes(&key, &bits, (size_t)info->bits / 8);
    }
    Value **slot = shared_slot(b, key.data, key.length);
    if (!*slot)
        *slot = named_constant(
            b, "constant", new_tensor(document_of(b), element, dims, (Bytes){key.length - start, key.data + start}));
    arena_free(&scratch);
    return *slot;
}

Value *const_integers(Builder *b, Element element, Ints dims, const int64_t *values) {
    return const_numbers(b, element, dims, values, NULL);
}

Value *const_reals(Builder *b, Element element, Ints dims, const double *values) {
    return const_numbers(b, element, dims, NULL, values);
}

Value *const_scalar(Builder *b, Element element, double value) {
    return const_reals(b, element, (Ints){0}, &value);
}

Value *const_ints(Builder *b, Ints list) {
    return const_integers(b, ELEMENT_INT64, INT_LIST((int64_t)list.count), list.items);
}

Value *const_int(Builder *b, int64_t value) {
    return const_integers(b, ELEMENT_INT64, (Ints){0}, &value);
}

Value *widened_constant(Builder *b, const Value *value, Element element) {
    const Fact *fact = value_fact(b, value);
    if (!fact->tensor || !shape_is_static(fact->type.shape) || !can_widen(fact->type.element, element))
        return NULL;
    int64_t dims[MAX_RANK];
    uintptr_t key[] = {(uintptr_t)value, element};
    Value **slot = shared_slot(b, key, sizeof key);
    if (!*slot) {
        const Tensor *wide = widened_tensor(document_of(b), fact->tensor, element);
        *slot =
            named_constant(b, value->name, reshaped_tensor(document_of(b), wide, static_dims(fact->type.shape, dims)));
    }
    return *slot;
}

Value *repacked_constant(Builder *b, const Value *value, Packing packing) {
    const Tensor *source = value_fact(b, value)->tensor;
    if (!source || b->refusal)
        return NULL;
    // Views of one weight have its elements in common.
    const void *elements = source->recipe ? (const void *)source->recipe : source->message;
    const char *key = text(b->arena, "repacked %p %d %s %" PRId64 " %" PRId64 " %d", elements, packing.element,
                           ints_text(b->arena, packing.dims), packing.row, packing.kept, packing.is_offset);
    Value **slot = shared_slot(b, key, strlen(key));
    const Tensor *tensor = *slot ? NULL : repacked_tensor(document_of(b), source, packing);
    if (tensor)
        *slot = named_constant(b, *tensor_name(source) ? tensor_name(source) : value->name, tensor);
    return *slot;
}
