// ONNX Runtime's fused convolutions, normalizations and activations, in standard operators.
#include "mapping/opsets/indexing.h"
#include "mapping/opsets/microsoft_quantized.h"
#include "mapping/opsets/numbers.h"

// Adds an input, if the node has it.
static Value *plus_input(Builder *b, Value *x, size_t index) {
    return has_input(b->site, index) ? EMIT(b, "Add", x, alike(b, input_value(b->site, index), x)) : x;
}

static Value *lower_gelu(Builder *b, Site *s) {
    return EMIT(b, "Gelu", plus_input(b, input_value(s, 0), 1));
}

static Value *lower_fast_gelu(Builder *b, Site *s) {
    return EMIT_WITH(b, "Gelu", ATTRS(STRING_ATTR("approximate", "tanh")), plus_input(b, input_value(s, 0), 1));
}

static Value *lower_quick_gelu(Builder *b, Site *s) {
    return as_result(b, gated_by_sigmoid(b, working_input(b, 0), attr_float(s, "alpha")));
}

static Value *lower_bias_split_gelu(Builder *b, Site *s) {
    Attributes in_halves = ATTRS(INT_ATTR("axis", 2), INT_ATTR("num_outputs", 2));
    Values halves = emit(b, (NodeSpec){"Split", VALUES(plus_input(b, input_value(s, 0), 1)), in_halves, 2});
    return EMIT(b, "Mul", halves.items[0], EMIT(b, "Gelu", halves.items[1]));
}

static Value *lower_bias_add(Builder *b, Site *s) {
    return plus_input(b, plus_input(b, input_value(s, 0), 1), 2);
}

// The rows of the bias repeat over the inner or the outer rows of the data, whatever its own shape is.
static Value *lower_bias_softmax(Builder *b, Site *s) {
    Value *x = input_value(s, 0), *rows = EMIT_WITH(b, "Flatten", ATTRS(INT_ATTR("axis", attr_int(s, "axis"))), x);
    Value *width = sizes_of(b, rows, 1, 2), *bias = reshape(b, input_value(s, 1), VALUES(INTS(b, -1), width));
    Value *count = sizes_of(b, bias, 0, 1), *rest = INTS(b, -1);
    if (attr_int(s, "is_inner_broadcast")) {
        rows = reshape(b, rows, VALUES(count, rest, width));
        bias = unsqueeze(b, bias, INT_LIST(1));
    } else {
        rows = reshape(b, rows, VALUES(rest, count, width));
    }
    return reshape_like(b, EMIT_WITH(b, "Softmax", ATTRS(INT_ATTR("axis", 2)), EMIT(b, "Add", rows, bias)), x);
}

// `mean` and `scale` are the places of the outputs for the mean and the inverse deviation.
static void give_statistics(Builder *b, Site *s, Value *x, int64_t axis, bool is_centred, size_t mean, size_t scale) {
    if (!needs_output(b, mean) && !needs_output(b, scale))
        return;
    Ints axes = axis_range(b, axis, axis < 0 ? 0 : rank_of(b, x));
    x = as_real(b, x);
    Value *centre = reduce(b, "ReduceMean", x, axes, true);
    x = is_centred ? EMIT(b, "Sub", x, centre) : x;
    Value *variance = reduce(b, "ReduceMean", EMIT(b, "Mul", x, x), axes, true);
    give_result(b, mean, centre);
    give_result(b, scale, EMIT(b, "Reciprocal", EMIT(b, "Sqrt", plus(b, variance, attr_float(s, "epsilon")))));
}

// The inputs from `scale` on are the factors and, if it centres, any shifts.
static Value *normalized(Builder *b, Site *s, Value *x, bool is_centred, size_t scale) {
    Attributes attributes =
        ATTRS(INT_ATTR("axis", attr_int_or(s, "axis", -1)), FLOAT_ATTR("epsilon", attr_float(s, "epsilon")));
    Value *factors = alike(b, input_value(s, scale), x);
    return as_result(b, is_centred ? EMIT_WITH(b, "LayerNormalization", attributes, x, factors,
                                               alike(b, input_value(s, scale + 1), x))
                                   : EMIT_WITH(b, "RMSNormalization", attributes, x, factors));
}

// Unlike those of ai.onnx, these may have factors and results in another type than the data.
static Value *data_to_normalize(Builder *b, Site *s) {
    Value *x = input_value(s, 0);
    if (attr_int(s, "stash_type") == ELEMENT_DOUBLE || input_element(s, 1) == ELEMENT_DOUBLE)
        return cast_to(b, x, ELEMENT_DOUBLE);
    return input_element(s, 0) == input_element(s, 1) ? x : as_real(b, x);
}

