// ONNX Runtime's mixtures of experts in standard operators. Every expert runs on every token, and the chosen results
// are picked afterwards: more work than the runtime does, but no size depends on the routing.
#include "mapping/opsets/indexing.h"
#include "mapping/opsets/microsoft_codes.h"

#include <math.h>

enum { INPUT, ROUTER };

typedef struct {
    int number;
    int64_t experts, inputs, outputs;
} Layer;

static size_t part_of(const Site *s, int layer, const char *part) {
    return input_named(s, text(s->arena, "fc%d_%s", layer, part));
}

static int64_t weights_per_element(const Site *s) {
    return part_of(s, 1, "scales") == SIZE_MAX ? 1 : 8 / attr_int(s, "expert_weight_bits");
}

static Value *dequantized_weights(Builder *b, Site *s, Layer layer) {
    size_t scales = part_of(s, layer.number, "scales");
    int rank = rank_of(b, input_value(s, scales));
    int64_t blocks = rank == 3 ? known_size(b, scales, 2) : 1, rows = layer.experts * layer.outputs;
    Value *zero_points = input_value(s, part_of(s, layer.number, "zero_points"));
    if (blocks > 1 && !attr_int(s, "block_size"))
        return refuse(b, "it has several scales for a row, but no block_size");
    PackedMatrix matrix = {.codes = input_value(s, part_of(s, layer.number, "experts_weights")),
                           .scales = input_value(s, scales),
                           .zero_points = zero_points,
                           .bits = attr_int(s, "expert_weight_bits"),
                           .block = blocks > 1 ? attr_int(s, "block_size") : layer.inputs,
                           .rows = rows,
                           .columns = layer.inputs,
                           .stored_columns = layer.inputs,
                           .zero_rows = zero_points && rank_of(b, zero_points) == 2 ? layer.experts : rows};
    return dequantized_matrix(b, &matrix);
}

// Gives [experts, tokens, outputs]. Whichever way round the weights are declared, each output has one row of them.
static Value *through_layer(Builder *b, Site *s, Layer layer, Value *x) {
    Value *weights = part_of(s, layer.number, "scales") == SIZE_MAX
                         ? input_value(s, part_of(s, layer.number, "experts_weights"))
                         : dequantized_weights(b, s, layer);
    weights = with_dims(b, weights, INT_LIST(layer.experts, layer.outputs, layer.inputs));
    Value *y = EMIT(b, "MatMul", x, transpose(b, alike(b, weights, x), INT_LIST(0, 2, 1)));
    Value *bias = input_value(s, part_of(s, layer.number, "experts_bias"));
    return bias ? EMIT(b, "Add", y, alike(b, with_dims(b, bias, INT_LIST(layer.experts, 1, layer.outputs)), y)) : y;
}

static Value *every_other(Builder *b, Value *x, int64_t first) {
    return EMIT(b, "Slice", x, INTS(b, first), INTS(b, INT64_MAX), INTS(b, 2), INTS(b, 2));
}

// Gates and the numbers that they let through take turns.
static Value *swiglu(Builder *b, Site *s, Value *x) {
    Value *gate = every_other(b, x, 0), *linear = every_other(b, x, 1);
    float limit = attr_float_or(s, "swiglu_limit", INFINITY);
    if (limit < INFINITY) {
        gate = EMIT(b, "Min", gate, scalar_like(b, x, limit));
        linear = EMIT(b, "Clip", linear, scalar_like(b, x, -limit), scalar_like(b, x, limit));
    }
    gate = gated_by_sigmoid(b, gate, attr_float(s, "activation_alpha"));
    return EMIT(b, "Mul", gate, plus(b, linear, attr_float(s, "activation_beta")));
}

static Value *activated(Builder *b, Site *s, Value *x) {
    if (attr_is(s, "activation_type", "swiglu"))
        return swiglu(b, s, x);
    if (attr_is(s, "activation_type", "relu"))
        return EMIT(b, "Relu", x);
    if (attr_is(s, "activation_type", "gelu"))
        return EMIT_WITH(b, "Gelu", ATTRS(STRING_ATTR("approximate", "tanh")), x);
    if (attr_is(s, "activation_type", "silu"))
        return gated_by_sigmoid(b, x, 1);
    return attr_is(s, "activation_type", "identity") ? x : refuse(b, "onnxvet does not know its activation_type");
}

// Both are [tokens, k].
typedef struct {
    Value *experts, *shares;
} Routes;

