// What the forms of attention share.
#pragma once

#include "onnx/check/infer.h"

#define TORCH_ATTENTION .torch = "torch.nn.functional.scaled_dot_product_attention"
#define ROTARY_NOTE .note = "PyTorch models write the rotation out, with slices, products and torch.cat."
#define LINEAR_ATTENTION_NOTE                                                                                          \
    .note = "PyTorch has no linear attention: it is a loop over the steps that updates a state."

// Queries, keys or values, however their axes are stored.
typedef struct {
    Dim batch, count, length, size;
} Heads;

// From [batch, count, length, size].
Heads split_heads(Site *s, size_t index);
// From [batch, length, count * size], where an attribute gives the count.
Heads packed_heads(Site *s, size_t index, const char *attribute);
Shape split_shape(Site *s, Heads heads);
Shape packed_shape(Site *s, Heads heads);
// Holds inputs 0 to 2 against each other, and gives the heads of the result.
Heads attend(Site *s, Heads query, Heads key, Heads value);
// Demands that a cache, if there is one, differ from `fresh` in length alone. Gives the two joined.
Heads after_cache(Site *s, size_t index, Heads fresh);
// Demands that two optional inputs be given together or not at all.
void expect_together(Site *s, size_t first, size_t second);

void infer_linear_attention(Site *s);
