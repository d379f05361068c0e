#include "onnx/verify/deviation.h"

#include <math.h>

// Exporters mask with minus infinity or with a type's lowest number, and converters with one that float16 holds.
static const double lowest_float = -1e38, lowest_half = -65504, highest_mask = -1e4;
static const double least_normal_half = 0x1p-14;

static bool is_mask(const Datum *tensor, double number) {
    return element_is_float(tensor->element) &&
           number <= (tensor->element == ELEMENT_FLOAT16 ? lowest_half : lowest_float);
}

// An overflow is no mask, so minus infinity only stands for one.
static bool stands_for_mask(const Datum *tensor, double number, double other) {
    return is_mask(tensor, number) && isfinite(number) && other <= highest_mask && tensor->element != ELEMENT_FLOAT16;
}

static void add_pair(Deviation *deviation, const Datum *before, double a, const Datum *after, double b) {
    if ((isnan(a) && isnan(b)) || (isinf(a) && a == b))
        deviation->blanks++;
    else if ((is_mask(before, a) && is_mask(after, b)) || stands_for_mask(before, a, b) || stands_for_mask(after, b, a))
        return;
    else if (!isfinite(a) || !isfinite(b)) {
        deviation->lost++;
        deviation->is_spoiled |= !isfinite(b);
    } else {
        deviation->largest_error = fmax(deviation->largest_error, fabs(a - b));
        deviation->largest_element = fmax(deviation->largest_element, fabs(a));
        deviation->unequal += a != b;
    }
}

bool holds_labels(Element element) {
    return element == ELEMENT_BOOL || (element_is_integer(element) && element_info(element)->bits > 16);
}

static bool is_long_integer(Element element) {
    return element_is_integer(element) && element_info(element)->bits == 64;
}

static void add_tensors(Deviation *deviation, const Datum *before, const Datum *after) {
    deviation->count += before->count;
    deviation->has_strings |= before->element == ELEMENT_STRING;
    deviation->is_exact |= deviation->has_strings || holds_labels(before->element);
    // Below its least normal number, float16 has steps of one size.
    if (before->element == ELEMENT_FLOAT16)
        deviation->largest_element = fmax(deviation->largest_element, least_normal_half);
    bool outgrows_doubles = is_long_integer(before->element) && is_long_integer(after->element);
    for (size_t i = 0; i < before->count; i++) {
        if (before->element == ELEMENT_STRING) {
            deviation->unequal += !same_bytes(before->strings[i], after->strings[i]);
            continue;
        }
        double a = number_at(before, i), b = number_at(after, i);
        add_pair(deviation, before, a, after, b);
        if (outgrows_doubles && a == b && memcmp(before->data + 8 * i, after->data + 8 * i, 8) != 0) {
            deviation->unequal++;
            deviation->largest_error = fmax(deviation->largest_error, 1);
        }
    }
}

static bool can_pair(const Datum *before, const Datum *after) {
    return before->kind == after->kind && before->kind != DATUM_OTHER && before->count == after->count &&
           (before->element == ELEMENT_STRING) == (after->element == ELEMENT_STRING) &&
           same_bytes((Bytes){before->dims.count * sizeof(int64_t), (const char *)before->dims.items},
                      (Bytes){after->dims.count * sizeof(int64_t), (const char *)after->dims.items});
}

static void add_data(Arena *arena, Deviation *deviation, const Datum *before, const Datum *after, const char *verb) {
    if (!can_pair(before, after))
        deviation->mismatch =
            text(arena, "%s %s in place of %s", verb, datum_text(arena, after), datum_text(arena, before));
    else if (before->kind == DATUM_TENSOR)
        add_tensors(deviation, before, after);
    else if (before->kind == DATUM_MAP) {
        Deviation keys = {0};
        add_data(arena, &keys, &before->items[0], &after->items[0], verb);
        if (keys.mismatch || keys.unequal)
            deviation->mismatch = "has other keys";
        else
            add_data(arena, deviation, &before->items[1], &after->items[1], "holds");
    } else
        for (size_t i = 0; i < before->count && !deviation->mismatch; i++)
            add_data(arena, deviation, &before->items[i], &after->items[i], "holds");
}

Deviation measure_deviation(Arena *arena, const Datum *before, const Datum *after) {
    Deviation deviation = {0};
    add_data(arena, &deviation, before, after, "is");
    return deviation;
}

double relative_error(const Deviation *deviation) {
    if (deviation->mismatch || deviation->lost || (deviation->has_strings && deviation->unequal))
        return INFINITY;
    // Next to zeros alone, the other model's largest element is the scale.
    return !deviation->unequal              ? 0
           : deviation->largest_element > 0 ? deviation->largest_error / deviation->largest_element
                                            : 1;
}

bool is_within(const Deviation *deviation, Tolerance tolerance) {
    return relative_error(deviation) <= (deviation->is_exact && !tolerance.spares_labels ? 0 : tolerance.share);
}

bool has_numbers(const Deviation *deviation) {
    return deviation->count > deviation->blanks;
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
