// Einsum: parsing its equation, and binding the letters to sizes.
#include "mapping/ops/einsum.h"

#include "onnx/check/infer.h"

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool has_ellipsis(const char *term) {
    return strchr(term, ELLIPSIS) != NULL;
}

static int letter_count(const char *term) {
    return (int)strlen(term) - has_ellipsis(term);
}

// Moves `cursor` past the letters and ellipsis that it is at.
static const char *parse_term(Arena *arena, const char **cursor, const char **term) {
    char letters[MAX_RANK + 3] = {0};
    for (size_t length = 0; is_letter(**cursor) || starts_with(*cursor, "..."); length++) {
        if (**cursor == ELLIPSIS && has_ellipsis(letters))
            return "has two ellipses in one term";
        letters[length] = **cursor;
        *cursor += **cursor == ELLIPSIS ? 3 : 1;
        if (letter_count(letters) > MAX_RANK)
            return "has a term with more letters than a tensor can have axes";
    }
    *term = text_copy(arena, letters, strlen(letters));
    return NULL;
}

// The ellipsis, then the letters that occur once, in ASCII order.
static const char *implicit_output(Arena *arena, const size_t *uses) {
    Buffer out = {.arena = arena};
    for (int code = 0; code < LETTER_CODES; code++)
        if (code == ELLIPSIS ? uses[code] > 0 : uses[code] == 1)
            append(&out, "%c", code);
    return buffer_text(&out);
}

static const char *output_fault(Arena *arena, const char *output, const size_t *uses) {
    for (const char *c = output; *c; c++) {
        if (*c != ELLIPSIS && !uses[(unsigned char)*c])
            return text(arena, "has '%c' in its output, but in no input", *c);
        if (strchr(c + 1, *c))
            return text(arena, "has '%c' twice in its output", *c);
    }
    return NULL;
}

const char *parse_equation(Arena *arena, Bytes source, Equation *equation) {
    *equation = (Equation){.output = ""};
    Buffer compact = {.arena = arena};
    for (size_t i = 0; i < source.length; i++)
        if (source.data[i] != ' ')
            append_bytes(&compact, source.data + i, 1);
    const char *cursor = buffer_text(&compact), *end = cursor + compact.length;
    size_t uses[LETTER_CODES] = {0};
    for (;; cursor++) {
        const char *term = "", *fault = parse_term(arena, &cursor, &term);
        if (fault)
            return fault;
        PUSH(arena, equation->inputs, term);
        for (; *term; term++)
            uses[(unsigned char)*term]++;
        if (*cursor != ',')
            break;
    }
    if (starts_with(cursor, "->")) {
        cursor += 2;
        const char *fault = parse_term(arena, &cursor, &equation->output);
        if (fault)
            return fault;
    } else {
        equation->output = implicit_output(arena, uses);
    }
    if (cursor != end)
        return text(arena, "cannot be read from '%s' on", cursor);
    return output_fault(arena, equation->output, uses);
}

bool read_equation(Site *s, Equation *equation) {
    const Attribute *source = attr(s, "equation");
    if (!source || source->type != ATTRIBUTE_STRING)
        return false;
    const char *fault = parse_equation(s->arena, source->s, equation);
    if (!fault && equation->inputs.count != input_count(s))
        fault = text(s->arena, "has %s for %s", counted(s->arena, equation->inputs.count, "term"),
                     counted(s->arena, input_count(s), "input"));
    if (fault)
        fail(s, RULE_ATTRIBUTE_VALUE, "write a term for each input and a letter for each axis, as in \"bij,bjk->bik\"",
             "Einsum's equation \"%s\" %s", attr_string(s, "equation"), fault);
    return !fault;
}

