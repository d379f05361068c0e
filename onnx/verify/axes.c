// Both models' sizes are written in the symbols of one pool, so that their requirements can be met together.
#include "onnx/verify/axes.h"

#include "onnx/check/formula.h"
#include "onnx/compare/sizes.h"

#include <inttypes.h>

enum { IMAGE_STEP = 32, IMAGE_RANK = 4, DISTINCT_SIZES = 3, WINDOWS = 8, LONGEST_WINDOW = 1 << 16 };

// A symbol of one model. Those that stand at one place in the two are joined.
typedef struct Variable {
    const char *name;
    Role role;
    AxisKind kind;
    Dim size; // A constant, a symbol of the pool, or a formula over those; unknown until it is settled.
    struct Variable *joined;
} Variable;

struct Axes {
    Arena *arena;
    DimPool pool;
    Table by_name[ROLE_COUNT];
    LIST(Variable *) all, free;
    Variable *first_of_kind[AXIS_KIND_COUNT];
    Conditions needs, wishes;
    Sizes chosen;
    Bindings bound; // The user's, which the analyses have put in.
};

typedef struct {
    const Axes *axes;
    Role role;
} Scope;

static Variable *leader(Variable *variable) {
    while (variable->joined)
        variable = variable->joined;
    return variable;
}

static bool look_up(void *context, const char *name, Dim *size) {
    const Scope *scope = context;
    Variable *variable = table_get(&scope->axes->by_name[scope->role], name);
    if (variable)
        *size = leader(variable)->size;
    return variable;
}

static Dim pooled_symbol(Dim symbol, const void *scope) {
    Dim size;
    return look_up((void *)scope, dim_symbol_name(symbol), &size) ? size : UNKNOWN_DIM;
}

static Dim pooled(const Axes *axes, Role role, Dim dim) {
    return dim_map(dim, pooled_symbol, &(Scope){axes, role});
}

static int64_t chosen_value(const Axes *axes, Dim dim) {
    Dim size = size_at(&axes->chosen, dim);
    return dim_is_constant(size) ? size.value : -1;
}

int64_t size_value(const Axes *axes, Role role, Dim dim) {
    return chosen_value(axes, pooled(axes, role, dim));
}

static Dim dim_of_kind(const Axes *axes, AxisKind kind) {
    return axes->first_of_kind[kind] ? leader(axes->first_of_kind[kind])->size : dim_of(0);
}

int64_t size_of_kind(const Axes *axes, AxisKind kind) {
    return chosen_value(axes, dim_of_kind(axes, kind));
}

static AxisKind kind_of(const char *name, const Type *tensor, int axis) {
    if (strcasestr(name, "total"))
        return TOTAL_AXIS;
    if (strcasestr(name, "past"))
        return CACHE_AXIS;
    if (strcasestr(name, "batch") || (!axis && tensor->shape.rank > 1 && !strcasestr(name, "seq")))
        return BATCH_AXIS;
    bool is_named_so = strcasestr(name, "height") || strcasestr(name, "width");
    return is_named_so || (tensor->shape.rank == IMAGE_RANK && axis > 1) ? IMAGE_AXIS : LENGTH_AXIS;
}

// A constant gets a variable of its own.
static Variable *variable_at(Axes *axes, Role role, const Type *tensor, int axis) {
    Dim dim = tensor->shape.dims[axis];
    const char *name = dim_symbol_name(dim);
    Variable *variable = name ? table_get(&axes->by_name[role], name) : NULL;
    if (variable)
        return leader(variable);
    variable = NEW(axes->arena, Variable);
    *variable = (Variable){name, role, .size = dim_is_constant(dim) ? dim : UNKNOWN_DIM};
    if (name) {
        variable->kind = kind_of(name, tensor, axis);
        *table_slot(axes->arena, &axes->by_name[role], name) = variable;
        PUSH(axes->arena, axes->all, variable);
    }
    return variable;
}

static bool join(Variable *first, Variable *second) {
    if (dim_is_known(first->size) && dim_is_known(second->size) && !dim_same(first->size, second->size))
        return false;
    first->size = dim_is_known(second->size) ? second->size : first->size;
    second->joined = first == second ? NULL : first;
    return true;
}

