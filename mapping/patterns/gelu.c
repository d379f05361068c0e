#include "mapping/patterns/gelu.h"

#include "mapping/patterns/match.h"

#include <math.h>

// The powers of x that a polynomial has, and how many nodes deep the search goes.
enum { POWERS = 4, DEEPEST = 5 };

// A polynomial in x, plus another times the gate.
typedef struct {
    double plain[POWERS], gated[POWERS];
    bool is_known;
} Polynomial;

// The gate is the Erf or the Tanh.
typedef struct {
    const Builder *b;
    const Value *x, *gate;
} Terms;

static Polynomial product(Polynomial a, Polynomial b) {
    Polynomial result = {.is_known = a.is_known && b.is_known};
    for (int i = 0; i < POWERS; i++)
        for (int j = 0; j < POWERS; j++) {
            double plain = a.plain[i] * b.plain[j], gated = a.plain[i] * b.gated[j] + a.gated[i] * b.plain[j];
            result.is_known &= a.gated[i] * b.gated[j] == 0 && (i + j < POWERS || (plain == 0 && gated == 0));
            result.plain[(i + j) % POWERS] += plain;
            result.gated[(i + j) % POWERS] += gated;
        }
    return result;
}

static Polynomial sum(Polynomial a, Polynomial b) {
    a.is_known &= b.is_known;
    for (int i = 0; i < POWERS; i++) {
        a.plain[i] += b.plain[i];
        a.gated[i] += b.gated[i];
    }
    return a;
}

static bool is_arithmetic(const Builder *b, const Value *value, Site *s) {
    return is_result_of(b, value, "Mul", s) || is_result_of(b, value, "Add", s) || is_result_of(b, value, "Div", s) ||
           is_result_of(b, value, "Pow", s);
}

static Polynomial expand(Terms terms, const Value *value, int depth) {
    Site s;
    double number;
    if (value == terms.x || value == terms.gate)
        return (Polynomial){.plain[1] = value == terms.x, .gated[0] = value == terms.gate, .is_known = true};
    if (is_scalar_constant(terms.b, value, &number))
        return (Polynomial){.plain[0] = number, .is_known = true};
    if (depth == DEEPEST || !is_arithmetic(terms.b, value, &s))
        return (Polynomial){0};
    Polynomial left = expand(terms, input_value(&s, 0), depth + 1);
    if (is_made_by(value, "Mul") || is_made_by(value, "Add"))
        return left.is_known
                   ? (is_made_by(value, "Mul") ? product : sum)(left, expand(terms, input_value(&s, 1), depth + 1))
                   : left;
    if (!is_scalar_constant(terms.b, input_value(&s, 1), &number))
        return (Polynomial){0};
    if (is_made_by(value, "Div"))
        return product(left, (Polynomial){.plain[0] = 1 / number, .is_known = true});
    return number == 3 ? product(product(left, left), left) : number == 2 ? product(left, left) : (Polynomial){0};
}

// Constants are stored rounded to their type.
static bool is_nearly(Polynomial found, Polynomial wanted, Element element) {
    double tolerance = element == ELEMENT_FLOAT16 ? 1e-3 : 1e-6;
    for (int i = 0; i < POWERS; i++)
        found.is_known &= fabs(found.plain[i] - wanted.plain[i]) <= tolerance * wanted.plain[i] &&
                          fabs(found.gated[i] - wanted.gated[i]) <= tolerance * wanted.gated[i];
    return found.is_known;
}

static const Value *gate_below(const Builder *b, const Value *value, int depth) {
    Site s;
    if (is_sole_result_of(b, value, "Erf", &s) || is_sole_result_of(b, value, "Tanh", &s))
        return value;
    if (depth == DEEPEST || (depth && value->uses > 1) || !is_arithmetic(b, value, &s))
        return NULL;
    const Value *gate = gate_below(b, input_value(&s, 0), depth + 1);
    return gate ? gate : gate_below(b, input_value(&s, 1), depth + 1);
}

static bool is_gelu_of(Terms terms) {
    static const Polynomial exact = {.plain[1] = M_SQRT1_2}, halves = {.plain[1] = 0.5, .gated[1] = 0.5};
    static const Polynomial cubic = {.plain = {0, M_2_SQRTPI * M_SQRT1_2, 0, M_2_SQRTPI * M_SQRT1_2 * 0.044715}};
    const Site *s = terms.b->site;
    Polynomial argument = expand(terms, terms.gate->producer->inputs.items[0], 0);
    return is_nearly(argument, is_made_by(terms.gate, "Erf") ? exact : cubic, output_element(s, 0)) &&
           is_nearly(expand(terms, s->node->outputs.items[0], 0), halves, output_element(s, 0)) &&
           value_shape(terms.b, terms.x).rank == output_shape(s, 0).rank && output_shape(s, 0).ranked;
}

// Tries the values that the gate's argument is computed from.
static Value *find_x(Terms terms, Value *candidate, int depth) {
    Site s;
    terms.x = candidate;
    if (is_gelu_of(terms))
        return candidate;
    if (depth == DEEPEST || !is_arithmetic(terms.b, candidate, &s))
        return NULL;
    Value *x = find_x(terms, input_value(&s, 0), depth + 1);
    return x ? x : find_x(terms, input_value(&s, 1), depth + 1);
}

Value *fuse_gelu(Builder *b, Site *s) {
    if (target_opset(b) < 20 || (output_element(s, 0) != ELEMENT_FLOAT && output_element(s, 0) != ELEMENT_FLOAT16))
        return NULL;
    const Value *gate = gate_below(b, s->node->outputs.items[0], 0);
    Value *x = gate ? find_x((Terms){b, NULL, gate}, gate->producer->inputs.items[0], 0) : NULL;
    if (!x)
        return NULL;
    return is_made_by(gate, "Erf") ? EMIT(b, "Gelu", x)
                                   : EMIT_WITH(b, "Gelu", ATTRS(STRING_ATTR("approximate", "tanh")), x);
}
