// Changes of element type.
#include "mapping/ops/elementwise.h"
#include "mapping/ops/extremes.h"
#include "mapping/ops/fold_arithmetic.h"
#include "onnx/check/infer.h"

#include <strings.h>

// A cast that changes nothing keeps its input's contents, however many they are.
static void keep_contents(Site *s) {
    const Fact *input = input_fact(s, 0);
    if (input_element(s, 0) && input_element(s, 0) == output_element(s, 0))
        set_output_fact(s, 0, (Fact){input->type, input->contents, input->tensor});
    else
        keep_extremes(s);
}

static bool fold_changed_type(Fold *f, Site *s) {
    return input_element(s, 0) != output_element(s, 0) && fold_cast(f, s);
}

static void infer_cast_by_name(Site *s) {
    for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
        if (strcasecmp(attr_string(s, "to"), element_name(element)) == 0) {
            set_output_element(s, 0, element);
            keep_contents(s);
            return;
        }
    fail(s, RULE_ATTRIBUTE_VALUE, "use a name from TensorProto.DataType, such as FLOAT or INT64",
         "Cast has to=\"%s\", which is no element type", attr_string(s, "to"));
}

static void infer_cast(Site *s) {
    attr_choice(s, "round_mode", "up down nearest");
    keep_contents(s);
}

static void infer_bit_cast(Site *s) {
    const ElementInfo *from = element_info(input_element(s, 0)), *to = element_info(output_element(s, 0));
    if (from->bits && to->bits && from->bits != to->bits)
        fail_input(s, 0, RULE_TYPE_MISMATCH, "choose a type of the same width, or use Cast to convert the values",
                   "BitCast cannot read the %d-bit elements of %s as %s, which has %d bits", from->bits,
                   input_label(s, 0), to->name, to->bits);
}

static const OpDef rows[] = {
    {"BitCast", UNARY, IN_PLACE, .element_from = "to", .infer = infer_bit_cast, .torch = "torch.Tensor.view"},
    {"Cast", UNARY, .infer = infer_cast_by_name, .fold = fold_changed_type, .torch = "torch.Tensor.to"},
    {"Cast", .since = 6, .element_from = "to", .infer = infer_cast},
    {"CastLike", PURE | ELEMENTWISE | FIRST_SHAPE, .infer = infer_cast, .fold = fold_changed_type,
     .torch = "torch.Tensor.type_as"},
};

const Family cast_ops = FAMILY(ONNX_DOMAIN, rows);
