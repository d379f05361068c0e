// Interning, and the ring operations on dimensions.
#include "onnx/dim/expr.h"

const Expr unknown_expr = {.range = {INT64_MIN, INT64_MAX}};

// A sum under construction.
typedef struct {
    Term terms[MAX_EXPRESSION_TERMS];
    size_t count;
    int64_t constant;
    bool lost;
} Sum;

static int64_t bounded_sum(int64_t a, int64_t b, int64_t unbounded) {
    int64_t sum;
    return a == unbounded || b == unbounded || __builtin_add_overflow(a, b, &sum) ? unbounded : sum;
}

static int64_t saturated_product(int64_t a, int64_t b) {
    int64_t product;
    bool unbounded = a == INT64_MIN || a == INT64_MAX || b == INT64_MIN || b == INT64_MAX;
    if (a && b && (unbounded || __builtin_mul_overflow(a, b, &product)))
        return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
    return a * b;
}

static Range range_sum(Range a, Range b) {
    return (Range){bounded_sum(a.low, b.low, INT64_MIN), bounded_sum(a.high, b.high, INT64_MAX)};
}

static Range range_product(Range a, Range b) {
    int64_t corners[] = {saturated_product(a.low, b.low), saturated_product(a.low, b.high),
                         saturated_product(a.high, b.low), saturated_product(a.high, b.high)};
    Range range = {INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < COUNT(corners); i++) {
        range.low = corners[i] < range.low ? corners[i] : range.low;
        range.high = corners[i] > range.high ? corners[i] : range.high;
    }
    return range;
}

Range dim_range(Dim dim) {
    Range constant = {dim.value, dim.value};
    return dim.expr ? range_sum(dim.expr->range, constant) : constant;
}

size_t dim_size(Dim dim) {
    return dim.expr ? dim.expr->size + (dim.value != 0) : 1;
}

DimPool *pool_of(Dim a, Dim b) {
    return a.expr ? a.expr->pool : b.expr ? b.expr->pool : NULL;
}

static int compare_products(const Product *a, const Product *b) {
    if (a->degree != b->degree)
        return a->degree > b->degree ? -1 : 1;
    for (size_t i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i]->id < b->atoms[i]->id ? -1 : 1;
    return 0;
}

// NULL stands for the empty product, 1.
static const Product *intern_product(DimPool *pool, const Product *product) {
    if (!product->degree)
        return NULL;
    TableEntry *entry = table_entry_copying(pool->arena, &pool->products, product, sizeof *product);
    return entry->value = (void *)entry->key;
}

static void add_term(Sum *sum, int64_t factor, const Product *product) {
    if (!product) {
        sum->lost |= __builtin_add_overflow(sum->constant, factor, &sum->constant);
        return;
    }
    size_t at = 0;
    while (at < sum->count && compare_products(sum->terms[at].product, product) < 0)
        at++;
    Term *term = &sum->terms[at];
    if (at < sum->count && term->product == product) {
        sum->lost |= __builtin_add_overflow(term->factor, factor, &term->factor);
        if (!term->factor)
            memmove(term, term + 1, (--sum->count - at) * sizeof *term);
    } else if (factor && sum->count == MAX_EXPRESSION_TERMS)
        sum->lost = true;
    else if (factor) {
        memmove(term + 1, term, (sum->count++ - at) * sizeof *term);
        *term = (Term){factor, product};
    }
}

static Expr *new_expr(DimPool *pool, const Term *terms, size_t count) {
    Expr *expr = NEW(pool->arena, Expr);
    *expr = (Expr){.pool = pool, .terms = {terms, count}};
    EACH (term, expr->terms) {
        Range range = {term->factor, term->factor};
        for (size_t i = 0; i < term->product->degree; i++) {
            range = range_product(range, term->product->atoms[i]->range);
            expr->size += term->product->atoms[i]->size;
        }
        expr->range = range_sum(expr->range, range);
        // A factor that cannot be negated would need a special case everywhere.
        expr->size += term->factor == INT64_MIN ? MAX_EXPRESSION_SIZE : term->factor != 1;
    }
    return expr;
}

