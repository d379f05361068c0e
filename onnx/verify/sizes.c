#include "onnx/verify/sizes.h"

#include "onnx/check/formula.h"

enum { NEAR = 64, FAR = 4096, FAR_FOR_PAIRS = 256, IMAGE_STEP = 32, IMAGE_RANK = 4 };

// Symbols that stand at one place in the two models are one variable.
typedef struct Variable {
    const char *name;
    Role role;
    AxisKind kind;
    int64_t size;
    bool is_fixed, is_formula;
    struct Variable *joined; // The one that stands for both.
} Variable;

typedef struct {
    Role role;
    Condition condition;
} Need;

struct Sizes {
    Arena *arena;
    Table by_name[ROLE_COUNT];
    LIST(Variable *) all, free;
    LIST(Need) needs;
    size_t tests;
};

typedef struct {
    const Sizes *sizes;
    Role role;
} Scope;

static Variable *leader(Variable *variable) {
    while (variable->joined)
        variable = variable->joined;
    return variable;
}

static bool look_up(void *context, const char *name, Dim *size) {
    const Scope *scope = context;
    Variable *variable = table_get(&scope->sizes->by_name[scope->role], name);
    if (variable)
        *size = dim_of(leader(variable)->size);
    return variable;
}

static Dim chosen(Dim symbol, const void *scope) {
    Dim size;
    return look_up((void *)scope, dim_symbol_name(symbol), &size) ? size : UNKNOWN_DIM;
}

int64_t size_value(const Sizes *sizes, Role role, Dim dim) {
    Dim size = dim_map(dim, chosen, &(Scope){sizes, role});
    return dim_is_constant(size) ? size.value : -1;
}

int64_t size_of_kind(const Sizes *sizes, AxisKind kind) {
    EACH (variable, sizes->all)
        if ((*variable)->kind == kind && !(*variable)->is_formula)
            return leader(*variable)->size;
    return 0;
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
static Variable *variable_at(Sizes *sizes, Role role, const Type *tensor, int axis) {
    Dim dim = tensor->shape.dims[axis];
    const char *name = dim_symbol_name(dim);
    Variable *variable = name ? table_get(&sizes->by_name[role], name) : NULL;
    if (variable)
        return leader(variable);
    variable = NEW(sizes->arena, Variable);
    *variable = (Variable){name, role, .size = dim.value, .is_fixed = dim_is_constant(dim)};
    if (name) {
        variable->kind = kind_of(name, tensor, axis);
        *table_slot(sizes->arena, &sizes->by_name[role], name) = variable;
        PUSH(sizes->arena, sizes->all, variable);
    }
    return variable;
}

static bool join(Variable *first, Variable *second) {
    if (first->is_fixed && second->is_fixed && first->size != second->size)
        return false;
    if (second->is_fixed) {
        first->is_fixed = true;
        first->size = second->size;
    }
    second->joined = first == second ? NULL : first;
    return true;
}

bool is_fed(const Verification *request, const Value *input) {
    return input && (!input->tensor || datum_named(request->given, input->name));
}

static const Type *type_of_input(const Verification *request, Role role, const Value *input) {
    return &fact_of(request->models[role].analysis, input)->type;
}

static const char *enter_input(Sizes *sizes, const Verification *request, Role role, const Value *input) {
    Arena *arena = sizes->arena;
    const Value *earlier = role == AFTER ? input_called(request->models[BEFORE].analysis, input->name) : NULL;
    const Type *tensor = innermost_type(type_of_input(request, role, input));
    const Type *other = innermost_type(type_of_input(request, BEFORE, earlier));
    const Datum *given = datum_named(request->given, input->name);
    bool fits = !other->shape.ranked || !tensor->shape.ranked || other->shape.rank == tensor->shape.rank;
    for (int axis = 0; fits && axis < tensor->shape.rank; axis++) {
        Variable *own = variable_at(sizes, role, tensor, axis);
        if (given && !join(own, &(Variable){.size = given->dims.items[axis], .is_fixed = true}))
            return text(arena, "axis %d of '%s' is given the size %lld, but %s needs %lld there", axis, input->name,
                        (long long)given->dims.items[axis], request->models[role].label, (long long)own->size);
        fits = !other->shape.ranked || join(variable_at(sizes, BEFORE, other, axis), own);
    }
    return fits
               ? NULL
               : text(arena, "no input fits both: '%s' is %s in %s, and %s in %s", input->name, type_text(arena, other),
                      request->models[BEFORE].label, type_text(arena, tensor), request->models[AFTER].label);
}

// Empty outputs would be equal whatever the models do.
static void enter_needs(Sizes *sizes, Role role, const Analysis *analysis) {
    EACH (requirement, analysis->requirements)
        PUSH(sizes->arena, sizes->needs, (Need){role, requirement->condition});
    Table seen = {0};
    EACH (output, analysis->model->graph->outputs) {
        Shape shape = fact_of(analysis, *output)->type.shape;
        for (const Dim *dim = shape.dims; shape.rank && dim < shape.dims + shape.rank; dim++)
            if (dim_is_known(*dim) && !dim_is_constant(*dim) && table_mark(sizes->arena, &seen, dim, sizeof *dim))
                PUSH(sizes->arena, sizes->needs, (Need){role, ANY_OF({*dim, AT_LEAST, dim_of(1)})});
    }
}

// Exporters name a size "past + sequence", or "total_sequence_length". -1 if the name says no such thing.
static int64_t implied_size(Sizes *sizes, const Variable *variable) {
    if (is_plain_name(variable->name))
        return variable->kind == TOTAL_AXIS && size_of_kind(sizes, LENGTH_AXIS)
                   ? size_of_kind(sizes, CACHE_AXIS) + size_of_kind(sizes, LENGTH_AXIS)
                   : -1;
    Arena scratch = {0};
    const char *mistake = NULL;
    Dim size = evaluate_formula(&scratch, variable->name, look_up, &(Scope){sizes, variable->role}, &mistake);
    arena_free(&scratch);
    return !mistake && dim_is_constant(size) ? size.value : -1;
}

static void sort_variables(Sizes *sizes) {
    EACH (variable, sizes->all)
        if (!leader(*variable)->is_fixed)
            leader(*variable)->size = NEAR;
    EACH (variable, sizes->all)
        (*variable)->is_formula = !(*variable)->joined && implied_size(sizes, *variable) >= 0;
    EACH (variable, sizes->all)
        if (!(*variable)->joined && !(*variable)->is_fixed && !(*variable)->is_formula)
            PUSH(sizes->arena, sizes->free, *variable);
}

Sizes *match_sizes(Arena *arena, const Verification *request, const char **conflict) {
    Sizes *sizes = NEW(arena, Sizes);
    sizes->arena = arena;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        EACH (input, request->models[role].analysis->model->graph->inputs)
            if (is_fed(request, *input) && (*conflict = enter_input(sizes, request, role, *input)))
                return NULL;
        enter_needs(sizes, role, request->models[role].analysis);
    }
    sort_variables(sizes);
    return sizes;
}

