#include "onnx/annotate/annotate.h"
#include "onnx/proto/declare.h"

static Type inferred_type(const Value *value, void *analysis) {
    return fact_of(analysis, value)->type;
}

static void declare_inferred(Analysis *analysis, Staleness staleness) {
    // A function's values differ from call to call, and runtimes would hold every call to one declaration.
    EACH (graph, analysis->model->graphs)
        if (!(*graph)->function)
            declare_types(analysis->model, *graph, staleness, inferred_type, analysis);
}

void store_inferred_types(Analysis *analysis) {
    declare_inferred(analysis, KEEP_DECLARED_SIZES);
}

void refresh_declared_types(Analysis *analysis) {
    declare_inferred(analysis, DROP_DECLARED_SIZES);
}
