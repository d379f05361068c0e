#include "onnx/evaluate/stored.h"

#include "onnx/evaluate/route.h"
#include "onnx/proto/tensors.h"

// A walk reads its whole input, which is worth it if it takes this share of that.
enum { WORTHY_SHARE = 8, ROUTED_AT_ONCE = 256 };

typedef struct {
    Fold fold;
    Arena scratch;
    Document *document;
    const Tensor *const *inputs, **outputs;
    Bytes *read; // By input.
    char *written;
    FoldBudget *budget;
    uint64_t element_cost;
    bool failed;
} Stored;

// 0 for strings, and for elements that share a byte.
static size_t width_of(Element element) {
    return (size_t)element_info(element)->bits / 8;
}

static bool store_number(char *place, Element element, Number number) {
    bool is_float = element_is_float(element);
    if (is_float ? !number.is_real || width_of(element) < 2 : !dim_is_constant(number.top) || number.bottom != 1)
        return false;
    uint64_t bits = is_float ? encode_float(element, number.real) : (uint64_t)number.top.value;
    memcpy(place, &bits, width_of(element));
    return true;
}

Number load_number(const char *place, Element element) {
    const ElementInfo *info = element_info(element);
    if (info->class == CLASS_COMPLEX)
        return UNKNOWN_NUMBER;
    uint64_t bits = 0, sign = UINT64_C(1) << (info->bits - 1);
    memcpy(&bits, place, width_of(element));
    if (info->class == CLASS_FLOAT)
        return real_number(decode_float(element, bits));
    if (info->class == CLASS_SIGNED)
        return whole_number(dim_of((int64_t)((bits ^ sign) - sign)));
    return bits > INT64_MAX ? UNKNOWN_NUMBER
                            : whole_number(dim_of(info->class == CLASS_BOOL ? bits != 0 : (int64_t)bits));
}

const Tensor *tensor_of_contents(Document *document, const Fact *fact) {
    Element element = fact->type.element;
    Dim count = shape_elements(fact->type.shape);
    bool is_listed = fact->contents && width_of(element) && dim_is(count, (int64_t)fact->contents->count);
    if (fact->type.kind != TYPE_TENSOR || !element || !shape_is_static(fact->type.shape) ||
        !(is_listed || dim_is(count, 0)))
        return NULL;
    Arena scratch = ARENA_ON_STACK(512);
    size_t width = width_of(element);
    char *raw = arena_alloc(&scratch, (size_t)count.value, width);
    bool is_known = true;
    for (size_t i = 0; is_known && i < (size_t)count.value; i++)
        is_known = store_number(raw + i * width, element, contents_number(fact->contents, element, i));
    int64_t sizes[MAX_RANK];
    Ints dims = static_dims(fact->type.shape, sizes);
    const Tensor *tensor = !is_known ? NULL
                           : element == ELEMENT_STRING
                               ? new_string_tensor(document, dims, (Strings){0})
                               : new_tensor(document, element, dims, (Bytes){(size_t)count.value * width, raw});
    arena_free(&scratch);
    return tensor;
}

static bool pay(Stored *stored, uint64_t *left, uint64_t count, uint64_t price) {
    uint64_t amount;
    if (__builtin_mul_overflow(count, price, &amount))
        amount = UINT64_MAX;
    stored->failed = stored->failed || !spend(stored->budget, left, amount);
    return !stored->failed;
}

static bool afford_stored(Fold *f, size_t steps) {
    Stored *stored = (Stored *)f;
    return pay(stored, &stored->budget->steps, steps, stored->element_cost);
}

static bool knows_stored(Fold *f, size_t input) {
    return has_input(f->site, input) && width_of(input_element(f->site, input));
}

// NULL once the fold has failed.
static const char *input_byte(Stored *stored, size_t input, size_t offset) {
    const Tensor *tensor = stored->inputs[input];
    Bytes *raw = &stored->read[input];
    if (!raw->data && !stored->failed)
        stored->failed = !pay(stored, &stored->budget->steps, reading_cost(tensor), 1) ||
                         !tensor_raw(&stored->scratch, stored->document, tensor, raw);
    stored->failed |= offset >= raw->length;
    return stored->failed ? NULL : raw->data + offset;
}

static const char *input_place(Stored *stored, size_t input, size_t position) {
    size_t width = width_of(stored->inputs[input]->element);
    stored->failed |= !width;
    return input_byte(stored, input, position * width);
}

// Of integers that share a byte.
static Number narrow_operand(Stored *stored, size_t input, size_t position) {
    const ElementInfo *info = element_info(stored->inputs[input]->element);
    size_t first_bit = position * (size_t)info->bits;
    const char *byte = input_byte(stored, input, first_bit / 8);
    if (!byte)
        return UNKNOWN_NUMBER;
    int code = ((unsigned char)*byte >> (first_bit % 8)) & ((1 << info->bits) - 1);
    int sign = info->class == CLASS_SIGNED ? 1 << (info->bits - 1) : 0;
    return whole_number(dim_of((code ^ sign) - sign));
}

static char *output_place(Stored *stored, size_t position) {
    Fold *f = &stored->fold;
    if (!stored->written && afford_stored(f, f->count) &&
        pay(stored, &stored->budget->held_bytes, f->count, width_of(f->element)))
        stored->written = arena_alloc(&stored->scratch, f->count, width_of(f->element));
    if (stored->failed)
        f->count = 0;
    return stored->failed ? NULL : stored->written + position * width_of(f->element);
}

static Number stored_operand(Fold *f, size_t input, size_t position) {
    Element element = input_element(f->site, input);
    if (element_is_integer(element) && !width_of(element))
        return narrow_operand((Stored *)f, input, position);
    const char *place = has_input(f->site, input) ? input_place((Stored *)f, input, position) : NULL;
    return place ? load_number(place, ((Stored *)f)->inputs[input]->element) : UNKNOWN_NUMBER;
}

