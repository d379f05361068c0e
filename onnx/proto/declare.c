#include "onnx/proto/declare.h"

#include "onnx/proto/export_type.h"
#include "onnx/proto/import_type.h"

typedef struct {
    Arena *arena;
    Staleness staleness;
    bool keeps_names;
    bool keeps_rank; // The main graph's outputs must have one, and a Scan that never runs takes it from its body's.
} Style;

static ShapeProto *merged_shape(Style style, ShapeProto *declared, ShapeProto *inferred) {
    if (!declared || !inferred || declared->n_dim != inferred->n_dim)
        return inferred || style.staleness == DROP_DECLARED_SIZES ? inferred : declared;
    for (size_t i = 0; i < declared->n_dim; i++) {
        DimProto *old = declared->dim[i];
        bool named = old->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        bool numbered = old->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        bool open = inferred->dim[i]->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        bool keeps = style.staleness == KEEP_DECLARED_SIZES
                         ? (named && style.keeps_names) || (open && (numbered || !inferred->dim[i]->value_case))
                         : named && open && style.keeps_names;
        if (keeps)
            inferred->dim[i] = old;
        else
            inferred->dim[i]->denotation = old->denotation;
    }
    return inferred;
}

static ShapeProto *open_shape(Arena *arena, size_t rank) {
    ShapeProto *shape = NEW_MESSAGE(arena, tensor_shape_proto);
    for (size_t axis = 0; axis < rank; axis++)
        APPEND_FIELD(arena, shape, dim, NEW_MESSAGE(arena, tensor_shape_proto__dimension));
    return shape;
}

static void redeclare(Style style, ValueInfoProto *info, Type type) {
    TypeProto *fresh = type_is_complete(&type) ? export_type(style.arena, &type) : NULL;
    ShapeProto **declared = shape_slot(info->type), **inferred = shape_slot(fresh);
    if (declared && (inferred || !fresh)) {
        ShapeProto *merged = merged_shape(style, *declared, inferred ? *inferred : NULL);
        if (!merged && style.keeps_rank && *declared)
            merged = style.keeps_names ? *declared : open_shape(style.arena, (*declared)->n_dim);
        *declared = merged;
    }
    if (fresh && (!info->type || !info->type->value_case))
        info->type = fresh;
    else if (fresh && info->type->value_case == ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE && type.kind == TYPE_TENSOR) {
        info->type->tensor_type->has_elem_type = true;
        info->type->tensor_type->elem_type = (int32_t)type.element;
    }
}

void declare_types(const Model *model, const Graph *graph, Staleness staleness, Type (*type_of)(const Value *, void *),
                   void *context) {
    Arena *arena = &model->document->arena, scratch = {0};
    GraphProto *message = graph->message;
    Table values = {0}, declared = {0};
    EACH (node, graph->nodes)
        EACH (output, (*node)->outputs)
            if (*output)
                *table_slot(&scratch, &values, (*output)->name) = *output;
    EACH (initializer, graph->initializers)
        if ((*initializer)->origin == FROM_INITIALIZER && !(*initializer)->is_sparse)
            *table_slot(&scratch, &values, (*initializer)->name) = *initializer;
    for (size_t i = 0; i < message->n_output; i++) {
        Value *output = graph->outputs.items[i];
        redeclare((Style){arena, staleness, graph == model->graph, true}, message->output[i], type_of(output, context));
        *table_slot(&scratch, &declared, output->name) = output;
    }
    LIST(ValueInfoProto *) infos = {0};
    for (size_t i = 0; i < message->n_value_info; i++) {
        Value *value = table_get(&values, or_empty(message->value_info[i]->name));
        if (value) {
            redeclare((Style){arena, staleness}, message->value_info[i], type_of(value, context));
            *table_slot(&scratch, &declared, value->name) = value;
        }
        if (value || staleness == KEEP_DECLARED_SIZES)
            PUSH(arena, infos, message->value_info[i]);
    }
    EACH (node, graph->nodes)
        EACH (output, (*node)->outputs) {
            if (!*output || staleness != KEEP_DECLARED_SIZES || table_get(&declared, (*output)->name))
                continue;
            Type type = type_of(*output, context);
            if (type_is_complete(&type))
                PUSH(arena, infos, new_value_info(arena, (*output)->name, &type));
        }
    message->value_info = infos.items;
    message->n_value_info = infos.count;
    arena_free(&scratch);
}

static bool size_fits(const DimProto *declared, Dim size) {
    if (declared->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
        return dim_symbol_name(size) && same_text(dim_symbol_name(size), declared->dim_param);
    return !declared->value_case || !dim_is_known(size) || dim_is(size, declared->dim_value);
}

// `declared` itself if it fits.
static ShapeProto *fitted_shape(Arena *arena, ShapeProto *declared, Shape shape) {
    ShapeProto *fitted = NEW_MESSAGE(arena, tensor_shape_proto);
    size_t rank = shape.ranked ? (size_t)shape.rank : declared->n_dim;
    bool fits = rank == declared->n_dim;
    for (size_t axis = 0; axis < rank; axis++) {
        bool keeps = rank == declared->n_dim && size_fits(declared->dim[axis], shape_dim(shape, (int64_t)axis));
        APPEND_FIELD(arena, fitted, dim,
                     keeps ? declared->dim[axis] : NEW_MESSAGE(arena, tensor_shape_proto__dimension));
        fits &= keeps;
    }
    return fits ? declared : fitted;
}

// Other calls share the stored type, so it is replaced and not changed.
static void fit_declaration(Model *model, ValueInfoProto *info, Type type) {
    Arena *arena = &model->document->arena;
    ShapeProto **stored = shape_slot(info->type);
    if (!stored)
        return;
    Type declared = import_type(model, info->type, NULL);
    ShapeProto *shape = *stored ? fitted_shape(arena, *stored, innermost_type(&type)->shape) : NULL;
    bool clashes = types_clash(&declared, &type);
    if (!clashes && shape == *stored)
        return;
    type = clashes ? type : declared;
    info->type = type_is_complete(&type) ? export_type(arena, &type) : NULL;
    if (shape_slot(info->type))
        *shape_slot(info->type) = shape;
}

void fit_interface(Model *model, const Graph *graph, Type (*type_of)(const Value *, void *), void *context) {
    for (size_t i = 0; i < graph->inputs.count; i++)
        fit_declaration(model, graph->message->input[i], type_of(graph->inputs.items[i], context));
    for (size_t i = 0; i < graph->outputs.count; i++)
        fit_declaration(model, graph->message->output[i], type_of(graph->outputs.items[i], context));
}
