// Operands that were expanded to the old size, where broadcasting would have done.
#include "mapping/axes/rebuild.h"

static Value *narrow_operands(Builder *b, Site *s) {
    Dim from_end[MAX_RANK] = {0};
    for (size_t i = 0; i < input_count(s); i++) {
        Shape shape = input_shape(s, i);
        for (int axis = 0; axis < shape.rank; axis++)
            if (is_followed(b, shape.dims[axis]))
                from_end[shape.rank - 1 - axis] = shape.dims[axis];
    }
    Value **inputs = inputs_to_edit(b);
    for (size_t i = 0; i < input_count(s) && has_trait(s->op, BROADCASTS); i++)
        for (int axis = 0, rank = input_shape(s, i).rank; axis < rank; axis++)
            inputs[i] = narrowed(b, inputs[i], axis, from_end[rank - 1 - axis]);
    return with_inputs(b, inputs);
}

static const OpDef rows[] = {
    {"Add", AXES(.follow = narrow_operands)},     {"And", AXES(.follow = narrow_operands)},
    {"Div", AXES(.follow = narrow_operands)},     {"Equal", AXES(.follow = narrow_operands)},
    {"Greater", AXES(.follow = narrow_operands)}, {"GreaterOrEqual", AXES(.follow = narrow_operands)},
    {"Less", AXES(.follow = narrow_operands)},    {"LessOrEqual", AXES(.follow = narrow_operands)},
    {"Max", AXES(.follow = narrow_operands)},     {"Min", AXES(.follow = narrow_operands)},
    {"Mul", AXES(.follow = narrow_operands)},     {"Or", AXES(.follow = narrow_operands)},
    {"Sub", AXES(.follow = narrow_operands)},     {"Sum", AXES(.follow = narrow_operands)},
    {"Where", AXES(.follow = narrow_operands)},
};

const Family elementwise_axes = FAMILY(ONNX_DOMAIN, rows);
