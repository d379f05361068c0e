// The canonical form behind Dim: a sum of products of atoms. For the files that compute with dimensions.
#pragma once

#include "onnx/base/limits.h"
#include "onnx/dim/dim.h"

typedef enum { ATOM_SYMBOL, ATOM_DIV, ATOM_MOD, ATOM_MIN, ATOM_MAX, ATOM_BROADCAST, ATOM_OR } AtomKind;

// INT64_MIN and INT64_MAX stand for no bound.
typedef struct {
    int64_t low, high;
} Range;

typedef struct {
    AtomKind kind;
    const char *name; // Of a symbol.
    Dim left, right;  // Of the others.
    size_t id, size;
    Range range;
} Atom;

// Atoms by rising id.
typedef struct {
    size_t degree;
    const Atom *atoms[MAX_EXPRESSION_DEGREE];
} Product;

typedef struct {
    int64_t factor;
    const Product *product;
} Term;

// Terms by falling degree, then by their atoms.
struct Expr {
    DimPool *pool;
    SPAN(Term) terms;
    size_t size;
    Range range;
};

DimPool *pool_of(Dim a, Dim b);
Dim dim_of_atom(DimPool *pool, AtomKind kind, Dim left, Dim right, Range range);
Dim dim_of_term(DimPool *pool, Term term);
// The atom of a term that has just one.
const Atom *lone_atom(const Term *term);
// The atom that a dimension is, with nothing added or multiplied; or NULL.
const Atom *dim_as_atom(Dim dim);
Range dim_range(Dim dim);
size_t dim_size(Dim dim);
// The greatest common divisor of the factors, the constant aside.
int64_t common_factor(Dim dim);
// a / b if b divides a as a polynomial; else unknown.
Dim exact_quotient(Dim a, Dim b);
int64_t greatest_common_divisor(int64_t a, int64_t b);
// For a positive divisor.
int64_t floor_quotient(int64_t a, int64_t b);
