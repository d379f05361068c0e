#include "onnx/rewrite/declare.h"

#include "onnx/base/limits.h"
#include "onnx/check/bindings.h"
#include "onnx/proto/import.h"

static bool same_size(StatedSize a, StatedSize b) {
    return a.kind == b.kind && a.number == b.number && (a.kind != SIZE_NAME || same_text(a.name, b.name));
}

static bool same_shape(StatedShape a, StatedShape b) {
    bool same = a.ranked == b.ranked && a.rank == b.rank;
    for (size_t axis = 0; same && axis < a.rank; axis++)
        same = same_size(a.sizes[axis], b.sizes[axis]);
    return same;
}

static Type with_innermost_shape(Arena *arena, Type type, Shape shape) {
    if (type.inner)
        type.inner = container_type(arena, type.kind, with_innermost_shape(arena, *type.inner, shape)).inner;
    else if (type.kind)
        type.shape = shape;
    return type;
}

// An axis that is written as before keeps its meaning, which for an input's unnamed one is a symbol.
static Shape meaning_of(Rewriter *r, const Declaration *declaration, StatedShape shape, StatedShape earlier) {
    const Value *value = declaration->value;
    Shape meant = innermost_type(&declaration->type)->shape;
    bool defines_symbols = value->origin == FROM_INPUT && value->graph == r->model->graph &&
                           declaration == value->declarations && declaration->type.kind != TYPE_SEQUENCE;
    if (!shape.ranked || shape.rank > MAX_RANK)
        return UNKNOWN_SHAPE;
    Dim dims[MAX_RANK];
    for (size_t axis = 0; axis < shape.rank; axis++)
        dims[axis] = shape.rank == earlier.rank && same_size(shape.sizes[axis], earlier.sizes[axis])
                         ? shape_dim(meant, (int64_t)axis)
                         : stated_dim(r->model->dims, shape.sizes[axis], defines_symbols ? value->name : NULL, axis);
    return shape_of(r->arena, dims, shape.rank);
}

// `shape` may be short-lived.
static void restate(Rewriter *r, Arena *scratch, Declaration *declaration, StatedShape shape) {
    StatedShape earlier = stated_shape(scratch, declaration);
    if (same_shape(shape, earlier))
        return;
    shape.sizes = COPY_ARRAY(r->arena, StatedSize, shape.sizes, shape.rank);
    Shape meant = meaning_of(r, declaration, shape, earlier);
    SET(&r->journal, declaration->type, with_innermost_shape(r->arena, declaration->type, meant));
    SET(&r->journal, declaration->restated, COPY_ARRAY(r->arena, StatedShape, &shape, 1));
}

void restate_shape(Rewriter *r, Declaration *declaration, StatedShape shape) {
    Arena scratch = ARENA_ON_STACK(1024);
    restate(r, &scratch, declaration, shape);
    arena_free(&scratch);
}

static void retype(Rewriter *r, Declaration *declaration, Type type) {
    SET(&r->journal, declaration->type, type);
    SET(&r->journal, declaration->restated, NULL);
    SET(&r->journal, declaration->is_retyped, true);
}

static void fix_in_declaration(Rewriter *r, Declaration *declaration, Binding binding) {
    if (!declaration)
        return;
    Arena scratch = ARENA_ON_STACK(512);
    StatedShape shape = stated_shape(&scratch, declaration);
    // An input's unnamed size has a symbol too, from its place.
    Dim symbol = dim_find_symbol(r->model->dims, binding.symbol);
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (same_size(shape.sizes[axis], (StatedSize){SIZE_NAME, .name = binding.symbol}) ||
            dim_same(shape_dim(innermost_type(&declaration->type)->shape, (int64_t)axis), symbol))
            shape.sizes[axis] = (StatedSize){SIZE_NUMBER, binding.size};
    restate(r, &scratch, declaration, shape);
    arena_free(&scratch);
}

static void fix_in_attributes(Rewriter *r, Node *node, Binding binding) {
    for (size_t i = 0; i < node->attributes.count; i++) {
        const Attribute *own = &node->attributes.items[i];
        if (own->type != ATTRIBUTE_TYPE_PROTO || own->reference || own->malformed)
            continue;
        Type bound = with_bound_sizes(r->arena, (Bindings){&binding, 1}, *own->type_value);
        if (type_same(&bound, own->type_value))
            continue;
        Attribute *changed = COPY_ARRAY(r->arena, Attribute, node->attributes.items, node->attributes.count);
        changed[i].type_value = COPY_ARRAY(r->arena, Type, &bound, 1);
        set_attributes(r, node, (Attributes){changed, node->attributes.count});
    }
}