static Dim finish(DimPool *pool, const Sum *sum) {
    if (sum->lost)
        return UNKNOWN_DIM;
    if (!sum->count)
        return dim_of(sum->constant);
    TableEntry *entry = table_entry_copying(pool->arena, &pool->sums, sum->terms, sum->count * sizeof(Term));
    if (!entry->value)
        entry->value = new_expr(pool, entry->key, sum->count);
    const Expr *expr = entry->value;
    return expr->size > MAX_EXPRESSION_SIZE ? UNKNOWN_DIM : (Dim){expr, sum->constant};
}

static void start(Sum *sum) {
    sum->count = 0;
    sum->constant = 0;
    sum->lost = false;
}

Dim dim_of_term(DimPool *pool, Term term) {
    Sum sum;
    start(&sum);
    add_term(&sum, term.factor, term.product);
    return finish(pool, &sum);
}

static Dim dim_from(DimPool *pool, const Atom *atom) {
    return dim_of_term(pool, (Term){1, intern_product(pool, &(Product){1, {atom}})});
}

static Atom *new_atom(DimPool *pool, Atom atom) {
    atom.id = pool->atoms.count + pool->by_name.count;
    return COPY_ARRAY(pool->arena, Atom, &atom, 1);
}

Dim dim_of_atom(DimPool *pool, AtomKind kind, Dim left, Dim right, Range range) {
    if (!dim_is_known(left) || !dim_is_known(right))
        return UNKNOWN_DIM;
    if (range.low == range.high && range.low != INT64_MIN && range.low != INT64_MAX)
        return dim_of(range.low);
    Dim key[] = {dim_of(kind), left, right};
    TableEntry *entry = table_entry_copying(pool->arena, &pool->atoms, key, sizeof key);
    if (!entry->value) {
        // A broadcast or an `or` prints each operand twice, so it counts twice.
        size_t size = 1 + (dim_size(left) + dim_size(right)) * (kind == ATOM_BROADCAST || kind == ATOM_OR ? 2 : 1);
        size += (kind == ATOM_DIV || kind == ATOM_MOD) && dim_range(right).low < 0 ? 2 * dim_size(right) : 0;
        entry->value = new_atom(pool, (Atom){.kind = kind, .left = left, .right = right, .size = size, .range = range});
    }
    return dim_from(pool, entry->value);
}

Dim dim_symbol(DimPool *pool, const char *name) {
    void **slot = table_slot(pool->arena, &pool->by_name, name);
    if (!*slot) {
        Dim symbol = dim_from(pool, new_atom(pool, (Atom){.name = name, .size = 1, .range = {0, INT64_MAX}}));
        *slot = (void *)symbol.expr;
        PUSH(pool->arena, pool->symbols, name);
    }
    return (Dim){*slot, 0};
}

Dim dim_find_symbol(const DimPool *pool, const char *name) {
    const Expr *expr = table_get(&pool->by_name, name);
    return expr ? (Dim){expr, 0} : UNKNOWN_DIM;
}

const Atom *lone_atom(const Term *term) {
    return term->product->degree == 1 ? term->product->atoms[0] : NULL;
}

const Atom *dim_as_atom(Dim dim) {
    bool bare = dim.expr && !dim.value && dim.expr->terms.count == 1 && dim.expr->terms.items[0].factor == 1;
    return bare ? lone_atom(dim.expr->terms.items) : NULL;
}

const char *dim_symbol_name(Dim dim) {
    const Atom *atom = dim_as_atom(dim);
    return atom ? atom->name : NULL;
}

static const Product *multiply_products(DimPool *pool, const Product *a, const Product *b, bool *lost) {
    if (!a || !b)
        return a ? a : b;
    Product product = {a->degree + b->degree, {0}};
    if (product.degree > MAX_EXPRESSION_DEGREE) {
        *lost = true;
        return NULL;
    }
    for (size_t i = 0, j = 0; i + j < product.degree;) {
        const Atom **slot = &product.atoms[i + j];
        *slot = j == b->degree || (i < a->degree && a->atoms[i]->id < b->atoms[j]->id) ? a->atoms[i++] : b->atoms[j++];
    }
    return intern_product(pool, &product);
}

static void add_multiple(DimPool *pool, Sum *sum, Dim dim, Term multiplier) {
    int64_t factor;
    sum->lost |= __builtin_mul_overflow(dim.value, multiplier.factor, &factor);
    add_term(sum, factor, multiplier.product);
    if (dim.expr)
        EACH (term, dim.expr->terms) {
            sum->lost |= __builtin_mul_overflow(term->factor, multiplier.factor, &factor);
            add_term(sum, factor, multiply_products(pool, term->product, multiplier.product, &sum->lost));
        }
}

