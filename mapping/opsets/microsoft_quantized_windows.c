// ONNX Runtime's quantized convolution and pools, which may have their channels last, in standard operators.
#include "mapping/opsets/microsoft_quantized.h"

enum { POOL_SCALE = 3 };

static Value *with_channels_first(Builder *b, Site *s, Value *x) {
    int rank = attr_int(s, "channels_last") ? rank_of(b, x) : 0;
    return rank ? move_axis(b, x, rank, rank - 1, 1) : x;
}

static Value *in_own_layout(Builder *b, Site *s, Value *y) {
    int rank = attr_int(s, "channels_last") ? rank_of(b, input_value(s, 0)) : 0;
    return rank ? move_axis(b, y, rank, 1, rank - 1) : y;
}

static Attributes without_layout(Builder *b, Site *s) {
    Attribute *kept = NEW_ARRAY(b->arena, Attribute, s->attributes.count);
    size_t count = 0;
    EACH (attribute, s->attributes)
        if (!same_text(attribute->name, "channels_last"))
            kept[count++] = *attribute;
    return (Attributes){kept, count};
}

Value *lower_quantized_conv(Builder *b, Site *s) {
    Value **inputs = COPY_ARRAY(b->arena, Value *, s->node->inputs.items, input_count(s));
    inputs[0] = with_channels_first(b, s, inputs[0]);
    Values outputs = emit(b, (NodeSpec){"QLinearConv", {inputs, input_count(s)}, without_layout(b, s)});
    return in_own_layout(b, s, outputs.items[0]);
}

// With count_include_pad, the runtime divides by the whole kernel even where ceil_mode lets it overhang the padding.
// More padding gives the same windows, as long as none of them starts in it.
static Value *pooled_over_whole_kernels(Builder *b, Site *s, Value *x) {
    Window w = known_window(b, s);
    Ints stated, kernel = attr_ints(s, "kernel_shape");
    if (!w.rank || !constant_pads(b, &w, &stated))
        return refuse(b, "its padding depends on sizes that are not known");
    int64_t *pads = COPY_ARRAY(b->arena, int64_t, stated.items, stated.count), *ends = pads + w.rank;
    for (int axis = 0; axis < w.rank; axis++) {
        int64_t room = kernel.items[axis] - 1 - ends[axis], overhang = w.strides.items[axis] - 1;
        ends[axis] += overhang < room ? overhang : room;
    }
    Attributes attributes = ATTRS(INTS_ATTR("kernel_shape", kernel), INTS_ATTR("strides", w.strides),
                                  INTS_ATTR("pads", ((Ints){pads, stated.count})), INT_ATTR("count_include_pad", 1));
    return EMIT_WITH(b, "AveragePool", attributes, x);
}

Value *lower_quantized_pool(Builder *b, Site *s) {
    Value *x = with_channels_first(b, s, dequantized_input(b, 0));
    Value *y = attr_int(s, "ceil_mode") && attr_int(s, "count_include_pad")
                   ? pooled_over_whole_kernels(b, s, x)
                   : EMIT_WITH(b, "AveragePool", without_layout(b, s), x);
    return quantized_result(b, in_own_layout(b, s, y), POOL_SCALE);
}

Value *lower_quantized_global_pool(Builder *b, Site *s) {
    Value *y = EMIT(b, "GlobalAveragePool", with_channels_first(b, s, dequantized_input(b, 0)));
    return quantized_result(b, in_own_layout(b, s, y), POOL_SCALE);
}
