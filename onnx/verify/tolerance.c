#include "onnx/verify/tolerance.h"

#include "onnx/check/dead.h"
#include "onnx/precision/numerics.h"

enum { DOUBLE, FLOAT, HALF, BRAIN_HALF, QUANTIZED };

// docs/figures.md has the errors that sound conversions were measured to leave.
static const PrecisionClass classes[] = {
    [DOUBLE] = {"double", 1e-6},       [FLOAT] = {"float", 1e-4},         [HALF] = {"float16", 2e-2},
    [BRAIN_HALF] = {"bfloat16", 5e-2}, [QUANTIZED] = {"quantized", 5e-2},
};

static int class_of(Element element) {
    if (!element_is_float(element) || element == ELEMENT_DOUBLE)
        return DOUBLE;
    return element == ELEMENT_FLOAT      ? FLOAT
           : element == ELEMENT_FLOAT16  ? HALF
           : element == ELEMENT_BFLOAT16 ? BRAIN_HALF
                                         : QUANTIZED;
}

static int higher(int a, int b) {
    return a > b ? a : b;
}

static int class_of_node(Analysis *analysis, const Node *node) {
    Site site = site_of(analysis, node);
    Numerics numerics = site.op && !site.has_open_attribute && !is_faulty(&site) ? numerics_of(&site) : (Numerics){0};
    int lowest = numerics.keeps == FOR_QUANTIZED ? QUANTIZED : DOUBLE;
    EACH (input, node->inputs) {
        Element element = element_of(analysis, *input);
        bool is_packed = numerics.effect == PRODUCT && element_is_integer(element) && element_info(element)->bits <= 8;
        lowest = higher(lowest, is_packed ? QUANTIZED : class_of(element));
    }
    EACH (output, node->outputs)
        lowest = higher(lowest, class_of(element_of(analysis, *output)));
    return lowest;
}

static int class_of_model(Analysis *analysis) {
    int lowest = DOUBLE;
    EACH (graph, analysis->model->graphs)
        EACH (node, (*graph)->nodes)
            lowest = is_dead(*node, NULL) ? lowest : higher(lowest, class_of_node(analysis, *node));
    return lowest;
}

PrecisionClass lowest_precision(Analysis *first, Analysis *second) {
    return classes[higher(class_of_model(first), class_of_model(second))];
}
