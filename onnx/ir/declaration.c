#include "onnx/ir/declaration.h"

StatedSize size_as_stated(Arena *arena, Dim size) {
    if (dim_is_constant(size))
        return (StatedSize){SIZE_NUMBER, .number = size.value};
    if (!dim_is_known(size))
        return (StatedSize){SIZE_UNSTATED};
    return (StatedSize){SIZE_NAME, .name = dim_symbol_name(size) ? dim_symbol_name(size) : dim_text(arena, size)};
}

StatedShape shape_as_stated(Arena *arena, Shape shape) {
    StatedShape stated = {NEW_ARRAY(arena, StatedSize, (size_t)shape.rank), (size_t)shape.rank, shape.ranked};
    for (size_t axis = 0; axis < stated.rank; axis++)
        stated.sizes[axis] = size_as_stated(arena, shape.dims[axis]);
    return stated;
}

bool means_any_size(const char *name) {
    return same_text(name, "?") || same_text(name, "*") || same_text(name, "None") || same_text(name, "-1");
}

Dim stated_dim(DimPool *dims, StatedSize size, const char *input, size_t axis) {
    if (size.kind == SIZE_NUMBER && size.number >= 0)
        return dim_of(size.number);
    const char *name = size.kind == SIZE_NAME ? size.name : "";
    if (!*name || means_any_size(name))
        return input ? dim_symbol(dims, text(dims->arena, "%s:%zu", input, axis)) : UNKNOWN_DIM;
    return input ? dim_symbol(dims, name) : dim_find_symbol(dims, name);
}