static Value *lower_layer_normalization(Builder *b, Site *s) {
    Value *x = data_to_normalize(b, s);
    give_statistics(b, s, x, attr_int(s, "axis"), true, 1, 2);
    return normalized(b, s, x, true, 1);
}

static Value *lower_simplified_normalization(Builder *b, Site *s) {
    Value *x = data_to_normalize(b, s);
    give_statistics(b, s, x, attr_int(s, "axis"), false, SIZE_MAX, 1);
    return normalized(b, s, x, false, 1);
}

static Value *lower_skip_normalization(Builder *b, Site *s) {
    enum { SKIP = 1, FACTORS, SUM };
    bool is_centred = input_named(s, "beta") != SIZE_MAX;
    Value *sum = plus_input(b, plus_input(b, real_input(b, 0), SKIP), input_named(s, "bias"));
    give_statistics(b, s, sum, -1, is_centred, 1, 2);
    give_result(b, SUM, sum);
    return normalized(b, s, sum, is_centred, FACTORS);
}

enum { WORD_IDS, SEGMENT_IDS, WORDS, POSITIONS, SEGMENTS, GAMMA, BETA, MASK, POSITION_IDS };

static Value *embedded(Builder *b, Site *s, size_t table, size_t ids) {
    return as_real(b, gather_forward(b, input_value(s, table), input_value(s, ids), 0));
}

// Only a 1 counts.
static Value *unmasked_tokens(Builder *b, Site *s) {
    if (!has_input(s, MASK))
        return EMIT(b, "Expand", const_scalar(b, ELEMENT_INT32, 0), sizes_of(b, input_value(s, WORD_IDS), 0, 1));
    Value *ones = cast_to(b, with_number(b, "Equal", input_value(s, MASK), 1), ELEMENT_INT32);
    return reduce(b, "ReduceSum", ones, INT_LIST(1), false);
}

static Value *lower_embed_layer_normalization(Builder *b, Site *s) {
    Value *positions = has_input(s, POSITION_IDS)
                           ? embedded(b, s, POSITIONS, POSITION_IDS)
                           : as_real(b, EMIT(b, "Slice", input_value(s, POSITIONS), INTS(b, 0),
                                             sizes_of(b, input_value(s, WORD_IDS), 1, 2), INTS(b, 0)));
    Value *sum = EMIT(b, "Add", embedded(b, s, WORDS, WORD_IDS), positions);
    if (has_input(s, SEGMENT_IDS))
        sum = EMIT(b, "Add", sum, embedded(b, s, SEGMENTS, SEGMENT_IDS));
    if (needs_output(b, 1))
        give(b, 1, unmasked_tokens(b, s));
    give_result(b, 2, sum);
    return normalized(b, s, sum, true, GAMMA);
}

static Value *channels_first(Builder *b, Value *x, int rank) {
    return move_axis(b, x, rank, rank - 1, 1);
}

static Value *channels_last(Builder *b, Value *x, int rank) {
    return move_axis(b, x, rank, 1, rank - 1);
}

static Value *lower_group_norm(Builder *b, Site *s) {
    enum { X, FACTORS, SHIFTS, SKIP, BIAS };
    bool is_last = attr_int(s, "channels_last");
    Value *x = real_input(b, X), *skip = real_input(b, SKIP);
    if (skip && rank_of(b, skip) == 2)
        skip = unsqueeze(b, skip, is_last ? INT_LIST(1, 2) : INT_LIST(2, 3));
    x = skip ? EMIT(b, "Add", x, skip) : x;
    if (has_input(s, BIAS))
        x = EMIT(b, "Add", x, unsqueeze(b, real_input(b, BIAS), is_last ? (Ints){0} : INT_LIST(1, 2)));
    give_result(b, 1, x);
    Attributes attributes =
        ATTRS(INT_ATTR("num_groups", attr_int(s, "groups")), FLOAT_ATTR("epsilon", attr_float(s, "epsilon")));
    x = is_last ? channels_first(b, x, 4) : x;
    Value *factors = real_input(b, FACTORS);
    Value *y = EMIT_WITH(b, "GroupNormalization", attributes, x, factors, real_input(b, SHIFTS));
    y = attr_int(s, "activation") ? gated_by_sigmoid(b, y, 1) : y;
    return as_result(b, is_last ? channels_last(b, y, 4) : y);
}

static Attributes window_attributes(Builder *b, Site *s) {
    Attribute *kept = NEW_ARRAY(b->arena, Attribute, s->attributes.count);
    size_t count = 0;
    EACH (attribute, s->attributes)
        if (!starts_with(attribute->name, "activation"))
            kept[count++] = *attribute;
    return (Attributes){kept, count};
}

