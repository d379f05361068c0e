#include "mapping/patterns/linear.h"

#include "mapping/ops/movement.h"
#include "mapping/patterns/match.h"

// Runtimes know a quantized product by its MatMul, and have no Gemm for integers.
static bool could_be_gemm(const Site *product) {
    for (size_t i = 0; i < 2; i++)
        if (input_shape(product, i).rank != 2 || is_made_by(input_value(product, i), "DequantizeLinear"))
            return false;
    return element_is_float(input_element(product, 0)) && !value_at(product->node->inputs, 2);
}

// A MatMul of two matrices is a Gemm without attributes.
static Value *emit_gemm(Builder *b, const Site *product, Values inputs) {
    if (same_text(product->node->op_type, "Gemm"))
        return emit_like(b, product, inputs).items[0];
    carry_on(b, product->node);
    return emit(b, (NodeSpec){"Gemm", inputs, product->attributes}).items[0];
}

Value *fuse_addend(Builder *b, Site *s) {
    for (size_t i = 0; i < 2 && broadcasts_plainly(s); i++) {
        Site product;
        if ((!is_sole_result_of(b, input_value(s, i), "MatMul", &product) &&
             !is_sole_result_of(b, input_value(s, i), "Gemm", &product)) ||
            product.node->graph != s->node->graph || !could_be_gemm(&product) ||
            !broadcasts_into(input_shape(s, !i), input_shape(s, i)))
            continue;
        product = without_attribute(b, product, "beta");
        return emit_gemm(b, &product, inputs_with(b, &product, 2, input_value(s, !i)));
    }
    return NULL;
}

static Value *fuse_transpose(Builder *b, Site *s) {
    static const char *const flags[] = {"transA", "transB"};
    for (size_t i = 0; i < 2; i++) {
        Site swap;
        if (!is_sole_result_of(b, input_value(s, i), "Transpose", &swap) || input_shape(s, i).rank != 2 ||
            transposed_axis(attr_ints(&swap, "perm"), 0, 2) != 1 ||
            is_made_by(input_value(&swap, 0), "DequantizeLinear") ||
            (same_text(s->node->op_type, "MatMul") && !could_be_gemm(s)))
            continue;
        Site flipped = with_attribute(b, *s, INT_ATTR(flags[i], !attr_int(s, flags[i])));
        return emit_gemm(b, &flipped, inputs_with(b, s, i, input_value(&swap, 0)));
    }
    return NULL;
}

static const OpDef rows[] = {
    {"Gemm", .patterns = PATTERNS(FUSE_GEMM(fuse_transpose))},
    {"MatMul", .patterns = PATTERNS(FUSE_GEMM(fuse_transpose))},
};

const Family linear_patterns = FAMILY(ONNX_DOMAIN, rows);
