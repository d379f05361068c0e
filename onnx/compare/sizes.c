#include "onnx/compare/sizes.h"

enum {
    // Sizes that are tried on each side of a promising one. That meets any demand for blocks of up to 128.
    REACH = 64,
    HIGHEST_POWER = 24,
    SPARE_STEPS = 16,
};

typedef struct {
    const Condition *condition;
    Symbols symbols;
} Demand;

typedef LIST(const Demand *) Demands;

typedef struct {
    Size *size;
    int64_t value;
    int64_t cost; // What it adds to the unmet demands, and to the reluctance overcome.
} Move;

typedef struct {
    Arena arena;
    Sizes *sizes;
    int64_t lowest;
    Demands demands;
    Table by_symbol; // Of Demands.
    size_t evaluations;
} Search;

Sizes uniform_sizes(Arena *arena, const DimPool *pool, int64_t value) {
    Sizes sizes = {0};
    EACH (symbol, pool->symbols)
        *table_slot(arena, &sizes.by_symbol, *symbol) = COPY_ARRAY(arena, Size, &(Size){value}, 1);
    return sizes;
}

Size *size_of_symbol(const Sizes *sizes, const char *symbol) {
    return table_get(&sizes->by_symbol, symbol);
}

static Dim chosen(Dim symbol, const void *sizes) {
    const Size *size = size_of_symbol(sizes, dim_symbol_name(symbol));
    return size ? dim_of(size->value) : UNKNOWN_DIM;
}

Dim size_at(const Sizes *sizes, Dim size) {
    return dim_map(size, chosen, sizes);
}

static bool is_met(Search *search, const Demand *demand) {
    search->evaluations++;
    return condition_with(demand->condition, chosen, search->sizes) == YES;
}

static int64_t count_unmet(Search *search, const Demands *demands) {
    int64_t unmet = 0;
    EACH (demand, *demands)
        unmet += !is_met(search, *demand);
    return unmet;
}

static void add_demand(Search *search, const Condition *condition) {
    Demand *demand = COPY_ARRAY(&search->arena, Demand, (&(Demand){condition, symbols_of(condition)}), 1);
    PUSH(&search->arena, search->demands, demand);
    EACH (symbol, demand->symbols) {
        Demands **own = (Demands **)table_slot(&search->arena, &search->by_symbol, dim_symbol_name(*symbol));
        *own = *own ? *own : NEW(&search->arena, Demands);
        PUSH(&search->arena, **own, demand);
    }
}

// The sign of a comparison's left side less its right, with one size set to `value`.
static int sign_at(Search *search, Comparison comparison, Size *size, int64_t value) {
    int64_t kept = size->value;
    size->value = value;
    Dim gap = dim_sub(size_at(search->sizes, comparison.left), size_at(search->sizes, comparison.right));
    size->value = kept;
    search->evaluations++;
    return dim_is_constant(gap) ? (gap.value > 0) - (gap.value < 0) : 0;
}

// A size at which the two sides of a comparison cross, by doubling and then halving; or the present one.
static int64_t crossing(Search *search, Comparison comparison, Size *size) {
    int64_t low = search->lowest, high = 2;
    int sign = sign_at(search, comparison, size, low);
    for (; sign_at(search, comparison, size, high) == sign; high *= 2)
        if (high >> HIGHEST_POWER)
            return size->value;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(sign_at(search, comparison, size, middle) == sign ? &low : &high) = middle;
    }
    return high;
}

// The best value for one symbol that meets a demand. It stops at the first that meets all of the symbol's.
static Move best_move_of(Search *search, const Demand *demand, const char *symbol) {
    Size *size = size_of_symbol(search->sizes, symbol);
    const Demands *own = table_get(&search->by_symbol, symbol);
    int64_t present = size->value, unmet = count_unmet(search, own), fewest = INT64_MAX;
    LIST(int64_t) centres = {0};
    PUSH(&search->arena, centres, present);
    for (size_t i = 0; i < demand->condition->count; i++)
        PUSH(&search->arena, centres, crossing(search, demand->condition->any[i], size));
    Move best = {0};
    for (size_t i = 0; fewest && i < centres.count * (2 * REACH + 1) + HIGHEST_POWER; i++) {
        if (best.size && search->evaluations > MAX_SEARCH_EVALUATIONS)
            break;
        size_t centre = i / (2 * REACH + 1);
        int64_t step = (int64_t)(i % (2 * REACH + 1)), offset = step % 2 ? (step + 1) / 2 : -step / 2;
        Dim value = centre < centres.count ? dim_plus(dim_of(centres.items[centre]), offset) : dim_of(2LL << step);
        size->value = value.value;
        if (!dim_is_constant(value) || value.value < search->lowest || !is_met(search, demand))
            continue;
        int64_t left = count_unmet(search, own);
        if (left < fewest)
            best = (Move){size, value.value, 2 * ((fewest = left) - unmet) + size->reluctance};
    }
    size->value = present;
    return best;
}

// Where no symbol can meet a demand alone, as with `min(h,w) >= 8`, all of them grow.
static bool enlarge(Search *search, const Demand *demand) {
    bool has_grown = false;
    EACH (symbol, demand->symbols) {
        Size *size = size_of_symbol(search->sizes, dim_symbol_name(*symbol));
        bool grows = !(size->value >> HIGHEST_POWER);
        size->value = !grows ? size->value : size->value ? 2 * size->value : 1;
        has_grown |= grows;
    }
    return has_grown;
}

static bool meet(Search *search, const Demand *demand) {
    Move best = {0};
    EACH (symbol, demand->symbols) {
        Move move = best_move_of(search, demand, dim_symbol_name(*symbol));
        best = move.size && (!best.size || move.cost < best.cost) ? move : best;
    }
    if (!best.size)
        return demand->symbols.count > 1 && enlarge(search, demand);
    *best.size = (Size){best.value, best.size->reluctance + 1};
    return true;
}

static bool meet_all(Search *search) {
    size_t count = search->demands.count, met_in_a_row = 0, steps = 0;
    for (size_t i = 0; met_in_a_row < count; i = (i + 1) % count) {
        if (is_met(search, search->demands.items[i])) {
            met_in_a_row++;
            continue;
        }
        met_in_a_row = 0;
        if (++steps > 2 * count + SPARE_STEPS || search->evaluations > MAX_SEARCH_EVALUATIONS ||
            !meet(search, search->demands.items[i]))
            return false;
    }
    return true;
}

bool fit_sizes(Sizes *sizes, int64_t lowest, Conditions conditions, Conditions goals) {
    Search search = {.sizes = sizes, .lowest = lowest};
    EACH (goal, goals)
        add_demand(&search, goal);
    EACH (condition, conditions)
        add_demand(&search, condition);
    bool fits = meet_all(&search);
    arena_free(&search.arena);
    return fits;
}
