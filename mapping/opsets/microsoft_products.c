// ONNX Runtime's fused products, and its other operators on matrices, in standard operators.
#include "mapping/opsets/numbers.h"
#include "mapping/opsets/spatial.h"

// transBatch moves the first axis behind the batch axes, before the last two are swapped. A list stays as it is.
static Value *fused_factor(Builder *b, Value *x, const char *batch_attribute, const char *attribute) {
    bool moves_batch = attr_int(b->site, batch_attribute), swaps = attr_int(b->site, attribute);
    int rank = moves_batch || swaps ? rank_of(b, x) : 0;
    if (rank < 2)
        return x;
    int64_t order[MAX_RANK];
    for (int axis = 0; axis < rank - 2; axis++)
        order[axis] = axis + moves_batch;
    order[rank - 2 + swaps] = moves_batch ? 0 : rank - 2;
    order[rank - 1 - swaps] = rank - 1;
    return transpose(b, x, (Ints){order, (size_t)rank});
}

static Value *lower_fused_matmul(Builder *b, Site *s) {
    float alpha = attr_float(s, "alpha");
    Value *factors[2];
    // A product may overflow 16 bits before alpha makes it small.
    for (size_t i = 0; i < COUNT(factors); i++)
        factors[i] = fused_factor(b, alpha == 1 ? input_value(s, i) : working_input(b, i),
                                  i ? "transBatchB" : "transBatchA", i ? "transB" : "transA");
    return as_result(b, times(b, EMIT(b, "MatMul", factors[0], factors[1]), alpha));
}

// The activation's own attributes come with a prefix.
static Value *activated(Builder *b, Site *s, Value *y) {
    static const char *const names[] = {"alpha", "beta", "gamma"};
    if (!has_attr(s, "activation"))
        return y;
    const char *name = attr_string(s, "activation");
    const char *scaled = same_text(name, "ScaledTanh")           ? "Tanh"
                         : same_text(name, "ParametricSoftplus") ? "Softplus"
                                                                 : NULL;
    if (scaled)
        return times(b, EMIT(b, scaled, times(b, y, attr_float(s, "activation_beta"))),
                     attr_float(s, "activation_alpha"));
    const Operator *op = registry_find(s->analysis->registry, ONNX_DOMAIN, name);
    Attribute attributes[COUNT(names)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT(names) && op; i++)
        if (formal_attribute(op->versions.items[op->versions.count - 1].signature, names[i]))
            attributes[count++] = FLOAT_ATTR(names[i], attr_float(s, text(b->arena, "activation_%s", names[i])));
    return EMIT_WITH(b, name, ((Attributes){attributes, count}), y);
}

static Value *lower_fused_gemm(Builder *b, Site *s) {
    Attributes attributes =
        ATTRS(FLOAT_ATTR("alpha", attr_float(s, "alpha")), FLOAT_ATTR("beta", attr_float(s, "beta")),
              INT_ATTR("transA", attr_int(s, "transA")), INT_ATTR("transB", attr_int(s, "transB")));
    return activated(b, s, EMIT_WITH(b, "Gemm", attributes, input_value(s, 0), input_value(s, 1), input_value(s, 2)));
}

static Value *lower_gemm_fast_gelu(Builder *b, Site *s) {
    Value *y = EMIT(b, "MatMul", input_value(s, 0), input_value(s, 1));
    y = has_input(s, 2) ? EMIT(b, "Add", y, input_value(s, 2)) : y;
    return EMIT_WITH(b, "Gelu", ATTRS(STRING_ATTR("approximate", "tanh")), y);
}

static Value *squared_lengths(Builder *b, Value *rows) {
    return reduce(b, "ReduceSum", EMIT(b, "Mul", rows, rows), INT_LIST(1), true);
}

// By a product, as the runtime does it, which spares a difference for each pair of rows.
static Value *lower_distances(Builder *b, Site *s) {
    bool is_squared = attr_is(s, "metric", "sqeuclidean");
    if (!is_squared && !attr_is(s, "metric", "euclidean"))
        return refuse(b, "ONNX Runtime computes only Euclidean distances");
    Value *x = input_value(s, 0), *y = input_value(s, 1);
    Value *squares = times(b, EMIT(b, "MatMul", x, transpose(b, y, INT_LIST(1, 0))), -2);
    squares = EMIT(b, "Add", squares, squared_lengths(b, x));
    squares = EMIT(b, "Abs", EMIT(b, "Add", squares, transpose(b, squared_lengths(b, y), INT_LIST(1, 0))));
    return is_squared ? squares : EMIT(b, "Sqrt", squares);
}

static Value *lower_trilu(Builder *b, Site *s) {
    return EMIT_WITH(b, "Trilu", ATTRS(INT_ATTR("upper", attr_int(s, "upper"))), input_value(s, 0),
                     has_input(s, 1) ? as_scalar(b, input_value(s, 1)) : NULL);
}

static const OpDef rows[] = {
    {"CDist", .lower = lower_distances},
    {"FusedGemm", .lower = lower_fused_gemm},
    {"FusedMatMul", .lower = lower_fused_matmul},
    {"GemmFastGelu", .lower = lower_gemm_fast_gelu},
    {"TransposeMatMul", .lower = lower_fused_matmul},
    {"Trilu", .lower = lower_trilu},
};

const Family microsoft_products_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
