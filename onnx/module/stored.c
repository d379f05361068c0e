// The stored tensors of the prepared model: all are initializers, and each that training may change stands alone.
#include "onnx/module/prepare.h"

#include "onnx/check/constants.h"
#include "onnx/evaluate/stored.h"
#include "onnx/module/records.h"
#include "onnx/proto/tensors.h"

// Copies of weights may double the file, and add this much.
enum { SPARE_BYTES = 1 << 20 };
// The newer exporter merges equal weights of up to this many elements.
enum { COMPARED_ELEMENTS = 1024 };

typedef struct {
    Rewriter *r;
    Prepared *prepared;
    Records records;
    int64_t spare_bytes;
    Table first_readers; // By the value's address.
} Storer;

Provenance provenance_of(const Prepared *prepared, const Value *value) {
    const Provenance *found = table_get_at(&prepared->provenances, value);
    return found ? *found : (Provenance){0};
}

static void set_provenance(Storer *p, const Value *value, Provenance provenance) {
    Arena *arena = p->r->arena;
    *table_slot_at(arena, &p->prepared->provenances, value) = COPY_ARRAY(arena, Provenance, &provenance, 1);
}

static const Tensor *tensor_of_constant(Storer *p, const Node *node) {
    const Fact *fact = fact_of(p->r->analysis, first_result(node));
    Document *document = p->r->model->document;
    const Attribute *list = node->attributes.items;
    if (fact->tensor || !elements_identity(first_result(node)))
        return fact->tensor ? fact->tensor : tensor_of_contents(document, fact);
    bool floats = list->type == ATTRIBUTE_FLOATS;
    int64_t count = (int64_t)(floats ? list->floats.count : list->ints.count);
    Bytes raw = floats ? (Bytes){list->floats.count * sizeof(float), (const char *)list->floats.items}
                       : (Bytes){list->ints.count * sizeof(int64_t), (const char *)list->ints.items};
    return new_tensor(document, floats ? ELEMENT_FLOAT : ELEMENT_INT64, (Ints){&count, 1}, raw);
}

static void note_stored(Storer *p, const Value *value) {
    const void *identity = elements_identity(value);
    const FirstNames *first = &p->prepared->first;
    set_provenance(p, value,
                   (Provenance){table_get_at(&first->keys, identity), value->producer != NULL,
                                table_get_at(&first->operands, identity) != NULL});
}

// What a checkpoint may hold, of the original model or of a module from release 0.1.0, must stay as it is.
static void protect(Storer *p, Value *value) {
    Provenance provenance = provenance_of(p->prepared, value);
    const Tensor *tensor = value->tensor;
    if (value->is_sparse || !element_is_wide_float(tensor->element))
        return;
    const char *key = provenance.was_node ? NULL : recorded_key(&p->records, value);
    value->is_tunable =
        provenance.is_operand ? key || (provenance.first_key && tensor->dims.count) : key && strchr(key, '.');
}

static void store_result(Storer *p, Node *node, const Tensor *tensor) {
    Value *result = first_result(node);
    give_sole_name(p->r, result);
    make_result_constant(p->r, result, tensor);
    erase_node(p->r, node);
    protect(p, result);
}

static bool can_copy(Storer *p, const Value *weight) {
    bool fits = tensor_bytes(weight->tensor) <= p->spare_bytes;
    p->spare_bytes -= fits ? tensor_bytes(weight->tensor) : 0;
    return fits;
}

static bool is_copy_node(const Storer *p, const Node *node) {
    return same_text(node->domain, ONNX_DOMAIN) && same_text(node->op_type, p->r->analysis->registry->primitives->copy);
}

static const char *path_of_reader(Storer *p, const Value *value) {
    const Node **first = (const Node **)table_slot_at(p->r->arena, &p->first_readers, value);
    if (!*first)
        EACH_READER (use, value)
            if (!is_copy_node(p, use->node) && (!*first || use->node->id < (*first)->id))
                *first = use->node;
    return *first ? recorded_module(&p->records, *first).path : NULL;
}

// TorchScript stores equal weights once, and copies them to the others' names. A module's later call gets a copy too.
static bool is_weight_of_its_own(Storer *p, const Node *node) {
    const Value *source = value_at(node->inputs, 0), *copy = first_result(node);
    if (!p->records.is_from_pytorch || !source || !source->is_tunable || !is_copy_node(p, node))
        return false;
    const char *first = path_of_reader(p, source),
               *own = first && !recorded_key(&p->records, copy) ? path_of_reader(p, copy) : NULL;
    return !(own && is_same_module(first, own)) && can_copy(p, source);
}