// It also sets the sizes that follow from others.
static size_t count_unmet(Sizes *sizes) {
    size_t unmet = 0;
    EACH (each, sizes->all) {
        Variable *variable = *each;
        int64_t implied = variable->is_formula ? implied_size(sizes, variable) : 0;
        if (variable->is_formula && !variable->is_fixed)
            variable->size = implied > 0 ? implied : 1;
        unmet += variable->is_formula && variable->size != implied;
    }
    EACH (need, sizes->needs)
        unmet += condition_with(&need->condition, chosen, &(Scope){sizes, need->role}) == NO;
    sizes->tests += sizes->needs.count + sizes->all.count;
    return unmet;
}

// Keeps the size if fewer needs are then unmet.
static bool improves(Sizes *sizes, Variable *variable, int64_t size, size_t unmet) {
    int64_t before = variable->size;
    if (size < (variable->kind != CACHE_AXIS) || size > INT32_MAX || sizes->tests > MAX_SIZE_TESTS)
        return false;
    variable->size = size;
    if (count_unmet(sizes) < unmet)
        return true;
    variable->size = before;
    return false;
}

static bool step_nearby(Sizes *sizes, int64_t first, int64_t last, size_t unmet) {
    for (int64_t distance = first; distance <= last && sizes->tests <= MAX_SIZE_TESTS; distance++)
        EACH (each, sizes->free)
            if (improves(sizes, *each, (*each)->size + distance, unmet) ||
                improves(sizes, *each, (*each)->size - distance, unmet))
                return true;
    return false;
}

// A size beyond a bound is tried before the bound itself, so that two wishes stay two sizes.
static bool step_to_bounds(Sizes *sizes, size_t unmet) {
    EACH (need, sizes->needs)
        for (size_t i = 0; i < need->condition.count && sizes->tests <= MAX_SIZE_TESTS; i++) {
            int64_t bound = size_value(sizes, need->role, need->condition.any[i].right);
            EACH (each, sizes->free)
                if (bound > 0 && bound <= INT32_MAX &&
                    (improves(sizes, *each, bound + (*each)->size, unmet) || improves(sizes, *each, bound, unmet)))
                    return true;
        }
    return false;
}

static bool step_in_pairs(Sizes *sizes, size_t unmet) {
    EACH (first, sizes->free) {
        int64_t before = (*first)->size;
        for (int64_t size = 1; size <= FAR_FOR_PAIRS && sizes->tests <= MAX_SIZE_TESTS; size++) {
            (*first)->size = size;
            for (Variable **second = first + 1; second < sizes->free.items + sizes->free.count; second++)
                for (int64_t other = 1; other <= FAR_FOR_PAIRS; other++)
                    if (improves(sizes, *second, other, unmet))
                        return true;
        }
        (*first)->size = before;
    }
    return false;
}

void choose_sizes(Sizes *sizes, SizeWish wish) {
    static const int64_t steps[AXIS_KIND_COUNT] = {[LENGTH_AXIS] = 1, [IMAGE_AXIS] = IMAGE_STEP};
    size_t taken[AXIS_KIND_COUNT] = {0};
    EACH (each, sizes->free) {
        AxisKind kind = (*each)->kind == TOTAL_AXIS ? LENGTH_AXIS : (*each)->kind;
        (*each)->size = wish.sizes[kind] + (wish.are_distinct ? steps[kind] * (int64_t)(taken[kind]++ % 3) : 0);
    }
    for (size_t unmet;
         (unmet = count_unmet(sizes)) && (step_nearby(sizes, 1, NEAR, unmet) || step_to_bounds(sizes, unmet) ||
                                          step_nearby(sizes, NEAR + 1, FAR, unmet) || step_in_pairs(sizes, unmet));)
        continue;
    count_unmet(sizes);
}

Bindings chosen_sizes(Arena *arena, const Sizes *sizes) {
    Bindings bindings = {0};
    Table seen = {0};
    EACH (each, sizes->all) {
        Variable *lead = leader(*each);
        bool is_new = table_mark(arena, &seen, (const void *)&lead, sizeof(Variable *));
        if (is_new || (*each)->role == BEFORE)
            PUSH(arena, bindings, (Binding){valid_utf8(arena, text(arena, "%s", (*each)->name)), lead->size});
    }
    return bindings;
}
