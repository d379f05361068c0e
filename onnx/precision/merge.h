// Undoing the copying of functions, where the copies came out alike.
#pragma once

#include "onnx/rewrite/rewriter.h"

// The functions must be as specialize_functions lists them: each before its callers.
void merge_equal_copies(Rewriter *r);
