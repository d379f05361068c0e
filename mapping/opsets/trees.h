// What the conversions to and from TreeEnsemble share.
#pragma once

#include "mapping/opsets/ml.h"

// In the order of TreeEnsemble's codes.
static const char *const modes[] = {"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"};
static const char *const transforms[] = {"NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"};
static const char *const aggregates[] = {"AVERAGE", "SUM", "MIN", "MAX"};
enum { MODE_EQUAL = 4, MODE_MEMBER = 6 };
enum { NO_TRANSFORM, SOFTMAX, LOGISTIC };
enum { AVERAGE, SUM };

typedef LIST(int64_t) IntList;
typedef LIST(double) RealList;

#define LIST_ATTR(name, list) INTS_ATTR(name, SPAN_OF(Ints, list))

static inline int64_t int_at(Ints list, size_t index) {
    return index < list.count ? list.items[index] : 0;
}

// Trees as TreeEnsemble lists them.
typedef struct {
    int64_t aggregate;
    Ints roots, modes, features, tracks_true, children[2], is_leaf[2], targets;
    Reals splits, weights;
} Forest;

// Gives the scores of the samples `x`, in their type.
typedef Value *(*Scorer)(Builder *b, const Forest *forest, Value *x, int64_t targets, int64_t transform);

// The regressor and the classifier, around a way to score a forest.
Value *regress_with(Builder *b, Site *s, Scorer score);
Value *classify_with(Builder *b, Site *s, Scorer score);

Forest forest_of_ensemble(Builder *b, Site *s);
Value *lower_tree_ensemble(Builder *b, Site *s);
