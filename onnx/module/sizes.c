// Sizes as Python's integers: read from the shape of a tensor at hand, computed from such, or passed by the caller.
#include "onnx/module/method.h"

#include "onnx/dim/expr.h"

#include <inttypes.h>
#include <stdlib.h>

// Where a size can be had. A method keeps one for each expression, whatever number is added to it.
typedef struct {
    Variable *tensor; // NULL for a parameter that is the size itself.
    int axis;
    int64_t offset;
    Variable *size; // Once it has been asked for.
} Holder;

static Holder *holder_of(const Method *method, Dim size) {
    return table_get_at(&method->holders, size.expr);
}

static Holder *add_holder(Method *method, Dim size, Holder holder) {
    Holder **slot = (Holder **)table_slot_at(method->arena, &method->holders, size.expr);
    *slot = *slot ? *slot : COPY_ARRAY(method->arena, Holder, &holder, 1);
    return *slot;
}

void offer_sizes(Method *method, Variable *variable, Shape shape) {
    variable->rank = shape.rank;
    for (int axis = 0; axis < shape.rank && !method->depth; axis++)
        if (dim_is_known(shape.dims[axis]) && !dim_is_constant(shape.dims[axis]))
            add_holder(method, shape.dims[axis], (Holder){variable, axis, shape.dims[axis].value});
}

const char *size_hint(Arena *arena, Dim size) {
    Symbols symbols = {0};
    list_symbols(&symbols, size);
    const char *name = symbols.count == 1 ? dim_symbol_name(symbols.items[0]) : ":";
    return strchr(name, ':') || starts_with(name, "unk_") ? "size" : plain_name(arena, name);
}

static const char *with_offset(Arena *arena, const char *expression, int64_t offset) {
    return !offset ? expression
                   : text(arena, "%s %c %" PRIu64, expression, offset < 0 ? '-' : '+',
                          offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
}

static const char *held_size(Method *method, Holder *holder, Dim size) {
    Variable *tensor = holder->tensor;
    if (!holder->size) {
        holder->size = add_variable(method, size_hint(method->arena, size), "int");
        holder->size->is_fixed = true;
        tensor->sizes = tensor->sizes ? tensor->sizes : NEW_ARRAY(method->arena, Variable *, (size_t)tensor->rank);
        tensor->sizes[holder->axis] = holder->size;
    }
    return with_offset(method->arena, reference_to(method, holder->size),
                       (int64_t)((uint64_t)size.value - (uint64_t)holder->offset));
}

static const char *joined_by(Arena *arena, const char *left, const char *symbol, const char *right) {
    const char *middle = text(arena, " %s ", symbol);
    left = fitted(arena, bytes_of(""), left, middle);
    return text(arena, "%s%s%s", left, middle, fitted(arena, bytes_of(text(arena, "a%s", middle)), right, ""));
}

static const char *atom_expression(Method *method, DimPool *pool, const Atom *atom) {
    Arena *arena = method->arena;
    Dim own = atom->kind == ATOM_SYMBOL ? dim_find_symbol(pool, atom->name)
                                        : dim_of_atom(pool, atom->kind, atom->left, atom->right, atom->range);
    Holder *holder = holder_of(method, own);
    if (!holder && atom->kind == ATOM_SYMBOL) {
        Variable *passed = add_parameter_to(method, (Parameter){OF_SIZE, .size = own}, size_hint(arena, own), "int");
        holder = add_holder(method, own, (Holder){.size = passed});
    }
    if (holder)
        return held_size(method, holder, own);
    const char *left = size_expression(method, atom->left), *right = size_expression(method, atom->right);
    switch (atom->kind) {
    case ATOM_DIV:
    case ATOM_MOD:
        return joined_by(arena, left, atom->kind == ATOM_DIV ? "//" : "%", right);
    case ATOM_OR:
        return joined_by(arena, left, "or", right);
    case ATOM_BROADCAST:
        return text(arena, "torch.broadcast_shapes([%s], [%s])[0]", left, right);
    default:
        return text(arena, "%s(%s, %s)", atom->kind == ATOM_MIN ? "min" : "max", left, right);
    }
}

static const char *term_expression(Method *method, DimPool *pool, const Term *term) {
    const char *product = llabs(term->factor) == 1 ? NULL : text(method->arena, "%lld", llabs(term->factor));
    for (size_t i = 0; i < term->product->degree; i++) {
        const char *factor = atom_expression(method, pool, term->product->atoms[i]);
        product = product ? joined_by(method->arena, product, "*", factor) : factor;
    }
    return product;
}

// `past + sequence` says more than the shape that happens to have it.
static bool is_plain_formula(const Method *method, Dim size) {
    EACH (term, size.expr->terms)
        for (size_t i = 0; i < term->product->degree; i++) {
            const Atom *atom = term->product->atoms[i];
            if (atom->kind != ATOM_SYMBOL || !holder_of(method, dim_find_symbol(size.expr->pool, atom->name)))
                return false;
        }
    return size.expr->terms.count <= 2;
}

const char *size_expression(Method *method, Dim size) {
    Arena *arena = method->arena;
    if (dim_is_constant(size))
        return text(arena, "%" PRId64, size.value);
    Holder *holder = holder_of(method, size);
    if (holder && !is_plain_formula(method, size))
        return held_size(method, holder, size);
    const char *sum = NULL;
    EACH (term, size.expr->terms)
        if (term->factor > 0) {
            const char *added = term_expression(method, size.expr->pool, term);
            sum = sum ? joined_by(arena, sum, "+", added) : added;
        }
    if (!sum && size.value > 0) {
        sum = text(arena, "%" PRId64, size.value);
        size.value = 0;
    }
    EACH (term, size.expr->terms)
        if (term->factor < 0) {
            const char *taken = term_expression(method, size.expr->pool, term);
            sum = sum ? joined_by(arena, sum, "-", taken) : text(arena, "-%s", fitted(arena, bytes_of("-"), taken, ""));
        }
    return size.value ? with_offset(arena, fitted(arena, bytes_of(""), sum, " + "), size.value) : sum;
}
