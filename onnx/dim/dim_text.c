// Dimensions as Python expressions.
#include "onnx/dim/expr.h"

#include <ctype.h>
#include <inttypes.h>

static bool is_identifier(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && *at != '_')
            return false;
    return *name && !isdigit((unsigned char)*name) && !has_word(PYTHON_KEYWORDS "min max dim", name);
}

static bool is_infix(const Atom *atom) {
    return atom->kind == ATOM_DIV || atom->kind == ATOM_MOD;
}

// Appends a dimension that stands beside `*`, `//` or `%`.
static void append_operand(Buffer *out, Dim dim, bool on_the_left) {
    const Atom *atom = dim_as_atom(dim);
    bool one_product = dim.expr && !dim.value && dim.expr->terms.count == 1 && dim.expr->terms.items[0].factor > 0;
    bool bare = atom ? !is_infix(atom) : dim.expr ? one_product && on_the_left : dim.value >= 0;
    append_string(out, bare ? "" : "(");
    append_dim(out, dim);
    append_string(out, bare ? "" : ")");
}

static void append_call(Buffer *out, const char *function, const Atom *atom) {
    append(out, "%s(", function);
    append_dim(out, atom->left);
    append_string(out, ",");
    append_dim(out, atom->right);
    append_string(out, ")");
}

// 1 where a dimension is 0, and else 0.
static void append_is_zero(Buffer *out, Dim dim) {
    append_string(out, "max(0,1-");
    append_operand(out, dim, true);
    if (!dim_proves(dim, AT_LEAST, dim_of(0))) {
        append_string(out, "*");
        append_operand(out, dim, false);
    }
    append_string(out, ")");
}

static void append_or(Buffer *out, Dim first, Dim second) {
    append_string(out, "(");
    append_dim(out, first);
    append_string(out, "+");
    append_operand(out, second, true);
    append_string(out, "*");
    append_is_zero(out, first);
    append_string(out, ")");
}

// No model runs where a divisor is 0, but the text has a value there too, so that a program can evaluate it.
static void append_divisor(Buffer *out, Dim divisor) {
    if (dim_proves(divisor, NOT_EQUAL, dim_of(0)))
        append_operand(out, divisor, false);
    else if (dim_proves(divisor, AT_LEAST, dim_of(0))) {
        append_string(out, "max(1,");
        append_dim(out, divisor);
        append_string(out, ")");
    } else
        append_or(out, divisor, dim_of(1));
}

static void append_atom(Buffer *out, const Atom *atom) {
    switch (atom->kind) {
    case ATOM_SYMBOL:
        if (is_identifier(atom->name)) {
            append_string(out, atom->name);
            break;
        }
        append_string(out, "dim(");
        append_quoted(out, bytes_of(atom->name));
        append_string(out, ")");
        break;
    case ATOM_DIV:
    case ATOM_MOD:
        append_operand(out, atom->left, true);
        append_string(out, atom->kind == ATOM_DIV ? "//" : "%");
        append_divisor(out, atom->right);
        break;
    case ATOM_MIN:
    case ATOM_MAX:
        append_call(out, atom->kind == ATOM_MIN ? "min" : "max", atom);
        break;
    case ATOM_BROADCAST:
        append_string(out, "min(");
        append_operand(out, atom->left, true);
        append_string(out, "*");
        append_operand(out, atom->right, false);
        append_call(out, ",max", atom);
        append_string(out, ")");
        break;
    case ATOM_OR:
        append_or(out, atom->left, atom->right);
        break;
    }
}

static void append_term(Buffer *out, const Term *term, bool first) {
    int64_t magnitude = term->factor < 0 ? -term->factor : term->factor;
    append_string(out, term->factor < 0 ? "-" : first ? "" : "+");
    if (magnitude != 1)
        append(out, "%" PRId64 "*", magnitude);
    bool alone = magnitude == 1 && term->product->degree == 1 && !(first && term->factor < 0);
    for (size_t i = 0; i < term->product->degree; i++) {
        const Atom *atom = term->product->atoms[i];
        bool enclosed = is_infix(atom) && !alone;
        append(out, "%s%s", i ? "*" : "", enclosed ? "(" : "");
        append_atom(out, atom);
        append_string(out, enclosed ? ")" : "");
    }
}

void append_dim(Buffer *out, Dim dim) {
    if (!dim_is_known(dim)) {
        append_string(out, "?");
        return;
    }
    size_t start = out->length;
    if (dim.expr) {
        EACH (term, dim.expr->terms)
            if (term->factor > 0)
                append_term(out, term, out->length == start);
        if (out->length == start && dim.value > 0) {
            append(out, "%" PRId64, dim.value);
            dim.value = 0;
        }
        EACH (term, dim.expr->terms)
            if (term->factor < 0)
                append_term(out, term, out->length == start);
    }
    if (dim.value || !dim.expr)
        append(out, dim.expr ? "%+" PRId64 : "%" PRId64, dim.value);
}

const char *dim_text(Arena *arena, Dim dim) {
    Buffer out = {.arena = arena};
    append_dim(&out, dim);
    return buffer_text(&out);
}
