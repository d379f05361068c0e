// Changes to a stored model that leave its nodes' meaning alone. Import the model again to see them.
#pragma once

#include "onnx/ir/graph.h"

// Sets the version of a domain in the model's imports or, unless NULL, a function's. `add` imports it if need be.
void set_import(Document *document, const Function *function, Opset opset, bool add);
void drop_import(Document *document, const char *domain);
void set_ir_version(Model *model, int version);
// Declares each graph's initializers as inputs too, as IR version 3 demands.
void list_initializers_as_inputs(const Model *model);
// Leaves a subgraph no input that has an initializer. The first `passed` stay inputs, and the others initializers.
void separate_initializers(const Graph *graph, size_t passed);
// Puts a size in place of a symbol, in every declaration.
void fix_dimension(const Model *model, const char *symbol, int64_t size);
// Removes doc strings and metadata from all but the model itself, whose own hold such things as class labels.
void strip_metadata(Document *document);
// A number above any that follows "__" in a name. Names with "__" and that number or a higher one are free.
uint32_t first_free_number(const Model *model);
