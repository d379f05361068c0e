#include "onnx/annotate/annotate.h"
#include "onnx/model/declare.h"

static Type inferred_type(const Value *value, void *analysis) {
    return fact_of(analysis, value)->type;
}

void store_inferred_types(Analysis *analysis) {
    // A function's values differ from call to call, and runtimes would hold every call to one declaration.
    EACH (graph, analysis->model->graphs)
        if (!(*graph)->function)
            declare_types(analysis->model, *graph, KEEP_DECLARED_SIZES, inferred_type, analysis);
}
