// The loop nests of ONNX Runtime's fused products.
#include "mapping/loops/counts.h"
#include "mapping/loops/linear.h"

static const OpDef rows[] = {
    {"CDist", .macs = uncounted},
    {"FusedGemm", .loops = loops_of_product},
    {"FusedMatMul", .loops = loops_of_product},
    {"FusedMatMulActivation", .loops = loops_of_product},
    {"GemmFastGelu", .loops = loops_of_product},
    {"GemmFloat8", .macs = uncounted},
    {"SparseToDenseMatMul", .macs = uncounted},
    {"TransposeMatMul", .loops = loops_of_product},
};

const Family microsoft_products_loops = FAMILY(MICROSOFT_DOMAIN, rows);
