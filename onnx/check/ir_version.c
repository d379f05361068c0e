// Which IR version a model's features call for.
#include "onnx/check/check.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    IrNeed need;
} Highest;

static void need(Highest *highest, int version, const char *what, const char *name) {
    if (version > highest->need.version)
        highest->need = (IrNeed){version, name ? text(highest->arena, "%s '%s'", what, name) : what};
}

static void need_element(Highest *highest, Element element) {
    need(highest, element_info(element)->ir_version, "the element type", element_name(element));
}

static void need_type(Highest *highest, const Type *type) {
    for (; type; type = type->inner) {
        if (type->kind == TYPE_OPTIONAL || type->kind == TYPE_SPARSE)
            need(highest, 8, type->kind == TYPE_SPARSE ? "the sparse tensor type" : "the optional type", NULL);
        need_element(highest, type->element);
    }
}

static void need_declared(Highest *highest, const Value *value) {
    for (const Declaration *it = value ? value->declarations : NULL; it; it = it->next)
        need_type(highest, &it->type);
}

static void need_graph(Highest *highest, const Graph *graph) {
    EACH (input, graph->inputs)
        need_declared(highest, *input);
    EACH (initializer, graph->initializers) {
        const Value *value = *initializer;
        if (value->is_sparse)
            need(highest, 6, "the sparse initializer", value->name);
        else
            need_element(highest, value->tensor->element);
        if (value->origin == FROM_INITIALIZER)
            need(highest, 4, "having no input for the initializer", value->name);
    }
    EACH (node, graph->nodes) {
        EACH (output, (*node)->outputs)
            need_declared(highest, *output);
        EACH (attribute, (*node)->attributes) {
            if (attribute->type == ATTRIBUTE_SPARSE_TENSOR)
                need(highest, 6, "the sparse attribute", attribute->name);
            if (attribute->type == ATTRIBUTE_TENSOR && !attribute->malformed && !attribute->reference)
                need_element(highest, attribute->tensor->element);
        }
    }
    if (graph->has_quantization_annotations)
        need(highest, 5, "a quantization annotation", NULL);
}

static void need_functions(Highest *highest, const Model *model) {
    EACH (function, model->functions) {
        need(highest, 8, "the local function", (*function)->name);
        EACH (parameter, (*function)->parameters)
            need(highest, parameter->type ? 9 : 0, "a default for the function attribute", parameter->name);
        need(highest, *(*function)->overload ? 10 : 0, "the function overload", (*function)->overload);
    }
}

int ir_version_for_functions(const Model *model) {
    Highest highest = {model->arena, {OLDEST_IR_VERSION}};
    need_functions(&highest, model);
    return highest.need.version;
}

static void need_features(Highest *highest, const Model *model) {
    EACH (graph, model->graphs)
        need_graph(highest, *graph);
    need_functions(highest, model);
    need(highest, model->has_training_info ? 7 : 0, "training information", NULL);
    need(highest, model->has_device_configurations ? 11 : 0, "a multi-device configuration", NULL);
}

IrNeed ir_version_for_features(const Model *model) {
    Highest highest = {model->arena, {OLDEST_IR_VERSION, "an opset import"}};
    need_features(&highest, model);
    return highest.need;
}

IrNeed lowest_ir_version(const Model *model) {
    Highest highest = {model->arena, {OLDEST_IR_VERSION, "an opset import"}};
    // ONNX Runtime's optimizer imports the newest opset of every domain, used or not.
    Opsets unused = unused_imports(model);
    EACH (opset, model->opsets)
        if (ir_version_for_opset(*opset) > highest.need.version && !find_opset(unused, opset->domain))
            highest.need = (IrNeed){ir_version_for_opset(*opset),
                                    text(model->arena, "opset %" PRId64 " of %s", opset->version, opset->domain),
                                    .is_for_opset = true};
    need_features(&highest, model);
    return highest.need;
}