void fix_size(Rewriter *r, Binding binding) {
    EACH (each, r->model->graphs) {
        const Graph *graph = *each;
        EACH (input, graph->inputs)
            fix_in_declaration(r, (*input)->declarations, binding);
        EACH (declaration, graph->declared_outputs)
            fix_in_declaration(r, *declaration, binding);
        EACH (declaration, graph->declared_values)
            fix_in_declaration(r, *declaration, binding);
        EACH (node, graph->nodes)
            fix_in_attributes(r, *node, binding);
    }
}

typedef struct {
    bool keeps_sizes; // Where inference has no number.
    bool keeps_names;
    bool keeps_rank; // The main graph's outputs must have one, and a Scan that never runs takes it from its body's.
} Merging;

static bool keeps_declared(Merging merging, StatedSize declared, StatedSize inferred) {
    bool keeps_name = declared.kind == SIZE_NAME && merging.keeps_names, is_open = inferred.kind != SIZE_NUMBER;
    if (!merging.keeps_sizes)
        return keeps_name && is_open;
    return keeps_name || inferred.kind == SIZE_UNSTATED || (is_open && declared.kind == SIZE_NUMBER);
}

static StatedShape merged_shape(Merging merging, StatedShape declared, StatedShape inferred) {
    if (inferred.ranked) {
        for (size_t axis = 0; axis < inferred.rank && declared.rank == inferred.rank; axis++)
            if (keeps_declared(merging, declared.sizes[axis], inferred.sizes[axis]))
                inferred.sizes[axis] = declared.sizes[axis];
        return inferred;
    }
    if (!merging.keeps_sizes && !merging.keeps_rank)
        return inferred;
    for (size_t axis = 0; axis < declared.rank && !merging.keeps_sizes && !merging.keeps_names; axis++)
        declared.sizes[axis] = (StatedSize){SIZE_UNSTATED};
    return declared;
}

// Whether it is a dense tensor, alone or in sequences and optionals.
static bool has_plain_shape(const Type *type) {
    while (type->kind == TYPE_SEQUENCE || type->kind == TYPE_OPTIONAL)
        type = type->inner;
    return type->kind == TYPE_TENSOR;
}

static void redeclare(Rewriter *r, Declaration *declaration, Merging merging) {
    const Type *inferred = &fact_of(r->analysis, declaration->value)->type, declared = declaration->type;
    bool is_known = type_is_complete(inferred);
    bool is_other_tensor =
        declared.kind == TYPE_TENSOR && inferred->kind == TYPE_TENSOR && declared.element != inferred->element;
    Arena scratch = ARENA_ON_STACK(1024);
    StatedShape earlier = stated_shape(&scratch, declaration);
    if (is_known && (!declared.kind || is_other_tensor))
        retype(r, declaration, *inferred);
    if (has_plain_shape(&declared) && (!is_known || has_plain_shape(inferred))) {
        StatedShape shape = shape_as_stated(r->arena, is_known ? innermost_type(inferred)->shape : UNKNOWN_SHAPE);
        restate(r, &scratch, declaration, merged_shape(merging, earlier, shape));
    }
    arena_free(&scratch);
}

void renew_declaration(Rewriter *r, Declaration *declaration, bool keeps_sizes) {
    const Type *inferred = &fact_of(r->analysis, declaration->value)->type;
    if (declaration->type.kind != TYPE_TENSOR || inferred->kind != TYPE_TENSOR)
        retype(r, declaration, *inferred);
    else
        redeclare(r, declaration, (Merging){keeps_sizes, .keeps_names = true, .keeps_rank = true});
}

static bool has_inferred_type(const Value *value) {
    return value->producer || (value->origin == FROM_INITIALIZER && !value->is_sparse);
}

static void redeclare_all(Rewriter *r, Graph *graph, bool keeps_sizes) {
    EACH (output, graph->declared_outputs)
        redeclare(r, *output, (Merging){keeps_sizes, .keeps_names = graph == r->model->graph, .keeps_rank = true});
    EACH (declaration, graph->declared_values)
        if (has_inferred_type((*declaration)->value))
            redeclare(r, *declaration, (Merging){keeps_sizes});
}

