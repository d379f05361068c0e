// Shapes and types. A zeroed one is unknown.
#pragma once

#include "onnx/dim/dim.h"
#include "onnx/ir/element.h"

typedef struct {
    const Dim *dims;
    int rank; // At most MAX_RANK; 0 if not `ranked`.
    bool ranked;
} Shape;

#define UNKNOWN_SHAPE ((Shape){0})
#define SCALAR_SHAPE ((Shape){.ranked = true})
#define SHAPE(arena, ...) shape_of(arena, (const Dim[]){__VA_ARGS__}, COUNT(((const Dim[]){__VA_ARGS__})))

typedef enum { TYPE_UNKNOWN, TYPE_TENSOR, TYPE_SPARSE, TYPE_SEQUENCE, TYPE_OPTIONAL, TYPE_MAP, TYPE_OPAQUE } TypeKind;

typedef struct Type {
    TypeKind kind;
    Element element; // Of a tensor, or of a map's keys.
    Shape shape;
    const struct Type *inner; // What a sequence, optional or map holds; never NULL for those.
} Type;

// These copy their dimensions, and give an unknown shape for a rank above MAX_RANK.
Shape shape_of(Arena *arena, const Dim *dims, size_t rank);
Shape shape_of_ints(Arena *arena, Ints sizes);
// The sizes of a static shape, written to `dims`, which has room for its rank.
Ints static_dims(Shape shape, int64_t *dims);
// A known rank with unknown sizes.
Shape shape_of_rank(Arena *arena, size_t rank);
Shape shape_with(Arena *arena, Shape shape, int axis, Dim dim);
Shape shape_concat(Arena *arena, Shape head, Shape tail);
// Axes from `start` up to `end`, both clamped to the rank.
Shape shape_slice(Shape shape, int start, int end);
// A negative axis counts from the end. Unknown if there is no such axis.
Dim shape_dim(Shape shape, int64_t axis);
// Zero if any size is, even where the product of the others is unknown.
Dim shape_elements(Shape shape);
bool shape_is_static(Shape shape);
bool shape_same(Shape a, Shape b);
// What holds of a value that has one shape or the other.
Shape shape_either(Arena *arena, Shape a, Shape b);
// "[batch,3]"; "[...]" if the rank is unknown.
const char *shape_text(Arena *arena, Shape shape);

static inline Type tensor_type(Element element, Shape shape) {
    return (Type){.kind = TYPE_TENSOR, .element = element, .shape = shape};
}

// A sequence or optional of `inner`.
Type container_type(Arena *arena, TypeKind kind, Type inner);
Type map_type(Arena *arena, Element key, Type value);
Type type_without_shape(Arena *arena, Type type);

static inline const Type *without_optional(const Type *type) {
    return type->kind == TYPE_OPTIONAL ? type->inner : type;
}

// The tensor at the bottom of sequences, optionals and maps.
const Type *innermost_type(const Type *type);
// Whether nothing but shapes is unknown.
bool type_is_complete(const Type *type);
// Whether the two are proven to differ in more than shape.
bool types_clash(const Type *a, const Type *b);
bool type_same(const Type *a, const Type *b);
// What holds of a value that has one type or the other. They must not clash.
Type type_either(Arena *arena, Type a, Type b);
// ONNX's name for a type, "seq(tensor(float))"; NULL if it is incomplete.
const char *type_string(Arena *arena, const Type *type);
// As the text syntax has it, "seq(float[n,3])", without a shape that is unknown.
const char *type_text(Arena *arena, const Type *type);
