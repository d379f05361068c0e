#include "onnx/module/prepare.h"

#include "onnx/annotate/call.h"
#include "onnx/check/constants.h"
#include "onnx/convert/opset_change.h"
#include "onnx/convert/pipeline.h"
#include "onnx/evaluate/stored.h"
#include "onnx/module/records.h"
#include "onnx/proto/import.h"
#include "onnx/proto/tensors.h"
#include "onnx/rewrite/defaults.h"

// It has the normalizations, activations and attention that PyTorch has as one call.
enum { MODULE_OPSET = 23 };
enum { LOWERING_ROUNDS = 4 };
// Copies of weights may double the file, and add this much.
enum { SPARE_BYTES = 1 << 20 };

// These would share work between blocks, so that no two were alike, or hide sizes that a module states by name.
#define SKIPPED_PATTERNS "merge-constants merge-twins merge-sizes rebuild-sizes fix-reshape-targets"

typedef struct {
    Pipeline pipeline;
    Prepared prepared;
    Records records;
    int64_t spare_bytes; // For copies of weights.
} Preparer;

Provenance provenance_of(const Prepared *prepared, const Value *value) {
    const Provenance *found = table_find(&prepared->provenances, (const void *)&value, sizeof(void *));
    return found ? *found : (Provenance){0};
}

static void set_provenance(Preparer *p, const Value *value, Provenance provenance) {
    Arena *arena = p->pipeline.arena;
    table_entry_copying(arena, &p->prepared.provenances, (const void *)&value, sizeof(void *))->value =
        COPY_ARRAY(arena, Provenance, &provenance, 1);
}

static const Tensor *tensor_of_constant(Preparer *p, const Node *node) {
    const Fact *fact = fact_of(p->pipeline.r->analysis, first_result(node));
    Document *document = p->pipeline.model->document;
    const Attribute *list = node->attributes.items;
    if (fact->tensor || !elements_identity(first_result(node)))
        return fact->tensor ? fact->tensor : tensor_of_contents(document, fact);
    bool floats = list->type == ATTRIBUTE_FLOATS;
    int64_t count = (int64_t)(floats ? list->floats.count : list->ints.count);
    Bytes raw = floats ? (Bytes){list->floats.count * sizeof(float), (const char *)list->floats.items}
                       : (Bytes){list->ints.count * sizeof(int64_t), (const char *)list->ints.items};
    return new_tensor(document, floats ? ELEMENT_FLOAT : ELEMENT_INT64, (Ints){&count, 1}, raw);
}

static void note_stored(Preparer *p, const Value *value) {
    const void *identity = elements_identity(value);
    set_provenance(p, value,
                   (Provenance){table_find(&p->prepared.first.keys, (const void *)&identity, sizeof identity),
                                value->producer != NULL});
}

// What a checkpoint may hold, of the original model or of a module from release 0.1.0, must stay as it is.
static void protect(Preparer *p, Value *value) {
    Provenance provenance = provenance_of(&p->prepared, value);
    const Tensor *tensor = value->tensor;
    value->is_tunable =
        !value->is_sparse && element_is_float(tensor->element) && element_info(tensor->element)->bits > 8 &&
        ((provenance.first_key && tensor->dims.count) || (!provenance.was_node && recorded_key(&p->records, value)));
}

static void store_result(Preparer *p, Node *node, const Tensor *tensor) {
    Value *result = first_result(node);
    give_sole_name(p->pipeline.r, result);
    make_result_constant(p->pipeline.r, result, tensor);
    erase_node(p->pipeline.r, node);
    protect(p, result);
}

// TorchScript stores equal weights once, and copies them to the others' names.
static bool is_weight_of_its_own(Preparer *p, const Node *node) {
    const Value *source = value_at(node->inputs, 0);
    if (!p->records.is_from_pytorch || !source || !source->is_tunable || !same_text(node->domain, ONNX_DOMAIN) ||
        !same_text(node->op_type, p->pipeline.r->analysis->registry->primitives->copy) ||
        tensor_bytes(source->tensor) > p->spare_bytes)
        return false;
    p->spare_bytes -= tensor_bytes(source->tensor);
    return true;
}

