// The multiply-adds of attention, for ONNX Runtime's forms of it.
#pragma once

#include "onnx/check/site.h"

// The count of cached tokens that come before the new ones. A preallocated cache has it as an input.
Dim past_length(const Site *s, const char *cache);
// Each element of the queries, and each of the result, takes one multiply-add for each key.
Dim attention_macs(const Site *s, Dim query_elements, Dim keys);
Dim macs_of_attention(Site *s);
// Each token writes the state by an outer product and reads it with its queries. The delta rules read it once more.
Dim macs_of_linear_attention(Site *s);
