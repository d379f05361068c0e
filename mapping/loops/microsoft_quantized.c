// The loop nests of ONNX Runtime's quantized operators.
#include "mapping/loops/linear.h"
#include "mapping/loops/recurrent.h"
#include "mapping/loops/reduce.h"

static const OpDef rows[] = {
    {"DynamicQuantizeLSTM", .macs = macs_of_recurrent}, {"DynamicQuantizeMatMul", .loops = loops_of_product},
    {"MatMulInteger16", .loops = loops_of_product},     {"MatMulIntegerToFloat", .loops = loops_of_product},
    {"QGemm", .loops = loops_of_quantized_product},     {"QLinearReduceMean", .loops = loops_of_reduce},
    {"ReduceSumInteger", .loops = loops_of_reduce},
};

const Family microsoft_quantized_loops = FAMILY(MICROSOFT_DOMAIN, rows);
