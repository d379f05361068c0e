#include "onnx/ir/type.h"

#include "onnx/base/limits.h"

Shape shape_of(Arena *arena, const Dim *dims, size_t rank) {
    return rank > MAX_RANK ? UNKNOWN_SHAPE : (Shape){COPY_ARRAY(arena, Dim, dims, rank), (int)rank, true};
}

Shape shape_of_ints(Arena *arena, Ints sizes) {
    Dim dims[MAX_RANK];
    for (size_t i = 0; i < sizes.count && i < MAX_RANK; i++)
        dims[i] = dim_of(sizes.items[i]);
    return sizes.count ? shape_of(arena, dims, sizes.count) : SCALAR_SHAPE;
}

Shape shape_of_rank(Arena *arena, size_t rank) {
    Dim dims[MAX_RANK];
    for (size_t i = 0; i < rank && i < MAX_RANK; i++)
        dims[i] = UNKNOWN_DIM;
    return rank ? shape_of(arena, dims, rank) : SCALAR_SHAPE;
}

Shape shape_with(Arena *arena, Shape shape, int axis, Dim dim) {
    axis += axis < 0 ? shape.rank : 0;
    if (axis < 0 || axis >= shape.rank)
        return shape;
    Dim *dims = COPY_ARRAY(arena, Dim, shape.dims, (size_t)shape.rank);
    dims[axis] = dim;
    return (Shape){dims, shape.rank, true};
}

Shape shape_concat(Arena *arena, Shape head, Shape tail) {
    int rank = head.rank + tail.rank;
    if (!head.ranked || !tail.ranked || rank > MAX_RANK)
        return UNKNOWN_SHAPE;
    Dim *dims = NEW_ARRAY(arena, Dim, (size_t)rank);
    for (int i = 0; i < rank; i++)
        dims[i] = i < head.rank ? head.dims[i] : tail.dims[i - head.rank];
    return (Shape){dims, rank, true};
}

Shape shape_slice(Shape shape, int start, int end) {
    start = start < 0 ? 0 : start;
    end = end > shape.rank ? shape.rank : end;
    return start < end ? (Shape){shape.dims + start, end - start, true} : (Shape){.ranked = shape.ranked};
}

Dim shape_dim(Shape shape, int64_t axis) {
    axis += axis < 0 ? shape.rank : 0;
    return axis >= 0 && axis < shape.rank ? shape.dims[axis] : UNKNOWN_DIM;
}

Dim shape_elements(Shape shape) {
    Dim count = shape.ranked ? dim_of(1) : UNKNOWN_DIM;
    for (int i = 0; i < shape.rank; i++)
        count = dim_mul(count, shape.dims[i]);
    return count;
}

Ints static_dims(Shape shape, int64_t *dims) {
    for (int axis = 0; axis < shape.rank; axis++)
        dims[axis] = shape.dims[axis].value;
    return (Ints){dims, (size_t)shape.rank};
}

bool shape_is_static(Shape shape) {
    for (int i = 0; i < shape.rank; i++)
        if (!dim_is_constant(shape.dims[i]))
            return false;
    return shape.ranked;
}

bool shape_same(Shape a, Shape b) {
    if (!a.ranked || !b.ranked || a.rank != b.rank)
        return false;
    for (int i = 0; i < a.rank; i++)
        if (!dim_same(a.dims[i], b.dims[i]))
            return false;
    return true;
}

Shape shape_either(Arena *arena, Shape a, Shape b) {
    if (!a.ranked || !b.ranked || a.rank != b.rank)
        return UNKNOWN_SHAPE;
    for (int i = 0; i < a.rank; i++)
        if (dim_is_known(a.dims[i]) && !dim_same(a.dims[i], b.dims[i]))
            a = shape_with(arena, a, i, UNKNOWN_DIM);
    return a;
}

const char *shape_text(Arena *arena, Shape shape) {
    Buffer out = {.arena = arena};
    append_string(&out, shape.ranked ? "[" : "[...");
    for (int i = 0; i < shape.rank; i++) {
        append_string(&out, i ? "," : "");
        append_dim(&out, shape.dims[i]);
    }
    append_string(&out, "]");
    return buffer_text(&out);
}

Type container_type(Arena *arena, TypeKind kind, Type inner) {
    return (Type){.kind = kind, .inner = COPY_ARRAY(arena, Type, &inner, 1)};
}

Type map_type(Arena *arena, Element key, Type value) {
    Type map = container_type(arena, TYPE_MAP, value);
    map.element = key;
    return map;
}

Type type_without_shape(Arena *arena, Type type) {
    type.shape = UNKNOWN_SHAPE;
    if (type.inner)
        type.inner = container_type(arena, type.kind, type_without_shape(arena, *type.inner)).inner;
    return type;
}

const Type *innermost_type(const Type *type) {
    while (type->inner)
        type = type->inner;
    return type;
}

bool type_is_complete(const Type *type) {
    if (type->inner)
        return (type->kind != TYPE_MAP || type->element) && type_is_complete(type->inner);
    return type->kind == TYPE_OPAQUE || type->element;
}

bool types_clash(const Type *a, const Type *b) {
    if (!a->kind || !b->kind)
        return false;
    return a->kind != b->kind || (a->element && b->element && a->element != b->element) ||
           (a->inner && types_clash(a->inner, b->inner));
}

bool type_same(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->element != b->element || a->shape.ranked != b->shape.ranked ||
        a->shape.rank != b->shape.rank)
        return false;
    size_t bytes = (size_t)a->shape.rank * sizeof(Dim);
    return (!bytes || memcmp(a->shape.dims, b->shape.dims, bytes) == 0) && (!a->inner || type_same(a->inner, b->inner));
}

Type type_either(Arena *arena, Type a, Type b) {
    if (a.kind != b.kind)
        return a.kind && b.kind ? (Type){0} : type_without_shape(arena, a.kind ? a : b);
    a.element = a.element ? a.element : b.element;
    a.shape = shape_either(arena, a.shape, b.shape);
    if (a.inner)
        a.inner = container_type(arena, a.kind, type_either(arena, *a.inner, *b.inner)).inner;
    return a;
}

static const char *const kind_words[] = {"?", "tensor", "sparse_tensor", "seq", "optional", "map", "opaque"};

static const char *container_text(Arena *arena, const Type *type, const char *inner) {
    if (type->kind == TYPE_MAP)
        return text(arena, "map(%s,%s)", element_name(type->element), inner);
    return text(arena, "%s(%s)", kind_words[type->kind], inner);
}

const char *type_string(Arena *arena, const Type *type) {
    if (!type_is_complete(type))
        return NULL;
    if (type->kind == TYPE_OPAQUE)
        return kind_words[TYPE_OPAQUE];
    return container_text(arena, type, type->inner ? type_string(arena, type->inner) : element_name(type->element));
}

const char *type_text(Arena *arena, const Type *type) {
    if (type->inner)
        return container_text(arena, type, type_text(arena, type->inner));
    if (type->kind != TYPE_TENSOR && type->kind != TYPE_SPARSE)
        return kind_words[type->kind];
    const char *tensor = text(arena, "%s%s", type->element ? element_name(type->element) : "tensor",
                              type->shape.ranked ? shape_text(arena, type->shape) : "");
    return type->kind == TYPE_SPARSE ? container_text(arena, type, tensor) : tensor;
}
