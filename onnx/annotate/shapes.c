#include "onnx/annotate/annotate.h"
#include "onnx/proto/export.h"
#include "onnx/rewrite/declare.h"

void store_inferred_types(Analysis *analysis) {
    Rewriter *r = open_rewriter(analysis);
    declare_inferred_types(r);
    close_rewriter(r);
    export_model(analysis->model);
}
