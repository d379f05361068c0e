// What an expression comes to, for one node or value of a model.
#pragma once

#include "onnx/check/site.h"
#include "onnx/predicate/claim.h"
#include "onnx/predicate/expression.h"

// What a condition is about: a node, or else a value.
typedef struct {
    Arena *arena; // For terms, which need not last.
    Analysis *analysis;
    const Site *site;
    int64_t opset; // Of the node's domain.
    const Value *value;
} Subject;

// Whatever is computed from an unknown or absent term is the same. "All" and "any" pass over what is absent.
typedef enum {
    TERM_UNKNOWN,
    TERM_ABSENT,
    TERM_WHOLE,
    TERM_REAL,
    TERM_TEXT,
    TERM_CLAIM,
    TERM_VALUE,
    TERM_LIST
} TermKind;

typedef struct Term Term;
typedef LIST(Term) Terms;

struct Term {
    TermKind kind;
    bool is_default; // Of an attribute that the node leaves out.
    union {
        Dim whole;
        double real;
        const char *text;
        Claim claim;
        const Value *value;
        Terms items;
    };
};

#define UNKNOWN_TERM ((Term){TERM_UNKNOWN})
#define ABSENT_TERM ((Term){TERM_ABSENT})

static inline Term whole_term(Dim whole) {
    return dim_is_known(whole) ? (Term){TERM_WHOLE, .whole = whole} : UNKNOWN_TERM;
}

static inline Term count_term(size_t count) {
    return whole_term(dim_of((int64_t)count));
}

static inline Term real_term(double real) {
    return (Term){TERM_REAL, .real = real};
}

static inline Term text_term(const char *text) {
    return text ? (Term){TERM_TEXT, .text = text} : UNKNOWN_TERM;
}

static inline Term claim_term(Claim claim) {
    return (Term){TERM_CLAIM, .claim = claim};
}

static inline Term truth_term(bool holds) {
    return claim_term(claim_of(holds));
}

static inline Term value_term(const Value *value) {
    return value ? (Term){TERM_VALUE, .value = value} : ABSENT_TERM;
}

// With room for `count` items, which are unknown until they are set.
Term list_term(Arena *arena, size_t count);
Term dims_term(Arena *arena, Dims dims);
Term values_term(Arena *arena, Values values);
// Absent for NULL.
Term attribute_term(Arena *arena, const Attribute *attribute);

// A value's elements: one alone if its rank is 0, or else a list. Any other term stays.
Term elements_of(const Subject *subject, Term term);
// These go through lists item by item. A number beside a list meets each item.
Term compute_terms(const Subject *subject, Term left, Arithmetic arithmetic, Term right);
Term compare_terms(const Subject *subject, Term left, Relation relation, Term right);
// Of a claim, or of the claims in a list.
Claim all_of(const Subject *subject, Term term);
Claim any_of(const Subject *subject, Term term);

// For messages. NULL if it is not known.
const char *term_text(const Subject *subject, Term term);
