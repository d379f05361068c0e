// Whether the tensors that a user gives fit a model's inputs.
#include "onnx/verify/verify.h"

const Value *input_called(const Analysis *analysis, const char *name) {
    EACH (input, analysis->model->graph->inputs)
        if (same_text((*input)->name, name))
            return *input;
    return NULL;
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
