#include "onnx/weights/census.h"

#include "onnx/proto/pieces.h"

typedef struct {
    BitFormat format; // With only the ranges that are asked for.
    BitRange zero;
    uint64_t done;
    Census census;
} Tally;

static bool is_screened(Hazard hazard) {
    return hazard >= PLUS_HUGE;
}

static void count_piece(Tally *t, const char *data, size_t count) {
    size_t width = t->format.width, low = 0;
    bool is_moderate = t->format.screen.length && passes_screen(data, count, width, t->format.screen);
    for (Hazard hazard = ZERO; hazard < (Hazard)STORED_HAZARDS; hazard++) {
        BitRange range = t->format.hazards[hazard];
        if (!range.length || (is_moderate && is_screened(hazard)))
            continue;
        Sighting *sighting = &t->census.of[hazard];
        size_t found = count_in_range(data, count, width, range);
        if (found && !sighting->count)
            sighting->first = t->done + first_in_range(data, count, width, range);
        sighting->count += found;
        low += hazard == MINUS_INFINITY || hazard == MINUS_HUGE ? found : 0;
    }
    t->census.is_mask = t->census.is_mask && low + count_in_range(data, count, width, t->zero) == count;
    t->done += count;
}

static void count_tensor(Tally *t, Document *document, const Tensor *tensor) {
    TensorReader reader;
    open_reader(&reader, document, tensor);
    for (Piece piece; next_piece(&reader, &piece);)
        count_piece(t, piece.data, piece.count * element_parts(tensor->element));
    t->census.error = reader.error;
    close_reader(&reader);
}

// Moves each sighting to its place in the dense tensor, and adds the zeros that are left out.
static void place_sparse(Tally *t, Document *document, const SparseTensor *sparse) {
    uint64_t parts = element_parts(sparse->values->element), stored = (uint64_t)tensor_count(sparse->values);
    uint64_t seen = 0, place = 0, gap = stored;
    Census listed = t->census;
    if (stored) {
        size_t axes = sparse->indices->dims.count == 1 ? 1 : sparse->dims.count, axis = 0;
        TensorReader reader;
        open_reader(&reader, document, sparse->indices);
        for (Piece piece; next_piece(&reader, &piece);)
            for (size_t i = 0; i < piece.count; i++) {
                uint64_t index;
                memcpy(&index, piece.data + i * sizeof index, sizeof index);
                place = axis ? place * (uint64_t)sparse->dims.items[axis] + index : index;
                if (++axis < axes)
                    continue;
                for (size_t hazard = 0; hazard < STORED_HAZARDS; hazard++)
                    if (listed.of[hazard].first / parts == seen)
                        t->census.of[hazard].first = place * parts;
                gap = place != seen && gap == stored ? seen : gap;
                axis = 0;
                seen++;
            }
        t->census.error = t->census.error ? t->census.error : reader.error;
        close_reader(&reader);
    }
    Sighting *zeros = &t->census.of[ZERO];
    if (!t->format.hazards[ZERO].length || t->done >= t->census.total)
        return;
    zeros->first = zeros->count && zeros->first < gap ? zeros->first : gap;
    zeros->count += t->census.total - t->done;
}

static const BitFormat *format_of(Counter *counter, Element element) {
    Element part = element == ELEMENT_COMPLEX64    ? ELEMENT_FLOAT
                   : element == ELEMENT_COMPLEX128 ? ELEMENT_DOUBLE
                                                   : element;
    if (!counter->formats[part].width)
        counter->formats[part] = bit_format(part);
    return &counter->formats[part];
}

Census take_census(Counter *counter, const Store *store, Questions questions) {
    if (element_info(store->element)->bits < 8)
        return (Census){0};
    Tally t = {*format_of(counter, store->element), .census.is_mask = true};
    t.census.total = (uint64_t)element_count(store->dims) * element_parts(store->element);
    t.zero = t.format.hazards[ZERO];
    if (questions.hazards & HAZARD_BIT(NEGATIVE))
        t.format.hazards[NEGATIVE] = negative_range(store->element, questions.negative_bound);
    bool has_range = false;
    for (size_t hazard = 0; hazard < STORED_HAZARDS; hazard++) {
        if (!(questions.hazards & HAZARD_BIT(hazard)) ||
            (element_parts(store->element) > 1 && is_finite_hazard(hazard)))
            t.format.hazards[hazard].length = 0;
        has_range |= t.format.hazards[hazard].length > 0;
    }
    if (!has_range)
        return (Census){0};
    if (store->listed)
        count_piece(&t, store->listed, t.census.total);
    else
        count_tensor(&t, counter->document, store->sparse ? store->sparse->values : store->tensor);
    if (store->sparse)
        place_sparse(&t, counter->document, store->sparse);
    return t.census;
}

Layout layout_of(const Census *census, Hazard hazard) {
    if (census->of[hazard].count == census->total)
        return UNIFORM;
    return census->is_mask && (hazard == MINUS_INFINITY || hazard == MINUS_HUGE) ? MASK : SCATTERED;
}
