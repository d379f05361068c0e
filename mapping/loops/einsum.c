// The loop nest of Einsum.
#include "mapping/ops/einsum.h"
#include "onnx/analyze/loops.h"

typedef struct {
    EinsumSizes sizes;
    LoopSet letters[LETTER_CODES], ellipsis[MAX_RANK];
} EinsumLoops;

static void add_letters(LoopNest *nest, EinsumLoops *loops, const char *term, LoopKind kind) {
    for (; *term; term++) {
        unsigned char code = (unsigned char)*term;
        if (code != ELLIPSIS && !loops->letters[code])
            loops->letters[code] = add_loop(nest, kind, loops->sizes.letters[code]);
    }
}

// The loop for each axis of an operand that fits its term. `axes` has room for MAX_RANK.
static void term_axes(LoopNest *nest, const EinsumLoops *loops, const char *term, Shape shape, LoopSet *axes) {
    int spanned = shape.rank + 1 - (int)strlen(term), axis = 0, most = loops->sizes.ellipsis.rank;
    nest->incomplete |= !shape.ranked || (strchr(term, ELLIPSIS) ? spanned < 0 || spanned > most : spanned != 1);
    for (; *term && !nest->incomplete; term++)
        if (*term == ELLIPSIS)
            for (int i = most - spanned; i < most; i++)
                axes[axis++] = loops->ellipsis[i];
        else
            axes[axis++] = loops->letters[(unsigned char)*term];
    for (int i = 0; i < axis; i++)
        axes[i] = unless_broadcast(nest, axes[i], shape.dims[i]);
}

static void loops_of_einsum(LoopNest *nest, Site *s) {
    nest->multiplies = input_count(s) > 1;
    nest->role = nest->multiplies ? "matmul" : "reduce";
    Equation equation;
    EinsumLoops loops = {0};
    if (!read_equation(s, &equation) || !bind_equation(s, &equation, &loops.sizes))
        return;
    add_parallel_loops(nest, loops.sizes.ellipsis, loops.ellipsis);
    add_letters(nest, &loops, equation.output, LOOP_PARALLEL);
    LoopSet axes[MAX_RANK] = {0};
    for (size_t i = 0; i < equation.inputs.count; i++) {
        add_letters(nest, &loops, equation.inputs.items[i], LOOP_REDUCTION);
        term_axes(nest, &loops, equation.inputs.items[i], input_shape(s, i), axes);
        access_input(nest, s, i, axes, input_shape(s, i).rank);
    }
    term_axes(nest, &loops, equation.output, output_shape(s, 0), axes);
    access_output(nest, s, 0, axes, output_shape(s, 0).rank);
}

static const OpDef rows[] = {
    {"Einsum", .loops = loops_of_einsum},
};

const Family einsum_loops = FAMILY(ONNX_DOMAIN, rows);
