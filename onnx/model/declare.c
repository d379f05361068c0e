#include "onnx/model/declare.h"

#include "onnx/model/export_type.h"

typedef struct {
    Arena *arena;
    Staleness staleness;
    bool keeps_names;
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

static void redeclare(Style style, ValueInfoProto *info, Type type) {
    TypeProto *fresh = type_is_complete(&type) ? export_type(style.arena, &type) : NULL;
    ShapeProto **declared = shape_slot(info->type), **inferred = shape_slot(fresh);
    if (declared && (inferred || !fresh)) {
        ShapeProto *merged = merged_shape(style, *declared, inferred ? *inferred : NULL);
        // The main graph's outputs must have a rank.
        *declared = merged || !style.keeps_names ? merged : *declared;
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
        redeclare((Style){arena, staleness, graph == model->graph}, message->output[i], type_of(output, context));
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
