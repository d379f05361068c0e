// Changing the opsets that a model and its functions import.
#pragma once

#include "onnx/rewrite/rewriter.h"

// `imports` are the model's or a function's. A change gives them a new list, so a copy of the old one stays as it was.
// Sets the domain's version, and imports it if need be.
void set_import(Rewriter *r, Opsets *imports, Opset opset);
// From the model and all its functions.
void drop_import(Rewriter *r, const char *domain);
// The opset of a domain that a new node of the graph is written for.
int64_t opset_for(const Model *model, const Graph *graph, const char *domain);
// Imports that opset, in the model and in the graph's function.
void import_for(Rewriter *r, const Graph *graph, const char *domain);
// Inserts a nameless node of ai.onnx as it is given, with that import. It is neither inferred nor converted.
void insert_primitive(Rewriter *r, const char *op_type, Node contents, Position position);