void declare_inferred_types(Rewriter *r) {
    EACH (each, r->model->graphs) {
        Graph *graph = *each;
        if (graph->function)
            continue;
        redeclare_all(r, graph, true);
        EACH (node, graph->nodes)
            EACH (output, (*node)->outputs) {
                const Type *type = &fact_of(r->analysis, *output)->type;
                if (*output && !(*output)->declarations && type_is_complete(type))
                    declare_value(r, graph, *output, &(Declaration){*type});
            }
    }
}

void refresh_declared_types(Rewriter *r) {
    EACH (each, r->model->graphs) {
        Graph *graph = *each;
        if (graph->function)
            continue;
        redeclare_all(r, graph, false);
        Declarations left = {0};
        EACH (declaration, graph->declared_values)
            if (has_inferred_type((*declaration)->value))
                PUSH(r->arena, left, *declaration);
        for (size_t i = graph->declared_values.count; i-- > 0;)
            if (!has_inferred_type(graph->declared_values.items[i]->value))
                withdraw_declaration(r, graph->declared_values.items[i]);
        SET(&r->journal, graph->declared_values, left);
    }
}

// The stated shape; or, if its rank is wrong, one of the right rank that states no size.
static StatedShape stated_at_rank(Arena *arena, const Declaration *declaration, Shape inferred) {
    StatedShape shape = stated_shape(arena, declaration);
    size_t rank = (size_t)inferred.rank;
    if (shape.ranked && inferred.ranked && shape.rank != rank)
        return (StatedShape){NEW_ARRAY(arena, StatedSize, rank), rank, true};
    return shape;
}

static void drop_false_sizes_of(Rewriter *r, Declaration *declaration) {
    if (!has_plain_shape(&declaration->type) || !has_inferred_type(declaration->value))
        return;
    Arena scratch = ARENA_ON_STACK(1024);
    Shape inferred = innermost_type(&fact_of(r->analysis, declaration->value)->type)->shape;
    StatedShape shape = stated_at_rank(&scratch, declaration, inferred);
    for (size_t axis = 0; axis < shape.rank; axis++) {
        Dim size = shape_dim(inferred, (int64_t)axis);
        int64_t stated = shape.sizes[axis].number;
        if (shape.sizes[axis].kind == SIZE_NUMBER && (stated < 0 || (dim_is_constant(size) && size.value != stated)))
            shape.sizes[axis] = (StatedSize){SIZE_UNSTATED};
    }
    restate(r, &scratch, declaration, shape);
    arena_free(&scratch);
}

void drop_false_sizes(Rewriter *r) {
    EACH (graph, r->model->graphs) {
        if ((*graph)->function)
            continue;
        EACH (output, (*graph)->declared_outputs)
            drop_false_sizes_of(r, *output);
        EACH (declaration, (*graph)->declared_values)
            drop_false_sizes_of(r, *declaration);
    }
}

static bool size_fits(StatedSize declared, Dim size) {
    if (declared.kind == SIZE_NAME)
        return dim_symbol_name(size) && same_text(dim_symbol_name(size), declared.name);
    return declared.kind == SIZE_UNSTATED || !dim_is_known(size) || dim_is(size, declared.number);
}

static void fit_declaration(Rewriter *r, Declaration *declaration, const Analysis *analysis) {
    if (!has_plain_shape(&declaration->type))
        return;
    const Type *type = &fact_of(analysis, declaration->value)->type;
    Shape inferred = innermost_type(type)->shape;
    StatedShape shape = stated_at_rank(r->arena, declaration, inferred);
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (!size_fits(shape.sizes[axis], shape_dim(inferred, (int64_t)axis)))
            shape.sizes[axis] = (StatedSize){SIZE_UNSTATED};
    if (types_clash(&declaration->type, type))
        retype(r, declaration, *type);
    restate(r, r->arena, declaration, shape);
}

void fit_interface(Rewriter *r, const Graph *graph, const Analysis *analysis) {
    EACH (input, graph->inputs)
        fit_declaration(r, (*input)->declarations, analysis);
    EACH (output, graph->declared_outputs)
        fit_declaration(r, *output, analysis);
}
