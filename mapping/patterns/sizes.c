#include "mapping/patterns/sizes.h"

#include "mapping/patterns/match.h"

// The first position at which `all` has the whole of `part`, or -1.
static int64_t position_of_run(Dims all, Dims part) {
    for (size_t start = 0; start + part.count <= all.count; start++) {
        size_t same = 0;
        while (same < part.count && dim_same(all.items[start + same], part.items[same]))
            same++;
        if (same == part.count)
            return (int64_t)start;
    }
    return -1;
}

static bool find_each(Dims all, Dims wanted, int64_t *positions) {
    for (size_t i = 0; i < wanted.count; i++)
        if ((positions[i] = position_of_run(all, (Dims){&wanted.items[i], 1})) < 0)
            return false;
    return true;
}

static Dims shape_sizes(const Builder *b, const Value *value) {
    Shape shape = value_shape(b, value);
    return (Dims){shape.dims, (size_t)shape.rank};
}

static Dims list_sizes(const Builder *b, const Value *value) {
    bool is_list = value_element(b, value) == ELEMENT_INT64 && value_shape(b, value).rank == 1;
    return is_list ? listed_symbols(value_fact(b, value)) : (Dims){0};
}

// `sizes` has a symbolic one.
static Values holders_of(Builder *b, Dims sizes) {
    const Dim *first = sizes.items;
    while (dim_is_constant(*first))
        first++;
    return size_holders(b, *first);
}

static Value *equal_list(const Builder *b, Values holders, Dims sizes) {
    EACH (holder, holders)
        if (list_sizes(b, *holder).count == sizes.count && !position_of_run(list_sizes(b, *holder), sizes))
            return *holder;
    return NULL;
}

static Value *by_one_shape(Builder *b, Values holders, Dims sizes) {
    EACH (holder, holders) {
        Dims all = shape_sizes(b, *holder);
        int64_t start = position_of_run(all, sizes);
        if (start >= 0 && all.count == sizes.count)
            return EMIT(b, "Shape", *holder);
        if (start >= 0 && target_opset(b) >= 15)
            return EMIT_WITH(b, "Shape", ATTRS(INT_ATTR("start", start), INT_ATTR("end", start + (int64_t)sizes.count)),
                             *holder);
    }
    return NULL;
}

static Value *by_gathering(Builder *b, Values holders, Dims sizes, bool is_scalar) {
    int64_t positions[MAX_RANK];
    Value *list = NULL;
    EACH (holder, holders)
        if (!list && find_each(list_sizes(b, *holder), sizes, positions))
            list = *holder;
    EACH (holder, holders)
        if (!list && find_each(shape_sizes(b, *holder), sizes, positions))
            list = EMIT(b, "Shape", *holder);
    if (!list)
        return NULL;
    return EMIT(b, "Gather", list,
                is_scalar ? const_int(b, positions[0]) : const_ints(b, (Ints){positions, sizes.count}));
}

// NULL if no one earlier value has them all.
static Value *list_of(Builder *b, Dims sizes) {
    int64_t numbers[MAX_RANK];
    size_t constants = 0;
    for (; constants < sizes.count && dim_is_constant(sizes.items[constants]); constants++)
        numbers[constants] = sizes.items[constants].value;
    if (constants == sizes.count)
        return const_ints(b, (Ints){numbers, constants});
    Values holders = holders_of(b, sizes);
    Value *list = equal_list(b, holders, sizes);
    list = list ? list : by_one_shape(b, holders, sizes);
    return list ? list : by_gathering(b, holders, sizes, false);
}

// Each part is the longest run of constants, or of symbolic sizes that one value has.
static Value *by_joining(Builder *b, Dims sizes) {
    Value *parts[MAX_RANK];
    size_t count = 0;
    for (size_t start = 0, length; start < sizes.count; start += length) {
        const Dim *first = &sizes.items[start];
        for (length = 1; start + length < sizes.count && dim_is_constant(first[length]) == dim_is_constant(*first);)
            length++;
        while (length && !(parts[count] = list_of(b, (Dims){first, length})))
            length--;
        if (!length)
            return NULL;
        count++;
    }
    return concat(b, 0, (Values){parts, count});
}

Value *rebuild_sizes(Builder *b, Site *s) {
    Dims sizes = listed_symbols(output_fact(s, 0));
    int rank = output_shape(s, 0).rank;
    if (!sizes.count || sizes.count > MAX_RANK || rank > 1 || output_count(s) != 1 ||
        output_element(s, 0) != ELEMENT_INT64)
        return NULL;
    if (!rank)
        return by_gathering(b, holders_of(b, sizes), sizes, true);
    Value *list = list_of(b, sizes);
    return list ? list : by_joining(b, sizes);
}
