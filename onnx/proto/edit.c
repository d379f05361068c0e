#include "onnx/proto/edit.h"

#include "onnx/proto/export_type.h"

#include <stdlib.h>

static bool is_of_domain(const OpsetProto *import, const char *domain) {
    return same_text(*or_empty(import->domain) ? import->domain : ONNX_DOMAIN, domain);
}

void set_import(Document *document, const Function *function, Opset opset, bool add) {
    Arena *arena = &document->arena;
    OpsetProto ***imports = function ? &function->message->opset_import : &document->message->opset_import;
    size_t *count = function ? &function->message->n_opset_import : &document->message->n_opset_import;
    for (size_t i = 0; i < *count; i++)
        if (is_of_domain((*imports)[i], opset.domain)) {
            (*imports)[i]->version = opset.version;
            add = false;
        }
    if (!add)
        return;
    OpsetProto *import = NEW_MESSAGE(arena, operator_set_id_proto);
    import->domain = (char *)text(arena, "%s", same_text(opset.domain, ONNX_DOMAIN) ? "" : opset.domain);
    import->has_version = true;
    import->version = opset.version;
    OpsetProto **grown = NEW_ARRAY(arena, OpsetProto *, *count + 1);
    for (size_t i = 0; i < *count; i++)
        grown[i] = (*imports)[i];
    grown[(*count)++] = import;
    *imports = grown;
}

static void drop_from(OpsetProto **imports, size_t *count, const char *domain) {
    size_t left = 0;
    for (size_t i = 0; i < *count; i++)
        if (!is_of_domain(imports[i], domain))
            imports[left++] = imports[i];
    *count = left;
}

void drop_import(Document *document, const char *domain) {
    ModelProto *model = document->message;
    drop_from(model->opset_import, &model->n_opset_import, domain);
    for (size_t i = 0; i < model->n_functions; i++)
        drop_from(model->functions[i]->opset_import, &model->functions[i]->n_opset_import, domain);
}

void set_ir_version(Model *model, int version) {
    model->ir_version = model->document->message->ir_version = version;
}

static void list_initializers_of(const Model *model, const Graph *graph) {
    Arena *arena = &model->document->arena;
    GraphProto *message = graph->message;
    ValueInfoProto **earlier = message->input;
    size_t count = message->n_input;
    message->n_input = 0;
    for (size_t i = 0; i < count; i++)
        APPEND_FIELD(arena, message, input, earlier[i]);
    EACH (value, graph->initializers)
        if ((*value)->origin == FROM_INITIALIZER && !(*value)->is_sparse) {
            Type type = tensor_type_of(model->arena, (*value)->tensor);
            APPEND_FIELD(arena, message, input, new_value_info(arena, (*value)->name, &type));
        }
}

void list_initializers_as_inputs(const Model *model) {
    EACH (graph, model->graphs)
        if ((*graph)->message)
            list_initializers_of(model, *graph);
}

void separate_initializers(const Graph *graph, size_t passed) {
    GraphProto *message = graph->message;
    Arena scratch = {0};
    Table overridden = {0};
    for (size_t i = 0; i < passed; i++)
        *table_slot(&scratch, &overridden, graph->inputs.items[i]->name) = graph->inputs.items[i];
    size_t left = 0;
    for (size_t i = 0; i < message->n_initializer; i++)
        if (!table_get(&overridden, tensor_name(message->initializer[i])))
            message->initializer[left++] = message->initializer[i];
    message->n_initializer = left;
    message->n_input = passed;
    arena_free(&scratch);
}

typedef struct {
    const char *symbol;
    int64_t size;
} Fixing;

static void set_size(DimProto *dim, int64_t size) {
    dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
    dim->dim_value = size;
}

static void fix_by_name(ProtobufCMessage *message, void *context) {
    const Fixing *fixing = context;
    DimProto *dim = (DimProto *)message;
    if (message->descriptor == &onnx__tensor_shape_proto__dimension__descriptor &&
        dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM &&
        same_text(dim->dim_param, fixing->symbol))
        set_size(dim, fixing->size);
}

void fix_dimension(const Model *model, const char *symbol, int64_t size) {
    const GraphProto *graph = model->graph->message;
    Dim wanted = dim_find_symbol(model->dims, symbol);
    // An unnamed dimension has its symbol from its place.
    for (size_t i = 0; i < graph->n_input; i++) {
        Shape shape = innermost_type(&model->graph->inputs.items[i]->declarations->type)->shape;
        ShapeProto **stored = shape_slot(graph->input[i]->type);
        for (int axis = 0; stored && axis < shape.rank; axis++)
            if (dim_same(shape.dims[axis], wanted))
                set_size((*stored)->dim[axis], size);
    }
    walk_messages(&model->document->message->base, fix_by_name, &(Fixing){symbol, size});
}

static void strip_message(ProtobufCMessage *message, void *context) {
    (void)context;
    for (unsigned i = 0; i < message->descriptor->n_fields && message->descriptor != &onnx__model_proto__descriptor;
         i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (same_text(field->name, "doc_string"))
            clear_string(message, field);
        else if (same_text(field->name, "metadata_props"))
            *(size_t *)((char *)message + field->quantifier_offset) = 0;
    }
}

void strip_metadata(Document *document) {
    walk_messages(&document->message->base, strip_message, NULL);
}

// No model has names enough to count up to a longer number.
enum { COUNTED_DIGITS = 9 };

static void pass_numbers_in(const char *name, uint32_t *free_number) {
    for (const char *at = name; (at = strstr(at, "__")); at++) {
        uint32_t number = strspn(at + 2, "0123456789") <= COUNTED_DIGITS ? (uint32_t)strtoul(at + 2, NULL, 10) : 0;
        *free_number = number >= *free_number && at[2] != '-' ? number + 1 : *free_number;
    }
}

uint32_t first_free_number(const Model *model) {
    uint32_t number = 1;
    EACH (graph, model->graphs) {
        pass_numbers_in((*graph)->name, &number);
        EACH (input, (*graph)->inputs)
            pass_numbers_in((*input)->name, &number);
        EACH (initializer, (*graph)->initializers)
            pass_numbers_in((*initializer)->name, &number);
        EACH (node, (*graph)->nodes) {
            if ((*node)->index + PREFETCH_DISTANCE < (*graph)->nodes.count)
                __builtin_prefetch(node[PREFETCH_DISTANCE]->name);
            pass_numbers_in((*node)->name, &number);
            EACH (output, (*node)->outputs)
                pass_numbers_in(*output ? (*output)->name : "", &number);
        }
    }
    return number;
}