static void store_in(Storer *p, Graph *graph) {
    EACH (value, graph->initializers) {
        note_stored(p, *value);
        protect(p, *value);
    }
    EACH (each, graph->nodes) {
        Node *node = *each;
        Value *result = first_result(node);
        if (result && is_stored_constant(result) && node->outputs.count == 1 && !node->op->from_user) {
            const Tensor *tensor = tensor_of_constant(p, node);
            note_stored(p, result);
            if (tensor)
                store_result(p, node, tensor);
        } else if (result && is_weight_of_its_own(p, node)) {
            set_provenance(p, result, provenance_of(p->prepared, node->inputs.items[0]));
            store_result(p, node, node->inputs.items[0]->tensor);
        }
    }
}

// The key that the reader's own module had for the weight, if the exporter listed one that the file lacks.
static const char *own_key(Storer *p, const Value *value, const Node *reader) {
    const char *path = recorded_module(&p->records, reader).path;
    const Value *operand = value_at(reader->inputs, 0);
    // The optimizer leaves a node that it made without a module.
    if (!path && operand && operand->producer)
        path = recorded_module(&p->records, operand->producer).path;
    // A module may also compute with a weight of its child.
    for (const char *dot = value->name; path && (dot = strchr(dot + 1, '.'));) {
        const char *key = text(p->r->arena, "%s%s", path, dot);
        if (table_get(&p->records.lost, key))
            return key;
    }
    return NULL;
}

// An embedding and a product share a weight on purpose, and so do layers with a larger one than the exporter compares.
static bool is_tied(const Value *value) {
    bool readers_differ = false;
    EACH_READER (use, value)
        readers_differ |= !same_text(use->node->op_type, value->readers->node->op_type);
    return value->tensor->dims.count > 1 && (readers_differ || tensor_count(value->tensor) > COMPARED_ELEMENTS);
}

// What tells apart the modules that had a nameless weight each; NULL for a reader that had none.
static const char *module_mark(Storer *p, const Node *reader) {
    const char *path = recorded_module(&p->records, reader).path;
    if (path)
        return table_get(&p->records.bereft, path) ? path : NULL;
    // A fused layer has lost its module, but not its first weight.
    return reader->op && reader->op->row.layer ? text(p->r->arena, " %p", (const void *)value_at(reader->inputs, 1))
                                               : NULL;
}

// PyTorch's newer exporter stores equal weights once too, under one name.
static void untie(Storer *p, Value *value) {
    bool is_recorded = recorded_key(&p->records, value) != NULL;
    Table copies = {0};
    LIST(const Use *) readers = {0};
    if (is_recorded && is_tied(value))
        return;
    EACH_READER (use, value)
        PUSH(p->r->arena, readers, use);
    EACH (use, readers) {
        Node *reader = (*use)->node;
        const char *name = is_recorded ? own_key(p, value, reader) : module_mark(p, reader);
        Value **copy = name ? (Value **)table_slot(p->r->arena, &copies, name) : NULL;
        if (!copy || (!*copy && !can_copy(p, value)))
            continue;
        if (!*copy) {
            *copy = new_value(p->r, fresh_name(&p->r->names, is_recorded ? name : "val_0", ""), (Fact){0});
            add_initializer(p->r, value->graph, *copy, value->tensor);
            set_provenance(p, *copy, provenance_of(p->prepared, value));
            (*copy)->is_tunable = true;
        }
        replace_input(p->r, reader, use_position(*use), *copy);
    }
}

void store_constants(Rewriter *r, Prepared *prepared) {
    Storer storer = {r, prepared, read_records(r->model), bulk_of(r->model).constant_bytes + SPARE_BYTES};
    EACH (graph, r->model->graphs) {
        store_in(&storer, *graph);
        for (size_t i = 0, count = (*graph)->initializers.count; i < count && storer.records.has_listing; i++) {
            Value *value = (*graph)->initializers.items[i];
            if (value->is_tunable && tensor_count(value->tensor) > 1 && value->uses > 1)
                untie(&storer, value);
        }
    }
}