static Value *activated(Builder *b, Site *s, Value *y) {
    Floats given = attr_floats(s, "activation_params");
    float first = given.count > 0 ? given.items[0] : 0, second = given.count > 1 ? given.items[1] : 0;
    if (attr_is(s, "activation", "Clip"))
        return EMIT(b, "Clip", y, scalar_like(b, y, first), scalar_like(b, y, second));
    if (attr_is(s, "activation", "LeakyRelu"))
        return EMIT_WITH(b, "LeakyRelu", ATTRS(FLOAT_ATTR("alpha", first)), y);
    if (attr_is(s, "activation", "HardSigmoid"))
        return EMIT_WITH(b, "HardSigmoid", ATTRS(FLOAT_ATTR("alpha", first), FLOAT_ATTR("beta", second)), y);
    return has_attr(s, "activation") ? EMIT(b, attr_string(s, "activation"), y) : y;
}

static Value *convolved(Builder *b, Site *s, Value *weights) {
    Window w = read_window(s);
    int rank = w.channels_last ? known_window(b, s).rank + 2 : 0;
    Value *x = rank ? channels_first(b, input_value(s, 0), rank) : input_value(s, 0);
    Value *y = EMIT_WITH(b, "Conv", window_attributes(b, s), x, weights, input_value(s, 2));
    return activated(b, s, plus_input(b, rank ? channels_last(b, y, rank) : y, 3));
}

static Value *lower_fused_conv(Builder *b, Site *s) {
    return convolved(b, s, input_value(s, 1));
}

// Only this one has the channels of its weights last too.
static Value *lower_nhwc_conv(Builder *b, Site *s) {
    return convolved(b, s, channels_first(b, input_value(s, 1), known_window(b, s).rank + 2));
}

static Value *lower_nhwc_max_pool(Builder *b, Site *s) {
    int rank = known_window(b, s).rank + 2;
    return channels_last(b, EMIT_WITH(b, "MaxPool", s->attributes, channels_first(b, input_value(s, 0), rank)), rank);
}

static Value *lower_causal_conv(Builder *b, Site *s) {
    enum { INPUT_COUNT = 4 };
    refuse_later_forms(b, INPUT_COUNT, "activation ndim");
    if (attr_int(s, "ndim") != 1)
        return refuse(b, "ONNX Runtime runs it only with ndim=1");
    Attributes attributes = ATTRS(STRING_ATTR("activation", attr_string(s, "activation")));
    Values outputs = emit(b, (NodeSpec){"CausalConvWithState", {s->node->inputs.items, input_count(s)}, attributes, 2});
    give_result(b, 1, outputs.items[1]);
    return outputs.items[0];
}

static Value *lower_grid_sample(Builder *b, Site *s) {
    const char *mode = attr_string(s, "mode");
    Attributes attributes = ATTRS(STRING_ATTR("mode", starts_with(mode, "bi") ? mode + strlen("bi") : mode),
                                  STRING_ATTR("padding_mode", attr_string(s, "padding_mode")),
                                  INT_ATTR("align_corners", attr_int(s, "align_corners")));
    return EMIT_WITH(b, "GridSample", attributes, input_value(s, 0), input_value(s, 1));
}

static const OpDef rows[] = {
    {"BiasAdd", .lower = lower_bias_add},
    {"BiasGelu", .lower = lower_gelu},
    {"BiasSoftmax", .lower = lower_bias_softmax},
    {"BiasSplitGelu", .lower = lower_bias_split_gelu},
    {"CausalConvWithState", .lower = lower_causal_conv},
    {"EmbedLayerNormalization", .lower = lower_embed_layer_normalization},
    {"FastGelu", .lower = lower_fast_gelu},
    {"FusedConv", .lower = lower_fused_conv},
    {"Gelu", .lower = lower_gelu},
    {"GridSample", .lower = lower_grid_sample},
    {"GroupNorm", .lower = lower_group_norm},
    {"LayerNormalization", .lower = lower_layer_normalization},
    {"NhwcConv", .lower = lower_nhwc_conv},
    {"NhwcFusedConv", .lower = lower_fused_conv},
    {"NhwcMaxPool", .lower = lower_nhwc_max_pool},
    {"QLinearAveragePool", .lower = lower_quantized_pool},
    {"QLinearConv", .lower = lower_quantized_conv},
    {"QLinearGlobalAveragePool", .lower = lower_quantized_global_pool},
    {"QuickGelu", .lower = lower_quick_gelu},
    {"SimplifiedLayerNormalization", .lower = lower_simplified_normalization},
    {"SkipGroupNorm", .lower = lower_group_norm},
    {"SkipLayerNormalization", .lower = lower_skip_normalization},
    {"SkipSimplifiedLayerNormalization", .lower = lower_skip_normalization},
};

const Family microsoft_fused_opsets = FAMILY(MICROSOFT_DOMAIN, rows);