static void store_constants(Preparer *p, Graph *graph) {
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
            set_provenance(p, result, provenance_of(&p->prepared, node->inputs.items[0]));
            store_result(p, node, node->inputs.items[0]->tensor);
        }
    }
}

// Older opsets have exact calls too, so a model that cannot be raised stays.
static void raise_opset(Pipeline *p) {
    const Opset *opset = find_opset(p->model->opsets, ONNX_DOMAIN);
    if (opset && opset->version >= MODULE_OPSET)
        return;
    Goal goal = {0};
    PUSH(p->arena, goal.opsets, (Opset){ONNX_DOMAIN, MODULE_OPSET});
    OpsetChange change = begin_opset_change(p->r, &goal, false);
    change_all_nodes(&change);
    (change.refused.count ? undo_opset_change : keep_opset_change)(&change);
    settle(p->r);
}

// A fused node hides its layers. A quantized one has none, and its call is shorter than its lowering.
static bool is_better_lowered(Arena *scratch, Site *s) {
    bool is_fused = !same_text(s->node->domain, ONNX_DOMAIN) || s->op->signature->alias;
    return (is_fused && !s->op->row.statistics && !s->op->row.layer) ||
           (!s->op->row.write_block && !call_for(scratch, s).expression);
}

// Tells whether it changed anything.
static bool rewrite_nodes(Pipeline *p) {
    Replacer *replacer = new_replacer(p->r, (Targets){0});
    bool changed = false;
    EACH (graph, p->model->graphs)
        EACH (each, (*graph)->nodes) {
            Node *node = *each;
            Site s = site_of(p->r->analysis, node);
            if (node->is_erased || !node->op || is_faulty(&s) || node->op->has_users_call)
                continue;
            Arena scratch = {0};
            if (node->op->row.for_module)
                replace_if_needed(replacer, node, node->op->row.for_module);
            if (!node->is_erased && node->op->row.lower && is_better_lowered(&scratch, &s))
                replace_by_lowering(replacer, node);
            arena_free(&scratch);
            changed |= node->is_erased;
        }
    sweep(p->r);
    return changed;
}

static void improve(Pipeline *p) {
    raise_opset(p);
    // What a lowering emits may need one in turn.
    for (int round = 0; round < LOWERING_ROUNDS && infer_by_proof(p) && rewrite_nodes(p); round++)
        continue;
    settle(p->r);
    // Simplifying would drop a Dropout, which training needs.
    EACH (graph, p->model->graphs)
        EACH (node, (*graph)->nodes)
            (*node)->is_pinned = (*node)->op && (((*node)->op->row.layer && !has_trait((*node)->op, PURE)) ||
                                                 (*node)->op->has_users_call);
    if (!has_errors(p->findings))
        simplify(p);
}

Prepared prepare_model(const Analysis *original, bool improves, Findings *findings) {
    Arena *arena = original->model->arena;
    Model *model = import_model(arena, original->model->document);
    Findings repeated = {0};
    Analysis *analysis = check_model(model, original->registry, (CheckOptions){.will_move_weights = true}, &repeated);
    findings_free(&repeated);
    Preparer preparer = {{open_rewriter(analysis), model, arena, .goal = {.skipped = words_of(arena, SKIPPED_PATTERNS)},
                          NEW(arena, Conversion), findings},
                         {.first = first_names(analysis)},
                         read_records(model),
                         bulk_of(model).constant_bytes + SPARE_BYTES};
    Pipeline *p = &preparer.pipeline;
    if (model->ir_version <= OLDEST_IR_VERSION)
        leave_oldest_ir_version(p);
    unlist_initializers(p->r);
    settle(p->r);
    if (model->functions.count) {
        name_calls_as_modules(model);
        inline_calls(p);
    }
    for (size_t i = 0; i < model->graphs.count && !has_errors(findings); i++)
        store_constants(&preparer, model->graphs.items[i]);
    if (improves && !has_errors(findings) && infer_by_proof(p))
        improve(p);
    if (!has_errors(findings))
        preparer.prepared.analysis = check_rewritten(p->r, (CheckOptions){.ignore_declared_shapes = improves}, NULL);
    close_rewriter(p->r);
    return preparer.prepared;
}
