#include "cli/report/agreement.h"

#include "onnx/verify/verify.h"

#include <math.h>
#include <stdlib.h>

enum { LISTED_OUTPUTS = 8 };

static const char *const conclusions[] = {
    [NOT_VERIFIED] = "not verified", [SAME_RESULTS] = "same", [OTHER_RESULTS] = "different"};

static const char *runs_text(Arena *arena, const Agreement *agreement) {
    const char *first = run_text(arena, agreement, agreement->runs.items[0]);
    if (agreement->runs.count == 1)
        return first;
    const char *second = run_text(arena, agreement, agreement->runs.items[1]);
    return same_text(first, second) ? text(arena, "twice %s", first) : text(arena, "%s and %s", first, second);
}

const char *agreement_text(Arena *arena, const Agreement *agreement) {
    if (!agreement->runs.count)
        return text(arena, "Not verified in ONNX Runtime %s", agreement->version);
    const char *tolerance = text(arena, "%g%s", agreement->tolerance,
                                 agreement->precision ? text(arena, " (%s)", agreement->precision) : "");
    const char *verdict =
        agreement->conclusion == NOT_VERIFIED ? "not verified"
        : agreement->conclusion == OTHER_RESULTS
            ? text(arena, "the outputs differ by more than %s", tolerance)
            : text(arena, "the same within %s%s", tolerance, agreement->has_ties ? ", but for near ties" : "");
    return text(arena, "Ran in ONNX Runtime %s %s: %s", agreement->version, runs_text(arena, agreement), verdict);
}

static const char *remark(Arena *arena, const OutputDeviation *output) {
    const Deviation *deviation = &output->deviation;
    if (deviation->is_of_ties)
        return deviation->mismatch
                   ? "another shape, from near ties"
                   : text(arena, "%zu of %zu differ, at near ties", deviation->unequal, deviation->count);
    if (deviation->mismatch || deviation->lost)
        return deviation->mismatch ? "another shape"
                                   : text(arena, "NaN or infinite in %zu of %zu", deviation->lost, deviation->count);
    if (!has_numbers(deviation))
        return deviation->blanks ? "no finite number" : "empty";
    if (deviation->is_exact && deviation->unequal)
        return text(arena, "%zu of %zu differ", deviation->unequal, deviation->count);
    return output->agrees ? "same" : "differs";
}

static const char *figure(Arena *arena, const Deviation *deviation, double number) {
    return deviation->mismatch || deviation->has_strings || !has_numbers(deviation) || !isfinite(number)
               ? "-"
               : text(arena, "%.2g", number);
}

static int by_falling_error(const void *first, const void *second) {
    const OutputDeviation *a = *(const OutputDeviation *const *)first, *b = *(const OutputDeviation *const *)second;
    double x = a->deviation.relative_error, y = b->deviation.relative_error;
    return a->agrees != b->agrees ? a->agrees - b->agrees : x != y ? (x < y) - (x > y) : (a > b) - (a < b);
}

// Of many outputs, it has the worst.
Grid agreement_grid(Arena *arena, const Agreement *agreement) {
    Grid grid = {.arena = arena, .columns = 4, .right_aligned = 1 << 1 | 1 << 2};
    LIST(const OutputDeviation *) rows = {0};
    EACH (output, agreement->outputs)
        PUSH(arena, rows, output);
    if (rows.count)
        ROW(&grid, "output", "largest error", "relative error", "result");
    if (rows.count > LISTED_OUTPUTS)
        qsort((void *)rows.items, rows.count, sizeof *rows.items, by_falling_error);
    for (size_t i = 0; i < rows.count && i < LISTED_OUTPUTS; i++) {
        const Deviation *deviation = &rows.items[i]->deviation;
        ROW(&grid, rows.items[i]->name, figure(arena, deviation, deviation->largest_error),
            figure(arena, deviation, deviation->relative_error), remark(arena, rows.items[i]));
    }
    if (rows.count > LISTED_OUTPUTS)
        ROW(&grid, text(arena, "%zu more", rows.count - LISTED_OUTPUTS), "", "", "no worse");
    return grid;
}

void print_agreement(Sink *sink, Arena *arena, const Agreement *agreement) {
    if (!agreement->runs.count)
        return;
    Grid grid = agreement_grid(arena, agreement);
    styled_line(sink, BOLD, "%s", agreement_text(arena, agreement));
    print_grid(sink, 2, &grid);
}

static cJSON *output_json(const OutputDeviation *output) {
    const Deviation *deviation = &output->deviation;
    cJSON *object = cJSON_CreateObject();
    add_string(object, "name", output->name);
    cJSON_AddBoolToObject(object, "agrees", output->agrees);
    if (deviation->is_of_ties)
        cJSON_AddTrueToObject(object, "near_ties");
    if (isfinite(deviation->relative_error) && isfinite(deviation->largest_error)) {
        cJSON_AddNumberToObject(object, "largest_error", deviation->largest_error);
        cJSON_AddNumberToObject(object, "relative_error", deviation->relative_error);
    }
    add_integer(object, "elements", (int64_t)deviation->count);
    return object;
}

cJSON *agreement_json(const Agreement *agreement) {
    cJSON *object = cJSON_CreateObject(), *runs = cJSON_CreateArray(), *outputs = cJSON_CreateArray();
    add_string(object, "result", conclusions[agreement->conclusion]);
    add_string(object, "runtime", agreement->version);
    cJSON_AddNumberToObject(object, "tolerance", agreement->tolerance);
    add_string(object, "precision", agreement->precision);
    add_integer(object, "seed", (int64_t)agreement->seed);
    add_item(object, "given_inputs", json_strings(agreement->given));
    EACH (run, agreement->runs) {
        cJSON *sizes = cJSON_CreateObject();
        EACH (binding, *run)
            add_integer(sizes, binding->symbol, binding->size);
        cJSON_AddItemToArray(runs, sizes);
    }
    add_item(object, "sizes", runs);
    EACH (output, agreement->outputs)
        cJSON_AddItemToArray(outputs, output_json(output));
    add_item(object, "outputs", outputs);
    return object;
}
