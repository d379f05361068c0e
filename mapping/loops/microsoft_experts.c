// The multiply-adds of ONNX Runtime's mixtures of experts.
#include "mapping/loops/counts.h"

// Each token passes through every layer of k experts.
static Dim macs_of_experts(Site *s) {
    static const char *const layers[] = {"fc1_experts_weights", "fc2_experts_weights", "fc3_experts_weights"};
    Shape x = input_shape(s, 0);
    Dim expert = dim_of(0);
    for (size_t i = 0; i < COUNT(layers); i++) {
        Shape weights = input_shape(s, input_named(s, layers[i]));
        if (has_input(s, input_named(s, layers[i])))
            expert = dim_add(expert, dim_mul(shape_dim(weights, 1), shape_dim(weights, 2)));
    }
    Dim tokens = x.rank ? shape_elements(shape_slice(x, 0, x.rank - 1)) : UNKNOWN_DIM;
    return dim_times(dim_mul(tokens, expert), attr_int(s, "k"));
}

static const OpDef rows[] = {
    {"MoE", .macs = macs_of_experts},
    {"QMoE", .macs = uncounted},
};

const Family microsoft_experts_loops = FAMILY(MICROSOFT_DOMAIN, rows);
