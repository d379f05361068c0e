#include "onnx/proto/breadth.h"

#include "onnx/base/limits.h"
#include "onnx/base/table.h"
#include "onnx/base/text.h"

static void mark_domains(Arena *arena, Table *domains, OpsetProto *const *imports, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_mark(arena, domains, or_empty(imports[i]->domain), strlen(or_empty(imports[i]->domain)));
}

const char *excess_breadth(Arena *arena, const ModelProto *model) {
    if (model->n_opset_import > MAX_IMPORTS)
        return text(arena, "the model has %zu opset imports; the limit is %d", model->n_opset_import, MAX_IMPORTS);
    Table domains = {0};
    mark_domains(arena, &domains, model->opset_import, model->n_opset_import);
    for (size_t i = 0; i < model->n_functions; i++) {
        const FunctionProto *function = model->functions[i];
        size_t attributes = function->n_attribute + function->n_attribute_proto;
        if (attributes > MAX_FUNCTION_ATTRIBUTES)
            return text(arena, "the function %s has %zu attributes; the limit is %d", or_empty(function->name),
                        attributes, MAX_FUNCTION_ATTRIBUTES);
        if (function->n_opset_import > MAX_IMPORTS)
            return text(arena, "the function %s has %zu opset imports; the limit is %d", or_empty(function->name),
                        function->n_opset_import, MAX_IMPORTS);
        // Inlining gives the model the imports of all its functions.
        mark_domains(arena, &domains, function->opset_import, function->n_opset_import);
        if (domains.count > MAX_IMPORTS)
            return text(arena, "the model and its functions import more than %d domains", MAX_IMPORTS);
    }
    return NULL;
}