static const Type *tensor_of_input(const Verification *request, Role role, const Value *input) {
    return innermost_type(&fact_of(request->models[role].analysis, input)->type);
}

// Gives what keeps it from fitting, or NULL.
static const char *enter_input(Axes *axes, const Verification *request, Role role, const Value *input) {
    Arena *arena = axes->arena;
    const Value *earlier = role == AFTER ? input_called(request->models[BEFORE].analysis, input->name) : NULL;
    const Type *tensor = tensor_of_input(request, role, input), *other = tensor_of_input(request, BEFORE, earlier);
    const Datum *given = datum_named(request->given, input->name);
    bool fits = !other->shape.ranked || !tensor->shape.ranked || other->shape.rank == tensor->shape.rank;
    for (int axis = 0; fits && axis < tensor->shape.rank; axis++) {
        Variable *own = variable_at(axes, role, tensor, axis);
        if (given && !join(own, &(Variable){.size = dim_of(given->dims.items[axis])}))
            return text(arena, "axis %d of '%s' is given the size %" PRId64 ", but %s needs %" PRId64 " there", axis,
                        input->name, given->dims.items[axis], request->models[role].label, own->size.value);
        fits = !other->shape.ranked || join(variable_at(axes, BEFORE, other, axis), own);
    }
    return fits
               ? NULL
               : text(arena, "no input fits both: '%s' is %s in %s, and %s in %s", input->name, type_text(arena, other),
                      request->models[BEFORE].label, type_text(arena, tensor), request->models[AFTER].label);
}

static void add_condition(Axes *axes, Conditions *conditions, Condition condition) {
    // What the fixed sizes alone decide is for the runtime to judge.
    if (condition_is_known(&condition) && simplify_condition(&condition) == MAYBE && condition.count)
        PUSH(axes->arena, *conditions, condition);
}

// Exporters name a size "past + sequence", or "total_sequence_length". Unknown if the name says no such thing.
static Dim implied_size(Axes *axes, const Variable *variable) {
    if (is_plain_name(variable->name))
        return variable->kind == TOTAL_AXIS && axes->first_of_kind[LENGTH_AXIS]
                   ? dim_add(dim_of_kind(axes, CACHE_AXIS), dim_of_kind(axes, LENGTH_AXIS))
                   : UNKNOWN_DIM;
    const char *mistake = NULL;
    Dim size = evaluate_formula(axes->arena, variable->name, look_up, &(Scope){axes, variable->role}, &mistake);
    return mistake ? UNKNOWN_DIM : size;
}

static void settle_variable(Axes *axes, Variable *variable, Dim implied) {
    if (dim_is_known(variable->size)) {
        add_condition(axes, &axes->wishes, ANY_OF({variable->size, EQUAL, implied}));
        return;
    }
    variable->size = implied;
    if (!dim_is_known(implied)) {
        variable->size = dim_symbol(&axes->pool, text(axes->arena, "v%zu", axes->free.count));
        PUSH(axes->arena, axes->free, variable);
    }
    add_condition(axes, &axes->needs, ANY_OF({variable->size, AT_LEAST, dim_of(variable->kind != CACHE_AXIS)}));
}

static bool may_be_formula(const Variable *variable) {
    return variable->kind == TOTAL_AXIS || strpbrk(variable->name, "+-*/(");
}

static void settle_variables(Axes *axes) {
    EACH (each, axes->all) {
        Variable *variable = *each;
        if (!may_be_formula(variable) && !axes->first_of_kind[variable->kind])
            axes->first_of_kind[variable->kind] = variable;
        if (!may_be_formula(variable) && !variable->joined)
            settle_variable(axes, variable, UNKNOWN_DIM);
    }
    EACH (each, axes->all)
        if (may_be_formula(*each) && !(*each)->joined)
            settle_variable(axes, *each, implied_size(axes, *each));
}

// Empty outputs would be equal whatever the models do.
static void enter_needs(Axes *axes, Role role, const Analysis *analysis) {
    EACH (requirement, analysis->requirements)
        add_condition(axes, &axes->needs, condition_map(requirement->condition, pooled_symbol, &(Scope){axes, role}));
    Table seen = {0};
    EACH (output, analysis->model->graph->outputs) {
        Shape shape = fact_of(analysis, *output)->type.shape;
        for (int axis = 0; axis < shape.rank; axis++)
            if (table_mark(axes->arena, &seen, &shape.dims[axis], sizeof(Dim)))
                add_condition(axes, &axes->wishes, ANY_OF({pooled(axes, role, shape.dims[axis]), AT_LEAST, dim_of(1)}));
    }
}

