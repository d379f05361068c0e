// Writing types into the stored model, as its declarations.
#pragma once

#include "onnx/ir/graph.h"

// To add to the declarations, or only to renew them: then a size that the new type lacks is dropped as stale.
typedef enum { KEEP_DECLARED_SIZES, DROP_DECLARED_SIZES } Staleness;

// Declares the type of each node output of a graph, among its outputs or in its value_info.
// The main graph's outputs keep the names of their symbolic sizes, which are part of the model's interface.
void declare_types(const Model *model, const Graph *graph, Staleness staleness, Type (*type_of)(const Value *, void *),
                   void *context);
// Takes from the declarations of a subgraph's inputs and outputs what their types contradict, and the names of sizes
// that they do not bear out.
void fit_interface(Model *model, const Graph *graph, Type (*type_of)(const Value *, void *), void *context);
