// Folding a Pad into the convolution that reads it.
#include "mapping/patterns/match.h"

static bool pads_with_zeros(const Builder *b, const Site *pad) {
    return attr_is(pad, "mode", "constant") && !value_at(pad->node->inputs, 3) &&
           (value_at(pad->node->inputs, 2) ? is_filled_with(b, input_value(pad, 2), 0) : attr_float(pad, "value") == 0);
}

static Value *fuse_pad(Builder *b, Site *s) {
    Site pad;
    Ints added, own = attr_ints(s, "pads");
    if (!is_sole_result_of(b, input_value(s, 0), "Pad", &pad) || !pads_with_zeros(b, &pad) ||
        setting_ints(&pad, "pads", &added) != KNOWN ||
        !(attr_is(s, "auto_pad", "NOTSET") || attr_is(s, "auto_pad", "VALID")))
        return NULL;
    size_t rank = added.count / 2, count = 0;
    int64_t pads[2 * MAX_RANK];
    if (rank < 3 || rank > MAX_RANK || (own.count && (own.count != 2 * (rank - 2) || attr_is(s, "auto_pad", "VALID"))))
        return NULL;
    for (size_t i = 0; i < added.count; i++) {
        bool is_spatial = i % rank >= 2;
        if (added.items[i] < 0 || added.items[i] > (is_spatial ? INT32_MAX : 0) ||
            (is_spatial && own.count && own.items[count] > INT32_MAX))
            return NULL;
        if (is_spatial) {
            pads[count] = added.items[i] + (own.count ? own.items[count] : 0);
            count++;
        }
    }
    Site padded = with_attribute(b, without_attribute(b, *s, "auto_pad"), INTS_ATTR("pads", ((Ints){pads, count})));
    return emit_like(b, &padded, inputs_with(b, s, 0, input_value(&pad, 0))).items[0];
}

static const OpDef rows[] = {
    {"Conv", .patterns = PATTERNS(
                 {"fuse-pads", "folds a Pad with zeros into the Conv after it", fuse_pad, .must_shrink = true})},
};

const Family convolution_patterns = FAMILY(ONNX_DOMAIN, rows);
