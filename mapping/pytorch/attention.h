// The calls that the forms of attention share.
#pragma once

#include "onnx/annotate/call.h"

// The tensor `x`, with its first `width` features (NULL for all) turned in pairs by the tensors `cos` and `sin`.
const char *py_rotated(Call *c, const char *width);

// The rest is for modules.
extern const Definition rotary_definition;
// The first input, turned by those angles.
const char *py_rotary_embedding(Call *c, const char *cos, const char *sin);
// Whether the node's rotary_embedding_dim, if it has one, is proven to use all of that input's angles.
bool turns_by_all_angles(const Site *s, size_t angles);
// The node's outputs, from a call that gives the result, the keys and the values.
const char *py_with_caches(Call *c, const char *call);
