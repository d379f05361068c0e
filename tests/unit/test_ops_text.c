#include "tests/unit/support.h"

#define TF_IDF(type, lists)                                                                                            \
    "(" type "[n,6] x) => (y) { y = TfIdfVectorizer<mode=\"TF\", min_gram_length=1, max_gram_length=1, "               \
    "max_skip_count=0, pool_int64s=[7, 8], " lists ">(x) }"

static const Case cases[] = {
    {"strings broadcast", "(string[n,1] a, string[3] b) => (y) { y = StringConcat(a, b) }", "string[n,3]"},
    {"all words stay", "(string[1,4] x) => (y) { y = StringNormalizer(x) }", "string[1,4]"},
    {"stop words go", "(string[4] x) => (y) { y = StringNormalizer<stopwords=[\"a\"]>(x) }", "string[?]"},
    {"two rows of words", "(string[2,4] x) => (y) { y = StringNormalizer(x) }", "shape/mismatch"},
    {"split strings", "(string[n] x) => (y, z) { y, z = StringSplit(x) }", "string[n,?], int64[n]"},
    {"counted n-grams", TF_IDF("int64", "ngram_counts=[0], ngram_indexes=[0, 4]"), "float[n,5]"},
    {"strings in a pool of integers", TF_IDF("string", "ngram_counts=[0], ngram_indexes=[0, 1]"), "type/mismatch"},
    {"a start past the pool", TF_IDF("int64", "ngram_counts=[3], ngram_indexes=[0, 1]"), "attribute/value"},
    {"a negative place", TF_IDF("int64", "ngram_counts=[0], ngram_indexes=[0, -1]"), "attribute/value"},
    {"too few weights", TF_IDF("int64", "ngram_counts=[0], ngram_indexes=[0, 1], weights=[1.0]"), "attribute/value"},
};

int main(void) {
    return RUN_CASES(cases);
}