Axes *match_axes(Arena *arena, const Verification *request, const char **conflict) {
    Axes *axes = NEW(arena, Axes);
    axes->arena = axes->pool.arena = arena;
    axes->bound = request->models[BEFORE].analysis->options.bindings;
    for (Role role = 0; role < ROLE_COUNT; role++)
        EACH (input, request->models[role].analysis->model->graph->inputs)
            if (is_fed(request, *input) && (*conflict = enter_input(axes, request, role, *input)))
                return NULL;
    settle_variables(axes);
    for (Role role = 0; role < ROLE_COUNT; role++)
        enter_needs(axes, role, request->models[role].analysis);
    return axes;
}

static void grant(Axes *axes, SizeWish wish) {
    static const int64_t steps[AXIS_KIND_COUNT] = {[LENGTH_AXIS] = 1, [IMAGE_AXIS] = IMAGE_STEP};
    int64_t taken[AXIS_KIND_COUNT] = {0};
    axes->chosen = uniform_sizes(axes->arena, &axes->pool, 0);
    EACH (each, axes->free) {
        AxisKind kind = (*each)->kind == TOTAL_AXIS ? LENGTH_AXIS : (*each)->kind;
        size_of_symbol(&axes->chosen, dim_symbol_name((*each)->size))->value =
            wish.sizes[kind] + (wish.are_distinct ? steps[kind] * (taken[kind]++ % DISTINCT_SIZES) : 0);
    }
}

static bool fit(Axes *axes, SizeWish wish, Conditions goals) {
    grant(axes, wish);
    return fit_sizes(&axes->chosen, 0, axes->needs, goals);
}

// The least legal length is one window of a model of audio, and leaves it nothing to attend to.
static Conditions with_longer_lengths(Axes *axes, SizeWish wish) {
    Conditions goals = {0};
    EACH (each, axes->free) {
        int64_t size = chosen_value(axes, (*each)->size);
        if ((*each)->kind == LENGTH_AXIS && size > 2 * (wish.sizes[LENGTH_AXIS] + DISTINCT_SIZES) &&
            size < LONGEST_WINDOW)
            PUSH(axes->arena, goals, ANY_OF({(*each)->size, AT_LEAST, dim_of(WINDOWS * size)}));
    }
    EACH (goal, axes->wishes)
        PUSH(axes->arena, goals, *goal);
    return goals;
}

void choose_sizes(Axes *axes, SizeWish wish) {
    if (!fit(axes, wish, axes->wishes)) {
        if (!fit(axes, wish, (Conditions){0}))
            grant(axes, wish);
        return;
    }
    Sizes least = axes->chosen;
    if (!fit(axes, wish, with_longer_lengths(axes, wish)))
        axes->chosen = least;
}

Axes *shun_chosen_sizes(Axes *axes) {
    Axes *present = COPY_ARRAY(axes->arena, Axes, axes, 1);
    Condition differs = {0};
    EACH (each, axes->free)
        if (differs.count < MAX_ALTERNATIVES)
            differs.any[differs.count++] =
                (Comparison){(*each)->size, NOT_EQUAL, size_at(&axes->chosen, (*each)->size)};
    if (differs.count)
        PUSH(axes->arena, axes->wishes, differs);
    return present;
}

// A symbol of the second model is listed if the first has a number in its place.
Bindings chosen_sizes(Arena *arena, const Axes *axes) {
    Bindings bindings = {0};
    EACH (binding, axes->bound)
        PUSH(arena, bindings, (Binding){valid_utf8(arena, text(arena, "%s", binding->symbol)), binding->size});
    EACH (each, axes->all)
        if ((*each)->role == BEFORE || (!leader(*each)->name && !table_get(&axes->by_name[BEFORE], (*each)->name)))
            PUSH(arena, bindings,
                 (Binding){valid_utf8(arena, text(arena, "%s", (*each)->name)),
                           chosen_value(axes, leader(*each)->size)});
    return bindings;
}
