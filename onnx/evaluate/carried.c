#include "onnx/evaluate/carried.h"

#include "onnx/evaluate/route.h"

typedef struct {
    Fold fold;
    Number *numbers;
} Carried;

size_t carried_count(Shape shape) {
    Dim count = shape_is_static(shape) ? shape_elements(shape) : UNKNOWN_DIM;
    return dim_is_constant(count) && count.value > 0 && count.value <= MAX_CARRIED_ELEMENTS ? (size_t)count.value : 0;
}

static bool is_empty(Shape shape) {
    return shape_is_static(shape) && dim_is(shape_elements(shape), 0);
}

static bool knows_carried(Fold *f, size_t input) {
    Shape shape = input_shape(f->site, input);
    return (input_has_numbers(f->site, input) && carried_count(shape)) || is_empty(shape);
}

static Number carried_operand(Fold *f, size_t input, size_t position) {
    return carried_count(input_shape(f->site, input)) ? input_number(f->site, input, position) : UNKNOWN_NUMBER;
}

static Number written_carried(Fold *f, size_t position) {
    return ((Carried *)f)->numbers[position];
}

static void put_carried(Fold *f, size_t position, Number number) {
    ((Carried *)f)->numbers[position] = number_as(number, f->element);
}

static void pick_carried(Fold *f, size_t position, size_t input, int64_t from) {
    ((Carried *)f)->numbers[position] = from < 0 ? UNKNOWN_NUMBER : carried_operand(f, input, (size_t)from);
}

static void walk_carried(Fold *f, const Walk *walks) {
    if (!f->count)
        return;
    Arena scratch = ARENA_ON_STACK(512);
    int64_t positions[MAX_CARRIED_ELEMENTS];
    follow_route(route_of(&scratch, f, walks), 0, f->count, positions);
    for (size_t i = 0; i < f->count; i++)
        pick_carried(f, i, 0, positions[i]);
    arena_free(&scratch);
}

static void keep_output(Fold *f) {
    if (f->count)
        set_output_numbers(f->site, f->output, ((Carried *)f)->numbers, f->count);
}

static bool select_carried(Fold *f, size_t output) {
    keep_output(f);
    f->output = output;
    f->shape = output_shape(f->site, output);
    f->element = output_element(f->site, output);
    f->count = carried_count(f->shape);
    return f->count || is_empty(f->shape);
}

static bool afford_carried(Fold *f, size_t steps) {
    (void)f;
    return steps <= MAX_CARRIED_ELEMENTS;
}

void fold_carried(Site *s) {
    static const FoldMode mode = {knows_carried, carried_operand, written_carried, put_carried,
                                  pick_carried,  walk_carried,    select_carried,  afford_carried};
    Number numbers[MAX_CARRIED_ELEMENTS];
    Carried carried = {{&mode, s}, numbers};
    if (s->op->row.fold && select_carried(&carried.fold, 0) && s->op->row.fold(&carried.fold, s))
        keep_output(&carried.fold);
}