// A letter's size must repeat exactly within one input, and broadcasts from one input to the next.
static void bind_letter(Site *s, size_t index, char letter, Dim size, bool repeats, Dim *bound) {
    Dim one = dim_of(1);
    if (!(repeats ? demand(s, size, EQUAL, *bound)
                  : demand_any(s, ANY_OF({size, EQUAL, *bound}, {size, EQUAL, one}, {*bound, EQUAL, one}))))
        fail_input(s, index, RULE_SHAPE_MISMATCH, "give one size to all axes that share a letter",
                   "Einsum \"%s\" has a size of %s for '%c' in %s, and of %s before that", attr_string(s, "equation"),
                   dim_text(s->arena, size), letter, input_label(s, index), dim_text(s->arena, *bound));
    *bound = dim_broadcast(*bound, size);
}

static void bind_ellipsis(Site *s, size_t index, Shape axes, Shape *bound) {
    if (axes.rank && bound->rank && axes.rank != bound->rank)
        fail_input(s, index, RULE_SHAPE_RANK, "Unsqueeze the input that has fewer axes",
                   "Einsum's ellipsis has rank %d in %s, and rank %d before that", axes.rank, input_label(s, index),
                   bound->rank);
    *bound = broadcast_shapes(s, *bound, axes, index);
}

static void bind_term(Site *s, size_t index, const char *term, EinsumSizes *sizes) {
    int letters = letter_count(term);
    Shape shape = input_of_ranks(s, index, letters, has_ellipsis(term) ? MAX_RANK : letters);
    Dim own[MAX_RANK + 1];
    int axis = 0, spanned = shape.ranked ? shape.rank - letters : 0;
    for (const char *c = term; *c; c++) {
        if (*c == ELLIPSIS) {
            bind_ellipsis(s, index, shape.ranked ? shape_slice(shape, axis, axis + spanned) : shape, &sizes->ellipsis);
            axis += spanned;
            continue;
        }
        const char *first = strchr(term, *c);
        Dim size = own[c - term] = shape_dim(shape, axis++);
        bind_letter(s, index, *c, size, first < c, first < c ? &own[first - term] : &sizes->letters[(unsigned char)*c]);
    }
}

bool bind_equation(Site *s, const Equation *equation, EinsumSizes *sizes) {
    for (size_t code = 0; code < LETTER_CODES; code++)
        sizes->letters[code] = dim_of(1);
    sizes->ellipsis = SCALAR_SHAPE;
    for (size_t i = 0; i < equation->inputs.count && !s->failed; i++)
        bind_term(s, i, equation->inputs.items[i], sizes);
    if (sizes->ellipsis.rank && !has_ellipsis(equation->output))
        fail(s, RULE_ATTRIBUTE_VALUE, "put \"...\" in the output, or give letters to the axes that are to be summed",
             "Einsum's equation \"%s\" drops its ellipsis, which stands for %s", attr_string(s, "equation"),
             shape_text(s->arena, sizes->ellipsis));
    return !s->failed;
}

Shape term_shape(Arena *arena, const char *term, const EinsumSizes *sizes) {
    if (has_ellipsis(term) && !sizes->ellipsis.ranked)
        return UNKNOWN_SHAPE;
    Dim dims[2 * MAX_RANK];
    size_t rank = 0;
    for (; *term; term++)
        if (*term == ELLIPSIS)
            for (int axis = 0; axis < sizes->ellipsis.rank; axis++)
                dims[rank++] = sizes->ellipsis.dims[axis];
        else
            dims[rank++] = sizes->letters[(unsigned char)*term];
    return shape_of(arena, dims, rank);
}

static void infer_einsum(Site *s) {
    Equation equation;
    EinsumSizes sizes;
    if (read_equation(s, &equation) && bind_equation(s, &equation, &sizes))
        set_output_shape(s, 0, term_shape(s->arena, equation.output, &sizes));
}

static const OpDef rows[] = {
    {"Einsum", PURE, .can = BROADCAST_INSIDE, .infer = infer_einsum, .torch = "torch.einsum"},
};

const Family einsum_ops = FAMILY(ONNX_DOMAIN, rows);
