#include "tests/unit/calls.h"

static const CallCase cases[] = {
    {"counts",
     "(int64[n,7] x) => (y) { y = TfIdfVectorizer<min_gram_length=1, max_gram_length=2, max_skip_count=2, "
     "pool_int64s=[1, 2, 1, 2, 2, 0], ngram_counts=[0, 2], ngram_indexes=[4, 0, 1, 2], mode=\"TF\">(x) }",
     "*((1, (1, 2), (4, 0)), (2, (1, 2, 2, 0), (1, 2)), )*"},
    {"weighted presence",
     "(int32[n] x) => (y) { y = TfIdfVectorizer<min_gram_length=1, max_gram_length=2, max_skip_count=2, "
     "pool_int64s=[1, 2, 1, 2, 2, 0], ngram_counts=[0, 2], ngram_indexes=[0, 1, 2, 3], weights=[0.5, 2.0, 3.0, 4.0], "
     "mode=\"IDF\">(x) }",
     "*.clamp(max=1) * torch.tensor((0.5, *"},
    {"weights out of order",
     "(int32[n] x) => (y) { y = TfIdfVectorizer<min_gram_length=1, max_gram_length=2, max_skip_count=2, "
     "pool_int64s=[1, 2, 1, 2, 2, 0], ngram_counts=[0, 2], ngram_indexes=[1, 0, 2, 3], weights=[0.5, 2.0, 3.0, 4.0], "
     "mode=\"TFIDF\">(x) }",
     "no call: weights"},
};

int main(void) {
    return RUN_CALLS(cases);
}