static Number written_stored(Fold *f, size_t position) {
    const char *place = output_place((Stored *)f, position);
    return place ? load_number(place, f->element) : UNKNOWN_NUMBER;
}

static void put_stored(Fold *f, size_t position, Number number) {
    Stored *stored = (Stored *)f;
    char *place = output_place(stored, position);
    // Storing a float rounds it.
    bool is_final = number.is_real && element_is_float(f->element);
    Element nearly = element_is_float(f->element) && width_of(f->element) == 2 ? ELEMENT_FLOAT : f->element;
    stored->failed |= !place || !store_number(place, f->element, is_final ? number : number_as(number, nearly));
}

static void pick_stored(Fold *f, size_t position, size_t input, int64_t from) {
    Stored *stored = (Stored *)f;
    stored->failed |= from < 0;
    const char *source = input_place(stored, input, (size_t)from);
    char *place = output_place(stored, position);
    if (source && place)
        memcpy(place, source, width_of(f->element));
}

static void copy_routed(const Tensor *lazy, Piece piece, char *out) {
    size_t width = width_of(lazy->element);
    int64_t positions[ROUTED_AT_ONCE];
    for (size_t done = 0; done < piece.count; done += ROUTED_AT_ONCE) {
        size_t count = piece.count - done < ROUTED_AT_ONCE ? piece.count - done : ROUTED_AT_ONCE;
        follow_route(*(const Route *)lazy->recipe->context, piece.first + done, count, positions);
        for (size_t i = 0; i < count; i++, out += width)
            memcpy(out, piece.data + (size_t)positions[i] * width, width);
    }
}

// The route's legs must live in the document's arena.
static const Tensor *routed_tensor(Document *document, const Tensor *source, Route route, Ints dims) {
    Recipe recipe = {*source, copy_routed, COPY_ARRAY(&document->arena, Route, &route, 1), .needs_whole = true};
    return reshaped_tensor(document, new_lazy_tensor(document, source->element, recipe), dims);
}

const Tensor *transposed_matrix(Document *document, const Tensor *matrix) {
    int64_t rows = matrix->dims.items[0], columns = matrix->dims.items[1];
    Leg legs[] = {{columns, columns, 1, 0, 1 % columns}, {rows, rows, columns, 0, 1 % rows}};
    Route route = {COPY_ARRAY(&document->arena, Leg, legs, COUNT(legs)), COUNT(legs)};
    return routed_tensor(document, matrix, route, (Ints){(int64_t[]){columns, rows}, 2});
}

static void walk_lazily(Stored *stored, const Walk *walks) {
    Fold *f = &stored->fold;
    int64_t dims[MAX_RANK];
    size_t given = (size_t)tensor_count(stored->inputs[0]);
    if (f->count > given && !afford_stored(f, f->count - given))
        return;
    stored->outputs[f->output] = routed_tensor(
        stored->document, stored->inputs[0], route_of(&stored->document->arena, f, walks), static_dims(f->shape, dims));
}

static void walk_stored(Fold *f, const Walk *walks) {
    Stored *stored = (Stored *)f;
    const Tensor *source = stored->inputs[0];
    if (f->count > MAX_READ_ELEMENTS && f->count >= (size_t)tensor_count(source) / WORTHY_SHARE &&
        recipe_depth(source) < MAX_RECIPE_DEPTH) {
        walk_lazily(stored, walks);
        return;
    }
    Route route = f->count ? route_of(&stored->scratch, f, walks) : (Route){0};
    for (size_t i = 0; i < f->count && !stored->failed; i++) {
        int64_t position;
        follow_route(route, i, 1, &position);
        pick_stored(f, i, 0, position);
    }
}

static void keep_output(Stored *stored) {
    Fold *f = &stored->fold;
    int64_t dims[MAX_RANK];
    stored->failed |= f->count && !stored->written && !stored->outputs[f->output];
    if (!stored->failed && !stored->outputs[f->output])
        stored->outputs[f->output] = new_tensor(stored->document, f->element, static_dims(f->shape, dims),
                                                (Bytes){f->count * width_of(f->element), stored->written});
}

static bool open_output(Stored *stored, size_t output) {
    Fold *f = &stored->fold;
    f->output = output;
    f->shape = output_shape(f->site, output);
    f->element = output_element(f->site, output);
    f->count = static_count(f->shape);
    stored->written = NULL;
    stored->failed |= !width_of(f->element);
    return !stored->failed;
}

static bool select_stored(Fold *f, size_t output) {
    keep_output((Stored *)f);
    return open_output((Stored *)f, output);
}

bool fold_stored(Site *s, const Tensor *const *inputs, const Tensor **outputs, FoldBudget *budget) {
    static const FoldMode mode = {knows_stored, stored_operand, written_stored, put_stored,
                                  pick_stored,  walk_stored,    select_stored,  afford_stored};
    Stored stored = {{&mode, s, .may_round = true}, .document = s->analysis->model->document};
    stored.inputs = inputs;
    stored.outputs = outputs;
    stored.budget = budget;
    stored.element_cost = element_cost(s);
    stored.read = NEW_ARRAY(&stored.scratch, Bytes, input_count(s));
    bool is_folded = s->op->row.fold && open_output(&stored, 0) && s->op->row.fold(&stored.fold, s);
    if (is_folded)
        keep_output(&stored);
    for (size_t i = 0; i < output_count(s); i++)
        is_folded &= outputs[i] || !has_output(s, i);
    arena_free(&stored.scratch);
    return is_folded && !stored.failed;
}
