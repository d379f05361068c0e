// The multiply-adds of recurrent layers.
#include "mapping/loops/recurrent.h"

#include "mapping/loops/counts.h"

Dim macs_of_recurrent(Site *s) {
    Shape x = input_shape(s, 0);
    return dim_mul(dim_mul(shape_dim(x, 0), shape_dim(x, 1)), dim_add(input_elements(s, 1), input_elements(s, 2)));
}

static const OpDef rows[] = {
    {"GRU", .macs = macs_of_recurrent},
    {"LSTM", .macs = macs_of_recurrent},
    {"RNN", .macs = macs_of_recurrent},
};

const Family recurrent_loops = FAMILY(ONNX_DOMAIN, rows);