static Dim add_signed(Dim a, Dim b, int64_t sign) {
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    if (!b.expr) {
        bool lost = sign > 0 ? __builtin_add_overflow(a.value, b.value, &a.value)
                             : __builtin_sub_overflow(a.value, b.value, &a.value);
        return lost ? UNKNOWN_DIM : a;
    }
    Sum sum;
    start(&sum);
    add_multiple(b.expr->pool, &sum, a, (Term){1, NULL});
    add_multiple(b.expr->pool, &sum, b, (Term){sign, NULL});
    return finish(b.expr->pool, &sum);
}

Dim dim_add(Dim a, Dim b) {
    return a.expr ? add_signed(a, b, 1) : add_signed(b, a, 1);
}

Dim dim_sub(Dim a, Dim b) {
    return add_signed(a, b, -1);
}

Dim dim_mul(Dim a, Dim b) {
    if (dim_is(a, 0) || dim_is(b, 1))
        return a;
    if (dim_is(b, 0) || dim_is(a, 1))
        return b;
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    DimPool *pool = pool_of(a, b);
    if (!pool)
        return __builtin_mul_overflow(a.value, b.value, &a.value) ? UNKNOWN_DIM : a;
    Sum sum;
    start(&sum);
    if (b.value)
        add_multiple(pool, &sum, a, (Term){b.value, NULL});
    if (b.expr)
        EACH (term, b.expr->terms)
            add_multiple(pool, &sum, a, *term);
    return finish(pool, &sum);
}

// The term that `divisor` must be multiplied by to give `term`. Its factor is 0 if there is none.
static Term divide_terms(DimPool *pool, Term term, Term divisor) {
    Product rest = {0};
    size_t matched = 0;
    for (size_t i = 0; i < term.product->degree; i++) {
        if (matched < divisor.product->degree && term.product->atoms[i] == divisor.product->atoms[matched])
            matched++;
        else
            rest.atoms[rest.degree++] = term.product->atoms[i];
    }
    if (matched < divisor.product->degree || term.factor % divisor.factor)
        return (Term){0};
    return (Term){term.factor / divisor.factor, intern_product(pool, &rest)};
}

static Dim quotient_by_constant(Dim a, int64_t divisor) {
    if (divisor == -1)
        return dim_times(a, -1);
    if (!divisor || a.value % divisor || common_factor(a) % divisor)
        return UNKNOWN_DIM;
    Sum sum;
    start(&sum);
    sum.constant = a.value / divisor;
    if (a.expr)
        EACH (term, a.expr->terms)
            add_term(&sum, term->factor / divisor, term->product);
    return finish(pool_of(a, a), &sum);
}

Dim exact_quotient(Dim a, Dim b) {
    if (!dim_is_known(a) || !dim_is_known(b))
        return UNKNOWN_DIM;
    if (!b.expr)
        return quotient_by_constant(a, b.value);
    Dim quotient = dim_of(0);
    for (int step = 0; a.expr && dim_is_known(a) && step < MAX_EXPRESSION_TERMS; step++) {
        Term next = divide_terms(b.expr->pool, a.expr->terms.items[0], b.expr->terms.items[0]);
        if (!next.factor)
            return UNKNOWN_DIM;
        Dim part = dim_of_term(b.expr->pool, next);
        quotient = dim_add(quotient, part);
        a = dim_sub(a, dim_mul(part, b));
    }
    return dim_is(a, 0) ? quotient : UNKNOWN_DIM;
}

int64_t greatest_common_divisor(int64_t a, int64_t b) {
    uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = b < 0 ? -(uint64_t)b : (uint64_t)b;
    while (y) {
        uint64_t rest = x % y;
        x = y;
        y = rest;
    }
    return x > INT64_MAX ? 1 : (int64_t)x;
}

int64_t common_factor(Dim dim) {
    int64_t common = 0;
    if (dim.expr)
        EACH (term, dim.expr->terms)
            common = greatest_common_divisor(common, term->factor);
    return common;
}

int64_t floor_quotient(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}
