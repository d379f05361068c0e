#include "onnx/verify/deviation.h"

#include <math.h>

// Exporters mask with minus infinity, a type's lowest number, -1e9 or -1e4. Converters clamp them to what float16
// holds.
static const double lowest_float = -1e38, lowest_half = -65504, huge_mask = -1e8, highest_mask = -9e3;
// Low numbers are taken for masks if they are all this many times larger than the rest.
static const double mask_distance = 100;
// Below this, float16 has steps of one size.
static const double least_normal_half = 0x1p-14;

// Of some pairs of elements: their largest difference, and the first model's largest magnitude.
typedef struct {
    double error, scale;
} Extent;

typedef struct {
    Arena *arena;
    Deviation result;
    Extent low, rest; // The first has those that may be masks.
    double least_low;
} Gauge;

static bool is_lowest(const Datum *tensor, double number) {
    return number <= (tensor->element == ELEMENT_FLOAT16 ? lowest_half : lowest_float);
}

// An overflow is no mask, so only a type's lowest number may become minus infinity.
static bool is_clamped_mask(double wide, double narrow) {
    return wide <= huge_mask && narrow >= lowest_half && narrow <= highest_mask;
}

static bool are_masks(const Datum *before, double a, const Datum *after, double b) {
    return element_is_float(before->element) &&
           ((is_lowest(before, a) && is_lowest(after, b)) || is_clamped_mask(a, b) || is_clamped_mask(b, a));
}

static void add_pair(Gauge *gauge, const Datum *before, double a, const Datum *after, double b) {
    Deviation *result = &gauge->result;
    if ((isnan(a) && isnan(b)) || (isinf(a) && a == b))
        result->blanks++;
    else if (are_masks(before, a, after, b))
        return;
    else if (!isfinite(a) || !isfinite(b)) {
        result->lost++;
        result->is_spoiled |= !isfinite(b);
    } else {
        bool is_low = a <= highest_mask && element_is_float(before->element);
        Extent *extent = is_low ? &gauge->low : &gauge->rest;
        *extent = (Extent){fmax(extent->error, fabs(a - b)), fmax(extent->scale, fabs(a))};
        gauge->least_low = is_low ? fmin(gauge->least_low, -a) : gauge->least_low;
        result->unequal += a != b;
    }
}

bool holds_labels(Element element) {
    return element == ELEMENT_BOOL || (element_is_integer(element) && element_info(element)->bits > 16);
}

static bool is_long_integer(Element element) {
    return element_is_integer(element) && element_info(element)->bits == 64;
}

static void add_tensors(Gauge *gauge, const Datum *before, const Datum *after) {
    Deviation *result = &gauge->result;
    result->count += before->count;
    result->has_strings |= before->element == ELEMENT_STRING;
    result->is_exact |= result->has_strings || holds_labels(before->element);
    if (before->element == ELEMENT_FLOAT16)
        gauge->rest.scale = fmax(gauge->rest.scale, least_normal_half);
    bool outgrows_doubles = is_long_integer(before->element) && is_long_integer(after->element);
    for (size_t i = 0; i < before->count; i++) {
        if (before->element == ELEMENT_STRING) {
            result->unequal += !same_bytes(before->strings[i], after->strings[i]);
            continue;
        }
        double a = number_at(before, i), b = number_at(after, i);
        add_pair(gauge, before, a, after, b);
        if (outgrows_doubles && a == b && memcmp(before->data + 8 * i, after->data + 8 * i, 8) != 0) {
            result->unequal++;
            gauge->rest.error = fmax(gauge->rest.error, 1);
        }
    }
}

static bool can_pair(const Datum *before, const Datum *after) {
    return before->kind == after->kind && before->kind != DATUM_OTHER && before->count == after->count &&
           (before->element == ELEMENT_STRING) == (after->element == ELEMENT_STRING) &&
           same_bytes((Bytes){before->dims.count * sizeof(int64_t), (const char *)before->dims.items},
                      (Bytes){after->dims.count * sizeof(int64_t), (const char *)after->dims.items});
}

static bool are_equal(const Datum *before, const Datum *after) {
    Gauge gauge = {0};
    if (can_pair(before, after))
        add_tensors(&gauge, before, after);
    return can_pair(before, after) && !gauge.result.unequal;
}

static void add_data(Gauge *gauge, const Datum *before, const Datum *after, const char *verb) {
    Arena *arena = gauge->arena;
    if (!can_pair(before, after))
        gauge->result.mismatch =
            text(arena, "%s %s in place of %s", verb, datum_text(arena, after), datum_text(arena, before));
    else if (before->kind == DATUM_TENSOR)
        add_tensors(gauge, before, after);
    else if (before->kind == DATUM_MAP && !are_equal(&before->items[0], &after->items[0]))
        gauge->result.mismatch = "has other keys";
    else
        for (size_t i = before->kind == DATUM_MAP; i < before->count && !gauge->result.mismatch; i++)
            add_data(gauge, &before->items[i], &after->items[i], "holds");
}

// Next to zeros alone, the other model's largest element is the scale.
static double share_of(Extent extent) {
    return extent.scale > 0 ? extent.error / extent.scale : extent.error > 0;
}

Deviation measure_deviation(Arena *arena, const Datum *before, const Datum *after) {
    Gauge gauge = {arena, .least_low = INFINITY};
    add_data(&gauge, before, after, "is");
    Deviation result = gauge.result;
    Extent all = {fmax(gauge.low.error, gauge.rest.error), fmax(gauge.low.scale, gauge.rest.scale)};
    bool has_masks = gauge.rest.scale > 0 && gauge.least_low > mask_distance * gauge.rest.scale;
    result.largest_error = all.error;
    result.relative_error = result.mismatch || result.lost || (result.has_strings && result.unequal) ? INFINITY
                            : has_masks ? fmax(share_of(gauge.low), share_of(gauge.rest))
                                        : share_of(all);
    return result;
}

bool is_within(const Deviation *deviation, Tolerance tolerance) {
    return deviation->is_of_ties ||
           deviation->relative_error <= (deviation->is_exact && !tolerance.spares_labels ? 0 : tolerance.share);
}

bool has_numbers(const Deviation *deviation) {
    return deviation->count > deviation->blanks;
}

bool starts_otherwise(const Datum *one, const Datum *other) {
    size_t count = one->count < other->count ? one->count : other->count;
    if (one->kind != other->kind || one->element != other->element)
        return true;
    for (size_t i = 0; one->kind != DATUM_TENSOR && i < count; i++)
        if (starts_otherwise(&one->items[i], &other->items[i]))
            return true;
    Datum starts[] = {*one, *other};
    for (size_t i = 0; i < COUNT(starts); i++) {
        starts[i].count = count;
        starts[i].dims.count = 0;
    }
    return one->kind == DATUM_TENSOR && !are_equal(&starts[0], &starts[1]);
}

Census census_of(const Datum *datum) {
    Census census = {datum->kind == DATUM_TENSOR ? datum->count : 0};
    for (size_t i = 0; datum->kind != DATUM_TENSOR && i < datum->count; i++) {
        Census item = census_of(&datum->items[i]);
        census = (Census){census.count + item.count, census.nans + item.nans, census.infinities + item.infinities};
    }
    for (size_t i = 0; element_is_float(datum->element) && i < datum->count; i++) {
        double number = number_at(datum, i);
        census.nans += isnan(number) != 0;
        census.infinities += isinf(number) != 0;
    }
    return census;
}