// ONNX Runtime's TopK crashes without a row, so it gets a spare one where there may be no tokens.
static Routes highest(Builder *b, Value *scores, int64_t count) {
    bool has_rows = dim_proves(shape_dim(value_shape(b, scores), 0), GREATER, dim_of(0));
    scores = has_rows ? scores : EMIT(b, "Pad", scores, INTS(b, 1, 0, 0, 0));
    Values best = emit(b, (NodeSpec){"TopK", VALUES(scores, INTS(b, count)), .output_count = 2});
    if (has_rows)
        return (Routes){best.items[1], best.items[0]};
    Value *places = slice(b, best.items[1], 0, 1, INT64_MAX);
    return (Routes){places, slice(b, best.items[0], 0, 1, INT64_MAX)};
}

// Among equals the runtime takes the last expert and TopK the first, so they are ranked backward.
static Routes routes_of(Builder *b, Site *s, int64_t experts) {
    bool normalizes = attr_int(s, "normalize_routing_weights") || part_of(s, 1, "scales") != SIZE_MAX;
    Value *scores = real_input(b, ROUTER);
    scores = normalizes ? scores : EMIT(b, "Softmax", scores);
    scores = EMIT(b, "Slice", scores, INTS(b, -1), INTS(b, INT64_MIN), INTS(b, 1), INTS(b, -1));
    Routes best = highest(b, scores, attr_int(s, "k"));
    Value *chosen = EMIT(b, "Sub", const_int(b, experts - 1), best.experts);
    return (Routes){chosen, normalizes ? EMIT(b, "Softmax", best.shares) : best.shares};
}

// From [experts, tokens, hidden] to [tokens, hidden].
static Value *mixed(Builder *b, Value *results, Routes routes) {
    Value *tokens = size_of(b, results, 1), *starts = EMIT(b, "Mul", routes.experts, tokens);
    Value *places = EMIT(b, "Add", starts, index_ramp(b, tokens, 1));
    Value *chosen = gather_forward(b, EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", 2)), results), places, 0);
    Value *shares = unsqueeze(b, alike(b, routes.shares, chosen), INT_LIST(2));
    return reduce(b, "ReduceSum", EMIT(b, "Mul", chosen, shares), INT_LIST(1), false);
}

static void refuse_other_providers_forms(Builder *b, Site *s) {
    refuse_later_forms(b, s->op->signature->inputs.count,
                       "activation_alpha activation_beta activation_type block_size expert_weight_bits k "
                       "normalize_routing_weights swiglu_fusion swiglu_limit use_sparse_mixer");
    if (has_input(s, part_of(s, 3, "experts_weights")))
        refuse(b, "ONNX Runtime computes fc3 only on a GPU");
    if (attr_int(s, "use_sparse_mixer"))
        refuse(b, "ONNX Runtime computes use_sparse_mixer=1 only on a GPU");
    if (attr_is(s, "activation_type", "swiglu") && attr_int(s, "swiglu_fusion") != 1)
        refuse(b, "ONNX Runtime's CPU provider computes swiglu only with swiglu_fusion=1");
    if (has_input(s, input_named(s, "router_weights")))
        refuse(b, "onnxvet does not know how it uses router_weights");
}

static Value *lower_experts(Builder *b, Site *s) {
    refuse_other_providers_forms(b, s);
    size_t down = part_of(s, 2, "experts_weights");
    int64_t experts = known_size(b, down, 0), hidden = known_size(b, INPUT, -1);
    // The count for both layers bounds every product below.
    int64_t weights =
        element_count(INT_LIST(2, experts, known_size(b, down, 1), known_size(b, down, 2), weights_per_element(s)));
    int64_t between = weights / 2 / experts / hidden;
    if (between <= 0)
        return refuse(b, "the size between its layers does not follow from %s", input_label(s, down));
    Layer first = {1, experts, hidden, attr_is(s, "activation_type", "swiglu") ? 2 * between : between};
    Value *x = input_value(s, INPUT), *tokens = EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", -1)), x);
    Value *y = activated(b, s, through_layer(b, s, first, tokens));
    y = through_layer(b, s, (Layer){2, experts, between, hidden}, y);
    return reshape_like(b, mixed(b, y, routes_of(b, s, experts)), x);
}

static const OpDef rows[] = {
    {"MoE", .lower = lower_experts},
    {"QMoE", .lower = lower_experts},
};

const Family microsoft_experts_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
