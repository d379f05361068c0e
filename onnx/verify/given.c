// The inputs of a model, and whether the tensors that a user gives fit them.
#include "onnx/verify/verify.h"

const Value *value_called(ValueList values, const char *name) {
    EACH (value, values)
        if (same_text((*value)->name, name))
            return *value;
    return NULL;
}

const Value *input_called(const Analysis *analysis, const char *name) {
    return value_called(analysis->model->graph->inputs, name);
}

bool is_fed(const Verification *request, const Value *input) {
    return !input->tensor || datum_named(request->given, input->name);
}

bool is_made(const Verification *request, const Value *input) {
    return !input->tensor && !datum_named(request->given, input->name);
}

static bool has_shape(const Datum *tensor, Shape shape) {
    for (int axis = 0; (size_t)shape.rank == tensor->dims.count && axis < shape.rank; axis++)
        if (dim_is_constant(shape.dims[axis]) && shape.dims[axis].value != tensor->dims.items[axis])
            return false;
    return !shape.ranked || (size_t)shape.rank == tensor->dims.count;
}

const char *misfit_of_input(Arena *arena, const Analysis *analysis, const Value *input, const Datum *tensor) {
    const Type *type = &fact_of(analysis, input)->type, *inner = without_optional(type);
    const char *clash =
        text(arena, "holds %s, but '%s' is %s", datum_text(arena, tensor), input->name, type_text(arena, type));
    if (inner->kind != TYPE_TENSOR)
        return text(arena, "%s; only a tensor can be given", clash);
    if (!has_shape(tensor, inner->shape))
        return clash;
    Arena scratch = {0};
    bool converts = convert_datum(&scratch, tensor, inner->element, &(Datum){0});
    arena_free(&scratch);
    return converts ? NULL : text(arena, "%s, which cannot hold its elements", clash);
}
