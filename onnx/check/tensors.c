// Stored tensors: payloads against dimensions, and external data against its files.
#include "onnx/check/checker.h"
#include "onnx/check/facts.h"
#include "onnx/check/passes.h"
#include "onnx/check/report.h"
#include "onnx/proto/external.h"

static void warn_of_link(Checker *checker, const Tensor *tensor) {
    const char *link = data_link(checker->model->document, tensor);
    const char *location = link ? tensor_location(tensor) : NULL;
    if (link && table_mark(checker->arena, &checker->linked_files, location, strlen(location)))
        report(checker, RULE_TENSOR_EXTERNAL_LINK, (Place){0}, "put a copy of the file in place of the link",
               "the data file '%s' is %s, which onnx.load refuses", location, link);
}

// `what` is "initializer" or "attribute". Tells whether the tensor is faulty.
static bool tell_fault(Checker *checker, TensorFault fault, Place place, const char *what, const char *name,
                       const Tensor *tensor) {
    if (!fault.message && tensor)
        warn_of_link(checker, tensor);
    if (!fault.message)
        return false;
    // One lost or short file is one fault, however many tensors lie in it.
    const char *location = fault.rule == RULE_TENSOR_EXTERNAL_FILE && tensor ? tensor_location(tensor) : NULL;
    if (!location || table_mark(checker->arena, &checker->faulty_files, location, strlen(location)))
        report(checker, fault.rule, place, fault.help, "the %s '%s' %s", what, name, fault.message);
    return true;
}

static void check_initializer(Checker *checker, const Value *value) {
    Document *document = checker->model->document;
    TensorFault fault = value->is_sparse ? sparse_fault(checker->arena, document, value->sparse)
                                         : tensor_fault(checker->arena, document, value->tensor);
    tell_fault(checker, fault, (Place){.graph = value->graph, .value = value->name}, "initializer", value->name,
               value->is_sparse ? NULL : value->tensor);
    // Either the payload or the dimensions are wrong, so neither can be trusted. A lost file casts no such doubt.
    if (fault.message && fault.rule != RULE_TENSOR_EXTERNAL_FILE)
        fact_slot(checker->analysis, value)->disputed = true;
}

static void check_attribute_tensors(Checker *checker, const Node *node, const Attribute *attribute) {
    Document *document = checker->model->document;
    Place place = {node, .value = value_at(node->outputs, 0) ? node->outputs.items[0]->name : NULL};
    bool faulty = false;
    if (attribute->type == ATTRIBUTE_SPARSE_TENSOR)
        faulty = tell_fault(checker, sparse_fault(checker->arena, document, attribute->sparse), place, "attribute",
                            attribute->name, NULL);
    size_t count =
        attribute->type == ATTRIBUTE_TENSORS ? attribute->tensors.count : attribute->type == ATTRIBUTE_TENSOR;
    for (size_t i = 0; i < count; i++) {
        const Tensor *tensor = attribute->type == ATTRIBUTE_TENSORS ? attribute->tensors.items[i] : attribute->tensor;
        faulty |= tell_fault(checker, tensor_fault(checker->arena, document, tensor), place, "attribute",
                             attribute->name, tensor);
    }
    checker->nodes[node->id].broken |= faulty;
}

void check_tensors(Checker *checker, const Graph *graph) {
    for (size_t i = 0; i < graph->initializers.count; i++) {
        prefetch_initializer(graph, i);
        check_initializer(checker, graph->initializers.items[i]);
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        prefetch_constant(graph->nodes, i);
        EACH (attribute, graph->nodes.items[i]->attributes)
            if (!attribute->malformed && !attribute->reference)
                check_attribute_tensors(checker, graph->nodes.items[i], attribute);
    }
}
